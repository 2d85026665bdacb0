//! Carries files and their accounts over to a new list of paths. A file's ID is its place in that list.

use rayon::prelude::*;

use super::ledger::{Account, Changes, Ledger};
use crate::graph::records::{Class, Edge, Endpoint, File, FileId};
use crate::index::Entry;

/// Leaves one file and one account for each of `entries`, blank ones for new paths. Returns the files
/// that referred to a path that is gone, and so must be linked again.
pub fn renumber(
    files: &mut Vec<File>,
    ledger: &mut Ledger,
    entries: &[Entry],
    changes: &mut Changes,
) -> Vec<FileId> {
    let place = |file: &File| entries.binary_search_by(|entry| entry.path().cmp(&file.path)).ok();
    let ids = NewIds(files.par_iter().map(place).collect());
    let old = files.par_iter_mut().zip(&mut ledger.accounts);
    let is_whole: Vec<bool> = old.map(|(file, account)| ids.apply(file, account).is_some()).collect();

    let blanks = entries.iter().map(|entry| File::new(entry.path().clone(), Class::Other)).collect();
    let old_files = std::mem::replace(files, blanks);
    let old_accounts = std::mem::take(&mut ledger.accounts);
    ledger.accounts.resize_with(entries.len(), Account::default);
    let mut stranded = Vec::new();
    for (old_id, (file, account)) in old_files.into_iter().zip(old_accounts).enumerate() {
        let Some(id) = ids.0[old_id] else {
            changes.keys.extend(account.offer.keys);
            continue;
        };
        (files[id], ledger.accounts[id]) = (file, account);
        if !is_whole[old_id] {
            stranded.push(id);
        }
    }
    stranded
}

/// For each old ID, the new one, if its path is still there.
struct NewIds(Vec<Option<FileId>>);

impl NewIds {
    /// `None` if the file refers to one that is gone. Only what it passes on is then sure to be renumbered.
    fn apply(&self, file: &mut File, account: &mut Account) -> Option<()> {
        let reliance = &mut account.reliance;
        let passed = self.list(&mut reliance.shares.passes_on);
        self.list(&mut reliance.consulted.files).and(passed)?;
        for kinship in &mut file.kinships {
            (kinship.child.0, kinship.parent.0) = (self.of(kinship.child.0)?, self.of(kinship.parent.0)?);
        }
        if file.edges.ends().iter().any(|&end| self.of(end) != Some(end)) {
            let mut edges: Vec<Edge> = file.edges.decode();
            for edge in &mut edges {
                if let Endpoint::File(end) | Endpoint::Symbol(end, _) = &mut edge.to {
                    *end = self.of(*end)?;
                }
            }
            file.edges = edges.into();
        }
        Some(())
    }

    /// Drops the files that are gone, and gives `None` if there were any.
    fn list(&self, ids: &mut Vec<u32>) -> Option<()> {
        let count = ids.len();
        *ids = ids.iter().filter_map(|&id| u32::try_from(self.of(id as FileId)?).ok()).collect();
        (ids.len() == count).then_some(())
    }

    fn of(&self, id: FileId) -> Option<FileId> {
        *self.0.get(id)?
    }
}
