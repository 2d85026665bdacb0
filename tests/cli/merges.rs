//! Merges, rebases and their relatives, with and without the union driver.

use crate::hooks::{PAY, PAY_MAP, assert_head_is_valid, export, hooked, try_git};
use crate::support::Repo;

/// Commits one change on `side` and another on `main`, which stays checked out.
fn diverged(on_side: impl Fn(&Repo), on_main: impl Fn(&Repo)) -> Repo {
    let repo = hooked();
    repo.git(&["switch", "-qc", "side"]);
    on_side(&repo);
    repo.commit("side");
    repo.git(&["switch", "-q", "main"]);
    on_main(&repo);
    repo.commit("main");
    repo
}

/// Each side adds a file, and the two sort next to each other.
fn neighbours() -> Repo {
    diverged(
        |repo| repo.write("src/pay/card.rs", "//! Takes cards.\n"),
        |repo| repo.write("src/pay/cash.rs", "//! Takes cash.\n"),
    )
}

/// As on a hosting service.
fn without_the_driver(repo: Repo) -> Repo {
    repo.write(".git/info/attributes", ".pi-map*.md merge=text\n");
    repo
}

fn unmerged(repo: &Repo) -> String {
    repo.git(&["diff", "--name-only", "--diff-filter=U"])
}

#[test]
fn pairs_are_generated_union_merged_and_lf() {
    let attributes = hooked().git(&["check-attr", "--all", PAY_MAP, ".pi-map.index.md"]);
    for expected in ["linguist-generated: set", "merge: union", "eol: lf"] {
        assert_eq!(attributes.matches(expected).count(), 2, "{attributes}");
    }
}

#[test]
fn changes_in_different_directories_merge_to_valid_pairs_with_no_driver() {
    let repo = diverged(|repo| export(repo, PAY, "refund"), |repo| repo.write("src/cart/tax.rs", ""));
    let repo = without_the_driver(repo);
    repo.git(&["merge", "-q", "side"]);
    assert_head_is_valid(&repo);
}

#[test]
fn what_union_leaves_is_found_by_validate_and_healed_by_the_next_commit() {
    for join in ["merge", "rebase", "cherry-pick"] {
        let repo = diverged(
            |repo| ["a", "c"].iter().for_each(|name| repo.write(format!("src/pay/{name}.rs"), "")),
            |repo| repo.write("src/pay/b.rs", ""),
        );
        repo.git(&[join, "side"]);
        assert_eq!((repo.status().as_str(), repo.pimap(&["validate"]).code), ("", 1), "{join}");
        repo.edit("src/cart/mod.rs", "1", "2");
        repo.commit("a body edit elsewhere");
        assert_head_is_valid(&repo);
    }
}

#[test]
fn a_revert_that_leaves_a_directory_without_its_pair_is_healed_by_the_next_commit() {
    let repo = hooked();
    for name in ["label", "rate"] {
        repo.write(format!("src/ship/{name}.rs"), "");
        repo.commit(name);
    }
    try_git(&repo, &["revert", "HEAD~1"]);
    repo.ok(&["validate", "--fix"]);
    assert_eq!(unmerged(&repo), "");
    repo.git(&["commit", "-qm", "revert"]);
    assert_head_is_valid(&repo);
}

#[test]
fn every_repair_resolves_conflicted_pairs_so_that_git_can_continue() {
    for join in ["merge", "rebase", "cherry-pick"] {
        for repair in [&["validate", "--fix"][..], &["patch"], &["patch", "--staged"]] {
            let repo = without_the_driver(neighbours());
            assert_eq!(try_git(&repo, &[join, "side"]).code, 1);
            assert!(repo.pimap(&["validate"]).stdout.contains("src/pay/.pi-map.md: conflict"));
            repo.ok(repair);
            repo.git(&[join, "--continue"]);
            assert_eq!(repo.status(), "", "{join} {repair:?}");
            assert_head_is_valid(&repo);
        }
    }
}

#[test]
fn modify_delete_is_resolved_from_either_side_and_keeps_a_directory_that_gained_a_file() {
    for (join, repair) in [("merge", "--fix"), ("rebase", "--fix"), ("merge", "--staged")] {
        let repo = diverged(|repo| repo.remove("docs/guide.md"), |repo| repo.write("docs/faq.md", "# FAQ\n"));
        assert_eq!(try_git(&repo, &[join, "side"]).code, 1);
        repo.ok(&[if repair == "--fix" { "validate" } else { "patch" }, repair]);
        repo.git(&[join, "--continue"]);
        assert_eq!((repo.status(), repo.pairs()), (String::new(), repo.fresh_pairs()));
    }
}

#[test]
fn modify_delete_removes_the_pair_of_a_directory_that_is_gone() {
    let repo = diverged(|repo| repo.remove(PAY), |repo| export(repo, PAY, "refund"));
    assert_eq!(try_git(&repo, &["merge", "side"]).code, 1);
    repo.git(&["rm", "-q", PAY]);
    repo.ok(&["validate", "--fix"]);
    assert_eq!((unmerged(&repo).as_str(), repo.has("src/pay")), ("", false));
    repo.git(&["commit", "-q", "--no-verify", "--no-edit"]);
    assert_head_is_valid(&repo);
}

#[test]
fn a_directory_added_on_both_sides_is_resolved() {
    let repo = diverged(|repo| repo.write("src/ship/a.rs", ""), |repo| repo.write("src/ship/b.rs", ""));
    let repo = without_the_driver(repo);
    assert_eq!(try_git(&repo, &["merge", "side"]).code, 1);
    repo.ok(&["validate", "--fix"]);
    repo.git(&["commit", "-q", "--no-verify", "--no-edit"]);
    assert_head_is_valid(&repo);
}

#[test]
fn a_directory_renamed_two_ways_is_resolved() {
    let rename = |to: &'static str| move |repo: &Repo| drop(repo.git(&["mv", "docs", to]));
    let repo = without_the_driver(diverged(rename("manual"), rename("handbook")));
    assert_eq!(try_git(&repo, &["merge", "side"]).code, 1);
    repo.git(&["rm", "-q", "docs/guide.md", "manual/guide.md"]);
    repo.git(&["add", "handbook/guide.md"]);
    repo.ok(&["validate", "--fix"]);
    assert_eq!(unmerged(&repo), "");
    repo.git(&["commit", "-q", "--no-verify", "--no-edit"]);
    assert_eq!(repo.status(), "");
    assert_head_is_valid(&repo);
}

#[test]
fn a_pair_deleted_by_hand_during_a_conflict_is_resolved() {
    let repo = diverged(|repo| repo.remove(PAY), |repo| export(repo, PAY, "refund"));
    assert_eq!(try_git(&repo, &["merge", "side"]).code, 1);
    repo.git(&["rm", "-q", PAY]);
    repo.remove("src/pay");
    repo.ok(&["validate", "--fix"]);
    assert_eq!(unmerged(&repo), "");
}

#[test]
fn other_conflicts_are_left_alone_and_the_merge_commit_is_right() {
    let repo = diverged(|repo| export(repo, PAY, "refund"), |repo| export(repo, PAY, "reject"));
    let repo = without_the_driver(repo);
    assert_eq!(try_git(&repo, &["merge", "side"]).code, 1);
    let (source, stages) = (repo.read(PAY), repo.git(&["ls-files", "--stage", PAY]));
    repo.ok(&["validate", "--fix"]);
    assert_eq!(unmerged(&repo), "src/pay/mod.rs\n");
    assert_eq!((repo.read(PAY), repo.git(&["ls-files", "--stage", PAY])), (source, stages));

    repo.git(&["checkout", "-q", "--theirs", PAY]);
    repo.git(&["commit", "-qa", "--no-edit"]);
    assert_eq!(repo.status(), "");
    assert_head_is_valid(&repo);
}

#[test]
fn a_repair_that_reaches_beyond_the_conflict_does_not_block_a_rebase() {
    let repo = diverged(
        |repo| ["src/pay/card.rs", "src/cart/tax.rs"].iter().for_each(|path| repo.write(path, "")),
        |repo| repo.write("src/pay/cash.rs", ""),
    );
    repo.edit("docs/guide.md", "ring up", "void");
    repo.git(&["commit", "-qa", "--amend", "--no-edit", "--no-verify"]);
    let repo = without_the_driver(repo);
    assert_eq!(try_git(&repo, &["rebase", "side"]).code, 1);
    repo.ok(&["validate", "--fix"]);
    repo.git(&["rebase", "--continue"]);
    assert_head_is_valid(&repo);
}

#[test]
fn the_hooks_do_not_disturb_a_rebase_of_several_commits() {
    let repo = neighbours();
    for name in ["refund", "void", "audit"] {
        export(&repo, PAY, name);
        repo.git(&["commit", "-qm", name, PAY]);
    }
    repo.git(&["rebase", "-q", "side"]);
    assert_eq!(repo.status(), "");
    assert_eq!(repo.git(&["rev-list", "--count", "side..HEAD"]), "4\n");
}

#[test]
fn a_repair_in_mid_merge_lets_git_continue_or_abort() {
    let conflicted = |operation: &str| {
        let repo = Repo::with(&[("app/views.py", "def index(): pass\n")]).mapped();
        for (branch, name) in [("side", "left"), ("main", "right")] {
            repo.git(&["checkout", "-q", "-B", branch, "main"]);
            repo.write("app/views.py", format!("def index(): pass\ndef {name}(): pass\n"));
            repo.ok(&["patch"]);
            repo.commit(name);
        }
        assert_eq!(repo.run(repo.command("git").args([operation, "side"])).code, 1);
        repo.git(&["checkout", "--theirs", "app/views.py"]);
        repo.git(&["add", "app/views.py"]);
        repo.write("scratch/plan.md", "# Plan\n\nNobody else may read this yet.\n");
        assert!(repo.ok(&["validate", "--fix"]).contains("app/.pi-map.md"));
        assert!(!repo.git(&["diff", "--cached"]).contains("scratch"));
        repo.remove("scratch");
        repo
    };
    for operation in ["merge", "rebase"] {
        for ending in ["--continue", "--abort"] {
            let repo = conflicted(operation);
            repo.git(&[operation, ending]);
            assert_eq!(repo.status(), "");
            repo.ok(&["validate"]);
        }
    }
}
