//! Make, just and test scripts.

use super::manifest::{JUST, MAKE};
use crate::lang::commands::{Commands, Site, word};

/// Scripts whose names say that they run the tests.
const TEST_SCRIPTS: &[&str] =
    &["runtest", "runtests.sh", "run_tests.sh", "run-tests.sh", "script/test", "scripts/test", "bin/test"];

pub fn project(site: &Site<'_>) -> Option<Commands> {
    let mut commands = task_file(site).unwrap_or_default();
    if site.dir.path.is_root() {
        let script = TEST_SCRIPTS.iter().find(|script| site.layout.entry(script).is_some());
        commands.test = commands.test.or(script.map(|script| format!("./{script}")));
        commands.lint = commands.lint.or_else(|| lint_script(site));
    }
    Some(commands)
}

fn task_file(site: &Site<'_>) -> Option<Commands> {
    let (program, manifest) = [("just", JUST), ("make", MAKE)]
        .into_iter()
        .find_map(|(program, format)| Some((program, site.dir.manifest(format)?)))?;
    let mut commands = Commands::from_tasks(site, manifest, program, "");
    // Beside a build system that declares tests, a Makefile is often a lesser way to build.
    let native = crate::lang::c::TOOLCHAIN.runner.project.and_then(|project| project(site));
    if program == "make" && native.is_some_and(|native| native.test.is_some()) {
        commands.test = None;
    }
    // With C sources and no other build system in sight, a bare `make` is the build.
    let is_only_system = program == "make" && site.dir.path.is_root() && site.dir.manifests.len() == 1;
    if is_only_system && site.layout.holds_extension(site.dir, "c") {
        commands.build.get_or_insert("make".into());
        // Among C projects `check` runs the tests. Elsewhere it more often lints.
        if manifest.tasks.contains_key("check") {
            commands.test.get_or_insert("make check".into());
        }
    }
    Some(commands)
}

/// A script called `lint`, which CI runs with no arguments.
fn lint_script(site: &Site<'_>) -> Option<String> {
    site.ci_steps().find_map(|words| {
        let (shell, path) = match words {
            [path] if path.contains('/') => ("", path),
            [shell, path] if shell == "bash" => ("bash ", path),
            _ => return None,
        };
        let script = site.layout.file_at(&site.dir.path, path)?.path();
        (script.stem() == "lint").then(|| format!("{shell}{}", word(&format!("./{}", script.as_str()))))
    })
}
