//! `pimap validate`.

use super::patch::ChangeArgs;
use super::{Outcome, Session};
use crate::error::Result;
use crate::sync::{self, Checks};

/// Check that every pair matches the source
///
/// Exits 1 if one does not. Nothing is written without --fix.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pimap validate --diff    Show what is out of date
  pimap validate --fix     Repair it, conflicts left by a merge included")]
pub struct Args {
    /// Repair what is found
    #[arg(long)]
    fix: bool,
    /// Show how each pair differs from what the source gives
    #[arg(long)]
    diff: bool,
    #[command(flatten)]
    change: ChangeArgs,
}

impl Args {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        let checks = Checks { fix: self.fix, diff: self.diff };
        let report = sync::validate(&session.repo()?, self.change.basis(), &self.change.request(), checks)?;
        if let Some(diff) = report.diff.as_ref().filter(|_| !session.json()) {
            session.print(&if session.colours(&std::io::stdout()) {
                coloured(diff)
            } else {
                diff.clone()
            })?;
        }
        session.notes(&report.patch.notes);
        if report.ok {
            return session.confirm(&report).map(|()| Outcome::Success);
        }
        session.answer(&report).map(|()| Outcome::Findings)
    }
}

fn coloured(diff: &str) -> String {
    let paint = |line: &str| match line.chars().next() {
        Some('+') => format!("\x1b[32m{line}\x1b[0m\n"),
        Some('-') => format!("\x1b[31m{line}\x1b[0m\n"),
        Some('@') => format!("\x1b[36m{line}\x1b[0m\n"),
        _ => format!("{line}\n"),
    };
    diff.lines().map(paint).collect()
}
