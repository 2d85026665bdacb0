//! What each file offers and what it relied on, which says whose edges a change can alter.
//!
//! It is cached apart from the graph, because only a run after a change needs it.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use crate::graph::records::FileId;
use crate::index::infer::{Consulted, Key, Offer, Shares};
use crate::index::trace::{Answers, Trace};

#[derive(Default)]
pub struct Ledger {
    /// One for each file.
    pub accounts: Vec<Account>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Account {
    /// A digest of the entry that it was described from. A new file has 0.
    pub stamp: u64,
    /// A digest of all in the file that another file's edges can depend on.
    pub interface: u64,
    pub offer: Offer,
    pub reliance: Reliance,
}

/// What a file's edges rested on when it was last linked.
#[derive(Default, Serialize, Deserialize)]
pub struct Reliance {
    pub consulted: Consulted,
    /// What it asked of the layout, and a digest of the answers.
    pub trace: Trace,
    pub answers: Option<u128>,
    pub shares: Shares,
}

/// What has changed that other files may have relied on.
#[derive(Default)]
pub struct Changes {
    pub files: FxHashSet<FileId>,
    pub keys: FxHashSet<Key>,
    /// The files that pass on other modules than they did.
    passers: Vec<FileId>,
}

impl Ledger {
    /// Takes what a file relies on now, and notes any change in what it shares.
    pub fn record(&mut self, file: FileId, reliance: Reliance, changes: &mut Changes) {
        let account = &mut self.accounts[file];
        if account.reliance.shares.passing != reliance.shares.passing {
            changes.passers.push(file);
        }
        if account.reliance.shares.extending != reliance.shares.extending {
            changes.keys.extend(&account.offer.shared_keys);
        }
        account.reliance = reliance;
    }

    /// The files that must be linked again after `changes`.
    pub fn relying_on(&self, changes: Changes) -> Vec<FileId> {
        let Changes { mut files, keys, passers } = changes;
        files.extend(self.passing_on(passers));
        if files.is_empty() && keys.is_empty() {
            return Vec::new();
        }
        self.select(|Reliance { consulted, .. }| {
            consulted.files.iter().any(|&other| files.contains(&(other as FileId)))
                || consulted.keys.iter().any(|key| keys.contains(key))
        })
    }

    /// The files whose questions about paths and manifests get other answers now.
    pub fn answered_otherwise(&self, answers: &Answers<'_>) -> Vec<FileId> {
        self.select(|it| it.answers.is_none() || answers.to(&it.trace) != it.answers)
    }

    fn select(&self, is_stale: impl Fn(&Reliance) -> bool + Sync) -> Vec<FileId> {
        (0..self.accounts.len()).into_par_iter().filter(|&id| is_stale(&self.accounts[id].reliance)).collect()
    }

    /// `files`, and each file that passes one of them on, directly or not.
    fn passing_on(&self, mut files: Vec<FileId>) -> FxHashSet<FileId> {
        let mut passers: FxHashMap<FileId, Vec<FileId>> = FxHashMap::default();
        if !files.is_empty() {
            for (id, account) in self.accounts.iter().enumerate() {
                for &passed in &account.reliance.shares.passes_on {
                    passers.entry(passed as FileId).or_default().push(id);
                }
            }
        }
        let mut found = FxHashSet::default();
        while let Some(file) = files.pop() {
            found.insert(file);
            files.extend(passers.remove(&file).unwrap_or_default());
        }
        found
    }
}
