//! `pimap activity`.

use insta::assert_snapshot;
use serde_json::Value;

use crate::support::{BINARY, Repo, strings};

fn commit_at(repo: &Repo, date: &str, message: &str) {
    repo.git(&["add", "-A"]);
    let mut command = repo.command("git");
    command.env("GIT_AUTHOR_DATE", date).env("GIT_COMMITTER_DATE", date);
    repo.run(command.args(["commit", "-q", "-m", message])).success();
}

fn lines(count: usize) -> String {
    (0..count).map(|n| format!("pub const N{n}: u8 = {n};\n")).collect()
}

/// Two days of work in `cart/`, with a branch, a merge, a rename and authors in three zones.
fn shop() -> Repo {
    let repo = Repo::new();
    repo.write("cart/total.rs", lines(20));
    repo.write("cart/tax.rs", "pub fn tax() {}\n");
    repo.write("pay/card.rs", lines(3));
    commit_at(&repo, "2026-01-03T09:05:00Z", "Add the cart");
    repo.git(&["checkout", "-q", "-b", "side"]);
    repo.write("cart/tax.rs", "pub fn tax(rate: u8) {}\n");
    repo.write("cart/tests/tax.rs", "fn rate() {}\n");
    commit_at(&repo, "2026-01-05T03:33:00+09:00", "feat(tax): take a rate");
    repo.git(&["checkout", "-q", "main"]);
    repo.write("pay/card.rs", lines(4));
    commit_at(&repo, "2026-01-04T18:34:00Z", "Tune payments");
    repo.git(&["merge", "-q", "--no-ff", "side"]);
    repo.git(&["mv", "cart/total.rs", "cart/sum.rs"]);
    commit_at(&repo, "2026-01-04T10:35:10-08:00", "Rename total to sum");
    repo.write("cart/sum.rs", lines(21));
    commit_at(&repo, "2026-01-04T18:35:40Z", "fix: count the last item");
    repo
}

fn events(repo: &Repo, args: &[&str]) -> Vec<Value> {
    repo.json(&[&["activity"], args].concat())["events"].as_array().unwrap().clone()
}

fn column(repo: &Repo, args: &[&str], field: &str) -> Vec<String> {
    events(repo, args).iter().map(|event| event[field].as_str().unwrap().to_owned()).collect()
}

#[test]
fn the_timeline_is_by_date_then_by_file() {
    assert_snapshot!(shop().pimap(&["activity", "cart"]));
}

#[test]
fn it_lists_what_git_log_lists_in_any_time_zone() {
    let repo = shop();
    for (zone, path) in [("UTC", "."), ("JST-9", "cart"), ("HST10", "pay"), ("IST-5:30", "cart/total.rs")] {
        let run = |program: &str, args: &[&str]| {
            repo.run(repo.command(program).env("TZ", zone).args(args)).success().stdout
        };
        let timeline: Value = serde_json::from_str(&run(BINARY, &["--json", "activity", path])).unwrap();
        let row =
            |event: &Value| ["id", "time", "title"].map(|key| event[key].as_str().unwrap()).join(" ") + "\n";
        let ours: String = timeline["events"].as_array().unwrap().iter().map(row).collect();
        let log =
            run("git", &["log", "--no-merges", "--date=iso-strict-local", "--format=%h %cd %s", "--", path]);
        assert_eq!(ours, log.replace("Z ", "+00:00 "));
    }
    let tokyo = repo.run(repo.command(BINARY).env("TZ", "JST-9").args(["activity", "cart"])).stdout;
    assert!(tokyo.contains("### Jan 5, 2026") && tokyo.contains("| 3:35 AM |"), "{tokyo}");
}

#[test]
fn git_settings_change_nothing() {
    let repo = shop();
    let before = repo.ok(&["activity"]);
    for (key, value) in [
        ("core.abbrev", "16"),
        ("color.ui", "always"),
        ("diff.renames", "false"),
        ("diff.renameLimit", "1"),
        ("format.pretty", "fuller"),
        ("log.showSignature", "true"),
        ("log.showRoot", "false"),
        ("i18n.logOutputEncoding", "UTF-16"),
    ] {
        repo.git(&["config", key, value]);
    }
    assert_eq!(repo.ok(&["activity"]), before);
}

#[test]
fn pairs_and_ignored_files_are_not_activity() {
    let repo = shop();
    let before = column(&repo, &["cart", "--limit", "1"], "id");
    repo.write(".pi-map.toml", "ignore = [\"private.md\"]\n");
    let repo = repo.mapped();
    repo.write("cart/private.md", "Mine.\n");
    repo.commit("Add a private note");
    assert_eq!(column(&repo, &["cart", "--limit", "1"], "id"), before);

    repo.write("cart/tax.rs", "pub fn vat() {}\n");
    repo.ok(&["patch"]);
    repo.commit("Use VAT");
    let latest = events(&repo, &["cart"]).into_iter().find(|event| event["title"] == "Use VAT").unwrap();
    assert_eq!(strings(&latest["files"]), ["cart/tax.rs"]);
}

#[test]
fn read_is_close_to_the_size_of_the_patch() {
    let repo = shop();
    repo.write("cart/sum.rs", lines(400));
    commit_at(&repo, "2026-01-06T00:00:00Z", "Grow");
    let bytes = repo.git(&["show", "--format=%s"]).len() as f64;
    let bytes_a_token = bytes / events(&repo, &[])[0]["read_tokens"].as_f64().unwrap();
    assert!((2.0..4.0).contains(&bytes_a_token), "{bytes_a_token}");
}

#[test]
fn since_selects_and_nothing_is_said_plainly() {
    let repo = shop();
    assert_eq!(column(&repo, &["pay", "--since", "2026-01-04"], "title"), ["Tune payments"]);
    let nothing = "# Recent Activity\n\n*No recent activity*\n";
    assert_eq!(repo.ok(&["activity", "--since", "2026-01-06"]), nothing);
    assert_eq!(Repo::new().ok(&["activity"]), nothing);
    let bad =
        [&["--since", "01/02/2026"][..], &["crat"], &["--write", "cart/sum.rs"], &["--write", ".pi-map.md"]];
    assert_snapshot!(bad.map(|args| repo.pimap(&[&["activity"], args].concat()).to_string()).concat());
}

#[test]
fn shallow_and_partial_clones_claim_only_what_they_know() {
    let repo = shop();
    let shallow = repo.clone_with(&["--depth", "2"]);
    assert_eq!(column(&shallow, &["cart"], "title"), ["fix: count the last item"]);
    assert_eq!(column(&shallow, &["pay"], "title"), [""; 0]);
    let run = shallow.pimap(&["activity"]).success();
    assert!(run.stdout.contains("| Rename total to sum | ? |") && run.stderr.contains("shallow"), "{run}");

    repo.git(&["config", "uploadpack.allowFilter", "true"]);
    let partial = repo.clone_with(&["--filter=blob:none"]);
    let missing = || partial.git(&["rev-list", "--objects", "--missing=print", "HEAD"]);
    let before = missing();
    assert_eq!(column(&partial, &[], "id"), column(&repo, &[], "id"));
    assert!(events(&partial, &[])[0]["read_tokens"].is_null());
    assert_eq!(missing(), before);
}

#[test]
fn a_title_stays_text() {
    let repo = Repo::with(&[("a_*b*.md", "one\n")]);
    repo.write("a_*b*.md", "two\n");
    repo.commit("🎉 a | b <img src=x> \x1b[31m[c](d) @../secret.txt");
    let timeline = repo.ok(&["activity", "--plain", "--limit", "1"]);
    assert!(timeline.contains(r"**a\_\*b\*.md**"), "{timeline}");
    assert!(timeline.contains(r"| ✓ | a \| b \<img src=x> [c]\(d) `@../secret.txt` |"), "{timeline}");
}

#[test]
fn write_keeps_the_rest_of_the_file_and_settles() {
    let repo = shop();
    repo.write("cart/AGENTS.md", "\u{feff}# Cart\r\nMine.\r\n");
    repo.ok(&["activity", "--write", "cart/AGENTS.md"]);
    repo.write("cart/AGENTS.md", repo.read("cart/AGENTS.md") + "More of mine.");
    repo.commit("Keep the timeline");
    assert_eq!(repo.ok(&["activity", "--write", "cart/AGENTS.md"]), "cart/AGENTS.md is up to date\n");

    repo.ok(&["activity", "--write", "cart/AGENTS.md", "--since", "2026-02-01"]);
    let expected = "\u{feff}# Cart\nMine.\n\n<!-- pimap activity: begin -->\n# Recent Activity\n\n\
        *No recent activity*\n<!-- pimap activity: end -->\nMore of mine.";
    assert_eq!(repo.read("cart/AGENTS.md"), expected.replace('\n', "\r\n"));

    repo.write("AGENTS.md", "Rules.\n");
    repo.ok(&["activity", "--write", "cart/CLAUDE.md"]);
    assert!(repo.read("cart/CLAUDE.md").starts_with("@AGENTS.md\n@../AGENTS.md\n\n<!--"));
}
