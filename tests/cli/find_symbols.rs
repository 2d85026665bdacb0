//! `pimap find --symbols`, and what a task is taken to name.

use insta::assert_snapshot;
use serde_json::Value;

use crate::support::{Repo, strings};

const CART: &str = r#"from shop.tax import levy


class Cart:
    def __init__(self, items):
        self.items = items

    def total(self, region):
        """The price to pay."""
        net = sum(item.price for item in self.items)
        return net + levy(net, region)

    def clear(self):
        self.items = []


def good(item):
    # Thanks to the supplier, this looks good.
    return item.price > 0
"#;

const TAX: &str = r#"RATES = {"north": 0.2}


def levy(amount, area):
    return amount * RATES[area]


def exempt(amount, area):
    return amount * RATES[area] == 0
"#;

fn project() -> Repo {
    Repo::with(&[
        ("shop/__init__.py", ""),
        ("shop/cart.py", CART),
        ("shop/tax.py", TAX),
        ("shop/invoice.py", "class Invoice:\n    def total(self):\n        return self.sum\n"),
        ("shop/auth.py", "def check_auth(token):\n    return token\n"),
        ("shop/database.py", "def open_connection(url):\n    return url\n"),
    ])
}

fn names(repo: &Repo, task: &str, keep: impl Fn(&Value) -> bool) -> Vec<String> {
    let answer = repo.json(&["find", "--symbols", "--limit", "20", task]);
    let hits = answer["hits"].as_array().unwrap().iter().filter(|hit| keep(hit));
    hits.map(|hit| hit["name"].as_str().unwrap().to_owned()).collect()
}

fn first(repo: &Repo, task: &str) -> String {
    names(repo, task, |_| true).remove(0)
}

#[test]
fn a_hit_is_a_definition_with_its_lines() {
    let repo = project();
    let runs = [
        repo.pimap(&["find", "--symbols", "--limit", "1", "Cart.total is too high"]),
        repo.pimap(&["find", "--symbols", "zebra"]),
        repo.pimap(&["find", "--symbols", "--maps-only", "cart"]),
    ];
    assert_snapshot!(runs.map(|run| run.to_string()).join("\n"));
    let hit = &repo.json(&["find", "--symbols", "the price to pay"])["hits"][0];
    let fields = ["path", "name", "kind", "line", "end_line"].map(|field| hit[field].to_string());
    assert_eq!(fields.join(" "), r#""shop/cart.py" "Cart.total" "method" 8 11"#);
}

#[test]
fn a_name_alone_finds_what_is_called_that() {
    let repo = project();
    for (task, name) in [("Cart", "Cart"), ("invoice total", "Invoice.total"), ("RATES", "RATES")] {
        assert_eq!(first(&repo, task), name, "{task}");
    }
}

#[test]
fn an_exact_name_leads_however_often_others_use_its_word() {
    let repo = project();
    repo.write("shop/kinds.py", "class Match:\n    pass\n");
    let busy = "def matched(match):\n    \"\"\"Match a match.\"\"\"\n    return Match(match.match)\n";
    (0..6).for_each(|n| repo.write(format!("shop/match_{n}.py"), busy));
    assert_eq!(first(&repo, "Match"), "Match");
}

#[test]
fn a_stack_frame_finds_its_function_even_at_another_line() {
    let task = "KeyError: 'south'\n  File \"/srv/shop/tax.py\", line 70, in exempt\n";
    assert_eq!(first(&project(), task), "exempt");
}

#[test]
fn evidence_spreads_to_a_callee_that_shares_no_word_with_the_task() {
    let repo = project();
    let answer = repo.json(&["find", "--symbols", "--limit", "20", "Cart.total has the wrong tax"]);
    let hits = answer["hits"].as_array().unwrap();
    let levy = hits.iter().find(|hit| hit["name"] == "levy").unwrap();
    assert!(strings(&levy["why"]).contains(&"called from likely code"), "{levy}");
    assert!(hits.iter().all(|hit| hit["name"] != "exempt"));
}

#[test]
fn an_abbreviation_and_its_word_find_each_other() {
    let repo = project();
    assert_eq!(first(&repo, "authentication"), "check_auth");
    assert_eq!(first(&repo, "db conn"), "open_connection");
}

#[test]
fn an_ordinary_word_is_not_a_name() {
    let repo = project();
    let cases: [(&str, &[&str]); 7] = [
        ("the total is not clear, and the levy is wrong", &[]),
        ("`levy` is wrong", &["levy"]),
        ("levy() is wrong", &["levy"]),
        ("levy", &["levy"]),
        ("Cart.total is wrong", &["Cart.total"]),
        ("an empty Invoice breaks check_auth", &["Invoice", "check_auth"]),
        ("the tax is wrong\n```\nopen_connection(url)\n```", &[]),
    ];
    for (task, expected) in cases {
        let mut named = names(&repo, task, |hit| hit["named"] == true);
        named.sort();
        assert_eq!(named, expected, "{task}");
    }
}

#[test]
fn chatter_matches_nothing_well() {
    let repo = project();
    let matches_well = |task: &str| repo.json(&["find", task])["searched"]["matches_well"] == true;
    for task in
        ["thanks, looks good", "good", "OK, commit that and run the tests", "what is the capital of Peru?"]
    {
        assert!(!matches_well(task), "{task}");
    }
    for task in
        ["fix the cart total", "the tax rates of an area", "thanks, now rename `good`", "tidy shop/tax.py"]
    {
        assert!(matches_well(task), "{task}");
    }
}

#[test]
fn the_comments_of_an_issue_template_are_not_searched() {
    assert_eq!(first(&project(), "<!-- Give the Cart.total\nof your order -->\nlevy"), "levy");
}
