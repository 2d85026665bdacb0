//! Connects pimap to git and to coding agents: installers, one file a target, and their hooks.

mod git;
mod hook_script;
mod report;

pub use report::Setup;

use crate::error::Result;
use crate::git::Repo;

/// Something that pimap can be installed into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Target {
    /// Hooks that put fresh pairs in every commit
    Git,
}

/// Safe to repeat, and keeps whatever the user has in the same files.
pub fn install(repo: &Repo, targets: &[Target]) -> Result<Setup> {
    let mut setup = Setup::default();
    for target in targets {
        match target {
            Target::Git => git::install(repo, &mut setup)?,
        }
    }
    Ok(setup)
}

/// Undoes [`install`].
pub fn uninstall(repo: &Repo, targets: &[Target]) -> Result<Setup> {
    let mut setup = Setup::default();
    for target in targets {
        match target {
            Target::Git => git::uninstall(repo, &mut setup)?,
        }
    }
    Ok(setup)
}
