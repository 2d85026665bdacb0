//! `pimap tree`.

use insta::assert_snapshot;
use serde_json::Value;

use crate::support::Repo;

fn vault() -> Repo {
    let repo = Repo::with(&[
        ("README.md", "# Notes\n\nEverything I know about bread and Spanish.\n"),
        ("areas/health/workout.md", "Strength training three times a week.\n"),
        ("projects/Bakery/costs.md", "Flour, rent and ovens for the first year.\n"),
        ("projects/Bakery/recipes/rye.md", "A dense loaf that needs two days.\n"),
        ("projects/Bakery/recipes/spelt.md", "A quick loaf for weekday mornings.\n"),
        ("projects/app/design.md", "Offline first, with a queue of pending edits.\n"),
        ("projects/app/logo.png", "\0PNG"),
        ("projects/app/Thumbs.db", "\0"),
        ("projects/empty/.gitkeep", ""),
        (".obsidian/app.json", "{}"),
        (".DS_Store", "\0"),
    ]);
    let roles = "[roles]\n\".\" = \"My second brain.\"\n\"projects/app\" = \"A shopping list for phones.\"\n";
    repo.write(".pi-map.toml", roles);
    repo.commit("roles");
    repo
}

fn paths(tree: &Value) -> Vec<&str> {
    tree["entries"].as_array().unwrap().iter().map(|entry| entry["path"].as_str().unwrap()).collect()
}

fn commit_now(repo: &Repo, message: &str) {
    repo.git(&["add", "-A"]);
    repo.run(repo.command("git").env_remove("GIT_COMMITTER_DATE").args(["commit", "-qm", message])).success();
}

/// A vault last touched long ago, whatever the clock says.
fn old_vault() -> Repo {
    let repo = vault();
    let mut amend = repo.command("git");
    amend.env("GIT_COMMITTER_DATE", "2001-01-01T00:00:00Z").args(["commit", "-q", "--amend", "--no-edit"]);
    repo.run(&mut amend).success();
    repo
}

#[test]
fn the_tree_is_sorted_and_summarised_and_leaves_out_hidden_files() {
    let repo = vault();
    let before_init = repo.pimap(&["tree"]);
    assert_snapshot!(before_init);
    assert_eq!(repo.mapped().ok(&["tree"]), before_init.stdout);
}

#[test]
fn a_directory_and_a_depth_narrow_it() {
    let repo = vault();
    let tree = repo.json(&["tree", "projects", "--depth", "1"]);
    assert_eq!(paths(&tree), ["projects", "projects/app", "projects/Bakery"]);
    assert_eq!(tree["entries"][2]["files"], 3);
    assert_eq!(paths(&repo.json(&["tree", ".obsidian"])), [".obsidian", ".obsidian/app.json"]);
    assert_eq!(repo.ok(&["-C", "projects", "tree", "app"]), repo.ok(&["tree", "projects/app"]));
}

#[test]
fn a_budget_is_never_passed_and_keeps_the_top_level_longest() {
    let repo = vault();
    let whole = repo.json(&["tree"])["tokens"].as_u64().unwrap();
    for budget in (1..whole + 9).step_by(9) {
        let run = repo.pimap(&["tree", "--json", "--budget", &budget.to_string()]).success();
        let tree: Value = serde_json::from_str(&run.stdout).unwrap();
        assert!(tree["tokens"].as_u64().unwrap() <= budget, "{run}");
        assert_eq!(tree["truncated"], budget < whole, "{run}");
        let has_top_level = ["areas", "projects"].iter().all(|area| paths(&tree).contains(area));
        assert_eq!(run.stderr.contains("too small"), !has_top_level, "{run}");
        assert!(has_top_level || budget < 45 && !paths(&tree).concat().contains('/'), "{run}");
    }
}

#[test]
fn a_huge_directory_does_not_starve_its_neighbours() {
    let repo = Repo::new();
    (0..300).for_each(|day| repo.write(format!("daily/{day:03}.md"), ""));
    repo.write("work/clients/acme.md", "");
    repo.write("work/plan.md", "");
    let tree = repo.ok(&["tree", "--budget", "450"]);
    assert!(tree.contains("acme.md") && tree.contains(" more files\n"), "{tree}");
}

#[test]
fn a_chain_of_lone_directories_takes_one_line() {
    let repo = Repo::with(&[("java/com/example/shop/Cart.java", ""), ("pom.txt", "")]);
    assert!(repo.ok(&["tree"]).contains("\n│   └── com/example/shop/ (1 file)"));
    let paths_at = |depth| paths(&repo.json(&["tree", "--depth", depth])).join(" ");
    assert_eq!(paths_at("3"), ". java java/com/example pom.txt");
    assert_eq!(paths_at("1"), ". java pom.txt");
}

#[test]
fn settings_are_defaults_that_flags_override() {
    let repo = vault();
    repo.write(".pi-map.toml", "[tree]\ndepth = 1\nsummary_length = 0\nhide = \"areas/\"\n");
    assert_snapshot!(repo.ok(&["tree"]));
    assert!(repo.ok(&["tree", "--depth", "9"]).contains("rye.md"));
    assert!(repo.ok(&["tree", "areas/health"]).contains("workout.md"));
    repo.write(".pi-map.toml", "[tree]\nbudget = 60\n");
    assert_eq!(repo.json(&["tree"])["truncated"], true);
    assert_eq!(repo.json(&["tree", "--budget", "9000"])["truncated"], false);
}

#[test]
fn recent_shows_what_was_committed_lately_or_not_yet() {
    let repo = old_vault();
    assert_eq!(paths(&repo.json(&["tree", "--recent", "7d"])), ["."]);
    repo.write("areas/health/workout.md", "Running, until the knee heals.\n");
    commit_now(&repo, "run");
    repo.write("todo.md", "Buy flour.\n");
    let expected = [".", "areas", "areas/health", "areas/health/workout.md", "todo.md"];
    assert_eq!(paths(&repo.json(&["tree", "--recent", "7d"])), expected);

    let shallow = repo.clone_with(&["--depth", "1"]).pimap(&["tree", "--recent", "1w"]).success();
    assert!(shallow.stderr.contains("git fetch --unshallow"), "{shallow}");
}

#[test]
fn a_revision_is_shown_without_a_checkout() {
    let repo = vault();
    let committed = repo.ok(&["tree"]);
    repo.remove("projects");
    assert_eq!(repo.ok(&["tree", "--rev", "HEAD"]), committed);
}

#[test]
fn an_empty_repository_has_an_empty_tree() {
    assert_eq!(Repo::new().ok(&["tree", "--recent", "1d"]), "./ (0 files)\n");
}

#[test]
#[cfg(unix)]
fn names_and_sentences_stay_on_one_short_line() {
    let repo = Repo::with(&[("a\nb.md", &format!("\x1b[31mRed {}end.\n", "and long ".repeat(60)))]);
    let tree = repo.json(&["tree"]);
    let lines: Vec<&str> = tree["text"].as_str().unwrap().lines().collect();
    assert!(lines.len() == 2 && lines[1].starts_with("└── \"a\\nb.md\""), "{lines:?}");
    assert!(!lines[1].contains('\x1b') && lines[1].chars().count() <= 220, "{lines:?}");
}

#[test]
fn bad_arguments_are_explained() {
    let repo = vault();
    let cases = [&["nowhere"][..], &["README.md"], &["--recent", "soon"], &["--budget", "0"]];
    let runs: Vec<String> =
        cases.iter().map(|args| repo.pimap(&[&["tree"], *args].concat()).to_string()).collect();
    assert_snapshot!(runs.join("\n"));
}
