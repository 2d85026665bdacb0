//! Make and just.

use super::{Commands, Site, inside};
use crate::extract::manifest::{Format, Manifest};

pub fn project(site: &Site<'_>) -> Option<Commands> {
    let (program, manifest) = [("just", Format::Just), ("make", Format::Make)]
        .into_iter()
        .find_map(|(program, format)| Some((program, site.dir.manifest(format)?)))?;
    let mut commands = from_tasks(manifest, |task| inside(site.dir, &format!("{program} {task}")));
    // With no other build system in sight, a bare `make` is the build.
    if program == "make"
        && site.dir.path.is_root()
        && site.dir.manifests.len() == 1
        && site.layout.entries().iter().any(|entry| entry.path().extension() == "c")
    {
        commands.build.get_or_insert("make".into());
    }
    Some(commands)
}

/// Picks tasks by their conventional names.
pub fn from_tasks(manifest: &Manifest, command: impl Fn(&str) -> String) -> Commands {
    let first = |names: &[&str]| {
        names.iter().find(|name| manifest.tasks.contains_key(**name)).map(|name| command(name))
    };
    Commands {
        test: first(&["test", "tests"]),
        build: first(&["build", "all"]),
        lint: first(&["lint"]),
        generate: first(&["generate", "codegen", "gen"]),
    }
}
