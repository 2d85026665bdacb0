//! Project memory: a narrative, task journals, component pages and shared findings, kept as
//! Markdown in `.claude-memory/`. Every index is derived from front matter, and none is stored.

mod check;
mod dead_symbols;
mod edit;
mod exports;
mod fields;
mod index;
mod journal;
mod notes;
mod overlap;
mod page;
mod promote;
mod records;
mod references;
mod search;
mod start;
mod store;

use std::fmt;
use std::path::Path;

#[cfg(any(test, feature = "fuzz"))]
pub use edit::fuzz;
pub use journal::NewTask;
pub use notes::Note;
use page::Page;
pub use promote::Promotion;
pub use records::Task;
use records::{Component, Topic};
use rustc_hash::FxHashMap;
use store::Store;

use crate::base::edits;
use crate::base::error::Result;
use crate::base::path::RepoPath;
use crate::repo::git::Repo;

/// The directory that holds a project's memory.
pub const DIRECTORY: &str = ".claude-memory";
const NARRATIVE: &str = "architecture_cache.md";

/// One of the memory's three subdirectories.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shelf {
    Tasks,
    Arch,
    Findings,
}

impl Shelf {
    pub const ALL: [Self; 3] = [Self::Tasks, Self::Arch, Self::Findings];

    fn dir(self) -> RepoPath {
        RepoPath::new(match self {
            Self::Tasks => "tasks",
            Self::Arch => "arch",
            Self::Findings => "findings",
        })
    }

    fn holds(self, file: &RepoPath) -> bool {
        file.dir() == self.dir()
    }
}

/// A memory as it was when opened. Paths of its files run from its own directory.
pub struct Memory {
    store: Store,
    /// Every file that is text, whatever its front matter says.
    pages: Vec<Page>,
    /// Where each file is in `pages`.
    page_of: FxHashMap<RepoPath, usize>,
    /// The most recently updated first.
    tasks: Vec<Task>,
    components: Vec<Component>,
    topics: Vec<Topic>,
    faults: Vec<Fault>,
}

/// A file that no index lists, and why.
#[derive(Debug)]
struct Fault {
    file: RepoPath,
    cause: String,
}

impl Memory {
    /// Opens `base`, or else the nearest `.claude-memory/` between `cwd` and the top of the
    /// repository. One that does not exist reads as empty.
    pub fn open(cwd: &Path, repo: Option<&Repo>, base: Option<&Path>) -> Result<Self> {
        Self::read(Store::locate(cwd, repo, base)?)
    }

    fn read(store: Store) -> Result<Self> {
        let (mut pages, mut faults) = (Vec::new(), Vec::new());
        for file in store.files()? {
            match store.read(&file).and_then(|bytes| Page::new(file.clone(), bytes)) {
                Ok(page) => pages.push(page),
                Err(cause) => faults.push(Fault { file, cause }),
            }
        }
        let mut tasks = read_shelf(&pages, Shelf::Tasks, Task::of, &mut faults);
        let mut components = read_shelf(&pages, Shelf::Arch, Component::of, &mut faults);
        let mut topics = read_shelf(&pages, Shelf::Findings, Topic::of, &mut faults);
        tasks.sort_by_cached_key(|task| (std::cmp::Reverse(task.date()), index::collation(&task.slug)));
        components.sort_by_cached_key(|component| index::collation(&component.component));
        topics.sort_by_cached_key(|topic| index::collation(&topic.topic));
        let page_of = pages.iter().enumerate().map(|(at, page)| (page.file.clone(), at)).collect();
        Ok(Self { store, pages, page_of, tasks, components, topics, faults })
    }

    /// Saves the pages that `plan` gives. It sees the memory as it is now, and no other run can
    /// change that until they are saved.
    fn change(&self, plan: impl FnOnce(&Self) -> Result<Vec<Page>>) -> Result<Changes> {
        let mut edits = self.store.edits();
        let now = Self::read(self.store.clone())?;
        let mut changes = Changes::default();
        for page in plan(&now)? {
            let (read, shown) =
                (now.page(&page.file).map(|old| &old.bytes[..]), self.store.shown(&page.file));
            let is_changed = edits.change(&page.file, |old| {
                if old != read {
                    return Err(edits::changed_meanwhile(&shown));
                }
                Ok(Some(page.bytes))
            })?;
            if is_changed && read.is_some() {
                changes.updated.push(shown);
            } else if is_changed {
                changes.created.push(shown);
            }
        }
        edits.commit()?;
        Ok(changes)
    }

    pub fn exists(&self) -> bool {
        self.store.exists()
    }

    /// What to tell a reader of these shelves on the side: the files that were skipped.
    pub fn notes(&self, shelves: &[Shelf]) -> Vec<String> {
        if !self.exists() {
            return vec![self.absence()];
        }
        let concerns = |fault: &&Fault| {
            fault.file.as_str() == NARRATIVE || shelves.iter().any(|shelf| shelf.holds(&fault.file))
        };
        let note = |fault: &Fault| format!("skipped {}: {}", self.store.shown(&fault.file), fault.cause);
        self.faults.iter().filter(concerns).map(note).collect()
    }

    fn absence(&self) -> String {
        let base = self.store.shown(&RepoPath::root());
        let option = if base == DIRECTORY { "" } else { " with the same `--base`" };
        format!("there is no {base}/ here; `pimap mem init`{option} creates it")
    }

    fn page(&self, file: &RepoPath) -> Option<&Page> {
        self.pages.get(*self.page_of.get(file)?)
    }

    fn narrative(&self) -> Option<&Page> {
        self.page(&RepoPath::new(NARRATIVE))
    }
}

fn read_shelf<T>(
    pages: &[Page],
    shelf: Shelf,
    read: fn(&Page) -> Result<T, String>,
    faults: &mut Vec<Fault>,
) -> Vec<T> {
    let mut records = Vec::new();
    for page in pages.iter().filter(|page| shelf.holds(&page.file)) {
        match read(page) {
            Ok(record) => records.push(record),
            Err(cause) => faults.push(Fault { file: page.file.clone(), cause }),
        }
    }
    records
}

/// What a command did to the memory's files.
#[derive(Debug, Default, serde::Serialize)]
pub struct Changes {
    pub created: Vec<String>,
    pub updated: Vec<String>,
    pub removed: Vec<String>,
    pub notes: Vec<String>,
}

impl fmt::Display for Changes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lists = [("created", &self.created), ("updated", &self.updated), ("removed", &self.removed)];
        if lists.iter().all(|(_, paths)| paths.is_empty()) {
            return writeln!(f, "nothing to change");
        }
        for (verb, paths) in lists {
            paths.iter().try_for_each(|path| writeln!(f, "{verb} {path}"))?;
        }
        Ok(())
    }
}
