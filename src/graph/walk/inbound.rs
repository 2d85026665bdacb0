//! Finds the uses of something: edges that end there or at its kin, and member names that match.

use std::collections::BTreeSet;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::kin::Kin;
use super::members::Members;
use crate::graph::records::{Confidence, Edge, Endpoint, File, FileId, Graph, Relation, SymbolId};

/// What is used.
#[derive(Default)]
pub struct Subject {
    /// Files with all that is in them.
    pub files: FxHashSet<FileId>,
    pub symbols: BTreeSet<SymbolId>,
    /// Directories and external packages.
    others: Vec<Endpoint>,
}

/// How surely a use means the subject. The surest comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    Resolved,
    /// It names a method that the subject overrides, or one that overrides the subject.
    Through,
    /// It names a member like the subject on a value of unknown type.
    Matched,
}

/// A file and its uses of a subject.
#[derive(Clone)]
pub struct User {
    pub file: FileId,
    pub depth: u8,
    pub uses: Vec<(Certainty, Edge)>,
}

/// Which doubtful uses to count.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Matches {
    /// Every match for the subject's symbols, however weak, and the uses of their overriders.
    OfSymbols,
    /// Those, and the telling ones for the members in the subject's files.
    OfFilesToo,
    /// Only what has medium confidence, and could run the subject.
    Likely,
}

impl Subject {
    pub fn new(graph: &Graph, endpoints: impl IntoIterator<Item = Endpoint>) -> Self {
        let mut subject = Self::default();
        let mut names = BTreeSet::new();
        for endpoint in endpoints {
            match endpoint {
                Endpoint::File(file) => subject.files.extend([file]),
                Endpoint::Symbol(file, at) => {
                    names.insert((file, graph.symbol((file, at)).identity()));
                }
                Endpoint::Dir(ref path) => {
                    subject.files.extend(graph.below(path));
                    subject.others.push(endpoint);
                }
                Endpoint::External(_) => subject.others.push(endpoint),
            }
        }
        // Overloads are one symbol to a caller.
        for file in names.iter().map(|(file, ..)| *file).collect::<BTreeSet<_>>() {
            let symbols = graph.files[file].symbols.iter().enumerate();
            let named = symbols.filter(|(_, symbol)| names.contains(&(file, symbol.identity())));
            subject.symbols.extend(named.map(|(at, _)| (file, at)));
        }
        subject
    }

    /// Just these overloads, and those whose calls cannot be told from theirs.
    pub fn of_overloads(graph: &Graph, chosen: &[SymbolId]) -> Self {
        let mut subject = Self::new(graph, chosen.iter().copied().map(Endpoint::of));
        let may_mean = |one: SymbolId, other: SymbolId| {
            let (first, second) = (graph.symbol(one), graph.symbol(other));
            let is_overload = one.0 == other.0 && first.is_namesake(second);
            one == other || is_overload && !graph.files[one.0].tells_apart(first, second)
        };
        subject.symbols.retain(|&id| chosen.iter().any(|&one| may_mean(one, id)));
        subject
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty() && self.symbols.is_empty() && self.others.is_empty()
    }

    /// The files that it is, or is in.
    pub fn homes(&self) -> BTreeSet<FileId> {
        self.files.iter().copied().chain(self.symbols.iter().map(|(file, _)| *file)).collect()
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
        Self { file, depth, uses: Vec::new() }
    }

    pub fn edges(&self) -> impl Iterator<Item = &Edge> {
        self.uses.iter().map(|(_, edge)| edge)
    }

    pub fn certainty(&self) -> Certainty {
        self.uses.iter().map(|(certainty, _)| *certainty).min().unwrap_or(Certainty::Resolved)
    }

    pub fn confidence(&self) -> Confidence {
        self.edges().map(|edge| edge.confidence).min().unwrap_or(Confidence::Low)
    }

    pub fn lines(&self) -> Vec<u32> {
        self.edges().flat_map(|edge| &edge.lines).copied().collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// The same user with only some of its uses, if any are left.
    pub fn only(&self, keep: impl Fn(Certainty, &Edge) -> bool) -> Option<Self> {
        let uses: Vec<_> =
            self.uses.iter().filter(|(certainty, edge)| keep(*certainty, edge)).cloned().collect();
        (!uses.is_empty()).then_some(Self { uses, ..*self })
    }

    /// The same user with only some of its lines, if any are left.
    pub fn on_lines(&self, keep: impl Fn(u32) -> bool) -> Option<Self> {
        let mut user = self.clone();
        user.uses.iter_mut().for_each(|(_, edge)| edge.lines.retain(|&line| keep(line)));
        user.only(|_, edge| !edge.lines.is_empty())
    }
}

pub struct Inbound<'g> {
    pub graph: &'g Graph,
    pub kin: Kin,
}

/// The result of one search.
pub struct Uses {
    pub users: Vec<User>,
    /// How many other types have a member of a name that was matched.
    pub rivals: usize,
}

impl<'g> Inbound<'g> {
    pub fn new(graph: &'g Graph) -> Self {
        Self { graph, kin: Kin::new(graph) }
    }

    pub fn uses(&self, subject: &Subject, matches: Matches, depth: u8) -> Uses {
        let members = Members::of(self.graph, subject, matches);
        let relatives = self.relatives(subject, matches);
        // Most edges end in other files, and one look at this table rules them out.
        let mut is_near = vec![false; self.graph.files.len()];
        for file in subject.homes().into_iter().chain(relatives.iter().map(|(file, _)| *file)) {
            is_near[file] = true;
        }
        let user = |(id, file): (FileId, &File)| {
            let mut user = User::new(id, depth);
            let may_use = !subject.others.is_empty() || file.edges.ends().iter().any(|&end| is_near[end]);
            let edges: &[Edge] = if may_use { &file.edges } else { &[] };
            for edge in edges.iter().filter(|edge| edge.to.file().is_none_or(|end| is_near[end])) {
                if subject.holds(&edge.to) {
                    user.uses.push((Certainty::Resolved, edge.clone()));
                } else if edge.to.symbol().is_some_and(|symbol| relatives.contains(&symbol)) {
                    // An override's call of its own base does not come back to the subject.
                    let is_own = |line: u32| {
                        file.symbol_at(line).is_some_and(|at| subject.symbols.contains(&(id, at)))
                    };
                    let lines: Vec<u32> = edge.lines.iter().copied().filter(|&line| !is_own(line)).collect();
                    if !lines.is_empty() {
                        let edge = Edge { confidence: Confidence::Medium, lines, ..edge.clone() };
                        user.uses.push((Certainty::Through, edge));
                    }
                }
            }
            user.uses.extend(members.named_in(id).into_iter().map(|edge| (Certainty::Matched, edge)));
            (!user.uses.is_empty()).then_some(user)
        };
        let files = self.graph.files.par_iter().enumerate().with_min_len(256);
        let users = files
            .filter(|(id, file)| file.is_scanned() && !subject.files.contains(id))
            .filter_map(user)
            .collect();
        Uses { users, rivals: members.rivals() }
    }

    fn relatives(&self, subject: &Subject, matches: Matches) -> FxHashSet<SymbolId> {
        let mut relatives = self.kin.ancestors(subject.symbols.iter().copied());
        if matches != Matches::Likely {
            relatives.extend(self.kin.descendants(subject.symbols.iter().copied()));
        }
        relatives
            .into_iter()
            .filter(|(relation, _)| *relation == Relation::Overrides)
            .map(|(_, id)| id)
            .collect()
    }
}
