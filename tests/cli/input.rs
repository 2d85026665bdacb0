//! Awkward repositories: odd names, symlinks, encodings and hostile text.

use crate::support::{BINARY, Repo, strings};

#[test]
fn running_from_a_subdirectory_is_the_same() {
    let repo = Repo::fixture("shop");
    repo.ok(&["-C", "src/cart", "init"]);
    assert_eq!(repo.pairs(), repo.fresh_pairs());
    repo.commit("map");
    let run = repo.run(
        repo.command(BINARY).args(["patch", "--json", "../money.rs"]).current_dir(repo.root.join("src/cart")),
    );
    assert!(run.success().stdout.contains("\"src/money.rs\""));
}

#[test]
fn a_directory_goes_with_its_last_file() {
    let repo = Repo::with(&[("crates/a/src/lib.rs", ""), ("crates/b/src/lib.rs", "")]).mapped();
    repo.git(&["rm", "-q", "crates/b/src/lib.rs"]);
    assert_eq!(strings(&repo.json(&["patch"])["removed"]).len(), 4);
    assert!(!repo.has("crates/b"));
}

#[cfg(target_os = "linux")]
#[test]
fn any_name_is_listed_with_links_that_resolve() {
    use std::os::unix::ffi::OsStrExt;
    let repo = Repo::new();
    for dir in [
        &b"(site)/[id]"[..],
        "中文".as_bytes(),
        b"a b",
        b"t`ick",
        b"new\nline",
        b"bad\xff",
        b"__x__",
        b"-n",
        b"<b>",
    ] {
        repo.write(
            std::ffi::OsStr::from_bytes(
                &[b"app/", dir, b"/", dir.rsplit(|&byte| byte == b'/').next().unwrap(), b".py"].concat(),
            ),
            // With no symbol to name, the role has to hold the odd name as prose.
            "pass\n",
        );
    }
    repo.ok(&["patch"]);
    repo.commit("map");
    repo.remove(".git/pimap");
    repo.ok(&["validate"]);
    insta::assert_snapshot!(repo.section("app/.pi-map.index.md", "children"));
    assert!(repo.read("app/__x__/.pi-map.md").starts_with("# app/\\_\\_x\\_\\_\n"));
    assert_eq!(strings(&repo.json(&["patch", "app/(site)/[id]"])["changed"]), ["app/(site)/[id]/[id].py"]);
    repo.ok(&["clean"]);
    assert!(repo.pairs().is_empty());
}

#[cfg(unix)]
#[test]
fn symlinks_and_submodules_are_listed_and_never_entered() {
    use std::fs;
    use std::os::unix::fs::symlink;
    let repo = Repo::with(&[("src/a.py", ""), ("moved/b.py", "")]);
    fs::write(repo.home.join("private.py"), "\"\"\"Outside words.\"\"\"\n").unwrap();
    symlink("config", repo.root.join("config")).unwrap();
    symlink(repo.home.join("private.py"), repo.root.join("src/link.py")).unwrap();
    symlink(repo.home.join("private.py"), repo.root.join("src/.pi-map.md")).unwrap();
    fs::rename(repo.root.join("moved"), repo.home.join("moved")).unwrap();
    symlink(repo.home.join("moved"), repo.root.join("moved")).unwrap();
    repo.write("sub/inner.py", "");
    repo.git(&["-C", "sub", "init", "-q"]);
    repo.git(&["-C", "sub", "commit", "-q", "--allow-empty", "-m", "x"]);

    repo.ok(&["init"]);
    assert_eq!(repo.section(".pi-map.md", "files"), "- `config`\n- `moved`\n- `sub`");
    assert_eq!(repo.section("src/.pi-map.md", "files"), "- `a.py`\n- `link.py`");
    assert_eq!(fs::read_to_string(repo.home.join("private.py")).unwrap(), "\"\"\"Outside words.\"\"\"\n");
    assert!(!repo.home.join("moved/.pi-map.md").exists() && !repo.has("sub/.pi-map.md"));
    repo.commit("map");
    repo.ok(&["validate", "--staged"]);
}

#[test]
fn what_git_excludes_is_never_named() {
    let repo = Repo::with(&[("a.py", "")]);
    repo.write(".git/info/exclude", "mine.py\n");
    repo.write("mine.py", "");
    assert!(!repo.pimap(&["init"]).success().to_string().contains("mine"));
    assert!(!repo.read(".pi-map.md").contains("mine"));
    assert_eq!(repo.json(&["explain", "mine.py"])["reason"], "it is untracked and git ignores it");
}

#[test]
fn secret_and_filtered_files_are_named_but_not_read() {
    let text = "\"\"\"Token hunter2.\"\"\"\n";
    let repo =
        Repo::with(&[(".env.py", text), ("vault.py", text), (".gitattributes", "vault.py filter=crypt\n")])
            .mapped();
    assert_eq!(repo.section(".pi-map.md", "files"), "- `.env.py`\n- `vault.py`");
    assert!(repo.ok(&["explain", "vault.py"]).contains("`filter` attribute"));
}

#[test]
fn every_encoding_gives_the_same_pair() {
    let text = "\"\"\"Brews café au lait.\"\"\"\ndef brew(): pass\n";
    let clean = Repo::with(&[("a.py", text)]).mapped().pairs();
    for bytes in [
        format!("\u{feff}{text}").into_bytes(),
        text.replace('\n', "\r\n").into_bytes(),
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        text.chars().map(|c| c as u8).collect(),
    ] {
        let repo = Repo::new();
        repo.write("a.py", bytes);
        assert_eq!(repo.mapped().pairs(), clean);
    }
}

#[test]
fn an_autocrlf_clone_validates() {
    let repo = Repo::fixture("shop").mapped();
    repo.remove(".gitattributes");
    repo.commit("let git convert the pairs too");
    let clone = repo.clone_with(&["-c", "core.autocrlf=true"]);
    clone.write("src/.pi-map.md", clone.read("src/.pi-map.md"));
    assert!(clone.read("src/.pi-map.md").contains("\r\n"));
    assert_eq!(clone.json(&["validate"])["ok"], true);
    assert_eq!(strings(&clone.json(&["patch"])["changed"]), [""; 0]);
}

#[test]
fn a_doc_comment_stays_one_line_of_text() {
    let repo = Repo::with(&[(
        "a/__init__.py",
        "\"\"\"Closes --> and opens <!-- a \x1b[31mcomment\n## dirty\n\"\"\"\n",
    )]);
    repo.write(".pi-map.toml", "[roles]\n\".\" = \"## dirty\\n<!-- prettier-ignore-end --> <script>\"\n");
    repo.ok(&["init"]);
    assert_eq!(repo.section(".pi-map.md", "role"), r"\## dirty \<\!-- prettier-ignore-end --\> \<script>");
    for text in repo.pairs().values() {
        assert_eq!((text.matches("\n## dirty").count(), text.matches("<!--").count()), (1, 4), "{text}");
        assert!(!text.contains('\x1b'));
    }
    repo.ok(&["validate"]);
}

#[test]
fn a_file_past_a_limit_is_listed_and_explained() {
    let repo = Repo::with(&[("ok.py", "def fine(): pass\ndef broken(:\n"), ("package.json", "{ nope")]);
    repo.write("huge.js", "export function a(){};".repeat(250_000));
    repo.write("deep.py", format!("x = {}", "[".repeat(50_000)));
    repo.write("blob.c", b"\0\x01\x02");
    assert!(repo.pimap(&["init"]).success().stderr.contains("package.json is listed by name only"));
    assert_eq!(repo.section(".pi-map.md", "files").lines().count(), 5);
    assert!(repo.section(".pi-map.md", "symbols").contains("`fine`"));
    for file in ["huge.js", "blob.c", "package.json"] {
        assert_eq!(repo.json(&["explain", file])["status"], "unparsed", "{file}");
    }
}

#[test]
fn a_closed_pipe_is_not_an_error() {
    let repo = Repo::fixture("shop");
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let run = repo.run(repo.command(BINARY).args(["explain", "src"]).stdout(writer));
    assert_eq!((run.code, run.stderr.as_str()), (0, ""));
}

#[test]
fn a_filter_counts_however_it_is_set() {
    let rules =
        "[attr]crypt filter=crypt\na/*.py crypt\nb/one.py filter=lfs\nb/two.py filter=lfs\nb/t*.py !filter\n";
    let text = "\"\"\"Token hunter2.\"\"\"\n";
    let repo =
        Repo::with(&[(".gitattributes", rules), ("a/x.py", text), ("b/one.py", text), ("b/two.py", text)]);
    let status = |path| repo.json(&["explain", path])["status"].as_str().unwrap().to_owned();
    assert_eq!(["a/x.py", "b/one.py", "b/two.py"].map(status), ["unparsed", "unparsed", "mapped"]);
}

#[test]
fn a_replaced_blob_is_read_as_itself() {
    let repo = Repo::with(&[("a.py", "def real(): pass\n"), ("b.txt", "def fake(): pass\n")]);
    let [real, fake] = ["HEAD:a.py", "HEAD:b.txt"].map(|name| repo.git(&["rev-parse", name]));
    repo.git(&["replace", real.trim(), fake.trim()]);
    repo.ok(&["patch", "--staged"]);
    assert!(repo.read(".pi-map.md").contains("fn `real`"));
}
