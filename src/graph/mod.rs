//! The asset graph: who uses what, and what a change can break.
//!
//! `build` turns a source into a graph of `records`. `target` finds what a person typed in it, and `walk`
//! follows its edges. `scan` stores a graph, `query` answers from one and `render` draws one. Only `build`
//! reads code, so a stored graph answers as a new one does.

pub mod answer;
mod build;
pub mod change;
mod edges;
mod file;
mod mentions;
mod owners;
mod query;
pub mod records;
pub mod removal;
mod render;
mod scan;
mod store;
pub mod target;
pub mod walk;

use std::path::PathBuf;

pub use build::{Last, open};
pub use owners::Owners;
pub use query::{Kind, MAX_DEPTH, Query, query};
pub use render::{Format, render};
pub use scan::scan;

use crate::base::error::Result;
use crate::index::Codebase;
use crate::repo::git::Repo;
use crate::repo::source::{Basis, Source};
use records::Graph;
use store::Snapshots;
#[cfg(any(test, feature = "fuzz"))]
pub use store::fuzz;

/// Which graph to use.
#[derive(Clone, Debug)]
pub struct Selection {
    /// The present source: what is analysed, or what a stored snapshot is compared with.
    pub basis: Basis,
    /// The ID of a stored snapshot, the start of one, or `latest`.
    pub snapshot: Option<String>,
    /// Where snapshots are kept, if not under git's directory.
    pub store: Option<PathBuf>,
}

impl Default for Selection {
    fn default() -> Self {
        Self { basis: Basis::WorkTree, snapshot: None, store: None }
    }
}

/// A graph, and how it stands to the present source.
struct Selected<'r> {
    graph: Graph,
    codebase: Codebase<'r>,
    /// The present source's tree, if the graph is a stored one.
    present_tree: Option<String>,
}

impl Selection {
    fn open<'r>(&self, repo: &'r Repo) -> Result<Selected<'r>> {
        let Some(id) = &self.snapshot else {
            let (codebase, graph) = build::open(repo, self.basis.clone())?;
            return Ok(Selected { graph, codebase, present_tree: None });
        };
        let graph = Snapshots::at(repo, self.store.as_deref()).load(id)?;
        let source = Source::open(repo, self.basis.clone())?;
        Ok(Selected { graph, present_tree: Some(build::tree_id(&source)), codebase: Codebase::of(source) })
    }
}
