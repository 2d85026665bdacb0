//! The tools that read code by name.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Call, given};
use crate::base::error::{Error, Result};
use crate::repo::git::Repo;
use crate::repo::source::Basis;
use crate::review;
use crate::show::{self, Wanted};

/// About what the cap on an answer holds, so that `show` makes its own cuts and names the rest.
const MAX_BUDGET: usize = 5_500;

/// Prints whole definitions, verbatim, with their callers, implementations and test command. Use it in
/// place of searching and reading line ranges, and put every target in one call. With no name in hand,
/// give `task` instead.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Show {
    /// Each is NAME, TYPE.MEMBER, PATH:LINE, PATH:FIRST-LAST, a route, or a path for its outline.
    #[serde(default)]
    targets: Vec<String>,
    /// A regular expression. Its matching lines are listed under their definitions, in the paths among `targets` if any.
    #[serde(default)]
    grep: String,
    /// A description or a bug report, to pick the definitions from.
    #[serde(default)]
    task: String,
    /// Print nothing but the source.
    #[serde(default)]
    only: bool,
    #[serde(default)]
    line_numbers: bool,
    /// The most tokens to print; 0 for the usual.
    #[serde(default)]
    budget: usize,
    /// A commit to read instead of the work tree.
    #[serde(default)]
    rev: String,
}

impl Call for Show {
    const NAME: &str = "show";
    const TITLE: &str = "Read definitions by name, with their callers and tests";
    const ALWAYS_LOAD: bool = true;

    fn call(self, repo: &Repo) -> Result<String> {
        let patterns: Vec<String> = given(self.grep).into_iter().collect();
        let wanted = match given(self.task) {
            _ if !self.targets.is_empty() || !patterns.is_empty() => {
                Wanted::Targets { targets: self.targets, patterns }
            }
            Some(task) => Wanted::Task(task),
            None => {
                return Err(
                    Error::new("there is nothing to show").with_help("give `targets`, `grep` or `task`")
                );
            }
        };
        let request = show::Request {
            budget: (self.budget > 0).then(|| self.budget.clamp(show::MIN_BUDGET, MAX_BUDGET)),
            only_source: self.only,
            line_numbers: self.line_numbers,
            basis: given(self.rev).map_or(Basis::WorkTree, Basis::Rev),
            ..show::Request::new(wanted)
        };
        // A miss is an answer and not an error, because agents give up on a tool that fails.
        let text = show::run(repo, &request)?.text;
        Ok(given(text).unwrap_or_else(|| "nothing matches well: name a target, or try `find`\n".into()))
    }
}

/// Says what a branch did to each definition, which callers it left alone, which files usually change
/// with these, and which tests to run. Edits that are not committed count.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Review {
    /// What to compare with: HEAD for only uncommitted edits. Empty for the main branch.
    #[serde(default)]
    base: String,
}

impl Call for Review {
    const NAME: &str = "review";
    const TITLE: &str = "Check what a change affects";

    fn call(self, repo: &Repo) -> Result<String> {
        Ok(review::run(repo, given(self.base).as_deref())?.to_string())
    }
}
