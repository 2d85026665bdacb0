//! Finds the uses of something: edges that end there, and member names that match.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::extract::SymbolKind;
use crate::graph::records::{Confidence, Edge, Endpoint, File, FileId, Graph, Relation, Symbol};
use crate::path::RepoPath;

pub type SymbolId = (FileId, usize);

/// What is used.
#[derive(Default)]
pub struct Subject {
    /// Files with all that is in them.
    pub files: FxHashSet<FileId>,
    pub symbols: BTreeSet<SymbolId>,
    /// Directories and external packages.
    others: Vec<Endpoint>,
}

/// A file and its uses of a subject.
#[derive(Clone)]
pub struct User {
    pub file: FileId,
    pub depth: u8,
    /// Edges of the graph.
    pub resolved: Vec<Edge>,
    /// Members that the file names on values of unknown type.
    pub matched: Vec<Edge>,
    /// How many imports lie between it and the nearest matched member.
    pub distance: u32,
}

/// Which name matches to count.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Matches {
    /// Every match for the subject's symbols, however weak.
    OfSymbols,
    /// Those, and the telling ones for the members in the subject's files.
    OfFilesToo,
    /// Only what has medium confidence.
    Likely,
}

impl Subject {
    pub fn new(graph: &Graph, endpoints: impl IntoIterator<Item = Endpoint>) -> Self {
        let mut subject = Self::default();
        for endpoint in endpoints {
            match endpoint {
                Endpoint::File(file) => drop(subject.files.insert(file)),
                Endpoint::Symbol(file, at) => {
                    let symbols = &graph.files[file].symbols;
                    let namesakes =
                        (0..symbols.len()).filter(|&other| symbols[other].is_namesake(&symbols[at]));
                    subject.symbols.extend(namesakes.map(|at| (file, at)));
                }
                Endpoint::Dir(ref path) => {
                    subject.files.extend(graph.below(path));
                    subject.others.push(endpoint);
                }
                Endpoint::External(_) => subject.others.push(endpoint),
            }
        }
        subject
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty() && self.symbols.is_empty() && self.others.is_empty()
    }

    pub fn holds(&self, endpoint: &Endpoint) -> bool {
        match *endpoint {
            Endpoint::File(file) => self.files.contains(&file),
            Endpoint::Symbol(file, at) => self.files.contains(&file) || self.symbols.contains(&(file, at)),
            Endpoint::Dir(ref path) => {
                self.others.iter().any(|other| matches!(other, Endpoint::Dir(dir) if path.is_within(dir)))
            }
            Endpoint::External(_) => self.others.contains(endpoint),
        }
    }
}

impl User {
    pub fn new(file: FileId, depth: u8) -> Self {
        Self { file, depth, resolved: Vec::new(), matched: Vec::new(), distance: u32::MAX }
    }

    pub fn edges(&self) -> impl Iterator<Item = &Edge> {
        self.resolved.iter().chain(&self.matched)
    }

    pub fn confidence(&self) -> Confidence {
        self.edges().map(|edge| edge.confidence).min().unwrap_or(Confidence::Low)
    }

    pub fn lines(&self) -> Vec<u32> {
        self.edges().flat_map(|edge| &edge.lines).copied().collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// The same user with only some of its lines, if any are left.
    pub fn on_lines(&self, keep: impl Fn(u32) -> bool) -> Option<Self> {
        let narrow = |edges: &[Edge]| -> Vec<Edge> {
            let narrowed = edges.iter().map(|edge| Edge {
                lines: edge.lines.iter().copied().filter(|&line| keep(line)).collect(),
                ..edge.clone()
            });
            narrowed.filter(|edge| !edge.lines.is_empty()).collect()
        };
        let user = Self { resolved: narrow(&self.resolved), matched: narrow(&self.matched), ..*self };
        (!user.resolved.is_empty() || !user.matched.is_empty()).then_some(user)
    }
}

pub struct Inbound<'g> {
    graph: &'g Graph,
    importers: OnceLock<Vec<Vec<FileId>>>,
}

/// The result of one search.
pub struct Uses {
    pub users: Vec<User>,
    /// Files that name a member but have no imports that lead to it.
    pub unreachable: usize,
    /// How many other types have a member of a name that was matched.
    pub rivals: usize,
}

impl<'g> Inbound<'g> {
    pub fn new(graph: &'g Graph) -> Self {
        Self { graph, importers: OnceLock::new() }
    }

    /// Whether any other file imports or refers to this one.
    pub fn is_used(&self, file: FileId) -> bool {
        !self.importers()[file].is_empty()
    }

    pub fn uses(&self, subject: &Subject, matches: Matches, depth: u8) -> Uses {
        let mut users: BTreeMap<FileId, User> = BTreeMap::new();
        let outside = || self.graph.scanned().filter(|(id, _)| !subject.files.contains(id));
        for (id, file) in outside() {
            for edge in file.edges.iter().filter(|edge| subject.holds(&edge.to)) {
                users.entry(id).or_insert_with(|| User::new(id, depth)).resolved.push(edge.clone());
            }
        }
        let members = self.members(subject, matches);
        let mut distances: FxHashMap<SymbolId, Vec<u32>> = FxHashMap::default();
        let mut unreachable = FxHashSet::default();
        for (id, file) in outside().filter(|_| !members.is_empty()) {
            let named = file.members.iter().filter_map(|(name, lines)| Some((members.get(name)?, lines)));
            for (member, lines) in
                named.flat_map(|(members, lines)| members.iter().map(move |member| (member, lines)))
            {
                let names_type = id == member.id.0 || self.names_type(file, member.id);
                let confidence =
                    if names_type || member.is_telling { Confidence::Medium } else { Confidence::Low };
                if confidence == Confidence::Low && !member.takes_any {
                    continue;
                }
                let start = if member.interfaces.is_empty() { (member.id.0, usize::MAX) } else { member.id };
                let distance = if names_type {
                    0
                } else {
                    distances.entry(start).or_insert_with(|| self.distances(member))[id]
                };
                if distance == u32::MAX {
                    unreachable.insert(id);
                    continue;
                }
                let user = users.entry(id).or_insert_with(|| User::new(id, depth));
                let to = Endpoint::Symbol(member.id.0, member.id.1);
                user.matched.push(Edge {
                    relation: Relation::References,
                    to,
                    confidence,
                    lines: lines.iter().collect(),
                });
                user.distance = user.distance.min(distance);
            }
        }
        Uses {
            unreachable: unreachable.iter().filter(|id| !users.contains_key(id)).count(),
            rivals: members
                .values()
                .flatten()
                .filter(|member| member.takes_any)
                .map(|member| member.rivals)
                .max()
                .unwrap_or(0),
            users: users.into_values().collect(),
        }
    }

    fn symbol(&self, (file, at): SymbolId) -> &'g Symbol {
        &self.graph.files[file].symbols[at]
    }

    /// The members to look for, by name.
    fn members(&self, subject: &Subject, matches: Matches) -> FxHashMap<&'g str, Vec<Member>> {
        let mut files: Vec<FileId> =
            subject.files.iter().copied().filter(|_| matches != Matches::OfSymbols).collect();
        files.sort_unstable();
        let in_files = files
            .into_iter()
            .flat_map(|file| (0..self.graph.files[file].symbols.len()).map(move |at| (file, at)));
        let mut members: FxHashMap<&str, Vec<Member>> = FxHashMap::default();
        for id in
            subject.symbols.iter().copied().chain(in_files).filter(|&id| self.symbol(id).parent.is_some())
        {
            let same_name = members.entry(&self.symbol(id).name).or_default();
            if !same_name
                .iter()
                .any(|known| known.id.0 == id.0 && self.symbol(known.id).is_namesake(self.symbol(id)))
            {
                let takes_any = matches != Matches::Likely && subject.symbols.contains(&id);
                same_name.push(Member {
                    id,
                    takes_any,
                    is_telling: false,
                    rivals: 0,
                    interfaces: Vec::new(),
                });
            }
        }
        for (id, file) in self.graph.scanned().filter(|_| !subject.is_empty()) {
            for other in file.symbols.iter().filter(|other| other.parent.is_some()) {
                for member in members.get_mut(other.name.as_str()).into_iter().flatten() {
                    member.meet(self.graph, id, other);
                }
            }
        }
        for (name, member) in members
            .iter_mut()
            .flat_map(|(name, members)| members.iter_mut().map(move |member| (name, member)))
        {
            member.is_telling = member.rivals == 0 && is_compound(name);
        }
        members
    }

    /// Whether `file` refers to the type that holds the member.
    fn names_type(&self, file: &File, member: SymbolId) -> bool {
        let (home, parent) = (&self.graph.files[member.0], self.symbol(member).parent.as_ref());
        file.edges.iter().any(|edge| match edge.to {
            Endpoint::Symbol(other, at) => {
                parent == Some(&self.symbol((other, at)).name)
                    && self.graph.files[other].path.dir_str() == home.path.dir_str()
            }
            _ => false,
        })
    }

    /// For each file, the fewest imports that lead to the member or an interface that offers it.
    fn distances(&self, member: &Member) -> Vec<u32> {
        let mut distances = vec![u32::MAX; self.graph.files.len()];
        let mut queue: VecDeque<(FileId, u32)> =
            member.interfaces.iter().chain([&member.id.0]).map(|&file| (file, 0)).collect();
        queue.iter().for_each(|&(file, _)| distances[file] = 0);
        while let Some((file, distance)) = queue.pop_front() {
            for &importer in &self.importers()[file] {
                if distances[importer] == u32::MAX {
                    distances[importer] = distance + 1;
                    queue.push_back((importer, distance + 1));
                }
            }
        }
        distances
    }

    fn importers(&self) -> &[Vec<FileId>] {
        self.importers.get_or_init(|| {
            let graph = self.graph;
            let mut importers = vec![Vec::new(); graph.files.len()];
            let directly_in = |dir: &RepoPath| {
                graph.below(dir).filter(|&id| graph.files[id].path.dir_str() == dir.as_str()).collect()
            };
            let mut packages: FxHashMap<&RepoPath, Vec<FileId>> = FxHashMap::default();
            for (id, file) in graph.scanned() {
                for edge in file
                    .edges
                    .iter()
                    .filter(|edge| matches!(edge.relation, Relation::Imports | Relation::References))
                {
                    let ends = match &edge.to {
                        Endpoint::Dir(dir) => {
                            packages.entry(dir).or_insert_with(|| directly_in(dir)).as_slice()
                        }
                        Endpoint::File(other) | Endpoint::Symbol(other, _) => std::slice::from_ref(other),
                        Endpoint::External(_) => &[],
                    };
                    for &end in ends {
                        if end != id && importers[end].last() != Some(&id) {
                            importers[end].push(id);
                        }
                    }
                }
            }
            importers
        })
    }
}

/// A member whose name is being looked for.
struct Member {
    id: SymbolId,
    /// Whether a match with nothing else in its favour counts.
    takes_any: bool,
    /// Whether the name alone points to it.
    is_telling: bool,
    /// How many other types of the product have a member of this name.
    rivals: usize,
    /// The files of interfaces that declare the name, through which callers may reach it.
    interfaces: Vec<FileId>,
}

impl Member {
    /// Takes note of a member with the same name.
    fn meet(&mut self, graph: &Graph, id: FileId, other: &Symbol) {
        let (home, file) = (&graph.files[self.id.0], &graph.files[id]);
        let is_itself = id == self.id.0 && other.is_namesake(&home.symbols[self.id.1]);
        if is_itself || file.class != home.class || file.language != home.language {
            return;
        }
        let kind = file.parent_of(other).map(|parent| file.symbols[parent].kind);
        match kind {
            Some(SymbolKind::Interface | SymbolKind::Trait | SymbolKind::Protocol) => {
                self.interfaces.push(id)
            }
            _ => self.rivals += 1,
        }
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
