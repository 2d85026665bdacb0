//! `pimap mem`.

use std::fs;

use insta::assert_snapshot;

use crate::support::{Repo, files_below};

const LOGIN: &str = ".claude-memory/tasks/login.md";

fn journal(title: &str, status: &str, updated: &str, findings: &str) -> String {
    format!(
        "---\ntitle: {title}\nstatus: {status}\nupdated: {updated}\nsummary: Café hours\ntopics: [auth, web]\n---\n\n\
         # {title}\n\n## Goal\nWrite `src/new.rs`.\n\n## Related Documents\n\n## Key Findings\n{findings}\n\n\
         ## Decisions\n\n## Open Questions\n\n## Next Steps\n- Start.\n"
    )
}

fn today() -> String {
    jiff::Timestamp::now().strftime("%Y-%m-%d").to_string()
}

/// Each command line and what it printed.
fn transcript(repo: &Repo, commands: &[&[&str]]) -> String {
    let run =
        |args: &&[&str]| format!("$ mem {}\n{}\n", args.join(" "), repo.pimap(&[&["mem"], *args].concat()));
    commands.iter().map(run).collect::<String>().replace(&today(), "[TODAY]")
}

#[test]
fn the_whole_life_cycle_needs_no_repository() {
    let repo = Repo::blank();
    let mut log = transcript(
        &repo,
        &[
            &["start"],
            &["init"],
            &["init"],
            &["all"],
            &["new", "Login: fix #12 before the next big release", "--topics", "auth,web"],
            &["new", "Mobile sync", "--slug", "sync", "--summary", "Keep phones in step"],
            &["new", "Sync"],
        ],
    );
    let (login, sync) = (".claude-memory/tasks/login-fix-12-before-the.md", ".claude-memory/tasks/sync.md");
    repo.edit(
        login,
        "## Key Findings\n",
        "## Key Findings\n- Refresh tokens expire after 15 minutes.\n- The form is slow.\n",
    );
    repo.edit(
        sync,
        "## Key Findings\n",
        "## Key Findings\n* A refresh token expires\n  in 15 minutes offline.\n",
    );
    let promote = ["promote", "refresh-tokens-expire", "login-fix-12-before-the", "sync"];
    log += &transcript(
        &repo,
        &[
            &["search", "OFFLINE", "token"],
            &["promote"],
            &promote,
            &promote,
            &["promote"],
            &["done", "snyc"],
            &["done", "sync"],
            &["all"],
            &["start"],
            &["check"],
        ],
    );
    for file in [sync, ".claude-memory/findings/refresh-tokens-expire.md"] {
        log += &format!("$ cat {file}\n{}\n", repo.read(file).replace(&today(), "[TODAY]"));
    }
    log += &transcript(
        &repo,
        &[
            &["purge", "sync"],
            &["purge", "sync", "../architecture_cache", "--yes"],
            &["purge", "sync", "--yes"],
            &["check"],
        ],
    );
    assert_snapshot!(log);
    assert_eq!(files_below(&repo.root).len(), 3, "no index is stored");
}

#[test]
fn an_existing_memory_is_indexed_as_it_is() {
    let repo = Repo::with(&[
        ("notes/tasks/b.md", &journal("Second", "paused", "2026-01-02", "")),
        ("notes/tasks/a.md", "---\ntitle: First\nstatus: active\nupdated: 2026-01-02\n---\n"),
        ("notes/tasks/c.md", &journal("Newest", "open", "2026-1-10", "")),
        ("notes/tasks/d.md", &journal("Old", "Done", "2025-12-01", "")),
        ("notes/tasks/bad.md", &journal("Bad", "maybe", "2026-01-02", "")),
        ("notes/tasks/bare.md", "# No front matter\n"),
        ("notes/arch/web.md", "---\ncomponent: Web\nresponsibility: Pages | forms\n---\n"),
        ("notes/arch/api.md", "---\ncomponent: api\nresponsibility: Routes\n---\n"),
        ("notes/arch/half.md", "---\ncomponent: half\n---\n"),
        ("notes/findings/slow io.md", "---\ntopic: slow-io\nsummary: Disks lag\n---\n"),
    ]);
    assert_snapshot!(transcript(
        &repo,
        &[&["all", "--base", "notes"], &["--base", "notes", "all", "--json"]]
    ));
}

#[test]
fn a_journal_reads_the_same_however_it_is_saved_and_edits_keep_every_other_byte() {
    fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
        text.encode_utf16().flat_map(unit).collect()
    }
    let ways: [fn(&str) -> Vec<u8>; 8] = [
        |text| text.into(),
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        |text| text.replace('\n', "\r").into(),
        |text| utf16(&format!("\u{feff}{}", text.replace('\n', "\r\n")), u16::to_le_bytes),
        |text| utf16(text, u16::to_be_bytes),
        |text| text.chars().map(|c| c as u8).collect(),
        |text| format!("\n{}", text.replace("status: ", "Status:   ").trim_end()).into(),
        |text| text.replace("[auth, web]", "auth, web").replace("\nupdated", " # for now\nupdated").into(),
    ];
    let repo = Repo::blank();
    let line = "- **Login: part 2** (`login`) — Café hours · updated 2026-01-04 · topics: [auth, web] · [open](tasks/login.md)";
    for save in ways {
        repo.write(LOGIN, save(&journal("Login: part 2", "active", "2026-01-04", "- One.")));
        assert_eq!(repo.ok(&["mem", "tasks"]), format!("# Tasks\n\n\n## Open\n\n{line}\n"));
        repo.ok(&["mem", "promote", "hours", "login", "--finding", "Shops shut early."]);
        repo.ok(&["mem", "done", "login"]);
        let expected =
            save(&journal("Login: part 2", "done", &today(), "- One.\n- [hours](../findings/hours.md)"));
        let edited = fs::read(repo.root.join(LOGIN)).unwrap();
        assert!(edited == expected, "{}", String::from_utf8_lossy(&edited));
        repo.remove(".claude-memory");
    }
}

#[test]
fn start_stays_within_its_lines_and_says_what_it_cut() {
    let repo = Repo::with(&[("deep/file.txt", "")]);
    repo.write(".claude-memory/architecture_cache.md", "- A fact.\n".repeat(200));
    for n in 0..60 {
        repo.write(
            format!(".claude-memory/tasks/t{n}.md"),
            journal("Task", "open", "2026-01-04", "- Private."),
        );
    }
    let start = repo.ok(&["-C", "deep", "mem", "start"]);
    assert_eq!(start.lines().count(), 120);
    assert!(
        start.contains("120 more lines")
            && start.contains("27 older open tasks")
            && !start.contains("Private")
    );
}

#[test]
fn check_reports_what_the_code_has_made_untrue() {
    let findings = "- `src/auth/token.rs:2`, `token.rs:9`, `src/gone.rs` and `dist/app.js`.\n\n### Session log\n- Monday.";
    let repo = Repo::with(&[
        (".gitignore", "dist/\n"),
        ("src/auth/token.rs", "pub fn issue() {}\npub fn revoke() {}\n"),
        ("src/auth/user.rs", "pub fn name() {}\n"),
        (
            ".claude-memory/architecture_cache.md",
            &format!("## Project overview\n{}", "- A fact.\n".repeat(80)),
        ),
        (
            ".claude-memory/arch/auth.md",
            "---\ncomponent: auth\nresponsibility: Sessions\n---\n- `src/auth/`\n",
        ),
        (LOGIN, &journal("Login", "open", "01/04/2026", findings).replace("## Decisions", "")),
        (".claude-memory/tasks/old.md", &journal("Old", "done", "2025-01-01", "- `src/removed.rs:1`")),
        (".claude-memory/tasks/twice.md", "---\ntitle: a\ntitle: b\n---\n"),
    ]);
    repo.edit("src/auth/token.rs", "revoke", "renew");
    repo.commit("Renew");
    repo.edit("src/auth/user.rs", "{}", "{ todo!() }");
    assert_snapshot!(repo.pimap(&["mem", "check"]));

    repo.edit(".claude-memory/arch/auth.md", "Sessions", "Renewable sessions");
    assert!(!repo.pimap(&["mem", "check"]).stdout.contains("exports-changed"));
    repo.commit("Update the page");
    assert!(!repo.pimap(&["mem", "check"]).stdout.contains("exports-changed"));
}

#[test]
fn a_page_that_git_ignores_is_dated_by_its_file() {
    let repo = Repo::with(&[(".gitignore", ".claude-memory/\n"), ("src/a.py", "def one(): pass\n")]);
    repo.ok(&["mem", "init"]);
    let page = ".claude-memory/arch/a.md";
    repo.write(page, "---\ncomponent: a\nresponsibility: Counts\n---\nSee src/a.py.\n");
    let saved: jiff::Timestamp = "2026-01-05T00:00:00Z".parse().unwrap();
    fs::File::options()
        .write(true)
        .open(repo.root.join(page))
        .unwrap()
        .set_modified(saved.try_into().unwrap())
        .unwrap();
    repo.ok(&["mem", "check"]);
    repo.write("src/a.py", "def one(): pass\ndef two(): pass\n");
    assert_eq!(
        repo.json(&["mem", "check"])["findings"][0]["message"],
        "src/a.py gained `two` since this page changed"
    );
}

#[cfg(unix)]
#[test]
fn symlinks_are_followed_only_when_named() {
    let repo = Repo::new();
    let outside = repo.home.join("notes");
    repo.write(outside.join("tasks/login.md"), journal("Login", "open", "2026-01-04", ""));
    std::os::unix::fs::symlink(&outside, repo.root.join(".claude-memory")).unwrap();
    assert_eq!(repo.pimap(&["mem", "done", "login"]).code, 2);
    assert!(repo.ok(&["mem", "tasks", "--base", ".claude-memory"]).contains("Login"));

    fs::remove_file(repo.root.join(".claude-memory")).unwrap();
    repo.ok(&["mem", "init"]);
    std::os::unix::fs::symlink(outside.join("tasks/login.md"), repo.root.join(LOGIN)).unwrap();
    assert!(repo.pimap(&["mem", "tasks"]).stderr.contains("skipped .claude-memory/tasks/login.md"));
    assert_eq!(repo.pimap(&["mem", "done", "login"]).code, 2);
    assert!(repo.read(outside.join("tasks/login.md")).contains("status: open"));
}
