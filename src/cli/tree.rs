//! `pimap tree`.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use super::{Outcome, Session};
use crate::error::Result;
use crate::snapshot::Snapshot;
use crate::source::Basis;
use crate::tree::{Options, tree};
use crate::{summary, text};

/// Show the repository as a tree, with one sentence for each file and directory
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pimap tree --budget 2000    The whole repository in at most 2,000 tokens
  pimap tree src --depth 1    What is directly in src
  pimap tree --recent 7d      What changed in the last week")]
pub struct Args {
    /// The top of the tree [default: the top of the repository]
    dir: Option<PathBuf>,
    /// Use at most this many tokens, leaving out the deepest detail first
    #[arg(long, value_name = "TOKENS")]
    budget: Option<NonZeroUsize>,
    /// Show only this many levels
    #[arg(long, value_name = "N")]
    depth: Option<NonZeroUsize>,
    /// Show only files changed within this time, such as 12h, 7d or 2w
    #[arg(long, value_name = "AGE", value_parser = age)]
    recent: Option<Duration>,
    /// Show this commit instead of the work tree
    #[arg(long)]
    rev: Option<String>,
}

impl Args {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        let repo = session.repo()?;
        let options = Options {
            dir: self.dir.map(|dir| session.locate(&repo, &dir)).transpose()?.unwrap_or_default(),
            budget: self.budget.map(NonZeroUsize::get),
            depth: self.depth.map(NonZeroUsize::get),
            recent: self.recent,
            awaits_summary: summary::provider_is_set().then_some(summary::is_wanted),
            ..Options::default()
        };
        let snapshot = Snapshot::open(&repo, self.rev.map_or(Basis::WorkTree, Basis::Rev))?;
        let tree = tree(&snapshot, &options)?;
        session.answer(&tree)?;
        let cut = if tree.truncated { ", cut to fit the budget" } else { "" };
        session.notes(&tree.notes);
        session.notes([format!("about {}{cut}", text::count(tree.tokens, "token"))]);
        Ok(Outcome::Success)
    }
}

fn age(typed: &str) -> Result<Duration, &'static str> {
    const HOUR: u64 = 3600;
    const EXPECTED: &str = "give a number of hours, days or weeks, such as 12h, 7d or 2w";
    let typed = typed.trim().to_ascii_lowercase();
    let (number, unit) = typed.split_at(typed.find(|c: char| !c.is_ascii_digit()).ok_or(EXPECTED)?);
    let seconds = match unit.trim() {
        "h" | "hour" | "hours" => HOUR,
        "d" | "day" | "days" => 24 * HOUR,
        "w" | "week" | "weeks" => 7 * 24 * HOUR,
        _ => return Err(EXPECTED),
    };
    Ok(Duration::from_secs(number.parse::<u64>().map_err(|_| EXPECTED)?.saturating_mul(seconds)))
}
