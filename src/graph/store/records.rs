//! Files and packages as a snapshot holds them.
//!
//! Every later release must open these: add a field only with `#[serde(default)]`, and never rename
//! or remove one. The small records that are stored as they are follow the same rule.

use serde::{Deserialize, Serialize};

use crate::base::path::RepoPath;
use crate::graph::mentions::Mentions;
use crate::graph::records::{
    Class, Confidence, Edge, Endpoint, File, Gap, Kinship, Package, Relation, Symbol, Unresolved,
};
use crate::lang::SymbolKind;
use crate::lang::semantics::{Arity, Usage};

#[derive(Serialize, Deserialize)]
pub struct StoredFile {
    path: RepoPath,
    content_id: Option<String>,
    class: Class,
    language: Option<String>,
    gap: Option<Gap>,
    role: Option<String>,
    namespace: Option<String>,
    has_tests: bool,
    symbols: Vec<StoredSymbol>,
    imports: usize,
    edges: Vec<StoredEdge>,
    #[serde(default)]
    kinships: Vec<Kinship>,
    unresolved: Vec<Unresolved>,
    members: Mentions,
}

#[derive(Serialize, Deserialize)]
struct StoredSymbol {
    name: String,
    parent: Option<String>,
    kind: SymbolKind,
    public: bool,
    line: u32,
    end_line: u32,
    #[serde(default)]
    first_line: Option<u32>,
    #[serde(default)]
    signature: String,
    #[serde(default)]
    arity: Option<(u8, u8)>,
    #[serde(default)]
    is_member: Option<bool>,
    #[serde(default)]
    is_test: bool,
}

#[derive(Serialize, Deserialize)]
struct StoredEdge {
    relation: Relation,
    to: Endpoint,
    confidence: Confidence,
    #[serde(default)]
    usage: Option<Usage>,
    lines: Vec<u32>,
}

#[derive(Serialize, Deserialize)]
pub struct StoredPackage {
    name: String,
    manifest: usize,
    depends_on: Vec<Endpoint>,
    #[serde(default)]
    development: Vec<Endpoint>,
}

impl From<&File> for StoredFile {
    fn from(file: &File) -> Self {
        let symbol = |(symbol, signature): (&Symbol, &str)| StoredSymbol {
            name: symbol.name.clone(),
            parent: symbol.parent.clone(),
            kind: symbol.kind,
            public: symbol.public,
            line: symbol.line,
            end_line: symbol.end_line,
            first_line: Some(symbol.first_line),
            signature: signature.to_owned(),
            arity: Some((symbol.arity.min, symbol.arity.max)),
            is_member: Some(symbol.is_member),
            is_test: symbol.is_test,
        };
        let edge = |Edge { relation, to, confidence, usage, lines }| StoredEdge {
            relation,
            to,
            confidence,
            usage,
            lines,
        };
        Self {
            path: file.path.clone(),
            content_id: file.content_id.clone(),
            class: file.class,
            language: file.language.clone(),
            gap: file.gap,
            role: file.role.clone(),
            namespace: file.namespace.clone(),
            has_tests: file.has_tests,
            symbols: file.symbols.iter().zip(file.signatures()).map(symbol).collect(),
            imports: file.imports,
            edges: file.edges.iter().cloned().map(edge).collect(),
            kinships: file.kinships.clone(),
            unresolved: file.unresolved.clone(),
            members: file.members.clone(),
        }
    }
}

impl From<StoredFile> for File {
    fn from(stored: StoredFile) -> Self {
        let edge = |StoredEdge { relation, to, confidence, usage, lines }| Edge {
            relation,
            to,
            confidence,
            usage,
            lines,
        };
        let mut file = Self {
            content_id: stored.content_id,
            language: stored.language,
            gap: stored.gap,
            role: stored.role,
            namespace: stored.namespace,
            has_tests: stored.has_tests,
            imports: stored.imports,
            edges: stored.edges.into_iter().map(edge).collect::<Vec<_>>().into(),
            kinships: stored.kinships,
            unresolved: stored.unresolved,
            members: stored.members,
            ..Self::new(stored.path, stored.class)
        };
        file.set_signatures(stored.symbols.iter().map(|symbol| symbol.signature.as_str()));
        file.set_symbols(stored.symbols.into_iter().map(Symbol::from).collect());
        file
    }
}

impl From<StoredSymbol> for Symbol {
    fn from(stored: StoredSymbol) -> Self {
        Self {
            is_member: stored.is_member.unwrap_or(stored.parent.is_some()),
            name: stored.name,
            parent: stored.parent,
            kind: stored.kind,
            public: stored.public,
            first_line: stored.first_line.unwrap_or(stored.line),
            line: stored.line,
            end_line: stored.end_line,
            arity: stored.arity.map_or(Arity::ANY, |(min, max)| Arity { min, max }),
            is_test: stored.is_test,
            outer: None,
        }
    }
}

impl From<&Package> for StoredPackage {
    fn from(package: &Package) -> Self {
        Self {
            name: package.name.clone(),
            manifest: package.manifest,
            depends_on: package.depends_on.clone(),
            development: package.development.clone(),
        }
    }
}

impl From<StoredPackage> for Package {
    fn from(StoredPackage { name, manifest, depends_on, development }: StoredPackage) -> Self {
        Self { name, manifest, depends_on, development }
    }
}
