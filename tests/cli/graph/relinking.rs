//! Whatever was added, removed or edited since a graph was cached, it comes out as a first run's does.

use std::fs;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use crate::support::{Repo, files_below};

/// Each path, and the texts that it may have. The first of each make a project whose imports all resolve.
type Project = &'static [(&'static str, &'static [&'static str])];

const PYTHON: Project = &[
    ("app.py", &["from shop import *\n\ndef main():\n    return vat(1), Cart().total()\n"]),
    ("pyproject.toml", &["[project]\nname = 'shop'\ndescription = 'Sells tea.'\n", "[project"]),
    ("src/shop/__init__.py", &["from .inner import *\n", "from .cart import Cart\n", ""]),
    ("src/shop/inner.py", &["from .tax import *\nfrom .cart import *\n", "from .cart import *\n"]),
    ("src/shop/cart.py", &["class Cart:\n    def total(self): pass\n", "class Cart: pass\n", "\0"]),
    ("src/shop/tax.py", &["def vat(n): pass\n", "def levy(): pass\ndef vat(n): pass\n"]),
    ("src/shop/tax/__init__.py", &["'''Adds what the state takes.'''\ndef vat(n): pass\n"]),
    ("tests/conftest.py", &["import pytest, shop\n@pytest.fixture\ndef cart():\n    return shop.Cart()\n"]),
    ("tests/test_cart.py", &["def test_total(cart):\n    assert cart.total()\n"]),
];

const C: Project = &[
    ("a/main.c", &["#include \"all.h\"\nint main(void) { return vat(1) + RATE; }\n"]),
    ("a/tax.h", &["#define RATE 1\n"]),
    ("b/tax.c", &["int vat(int n) { return n; }\n", "static int vat(int n) { return n; }\n"]),
    ("c/tax.c", &["#define RATE 3\nint vat(int n) { return 0; }\n"]),
    ("include/all.h", &["#include \"money.h\"\n", ""]),
    ("include/money.h", &["#include \"tax.h\"\n", "#include \"lib/tax.h\"\n"]),
    ("lib/tax.h", &["#define RATE 2\nint vat(int n);\n", "int vat(int n);\n"]),
];

const RUST: Project = &[
    ("Cargo.toml", &["[package]\nname = 'shop'\n", "[package]\nname = 'store'\n"]),
    ("src/cart.rs", &["pub struct Cart;\n", "pub struct Bag;\npub struct Cart;\n"]),
    (
        "src/lib.rs",
        &["mod cart;\nmod old;\nmod pick;\nmod total;\npub use cart::*;\n", "mod old;\npub use old::*;\n"],
    ),
    ("src/old.rs", &["pub struct Cart;\n"]),
    (
        "src/pick.rs",
        &["pub use crate::cart::*;\n", "pub use crate::old::*;\n", "pub use crate::old::Cart;\n"],
    ),
    ("src/total.rs", &["use crate::pick::Cart;\nimpl Cart {\n    pub fn total(&self) {}\n}\n"]),
    ("tests/cart.rs", &["fn check(cart: shop::Cart) {\n    cart.total();\n}\n"]),
];

const TYPESCRIPT: Project = &[
    ("app.ts", &["import { vat } from '@/index';\nimport { levy } from 'tax';\nvat();\nlevy();\n"]),
    ("lib/index.ts", &["export * from './tax';\n", "export * from '../src/tax';\n"]),
    ("lib/package.json", &[r#"{"name": "tax", "main": "index.ts"}"#, r#"{"name": "other"}"#]),
    ("lib/tax.ts", &["export function vat() {}\nexport function levy() {}\n"]),
    ("lib/tax/index.ts", &["export function vat() {}\n"]),
    ("package.json", &[r#"{"workspaces": ["lib"], "dependencies": {"tax": "*"}}"#]),
    ("src/index.ts", &["export * from './tax';\n"]),
    ("src/tax.ts", &["export function vat() {}\n", "export function levy() {}\n"]),
    (
        "tsconfig.json",
        &[
            r#"{"compilerOptions": {"paths": {"@/*": ["./src/*"]}}}"#,
            r#"{"compilerOptions": {"paths": {"@/*": ["./lib/*"]}}}"#,
        ],
    ),
];

const GO_AND_JAVA: Project = &[
    ("go.mod", &["module x.io/shop\n", "module x.io/store\n"]),
    ("main.go", &["package main\nimport \"x.io/shop/v2\"\nfunc main() { tax.Vat() }\n"]),
    ("v2/a.go", &["package tax\nfunc Vat() {}\n", "package levy\nfunc Vat() {}\n"]),
    ("v2/b.go", &["package tax\nfunc Duty() { Vat() }\n"]),
    (
        "src/main/java/io/App.java",
        &["package io;\nimport io.tax.*;\nclass App extends Rate { void go() { vat(); } }\n"],
    ),
    ("src/main/java/io/Rate.java", &["package io;\nclass Rate { void vat() {} }\n"]),
    ("src/main/java/io/tax/Rate.java", &["package io.tax;\npublic class Rate { void vat() {} }\n"]),
    ("README.md", &["See [the app](main.go) and [[Rate.java]].\n"]),
];

/// The records of a new snapshot.
fn records(repo: &Repo) -> String {
    let store = repo.home.join("store");
    repo.ok(&["scan", "--store", store.to_str().unwrap()]);
    let mut snapshots = files_below(&store);
    snapshots.retain(|path, _| path.extension().is_some_and(|it| it == "jsonl"));
    fs::remove_dir_all(store).unwrap();
    String::from_utf8(snapshots.into_values().next().unwrap()).unwrap()
}

/// Each change picks a path, and one of its texts or none. Several in one step stand for a pull.
fn check(project: Project, steps: &[Vec<(Index, Index)>]) -> Result<(), TestCaseError> {
    let files: Vec<(&str, &str)> = project.iter().map(|(path, texts)| (*path, texts[0])).collect();
    let repo = Repo::with(&files);
    records(&repo);
    for step in steps {
        for (path, text) in step {
            let (path, texts) = path.get(project);
            match texts.get(text.index(texts.len() + 1)) {
                Some(text) => repo.write(path, text),
                None if repo.has(path) => repo.remove(path),
                None => {}
            }
        }
        let warm = records(&repo);
        // The warm graph is put back, so that a fault can build up over many steps.
        let (cache, aside) = (repo.root.join(".git/pimap/cache"), repo.root.join(".git/aside"));
        fs::rename(&cache, &aside).unwrap();
        prop_assert_eq!(warm, records(&repo), "with {}", repo.status());
        fs::remove_dir_all(&cache).unwrap();
        fs::rename(aside, cache).unwrap();
    }
    Ok(())
}

fn steps() -> impl Strategy<Value = Vec<Vec<(Index, Index)>>> {
    prop::collection::vec(prop::collection::vec(any::<(Index, Index)>(), 1..3), 12)
}

fn config() -> ProptestConfig {
    let cases = std::env::var("PROPTEST_CASES").map_or(2, |count| count.parse().unwrap());
    let rng_seed = RngSeed::Fixed(1);
    ProptestConfig { cases, rng_seed, failure_persistence: None, max_shrink_iters: 20, ..Default::default() }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn in_python(steps in steps()) {
        check(PYTHON, &steps)?;
    }

    #[test]
    fn in_c(steps in steps()) {
        check(C, &steps)?;
    }

    #[test]
    fn in_rust(steps in steps()) {
        check(RUST, &steps)?;
    }

    #[test]
    fn in_typescript(steps in steps()) {
        check(TYPESCRIPT, &steps)?;
    }

    #[test]
    fn in_go_and_java(steps in steps()) {
        check(GO_AND_JAVA, &steps)?;
    }
}
