//! One file → its record, less what depends on other files.

use std::hash::{Hash, Hasher};

use xxhash_rust::xxh3::Xxh3;

use crate::base::path::RepoPath;
use crate::graph::records::{Class, File, Gap, Symbol};
use crate::index::infer::Offer;
use crate::index::{self, Codebase, Entry};
use crate::lang::testing::Candidate;
use crate::lang::{self, Definition, Detail, Facts, Language, Skip, SymbolKind};
use crate::maps::model::Model;
use crate::repo::git;
use crate::repo::source::{self, Unread};

pub struct Described {
    pub file: File,
    /// A digest of all in the file that another file's edges can depend on.
    pub interface: u64,
    pub offer: Offer,
}

pub fn describe(codebase: &Codebase<'_>, model: &Model<'_>, entry: &Entry, scope: &RepoPath) -> Described {
    let in_scope = entry.path().is_within(scope);
    // The detail comes first, because parsing for it yields the rest too.
    let (detail, semantics, facts) = if in_scope {
        (codebase.detail(entry), codebase.semantics(entry), model.facts(entry))
    } else {
        Default::default()
    };
    let language = language(entry, &facts);
    let offer = language.and_then(Language::rules).map(|rules| Offer::of(&semantics, rules, entry.path()));
    let mut hasher = Xxh3::new();
    (semantics.digest(), &facts.package, &facts.script_language).hash(&mut hasher);
    let mut file = File {
        content_id: content_id(&entry.file),
        language: language.map(|language| language.name().into()),
        gap: if in_scope { gap(codebase, entry, &facts, &detail) } else { Some(Gap::OutsideScope) },
        role: in_scope.then(|| model.summary(entry, &facts)).flatten(),
        has_tests: facts.has_tests,
        ..File::new(entry.path().clone(), class(entry, &facts))
    };
    file.namespace = facts.package;
    add_symbols(&mut file, detail.definitions, language);
    Described { file, interface: hasher.finish(), offer: offer.unwrap_or_default() }
}

/// Even a digest of a password helps to guess it.
pub fn content_id(file: &git::File) -> Option<String> {
    (!file.id.is_null() && !source::is_secret(&file.path)).then(|| file.id.to_string())
}

fn add_symbols(file: &mut File, mut definitions: Vec<Definition>, language: Option<Language>) {
    definitions.retain(|definition| definition.kind != SymbolKind::Heading);
    file.set_symbols(definitions.iter().map(Symbol::from).collect());
    file.set_signatures(definitions.iter().map(signature));
    let Some(language) = language.filter(|_| file.class == Class::Test || file.has_tests) else { return };
    let mut symbols = file.symbols.decode();
    for (at, definition) in definitions.iter().enumerate() {
        let names = file.names_down_to(at);
        let markers: Vec<&str> = definition.markers.iter().map(String::as_str).collect();
        symbols[at].is_test = language.is_test_case(&Candidate {
            file: &file.path,
            name: &definition.name,
            kind: definition.kind,
            parents: &names[..names.len() - 1],
            markers: &markers,
        });
    }
    file.set_symbols(symbols);
}

/// A variable's value is content, which a graph does not keep.
fn signature(definition: &Definition) -> &str {
    match definition.kind {
        SymbolKind::Const | SymbolKind::Var => {
            definition.signature.split('=').next().unwrap_or_default().trim_end()
        }
        SymbolKind::Test => "",
        _ => &definition.signature,
    }
}

/// A script with no extension is in the language of its shebang.
fn language(entry: &Entry, facts: &Facts) -> Option<Language> {
    facts
        .script_language
        .as_deref()
        .and_then(Language::named)
        .or(entry.language.filter(|language| !language.is_script()))
}

fn class(entry: &Entry, facts: &Facts) -> Class {
    match entry.class {
        _ if entry.language.is_some_and(Language::is_contract) => Class::Contract,
        index::Class::Source => Class::Source,
        index::Class::Test => Class::Test,
        index::Class::Document => Class::Document,
        index::Class::Manifest => Class::Manifest,
        index::Class::Other if facts.script_language.is_some() => Class::Source,
        index::Class::Other if lang::files::is_template(entry.path(), entry.language) => Class::Source,
        index::Class::Other => Class::Other,
    }
}

fn gap(codebase: &Codebase<'_>, entry: &Entry, facts: &Facts, detail: &Detail) -> Option<Gap> {
    if let Err(why) = codebase.source.may_read(&entry.file) {
        return Some(match why {
            Unread::Symlink => Gap::Symlink,
            Unread::Submodule => Gap::NestedRepository,
            Unread::Secret => Gap::Secret,
            Unread::Filtered => Gap::Filtered,
            Unread::TooLarge => Gap::TooLarge,
            Unread::Unreadable | Unread::Missing => Gap::Unreadable,
        });
    }
    match facts.skipped.or(detail.skipped) {
        Some(Skip::Binary) => Some(Gap::Binary),
        Some(Skip::TooLarge) => Some(Gap::TooLarge),
        Some(Skip::Minified) => Some(Gap::Minified),
        Some(Skip::TooComplex) => Some(Gap::TooComplex),
        None if codebase.missing().contains(entry.path()) => Some(Gap::Unreadable),
        None if codebase.layout().faults.contains_key(entry.path()) => Some(Gap::BrokenSyntax),
        None if entry.class == index::Class::Manifest || language(entry, facts).is_some() => None,
        None => Some(Gap::NoExtractor),
    }
}
