//! Random edit sequences: a repair always gives the bytes of a fresh `init`, and a body edit
//! changes none. `PROPTEST_CASES=1000` makes a long run of it.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::support::{Repo, files_below};

const DIRS: &[&str] =
    &["", "a/", "a/b/", "a/b/c/", "lib/", "lib/util/", "tests/", "tests/a/", "a/fixtures/", "docs/"];
const NAMES: &[&str] = &[
    "__init__.py",
    "util.py",
    "test_a.py",
    "mod.rs",
    "b.rs",
    "lib.rs",
    "index.ts",
    "a.go",
    "README.md",
    "View.tsx",
    "a.c",
    "a.h",
    "A.java",
];
const SETTINGS: &[&str] = &[
    "",
    "fold = [\"b\"]",
    "ignore = [\"lib\"]",
    "unfold = [\"**\"]",
    "tag_cap = 0",
    "lean = true",
    "lean = true\nfold = [\"b\"]",
    "[roles]\na = \"Sorts.\"",
];
const MANIFESTS: &[(&str, &str)] = &[
    ("Cargo.toml", "[package]\nname = \"p\"\ndescription = \"Counts to N.\"\n"),
    ("package.json", "{\"name\": \"p\", \"description\": \"Draws N.\", \"scripts\": {\"test\": \"vitest\"}}"),
    ("pyproject.toml", "[project]\ndescription = \"Plots N.\"\n[tool.pytest]\n"),
    (
        "package.json",
        "{\"name\": \"qN\", \"workspaces\": [\"*\"], \"dependencies\": {\"p\": \"1\", \"next\": \"1\"}}",
    ),
    ("tsconfig.json", "{\"compilerOptions\": {\"baseUrl\": \".\"}}"),
    ("go.mod", "module example.com/N\n"),
    (".gitignore", "*.tmpN\n"),
];

#[derive(Clone, Debug)]
enum Edit {
    Body(Index),
    Export(Index),
    Doc(Index),
    /// Removes a file's imports and documentation, which may leave its directory with no role.
    Strip(Index),
    Add(String),
    Delete(Index),
    Rename(Index, &'static str),
    Manifest(&'static str, (&'static str, &'static str)),
    Configure(&'static str),
    Damage(Index, Option<&'static str>),
    DropCache,
    /// Commits, and goes to an earlier or a later commit, as a switch of branch or a pull does.
    Visit(Index),
}

#[derive(Clone, Debug)]
struct Step {
    edits: Vec<Edit>,
    /// Commit before the repair, as a colleague with no hook would.
    commit_first: bool,
    repair: &'static [&'static str],
    commit_after: bool,
}

fn edit() -> impl Strategy<Value = Edit> {
    prop_oneof![
        3 => any::<Index>().prop_map(Edit::Body),
        2 => any::<Index>().prop_map(Edit::Export),
        3 => any::<Index>().prop_map(Edit::Doc),
        2 => any::<Index>().prop_map(Edit::Strip),
        2 => (select(DIRS), select(NAMES)).prop_map(|(dir, name)| Edit::Add(format!("{dir}{name}"))),
        1 => any::<Index>().prop_map(Edit::Delete),
        1 => (any::<Index>(), select(DIRS)).prop_map(|(file, dir)| Edit::Rename(file, dir)),
        1 => (select(DIRS), select(MANIFESTS)).prop_map(|(dir, manifest)| Edit::Manifest(dir, manifest)),
        1 => select(SETTINGS).prop_map(Edit::Configure),
        2 => (any::<Index>(), select(&[None, Some("junk\n"), Some("<<<<<<< x\n")][..])).prop_map(|(pair, text)| Edit::Damage(pair, text)),
        1 => Just(Edit::DropCache),
        1 => any::<Index>().prop_map(Edit::Visit),
    ]
}

fn step() -> impl Strategy<Value = Step> {
    let repairs = select(vec![&["patch"][..], &["validate", "--fix"]]);
    (prop::collection::vec(edit(), 1..3), prop::bool::weighted(0.2), repairs, prop::bool::weighted(0.7))
        .prop_map(|(edits, commit_first, repair, commit_after)| Step {
            edits,
            commit_first,
            repair,
            commit_after,
        })
}

/// Each has a doc, an export and a body, marked by `DOC`, `Export` and `BODY`.
fn source_for(path: &str) -> &'static str {
    match path.rsplit('.').next().unwrap() {
        "py" => "\"\"\"Handles DOC.\"\"\"\nimport util\nfrom a import b\ndef Export():\n    return 'BODY'\n",
        "rs" => "//! Handles DOC.\nuse crate::b::X;\npub fn Export() -> &'static str { \"BODY\" }\n",
        "ts" => {
            "/** @file Handles DOC. */\nimport '../index';\nimport 'lib';\nexport function Export() { return 'BODY' }\n"
        }
        "tsx" => "import 'react';\n// DOC\nexport function Export() { return 'BODY' }\n",
        "c" | "h" => "/** @file Handles DOC. */\n#include \"b/a.h\"\nint Export() { return BODY; }\n",
        "java" => {
            "package a;\nimport util.A;\n/** DOC. */\npublic class Export { int f() { return BODY; } }\n"
        }
        "go" => "// Package a handles DOC.\npackage a\nfunc Export() string { return \"BODY\" }\n",
        _ => "# Notes\n\nThese cover DOC in some depth.\n\n## Export\n\nBODY\n",
    }
}

fn apply(repo: &Repo, edit: &Edit, serial: usize) {
    let paths = files_below(&repo.root).into_keys().map(|path| path.to_str().unwrap().to_owned());
    let sources: Vec<String> = paths.filter(|path| NAMES.iter().any(|name| path.ends_with(name))).collect();
    let extend = |file: &Index, word: &str| {
        let path = file.get(&sources);
        repo.write(path, repo.read(path).replacen(word, &format!("{word}{serial}"), 1));
    };
    match edit {
        Edit::Add(path) => repo.write(path, source_for(path)),
        Edit::Manifest(dir, (name, text)) => {
            repo.write(format!("{dir}{name}"), text.replace('N', &serial.to_string()))
        }
        Edit::Configure(settings) => repo.write(".pi-map.toml", settings),
        Edit::DropCache if repo.has(".git/pimap") => repo.remove(".git/pimap"),
        Edit::Damage(pair, damage) => {
            let pairs: Vec<(String, String)> = repo.pairs().into_iter().collect();
            if pairs.is_empty() {
                return;
            }
            let (path, text) = pair.get(&pairs);
            damage.map_or_else(|| repo.remove(path), |damage| repo.write(path, format!("{text}{damage}")));
        }
        Edit::Visit(commit) => {
            repo.commit("leave");
            repo.git(&["branch", "-f", &format!("left-{serial}")]);
            let commits = repo.git(&["rev-list", "--all", "--topo-order"]);
            let commits: Vec<&str> = commits.lines().collect();
            repo.git(&["checkout", "-q", "--detach", commits[commit.index(commits.len())]]);
        }
        _ if sources.is_empty() => {}
        Edit::Body(file) => extend(file, "BODY"),
        Edit::Export(file) => extend(file, "Export"),
        Edit::Doc(file) => extend(file, "DOC"),
        Edit::Strip(file) => {
            let text = repo.read(file.get(&sources));
            let kept = text.lines().filter(|line| !line.contains("DOC") && !line.starts_with("import"));
            repo.write(file.get(&sources), kept.map(|line| format!("{line}\n")).collect::<String>());
        }
        Edit::Delete(file) => repo.remove(&sources[file.index(sources.len())]),
        Edit::Rename(file, dir) => {
            let (path, text) = (file.get(&sources), repo.read(file.get(&sources)));
            repo.remove(path);
            repo.write(format!("{dir}{}", path.rsplit('/').next().unwrap()), text);
        }
        Edit::DropCache => {}
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 16,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 40,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_repair_gives_the_bytes_of_a_fresh_init(
        steps in prop::collection::vec(step(), 4..9),
        is_lean in prop::bool::weighted(0.3),
    ) {
        let start = ["a/b/c/__init__.py", "a/b.rs", "a/b/util.py", "lib/lib.rs", "lib/util/a.go", "tests/test_a.py"];
        let repo = Repo::with(&start.map(|path| (path, source_for(path))));
        repo.write(".pi-map.toml", format!("lean = {is_lean}\n"));
        let repo = repo.mapped();
        for (serial, step) in steps.iter().enumerate() {
            let before = repo.pairs();
            step.edits.iter().for_each(|edit| apply(&repo, edit, serial));
            if step.commit_first {
                repo.commit("edit");
            }
            let report = repo.json(step.repair);
            prop_assert_eq!(repo.pairs(), repo.fresh_pairs(), "{:#}", report);
            if step.edits.iter().all(|edit| matches!(edit, Edit::Body(_) | Edit::DropCache)) {
                prop_assert_eq!(repo.pairs(), before);
            }
            if step.commit_after {
                repo.commit("repair");
            }
        }
    }
}

#[test]
fn broken_syntax_inside_a_python_body_changes_no_pair() {
    let source = "def first():\n    return 1\n\n\nLIMIT = 3\n\n\nclass Second:\n    pass\n";
    let repo = Repo::with(&[("shop/cart.py", source)]).mapped();
    let before = repo.pairs();
    for slip in ["return [1, (2", "return {'a", "if x\n        else else", "return 1)]"] {
        repo.write("shop/cart.py", source.replace("return 1", slip));
        // The graph reads whole files, and must leave the same facts behind.
        repo.ok(&["query", "lookup", "first"]);
        repo.ok(&["patch"]);
        assert_eq!(repo.pairs(), before, "{slip}");
    }
}
