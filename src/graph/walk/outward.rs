//! Goes outwards one step at a time: from a use to the symbol around it, and on to that one's uses.

use std::collections::BTreeSet;

use super::inbound::{Inbound, Matches, Subject, User, Uses};
use crate::graph::records::{Class, Confidence, Endpoint, File, Graph, Relation};
use crate::lang::semantics::Usage;
use crate::lang::{SymbolKind, stands_for_directory};

pub struct Walk<'i, 'g> {
    inbound: &'i Inbound<'g>,
    pub start: Subject,
    /// All that the walk has passed through.
    pub seen: BTreeSet<Endpoint>,
    last: Vec<User>,
    depth: u8,
}

/// What becomes of a file that uses something only outside its symbols.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Spread {
    /// The walk ends there.
    BySymbols,
    /// It goes on to all who use the file, unless that is a package's facade.
    ByFilesToo,
}

impl<'i, 'g> Walk<'i, 'g> {
    /// Also gives the uses that are one step out.
    pub fn new(inbound: &'i Inbound<'g>, start: Subject, matches: Matches) -> (Self, Uses) {
        let uses = inbound.uses(&start, matches, 1);
        (Self { inbound, start, seen: BTreeSet::new(), last: uses.users.clone(), depth: 1 }, uses)
    }

    /// The users that are one step further out. A file may come up at several depths.
    pub fn step(&mut self, spread: Spread) -> Vec<User> {
        let graph = self.inbound.graph;
        let mut next: Vec<Endpoint> =
            self.last.iter().flat_map(|user| affected(graph, user, spread)).collect();
        next.retain(|endpoint| !self.start.holds(endpoint) && self.seen.insert(endpoint.clone()));
        self.depth += 1;
        let subject = Subject::new(graph, next);
        self.last = if subject.is_empty() {
            Vec::new()
        } else {
            self.inbound.uses(&subject, Matches::Likely, self.depth).users
        };
        self.last.retain(|user| !self.start.files.contains(&user.file));
        self.last.clone()
    }
}

/// The things in a user's file that a change would pass on to.
fn affected(graph: &Graph, user: &User, spread: Spread) -> Vec<Endpoint> {
    let file = &graph.files[user.file];
    let sure =
        user.edges().filter(|edge| edge.confidence < Confidence::Low && edge.relation != Relation::Contains);
    let (mut symbols, mut has_use) = (Vec::new(), false);
    for edge in sure {
        for &line in edge.lines.iter().filter(|&&line| !in_inline_tests(file, line)) {
            has_use = true;
            if let Some(at) = file.symbol_at(line).filter(|_| edge.usage != Some(Usage::Import)) {
                symbols.push(Endpoint::Symbol(user.file, reached_by(file, at)));
            }
        }
    }
    let is_facade = file.class != Class::Document && stands_for_directory(&file.path);
    if symbols.is_empty() && has_use && spread == Spread::ByFilesToo && !is_facade {
        return vec![Endpoint::File(user.file)];
    }
    symbols
}

/// The symbol by which others get at this one: its type if it runs without being named, or the
/// function that it is local to.
pub fn reached_by(file: &File, at: usize) -> usize {
    let at = file.outwards(at).filter(|&outer| file.symbols[outer].is_callable()).last().unwrap_or(at);
    let symbol = &file.symbols[at];
    let runs_unnamed = file.rules().is_some_and(|rules| rules.runs_unnamed(&symbol.name));
    let is_implicit = runs_unnamed || symbol.is_named_as_its_type() || !symbol.is_callable();
    if is_implicit { file.parent_of(at).unwrap_or(at) } else { at }
}

/// Whether a line of a source file is in one of its own tests, or in the module that holds them.
pub fn in_inline_tests(file: &File, line: u32) -> bool {
    let Some(at) = file.symbol_at(line).filter(|_| file.has_tests) else { return false };
    file.outwards(at).map(|at| &file.symbols[at]).any(|symbol| {
        let is_named_so = symbol.name.starts_with("test") || symbol.name.ends_with("tests");
        symbol.is_test || symbol.kind == SymbolKind::Module && is_named_so
    })
}
