//! The working model of a graph. `store::records` has the form in which it is stored.
//!
//! The names that serde gives these enums appear in answers and snapshots, so never change one.

use serde::{Deserialize, Serialize};

pub use super::file::{File, Kinship, Symbol};
use crate::base::path::RepoPath;
use crate::lang::semantics::Usage;
use crate::repo::config::authority::Authority;

/// A place in [`Graph::files`].
pub type FileId = usize;

/// A file, and a place in its symbols.
pub type SymbolId = (FileId, usize);

#[derive(Default, Serialize, Deserialize)]
pub struct Graph {
    pub origin: Origin,
    /// In path order. The cache stores them apart from the rest.
    #[serde(skip)]
    pub files: Vec<File>,
    /// In path order.
    pub dirs: Vec<Directory>,
    pub packages: Vec<Package>,
    pub authorities: Vec<Authority>,
    pub owner_rules: Vec<OwnerRule>,
    pub conflicts: Vec<Conflict>,
    pub tombstones: Vec<Tombstone>,
}

/// What a graph was made from, and by what.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Origin {
    /// `scan:`, the tree, and a suffix if the tree alone does not tell it from other snapshots.
    pub id: String,
    /// `work-tree`, `staged` or `revision`.
    pub basis: String,
    /// The ID of the source tree, without the pairs and what is ignored.
    pub tree: String,
    pub scope: RepoPath,
    /// The lines of the `ignore` setting.
    pub ignored: Vec<String>,
    pub extractor_version: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Class {
    Source,
    Test,
    Document,
    Manifest,
    /// An interface definition, such as Protobuf or OpenAPI.
    Contract,
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Gap {
    OutsideScope,
    NoExtractor,
    Symlink,
    NestedRepository,
    Secret,
    Filtered,
    Unreadable,
    TooLarge,
    Binary,
    Minified,
    TooComplex,
    BrokenSyntax,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Edge {
    pub relation: Relation,
    pub to: Endpoint,
    pub confidence: Confidence,
    /// What a reference does. Imports and links have none, nor has a snapshot of 0.1.0.
    pub usage: Option<Usage>,
    /// Where the file that holds this edge gives the evidence.
    pub lines: Vec<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Relation {
    /// A directory's entry, a file's symbol, or a module that a file declares.
    Contains,
    Imports,
    /// A name in code, followed to its definition.
    References,
    LinksTo,
    DependsOn,
    Tests,
    /// A type and one that it inherits from or implements.
    Extends,
    /// A method and the one that it overrides or implements.
    Overrides,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Endpoint {
    File(FileId),
    /// A file, and a place in its symbols.
    Symbol(FileId, usize),
    Dir(RepoPath),
    /// A package from outside the repository.
    External(String),
}

/// The best comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Confidence {
    /// The language's own rules lead there.
    High,
    /// A convention leads there, or a name matches and something else agrees.
    Medium,
    /// Only a name matches.
    Low,
}

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Unresolved {
    pub spec: String,
    pub line: u32,
}

#[derive(Serialize, Deserialize)]
pub struct Directory {
    pub path: RepoPath,
    pub role: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Package {
    pub name: String,
    pub manifest: FileId,
    /// Each a package's directory, or an external one.
    pub depends_on: Vec<Endpoint>,
    /// Those of them that only its tests and tools need.
    pub development: Vec<Endpoint>,
}

/// One line of CODEOWNERS. The last that matches a path wins.
#[derive(Serialize, Deserialize)]
pub struct OwnerRule {
    pub pattern: String,
    pub owners: Vec<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Conflict {
    pub kind: String,
    pub paths: Vec<RepoPath>,
    pub message: String,
    pub extractor: String,
}

/// What an earlier snapshot had and this one lacks.
#[derive(Clone, Serialize, Deserialize)]
pub struct Tombstone {
    pub id: String,
    pub path: RepoPath,
    pub content_id: Option<String>,
    pub renamed_to: Option<RepoPath>,
    /// The last snapshot that had it.
    pub last_seen: String,
    /// How many scans have missed it.
    pub age: u32,
}

impl Graph {
    pub fn file(&self, path: &str) -> Option<FileId> {
        self.files.binary_search_by(|file| file.path.as_str().cmp(path)).ok()
    }

    pub fn dir(&self, path: &str) -> Option<&Directory> {
        self.dirs.binary_search_by(|dir| dir.path.as_str().cmp(path)).ok().map(|at| &self.dirs[at])
    }

    /// The files below `dir`, however deep.
    pub fn below(&self, dir: &RepoPath) -> std::ops::Range<FileId> {
        let prefix = if dir.is_root() { String::new() } else { format!("{}/", dir.as_str()) };
        let start = self.files.partition_point(|file| file.path.as_str() < prefix.as_str());
        start..start + self.files[start..].partition_point(|file| file.path.as_str().starts_with(&prefix))
    }

    pub fn symbol(&self, (file, at): SymbolId) -> &Symbol {
        &self.files[file].symbols[at]
    }

    /// The files that were scanned. The others are only there for edges to end at.
    pub fn scanned(&self) -> impl Iterator<Item = (FileId, &File)> {
        self.files.iter().enumerate().filter(|(_, file)| file.is_scanned())
    }
}

impl Origin {
    /// The ID as people type it.
    pub fn short_id(id: &str) -> String {
        const DIGITS: usize = 12;
        let (tree, suffix) = Self::split_id(id);
        format!("scan:{}{suffix}", tree.get(..DIGITS).unwrap_or(tree))
    }

    /// The tree's digits, and what follows them.
    pub fn split_id(id: &str) -> (&str, &str) {
        let name = id.strip_prefix("scan:").unwrap_or(id);
        name.split_at(name.find(|c: char| !c.is_ascii_hexdigit()).unwrap_or(name.len()))
    }
}

impl Conflict {
    pub const DUPLICATE_PACKAGE: &str = "duplicate-package";
}

impl Endpoint {
    pub fn of((file, at): SymbolId) -> Self {
        Self::Symbol(file, at)
    }

    pub fn symbol(&self) -> Option<SymbolId> {
        match *self {
            Self::Symbol(file, at) => Some((file, at)),
            _ => None,
        }
    }

    pub fn file(&self) -> Option<FileId> {
        match *self {
            Self::File(file) | Self::Symbol(file, _) => Some(file),
            Self::Dir(_) | Self::External(_) => None,
        }
    }
}

/// The name that a value of one of these enums has in JSON.
pub fn label(value: impl Serialize) -> String {
    serde_json::to_value(value).ok().and_then(|value| value.as_str().map(str::to_owned)).unwrap_or_default()
}
