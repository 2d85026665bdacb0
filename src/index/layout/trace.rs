//! Records what some work asked of the layout, misses included, so that another layout can tell
//! whether it would have answered alike.
//!
//! A question is kept as a hash, its [`Topic`]. [`Answers`] holds a digest for each topic that has an
//! answer. Topics that collide add their digests up, so a collision can only cause needless work.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, Mutex, PoisonError};

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64, xxh3_64_with_seed};

use super::Layout;
use crate::index::{Dir, Entry, TestsOf};

thread_local! {
    /// Set while this thread is inside [`record`]. The layout is shared, so it cannot hold this itself.
    static RECORDING: RefCell<Option<Trace>> = const { RefCell::new(None) };
}

#[derive(Clone, Copy)]
pub enum Topic<'a> {
    /// A directory's path, and the name of a file in it.
    File(&'a str, &'a str),
    Content(&'a str),
    Settings(&'a str),
    Dir(&'a str),
    Files(&'a str),
    Children(&'a str),
    Subtree(&'a str),
    /// Where a directory's tests are.
    Tests(&'a str),
    /// The directories of one name.
    Namesakes(&'a str),
    /// A catalog's name, and a key in it.
    Listed(&'static str, &'a str),
    Everything,
}

impl Topic<'_> {
    fn number(self) -> u32 {
        let (seed, text) = match self {
            Self::File(dir, name) => (xxh3_64(dir.as_bytes()), name),
            Self::Content(path) => (1, path),
            Self::Settings(path) => (2, path),
            Self::Dir(path) => (3, path),
            Self::Files(path) => (4, path),
            Self::Children(path) => (5, path),
            Self::Subtree(path) => (6, path),
            Self::Tests(path) => (7, path),
            Self::Namesakes(name) => (8, name),
            Self::Listed(_, key) => (9, key),
            Self::Everything => (10, ""),
        };
        xxh3_64_with_seed(text.as_bytes(), seed) as u32
    }
}

/// The topics that some work asked about.
#[derive(Default, Serialize, Deserialize)]
pub struct Trace {
    topics: Vec<u32>,
    by_catalog: BTreeMap<String, Vec<u32>>,
}

impl Trace {
    fn add(&mut self, topic: Topic<'_>) {
        match topic {
            Topic::Listed(name, _) => {
                self.by_catalog.entry(name.to_owned()).or_default().push(topic.number())
            }
            _ => self.topics.push(topic.number()),
        }
    }
}

pub fn note(topic: Topic<'_>) {
    RECORDING.with_borrow_mut(|trace| trace.iter_mut().for_each(|trace| trace.add(topic)));
}

/// `work` must stay on this thread, or its questions would be lost.
pub fn record<T>(work: impl FnOnce() -> T) -> (T, Trace) {
    let outer = RECORDING.replace(Some(Trace::default()));
    let result = work();
    let mut trace = RECORDING.replace(outer).unwrap_or_default();
    for topics in trace.by_catalog.values_mut().chain([&mut trace.topics]) {
        topics.sort_unstable();
        topics.dedup();
    }
    (result, trace)
}

/// Notes `topic` in place of whatever `work` asks in order to answer it.
pub fn answering<T>(topic: Topic<'_>, work: impl FnOnce() -> T) -> T {
    note(topic);
    unrecorded(work)
}

/// Notes nothing of what `work` asks.
pub fn unrecorded<T>(work: impl FnOnce() -> T) -> T {
    let outer = RECORDING.take();
    let result = work();
    RECORDING.set(outer);
    result
}

#[derive(Default)]
struct Table(FxHashMap<u32, u64>);

impl Table {
    fn add(&mut self, topic: Topic<'_>, digest: u64) {
        let sum = self.0.entry(topic.number()).or_default();
        *sum = sum.wrapping_add(digest);
    }

    fn feed(&self, topics: &[u32], hasher: &mut Xxh3Default) {
        topics.iter().for_each(|topic| hasher.write_u64(self.0.get(topic).copied().unwrap_or_default()));
    }
}

/// What one layout would answer.
pub struct Answers<'a> {
    layout: &'a Layout,
    /// A digest of each of the layout's entries, less its content.
    entries: Vec<u64>,
    table: Table,
    catalogs: Mutex<FxHashMap<String, Arc<Table>>>,
}

impl<'a> Answers<'a> {
    pub fn new(layout: &'a Layout) -> Self {
        let entries: Vec<u64> = layout.entries.par_iter().map(entry_digest).collect();
        let dirs: Vec<u64> = layout.dirs.par_iter().map(dir_digest).collect();
        let mut table = Table::default();
        table.0.reserve(2 * entries.len() + 6 * dirs.len());
        for (entry, &digest) in layout.entries.iter().zip(&entries) {
            let path = entry.path();
            table.add(Topic::File(path.dir_str(), path.name()), digest);
            table.add(Topic::Content(path.as_str()), xxh3_64_with_seed(entry.file.id.as_bytes(), digest));
        }
        for (path, settings) in &layout.settings {
            table.add(Topic::Settings(path.as_str()), digest((path, settings)));
        }
        let tests_of = TestsOf::new(layout);
        for ((dir, links), &own) in layout.dirs.iter().zip(&layout.links).zip(&dirs) {
            let path = dir.path.as_str();
            table.add(Topic::Dir(path), own);
            table.add(Topic::Namesakes(dir.path.name()), own);
            table.add(Topic::Files(path), sum(links.files.iter().map(|&at| entries[at])));
            table.add(Topic::Children(path), sum(links.children.iter().map(|&at| dirs[at])));
            table.add(Topic::Subtree(path), sum(entries[links.subtree.clone()].iter().copied()));
            table.add(Topic::Tests(path), digest((path, tests_of.directory(dir))));
        }
        table.add(Topic::Everything, sum(entries.iter().chain(&dirs).copied()));
        Self { layout, entries, table, catalogs: Mutex::default() }
    }

    /// A digest of the answers to a trace. `None` if it asks a catalog that nothing has built yet.
    pub fn to(&self, trace: &Trace) -> Option<u128> {
        let mut hasher = Xxh3Default::new();
        self.table.feed(&trace.topics, &mut hasher);
        for (name, topics) in &trace.by_catalog {
            self.catalog(name)?.feed(topics, &mut hasher);
        }
        Some(hasher.digest128())
    }

    /// Builds the catalogs that `traces` asked. Only a language can do that, so for each one `ask_again`
    /// is given the number of the smallest piece of work that asked it.
    pub fn build_catalogs<'t>(
        &self,
        traces: impl Iterator<Item = (usize, &'t Trace)>,
        ask_again: impl Fn(usize),
    ) {
        let mut askers: BTreeMap<&str, (usize, usize)> = BTreeMap::new();
        for (number, trace) in traces {
            for name in trace.by_catalog.keys() {
                let asker = (trace.topics.len(), number);
                askers.entry(name).and_modify(|least| *least = asker.min(*least)).or_insert(asker);
            }
        }
        for (name, (_, number)) in askers {
            if self.catalog(name).is_none() {
                ask_again(number);
            }
        }
    }

    fn catalog(&self, name: &str) -> Option<Arc<Table>> {
        let mut tables = self.catalogs.lock().unwrap_or_else(PoisonError::into_inner);
        if !tables.contains_key(name) {
            let cell = self.layout.catalogs.lock().unwrap_or_else(PoisonError::into_inner).get(name)?.clone();
            let mut table = Table::default();
            for (key, files) in cell.get()? {
                table.add(
                    Topic::Listed("", key),
                    xxh3_64_with_seed(key.as_bytes(), sum(files.iter().map(|&at| self.entries[at]))),
                );
            }
            tables.insert(name.to_owned(), Arc::new(table));
        }
        tables.get(name).cloned()
    }
}

fn entry_digest(entry: &Entry) -> u64 {
    // The language and the format follow from the path and the kind.
    let Entry { file, class, generated, language: _, format: _ } = entry;
    let traits = u64::from_le_bytes([file.kind as u8, *class as u8, u8::from(*generated), 0, 0, 0, 0, 0]);
    xxh3_64_with_seed(file.path.as_str().as_bytes(), traits)
}

fn dir_digest(dir: &Dir) -> u64 {
    let Dir { path, area, test_root, fold, manifests, asides, position: _ } = dir;
    let fold = fold.as_ref().map(|fold| (fold.rule.name(), &fold.at, &fold.because));
    let files: Vec<_> = manifests.iter().chain(asides).map(|file| (&file.path, &file.content)).collect();
    digest((path, *area as u8, test_root, fold, files))
}

fn digest(value: impl Hash) -> u64 {
    let mut hasher = Xxh3Default::new();
    value.hash(&mut hasher);
    hasher.finish()
}

fn sum(digests: impl Iterator<Item = u64>) -> u64 {
    digests.fold(0, u64::wrapping_add)
}
