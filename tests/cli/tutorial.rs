//! The tutorial's commands run, and print what the page says.

use crate::support::Repo;

const PAGE: &str = include_str!("../../docs/tutorial.md");

/// Runs a script, which must succeed, and returns both streams as a terminal shows them.
fn shell(repo: &Repo, script: &str) -> String {
    let script = format!("exec 2>&1\n{script}");
    repo.run(repo.command("sh").arg("-ec").arg(script)).success().stdout
}

#[test]
fn the_tutorial_prints_what_it_shows() {
    let repo = Repo::blank();
    for block in PAGE.split("```").skip(1).step_by(2) {
        let (kind, text) = block.split_once('\n').unwrap();
        if kind == "sh" {
            assert_eq!(shell(&repo, text), "");
            continue;
        }
        let mut transcript = String::new();
        for command in text.lines().filter_map(|line| line.strip_prefix("$ ")) {
            transcript += &format!("$ {command}\n{}", shell(&repo, command));
        }
        assert_eq!(transcript, text);
    }
    assert!(repo.has("shop/.pi-map.md"), "the page's commands were not found");
}
