//! `pimap show`.

use std::path::Path;

use super::{Outcome, Session, find};
use crate::base::error::Result;
use crate::repo::source::Basis;
use crate::show::{self, Request, Wanted};

/// Print whole definitions, with what they call, who uses them and a test command
///
/// A file or a directory gives an outline. It exits 1 if no target is found, and 2 for a path
/// outside the repository.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pimap show Cart.total vat checkout      Several definitions in one call
  pimap show shop/cart.py:14              The definition around a line
  pimap show shop/cart.py:1-20            Those lines
  pimap show shop/cart.py                 A file's signatures, with their lines
  pimap show 'DELETE /users/me'           A route's handler
  pimap show --grep 'vat|tax_rate' shop   Matching lines, each under its definition
  pimap show --task 'tax is added twice'  The definitions that a task most likely needs")]
pub struct Args {
    /// NAME, TYPE.MEMBER, PATH#NAME, PATH:LINE, PATH:FIRST-LAST, a route, a file or a directory
    #[arg(value_name = "TARGET", required_unless_present_any = ["task", "grep"])]
    targets: Vec<String>,
    /// Also list the lines that match a regular expression. Files and directories then say where to search
    #[arg(long, value_name = "PATTERN", conflicts_with = "task", allow_hyphen_values = true)]
    grep: Vec<String>,
    /// Describe a task in place of naming targets, or give `-` to read it from standard input
    #[arg(long, value_name = "TEXT", conflicts_with = "targets", allow_hyphen_values = true)]
    task: Option<String>,
    /// The most tokens to print [default: 4000, or 2000 with --task]
    #[arg(long, value_name = "TOKENS")]
    budget: Option<usize>,
    /// Number the lines of source
    #[arg(short = 'n', long)]
    line_numbers: bool,
    /// Print nothing but the source
    #[arg(long)]
    only: bool,
    /// Read this commit instead of the work tree
    #[arg(long)]
    rev: Option<String>,
}

impl Args {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        let wanted = match self.task {
            Some(text) if text == "-" => Wanted::Task(find::read_input()?),
            Some(text) => Wanted::Task(text),
            None => Wanted::Targets { targets: self.targets, patterns: self.grep },
        };
        let repo = session.repo()?;
        let request = Request {
            budget: self.budget,
            line_numbers: self.line_numbers,
            only_source: self.only,
            basis: self.rev.map_or(Basis::WorkTree, Basis::Rev),
            cwd: session.locate(&repo, Path::new(".")).unwrap_or_default(),
            ..Request::new(wanted)
        };
        let answer = show::run(&repo, &request)?;
        session.answer(&answer)?;
        Ok(if answer.is_miss { Outcome::Findings } else { Outcome::Success })
    }
}
