//! The files of a repository as evaluators see them, and the answers that all evaluators share.

use std::hash::Hash;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::members::Additions;
use super::modules::Reach;
use super::offer::{Key, Offer};
use super::value::Place;
use crate::base::path::RepoPath;
use crate::index::{Entry, Layout, Resolved, Resolver, trace};
use crate::lang::semantics::{Role, Rules, Semantics, ShapeId, Tie};
use crate::lang::{self, Import, Language};

/// How a program gets at its files, each by its place in the layout.
pub trait Input: Sync {
    fn semantics(&self, file: usize) -> Semantics;
    /// Its entry, with the language that a script's first line gives.
    fn entry(&self, file: usize) -> &Entry;
    /// The package or namespace that it declares.
    fn package(&self, file: usize) -> Option<&str>;
}

pub struct Program<'a> {
    pub layout: &'a Layout,
    pub resolver: Resolver<'a>,
    pub(super) input: &'a dyn Input,
    /// One for each entry of the layout, then one for each language's library.
    units: Vec<OnceLock<Box<Unit>>>,
    /// Those of the layout. To ask it for them would count as relying on every path.
    pub(super) entries: &'a [Entry],
    /// In rising order, each as often as there are files that answer it.
    keys: Vec<Key>,
    /// The file that answers each of `keys`. Those of one key are in path order.
    holders: Vec<usize>,
    /// For each language, the one whose library it shares, so that dialects agree on what a list is.
    libraries: Vec<Language>,
    pub(super) passed: Shared<Place, Vec<Place>>,
    pub(super) reaches: Shared<Place, Reach>,
    pub(super) additions: Shared<Key, Additions>,
}

/// One file, ready for lookups.
pub(super) struct Unit {
    pub semantics: Semantics,
    pub rules: &'static Rules,
    /// The named shapes, in order of a digest of the name, then of the parent.
    by_name: Vec<(u64, ShapeId, ShapeId)>,
    /// The shapes outside any body that have methods, or pass on the members of another, in order.
    with_functions: Vec<ShapeId>,
}

impl<'a> Program<'a> {
    /// `offers` has one item for each entry of the layout.
    pub fn new<'o>(
        layout: &'a Layout,
        input: &'a dyn Input,
        offers: impl Iterator<Item = &'o Offer>,
    ) -> Self {
        let keyed =
            offers.enumerate().flat_map(|(file, offer)| offer.keys.iter().map(move |&key| (key, file)));
        let mut keyed: Vec<(Key, usize)> = keyed.collect();
        keyed.par_sort_unstable();
        let (keys, holders) = keyed.into_iter().unzip();
        let units = layout.entries().len() + Language::all().count();
        Self {
            layout,
            resolver: Resolver::new(layout),
            input,
            units: (0..units).map(|_| OnceLock::new()).collect(),
            entries: layout.entries(),
            keys,
            holders,
            libraries: Language::all().map(library_language).collect(),
            passed: Shared::default(),
            reaches: Shared::default(),
            additions: Shared::default(),
        }
    }

    /// Frees the files that were loaded, and the largest answers. Each comes back when it is needed.
    pub fn unload(&mut self) {
        self.units.fill_with(OnceLock::new);
        self.reaches = Shared::default();
    }

    /// Where an import of `file` leads, as far as the layout can tell.
    pub fn trace(&self, file: usize, import: &Import, scope: &[String]) -> Vec<Resolved<'a>> {
        if self.is_library(file) {
            return Vec::new();
        }
        self.resolver.trace_in(self.input.entry(file), self.input.package(file), import, scope)
    }

    /// The place of an entry in the layout.
    pub fn file(&self, entry: &Entry) -> Option<usize> {
        self.entries.binary_search_by(|other| other.path().cmp(entry.path())).ok()
    }

    pub(super) fn files_with(&self, key: Key) -> &[usize] {
        let start = self.keys.partition_point(|&other| other < key);
        let count = self.keys[start..].partition_point(|&other| other == key);
        &self.holders[start..start + count]
    }

    pub(super) fn is_library(&self, file: usize) -> bool {
        file >= self.entries.len()
    }

    /// The unit that holds the declarations of a language's standard library.
    pub(super) fn library(&self, language: Language) -> usize {
        self.entries.len() + self.libraries[language as usize] as usize
    }

    pub(super) fn language(&self, file: usize) -> Option<Language> {
        match file.checked_sub(self.entries.len()) {
            Some(number) => Language::all().nth(number),
            None => self.input.entry(file).language,
        }
    }

    pub(super) fn path(&self, file: usize) -> Option<&'a RepoPath> {
        self.entries.get(file).map(Entry::path)
    }

    pub(super) fn unit(&self, file: usize) -> &Unit {
        self.units[file].get_or_init(|| {
            let rules = self.language(file).and_then(Language::rules).unwrap_or(&Rules::NONE);
            let semantics = match Language::named(rules.library_language) {
                Some(language) if self.is_library(file) => {
                    lang::analyze(language, rules.library.as_bytes()).semantics
                }
                _ if self.is_library(file) => Semantics::default(),
                _ => self.input.semantics(file),
            };
            Box::new(Unit::new(semantics, rules))
        })
    }
}

fn library_language(language: Language) -> Language {
    let has_same_library = |other: &Language| {
        other.rules().map(|rules| rules.library) == language.rules().map(|rules| rules.library)
    };
    let written_in = language.rules().and_then(|rules| Language::named(rules.library_language));
    written_in.filter(has_same_library).unwrap_or(language)
}

impl Unit {
    fn new(semantics: Semantics, rules: &'static Rules) -> Self {
        let named = semantics.each_shape().filter(|(_, shape)| !semantics[shape.name].is_empty());
        let mut by_name: Vec<_> =
            named.map(|(id, shape)| (xxh3_64(semantics[shape.name].as_bytes()), shape.parent, id)).collect();
        by_name.sort_unstable();
        let holders = semantics.each_shape().filter_map(|(id, shape)| {
            let is_method = shape.role == Role::Function && !semantics[shape.name].is_empty();
            if is_method { Some(shape.parent) } else { shape.tied(Tie::Forwards).next().map(|_| id) }
        });
        let is_in_body =
            |shape| semantics.outwards(shape).any(|outer| semantics[outer].role == Role::Function);
        let mut with_functions: Vec<ShapeId> = holders.filter(|&shape| !is_in_body(shape)).collect();
        with_functions.sort_unstable();
        with_functions.dedup();
        Self { semantics, rules, by_name, with_functions }
    }

    pub fn has_functions(&self, shape: ShapeId) -> bool {
        self.with_functions.binary_search(&shape).is_ok()
    }

    /// The shapes of this name, wherever they are in the file.
    pub fn named(&self, name: &str) -> impl Iterator<Item = ShapeId> + use<'_> {
        let digest = xxh3_64(name.as_bytes());
        let from = self.by_name.partition_point(|entry| entry.0 < digest);
        self.by_name[from..].iter().take_while(move |entry| entry.0 == digest).map(|entry| entry.2)
    }

    /// The members of `parent` with this name, in source order.
    pub fn members(&self, parent: ShapeId, name: &str) -> impl Iterator<Item = ShapeId> + use<'_> {
        let wanted = (xxh3_64(name.as_bytes()), parent);
        let from = self.by_name.partition_point(|entry| (entry.0, entry.1) < wanted);
        self.by_name[from..].iter().take_while(move |entry| (entry.0, entry.1) == wanted).map(|entry| entry.2)
    }
}

/// Answers that depend on nothing but their question, so that any thread's will do.
pub(super) struct Shared<Q, A>(Mutex<FxHashMap<Q, Arc<A>>>);

impl<Q, A> Default for Shared<Q, A> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<Q: Hash + Eq, A> Shared<Q, A> {
    pub fn get(&self, question: Q, work_out: impl FnOnce() -> A) -> Arc<A> {
        let answers = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(answer) = answers().get(&question) {
            return Arc::clone(answer);
        }
        // The lock is not held meanwhile, so two threads may do the same work once.
        let answer = Arc::new(trace::unrecorded(work_out));
        Arc::clone(answers().entry(question).or_insert(answer))
    }
}
