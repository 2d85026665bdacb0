//! What `init` writes, and that it stays within its budgets.

use insta::assert_snapshot;

use crate::support::{BINARY, Repo, strings};

#[test]
fn every_pair_of_a_mixed_repository() {
    let repo = Repo::fixture("shop");
    assert_snapshot!("init_output", repo.pimap(&["init"]));
    let pairs: Vec<String> = repo.pairs().iter().map(|(path, text)| format!("==== {path}\n{text}")).collect();
    assert_snapshot!("shop", pairs.concat());
    repo.ok(&["validate"]);
}

#[test]
fn init_is_safe_to_repeat_and_keeps_the_users_attributes() {
    let repo =
        Repo::with(&[(".gitattributes", "*.png binary\r\n"), (".pi-map.toml", "tag_cap = 1\n")]).mapped();
    assert!(repo.read(".gitattributes").starts_with("*.png binary\r\n\r\n# pimap: begin\r\n.pi-map.md "));
    assert_eq!(repo.read(".pi-map.toml"), "tag_cap = 1\n");
    assert_eq!(strings(&repo.json(&["init"])["written"]), [""; 0]);
    assert_eq!(repo.status(), "");
}

#[test]
fn a_dry_run_names_what_init_then_writes() {
    let repo = Repo::fixture("shop");
    let planned = repo.json(&["init", "--dry-run"]);
    assert_eq!(repo.status(), "");
    assert_eq!(planned["written"], repo.json(&["init"])["written"]);
}

#[test]
fn the_bytes_depend_on_neither_path_nor_threads_nor_locale() {
    let repo = Repo::fixture("shop");
    let clone = repo.clone_with(&[]);
    repo.ok(&["init"]);
    clone
        .run(clone.command(BINARY).arg("init").env("RAYON_NUM_THREADS", "1").env("LC_ALL", "tr_TR.UTF-8"))
        .success();
    assert_eq!(repo.pairs(), clone.pairs());
}

#[test]
fn an_empty_repository_gets_a_root_pair() {
    let repo = Repo::new();
    repo.ok(&["init"]);
    assert_eq!(repo.pairs().keys().collect::<Vec<_>>(), [".pi-map.index.md", ".pi-map.md"]);
    repo.ok(&["validate"]);
}

#[test]
fn a_crowded_map_drops_symbols_before_names_and_says_so() {
    let repo = Repo::new();
    for file in 0..200 {
        let functions: String = (0..20).map(|n| format!("def operation_{file}_{n}(): pass\n")).collect();
        repo.write(
            format!("big/unit{file:03}.py"),
            format!("\"\"\"Handles shipment {file}.\"\"\"\n{functions}"),
        );
    }
    repo.ok(&["init"]);
    assert!(repo.read("big/.pi-map.md").len() <= 24_000);
    assert_eq!(repo.section("big/.pi-map.md", "files").matches("Handles shipment").count(), 200);
    assert!(repo.section("big/.pi-map.md", "symbols").ends_with("- … more symbols: `pimap explain big`"));
    assert!(repo.ok(&["explain", "big"]).contains("fn operation_199_19"));
}

#[test]
fn very_wide_directories_fit_their_budgets() {
    let repo = Repo::new();
    for n in 0..700 {
        repo.write(format!("wide/driver_with_a_long_name_{n:04}.zig"), "");
        repo.write(format!("component-number-{n:04}/a.zig"), "");
    }
    repo.ok(&["init"]);
    assert!(repo.read(".pi-map.index.md").len() <= 5_000);
    assert!(repo.section(".pi-map.index.md", "children").ends_with("- … more: `pimap explain .`"));
    assert!(repo.read("wide/.pi-map.index.md").len() <= 8_000);
    assert!(
        repo.section("wide/.pi-map.index.md", "files")
            .starts_with("- `driver_*.zig` with_a_long_name_0000, ")
    );
}

#[test]
fn a_map_that_drops_its_summaries_says_so() {
    let repo = Repo::new();
    (0..500).for_each(|n| {
        repo.write(
            format!("notes/meeting-number-{n}.md"),
            "We agreed on the budget for the harvest of next year.\n",
        )
    });
    assert!(
        repo.mapped().section("notes/.pi-map.md", "files").ends_with("- … summaries: `pimap explain notes`")
    );
}

#[test]
fn past_twelve_children_the_link_pattern_is_stated_once() {
    let repo = Repo::new();
    (0..13).for_each(|n| repo.write(format!("src/m{n}/a.py"), "x = 1\n"));
    repo.ok(&["init"]);
    let children = repo.section("src/.pi-map.index.md", "children");
    assert!(children.starts_with("Unless folded, each has `src/NAME/.pi-map.index.md`"));
    assert!(!children.contains("  index:"));
}

#[test]
fn clean_removes_only_what_pimap_wrote() {
    let repo = Repo::fixture("shop").mapped();
    let copy = repo.read("src/.pi-map.md");
    repo.write("tests/fixtures/.pi-map.md", &copy);
    repo.write("docs/.pi-map.md", "My own notes.\n");
    let before = repo.pairs();
    repo.ok(&["clean", "--dry-run"]);
    assert_eq!(repo.pairs(), before);
    repo.ok(&["clean"]);
    assert_eq!(repo.pairs().keys().collect::<Vec<_>>(), ["docs/.pi-map.md", "tests/fixtures/.pi-map.md"]);
    assert!(!repo.has(".git/pimap/cache") && repo.has(".pi-map.toml"));
}
