//! Weighs a matching member name, as in `order.total()`, where the type of `order` is not known.

use aho_corasick::AhoCorasick;
use rustc_hash::{FxHashMap, FxHashSet};

use super::inbound::{Matches, Subject};
use crate::graph::records::{
    Class, Confidence, Edge, Endpoint, File, FileId, Graph, Relation, Symbol, SymbolId,
};
use crate::index::infer::Access;
use crate::lang::semantics::{Arity, Usage};
use crate::lang::testing::is_runnable_test;

/// Among more namesakes than this, a name tells nothing about which is meant.
const MAX_NAMESAKES: usize = 32;

/// The members that are being looked for.
pub struct Members<'g> {
    graph: &'g Graph,
    by_name: FxHashMap<&'g str, Namesakes<'g>>,
    /// Finds any of the names. Few files hold one, and the others need not be decoded.
    finder: Option<AhoCorasick>,
}

#[derive(Default)]
struct Namesakes<'g> {
    wanted: Vec<Member<'g>>,
    /// The types of the product that have a member of this name.
    owners: FxHashSet<(FileId, &'g Option<String>)>,
}

struct Member<'g> {
    id: SymbolId,
    symbol: &'g Symbol,
    family: Option<&'static str>,
    /// Whether a match with nothing else in its favour counts.
    takes_any: bool,
}

impl<'g> Members<'g> {
    pub fn of(graph: &'g Graph, subject: &Subject, matches: Matches) -> Self {
        let mut wanted = subject.symbols.clone();
        for &file in subject.files.iter().filter(|_| matches != Matches::OfSymbols) {
            wanted.extend((0..graph.files[file].symbols.len()).map(|at| (file, at)));
        }
        let mut by_name: FxHashMap<&str, Namesakes<'_>> = FxHashMap::default();
        for id in wanted.into_iter().filter(|&id| graph.symbol(id).is_member) {
            let symbol = graph.symbol(id);
            let takes_any = matches != Matches::Likely && subject.symbols.contains(&id);
            let same = &mut by_name.entry(&symbol.name).or_default().wanted;
            if same.len() < MAX_NAMESAKES {
                same.push(Member { id, symbol, family: graph.files[id.0].family(), takes_any });
            }
        }
        let finder = AhoCorasick::new(by_name.keys()).ok();
        let mut members = Self { graph, by_name, finder };
        members.find_owners();
        members
    }

    fn find_owners(&mut self) {
        let is_holder = |(_, file): &(FileId, &File)| {
            file.is_scanned() && file.class != Class::Test && self.may_be_in(file.symbols.encoded())
        };
        let holders: Vec<(FileId, &File)> = self.graph.files.iter().enumerate().filter(is_holder).collect();
        for (id, file) in holders {
            for symbol in file.symbols.iter().filter(|symbol| symbol.is_member) {
                if let Some(namesakes) = self.by_name.get_mut(symbol.name.as_str()) {
                    namesakes.owners.insert((id, &symbol.parent));
                }
            }
        }
    }

    fn may_be_in(&self, encoded: &[u8]) -> bool {
        !self.by_name.is_empty() && self.finder.as_ref().is_none_or(|finder| finder.is_match(encoded))
    }

    /// The most other types that a weak match could mean.
    pub fn rivals(&self) -> usize {
        let open = self.by_name.values().filter(|same| same.wanted.iter().any(|member| member.takes_any));
        open.map(|same| same.owners.len().saturating_sub(1)).max().unwrap_or(0)
    }

    pub fn named_in(&self, id: FileId) -> Vec<Edge> {
        let file = &self.graph.files[id];
        let mut found = Vec::new();
        if !self.may_be_in(file.members.encoded()) {
            return found;
        }
        for mention in file.members.iter() {
            let Some(namesakes) = self.by_name.get(mention.name) else { continue };
            for member in namesakes.wanted.iter().filter(|member| self.may_use(id, member, mention.access)) {
                let is_only = namesakes.owners.len() <= 1 && is_compound(mention.name);
                let confidence = if is_only || id == member.id.0 || self.names_type(file, member) {
                    Confidence::Medium
                } else if member.takes_any {
                    Confidence::Low
                } else {
                    continue;
                };
                found.push(Edge {
                    relation: Relation::References,
                    to: Endpoint::of(member.id),
                    confidence,
                    usage: Some(if matches!(mention.access, Access::Call(_)) {
                        Usage::Call
                    } else {
                        Usage::Value
                    }),
                    lines: mention.lines().collect(),
                });
            }
        }
        found
    }

    /// One language does not call another, and the use must suit the member.
    fn may_use(&self, user: FileId, member: &Member<'_>, access: Access) -> bool {
        let suits = match access {
            Access::Any => true,
            // Only a function has a number of parameters.
            Access::Data => member.symbol.arity == Arity::ANY,
            Access::Call(count) => member.symbol.arity.accepts(count),
        };
        suits && self.graph.files[user].family() == member.family && self.may_reach(user, member.id.0)
    }

    /// The product does not call its tests, and one test calls into another only if it uses that file.
    fn may_reach(&self, user: FileId, home: FileId) -> bool {
        let (file, holder) = (&self.graph.files[user], &self.graph.files[home]);
        if holder.class != Class::Test || user == home {
            return true;
        }
        file.class == Class::Test && (!is_runnable_test(&holder.path) || file.edges.reach(home))
    }

    /// Whether `file` refers to the type that holds the member, which may be defined beside it.
    fn names_type(&self, file: &File, member: &Member<'_>) -> bool {
        let files = &self.graph.files;
        file.edges.iter().filter_map(|edge| edge.to.symbol()).any(|used| {
            member.symbol.parent.as_ref() == Some(&self.graph.symbol(used).name)
                && files[used.0].path.dir_str() == files[member.id.0].path.dir_str()
        })
    }
}

/// A name of one word, such as `get`, is likely some library's too.
fn is_compound(name: &str) -> bool {
    const COMMON: [&str; 8] = ["as", "to", "into", "is", "from", "get", "set", "try"];
    let mut starts =
        name.char_indices().skip(1).filter(|(_, c)| *c == '_' || c.is_uppercase()).map(|(at, _)| at);
    let is_stock =
        |first: usize| name.len() < 12 && COMMON.iter().any(|word| word.eq_ignore_ascii_case(&name[..first]));
    let is_private = name.starts_with('_');
    !name.starts_with("__") && (is_private || starts.next().is_some_and(|first| !is_stock(first)))
}
