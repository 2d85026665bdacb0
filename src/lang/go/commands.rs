//! The Go tool.

use super::constraint;
use super::manifest::GO_MOD;
use crate::lang::commands::{Commands, Invocation, Selection, Site, inside, is_identifier, quoted, word};
use crate::lang::layout::{Dir, Entry};

pub fn project(site: &Site<'_>) -> Option<Commands> {
    site.dir.manifest(GO_MOD)?;
    let configures_linter = site.layout.files(site.dir).any(|entry| entry.path().stem() == ".golangci");
    let run = |command: &str| Some(inside(site.dir, command));
    Some(Commands {
        test: tests(site, site.dir).next().and_then(|_| run("go test ./...")),
        build: run("go build ./..."),
        lint: run(if configures_linter { "golangci-lint run" } else { "go vet ./..." }),
        generate: None,
    })
}

pub fn test_directory(site: &Site<'_>) -> Option<String> {
    let (module, _) = site.layout.nearest(site.dir, GO_MOD)?;
    let tests = tests(site, module);
    let has_deeper = tests.clone().any(|file| file.path().dir_str() != site.dir.path.as_str());
    // Tags are given only if no test runs without them, because tagged tests often need a server.
    let mut needs = tests.filter_map(|file| tags(site, file));
    let first = needs.next()?;
    let tags = if first.is_empty() || needs.any(|tags| tags.is_empty()) { Vec::new() } else { first };
    on_package(site, &go_test(&tags), if has_deeper { "/..." } else { "" })
}

pub fn test_file(site: &Site<'_>, selection: &Selection<'_>) -> Option<Invocation> {
    let (module, _) = site.layout.nearest(site.dir, GO_MOD)?;
    let package = word(&format!("./{}", site.dir.path.relative_to(&module.path)?));
    let command = go_test(&tags(site, selection.file)?);
    // A method is run by its suite, under a name that only the suite's runner knows.
    let function = |names: &[String]| match names {
        [name]
            if is_identifier(name)
                && ["Test", "Fuzz", "Example"].iter().any(|start| name.starts_with(start)) =>
        {
            Some(name.clone())
        }
        _ => None,
    };
    let run = |names: &[String]| format!("-run {}", quoted(&format!("^({})$", names.join("|"))));
    Some(Invocation::new(module, &command, vec![package]).filtered(selection, function, run))
}

/// The files of tests in and below the site that belong to `module`.
fn tests<'s>(site: &'s Site<'_>, module: &'s Dir) -> impl Iterator<Item = &'s Entry> + Clone {
    let all = site.layout.subtree(site.dir).iter().filter(|file| file.path().name().ends_with("_test.go"));
    all.filter(move |file| is_in_module(site, module, file))
}

/// Whether `./...` in `module` reaches a file. It stops at other modules and at certain names.
fn is_in_module(site: &Site<'_>, module: &Dir, file: &Entry) -> bool {
    let mut between =
        site.layout.ancestors(site.layout.dir_of(file)).take_while(|dir| dir.path != module.path);
    between.all(|dir| {
        let name = dir.path.name();
        dir.is_mapped()
            && !site.layout.has(dir, "go.mod")
            && name != "testdata"
            && !name.starts_with(['_', '.'])
    })
}

fn go_test(tags: &[String]) -> String {
    if tags.is_empty() { "go test".into() } else { format!("go test -tags {}", quoted(&tags.join(","))) }
}

/// The fewest tags with which a file is built on a developer's machine. `None` if none will do.
fn tags(site: &Site<'_>, file: &Entry) -> Option<Vec<String>> {
    let Some(constraint) = (site.facts)(file).build_constraint else { return Some(Vec::new()) };
    constraint::tags(&constraint)
}

pub fn generate(site: &Site<'_>) -> Option<String> {
    site.files.iter().find(|(_, facts)| facts.runs_generator)?;
    on_package(site, "go generate", "")
}

fn on_package(site: &Site<'_>, command: &str, suffix: &str) -> Option<String> {
    let (module, _) = site.layout.nearest(site.dir, GO_MOD)?;
    let package = format!("./{}{suffix}", site.dir.path.relative_to(&module.path)?);
    Some(inside(module, &format!("{command} {}", word(&package))))
}
