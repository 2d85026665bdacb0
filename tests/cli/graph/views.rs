//! What `render` writes. The page's behaviour is tested in a browser by `.ci/run graph`.

use insta::assert_snapshot;

use super::SHOP;
use crate::support::Repo;

#[test]
fn markdown_states_its_snapshot_and_the_command_that_makes_it_again() {
    let repo = Repo::with(SHOP);
    repo.write(".pi-map.toml", "[roles]\nshop = 'Sells <b>things</b>.'\ntools = 'Prints orders.'\n");
    repo.ok(&["scan"]);
    let view = repo.ok(&["render", "--snapshot", "latest"]);
    assert_snapshot!(view);
    repo.write("shop/later.py", "import stripe\n");
    let command = view.split('`').find(|text| text.starts_with("pimap render")).unwrap();
    let again = repo.ok(&command.split(' ').skip(1).collect::<Vec<_>>());
    assert_eq!(again, view.replace("stored)", "stored, stale)"));
}

#[test]
fn no_text_of_the_repository_is_markup_in_the_page() {
    let repo = Repo::with(&[("a.py", "'''Ends </script><script>alert(1)</script> <!-- here.'''\n")]);
    repo.write(".pi-map.toml", "[roles]\n'.' = '</script><img src=x> {{ script }}'\n");
    let page = repo.ok(&["render", "--format", "html"]);
    assert_eq!((page.matches("</script>").count(), page.matches("<img").count()), (2, 0));
    assert!(page.contains(r"\u003c/script>\u003cimg src=x> {{ script }}"));
}

#[test]
fn a_view_replaces_only_an_earlier_view() {
    let repo = Repo::with(SHOP);
    for _ in 0..2 {
        assert!(repo.ok(&["render", "-o", "../home/map.HTML"]).starts_with("Wrote "));
    }
    assert!(repo.read("../home/map.HTML").starts_with("<!doctype html>"));
    let run = repo.pimap(&["render", "-o", "shop/cart.py"]);
    assert!(run.code == 2 && run.stderr.contains("is not a view that pimap wrote"), "{run}");
    assert_eq!(repo.status(), "");
    assert!(repo.pimap(&["render", "nowhere"]).stderr.contains("Not found in this snapshot"));
}
