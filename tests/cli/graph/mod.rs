//! The asset graph: `scan`, `query` and `render`.

mod broken;
mod c;
mod changes;
mod csharp;
mod declared;
mod edges;
mod elixir;
mod go;
mod inheritance;
mod java;
mod kotlin;
mod lua;
mod marked;
mod php;
mod python;
mod queries;
mod relinking;
mod routes;
mod ruby;
mod rules;
mod rust;
mod scala;
mod shell;
mod swift;
mod templates;
mod toolchains;
mod typescript;
mod views;

use serde_json::Value;

use crate::support::Repo;

/// A Python package behind a facade, with tests of which only some touch any one part.
const SHOP: &[(&str, &str)] = &[
    ("shop/__init__.py", "from .cart import Cart\nfrom .tax import *\n"),
    (
        "shop/cart.py",
        "from .tax import vat\n\n\nclass Cart:\n    def grand_total(self):\n        return self._sum() + vat(1)\n\n    \
         def _sum(self):\n        return 1\n\n    def get(self):\n        return 2\n\n\ndef open_cart():\n    return Cart()\n",
    ),
    (
        "shop/tax.py",
        "def vat(amount):\n    return amount / 5\n\n\ndef duty(amount):\n    return amount / 9\n",
    ),
    (
        "shop/checkout.py",
        "from shop.cart import open_cart\n\n\ndef pay():\n    # grand_total is due\n    \
         return open_cart().grand_total(), open_cart().get(), 'x.grand_total'\n",
    ),
    ("shop/customs.py", "import shop\n\n\ndef declare():\n    return shop.duty(3)\n"),
    ("tools/stray.py", "def show(order):\n    return order.grand_total()\n"),
    ("tests/test_cart.py", "from shop import Cart\n\n\ndef test_total():\n    assert Cart().grand_total()\n"),
    (
        "tests/test_customs.py",
        "from shop.customs import declare\n\n\ndef test_declare():\n    assert declare()\n",
    ),
    ("tests/test_import.py", "import shop\n\n\ndef test_imports():\n    assert shop\n"),
];

fn query(repo: &Repo, args: &[&str]) -> Value {
    repo.json(&[&["query"], args].concat())
}

/// An answer's text without its closing summary, which holds IDs.
fn body(repo: &Repo, args: &[&str]) -> String {
    let text = repo.pimap(&[&["query"], args].concat()).stdout;
    text.rsplit_once("\nSnapshot scan:").unwrap_or_else(|| panic!("no summary in {text}")).0.to_owned()
}

/// The paths in one group of an answer.
fn group<'a>(answer: &'a Value, name: &str) -> Vec<&'a str> {
    let assets = answer["assets"].as_array().unwrap().iter();
    assets.filter(|asset| asset["group"] == name).map(|asset| asset["path"].as_str().unwrap()).collect()
}

/// Scans, and returns the stored file's path.
fn scan(repo: &Repo, args: &[&str]) -> String {
    let answer = repo.json(&[&["scan"], args].concat());
    let temp = repo.home.parent().unwrap().to_str().unwrap();
    answer["scope"]["request"]["stored_at"].as_str().unwrap().replace("[TMP]", temp)
}
