//! Runs the pipeline for one basis: discover → analyze → merge. Each stage waits until asked.

use std::collections::BTreeSet;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use rayon::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::base::error::Result;
use crate::base::mask;
use crate::base::path::RepoPath;
use crate::base::progress::Progress;
use crate::index;
use crate::index::{Entry, Layout};
use crate::lang::manifest::Format;
use crate::lang::semantics::Semantics;
use crate::lang::surface::Surface;
use crate::lang::{self, Analysis, Detail, Facts, Language, Skip};
use crate::repo::cache::{self, Key, Store};
use crate::repo::git::{File, Repo};
use crate::repo::source::{Basis, Source, Unread};

pub struct Codebase<'r> {
    pub source: Source<'r>,
    layout: OnceLock<Layout>,
    facts: Store<'r, Facts>,
    details: Store<'r, Detail>,
    semantics: Store<'r, Semantics>,
    surfaces: Store<'r, Surface>,
    missing: Mutex<BTreeSet<RepoPath>>,
}

impl<'r> Codebase<'r> {
    pub fn open(repo: &'r Repo, basis: Basis) -> Result<Self> {
        Ok(Self::of(Source::open(repo, basis)?))
    }

    /// See [`Source::for_pairs`].
    pub fn for_pairs(repo: &'r Repo, basis: Basis) -> Result<Self> {
        Ok(Self::of(Source::for_pairs(repo, basis)?))
    }

    pub fn of(source: Source<'r>) -> Self {
        let facts = Store::open(source.repo, "facts", source.listing.files().len());
        let details = Store::open(source.repo, "details", source.listing.files().len());
        let semantics = Store::open(source.repo, "semantics", source.listing.files().len());
        let surfaces = Store::open(source.repo, "surfaces", source.listing.files().len());
        let missing = Mutex::new(source.missing_rules.clone());
        Self { source, facts, details, semantics, surfaces, layout: OnceLock::new(), missing }
    }

    /// Saves what has been learnt to the cache, and gives the source back.
    pub fn into_source(self) -> Source<'r> {
        self.source
    }

    /// Call this once before parallel work: it is itself parallel, and others would wait on it.
    pub fn layout(&self) -> &Layout {
        self.layout.get_or_init(|| {
            let read = |file: &File| {
                let text = self.source.text(file);
                if text.is_none() && self.source.is_missing(file) {
                    self.missing().insert(file.path.clone());
                }
                text
            };
            let store = Store::open(self.source.repo, "manifests", self.source.listing.files().len() / 8);
            let read_manifest = |file: &File, format: Format| {
                self.source.may_read(file).ok()?;
                let (id, path) = (file.id.as_bytes(), file.path.as_str().as_bytes());
                let key = Key::new(&[id, path, format.name.as_bytes(), cache::EXTRACTOR_ID.as_bytes()]);
                store.get(key).or_else(|| {
                    let text = read(file)?;
                    let parsed = format.read(&file.path, &text)?;
                    // A manifest is kept as written, so one that may hold a credential is read each time.
                    if mask::secrets(&text) == text {
                        store.put(key, &parsed);
                    }
                    Some(parsed)
                })
            };
            Layout::with_manifests(
                self.source.files(),
                &self.source.config,
                &self.source.attributes,
                &read,
                &read_manifest,
            )
        })
    }

    /// The facts of any blob, parsed at most once. Those of a test come from its preamble.
    pub fn facts(&self, file: &File, language: Option<Language>) -> Facts {
        let Some(language) = language.filter(|_| self.source.may_read(file).is_ok()) else {
            return Facts::default();
        };
        let key = facts_key(file, language);
        let parse = || match self.content(file)? {
            Ok(bytes) if is_test(file, language) => Some(lang::analyze_preamble(language, &bytes)),
            Ok(bytes) => Some(lang::facts(language, &bytes)),
            Err(skip) => Some(Analysis::skipped(skip).facts),
        };
        self.facts
            .get(key)
            .or_else(|| parse().inspect(|facts| self.facts.put(key, facts)))
            .unwrap_or_default()
    }

    /// The definitions and imports of a file. Pairs never need them, so they are kept only once asked for.
    pub fn detail(&self, entry: &Entry) -> Detail {
        self.part(entry, &self.details, |analysis| analysis.detail)
    }

    /// What the code of a file means. The parse that gives its detail gives this too.
    pub fn semantics(&self, entry: &Entry) -> Semantics {
        self.part(entry, &self.semantics, |analysis| analysis.semantics)
    }

    /// The routes, requests and environment variables of a file, from that parse too.
    pub fn surface(&self, entry: &Entry) -> Surface {
        self.part(entry, &self.surfaces, |analysis| analysis.surface)
    }

    fn part<T>(&self, entry: &Entry, store: &Store<'r, T>, pick: fn(Analysis) -> T) -> T
    where
        T: Default + Serialize + DeserializeOwned,
    {
        let Some(language) = entry.language.filter(|_| self.source.may_read(&entry.file).is_ok()) else {
            return T::default();
        };
        let (file, key) = (&entry.file, key(&entry.file, language, "bodies"));
        let parse = || {
            let analysis =
                self.content(file)?.map_or_else(Analysis::skipped, |bytes| lang::analyze(language, &bytes));
            if !is_test(file, language) {
                self.facts.put(facts_key(file, language), &analysis.facts);
            }
            self.details.put(key, &analysis.detail);
            self.semantics.put(key, &analysis.semantics);
            self.surfaces.put(key, &analysis.surface);
            Some(pick(analysis))
        };
        store.get(key).or_else(parse).unwrap_or_default()
    }

    /// Gets the facts of many files ready, in parallel.
    pub fn prefetch(&self, entries: &[&Entry]) {
        let progress = Progress::new("reading", entries.len());
        entries.par_iter().with_max_len(8).for_each(|entry| {
            if entry.language.is_some_and(|language| !self.facts.contains(facts_key(&entry.file, language))) {
                self.facts(&entry.file, entry.language);
                self.facts.checkpoint();
            }
            progress.tick();
        });
    }

    /// Saves what has been parsed if some seconds have passed, so that a long run can be interrupted.
    pub fn checkpoint(&self) {
        self.facts.checkpoint();
        self.details.checkpoint();
        self.semantics.checkpoint();
        self.surfaces.checkpoint();
    }

    /// The files asked for so far whose content is not in this clone.
    pub fn missing(&self) -> MutexGuard<'_, BTreeSet<RepoPath>> {
        self.missing.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// `None` if the blob is not to be had, which must not be remembered.
    fn content(&self, file: &File) -> Option<Result<Vec<u8>, Skip>> {
        match self.source.read(file, lang::MAX_FILE_BYTES) {
            Ok(bytes) => Some(Ok(bytes)),
            Err(Unread::TooLarge) => Some(Err(Skip::TooLarge)),
            Err(_) => {
                self.missing().insert(file.path.clone());
                None
            }
        }
    }
}

fn is_test(file: &File, language: Language) -> bool {
    language.is_code() && index::is_named_as_test(&file.path)
}

fn facts_key(file: &File, language: Language) -> Key {
    key(file, language, if is_test(file, language) { "preamble" } else { "facts" })
}

fn key(file: &File, language: Language, part: &str) -> Key {
    Key::new(&[
        file.id.as_bytes(),
        language.name().as_bytes(),
        part.as_bytes(),
        cache::EXTRACTOR_ID.as_bytes(),
    ])
}
