//! The commands that run the tests of an [`Impact`].

use std::collections::BTreeSet;

use super::impact::{Impact, TestFile};
use super::inbound::Certainty;
use crate::graph::records::{Class, File, Graph};
use crate::index::{self, Codebase, Entry};
use crate::lang::Selection;
use crate::lang::semantics::Usage;

/// How many files of tests are run for each file that changes.
const FILES_PER_CHANGE: usize = 3;
const MAX_FILES: usize = 12;
/// With more tests than this in one file, the whole file is shorter to name.
const MAX_NAMED_TESTS: usize = 3;

/// Commands that work as printed from the root. With no test in reach, they are the packages' own.
pub fn commands(graph: &Graph, codebase: &Codebase<'_>, impact: &Impact) -> Vec<String> {
    let layout = codebase.layout();
    let facts = |entry: &Entry| codebase.facts(&entry.file, entry.language);
    let homes = impact.subject.homes();
    let mut selections = Vec::new();
    for test in impact.tests.iter().take((homes.len() * FILES_PER_CHANGE).clamp(FILES_PER_CHANGE, MAX_FILES))
    {
        let file = &graph.files[test.user.file];
        let Some(entry) = layout.entry(file.path.as_str()) else { continue };
        // Tests that a plain build leaves out may drive live services, so a distant link is not enough.
        let is_direct = homes.contains(&test.user.file) || test.reason.is_none() && test.user.depth <= 1;
        if is_direct || facts(entry).build_constraint.is_none() {
            selections.push(Selection { file: entry, tests: named_tests(file, test).unwrap_or_default() });
        }
    }
    if !selections.is_empty() {
        return index::test_commands(layout, &facts, &selections);
    }
    let code = homes
        .into_iter()
        .map(|id| &graph.files[id])
        .filter(|file| matches!(file.class, Class::Source | Class::Test));
    let entries = code.filter_map(|file| layout.entry(file.path.as_str())).take(MAX_FILES);
    let commands: BTreeSet<String> =
        entries.filter_map(|entry| index::package_test_command(layout, &facts, entry)).collect();
    commands.into_iter().collect()
}

/// The tests that use the subject themselves. `None` if any test of the file might reach it.
fn named_tests(file: &File, test: &TestFile) -> Option<Vec<Vec<String>>> {
    if test.user.depth > 1 || test.user.certainty() != Certainty::Resolved {
        return None;
    }
    let mut cases = BTreeSet::new();
    for edge in test.user.edges().filter(|edge| edge.usage.is_some_and(|usage| usage != Usage::Import)) {
        for &line in &edge.lines {
            cases.insert(file.outwards(file.symbol_at(line)?).find(|&at| file.symbols[at].is_test)?);
        }
    }
    let names = |at: usize| file.names_down_to(at).into_iter().map(str::to_owned).collect();
    (cases.len() <= MAX_NAMED_TESTS).then(|| cases.into_iter().map(names).collect())
}
