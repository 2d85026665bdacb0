//! Removes the pairs and the cache.

use std::fmt;

use serde::Serialize;

use super::{Effect, compare, write};
use crate::cache;
use crate::error::Result;
use crate::git::Repo;
use crate::path::RepoPath;
use crate::snapshot::Snapshot;
use crate::source::Basis;
use crate::text::count;

#[derive(Debug, Serialize)]
pub struct Cleaned {
    pub removed: Vec<RepoPath>,
    pub dry_run: bool,
}

pub fn clean(repo: &Repo, effect: Effect) -> Result<Cleaned> {
    let snapshot = Snapshot::open(repo, Basis::WorkTree)?;
    let source = &snapshot.source;
    let on_disk = source.pairs().filter(|file| !source.sparse.contains(&file.path));
    let edits: Vec<_> =
        on_disk.filter_map(|file| compare::removal(source, snapshot.layout(), file)).collect();
    if effect == Effect::Write {
        write::apply(source, &edits)?;
        cache::clear(repo)?;
    }
    Ok(Cleaned {
        removed: edits.into_iter().map(|edit| edit.path).collect(),
        dry_run: effect == Effect::DryRun,
    })
}

impl fmt::Display for Cleaned {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verb = if self.dry_run { "would remove" } else { "removed" };
        if f.alternate() {
            self.removed.iter().try_for_each(|path| writeln!(f, "{verb} {path}"))?;
        }
        writeln!(f, "{verb} {} and the cache", count(self.removed.len(), "generated file"))
    }
}
