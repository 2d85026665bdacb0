//! What a change reaches: its users, and the few tests that would notice it.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::inbound::{Certainty, Inbound, Matches, Subject, User, Uses};
use super::outward::{Spread, Walk, in_inline_tests, reached_by};
use super::requests::requesters;
use crate::graph::records::{Class, Confidence, Endpoint, File, FileId, Graph, Relation};
use crate::index::surface::Routes;
use crate::index::{self, Codebase, TestsOf};
use crate::lang::testing::is_runnable_test;
use crate::search;

/// The search for tests goes no further out once it has this many.
const ENOUGH_TESTS: usize = 3;
/// How many steps past the asked depth it may go.
const EXTRA_STEPS: u8 = 5;
/// Those steps bring the list up to no more than this.
const FEW_TESTS: usize = 6;

pub struct Impact {
    pub subject: Subject,
    /// The direct users, less the tests.
    pub direct: Uses,
    pub indirect: Vec<User>,
    /// The likeliest to notice a change come first.
    pub tests: Vec<TestFile>,
}

pub struct TestFile {
    pub user: User,
    /// Why it was chosen, if its uses do not say.
    pub reason: Option<String>,
}

impl Impact {
    /// `stranded` are the files that still use something removed. Users are followed for `depth` steps.
    pub fn of(
        inbound: &Inbound<'_>,
        codebase: &Codebase<'_>,
        mut changed: Vec<Endpoint>,
        stranded: &[FileId],
        depth: u8,
    ) -> Self {
        let graph = inbound.graph;
        let symbols = changed.iter().filter_map(Endpoint::symbol);
        let entries: Vec<_> =
            symbols.map(|(id, at)| Endpoint::Symbol(id, reached_by(&graph.files[id], at))).collect();
        changed.extend(entries);
        let (mut walk, uses) = Walk::new(inbound, Subject::new(graph, changed), Matches::OfFilesToo);
        let mut tests = Tests::new(graph, codebase, &walk.start);
        tests.add_own(&walk.start);
        tests.add_stranded(inbound, stranded);
        let direct = tests.take_from(uses.users, usize::MAX);
        let mut known: BTreeSet<FileId> = direct.iter().map(|user| user.file).collect();
        let mut indirect = Vec::new();
        for step in 2..=depth.saturating_add(EXTRA_STEPS) {
            if step <= depth {
                let users = tests.take_from(walk.step(Spread::ByFilesToo), usize::MAX);
                indirect.extend(users.into_iter().filter(|user| known.insert(user.file)));
            } else if tests.likely() < ENOUGH_TESTS {
                tests.take_from(walk.step(Spread::BySymbols), FEW_TESTS - tests.likely());
            }
        }
        if tests.likely() < ENOUGH_TESTS {
            tests.add_requesters(&walk);
        }
        tests.add_namesakes(walk.start.homes(), 1, "is named after its file");
        if tests.likely() < ENOUGH_TESTS {
            let users =
                direct.iter().filter(|user| user.confidence() < Confidence::Low).map(|user| user.file);
            tests.add_namesakes(users.take(FEW_TESTS), 2, "is named after one of its users");
        }
        if tests.likely() == 0 {
            tests.add_companions(&walk.start);
        }
        Self { subject: walk.start, direct: Uses { users: direct, ..uses }, indirect, tests: tests.ranked() }
    }
}

/// The tests found so far.
struct Tests<'g> {
    graph: &'g Graph,
    codebase: &'g Codebase<'g>,
    tests_of: TestsOf<'g>,
    /// The subject's names, as [`squashed`] gives them.
    symbol_names: BTreeSet<String>,
    /// What the subject's files are about.
    topics: BTreeSet<String>,
    found: Vec<TestFile>,
    known: BTreeSet<FileId>,
}

impl<'g> Tests<'g> {
    fn new(graph: &'g Graph, codebase: &'g Codebase<'g>, subject: &Subject) -> Self {
        let sources =
            subject.homes().into_iter().map(|id| &graph.files[id]).filter(|file| file.class == Class::Source);
        Self {
            graph,
            codebase,
            tests_of: TestsOf::new(codebase.layout()),
            symbol_names: subject.symbols.iter().map(|&id| squashed(&graph.symbol(id).name)).collect(),
            topics: sources.map(topic).collect(),
            found: Vec::new(),
            known: BTreeSet::new(),
        }
    }

    fn add(&mut self, file: FileId, depth: u8, reason: &'static str) {
        if self.known.insert(file) {
            self.found.push(TestFile { user: User::new(file, depth), reason: Some(reason.into()) });
        }
    }

    /// The tests that are part of the subject.
    fn add_own(&mut self, subject: &Subject) {
        for id in subject.homes() {
            let file = &self.graph.files[id];
            let mut symbols = subject.symbols.range((id, 0)..(id + 1, 0));
            if is_runnable(file) {
                self.add(id, 0, "is a test itself");
            } else if file.has_tests && subject.files.contains(&id)
                || symbols.any(|&(_, at)| in_inline_tests(file, file.symbols[at].line))
            {
                self.add(id, 0, "has its own tests");
            }
        }
    }

    /// The tests among `files`, and a few that use the others.
    fn add_stranded(&mut self, inbound: &Inbound<'_>, files: &[FileId]) {
        for &id in files.iter().filter(|&&id| is_runnable(&inbound.graph.files[id])) {
            self.add(id, 1, "uses what was removed");
        }
        if !files.is_empty() {
            let subject = Subject::new(self.graph, files.iter().map(|&id| Endpoint::File(id)));
            self.take_from(inbound.uses(&subject, Matches::Likely, 2).users, FEW_TESTS);
        }
    }

    /// The tests that request a route of the subject, then those that request one of its users'.
    fn add_requesters(&mut self, walk: &Walk<'_, '_>) {
        let routes = Routes::of(self.codebase);
        let own = requesters(self.graph, &routes, 1, |handler| walk.start.holds(handler));
        let further = requesters(self.graph, &routes, 2, |handler| walk.seen.contains(handler));
        for mut found in [own, further] {
            found.sort_by_cached_key(|(user, _)| self.rank(user));
            for (user, route) in found.into_iter().take(FEW_TESTS) {
                if is_runnable(&self.graph.files[user.file]) && self.known.insert(user.file) {
                    self.found.push(TestFile { user, reason: Some(format!("requests {route}")) });
                }
            }
        }
    }

    /// The tests that history shows to change with the subject's files.
    fn add_companions(&mut self, subject: &Subject) {
        let graph = self.graph;
        if !graph.files.iter().any(is_runnable) {
            return;
        }
        let paths: Vec<_> =
            subject.homes().into_iter().take(FEW_TESTS).map(|id| &graph.files[id].path).collect();
        let companions = search::companions(self.codebase, &paths);
        let usual = companions.iter().filter(|other| other.together > 1 && other.together * 5 >= other.total);
        let files = usual.filter_map(|other| graph.file(other.path.as_str()));
        for id in files.filter(|&id| is_runnable(&graph.files[id])).take(ENOUGH_TESTS) {
            self.add(id, 2, "often changes with its file");
        }
    }

    /// The tests that are named after `files`.
    fn add_namesakes(&mut self, files: impl IntoIterator<Item = FileId>, depth: u8, reason: &'static str) {
        let (graph, layout) = (self.graph, self.codebase.layout());
        let sources = files.into_iter().map(|id| &graph.files[id]).filter(|file| file.class == Class::Source);
        for entry in sources.filter_map(|file| layout.entry(file.path.as_str())) {
            let named =
                self.tests_of.file(entry).into_iter().filter_map(|test| graph.file(test.path().as_str()));
            // The closest namesake counts, and any other that uses the file.
            let own = graph.file(entry.path().as_str());
            let uses_it = |id: FileId| own.is_some_and(|own| graph.files[id].edges.reach(own));
            let runnable = named.filter(|&id| is_runnable(&graph.files[id])).enumerate();
            for (_, id) in runnable.filter(|&(place, id)| place == 0 || uses_it(id)).take(ENOUGH_TESTS) {
                self.add(id, depth, reason);
            }
        }
    }

    /// Takes at most `limit` tests out of `users`, and returns the users that are not tests.
    fn take_from(&mut self, users: Vec<User>, limit: usize) -> Vec<User> {
        let (mut tests, mut others) = (Vec::new(), Vec::new());
        for user in users {
            let file = &self.graph.files[user.file];
            if is_runnable(file) {
                tests.push(user);
            } else {
                tests.extend(user.on_lines(|line| in_inline_tests(file, line)));
                others.extend(user.on_lines(|line| !in_inline_tests(file, line)));
            }
        }
        tests.retain(|test| {
            !self.known.contains(&test.file) && test.edges().any(|edge| edge.relation != Relation::Contains)
        });
        tests.sort_by_cached_key(|test| self.rank(test));
        tests.truncate(limit);
        self.known.extend(tests.iter().map(|test| test.file));
        self.found.extend(tests.into_iter().map(|user| TestFile { user, reason: None }));
        others
    }

    /// How many of the tests surely reach the subject.
    fn likely(&self) -> usize {
        self.found.iter().filter(|test| test.user.certainty() == Certainty::Resolved).count().min(FEW_TESTS)
    }

    fn ranked(mut self) -> Vec<TestFile> {
        let mut found = std::mem::take(&mut self.found);
        found.sort_by_cached_key(|test| (test.user.depth > 0, self.rank(&test.user)));
        found
    }

    /// Tests that are named after what they use come first, then those that use it most.
    fn rank(&self, test: &User) -> impl Ord + use<> {
        let file = &self.graph.files[test.file];
        let (path, own_topic) = (squashed(file.path.as_str()), topic(file));
        let of_symbol = self.symbol_names.iter().any(|name| name.len() > 3 && path.contains(name));
        let of_file = self.topics.contains(&own_topic);
        let mut used = test.edges().filter_map(|edge| edge.to.file());
        let of_used = used.any(|used| topic(&self.graph.files[used]) == own_topic);
        let is_doubtful = test.certainty() != Certainty::Resolved && !of_symbol && !of_file;
        let is_weak = is_doubtful && test.confidence() == Confidence::Low;
        let is_far = test.depth > 1 && !of_file;
        (
            is_weak,
            is_doubtful,
            is_far,
            !of_symbol,
            !of_file,
            test.depth,
            !of_used,
            Reverse(test.lines().len()),
            test.file,
        )
    }
}

/// Tells a test from the helpers and fixtures around it.
fn is_runnable(file: &File) -> bool {
    let has_cases = || file.symbols.iter().any(|symbol| symbol.is_test);
    file.class == Class::Test
        && file.is_scanned()
        && (file.has_tests || is_runnable_test(&file.path) || has_cases())
}

/// What a file is about: `cart` for `cart.go`, `cart/mod.rs`, `test_cart.py` and `CartTest.java`.
fn topic(file: &File) -> String {
    squashed(index::subject(&file.path, file.class == Class::Test))
}

/// Lower-case letters and digits only, so that `bulk_create` is found in `BulkCreateTest`.
fn squashed(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
