//! The Cargo commands for a workspace, a package or one of its directories.

use super::imports::Crates;
use super::manifest::{CARGO, LISTS_ITS_TESTS};
use crate::base::path::RepoPath;
use crate::lang::Language;
use crate::lang::commands::{Commands, Filter, Invocation, Selection, Site, is_identifier, word};
use crate::lang::layout::{Area, Class, Dir, Entry};
use crate::lang::manifest::{Manifest, TargetKind};
use crate::repo::git::Patterns;

pub fn project(site: &Site<'_>) -> Option<Commands> {
    let manifest = site.dir.manifest(CARGO)?;
    let is_workspace = manifest.members.as_ref().is_some_and(|members| !members.is_empty());
    let scope = if is_workspace {
        format!("{} --workspace", by_path(site.dir))
    } else {
        selector(site, site.dir, manifest)
    };
    let declares_tests = manifest.targets.iter().any(|target| matches!(target.kind, TargetKind::Test));
    Some(Commands {
        test: (declares_tests || holds_tests(site)).then(|| format!("cargo test{scope}")),
        build: Some(format!("cargo build{scope}")),
        lint: Some(format!("cargo clippy{scope} --all-targets")),
        generate: None,
    })
}

/// Whether a test is known in or below the site. Paths are asked first, since they cost no reading.
fn holds_tests(site: &Site<'_>) -> bool {
    let mut code = site.layout.subtree(site.dir).iter().filter(|file| file.language == Some(Language::Rust));
    code.clone().any(|file| file.class == Class::Test) || code.any(|file| (site.facts)(file).has_tests)
}

pub fn test_directory(site: &Site<'_>) -> Option<String> {
    let layout = site.layout;
    layout.subtree(site.dir).iter().find(|entry| entry.language == Some(Language::Rust))?;
    let (top, manifest) = layout.nearest(site.dir, CARGO).filter(|(_, manifest)| manifest.name.is_some())?;
    let package = Package { site, top, manifest };
    let arguments = match site.dir.area {
        Area::Tests | Area::Source if site.dir.path == top.path.join("src") => {
            (!site.homes.is_empty() || holds_tests(site)).then(String::new)?
        }
        Area::Tests => package.filter(&site.dir.path)?,
        Area::Source => {
            let has_unit_tests =
                site.files.iter().any(|(entry, facts)| facts.has_tests || entry.class == Class::Test);
            let in_test_file = site
                .homes
                .iter()
                .find(|home| !home.is_within(&site.dir.path))
                .and_then(|home| package.filter(home));
            match (has_unit_tests.then(|| package.filter(&site.dir.path)).flatten(), in_test_file) {
                (Some(unit), Some(other)) => package.both(&unit, &other),
                (unit, other) => unit.or(other)?,
            }
        }
        _ => return None,
    };
    Some(format!("cargo test{}{arguments}", selector(site, top, manifest)))
}

pub fn test_file(site: &Site<'_>, selection: &Selection<'_>) -> Option<Invocation> {
    let (top, manifest) =
        site.layout.nearest(site.dir, CARGO).filter(|(_, manifest)| manifest.name.is_some())?;
    let (target, module) = Package { site, top, manifest }.place(selection.file.path())?;
    let mut filters = Vec::new();
    for names in &selection.tests {
        filters.push(
            names.iter().all(|name| is_identifier(name)).then(|| format!("{module}{}", names.join("::")))?,
        );
    }
    if filters.is_empty() && !module.is_empty() {
        filters.push(module);
    }
    // Cargo takes one filter, and the test program any number.
    let spell = |filters: &[String]| format!("-- {}", filters.join(" "));
    let patterns: Vec<String> = filters.iter().map(|filter| word(filter)).collect();
    let command = format!("cargo test{}", selector(site, top, manifest));
    let filter = (!patterns.is_empty()).then_some(Filter { patterns, spell });
    Some(Invocation { filter, ..Invocation::new(site.layout.root(), &command, vec![target]) })
}

struct Package<'a> {
    site: &'a Site<'a>,
    top: &'a Dir,
    manifest: &'a Manifest,
}

impl Package<'_> {
    /// The arguments that select the tests in one directory or file.
    fn filter(&self, path: &RepoPath) -> Option<String> {
        let (layout, tests) = (self.site.layout, self.top.path.join("tests"));
        if *path == tests {
            return layout
                .files(layout.dir(path.as_str())?)
                .chain(self.programs_below(path))
                .any(|entry| entry.language == Some(Language::Rust))
                .then(|| " --test '*'".into());
        }
        let (target, module) = self.place(path)?;
        Some(if module.is_empty() { format!(" {target}") } else { format!(" {target} {}", word(&module)) })
    }

    /// The flag for the target that holds a directory or a file, and how its tests' names start.
    fn place(&self, path: &RepoPath) -> Option<(String, String)> {
        let layout = self.site.layout;
        if let Some(target) = self.target(path) {
            return Some((target, String::new()));
        }
        let dir = layout.dir(path.as_str()).or_else(|| layout.dir(path.dir_str()))?;
        let root = Crates { layout }.crate_root(dir)?.path();
        let module = path.relative_to(&root.dir())?.trim_end_matches(".rs").trim_end_matches("/mod");
        let start = if module.is_empty() { String::new() } else { module.replace('/', "::") + "::" };
        Some((self.target(root)?, start))
    }

    /// One run with both targets where they share a filter, or else the first alone.
    fn both(&self, unit: &str, other: &str) -> String {
        match (unit.rsplit_once(' '), other.rsplit_once(' ')) {
            (Some((target, filter)), Some((_, same))) if filter == same => format!("{target}{other}"),
            _ => unit.to_owned(),
        }
    }

    fn programs_below(&self, tests: &RepoPath) -> impl Iterator<Item = &Entry> {
        let layout = self.site.layout;
        layout
            .dir(tests.as_str())
            .into_iter()
            .flat_map(|dir| layout.children(dir))
            .filter_map(|child| layout.file(child, "main.rs"))
    }

    /// The flag for the target whose top file is `root`.
    fn target(&self, root: &RepoPath) -> Option<String> {
        let declared = self
            .manifest
            .targets
            .iter()
            .find(|target| self.top.path.resolve(&target.path).as_ref() == Some(root));
        let (kind, name) =
            match (declared, root.relative_to(&self.top.path)?.split('/').collect::<Vec<_>>().as_slice()) {
                (Some(target), _) => (target.kind, target.name.as_deref()?),
                (None, ["tests", name, "main.rs"]) => (TargetKind::Test, *name),
                (None, ["src", "bin", name, "main.rs"]) => (TargetKind::Program, *name),
                (None, ["tests", _]) if self.manifest.tools.contains(LISTS_ITS_TESTS) => return None,
                (None, ["tests", file]) => (TargetKind::Test, file.strip_suffix(".rs")?),
                (None, ["src", "bin", file]) => (TargetKind::Program, file.strip_suffix(".rs")?),
                _ => return None,
            };
        Some(match kind {
            TargetKind::Library => "--lib".into(),
            TargetKind::Program => format!("--bin {}", word(name)),
            TargetKind::Test => format!("--test {}", word(name)),
        })
    }
}

/// The arguments that choose one package from the repository root.
fn selector(site: &Site<'_>, dir: &Dir, manifest: &Manifest) -> String {
    match (&manifest.name, site.layout.root().manifest(CARGO)) {
        (Some(name), Some(root)) if is_member(root, dir, manifest) => format!(" -p {}", word(name)),
        _ => by_path(dir),
    }
}

/// Whether the package in `dir` belongs to the workspace at the repository's root.
fn is_member(root: &Manifest, dir: &Dir, manifest: &Manifest) -> bool {
    let Some(members) = &root.members else { return false };
    if dir.path.is_root() {
        return true;
    }
    // Cargo lets a member that is spelled out overrule `exclude`, but not one that a `*` finds.
    let covers = |paths: &[String]| {
        paths
            .iter()
            .filter_map(|path| RepoPath::root().resolve(path))
            .any(|path| !path.is_root() && dir.path.is_within(&path))
    };
    if manifest.members.is_some() || covers(&root.excluded) && !covers(members) {
        return false;
    }
    let anchored: Vec<String> =
        members.iter().map(|member| format!("/{}", member.trim_start_matches("./"))).collect();
    Patterns::from_lines(&anchored).last_match(dir.path.as_str(), true).is_some()
}

fn by_path(dir: &Dir) -> String {
    if dir.path.is_root() {
        String::new()
    } else {
        format!(" --manifest-path {}", word(dir.path.join("Cargo.toml").as_str()))
    }
}
