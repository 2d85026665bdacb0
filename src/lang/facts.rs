//! What analysis knows about one blob. Nothing here may depend on the blob's path.

use serde::{Deserialize, Serialize};

use super::semantics::{Arity, Semantics};
use super::surface::{Exposed, Surface};

/// How much of a blob is read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tier {
    /// Enough for [`Facts`].
    Declarations,
    /// All of it, for [`Detail`] and [`Semantics`] too.
    Bodies,
}

/// Everything one parse yields.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Analysis {
    pub facts: Facts,
    pub detail: Detail,
    pub semantics: Semantics,
    pub surface: Surface,
}

impl Analysis {
    /// A file that is listed by name only.
    pub fn skipped(skip: Skip) -> Self {
        Self { facts: Facts { skipped: Some(skip), ..Facts::default() }, ..Self::default() }
    }
}

/// All that a pair may know about a file. An edit inside a function body leaves it equal.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Facts {
    /// The sentence the file gives about itself.
    pub doc: Option<String>,
    /// A document's title.
    pub title: Option<String>,
    /// The help string of the command that the file defines.
    pub help: Option<String>,
    /// Public top-level symbols in source order, each name once.
    pub symbols: Vec<Symbol>,
    /// The routes, commands, tables and jobs that it declares outside function bodies.
    pub exposed: Vec<Exposed>,
    /// Top-level imports in source order.
    pub imports: Vec<Import>,
    /// The declared package or namespace.
    pub package: Option<String>,
    /// Keywords that the file declares, such as a note's tags.
    pub keywords: Vec<String>,
    /// The language named by the shebang of a script with no extension.
    pub script_language: Option<String>,
    /// Whether a program starts here.
    pub is_entry: bool,
    /// Whether the file holds tests, as a Rust module with `#[cfg(test)]` does.
    pub has_tests: bool,
    /// Whether the file has a `go:generate` directive.
    pub runs_generator: bool,
    /// The condition under which the file is built: what follows `//go:build`.
    pub build_constraint: Option<String>,
    pub generated: Option<Generated>,
    pub skipped: Option<Skip>,
}

/// What search and the asset graph need beyond [`Facts`]. It never reaches a pair.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Detail {
    /// Top-level definitions and their members, public or not. A document's are its headings.
    pub definitions: Vec<Definition>,
    /// Every import, those inside functions too, and a document's links.
    pub imports: Vec<ImportSite>,
    /// Each name that is exported in place of another, such as `default`, and that other.
    pub aliases: Vec<(String, String)>,
    /// Why the bodies were not read. The facts may have been, from the text without them.
    pub skipped: Option<Skip>,
    /// The first line that does not parse. Valid code can have one too, where a grammar falls short.
    pub syntax_error: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Symbol {
    pub name: String,
    pub kind: SymbolKind,
    /// The first sentence of its documentation.
    pub doc: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Definition {
    pub name: String,
    pub kind: SymbolKind,
    /// The type or module that holds a member.
    pub parent: Option<String>,
    pub public: bool,
    /// Lines count from 1, and the range is inclusive.
    pub line: u32,
    pub end_line: u32,
    /// Where its comment, decorators or attributes start, or else `line`.
    pub first_line: u32,
    /// Its declaration on one line, without the body.
    pub signature: String,
    /// The first sentence of its documentation.
    pub doc: Option<String>,
    /// Its decorators, annotations or attributes as they are written, such as `#[test]`.
    pub markers: Vec<String>,
    pub arity: Arity,
    /// Whether code reaches it through a value or a type, as in `cart.total`.
    pub is_member: bool,
}

impl Definition {
    /// A public, top-level definition of which nothing more is known.
    pub fn new(name: String, kind: SymbolKind, line: u32, end_line: u32) -> Self {
        Self {
            name,
            kind,
            parent: None,
            public: true,
            line,
            end_line,
            first_line: line,
            signature: String::new(),
            doc: None,
            markers: Vec::new(),
            arity: Arity::ANY,
            is_member: false,
        }
    }
}

/// Declared in order of priority: when a map must cut, later kinds go first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SymbolKind {
    Service,
    Trait,
    Interface,
    Protocol,
    Class,
    Struct,
    Enum,
    Object,
    Message,
    Table,
    Module,
    Function,
    Method,
    Endpoint,
    Job,
    Stage,
    Type,
    Macro,
    Const,
    Var,
    Reexport,
    Heading,
    /// A test or a group of tests that a call declares, as `it("…")` does.
    Test,
}

impl SymbolKind {
    /// Whether it is a type or module, whose body declares members.
    pub fn is_type(self) -> bool {
        self <= Self::Module
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Service => "service",
            Self::Trait => "trait",
            Self::Interface => "interface",
            Self::Protocol => "protocol",
            Self::Class => "class",
            Self::Struct => "struct",
            Self::Enum => "enum",
            Self::Object => "object",
            Self::Message => "message",
            Self::Table => "table",
            Self::Module => "mod",
            Self::Function => "fn",
            Self::Method => "method",
            Self::Endpoint => "endpoint",
            Self::Job => "job",
            Self::Stage => "stage",
            Self::Type => "type",
            Self::Macro => "macro",
            Self::Const => "const",
            Self::Var => "var",
            Self::Reexport => "re-export",
            Self::Heading => "heading",
            Self::Test => "test",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Import {
    pub kind: ImportKind,
    /// As written: `crate::a::B` (one leaf of a use tree), `..pkg.mod`, `./x.js`, `a.b.C`, `x/y.h`.
    /// A glob's `*` is not part of it.
    pub spec: String,
    /// What is taken from `spec`, where the language lists that apart; `*` for everything.
    pub names: Vec<ImportedName>,
    /// Whether the file passes what it imports on: `pub use`, `export … from`.
    pub reexport: bool,
}

impl Import {
    /// The name that a path of modules starts with: `cart` in `cart::Line`.
    pub fn first_name(&self) -> &str {
        self.spec.split("::").next().unwrap_or(&self.spec)
    }

    pub fn new(kind: ImportKind, spec: &str) -> Self {
        Self { kind, spec: spec.to_owned(), names: Vec::new(), reexport: false }
    }

    pub fn module(spec: &str) -> Self {
        Self::new(ImportKind::Module, spec)
    }

    /// Adds one of [`Self::names`].
    pub fn taking(mut self, name: &str, alias: Option<&str>) -> Self {
        if !name.is_empty() || alias.is_some() {
            self.names.push(ImportedName { name: name.to_owned(), alias: alias.map(str::to_owned) });
        }
        self
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ImportedName {
    /// Empty when `alias` renames `spec` itself, as in `import a.b as c`.
    pub name: String,
    pub alias: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ImportKind {
    /// A name in the language's module system, or `#include <…>`.
    Module,
    /// A path from the importing file: `#include "…"`, `require_relative`, `#[path] mod`.
    File,
    /// Rust's `mod name;`.
    Submodule,
    /// A document's link, by path.
    Link,
    /// `[[Note]]`, by name.
    WikiLink,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ImportSite {
    pub import: Import,
    pub line: u32,
    /// The inline Rust modules around it, outermost first, which `super` and `self` count from.
    pub scope: Vec<String>,
}

/// The file says that a program wrote it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Generated {
    /// The program or command it names.
    pub by: Option<String>,
}

/// Why a file is listed by name only.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Skip {
    Binary,
    TooLarge,
    Minified,
    TooComplex,
}

impl Skip {
    pub fn reason(self) -> &'static str {
        match self {
            Self::Binary => "it is binary",
            Self::TooLarge => "it is larger than 2 MiB",
            Self::Minified => "it is minified",
            Self::TooComplex => "parsing it passed the work limit",
        }
    }
}
