//! Calls through bases and interfaces, chains of calls, and relinking after an edit.

use insta::assert_snapshot;
use proptest::prelude::*;
use proptest::strategy::ValueTree;

use super::{body, group, query};
use crate::support::Repo;

const STORES: &[(&str, &str)] = &[
    ("store.py", "class Store:\n    def save(self, item): ...\n"),
    (
        "disk.py",
        "from store import Store\n\n\ndef flush(): ...\n\n\nclass Disk(Store):\n    def save(self, item):\n        super().save(item)\n        flush()\n",
    ),
    ("cloud.py", "from store import Store\n\n\nclass Cloud(Store):\n    def save(self, item): ...\n"),
    ("orders.py", "from store import Store\n\n\ndef place(store: Store):\n    store.save(1)\n"),
    ("backup.py", "from cloud import Cloud\n\n\ndef copy():\n    Cloud().save(2)\n"),
    ("main.py", "from disk import Disk\nfrom orders import place\n\n\ndef main():\n    place(Disk())\n"),
];

#[test]
fn inheritance_is_followed_both_ways_but_not_sideways() {
    let repo = Repo::with(STORES);
    assert_snapshot!(body(&repo, &["consumers", "Disk.save"]) + &body(&repo, &["consumers", "Store.save"]));
    assert_eq!(group(&query(&repo, &["consumers", "Disk.save"]), "through"), ["orders.py"]);
    assert_eq!(group(&query(&repo, &["lookup", "Disk"]), "base"), ["store.py"]);
}

#[test]
fn a_chain_of_calls_goes_through_an_interface() {
    let repo = Repo::with(STORES);
    assert_snapshot!(body(&repo, &["path", "main", "flush"]) + &body(&repo, &["path", "flush", "main"]));
    let answer = query(&repo, &["path", "main", "flush"]);
    let lines: Vec<_> =
        answer["relations"].as_array().unwrap().iter().map(|call| &call["evidence"]["lines"][0]).collect();
    assert_eq!(lines, [6, 5, 8, 10]);
    assert_eq!(query(&repo, &["path", "main", "nothing"])["scope"]["request"]["found"], false);
    assert_eq!(repo.pimap(&["query", "path", "main"]).code, 2);
}

#[test]
fn development_dependencies_are_marked_and_not_passed_on() {
    let package =
        |name: &str, lists: &str| format!("[package]\nname = \"{name}\"\nversion = \"0.1.0\"\n{lists}");
    let repo = Repo::with(&[
        ("Cargo.toml", "[workspace]\nmembers = [\"web\", \"kernel\"]\n"),
        ("web/Cargo.toml", &package("web", "[dependencies]\nkernel = { path = \"../kernel\" }\n")),
        (
            "kernel/Cargo.toml",
            &package("kernel", "[dev-dependencies]\nweb = { path = \"../web\" }\ninsta = \"1\"\n"),
        ),
    ]);
    let of_kernel = body(&repo, &["deps", "package:kernel"]);
    assert!(
        of_kernel.contains("web, for development only") && of_kernel.contains("insta (development)"),
        "{of_kernel}"
    );
    assert!(!body(&repo, &["deps", "package:web", "--depth", "3"]).contains("insta"));
}

#[test]
fn edits_in_any_order_give_the_graph_of_a_fresh_run() {
    const VERSIONS: &[(&str, &str)] = &[
        ("store.py", "class Store:\n    def load(self): ...\n    def save(self, item): ...\n"),
        ("store.py", "class Store:\n    def put(self, item): ...\n"),
        ("store.py", "from cloud import Cloud as Store\n"),
        ("store.py", "from disk import *\n"),
        ("cloud.py", "class Cloud:\n    def save(self, item): ...\n"),
        ("cloud.py", "from disk import Disk\n\n\ndef Cloud():\n    return Disk()\n"),
        ("disk.py", "from cloud import Cloud\n\n\nclass Disk(Cloud): ...\n"),
        ("disk.py", "def (:\n"),
        ("orders.py", "def place(store):\n    store.save(1)\n    store.put(2)\n"),
    ];
    let versions: Vec<_> = VERSIONS.iter().chain(STORES).copied().collect();
    let steps = prop::collection::vec(prop::sample::select(versions), 30);
    let repo = Repo::with(STORES);
    let graph = || {
        let stored = super::scan(&repo, &[]);
        let text = repo.read(&stored);
        repo.remove(".git/pimap/snapshots");
        text
    };
    graph();
    for (path, text) in
        steps.new_tree(&mut proptest::test_runner::TestRunner::deterministic()).unwrap().current()
    {
        repo.write(path, text);
        let warm = graph();
        repo.remove(".git/pimap/cache");
        assert_eq!(warm, graph(), "after writing {text:?} to {path}");
    }
}

#[test]
fn a_type_that_may_be_its_own_base_still_has_the_members_of_the_other() {
    let repo = Repo::with(&[
        (
            "a.js",
            "class B { total() {} }\nclass A extends (x ? A : B) {}\nnew A().total();\nnew A().lost();\n",
        ),
        ("b.ts", "class B { sum() {} }\ntype A = (A | B) & { n: number };\nfunction f(a: A) { a.sum(); }\n"),
        ("c.py", "class B:\n    def count(self): pass\nclass A(A if x else B): pass\nA().count()\n"),
    ]);
    for (method, user) in [("total", "a.js:3"), ("sum", "b.ts:3"), ("count", "c.py:4")] {
        let answer = repo.ok(&["show", method]);
        assert!(answer.contains(user), "{answer}");
    }
}
