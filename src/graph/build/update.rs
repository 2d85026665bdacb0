//! Brings a graph in line with the source. A first build is the update of an empty one.

use std::collections::BTreeSet;

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::declared;
use super::describe::{Described, describe};
use super::ledger::{Account, Changes, Ledger};
use super::link::link;
use super::renumber::renumber;
use crate::base::path::RepoPath;
use crate::base::progress::Progress;
use crate::graph::records::{Directory, File, FileId, Graph};
use crate::index::{self, Codebase, Entry};
use crate::maps::model::Model;

/// A file is described again only if it was edited, and linked again only if it relied on something that
/// changed. `graph.origin` says what to analyse.
pub fn update(graph: &mut Graph, ledger: &mut Ledger, codebase: &Codebase<'_>) {
    let model = Model::of(codebase);
    let (entries, is_first) = (model.layout.entries(), graph.files.is_empty());
    let (mut changes, mut stale) = (Changes::default(), BTreeSet::new());
    let has_same_paths = graph.files.iter().map(|file| &file.path).eq(entries.iter().map(Entry::path));
    if !has_same_paths {
        stale.extend(renumber(&mut graph.files, ledger, entries, &mut changes));
    }
    let is_edited = |&id: &FileId| ledger.accounts[id].stamp != stamp(&entries[id]);
    let mut edited: Vec<FileId> = (0..entries.len()).filter(is_edited).collect();
    let is_reshaped = is_first
        || !has_same_paths
        || edited.iter().any(|&id| index::may_be_layout_input(entries[id].path()));
    if is_reshaped {
        // Folding decides whether a manifest is read, and so what its own record says.
        edited = (0..entries.len()).filter(|id| is_edited(id) || entries[*id].format.is_some()).collect();
    }

    for (&id, new) in edited.iter().zip(describe_all(codebase, &model, &edited, &graph.origin.scope)) {
        if !is_first {
            note_edit(id, &graph.files[id], &ledger.accounts[id], &new, &mut changes);
        }
        let account = &mut ledger.accounts[id];
        (account.stamp, account.interface, account.offer) = (stamp(&entries[id]), new.interface, new.offer);
        graph.files[id] = new.file;
    }
    if is_reshaped {
        graph.dirs = directories(&model, &graph.origin.scope);
    } else {
        renew_roles(&mut graph.dirs, &model, edited.iter().map(|&id| entries[id].path()));
    }
    stale.extend(edited);
    stale.extend(ledger.relying_on(changes));
    link(graph, codebase, ledger, stale, is_reshaped && !is_first);
    declared::add_to(graph, &codebase.source, &model);
}

/// The language and the format follow from the path and the kind.
fn stamp(entry: &Entry) -> u64 {
    let traits = [entry.file.kind as u8, entry.class as u8, u8::from(entry.generated), 0, 0, 0, 0, 0];
    xxh3_64_with_seed(entry.file.id.as_bytes(), u64::from_le_bytes(traits))
}

fn describe_all(
    codebase: &Codebase<'_>,
    model: &Model<'_>,
    ids: &[FileId],
    scope: &RepoPath,
) -> Vec<Described> {
    let (entries, progress) = (model.layout.entries(), Progress::new("reading", ids.len()));
    let one = |&id: &FileId| {
        let described = describe(codebase, model, &entries[id], scope);
        progress.tick();
        codebase.checkpoint();
        described
    };
    ids.par_iter().with_max_len(8).map(one).collect()
}

fn note_edit(id: FileId, old: &File, account: &Account, new: &Described, changes: &mut Changes) {
    // Lookups pass over tests without consulting them, so a change of class concerns all its names.
    let is_reclassed = old.class != new.file.class;
    if is_reclassed {
        changes.keys.extend(&new.offer.keys);
    }
    if is_reclassed
        || old.gap != new.file.gap
        || account.interface != new.interface
        || account.offer != new.offer
    {
        changes.files.insert(id);
        changes.keys.extend(account.offer.changes(&new.offer));
    }
}

fn directories(model: &Model<'_>, scope: &RepoPath) -> Vec<Directory> {
    let directory = |dir: &index::Dir| Directory {
        path: dir.path.clone(),
        role: dir.path.is_within(scope).then(|| role(model, &dir.path)).flatten(),
    };
    let mut dirs: Vec<Directory> = model.layout.dirs().par_iter().map(directory).collect();
    dirs.sort_by(|a, b| a.path.cmp(&b.path));
    dirs
}

/// A role can come from a file below a directory, or from the one beside it with its name.
fn renew_roles<'a>(dirs: &mut [Directory], model: &Model<'_>, edited: impl Iterator<Item = &'a RepoPath>) {
    let touched: FxHashSet<RepoPath> =
        edited.flat_map(|path| path.dir().join(path.stem()).ancestors()).collect();
    for dir in dirs.iter_mut().filter(|dir| touched.contains(&dir.path)) {
        dir.role = role(model, &dir.path);
    }
}

fn role(model: &Model<'_>, path: &RepoPath) -> Option<String> {
    let dir = model.layout.dir(path.as_str()).filter(|dir| dir.is_mapped())?;
    model.role(dir).map(|role| role.text)
}
