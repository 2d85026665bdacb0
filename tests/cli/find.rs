//! `pimap find`.

use std::fs;

use insta::assert_snapshot;
use serde_json::Value;

use crate::support::{Repo, files_below, strings};

const UPLOAD: &str = r#""""Sends files to the storage service."""


class Uploader:
    def send(self, blob):
        return self.retry_with_backoff(blob)

    def retry_with_backoff(self, blob):
        raise TimeoutError("gave up after too many attempts")


def checksum(blob):
    return sum(blob)
"#;

fn project() -> Repo {
    Repo::with(&[
        ("shop/__init__.py", ""),
        ("shop/upload.py", UPLOAD),
        ("shop/cart.py", "\"\"\"Adds up an order.\"\"\"\n\n\ndef total(items):\n    return sum(items)\n"),
        ("shop/billing/util.py", "def rounded(amount):\n    return round(amount)\n"),
        ("shop/search/util.py", "def rounded(score):\n    return round(score)\n"),
        ("tests/test_upload.py", "def test_retry_with_backoff():\n    Uploader().retry_with_backoff(b'')\n"),
        (
            "docs/uploads.md",
            "# Uploads\n\nLarge files go in parts.\n\n## Retries\n\nA failed upload is retried.\n",
        ),
        (".github/workflows/ci.yml", "jobs:\n  lint:\n    runs-on: ubuntu-latest\n"),
    ])
}

fn paths(answer: &Value) -> Vec<String> {
    answer["hits"].as_array().unwrap().iter().map(|hit| hit["path"].as_str().unwrap().to_owned()).collect()
}

fn found(repo: &Repo, args: &[&str]) -> Vec<String> {
    paths(&repo.json(&[&["find"], args].concat()))
}

#[track_caller]
fn first(repo: &Repo, task: &str) -> String {
    found(repo, &[task]).first().unwrap_or_else(|| panic!("nothing for {task}")).clone()
}

#[test]
fn a_hit_says_what_the_file_is_where_to_look_and_why() {
    let repo = project().mapped();
    assert_snapshot!(repo.pimap(&["find", "retry_with_backoff", "times", "out", "--limit", "1"]));
    let hit = &repo.json(&["find", "retry_with_backoff"])["hits"][0];
    assert_eq!(
        hit["symbols"][0],
        serde_json::json!({"name": "Uploader.retry_with_backoff", "kind": "method", "line": 8})
    );
    assert_eq!(strings(&hit["tests"]), ["tests/test_upload.py"]);
    assert!(hit["score"].is_number() && hit.get("signals").is_none());
}

#[test]
fn the_kind_of_task_decides_between_source_tests_docs_and_settings() {
    let repo = project();
    let report =
        "Uploader gives up too early\nA failed upload is retried once, then the storage service times out.";
    assert_eq!(first(&repo, report), "shop/upload.py");
    assert_eq!(first(&repo, "the upload retry test is flaky"), "tests/test_upload.py");
    assert_eq!(first(&repo, "docs: explain upload retries"), "docs/uploads.md");
    assert_eq!(first(&repo, "run lint on a newer ubuntu"), ".github/workflows/ci.yml");
}

#[test]
fn a_path_a_module_or_a_stack_frame_tells_namesakes_apart() {
    let repo = project();
    for area in ["billing", "search"] {
        let tasks = [
            format!("wrong result\n  File \"/srv/app/shop/{area}/util.py\", line 2, in rounded"),
            format!("wrong result\n    at rounded (C:\\app\\shop\\{area}\\util.py:2:5)"),
            format!("shop.{area}.util.rounded gives a wrong result"),
        ];
        for task in tasks {
            let hit = &repo.json(&["find", &task])["hits"][0];
            assert_eq!(hit["path"], format!("shop/{area}/util.py"));
            assert!(
                strings(&hit["why"]).iter().any(|why| why.contains("named") || why.contains("stack")),
                "{hit}"
            );
        }
    }
}

#[test]
fn a_quoted_message_finds_the_line_that_raises_it() {
    let hit = &project().json(&["find", "gave up after too many attempts"])["hits"][0];
    assert_eq!((&hit["path"], &hit["line"]), (&"shop/upload.py".into(), &9.into()));
}

#[test]
fn commit_messages_find_a_file_even_after_it_moves() {
    let repo = project();
    assert!(found(&repo, &["voucher"]).is_empty());
    repo.edit("shop/cart.py", "sum(items)", "sum(items) - 1");
    repo.commit("Take the voucher off");
    assert_eq!(found(&repo, &["voucher"]), ["shop/cart.py"]);
    repo.git(&["mv", "shop/cart.py", "shop/basket.py"]);
    repo.commit("Rename");
    assert_eq!(found(&repo, &["voucher"]), ["shop/basket.py"]);
    assert!(found(&repo, &["voucher", "--rev", "HEAD~2"]).is_empty());
}

#[test]
fn the_title_of_a_merged_pull_request_counts_but_branch_names_do_not() {
    let repo = project();
    repo.git(&["switch", "-qc", "topic"]);
    repo.edit("shop/cart.py", "sum(items)", "sum(items) - 1");
    repo.commit("wip");
    repo.git(&["switch", "-q", "main"]);
    repo.git(&[
        "merge",
        "-q",
        "--no-ff",
        "topic",
        "-m",
        "Merge pull request #7 from ann/topic\n\nAccept vouchers",
    ]);
    assert_eq!(found(&repo, &["voucher"]), ["shop/cart.py"]);
    assert!(found(&repo, &["topic"]).is_empty());
}

#[test]
fn a_written_summary_is_searched() {
    let repo = project();
    repo.ok(&["summarize", "--set", "shop/cart.py", "Prices the trolley."]);
    assert_eq!(found(&repo, &["trolley"]), ["shop/cart.py"]);
}

#[test]
fn a_shallow_clone_uses_its_history_once_that_is_fetched() {
    let repo = project();
    repo.edit("shop/cart.py", "sum(items)", "sum(items) - 1");
    repo.commit("Take the voucher off");
    let clone = repo.clone_with(&["--depth", "1"]);
    assert!(found(&clone, &["voucher"]).is_empty());
    clone.git(&["fetch", "-q", "--unshallow"]);
    assert_eq!(found(&clone, &["voucher"]), ["shop/cart.py"]);
}

#[test]
fn a_partial_clone_fetches_nothing_and_says_what_it_lacks() {
    let repo = project();
    repo.git(&["config", "uploadpack.allowFilter", "true"]);
    let clone = repo.clone_with(&["--filter=blob:none", "--no-checkout"]);
    let objects = clone.git(&["count-objects", "-v"]);
    let run = clone.pimap(&["find", "cart", "--rev", "HEAD"]).success();
    assert!(run.stdout.starts_with("shop/cart.py") && run.stderr.contains("by name only"), "{run}");
    assert_eq!(clone.git(&["count-objects", "-v"]), objects);
    clone.git(&["checkout", "-q", "main"]);
    assert_eq!(first(&clone, "checksum"), "shop/upload.py");
}

#[test]
fn the_work_tree_is_searched_as_it_is_now_even_before_a_commit() {
    let repo = Repo::new();
    repo.write("a.py", "def juggle(): pass\n");
    assert_eq!(found(&repo, &["juggle"]), ["a.py"]);
    repo.write("a.py", "def tumble(): pass\n");
    assert!(found(&repo, &["juggle"]).is_empty());
    assert_eq!(repo.status(), "?? a.py\n");
}

#[test]
fn notes_are_found_in_any_script_and_encoding() {
    let notes = [
        ("1.md", "在所有设备之间同步你的笔记。", "如何同步笔记"),
        ("2.md", "コミュニティプラグインをインストールする方法。", "プラグイン"),
        ("3.md", "Резервные копии хранилища.", "резервная копия"),
        ("4.md", "단축키를 설정합니다.", "단축키"),
        ("5.md", "วิธีนำเข้าโน้ตจากแอปอื่น", "นำเข้า"),
        ("6.md", "Une crème brûlée réussie.", "CREME BRULEE"),
        ("7.md", "استيراد الملاحظات من تطبيق آخر", "ملاحظات"),
    ];
    let repo = Repo::with(&notes.map(|(path, text, _)| (path, text)));
    for (path, _, task) in notes {
        assert_eq!(first(&repo, task), path, "{task}");
    }
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    repo.write("8.txt", utf16("\u{feff}first\r\nmarmalade\r\n"));
    assert!(
        repo.pimap_with_input(&["find", "-"], utf16("\u{feff}marmalade\r\n")).stdout.starts_with("8.txt:2\n")
    );
}

#[test]
fn folded_files_are_searched_but_secret_filtered_and_ignored_ones_are_not() {
    let files = ["vendor/lib/a.py", ".env", "locked.txt", "private/b.py", "build/c.py"];
    let repo = Repo::new();
    files.iter().for_each(|path| repo.write(path, "swordfish = 1\n"));
    repo.write(".gitattributes", "locked.txt filter=crypt\n");
    repo.write(".gitignore", "build/\n");
    repo.write(".pi-map.toml", "ignore = [\"private/\"]\n");
    repo.commit("start");
    assert_eq!(found(&repo, &["swordfish"]), ["vendor/lib/a.py"]);
}

#[test]
fn maps_only_knows_nothing_but_the_pairs() {
    let repo = project();
    assert_snapshot!("maps_only_before_init", repo.pimap(&["find", "--maps-only", "checksum"]));
    let repo = repo.mapped();
    repo.edit("shop/upload.py", "checksum", "digest");
    assert_snapshot!(repo.ok(&["find", "--maps-only", "checksum"]));
    assert!(found(&repo, &["--maps-only", "digest attempts"]).is_empty());
}

#[test]
fn maps_only_reads_a_family_of_names() {
    let repo = Repo::new();
    (0..900).for_each(|n| repo.write(format!("src/handler_for_message_kind{n}.py"), ""));
    let repo = repo.mapped();
    assert!(repo.read("src/.pi-map.md").contains("*.py`"));
    assert_eq!(found(&repo, &["--maps-only", "kind17"]), ["src/handler_for_message_kind17.py"]);
}

#[test]
fn no_match_and_bad_input_are_explained() {
    let repo = project();
    let runs = [
        repo.pimap(&["find", "zebra crossing"]),
        repo.pimap(&["find", " ?! "]),
        repo.pimap(&["find", "-"]),
        repo.pimap_with_input(&["find", "-"], *b"\x7fELF\x02\x01\x01\0\0\0"),
        repo.pimap_with_input(&["find", "-"], "upload ".repeat(400_000)),
        repo.pimap(&["find", "upload", "--rev", "nowhere"]),
    ];
    assert_snapshot!(runs.map(|run| run.to_string()).join("\n"));
}

#[test]
fn a_report_of_a_megabyte_works() {
    let log = "2026-01-04 worker started, see lib/pool.py:17\n".repeat(23_000);
    let run = project().pimap_with_input(&["find", "-"], format!("Uploader.send gives up\n{log}")).success();
    assert!(run.stdout.starts_with("shop/upload.py"), "{run}");
}

#[test]
fn the_answer_does_not_depend_on_the_cache_the_threads_or_the_limit() {
    let repo = project();
    repo.edit("shop/upload.py", "sum(blob)", "sum(blob) % 7");
    repo.commit("Keep the upload checksum small");
    let args = ["find", "--json", "--explain", "upload checksum"];
    let cold = repo.ok(&args);
    assert_eq!(repo.ok(&args), cold);
    let cache = repo.root.join(".git/pimap/cache");
    for (path, bytes) in files_below(&cache) {
        fs::write(cache.join(path), &bytes[..bytes.len() / 2]).unwrap();
    }
    assert_eq!(repo.run(repo.command("pimap").env("RAYON_NUM_THREADS", "1").args(args)).stdout, cold);
    assert_eq!(
        repo.json(&[&args[..1], &args[2..], &["--limit", "1"]].concat())["hits"][0],
        serde_json::from_str::<Value>(&cold).unwrap()["hits"][0]
    );
}

#[test]
fn a_path_that_spells_out_the_task_comes_first() {
    let busy = "class Activity:\n    \"\"\"What a user did to a model.\"\"\"\n";
    let repo = Repo::with(&[("models/user.py", "class User: pass\n"), ("models/activity.py", busy)]);
    assert_eq!(repo.json(&["find", "user", "model"])["hits"][0]["path"], "models/user.py");
}
