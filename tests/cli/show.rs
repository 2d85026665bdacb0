//! `pimap show`.

use insta::assert_snapshot;
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use serde_json::json;

use crate::support::{Repo, strings};

pub const SHOP: &[(&str, &str)] = &[
    ("pyproject.toml", "[project]\nname = \"shop\"\n[tool.pytest.ini_options]\n"),
    ("shop/__init__.py", ""),
    (
        "shop/cart.py",
        r#"from .tax import vat

LIMIT = 20


class Cart:
    # The price with tax.
    @audited
    def total(self, region):
        net = self._sum()
        return net + vat(net, region)

    def _sum(self):
        return sum(self.prices)
"#,
    ),
    (
        "shop/gift.py",
        "from .cart import Cart\n\n\nclass GiftCart(Cart):\n    def total(self, region):\n        return 0\n",
    ),
    (
        "shop/tax.py",
        "def vat(amount, region):\n    rate = RATES[region]\n    if rate is None:\n        return 0\n    \
         if amount < 0:\n        raise ValueError(amount)\n    due = amount * rate\n    due = round(due, 2)\n    return due\n",
    ),
    (
        "shop/checkout.py",
        "from .cart import Cart\n\n\ndef take_payment(cart: Cart, user):\n    due = cart.total(user.region)\n    return due\n",
    ),
    ("tools/report.py", "def line(order):\n    return order.total('uk')\n"),
    ("deploy/jobs.yml", "nightly:\n  call: shop.checkout.take_payment\n"),
    (
        "tests/test_cart.py",
        "from shop.cart import Cart\n\n\ndef test_total():\n    assert Cart().total('uk')\n\n\ndef test_empty():\n    assert Cart()\n",
    ),
    (
        "tests/test_checkout.py",
        "from shop.checkout import take_payment\n\n\ndef test_pay(cart, user):\n    assert take_payment(cart, user)\n",
    ),
];

#[test]
fn a_definition_comes_with_its_calls_kin_users_and_tests() {
    let repo = Repo::with(SHOP);
    assert_snapshot!(repo.ok(&["show", "Cart.total"]));
    for spelling in
        ["Cart::total", "Cart#total", "shop.cart.Cart.total()", "shop/cart.py:10", "shop/cart.py:7-11"]
    {
        assert_eq!(repo.ok(&["show", spelling]), repo.ok(&["show", "Cart.total"]), "{spelling}");
    }
    let answer = repo.json(&["show", "Cart.total"]);
    assert_eq!(
        answer["spans"][0],
        json!({"path": "shop/cart.py", "name": "Cart.total", "line": 7, "end_line": 11, "shown": "source"})
    );
    assert_eq!(strings(&answer["run"]), ["pytest tests/test_cart.py::test_total tests/test_checkout.py"]);
}

#[test]
fn many_targets_share_a_call_and_nothing_is_printed_twice() {
    let repo = Repo::with(SHOP);
    let text = repo.ok(&["show", "Cart.total", "take_payment", "Cart", "Cart.totl", "vat", "vat"]);
    assert_snapshot!(text);
    for line in ["net = self._sum()", "due = cart.total(user.region)", "def vat("] {
        assert_eq!(text.matches(line).count(), 1, "{line}");
    }
}

#[test]
fn files_and_directories_give_outlines_and_a_range_gives_its_lines() {
    let repo = Repo::with(SHOP);
    assert_snapshot!(repo.ok(&[
        "show",
        "--only",
        "-n",
        "shop/cart.py",
        "shop",
        "deploy/jobs.yml",
        "shop/tax.py:2-3"
    ]));
}

#[test]
fn an_edit_shows_at_once_and_a_commit_can_be_read() {
    let repo = Repo::with(SHOP);
    let before = repo.ok(&["show", "vat"]);
    repo.edit(
        "shop/tax.py",
        "def vat(amount, region):",
        "import math\n\n\ndef vat(amount, region, floor=0):",
    );
    assert!(
        repo.ok(&["show", "vat"]).starts_with("shop/tax.py:4-12 fn vat\ndef vat(amount, region, floor=0):\n")
    );
    assert_eq!(repo.ok(&["show", "vat", "--rev", "HEAD"]), before);
}

#[test]
fn source_comes_before_tests_and_the_other_matches_are_named() {
    let repo = Repo::with(&[
        ("a_test.py", "def load():\n    return 1\n"),
        ("store.py", "def load():\n    return 2\n"),
    ]);
    assert_snapshot!(repo.ok(&["show", "load"]), @r"
    store.py:1-2 fn load
    def load():
        return 2
    other matches:
      a_test.py:1-2 load
    ");
}

#[test]
fn a_name_that_is_only_imported_is_not_a_second_definition() {
    let repo = Repo::with(&[
        ("tax.js", "function vat() {}\nmodule.exports = { vat };\n"),
        ("cart.js", "const {\n  vat,\n} = require('./tax');\n"),
    ]);
    assert_eq!(repo.ok(&["show", "--only", "vat"]), "tax.js:1 fn vat\nfunction vat() {}\n");
}

#[test]
fn what_cannot_be_shown_gets_its_reason() {
    let repo = Repo::with(&[
        (".env", "KEY=hunter2\n"),
        ("logo.png", "\0hunter2\0"),
        ("a.py", "def fetch_all():\n    pass\n"),
    ]);
    let run = repo.pimap(&["show", ".env", ".env:1", "logo.png", "a.py:9", "fetch_al", "../elsewhere.py"]);
    assert_snapshot!(run);
    assert_eq!(run.code, 1);
    assert_eq!(strings(&repo.json(&["show", "fetch_all", "nothing"])["not_found"]), ["nothing"]);
    let outside = repo.pimap(&["show", "/etc/passwd"]);
    assert!(outside.code == 2 && outside.stderr.contains("outside the repository"), "{outside}");
}

#[test]
fn only_a_well_known_token_is_masked_in_source_and_its_line_is_named() {
    let token = format!("ghp_{}", "a1B2c3".repeat(6));
    let source =
        format!("def login(form):\n    password = form[\"password\"]\n    return call(\"{token}\")\n");
    let text = Repo::with(&[("auth.py", &source)]).ok(&["show", "login"]);
    assert!(!text.contains(&token) && text.contains("password = form[\"password\"]"), "{text}");
    assert!(text.contains("masked: a credential on line 3"), "{text}");
}

#[test]
fn a_pattern_lists_source_lines_under_their_definitions_and_counts_the_rest() {
    let repo = Repo::with(SHOP);
    assert_snapshot!(repo.ok(&[
        "show",
        "--only",
        "take_payment",
        "--grep",
        r"\.total|vat\b",
        "--grep",
        "take_pay"
    ]));
    let in_tests = repo.ok(&["show", "--grep", r"\.total\(", "tests"]);
    assert_eq!(
        in_tests,
        "matches:\n  tests/test_cart.py\n    4-5 test_total\n      5: assert Cart().total('uk')\n"
    );
    let none = repo.pimap(&["show", "--grep", "VAT"]);
    assert_eq!((none.code, none.stdout.as_str()), (1, "no line matches\n"));
    let bad = repo.pimap(&["show", "--grep", "total("]);
    assert!(
        bad.code == 2 && bad.stderr.contains("`total(` is not a regular expression: unclosed group"),
        "{bad}"
    );
}

#[test]
fn a_pattern_never_finds_a_credential() {
    let repo = Repo::with(&[(".env", "KEY=hunter2\n"), ("db.yml", "password: hunter2hunter2X9\n")]);
    assert_eq!(repo.pimap(&["show", "--grep", "hunter2"]).stdout, "no line matches\n");
}

#[test]
fn a_task_quotes_the_telling_lines_of_a_definition_too_long_to_print() {
    let repo = large();
    repo.edit("big.py", "    value_200 = ", "    refund = round_cents(invoice)\n    value_200 = ");
    let text =
        repo.ok(&["show", "--task", "the refund of an invoice has the wrong cents", "--budget", "500"]);
    assert!(text.contains("  big.py:5-306 long\n    206: refund = round_cents(invoice)\n"), "{text}");
}

fn large() -> Repo {
    let long: String = (0..300).map(|n| format!("    value_{n} = step(value_{n}, {n})\n")).collect();
    let methods: String = (0..60)
        .map(|n| format!("    def part_{n}(self):\n        step(1, 2)\n        return {n}\n\n"))
        .collect();
    let source = format!(
        "def step(a, b):\n    return a\n\n\ndef long():\n{long}\n\nclass Wide:\n    size = 3\n\n{methods}"
    );
    Repo::with(&[
        ("big.py", &source),
        ("test_big.py", "from big import long\n\n\ndef test_long():\n    long()\n"),
    ])
}

#[test]
fn a_cut_names_what_gets_the_rest() {
    let repo = large();
    let text = repo.ok(&["show", "long", "--budget", "300"]);
    let rest = text.lines().find_map(|line| line.strip_prefix("… cut; the rest: pimap show ")).unwrap();
    let whole = text.clone() + &repo.ok(&["show", rest, "--budget", "9000"]);
    assert!((0..300).all(|n| whole.matches(&format!("value_{n} = ")).count() == 1), "{text}");
    let outline = repo.ok(&["show", "Wide", "--budget", "1200"]);
    assert!(
        outline.contains("size = 3")
            && outline.contains("def part_59(self)")
            && !outline.contains("return 59"),
        "{outline}"
    );
}

#[test]
fn an_answer_never_passes_its_budget() {
    let repo = large();
    let targets = prop::sample::subsequence(
        vec!["step", "long", "Wide", "big.py", ".", "Wide.part_3", "missing"],
        1..=7,
    );
    let mut runner = proptest::test_runner::TestRunner::deterministic();
    for _ in 0..25 {
        let (targets, budget) = (targets.clone(), 50..1500u64).new_tree(&mut runner).unwrap().current();
        let run = repo.pimap(&[&["show", "--json", "--budget", &budget.to_string()], &targets[..]].concat());
        let answer: serde_json::Value = run.stdout.parse().unwrap();
        assert!((1..=budget).contains(&answer["tokens"].as_u64().unwrap()), "{targets:?} in {budget}: {run}");
    }
}

#[test]
fn a_task_gets_its_definitions_and_chatter_gets_nothing() {
    let repo = Repo::with(SHOP);
    let text = repo
        .pimap_with_input(&["show", "--task", "-"], "take_payment calls `vat` on a negative amount")
        .stdout;
    assert!(
        text.contains("def take_payment(")
            && text.contains("raise ValueError")
            && text.contains("run: pytest"),
        "{text}"
    );
    assert_eq!(repo.ok(&["show", "--task", "thanks, that looks good"]), "");
}

#[test]
fn memory_notes_appear_with_what_they_cite_and_dead_symbols_are_noted() {
    let repo = Repo::with(SHOP);
    repo.ok(&["mem", "init"]);
    let narrative = ".claude-memory/architecture_cache.md";
    let notes = "\n- `Cart.total` must never round.\n- Rates in `shop/tax.py` come from finance.\n- `Cart.discount` is cached, as is `os.getcwd`.\n";
    repo.write(narrative, repo.read(narrative) + notes);
    assert!(repo.ok(&["show", "Cart.total", "--budget", "600"]).contains("`Cart.total` must never round."));
    let of_tax = repo.ok(&["show", "vat"]);
    assert!(of_tax.contains("come from finance") && !of_tax.contains("never round"), "{of_tax}");
    let checked = repo.json(&["mem", "check"]);
    assert_eq!(checked["ok"], true);
    let messages: Vec<_> = checked["notes"].as_array().unwrap().iter().map(|note| &note["message"]).collect();
    assert_eq!(messages, ["`Cart.discount` is not defined in the code"]);
}

#[test]
fn a_route_gives_its_handler_and_the_test_that_requests_it() {
    let repo = Repo::with(&[
        SHOP[0],
        ("app/store.py", "def forget(user):\n    pass\n"),
        (
            "app/api.py",
            "from fastapi import FastAPI\nfrom app.store import forget\n\napp = FastAPI()\n\n\n\
             @app.delete('/users/me')\ndef delete_me(user):\n    forget(user)\n",
        ),
        (
            "tests/test_accounts.py",
            "def test_leaving(client):\n    client.delete('/users/me')\n\n\ndef test_other():\n    pass\n",
        ),
    ]);
    let answer = repo.json(&["show", "DELETE /users/me"]);
    assert_eq!(answer["spans"][0]["name"], "delete_me");
    assert_eq!(strings(&answer["run"]), ["pytest tests/test_accounts.py::test_leaving"]);
    assert_eq!(strings(&repo.json(&["show", "forget"])["run"]), ["pytest tests/test_accounts.py"]);
    assert!(repo.pimap(&["show", "/orders"]).stdout.contains("`pimap query routes`"));
}

#[test]
fn history_finds_a_test_that_nothing_else_leads_to_and_else_the_package_is_tested() {
    let repo = Repo::with(&[
        SHOP[0],
        ("plugin.py", "def hook():\n    pass\n"),
        ("tests/test_loader.py", "def test_a():\n    pass\n"),
    ]);
    assert_eq!(strings(&repo.json(&["show", "hook"])["run"]), ["pytest"]);
    for round in 0..2 {
        repo.edit("plugin.py", "    pass", &format!("    print({round})\n    pass"));
        repo.edit("tests/test_loader.py", "    pass", &format!("    print({round})\n    pass"));
        repo.commit("Extend the plugin");
    }
    assert_eq!(strings(&repo.json(&["show", "hook"])["run"]), ["pytest tests/test_loader.py"]);
}

pub const OVERLOADS: &[(&str, &str)] = &[
    (
        "Bag.java",
        "class Bag {
  void add(String name) { byName(); }
  void add(int count) { byCount(); }
  void add(Bag other) {}
  void byName() {}
  void byCount() {}
}
",
    ),
    (
        "Shop.java",
        "class Shop {
  Bag bag;
  void name() { bag.add(\"tea\"); }
  void count() { bag.add(2); }
  void merge() { bag.add(bag); }
}
",
    ),
];

#[test]
fn an_overload_that_is_picked_by_line_has_its_own_calls_and_users() {
    let repo = Repo::with(OVERLOADS);
    assert_snapshot!(repo.ok(&["show", "Bag.java:3"]), @r"
    Bag.java:3 method Bag.add
      void add(int count) { byCount(); }
    calls:
      Bag.java:6 void byCount()
    used by:
      Shop.java:4 in Shop.count: void count() { bag.add(2); }
    ");
    assert_eq!(repo.ok(&["show", "Bag.add"]).matches("  Shop.java:").count(), 3);
}

#[test]
fn a_type_lists_the_methods_that_stand_outside_it() {
    let source = "pub struct Cart;

impl Cart {
    fn sum(&self) -> u32 { tax() }
    pub fn new() -> Cart { Cart }
}

fn tax() -> u32 { 0 }
fn empty(cart: Cart) {}
";
    assert_snapshot!(Repo::with(&[("lib.rs", source)]).ok(&["show", "Cart"]), @r"
    lib.rs:1 struct Cart
    pub struct Cart;
    methods:
      5 pub fn new() -> Cart
      4 fn sum(&self) -> u32
    used by:
      lib.rs:3: impl Cart {
      lib.rs:9 in empty: fn empty(cart: Cart) {}
    ");
}

#[test]
fn a_cut_keeps_the_code_before_its_comment() {
    let source = "/// Much is said of this function here.\n".repeat(40) + "fn tax() -> u32 {\n    0\n}\n";
    assert_snapshot!(Repo::with(&[("lib.rs", &source)]).ok(&["show", "tax", "--budget", "100"]), @r"
    lib.rs:41-43 fn tax
    fn tax() -> u32 {
        0
    }
    … cut; the rest: pimap show lib.rs:1-40
    ");
}

#[test]
fn a_test_file_that_is_no_cargo_target_is_run_through_the_one_that_holds_it() {
    let repo = Repo::with(&[
        ("Cargo.toml", "[package]\nname = 'tax'\nautotests = false\n[[test]]\nname = 'all'\n"),
        ("src/lib.rs", "pub fn vat() {}\n"),
        ("tests/all.rs", "mod rates;\n"),
        ("tests/rates.rs", "#[test]\nfn is_due() {\n    tax::vat();\n}\n"),
    ]);
    assert_snapshot!(repo.json(&["show", "vat"])["run"], @r#"["cargo test --test all -- rates::is_due"]"#);
}

#[test]
fn a_line_deep_in_a_long_definition_is_among_those_printed() {
    let text = large().ok(&["show", "big.py:205", "--budget", "300"]);
    assert!(text.starts_with("big.py:5\ndef long():\n") && text.contains("value_199 = "), "{text}");
}

#[test]
fn a_name_is_found_through_the_module_that_passes_it_on() {
    let repo = Repo::with(&[
        ("kit/__init__.py", "from _kit.errors import raises\n"),
        ("_kit/__init__.py", ""),
        ("_kit/errors.py", "def raises(): pass\n"),
    ]);
    assert_eq!(
        repo.ok(&["show", "--only", "kit.raises"]),
        "_kit/errors.py:1 fn raises\ndef raises(): pass\n"
    );
}

#[test]
fn a_tagged_go_test_is_run_only_for_what_it_uses_itself() {
    let repo = Repo::with(&[
        ("go.mod", "module shop\n"),
        ("tax/tax.go", "package tax\n\nfunc Vat() {}\n"),
        ("app/app.go", "package app\n\nimport \"shop/tax\"\n\nfunc Main() { tax.Vat() }\n"),
        (
            "live/live_test.go",
            "//go:build live\n\npackage live\n\nimport \"shop/app\"\n\nfunc TestAll(t *testing.T) { app.Main() }\n",
        ),
    ]);
    let run = |name: &str| repo.json(&["show", name])["run"].to_string();
    assert!(run("app.Main").contains("-tags live"), "{}", run("app.Main"));
    assert!(!run("Vat").contains("-tags"), "{}", run("Vat"));
}
