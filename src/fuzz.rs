//! One fuzz target for each parser that pimap wrote itself. A target takes any bytes, and must not panic.
//!
//! `.ci/fuzz` runs them under libFuzzer. A parser that is private to its module has its target there.

use crate::base::path::RepoPath;
use crate::lang::{self, Language};
use crate::maps::pair::Parsed;
use crate::repo::config::summaries::{self, Summaries};
use crate::{graph, memory, repo, search};

type Target = fn(&[u8]);

const TARGETS: [(&str, Target); 8] = [
    ("pair", pair),
    ("cache", repo::cache::fuzz),
    ("postings", search::fuzz),
    ("snapshot", graph::fuzz),
    ("summaries", summaries),
    ("memory", memory::fuzz),
    ("tokens", |bytes| source("a.c", bytes)),
    ("bodies", |bytes| source("a.py", bytes)),
];

#[cfg(all(feature = "fuzz", not(test)))]
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let name = std::env::var("PIMAP_FUZZ").unwrap_or_default();
    let mut chosen = TARGETS.iter().filter(|(other, _)| *other == name).peekable();
    assert!(chosen.peek().is_some(), "PIMAP_FUZZ names no target");
    chosen.for_each(|(_, target)| target(bytes));
});

fn pair(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let parsed = Parsed::new(&text);
    for heading in ["files", "children", "symbols"] {
        parsed.entries(heading).for_each(drop);
    }
}

/// An edit either is refused or keeps every other entry.
fn summaries(bytes: &[u8]) {
    let Ok(before) = Summaries::parse(bytes) else { return };
    let entries = &before.document().entries;
    let Some(first) = entries.keys().next() else { return };
    let moved = first.join("moved");
    if let Ok((after, _)) = summaries::edit(bytes, |document| document.rename(first, &moved)) {
        assert!(
            entries.keys().filter(|path| !path.is_within(first)).all(|path| after.entries.contains_key(path))
        );
    }
}

/// Both tiers must give the same facts.
fn source(name: &str, bytes: &[u8]) {
    if let Some(language) = Language::of(&RepoPath::new(name)) {
        assert_eq!(lang::facts(language, bytes), lang::analyze(language, bytes).facts);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(64))]

        #[test]
        fn no_target_fails_on_noise(text in "(## files|- `|def f\\(|#if|---|: |[a-c\0\u{1}\"'`(){}\n ]){0,40}") {
            for (name, target) in TARGETS {
                prop_assert!(std::panic::catch_unwind(|| target(text.as_bytes())).is_ok(), "{}", name);
            }
        }
    }
}
