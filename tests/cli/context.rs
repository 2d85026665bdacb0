//! `pimap context`.

use insta::assert_snapshot;

use crate::support::Repo;

fn headings(text: &str) -> Vec<&str> {
    text.lines().filter(|line| line.starts_with("# ")).collect()
}

#[test]
fn by_default_it_is_the_protocol_and_the_root_index_of_the_present_source() {
    let repo = Repo::fixture("shop").mapped();
    repo.edit("src/main.rs", "Starts the till", "Opens the shop");
    assert_snapshot!(repo.ok(&["context"]));
}

#[test]
fn the_parts_come_in_order() {
    let repo = Repo::fixture("shop");
    repo.write("AGENTS.md", "# House rules\n\nBe kind 🦀\n");
    repo.ok(&["mem", "init"]);
    repo.ok(&["mem", "new", "Add refunds"]);
    let text = repo.ok(&["context", "--view", "tree", "--with-agents-md", "discount", "threshold"]);
    let expected = [
        "# Repository maps (Tier 0)",
        "# House rules",
        "# Current Brain Map",
        "# Open tasks",
        "# Likely files for this task",
    ];
    assert_eq!(headings(&text), expected);
    assert!(
        text.contains("- Add refunds (.claude-memory/tasks/add-refunds.md)")
            && text.contains("src/cart/discount.rs")
    );
    assert!(text.contains("not written yet") && !text.contains('🦀'));
}

#[test]
fn it_fits_its_budget_and_keeps_every_part() {
    let repo = Repo::new();
    repo.write("AGENTS.md", format!("# Rules\n{}", "Always do the careful thing first.\n".repeat(900)));
    for n in 0..300 {
        repo.write(format!("area{}/note{n}.md", n % 40), "Notes on how the harvest was gathered and sold.\n");
    }
    for view in ["index", "tree"] {
        let args = ["context", "harvest", "--with-agents-md", "--view", view];
        let text = repo.ok(&args);
        assert!(text.encode_utf16().count() <= 10_000 && headings(&text).len() == 4, "{text}");
        for budget in [400, 1500, 20_000] {
            let context = repo.json(&[&args[..], &["--budget", &budget.to_string()]].concat());
            assert!(context["tokens"].as_u64().unwrap() <= budget, "{context}");
        }
    }
    let run = repo.pimap(&["context", "--budget", "20"]);
    assert!(run.code == 2 && run.stderr.contains("give at least"), "{run}");
}

#[test]
fn a_part_with_no_room_at_all_is_named() {
    let repo = Repo::fixture("shop").mapped();
    let refusal = repo.pimap(&["context", "--budget", "1"]).stderr;
    let least = refusal.split(' ').rfind(|word| word.parse::<usize>().is_ok()).unwrap();
    let notes = repo.pimap(&["context", "--budget", least, "vat"]).stderr;
    assert!(
        notes.contains("no room for the map") && notes.contains("no room for the task's files"),
        "{notes}"
    );
}
