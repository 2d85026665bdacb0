//! What a branch did, definition by definition, and what it may have forgotten.
//!
//! This module gathers the facts from the graph and from history, with the help of `callers`. `text` prints them.

mod callers;
mod text;

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
pub use text::Markdown;

use self::callers::{Caller, Callers};
use crate::base::error::{Error, Result};
use crate::base::path::RepoPath;
use crate::graph::change::{self, DefinitionDiff, Diff, FileDiff, How};
use crate::graph::records::Graph;
use crate::graph::removal::Removal;
use crate::graph::walk::{self, Impact, Inbound};
use crate::graph::{self, Owners};
use crate::index::Codebase;
use crate::lang::{Definition, SymbolKind};
use crate::repo::git::Repo;
use crate::repo::source::Basis;
use crate::search;

/// Where a repository's main line usually is, the likeliest first.
const MAIN_BRANCHES: [&str; 7] =
    ["origin/HEAD", "origin/main", "origin/master", "upstream/HEAD", "main", "master", "trunk"];
/// A file usually changes with another if it did so this often, in at least half of the other's commits.
const MIN_TOGETHER: usize = 3;

#[derive(Serialize)]
pub struct Review {
    pub base: String,
    pub files: Vec<ChangedFile>,
    /// Files that usually change with the changed ones, and did not.
    pub usually_changed: Vec<Companion>,
    pub owners: Vec<Owner>,
    pub run: Vec<String>,
}

#[derive(Serialize)]
pub struct ChangedFile {
    pub path: RepoPath,
    pub change: FileChange,
    pub renamed_from: Option<RepoPath>,
    /// For each file that still leads to the path that it had, the first import, link or use.
    pub callers: Vec<Caller>,
    /// The line of a new syntax error, if that may be why definitions seem to be removed.
    pub syntax_error_line: Option<u32>,
    pub definitions: Vec<ChangedDefinition>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum FileChange {
    Added,
    Removed,
    Modified,
}

#[derive(Serialize)]
pub struct ChangedDefinition {
    pub name: String,
    pub kind: SymbolKind,
    pub change: How,
    /// Those of a removed definition are as they were.
    pub line: u32,
    pub end_line: u32,
    pub signature: String,
    pub old_signature: Option<String>,
    pub made_private: bool,
    /// The decorators, annotations or attributes that it has gained, and those that it has lost.
    pub added_decorators: Vec<String>,
    pub removed_decorators: Vec<String>,
    /// Its callers in code that the branch left alone.
    pub callers: Vec<Caller>,
}

#[derive(Serialize)]
pub struct Companion {
    pub path: RepoPath,
    pub with: RepoPath,
    /// How many commits changed both, of the `total` that changed `with`.
    pub together: usize,
    pub total: usize,
}

#[derive(Serialize)]
pub struct Owner {
    pub name: String,
    pub files: usize,
}

/// Reviews the work since the present branch left `base`, or the range `A...B`.
pub fn run(repo: &Repo, base: Option<&str>) -> Result<Review> {
    let base = match base {
        Some(base) => base,
        None => main_branch(repo)?,
    };
    let (start, end) = base.split_once("...").or_else(|| base.split_once("..")).unwrap_or((base, ""));
    let range = &format!("{start}...{end}");
    for rev in [start, end].into_iter().filter(|rev| !rev.is_empty()) {
        repo.tree(rev)?;
    }
    repo.tree(range).map_err(|_| {
        Error::new(format!("cannot tell where this branch left `{}`", base.escape_debug()))
            .with_help("name a branch that shares history with it; in a shallow clone, run `git fetch --unshallow` first")
    })?;
    let (codebase, graph) = graph::open(repo, change::later_basis(range, Basis::WorkTree))?;
    let diff = Diff::since(&graph, &codebase.source, range, &RepoPath::root())?;
    let removal = Removal::of(&diff, &graph, &codebase.source, range)?;
    let inbound = Inbound::new(&graph);
    let mut callers = Callers::new(&inbound, &diff, removal.as_ref());
    let files = diff.files.iter().map(|file| changed_file(file, &mut callers)).collect();
    let stranded = removal.as_ref().map(|removal| removal.stranded_files(&graph)).unwrap_or_default();
    let impact = Impact::of(&inbound, &codebase, diff.touched(), &stranded, 1);
    Ok(Review {
        base: start.to_owned(),
        files,
        usually_changed: companions(&codebase, &diff),
        owners: owners(&graph, &diff),
        run: walk::commands(&graph, &codebase, &impact),
    })
}

fn main_branch(repo: &Repo) -> Result<&'static str> {
    MAIN_BRANCHES.into_iter().find(|branch| repo.commit_id(branch).is_some()).ok_or_else(|| {
        Error::new("there is no main branch to compare with")
            .with_help("name the base, as in `pimap review develop`")
    })
}

fn changed_file(file: &FileDiff, callers: &mut Callers<'_>) -> ChangedFile {
    let change = match (file.id, file.is_new) {
        (None, _) => FileChange::Removed,
        (_, true) => FileChange::Added,
        (_, false) => FileChange::Modified,
    };
    let of_old_path = callers.of_old_path(file);
    let definition = |changed: &DefinitionDiff| {
        let (definition, old) = (&changed.definition, changed.old.as_ref().unwrap_or(&changed.definition));
        let only_in = |one: &Definition, other: &Definition| {
            one.markers.iter().filter(|marker| !other.markers.contains(marker)).cloned().collect()
        };
        ChangedDefinition {
            name: definition.parent.iter().chain([&definition.name]).cloned().collect::<Vec<_>>().join("."),
            kind: definition.kind,
            change: changed.how,
            line: definition.line,
            end_line: definition.end_line,
            signature: definition.signature.clone(),
            old_signature: (changed.how == How::SignatureChanged).then(|| old.signature.clone()),
            made_private: changed.is_made_private(),
            added_decorators: only_in(definition, old),
            removed_decorators: only_in(old, definition),
            callers: callers.of(file, changed),
        }
    };
    ChangedFile {
        path: file.path.clone(),
        change,
        renamed_from: file.renamed_from.clone(),
        callers: of_old_path,
        syntax_error_line: file.syntax_error,
        definitions: file.definitions.iter().map(definition).collect(),
    }
}

fn companions(codebase: &Codebase<'_>, diff: &Diff) -> Vec<Companion> {
    let changed: Vec<&RepoPath> = diff.files.iter().map(|file| &file.path).collect();
    let mut found = search::companions(codebase, &changed);
    found.retain(|other| {
        other.together >= MIN_TOGETHER
            && other.together * 2 >= other.total
            && changed.binary_search(&&other.path).is_err()
    });
    found.sort_by(|a, b| (b.together * a.total).cmp(&(a.together * b.total)).then(a.path.cmp(&b.path)));
    let mut seen = BTreeSet::new();
    found.retain(|other| seen.insert(other.path.clone()));
    found
        .into_iter()
        .map(|other| Companion {
            path: other.path,
            with: other.of,
            together: other.together,
            total: other.total,
        })
        .collect()
}

fn owners(graph: &Graph, diff: &Diff) -> Vec<Owner> {
    let (owners, mut counts) = (Owners::new(graph), BTreeMap::new());
    for name in diff.files.iter().flat_map(|file| owners.of(&file.path).source_owner) {
        *counts.entry(name).or_default() += 1;
    }
    counts.into_iter().map(|(name, files)| Owner { name, files }).collect()
}
