//! The command reference is the program's own help, and completions load.

use std::{env, fs};

use crate::support::Repo;

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/commands.md");

/// The help of `pimap PATH`, then that of each command below it.
fn describe(repo: &Repo, path: &[&str], page: &mut String) {
    let mut help = repo.ok(&[path, &["--help"]].concat());
    assert!(path.len() > 1 || help.contains("Examples:"), "{path:?} has no examples");
    if let Some(start) = help.find("Global options:").filter(|_| !path.is_empty()) {
        help.replace_range(start..help.find("Examples:").unwrap_or(help.len()), "");
    }
    let lines: Vec<&str> = help.trim_end().lines().map(str::trim_end).collect();
    *page +=
        &format!("\n## {}\n\n```text\n{}\n```\n", [&["pimap"], path].concat().join(" "), lines.join("\n"));
    let listed =
        lines.iter().skip_while(|line| **line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    for name in listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next()) {
        if !matches!(name, "" | "help") {
            describe(repo, &[path, &[name]].concat(), page);
        }
    }
}

#[test]
fn the_reference_matches_the_help() {
    let mut page = String::from(
        "# Commands\n\nThis page is generated from `pimap --help`. The global options apply to every command.\n",
    );
    describe(&Repo::blank(), &[], &mut page);
    if env::var("INSTA_UPDATE").is_ok_and(|mode| mode == "always") {
        fs::write(PAGE, &page).unwrap();
    }
    assert!(fs::read_to_string(PAGE).unwrap() == page, "run `INSTA_UPDATE=always cargo test reference`");
}

#[test]
fn completions_name_commands_and_flags() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = Repo::blank().ok(&["completions", shell]);
        assert!(script.contains("validate") && script.contains("dry-run"), "{shell}");
    }
}
