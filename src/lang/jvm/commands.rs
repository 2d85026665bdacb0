//! The commands of Maven and Gradle.

use super::gradle::{ANDROID, FLAVORS, GRADLE, MULTIPLATFORM, SETTINGS};
use super::imports::{is_in_sources, package_of};
use super::maven::{self, MAVEN};
use crate::lang::commands::{Commands, Invocation, Selection, Site, inside, is_identifier, quoted, word};
use crate::lang::layout::{Class, Dir, Entry, View};
use crate::lang::manifest::Manifest;
use crate::lang::testing::is_named_as_test;

pub fn project(site: &Site<'_>) -> Option<Commands> {
    let module = Module::at(site.layout, site.dir)?;
    let (test, build) = match module.tool {
        Tool::Maven => ("test", "package"),
        Tool::Gradle if module.is_multiplatform() => ("allTests", "build"),
        Tool::Gradle => ("test", "build"),
    };
    Some(Commands { test: module.run(test), build: module.run(build), lint: None, generate: None })
}

pub fn test_directory(site: &Site<'_>) -> Option<String> {
    let layout = site.layout;
    // A filter that finds only helpers or benchmarks runs nothing, and Gradle fails on it.
    let is_test = |dir: &&Dir| {
        is_in_sources(dir)
            && layout.files(dir).any(|entry| entry.class == Class::Test)
            && layout.subtree(dir).iter().any(may_hold_tests)
    };
    let homes = site.homes.iter().filter_map(|home| layout.dir(home.as_str()));
    // Of several source sets, the unit tests are the ones to run first.
    let is_unit_set = |dir: &Dir| dir.path.components().any(|name| matches!(name, "test" | "commonTest"));
    let tests = std::iter::once(site.dir).chain(homes).filter(is_test).min_by_key(|dir| !is_unit_set(dir))?;
    let module = Module::around(layout, tests)?;
    let task = module.test_task(tests)?;
    let command = module.run(&task.name)?;
    if !task.takes_filter {
        return Some(command);
    }
    // The folders may leave out the start of the package, which only the files themselves can give.
    let package = package_of(tests);
    let is_own = tests.path == site.dir.path;
    let declared = site.files.iter().filter(|_| is_own).find_map(|(_, facts)| facts.package.as_ref());
    let package = declared.unwrap_or(&package);
    let filter = match module.tool {
        Tool::Maven => surefire(&[format!("{}/**", package.replace('.', "/"))]),
        Tool::Gradle => gradle_tests(&[format!("{package}.*")]),
    };
    Some(format!("{command} {filter}"))
}

/// Whether a file is named as some framework's test classes are.
fn may_hold_tests(file: &Entry) -> bool {
    let stem = file.path().stem();
    is_named_as_test(file.path())
        || stem.contains("Test")
        || stem.ends_with("Spec")
        || stem.ends_with("Suite")
}

pub fn test_file(site: &Site<'_>, selection: &Selection<'_>) -> Option<Invocation> {
    let module = Module::around(site.layout, site.dir)?;
    let task = module.test_task(site.dir)?;
    let run = Invocation::new(site.layout.root(), &module.run(&task.name)?, Vec::new());
    if !task.takes_filter {
        return Some(run);
    }
    let package = (site.facts)(selection.file).package.map_or_else(String::new, |package| package + ".");
    let (member, spell): (_, fn(&[String]) -> String) = match module.tool {
        Tool::Maven => ('#', surefire),
        Tool::Gradle => ('.', gradle_tests),
    };
    // A nested class is joined by `$`. A test that is named by a sentence is run with its class.
    let name = |names: &[String]| match names {
        [classes @ .., method] if !classes.is_empty() && names.iter().all(|name| is_identifier(name)) => {
            Some(format!("{package}{}{member}{method}", classes.join("$")))
        }
        [class, ..] if is_identifier(class) && class.starts_with(char::is_uppercase) => {
            Some(format!("{package}{class}"))
        }
        _ => None,
    };
    let whole =
        Selection { file: selection.file, tests: vec![vec![selection.file.path().stem().to_owned()]] };
    Some(run.filtered(if selection.tests.is_empty() { &whole } else { selection }, name, spell))
}

/// The modules that `-am` adds have none of these tests, which is no failure.
fn surefire(patterns: &[String]) -> String {
    format!("-Dtest={} -Dsurefire.failIfNoSpecifiedTests=false", quoted(&patterns.join(",")))
}

fn gradle_tests(patterns: &[String]) -> String {
    patterns.iter().map(|pattern| format!("--tests {}", quoted(pattern))).collect::<Vec<_>>().join(" ")
}

#[derive(Clone, Copy)]
enum Tool {
    Maven,
    Gradle,
}

/// A Maven module or a Gradle project.
struct Module<'a> {
    layout: View<'a>,
    dir: &'a Dir,
    manifest: &'a Manifest,
    tool: Tool,
}

struct Task {
    name: String,
    /// A task that only gathers others rejects `--tests`.
    takes_filter: bool,
}

impl<'a> Module<'a> {
    fn at(layout: View<'a>, dir: &'a Dir) -> Option<Self> {
        let tools = [(Tool::Maven, MAVEN), (Tool::Gradle, GRADLE)];
        tools
            .into_iter()
            .find_map(|(tool, format)| Some(Self { layout, dir, manifest: dir.manifest(format)?, tool }))
    }

    fn around(layout: View<'a>, dir: &'a Dir) -> Option<Self> {
        layout.ancestors(dir).find_map(|dir| Self::at(layout, dir))
    }

    /// Runs one of its tasks from the top of its build.
    fn run(&self, task: &str) -> Option<String> {
        let above = || self.layout.ancestors(self.dir);
        let (top, wrapper, plain) = match self.tool {
            Tool::Maven => (maven::reactor(self.layout, self.dir), "mvnw", "mvn"),
            Tool::Gradle => {
                let outermost = || above().filter(|dir| dir.manifest(GRADLE).is_some()).last();
                (
                    above().find(|dir| dir.manifest(SETTINGS).is_some()).or_else(outermost)?,
                    "gradlew",
                    "gradle",
                )
            }
        };
        // A build of its own inside another uses the outer one's wrapper.
        let home = self.layout.ancestors(top).find(|dir| self.layout.has(dir, wrapper));
        let program = home.map_or(plain.to_owned(), |_| format!("./{wrapper}"));
        let home = home.unwrap_or(top);
        let from = |outer: &Dir, inner: &Dir| {
            inner.path.relative_to(&outer.path).filter(|path| !path.is_empty()).map(word)
        };
        let command = match self.tool {
            Tool::Maven => {
                let file = from(home, top).map(|path| format!(" -f {path}")).unwrap_or_default();
                let module = from(top, self.dir).map(|path| format!(" -pl {path} -am")).unwrap_or_default();
                format!("{program}{file} {task}{module}")
            }
            Tool::Gradle => {
                let project = from(home, self.dir).map(|path| format!(" -p {path}")).unwrap_or_default();
                format!("{program}{project} {task}")
            }
        };
        Some(inside(home, &command))
    }

    /// The task that runs the source set of `tests`.
    fn test_task(&self, tests: &Dir) -> Option<Task> {
        let set = tests.path.relative_to(&self.dir.path)?.strip_prefix("src/")?.split('/').next()?;
        let filtered = |name: &str| Some(Task { name: name.to_owned(), takes_filter: true });
        let whole = |name: &str| Some(Task { name: name.to_owned(), takes_filter: false });
        if matches!(self.tool, Tool::Maven) {
            return filtered("test").filter(|_| set == "test");
        }
        let is_registered = |task: &str| self.manifest.tasks.contains_key(task);
        match set {
            "androidTest" | "androidInstrumentedTest" => whole("connectedAndroidTest"),
            "test" if self.is_android() && self.has_flavors() => whole("test"),
            "test" if self.is_android() => filtered("testDebugUnitTest"),
            "test" => filtered("test"),
            _ if is_registered(set) => filtered(set),
            "commonTest" if is_registered("jvmTest") => filtered("jvmTest"),
            _ if self.is_multiplatform() && set.ends_with("Test") => whole("allTests"),
            _ => None,
        }
    }

    fn is_android(&self) -> bool {
        self.manifest.tools.contains(ANDROID)
            || self.layout.file_at(&self.dir.path, "src/main/AndroidManifest.xml").is_some()
    }

    /// Each flavor has its own test task. A shared plugin may declare them, and then only their
    /// source sets tell.
    fn has_flavors(&self) -> bool {
        let is_usual = |set: &Dir| {
            matches!(set.path.name(), "main" | "debug" | "release")
                || set.path.name().to_lowercase().contains("test")
        };
        let sets = self.layout.dir_at(&self.dir.path, "src");
        self.manifest.tools.contains(FLAVORS)
            || sets.is_some_and(|src| !self.layout.children(src).all(is_usual))
    }

    fn is_multiplatform(&self) -> bool {
        self.manifest.tools.contains(MULTIPLATFORM) && self.layout.dir_at(&self.dir.path, "src").is_some()
            || self.layout.dir_at(&self.dir.path, "src/commonMain").is_some()
    }
}
