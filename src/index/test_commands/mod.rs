//! The commands that run chosen tests, in any mix of languages.

use super::{Entry, Layout};
use crate::lang::Language;
use crate::lang::commands::{Invocation, ReadFacts, Selection, Site};
use crate::lang::layout::View;

/// Commands that work as printed from the repository root, as few as the runners allow. A file
/// whose tests cannot be singled out gets its package's command, and failing that none.
pub fn test_commands(layout: &Layout, facts: ReadFacts<'_>, selections: &[Selection<'_>]) -> Vec<String> {
    let layout: View<'_> = layout;
    let mut joined: Vec<Invocation> = Vec::new();
    for selection in selections {
        let site = Site::bare(layout, layout.dir_of(selection.file), facts);
        let Some(next) = narrowest(&site, selection) else { continue };
        let is_alike = |earlier: &&mut Invocation| {
            earlier.command == next.command && earlier.filter.is_some() == next.filter.is_some()
        };
        if runs_everything(&next) {
            joined.retain(|earlier| earlier.command != next.command);
            joined.push(next);
        } else if joined.iter().any(|earlier| earlier.command == next.command && runs_everything(earlier)) {
            continue;
        } else if let Some(earlier) = joined.iter_mut().find(is_alike) {
            earlier.arguments.extend(next.arguments);
            if let (Some(filter), Some(more)) = (&mut earlier.filter, next.filter) {
                filter.patterns.extend(more.patterns);
            }
        } else {
            joined.push(next);
        }
    }
    let is_needed = |it: &&Invocation| !joined.iter().any(|other| covers(other, it));
    joined.iter().filter(is_needed).map(spell).collect()
}

/// Whether `whole` runs without a filter all that `part` runs with one.
fn covers(whole: &Invocation, part: &Invocation) -> bool {
    whole.command == part.command
        && whole.filter.is_none()
        && part.filter.is_some()
        && !part.arguments.is_empty()
        && part.arguments.iter().all(|argument| whole.arguments.contains(argument))
}

/// The command that runs all the tests of the package that holds `file`.
pub fn package_test_command(layout: &Layout, facts: ReadFacts<'_>, file: &Entry) -> Option<String> {
    let layout: View<'_> = layout;
    let invocation = of_package(&Site::bare(layout, layout.dir_of(file), facts), file.language?)?;
    Some(spell(&invocation)).filter(|command| !command.contains(char::is_control))
}

/// The first that fits on one line: of the chosen tests, the whole file, and its package.
fn narrowest(site: &Site<'_>, selection: &Selection<'_>) -> Option<Invocation> {
    let language = selection.file.language?;
    let is_one_line = |invocation: &Invocation| !spell(invocation).contains(char::is_control);
    let run = |selection: &Selection<'_>| {
        (language.toolchain().runner.test_file?)(site, selection).filter(is_one_line)
    };
    let whole = Selection { file: selection.file, tests: Vec::new() };
    let is_named =
        selection.tests.iter().all(|names| !names.is_empty() && names.iter().all(|name| !name.is_empty()));
    let named = if is_named { run(selection) } else { None };
    named.or_else(|| run(&whole)).or_else(|| of_package(site, language).filter(is_one_line))
}

/// The closest test command above a file: its own toolchain's, or a task runner's.
fn of_package(site: &Site<'_>, language: Language) -> Option<Invocation> {
    let command = site.layout.ancestors(site.dir).find_map(|dir| {
        let above = Site::bare(site.layout, dir, site.facts);
        let runners = [&language.toolchain().runner, crate::lang::task_runner()];
        runners.into_iter().find_map(|runner| (runner.project?)(&above)?.test)
    })?;
    Some(Invocation { command, arguments: Vec::new(), filter: None })
}

fn runs_everything(invocation: &Invocation) -> bool {
    invocation.arguments.is_empty() && invocation.filter.is_none()
}

fn spell(invocation: &Invocation) -> String {
    let mut parts = vec![invocation.command.clone()];
    parts.extend(distinct(&invocation.arguments));
    parts.extend(invocation.filter.iter().map(|filter| (filter.spell)(&distinct(&filter.patterns))));
    parts.join(" ")
}

fn distinct(words: &[String]) -> Vec<String> {
    let mut seen = rustc_hash::FxHashSet::default();
    words.iter().filter(|word| seen.insert(*word)).cloned().collect()
}

#[cfg(test)]
mod tests;
