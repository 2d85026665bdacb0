//! The commands of npm, pnpm, yarn and bun, and of the test runners that they start.

use super::manifest::NPM;
use super::runner::{Kind, Runner};
use crate::base::path::RepoPath;
use crate::lang::Language;
use crate::lang::commands::{
    Commands, Invocation, MAX_PATHS, Selection, Site, escaped, inside, quoted, word,
};
use crate::lang::layout::Dir;
use crate::lang::manifest::Manifest;

/// Each manager, its lock file, and how it runs an installed program.
const MANAGERS: [(&str, &str, &str); 5] = [
    ("pnpm", "pnpm-lock.yaml", "pnpm exec"),
    ("yarn", "yarn.lock", "yarn"),
    ("bun", "bun.lock", "bunx"),
    ("bun", "bun.lockb", "bunx"),
    ("npm", "package-lock.json", "npx"),
];

/// Installed programs that run tests, or start one that does.
const TEST_PROGRAMS: &[&str] = &["ava", "c8", "cross-env", "jest", "mocha", "nyc", "tap", "uvu", "vitest"];
/// Installed programs that check code, and make nothing that a test could need.
const CHECKERS: &[&str] =
    &["biome", "eslint", "jshint", "oxlint", "prettier", "standard", "tsd", "tslint", "xo"];

pub fn project(site: &Site<'_>) -> Option<Commands> {
    let manifest = site.dir.manifest(NPM)?;
    let (manager, exec) = manager(site, site.dir);
    let mut commands = Commands::from_tasks(site, manifest, manager, "run");
    // What `npm init` writes only fails.
    commands
        .test
        .take_if(|_| manifest.tasks.get("test").is_some_and(|script| script.contains("no test specified")));
    if let Some(command) = tests_without_checks(manifest, manager, exec) {
        commands.test = Some(inside(site.dir, &command));
    }
    Some(commands)
}

/// The step that runs the tests, if the `test` script lints first and does nothing else but check.
/// A complaint about style would otherwise keep the tests from starting.
fn tests_without_checks(manifest: &Manifest, manager: &str, exec: &str) -> Option<String> {
    let scripts = manifest.tasks.get("pretest").into_iter().chain([manifest.tasks.get("test")?]);
    let steps: Vec<&str> = scripts.flat_map(|script| script.split("&&")).map(str::trim).collect();
    let is_plain = steps.iter().all(|step| !step.contains(['$', '`', ';', '|', '&', '<', '>']));
    let mut others = steps.iter().copied().filter(|step| !is_check(step));
    let step = others.next()?;
    if !is_plain || others.next().is_some() || !is_check(steps.first()?) {
        return None;
    }
    if let Some(task) = called_script(step).filter(|task| manifest.tasks.contains_key(*task)) {
        return Some(format!("{manager} run {}", quoted(task)));
    }
    let program = step.split_whitespace().next()?;
    (TEST_PROGRAMS.contains(&program) && shlex::split(step).is_some()).then(|| format!("{exec} {step}"))
}

/// Whether a step of a script only lints, or checks types.
fn is_check(step: &str) -> bool {
    let program = step.split_whitespace().next().unwrap_or_default();
    let is_check_word = |word: &str| matches!(word, "lint" | "typecheck") || CHECKERS.contains(&word);
    match called_script(step) {
        Some(task) => task == "test:types" || task.split([':', '-']).any(is_check_word),
        None => CHECKERS.contains(&program) || program == "tsc" && step.contains("--noEmit"),
    }
}

/// `lint`, for `npm run lint` and `pnpm lint`.
fn called_script(step: &str) -> Option<&str> {
    let words: Vec<&str> = step.split_whitespace().collect();
    match words[..] {
        ["bun" | "npm" | "pnpm" | "yarn", "run", task] | ["pnpm" | "yarn", task] => Some(task),
        _ => None,
    }
}

pub fn test_directory(site: &Site<'_>) -> Option<String> {
    let is_test = |path: &RepoPath| {
        (path.stem().ends_with(".test") || path.stem().ends_with(".spec"))
            && Language::of(path).is_some_and(Language::is_javascript)
    };
    let paths = site.test_paths(is_test);
    let runners: Vec<(Runner<'_>, &RepoPath)> =
        paths.into_iter().filter_map(|path| Some((runner(site, path)?, path))).collect();
    // Mocha takes a directory to mean every file in it, helpers too.
    let (first, _) = runners.first().filter(|(first, _)| first.kind != Kind::Mocha)?;
    let alike =
        runners.iter().filter(|(other, _)| other.kind == first.kind && other.top.path == first.top.path);
    let arguments: Vec<String> = alike.filter_map(|(_, path)| argument(first, path)).collect();
    (1..=MAX_PATHS)
        .contains(&arguments.len())
        .then(|| inside(first.top, &format!("{} {}", command(site, first), arguments.join(" "))))
}

pub fn test_file(site: &Site<'_>, selection: &Selection<'_>) -> Option<Invocation> {
    let path = selection.file.path();
    let runner =
        runner(site, path).filter(|_| !path.stem().ends_with(".cy") && !path.stem().ends_with(".test-d"))?;
    let run = Invocation::new(runner.top, &command(site, &runner), vec![argument(&runner, path)?]);
    // Runners join titles in different ways, and fill in those that hold `%s` or `$name`.
    let titles = |titles: &[String]| {
        let is_literal =
            titles.iter().all(|title| !title.contains(['%', '$', '\\']) && !title.starts_with(['-', '/']));
        is_literal.then(|| titles.iter().map(|title| escaped(title)).collect::<Vec<_>>().join(".*"))
    };
    Some(match runner.kind {
        Kind::Jest | Kind::Vitest => {
            run.filtered(selection, titles, |titles| format!("-t {}", quoted(&titles.join("|"))))
        }
        Kind::Mocha | Kind::Playwright => {
            run.filtered(selection, titles, |titles| format!("-g {}", quoted(&titles.join("|"))))
        }
    })
}

fn runner<'a>(site: &Site<'a>, path: &RepoPath) -> Option<Runner<'a>> {
    let layout = site.layout;
    let runner = Runner::of(layout, layout.dir(path.as_str()).or_else(|| layout.dir(path.dir_str()))?, path)?;
    // With several configurations, only tests beside the source surely belong to the default one.
    let is_settings = |name: &str| name.starts_with(runner.kind.program()) && name.contains("config");
    let is_certain = runner.kind == Kind::Playwright
        || path.components().any(|name| name == "src")
        || layout.files(runner.top).filter(|entry| is_settings(entry.path().name())).count() <= 1;
    is_certain.then_some(runner)
}

fn command(site: &Site<'_>, runner: &Runner<'_>) -> String {
    let verb = match runner.kind {
        Kind::Vitest => " run",
        Kind::Playwright => " test",
        Kind::Jest | Kind::Mocha => "",
    };
    format!(
        "{}{} {}{verb}{}",
        runner.environment,
        manager(site, runner.top).1,
        runner.kind.program(),
        runner.options
    )
}

/// Jest and Playwright take patterns, where `app/(auth)/[id]` would match nothing.
fn argument(runner: &Runner<'_>, path: &RepoPath) -> Option<String> {
    let path = path.relative_to(&runner.top.path)?;
    Some(match runner.kind {
        // A dot matches itself too, and reads better bare.
        Kind::Jest | Kind::Playwright => word(&escaped(path).replace(r"\.", ".")),
        Kind::Mocha | Kind::Vitest => word(path),
    })
}

fn manager(site: &Site<'_>, dir: &Dir) -> (&'static str, &'static str) {
    let chosen = site.layout.ancestors(dir).find_map(|dir| {
        let declares = |name: &str| dir.manifest(NPM).is_some_and(|manifest| manifest.tools.contains(name));
        MANAGERS.into_iter().find(|(name, lock, _)| declares(name) || site.layout.has(dir, lock))
    });
    chosen.map_or(("npm", "npx"), |(name, _, exec)| (name, exec))
}
