use super::*;
use crate::base::path::RepoPath;
use crate::index::Entry;
use crate::repo::config::Config;
use crate::repo::git::{Attributes, File, FileKind, ObjectId};

/// The commands for `selected`, each of which is `FILE` or `FILE > NAME > NAME`.
fn commands(files: &[(&str, &str)], selected: &[&str]) -> Vec<String> {
    let paths = selected.iter().map(|line| (line.split(" > ").next().unwrap(), ""));
    let texts: std::collections::BTreeMap<&str, &str> = paths.chain(files.iter().copied()).collect();
    let id = ObjectId::from_hex(&[b'0'; 40]).unwrap();
    let listing: Vec<File> =
        texts.keys().map(|path| File { path: RepoPath::new(path), id, kind: FileKind::Regular }).collect();
    let read = |file: &File| Some(texts[file.path.as_str()].to_owned());
    let layout = Layout::new(listing.iter(), &Config::default(), &Attributes::default(), &read);
    let facts = |entry: &Entry| {
        crate::lang::analyze(entry.language.unwrap(), texts[entry.path().as_str()].as_bytes()).facts
    };
    let selection = |line: &&str| {
        let mut parts = line.split(" > ");
        let file = layout.entry(parts.next().unwrap()).unwrap();
        let names: Vec<String> = parts.map(str::to_owned).collect();
        Selection { file, tests: if names.is_empty() { Vec::new() } else { vec![names] } }
    };
    test_commands(&layout, &facts, &selected.iter().map(selection).collect::<Vec<_>>())
}

#[test]
fn pytest_and_django_take_each_test_by_its_name() {
    let selected = ["tests/test_a.py > TestCart > test_sum", "tests/test_b.py"];
    assert_eq!(
        commands(&[("pytest.ini", "[pytest]")], &selected),
        ["pytest tests/test_a.py::TestCart::test_sum tests/test_b.py"]
    );
    assert_eq!(
        commands(&[("manage.py", "")], &selected),
        ["python manage.py test tests.test_a.TestCart.test_sum tests.test_b"]
    );
}

#[test]
fn a_filter_never_narrows_a_file_that_was_chosen_whole() {
    let files = [("package.json", r#"{"scripts": {"test": "jest"}}"#)];
    assert_eq!(
        commands(&files, &["app/[id]/a.test.ts > cart > adds (twice)", "b.test.ts", "c.test.ts > sums"]),
        [r"npx jest 'app/\[id\]/a.test.ts' c.test.ts -t 'cart.*adds \(twice\)|sums'", "npx jest b.test.ts"]
    );
}

#[test]
fn go_gets_the_tags_of_its_file_and_one_command_a_package() {
    let files = [("go.mod", "module x.io/a\n"), ("db/a_test.go", "//go:build db\n\npackage db\n")];
    assert_eq!(
        commands(&files, &["db/a_test.go > TestA", "db/a_test.go > TestB", "web/a_test.go > Suite > TestC"]),
        ["go test -tags db ./db -run '^(TestA|TestB)$'", "go test ./web"]
    );
}

#[test]
fn a_package_that_runs_whole_is_not_run_again_with_a_filter() {
    let files = [("go.mod", "module x.io/a\n")];
    assert_eq!(commands(&files, &["db/a_test.go > TestA", "db/b_test.go"]), ["go test ./db"]);
}

#[test]
fn cargo_gets_a_target_and_module_paths() {
    let files = [("Cargo.toml", "[package]\nname = 'a'\n"), ("src/lib.rs", "")];
    assert_eq!(
        commands(&files, &["src/wal.rs > tests > replays", "src/db/mod.rs", "tests/cli.rs"]),
        ["cargo test --lib -- wal::tests::replays db::", "cargo test --test cli"]
    );
}

#[test]
fn compiled_languages_filter_by_class_and_method() {
    let java = [("build.gradle", ""), ("src/test/java/io/ATest.java", "package io;")];
    assert_eq!(
        commands(&java, &["src/test/java/io/ATest.java > ATest > sums"]),
        ["gradle test --tests io.ATest.sums"]
    );
    assert_eq!(
        commands(&[("A.Tests/A.Tests.csproj", "<Project/>")], &["A.Tests/CartTests.cs > CartTests > Sums"]),
        ["dotnet test A.Tests/A.Tests.csproj --filter 'FullyQualifiedName~CartTests.Sums'"]
    );
}

#[test]
fn a_file_that_no_runner_takes_gets_its_packages_command_or_none() {
    assert_eq!(
        commands(&[("Makefile", "test:\n")], &["tests/a_test.c > sums", "tests/b_test.c"]),
        ["make test"]
    );
    assert!(commands(&[], &["tests/a_test.c"]).is_empty());
}

#[test]
fn a_title_with_a_line_break_selects_its_whole_file() {
    let files = [("Gemfile", ""), (".rspec", "")];
    assert_eq!(
        commands(&files, &["spec/a_spec.rb > it's here"]),
        [r"bundle exec rspec spec/a_spec.rb -e 'it'\''s here'"]
    );
    assert_eq!(commands(&files, &["spec/a_spec.rb > two\nlines"]), ["bundle exec rspec spec/a_spec.rb"]);
}
