//! `impact --since`, and the cached graph as the source changes.

use insta::assert_snapshot;

use super::{SHOP, body, group, query};
use crate::support::Repo;

#[test]
fn a_change_counts_for_the_symbols_it_touches() {
    let repo = Repo::with(SHOP).mapped();
    assert_eq!(body(&repo, &["impact", "--since", "HEAD~1", "shop"]), "Nothing has changed since HEAD~1.\n");
    repo.edit("shop/tax.py", "amount / 9", "amount / 8");
    assert_snapshot!(body(&repo, &["impact", "--since", "HEAD"]));
    repo.edit("shop/tax.py", "def vat", "print('loading')\ndef vat");
    let answer = query(&repo, &["impact", "--since", "HEAD"]);
    assert_eq!(answer["query"]["root_asset_id"], "file:shop/tax.py");
    assert_eq!(group(&answer, "test"), ["tests/test_customs.py", "tests/test_cart.py"]);
}

#[test]
fn a_deleted_line_counts_for_its_function() {
    let repo = Repo::with(&[("a.py", "def f():\n    x = 1\n    y = 2\ndef g():\n    pass\n")]);
    repo.edit("a.py", "    y = 2\n", "");
    assert_eq!(query(&repo, &["impact", "--since", "HEAD"])["query"]["root_asset_id"], "symbol:a.py#f");
}

#[test]
fn what_still_uses_a_removed_thing_is_listed() {
    let repo = Repo::with(SHOP);
    let stranded = || group(&query(&repo, &["impact", "--since", "HEAD"]), "stranded").join(" ");
    repo.edit("shop/tax.py", "def duty", "def levy");
    assert_eq!(stranded(), "shop/customs.py");
    repo.edit("shop/customs.py", "shop.duty", "shop.levy");
    assert_eq!(stranded(), "");
    repo.remove("shop/customs.py");
    assert_eq!(stranded(), "tests/test_customs.py");
}

#[test]
fn a_symbol_that_moved_behind_its_facade_strands_nobody() {
    let repo = Repo::with(SHOP);
    repo.write("shop/tax.py", "from .levies import duty\n\n\ndef vat(amount):\n    return amount / 5\n");
    repo.write("shop/levies.py", "def duty(amount):\n    return amount / 9\n");
    assert_eq!(group(&query(&repo, &["impact", "--since", "HEAD"]), "stranded"), [""; 0]);
}

#[test]
fn the_cache_never_changes_an_answer() {
    let repo = Repo::with(SHOP);
    let steps: [(&str, &str); 12] = [
        ("shop/customs.py", "import shop\n\n\n\ndef declare():\n    return shop.vat(3)\n"),
        ("shop/tax.py", "def levy(): pass\ndef vat(amount): pass\n"),
        ("shop/__init__.py", "'''Sells things.'''\nfrom .cart import Cart\n"),
        ("shop/__init__.py", "'''Takes orders.'''\nfrom .cart import Cart\n"),
        ("shop/vat.py", "x = 1\n"),
        ("pay/card.rs", ""),
        ("pay.rs", "//! Takes money from customers.\nmod card;\n"),
        ("pay.rs", "//! Gives money back to customers.\nmod card;\n"),
        ("CODEOWNERS", "* @a\n"),
        ("CODEOWNERS", "* @b\n"),
        ("shop/cart.py", "\0\0\0"),
        ("shop/cart.py", "class Cart:\n    def grand_total(self): pass\n"),
    ];
    let page = || {
        repo.ok(&["render", "--format", "html"]) + &repo.ok(&["--json", "query", "impact", "shop/cart.py"])
    };
    page();
    for (path, text) in steps {
        repo.write(path, text);
        let warm = page();
        repo.remove(".git/pimap/cache");
        assert!(warm == page(), "after writing {text:?} to {path}");
    }
}

#[test]
fn a_removal_names_the_tests_that_reached_it() {
    let repo = Repo::with(SHOP);
    let tests = || group(&query(&repo, &["impact", "--since", "HEAD"]), "test").join(" ");
    repo.edit("shop/tax.py", "def duty", "def levy");
    assert_eq!(tests(), "tests/test_customs.py");
    repo.git(&["reset", "--hard"]);
    repo.remove("shop/customs.py");
    assert_eq!(tests(), "tests/test_customs.py");
}
