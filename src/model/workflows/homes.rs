//! Finds where a directory's tests are, from names alone.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use crate::model::class::is_named_as_test;
use crate::model::{Area, Class, Dir, Entry, Layout};
use crate::path::RepoPath;

pub struct TestHomes<'a> {
    layout: &'a Layout,
    /// The source directories of each name.
    namesakes: OnceLock<FxHashMap<&'a str, Vec<&'a Dir>>>,
}

impl<'a> TestHomes<'a> {
    pub fn new(layout: &'a Layout) -> Self {
        Self { layout, namesakes: OnceLock::new() }
    }

    pub fn of(&self, dir: &Dir) -> Vec<RepoPath> {
        let has_source = self.layout.subtree(dir).iter().any(|entry| entry.class == Class::Source);
        if dir.area != Area::Source || !has_source {
            return Vec::new();
        }
        let own: Vec<RepoPath> = self.test_roots(dir).map(|root| root.path.clone()).collect();
        if !own.is_empty() {
            return own;
        }
        let is_package = |dir: &&Dir| dir.manifests.iter().any(|manifest| manifest.content.name.is_some());
        let package = self.layout.ancestors(dir).find(is_package).unwrap_or(self.layout.root());
        let found =
            self.layout.ancestors(dir).skip(1).take_while(|above| above.path.is_within(&package.path)).map(
                |above| {
                    let roots = self.test_roots(above);
                    roots.flat_map(|root| self.within(root, above, dir)).collect::<Vec<_>>()
                },
            );
        found.into_iter().find(|homes| !homes.is_empty()).unwrap_or_default()
    }

    fn test_roots<'d>(&'d self, dir: &'d Dir) -> impl Iterator<Item = &'d Dir> {
        // Go code is a test only by its name, and `x-tests` is a project of its own.
        let is_test = |entry: &Entry| {
            entry.class == Class::Test && (entry.path().extension() != "go" || is_named_as_test(entry.path()))
        };
        let has_code = move |root: &&Dir| {
            !root.path.name().trim_matches('_').contains(['-', '_'])
                && self.layout.subtree(root).iter().any(is_test)
        };
        self.layout.children(dir).filter(|child| child.area == Area::Tests).filter(has_code)
    }

    /// The part of `root` that tests `dir`; both are below `above`.
    fn within(&self, root: &Dir, above: &Dir, dir: &Dir) -> Vec<RepoPath> {
        let names: Vec<&str> = dir.path.relative_to(&above.path).unwrap_or_default().split('/').collect();
        if let ["src" | "lib"] | ["src", _] = names[..]
            && self.is_whole_project(above, dir)
        {
            return vec![root.path.clone()];
        }
        // Tests mirror the source path, less its leading `src` or package. A lone name is believed
        // only if no other directory has a better claim to it.
        let tails = (0..names.len())
            .filter(|&skipped| skipped <= 1 || self.owns_name(above, dir))
            .map(|skipped| &names[skipped..]);
        let suites: Vec<&Dir> = std::iter::once(root)
            .chain(self.layout.children(root).filter(|suite| self.is_suite(suite)))
            .collect();
        let found =
            tails.map(|tail| suites.iter().flat_map(|suite| self.named(suite, tail)).collect::<Vec<_>>());
        found.into_iter().find(|homes| !homes.is_empty()).unwrap_or_default()
    }

    /// Whether all the source that the tests beside it could test is in `dir`.
    fn is_whole_project(&self, above: &Dir, dir: &Dir) -> bool {
        let is_package =
            |sibling: &&Dir| self.layout.subtree(sibling).iter().any(|entry| entry.class == Class::Source);
        let Some(parent) = self.layout.parent(dir).filter(|parent| parent.path != above.path) else {
            return true;
        };
        self.layout.file(dir, "__init__.py").is_some()
            && self.layout.children(parent).filter(is_package).count() == 1
    }

    /// A level that divides tests by kind, or the directory of a Rust test program.
    fn is_suite(&self, dir: &Dir) -> bool {
        matches!(dir.path.name(), "unit" | "integration" | "functional")
            || self.layout.file(dir, "main.rs").is_some()
    }

    fn named(&self, suite: &Dir, tail: &[&str]) -> Vec<RepoPath> {
        let Some((name, middle)) = tail.split_last() else { return Vec::new() };
        let Some(parent) = self.layout.dir(suite.path.join(&middle.join("/")).as_str()) else {
            return Vec::new();
        };
        let is_for = |candidate: &str| {
            let bare = ["_tests", "_test", ".test", ".spec", "_spec"]
                .iter()
                .find_map(|end| candidate.strip_suffix(end));
            bare.or(candidate.strip_prefix("test_")).unwrap_or(candidate) == *name
        };
        let dirs = self
            .layout
            .children(parent)
            .filter(|child| child.is_mapped() && is_for(child.path.name()))
            .map(|child| &child.path);
        let files = self
            .layout
            .files(parent)
            .filter(|entry| entry.class == Class::Test && is_for(entry.path().stem()))
            .map(|entry| entry.path());
        let mut homes: Vec<RepoPath> = dirs.chain(files).cloned().collect();
        // Beside `x_tests`, a `test_x` is more likely about something called "test x".
        if homes.iter().any(|home| home.name().ends_with("_tests")) {
            homes.retain(|home| !home.name().starts_with("test_"));
        }
        homes
    }

    /// Whether `dir` is the one shallowest source directory of its name below `above`.
    fn owns_name(&self, above: &Dir, dir: &Dir) -> bool {
        let namesakes = self.namesakes.get_or_init(|| {
            let mut namesakes: FxHashMap<&str, Vec<&Dir>> = FxHashMap::default();
            for dir in self.layout.dirs().iter().filter(|dir| dir.area == Area::Source && dir.is_mapped()) {
                namesakes.entry(dir.path.name()).or_default().push(dir);
            }
            namesakes
        });
        let mut rivals = namesakes
            .get(dir.path.name())
            .into_iter()
            .flatten()
            .filter(|rival| rival.path != dir.path && rival.path.is_within(&above.path));
        rivals.all(|rival| rival.path.depth() > dir.path.depth())
    }
}
