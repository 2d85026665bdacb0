//! `pimap review`, and `A...B` wherever a range is taken.

use insta::assert_snapshot;

use crate::show::{OVERLOADS, SHOP};
use crate::support::{Repo, strings};

/// A branch that changes a signature, a body and a name, while main moves on.
fn branched() -> Repo {
    let repo = Repo::with(SHOP);
    repo.write("CODEOWNERS", "shop/tax.py @finance\n");
    for round in 0..3 {
        repo.write("docs/tax.md", format!("# Tax\n\nEdition {round}.\n"));
        repo.edit("shop/tax.py", "    return due\n", "    due += 0\n    return due\n");
        repo.commit("Revise the tax rules");
    }
    repo.git(&["branch", "-M", "main"]);
    repo.git(&["branch", "topic"]);
    repo.write("shop/later.py", "def later(): pass\n");
    repo.commit("Move on");
    repo.git(&["checkout", "-q", "topic"]);
    repo.edit("shop/tax.py", "def vat(amount, region):", "def vat(amount, region, day):");
    repo.edit("shop/cart.py", "sum(self.prices)", "sum(self.prices, 0)");
    repo.commit("Date the tax");
    repo.edit("shop/checkout.py", "def take_payment", "def charge");
    repo
}

#[test]
fn each_definition_is_told_apart_with_the_callers_left_alone() {
    let repo = branched();
    assert_snapshot!(repo.ok(&["review"]));
    assert_snapshot!("markdown", repo.ok(&["review", "main", "--format", "markdown"]));
    repo.edit(
        "shop/cart.py",
        "vat(net, region)",
        "vat(\n            net,\n            region,\n            today(),\n        )",
    );
    assert!(!repo.ok(&["review"]).contains("left alone"));
}

#[test]
fn three_dots_mean_the_merge_base() {
    let repo = branched();
    let paths = |range: &str| -> Vec<String> {
        let review = repo.json(&["review", range]);
        review["files"]
            .as_array()
            .unwrap()
            .iter()
            .map(|file| file["path"].as_str().unwrap().to_owned())
            .collect()
    };
    assert_eq!(paths("main..."), ["shop/cart.py", "shop/checkout.py", "shop/tax.py"]);
    assert_eq!(paths("main...topic"), ["shop/cart.py", "shop/tax.py"]);
    assert_eq!(paths("topic...main"), ["shop/later.py"]);
    let impact = repo.ok(&["query", "impact", "--since", "main..."]);
    assert!(impact.contains("fn vat") && !impact.contains("later"), "{impact}");
    assert_eq!(
        strings(&repo.json(&["patch", "--dry-run", "--since", "main..."])["changed"]),
        ["shop/cart.py", "shop/checkout.py", "shop/tax.py"]
    );
}

#[test]
fn a_moved_file_is_one_change_and_its_importers_are_named() {
    let repo = Repo::with(SHOP);
    repo.git(&["mv", "shop/tax.py", "shop/levy.py"]);
    let text = repo.ok(&["review", "HEAD"]);
    assert!(
        text.contains("shop/levy.py (renamed from shop/tax.py)\n  still named by: shop/cart.py:1\n"),
        "{text}"
    );
}

#[test]
fn a_missing_base_says_what_to_do() {
    let repo = Repo::with(SHOP);
    repo.git(&["branch", "-M", "work"]);
    assert_snapshot!(format!("{}{}", repo.pimap(&["review"]), repo.pimap(&["review", "nowhere"])));
    assert_eq!(repo.ok(&["review", "work"]), "Nothing has changed since this branch left work.\n");
}

#[test]
fn names_stay_text_in_markdown() {
    let repo = Repo::with(SHOP);
    repo.write("a`b @all [x](y).py", "def f(): pass\n");
    assert!(
        repo.ok(&["review", "HEAD", "--format", "markdown"]).contains("- `` a`b @all [x](y).py `` (new)")
    );
}

#[test]
fn only_the_callers_of_a_changed_overload_are_listed() {
    let repo = Repo::with(OVERLOADS);
    repo.edit("Bag.java", "void add(String name)", "void put(String name)");
    repo.edit("Bag.java", "void add(Bag other)", "void add(Bag other, int times)");
    assert_snapshot!(repo.ok(&["review", "HEAD"]), @r"
    Since HEAD: 1 file and 3 definitions changed.

    Bag.java
      removed: method Bag.add
        still used by: Shop.java:3 in Shop.name
      signature changed: method Bag.add, line 4
        was: void add(Bag other)
        now: void add(Bag other, int times)
        left alone: Shop.java:5 in Shop.merge
      added: method Bag.put, line 2
    ");
    let impact = repo.ok(&["query", "impact", "--since", "HEAD"]);
    assert!(impact.contains("(lines as they were) (1)\n  Shop.java:3 "), "{impact}");
}

#[test]
fn a_changed_decorator_and_a_syntax_error_are_told_from_other_changes() {
    let repo = Repo::with(&[
        ("api.py", "@app.get('/me')\n@cached\ndef me():\n    return 1\n"),
        ("crud.py", "def create(name):\n    return name\n\n\ndef delete(name: str) -> None:\n    del name\n"),
    ]);
    repo.edit("api.py", "/me", "/self");
    repo.edit("crud.py", "name: str)", "name: str");
    assert_snapshot!(repo.ok(&["review", "HEAD"]), @r"
    Since HEAD: 2 files and 2 definitions changed.

    api.py
      decorators changed: fn me, line 3
        lost: @app.get('/me')
        gained: @app.get('/self')
    crud.py
      does not parse near line 5, which can make definitions seem removed
      removed: fn delete
    ");
    assert_snapshot!(repo.pimap(&["show", "delete"]), @r"
    exit 1
    not found: delete; crud.py has that name, and does not parse near line 5
    ");
}

#[test]
fn what_breaks_callers_without_a_new_signature_lists_them() {
    let repo = Repo::with(&[
        ("tax.ts", "export function vat() {}\n"),
        ("cart.ts", "import { vat } from './tax';\n"),
        ("dict.h", "void release(int dict);\n"),
        ("dict.c", "#include \"dict.h\"\nvoid release(int dict) {}\n"),
        ("main.c", "#include \"dict.h\"\nint main(void) { release(1); }\n"),
        (
            "box.py",
            "class Box:\n    @property\n    def size(self):\n        return 1\n\n\nprint(Box().size)\n",
        ),
    ]);
    repo.edit("tax.ts", "export function", "export {};\nfunction");
    repo.edit("dict.c", "void release", "void let_go");
    repo.edit("box.py", "    @property\n", "");
    assert_snapshot!(repo.ok(&["review", "HEAD"]), @r"
    Since HEAD: 3 files and 4 definitions changed.

    box.py
      decorators changed: method Box.size, line 2
        lost: @property
        left alone: box.py:6
    dict.c
      removed: fn release
        still used by: main.c:2 in main
      added: fn let_go, line 2
    tax.ts
      no longer public: fn vat, line 2
        left alone: cart.ts:1
    ");
}

#[test]
fn a_move_lists_the_callers_that_it_breaks() {
    let main = "package main\n\nimport (\n\t\"shop/sets\"\n\t\"shop/tax\"\n)\n\nfunc main() {\n\tsets.New()\n\ttax.Vat()\n}\n";
    let repo = Repo::with(&[
        ("go.mod", "module shop\n"),
        ("main.go", main),
        ("sets/sets.go", "package sets\n\nfunc New() {}\n"),
        ("tax/tax.go", "package tax\n\nfunc Rate() {}\n\nfunc Vat() {}\n"),
    ]);
    repo.git(&["mv", "sets", "bags"]);
    repo.edit("tax/tax.go", "\nfunc Vat() {}\n", "");
    repo.write("tax/vat.go", "package tax\n\nfunc Vat(region string) {}\n");
    assert_snapshot!(repo.ok(&["review", "HEAD"]), @r"
    Since HEAD: 3 files and 2 definitions changed.

    bags/sets.go (renamed from sets/sets.go)
      still named by: main.go:9 in main
    tax/tax.go
      removed: fn Vat
    tax/vat.go (new)
      added: fn Vat, line 3
        left alone: main.go:10 in main
    ");
}
