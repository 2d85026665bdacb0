//! The directory of stored snapshots. A snapshot is written once, and never changed or removed.

mod format;
mod records;
mod validate;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::{fs, io};

#[cfg(any(test, feature = "fuzz"))]
pub use format::fuzz;
pub use validate::{Issue, issues};

use super::records::{Graph, Origin};
use crate::base::error::{Error, Result};
use crate::base::text;
use crate::repo::git::Repo;

pub const LATEST: &str = "latest";

const EXTENSION: &str = ".jsonl";
/// The name of each scan's snapshot, one a line, the newest last.
const HISTORY: &str = "history";

pub struct Snapshots<'r> {
    repo: &'r Repo,
    dir: PathBuf,
}

impl<'r> Snapshots<'r> {
    pub fn at(repo: &'r Repo, dir: Option<&Path>) -> Self {
        Self { repo, dir: dir.map_or_else(|| repo.state_dir().join("snapshots"), Path::to_owned) }
    }

    /// The snapshot that `reference` names: `latest`, or an ID with any number of its tree's digits.
    pub fn load(&self, reference: &str) -> Result<Graph> {
        let names = self.names();
        let (digits, suffix) = Origin::split_id(reference.trim());
        let matches = |name: &&String| {
            let (tree, end) = Origin::split_id(name);
            !digits.is_empty() && tree.starts_with(&digits.to_ascii_lowercase()) && end == suffix
        };
        let found: Vec<&String> = if reference == LATEST {
            names.last().into_iter().collect()
        } else {
            names.iter().filter(matches).collect()
        };
        let reference = text::one_line(reference);
        let problem = match found[..] {
            [name] => return self.read(name),
            [] => format!("CAPABILITY_MISSING: there is no snapshot `{reference}` in {}", self.dir.display()),
            _ => format!("more than one snapshot starts with `{reference}`"),
        };
        let newest: Vec<String> = names.iter().rev().take(5).map(|name| Origin::short_id(name)).collect();
        Err(Error::new(problem).with_help(match newest[..] {
            [] => "store one with `pimap scan`".into(),
            _ => format!("name one of {}, or store one with `pimap scan`", newest.join(", ")),
        }))
    }

    /// The newest snapshot with the scope of `origin` that this release can read.
    pub fn previous(&self, origin: &Origin) -> Option<Graph> {
        let scope = |id: &str| Origin::split_id(id).1.split('.').next().map(str::to_owned);
        self.names()
            .iter()
            .rev()
            .filter(|name| scope(name) == scope(&origin.id))
            .find_map(|name| self.read(name).ok())
    }

    /// Stores `graph`, unless the same extractors have stored the same source before. Returns what
    /// the store now holds, and where.
    pub fn save(&self, mut graph: Graph) -> Result<(Graph, PathBuf)> {
        let plain_id = graph.origin.id.clone();
        let mut edition = 1;
        while self.path(&graph.origin.id).exists() {
            match self.read(&graph.origin.id) {
                Ok(stored) if stored.origin.extractor_version == graph.origin.extractor_version => {
                    return self.note_newest(&stored.origin.id).map(|path| (stored, path));
                }
                _ => edition += 1,
            }
            graph.origin.id = format!("{plain_id}.{edition}");
        }
        let (path, text) = (self.path(&graph.origin.id), format::write(&graph)?);
        fs::create_dir_all(&self.dir)
            .and_then(|()| self.repo.disk().replace(&path, text.as_bytes()))
            .map_err(|cause| Error::io("write", path.display(), &cause))?;
        self.note_newest(&graph.origin.id).map(|path| (graph, path))
    }

    fn note_newest(&self, id: &str) -> Result<PathBuf> {
        let history = self.dir.join(HISTORY);
        let append = || -> io::Result<()> {
            let mut file = fs::OpenOptions::new().create(true).append(true).open(&history)?;
            file.write_all(format!("{}\n", name_of(id)).as_bytes())
        };
        append().map_err(|cause| Error::io("write", history.display(), &cause))?;
        Ok(self.path(id))
    }

    fn read(&self, id: &str) -> Result<Graph> {
        let path = self.path(id);
        let bytes = fs::read(&path).map_err(|cause| Error::io("read", path.display(), &cause))?;
        format::read(&bytes, name_of(id)).map_err(|fault| fault.into_error(&path))
    }

    /// Oldest first. Those that were copied in, and so are not in the history, count as oldest.
    fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.dir).into_iter().flatten().flatten();
        let mut names: Vec<String> = entries
            .filter_map(|entry| Some(entry.file_name().to_str()?.strip_suffix(EXTENSION)?.to_owned()))
            .collect();
        let history = fs::read_to_string(self.dir.join(HISTORY)).unwrap_or_default();
        let history: Vec<&str> = history.lines().collect();
        names.sort_by_cached_key(|name| (history.iter().rposition(|line| line == name), name.clone()));
        names
    }

    fn path(&self, id: &str) -> PathBuf {
        self.dir.join(format!("{}{EXTENSION}", name_of(id)))
    }
}

/// Not every file system allows the colon.
fn name_of(id: &str) -> &str {
    id.strip_prefix("scan:").unwrap_or(id)
}
