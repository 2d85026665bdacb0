//! One file of a graph, and how its symbols nest.

use serde::{Deserialize, Serialize};

use super::edges::Edges;
use super::mentions::Mentions;
use super::records::{Class, Gap, Relation, SymbolId, Unresolved};
use crate::base::path::RepoPath;
use crate::lang::semantics::{Arity, Rules};
use crate::lang::{Definition, Language, SymbolKind};
use crate::repo::cache::Packed;

/// Real code nests far less deeply. The limit keeps made-up code cheap.
const MAX_NESTING: usize = 32;

#[derive(Serialize, Deserialize)]
pub struct File {
    pub path: RepoPath,
    /// Its blob ID. A file that may hold credentials has none here.
    pub content_id: Option<String>,
    pub class: Class,
    pub language: Option<String>,
    /// Why its content is not in the graph.
    pub gap: Option<Gap>,
    pub role: Option<String>,
    /// The package or namespace that it declares.
    pub namespace: Option<String>,
    pub has_tests: bool,
    /// In source order.
    pub symbols: Packed<Symbol>,
    /// One line for each symbol. They share a string because few are ever read.
    pub(super) signatures: String,
    /// How many imports and links it has, resolved or not.
    pub imports: usize,
    pub edges: Edges,
    /// The inheritance that its code declares.
    pub kinships: Vec<Kinship>,
    pub unresolved: Vec<Unresolved>,
    /// The member names that it uses on values whose type is not known.
    pub members: Mentions,
}

#[derive(Serialize, Deserialize)]
pub struct Symbol {
    pub name: String,
    /// The type or module that holds it, which another file may define.
    pub parent: Option<String>,
    pub kind: SymbolKind,
    pub public: bool,
    /// Where its comment, decorators or attributes start.
    pub first_line: u32,
    pub line: u32,
    pub end_line: u32,
    pub arity: Arity,
    /// Whether code reaches it through a value or a type, as in `cart.total`.
    pub is_member: bool,
    /// Whether it is one test that a runner would report.
    pub is_test: bool,
    /// The symbol whose lines hold it.
    pub outer: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Kinship {
    /// [`Relation::Extends`] or [`Relation::Overrides`].
    pub relation: Relation,
    pub child: SymbolId,
    pub parent: SymbolId,
}

impl File {
    /// A file of which nothing has been read.
    pub fn new(path: RepoPath, class: Class) -> Self {
        Self {
            path,
            content_id: None,
            class,
            language: None,
            gap: None,
            role: None,
            namespace: None,
            has_tests: false,
            symbols: Packed::default(),
            signatures: String::new(),
            imports: 0,
            edges: Edges::default(),
            kinships: Vec::new(),
            unresolved: Vec::new(),
            members: Mentions::default(),
        }
    }

    /// Takes symbols in source order, and works out how they nest.
    pub fn set_symbols(&mut self, mut symbols: Vec<Symbol>) {
        let mut open: Vec<usize> = Vec::new();
        for at in 0..symbols.len() {
            while open.last().is_some_and(|&outer| !symbols[outer].holds(&symbols[at])) {
                open.pop();
            }
            symbols[at].outer = open.last().copied();
            if open.len() < MAX_NESTING {
                open.push(at);
            }
        }
        self.symbols = symbols.as_slice().into();
    }

    pub fn set_signatures<'s>(&mut self, signatures: impl Iterator<Item = &'s str>) {
        self.signatures = signatures.collect::<Vec<_>>().join("\n");
    }

    /// One for each symbol. A snapshot of 0.1.0 has only empty ones.
    pub fn signatures(&self) -> impl Iterator<Item = &str> {
        self.signatures.split('\n').chain(std::iter::repeat("")).take(self.symbols.len())
    }

    pub fn is_scanned(&self) -> bool {
        self.gap != Some(Gap::OutsideScope)
    }

    /// The innermost symbol around a line. Its comment and decorators count as part of it.
    pub fn symbol_at(&self, line: u32) -> Option<usize> {
        let next = self.symbols.partition_point(|symbol| symbol.line <= line);
        if self.symbols.get(next).is_some_and(|symbol| symbol.first_line <= line) {
            return Some(next);
        }
        self.outwards(next.checked_sub(1)?).find(|&at| self.symbols[at].spans(line))
    }

    /// A symbol, then each symbol around it.
    pub fn outwards(&self, at: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(at), |&inner| self.symbols[inner].outer)
    }

    /// The names of the symbols around one, outermost first, and then its own.
    pub fn names_down_to(&self, at: usize) -> Vec<&str> {
        let mut names: Vec<&str> = self.outwards(at).map(|at| self.symbols[at].name.as_str()).collect();
        names.reverse();
        names
    }

    /// The type that holds a member, if this file defines it.
    pub fn parent_of(&self, at: usize) -> Option<usize> {
        let name = self.symbols[at].parent.as_ref()?;
        let is_parent = |&other: &usize| other != at && self.symbols[other].name == *name;
        self.outwards(at).find(is_parent).or_else(|| (0..self.symbols.len()).find(is_parent))
    }

    /// Languages of one family can call each other.
    pub fn family(&self) -> Option<&'static str> {
        Some(self.rules()?.family)
    }

    pub fn rules(&self) -> Option<&'static Rules> {
        Language::named(self.language.as_deref()?)?.rules()
    }

    /// Whether a call is known to mean just one of two overloads.
    pub fn tells_apart(&self, one: &Symbol, other: &Symbol) -> bool {
        let rules = self.rules().unwrap_or(&Rules::NONE);
        // A call of a constructor names only its type.
        if one.is_named_as_its_type() || rules.constructor == Some(&one.name) {
            return false;
        }
        rules.has_typed_overloads || rules.has_overloads && !one.arity.overlaps(other.arity)
    }

    /// Whether a symbol has overloads, and calls of it are told from the calls of each.
    pub fn is_distinct_overload(&self, at: usize) -> bool {
        let symbol = &self.symbols[at];
        let namesakes = self.symbols.iter().enumerate().filter(|(_, it)| it.identity() == symbol.identity());
        let others: Vec<&Symbol> = namesakes.filter(|&(place, _)| place != at).map(|(_, it)| it).collect();
        !others.is_empty() && others.iter().all(|other| self.tells_apart(symbol, other))
    }

    pub fn asset_id(&self) -> String {
        format!("file:{}", self.path.as_str())
    }

    pub fn symbol_id(&self, symbol: &Symbol) -> String {
        format!("symbol:{}#{}", self.path.as_str(), symbol.full_name())
    }

    /// The name of what read it.
    pub fn extractor(&self) -> String {
        match (&self.language, self.class) {
            (_, Class::Manifest) => "pimap.manifest".into(),
            (Some(language), _) if self.gap.is_none() => format!("pimap.{language}"),
            _ => "pimap.layout".into(),
        }
    }
}

impl Symbol {
    /// What overloads have in common. A field and a method of one name are not overloads.
    pub fn identity(&self) -> (&str, Option<&str>, bool) {
        (&self.name, self.parent.as_deref(), self.kind == SymbolKind::Var)
    }

    pub fn full_name(&self) -> String {
        self.parent.as_ref().map_or_else(|| self.name.clone(), |parent| format!("{parent}.{}", self.name))
    }

    pub fn spans(&self, line: u32) -> bool {
        (self.first_line..=self.end_line).contains(&line)
    }

    pub fn is_callable(&self) -> bool {
        matches!(self.kind, SymbolKind::Function | SymbolKind::Method | SymbolKind::Macro)
    }

    /// As a constructor is in Java and C++.
    pub fn is_named_as_its_type(&self) -> bool {
        self.parent.as_ref() == Some(&self.name)
    }

    /// Whether both are one symbol to a caller, as overloads are.
    pub fn is_namesake(&self, other: &Self) -> bool {
        self.name == other.name && self.parent == other.parent
    }

    /// Of two symbols on the same lines, one holds the other only if it is named as its parent.
    fn holds(&self, later: &Self) -> bool {
        if (self.line, self.end_line) == (later.line, later.end_line) {
            return later.parent.as_ref() == Some(&self.name);
        }
        later.end_line <= self.end_line
    }
}

impl From<&Definition> for Symbol {
    fn from(definition: &Definition) -> Self {
        Self {
            name: definition.name.clone(),
            parent: definition.parent.clone(),
            kind: definition.kind,
            public: definition.public,
            first_line: definition.first_line,
            line: definition.line,
            end_line: definition.end_line,
            arity: definition.arity,
            is_member: definition.is_member,
            is_test: false,
            outer: None,
        }
    }
}
