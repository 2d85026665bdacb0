//! `init`, `patch` and `validate` as commands, hooks and tools run them: `sync`, and the upkeep of summaries.

use crate::error::Result;
use crate::git::Repo;
use crate::snapshot::Snapshot;
use crate::source::Basis;
use crate::summary;
use crate::sync::{self, Checks, Effect, Initialised, Patched, Request, Validated};

pub fn init(repo: &Repo, effect: Effect) -> Result<Initialised> {
    if effect == Effect::Write {
        summary::follow_moves(repo, &Basis::WorkTree)?;
    }
    sync::init(repo, effect)
}

pub fn patch(repo: &Repo, basis: Basis, request: &Request, effect: Effect) -> Result<Patched> {
    if effect == Effect::Write {
        follow_moves(repo, &basis, request)?;
    }
    sync::patch(repo, basis, request, effect)
}

pub fn validate(repo: &Repo, basis: Basis, request: &Request, checks: Checks) -> Result<Validated> {
    if checks.fix {
        follow_moves(repo, &basis, request)?;
    }
    let snapshot = Snapshot::for_pairs(repo, basis)?;
    let notes = summary::notes(&snapshot);
    let mut report = sync::validate(snapshot, request, checks)?;
    report.patch.notes.extend(notes);
    Ok(report)
}

fn follow_moves(repo: &Repo, basis: &Basis, request: &Request) -> Result<()> {
    // An unknown revision must stop the run before anything is written.
    request.since.iter().try_for_each(|rev| repo.tree(rev).map(drop))?;
    summary::follow_moves(repo, basis)
}
