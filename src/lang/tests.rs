//! Every language against its files in `fixtures/languages/NAME/`, where a `BODY` comment marks
//! the inside of a function.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::*;
use crate::base::path::RepoPath;

#[derive(Debug)]
struct Fixture {
    language: Language,
    path: String,
    text: String,
}

static FIXTURES: LazyLock<Vec<Fixture>> = LazyLock::new(|| Language::all().flat_map(fixtures).collect());

fn fixture_dir(language: Language) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/languages").join(language.name())
}

fn fixtures(language: Language) -> Vec<Fixture> {
    let root = fixture_dir(language);
    let (mut found, mut pending) = (Vec::new(), vec![root.clone()]);
    while let Some(file) = pending.pop() {
        let path = file.strip_prefix(&root).unwrap().to_str().unwrap().replace('\\', "/");
        if file.is_dir() {
            pending.extend(file.read_dir().unwrap().map(|entry| entry.unwrap().path()));
        } else if !path.starts_with("expected.snap") {
            assert_eq!(Language::of(&RepoPath::new(&path)), Some(language), "{path}");
            found.push(Fixture { language, path, text: fs::read_to_string(file).unwrap() });
        }
    }
    found.sort_by(|a, b| a.path.cmp(&b.path));
    found
}

fn show_import(import: &Import) -> String {
    let names = import.names.iter().map(|name| match &name.alias {
        Some(alias) => format!(" [{} as {alias}]", name.name),
        None => format!(" [{}]", name.name),
    });
    let reexport = if import.reexport { " (re-export)" } else { "" };
    format!("{:?} {}{}{reexport}", import.kind, import.spec, names.collect::<String>())
}

fn show(Analysis { facts, detail, .. }: &Analysis) -> Result<String, std::fmt::Error> {
    let mut text = String::new();
    for (key, value) in serde_json::to_value(facts).unwrap().as_object().unwrap() {
        let is_empty = matches!(value.to_string().as_str(), "null" | "false" | "[]");
        if !is_empty && key != "symbols" && key != "imports" {
            writeln!(text, "{key}: {value}")?;
        }
    }
    for Symbol { name, kind, doc } in &facts.symbols {
        writeln!(
            text,
            "symbol: {} {name}{}",
            kind.label(),
            doc.as_ref().map_or(String::new(), |doc| format!(" | {doc}"))
        )?;
    }
    for import in &facts.imports {
        writeln!(text, "import: {}", show_import(import))?;
        assert!(detail.imports.iter().any(|site| site.import == *import), "{import:?} has no site");
    }
    for Definition { name, kind, parent, public, line, end_line, .. } in &detail.definitions {
        let owner = parent.as_ref().map_or(String::new(), |parent| format!("{parent} > "));
        writeln!(
            text,
            "  {line}-{end_line} {} {owner}{name}{}",
            kind.label(),
            if *public { "" } else { " (private)" }
        )?;
    }
    for site in detail.imports.iter().filter(|site| !facts.imports.contains(&site.import)) {
        let scope: String = site.scope.iter().map(|module| format!(" in {module}")).collect();
        writeln!(text, "  {} {}{scope}", site.line, show_import(&site.import))?;
    }
    Ok(text)
}

#[test]
fn each_language_matches_its_snapshot() {
    for language in Language::all() {
        let report = |fixture: &Fixture| {
            format!("== {}\n{}\n", fixture.path, show(&analyze(language, fixture.text.as_bytes())).unwrap())
        };
        let reports: String = fixtures(language).iter().map(report).collect();
        insta::with_settings!(
            { snapshot_path => fixture_dir(language), prepend_module_to_snapshot => false, omit_expression => true },
            { insta::assert_snapshot!("expected", reports) }
        );
    }
}

#[test]
fn the_way_a_file_is_saved_changes_nothing() {
    for Fixture { language, path, text } in FIXTURES.iter() {
        let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let utf16 = |unit: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(unit).collect();
        let latin1: Option<Vec<u8>> = text.chars().map(|c| u8::try_from(c).ok()).collect();
        let saved = [marked.clone().into_bytes(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)];
        let clean = analyze(*language, text.as_bytes());
        for bytes in saved.into_iter().chain(latin1) {
            assert_eq!(analyze(*language, &bytes), clean, "{language:?} {path}");
        }
        assert_eq!(analyze(*language, text.trim_end().as_bytes()).facts, clean.facts, "{language:?} {path}");
    }
}

#[test]
fn what_cannot_be_parsed_says_why() {
    let cases = [
        (Language::C, "\x7fELF\0\0\0\x01".to_owned(), Skip::Binary),
        (Language::Go, "\n".repeat(MAX_FILE_BYTES + 1), Skip::TooLarge),
        (Language::JavaScript, "var a=function(){return 1};".repeat(500), Skip::Minified),
        (Language::JavaScript, "0;\n".repeat(MAX_FILE_BYTES / 3), Skip::TooComplex),
    ];
    for (language, text, skip) in cases {
        assert_eq!(analyze(language, text.as_bytes()).facts.skipped, Some(skip), "{language:?}");
    }
    let slow_body = format!("def f():\n    x\n{}", "    # comment\n".repeat(10_000));
    let Analysis { facts, detail, .. } = analyze(Language::Python, slow_body.as_bytes());
    assert_eq!((facts.symbols.len(), facts.skipped, detail.skipped), (1, None, Some(Skip::TooComplex)));
}

#[test]
fn deep_nesting_does_not_overflow_the_stack() {
    let nested = format!("x = {}{}", "[\n".repeat(50_000), "]\n".repeat(50_000));
    for language in Language::all() {
        let names: Vec<_> =
            analyze(language, nested.as_bytes()).facts.symbols.into_iter().map(|s| s.name).collect();
        assert!(names.iter().all(|name| name == "x"), "{language:?} found {names:?}");
    }
}

#[test]
fn a_header_that_does_not_describe_the_file_is_ignored() {
    let headers = [
        "/* Copyright 2024 The Shelf Authors */\n",
        "// This file is part of Shelf, which lends books.\n",
        "// SPDX-License-Identifier: MIT\n",
        "// clang-format off\n",
        "// MIT License\n\n// The above copyright notice shall be included in all copies.\n",
        "// The site is built with another tool.\n",
        "// Keeps the system headers from defining macros.\n#ifndef NOMINMAX",
        "// TODO: rewrite all of this in the spring.\n",
        "// int unused = lend(book);\n",
        "/* ========== Public API functions ========== */\n",
        "// Adapted from the old lending code.\n",
        "// Needed for the printf function family.",
        "// Brings in the output functions.",
    ];
    for header in headers {
        let text = format!("{header}\n#include <stdio.h>\n");
        assert_eq!(analyze(Language::C, text.as_bytes()).facts.doc, None, "{header}");
    }
}

#[test]
fn a_remark_does_not_hide_a_doc_comment() {
    let doc = |language, text: &str| analyze(language, text.as_bytes()).facts.symbols.remove(0).doc;
    for (language, text) in [
        (Language::Java, "/** Lends a book. */\n// Kept for old callers.\n@Deprecated\npublic class A {}"),
        (Language::TypeScript, "/** Lends a book. */\n// eslint-disable-next-line\nexport function a() {}"),
        (Language::Rust, "// Kept for old callers.\n/// Lends a book.\npub fn a() {}"),
        (Language::Rust, "/// Lends\n// Kept for old callers.\n/// a book.\npub fn a() {}"),
    ] {
        assert_eq!(doc(language, text).as_deref(), Some("Lends a book."), "{text}");
    }
    assert_eq!(doc(Language::Java, "/* Lends a book. */\n// A remark.\npublic class A {}"), None);
}

#[test]
fn a_header_under_the_files_name_describes_it() {
    let doc = |text: &str| analyze(Language::TypeScript, text.as_bytes()).facts.doc;
    for text in [
        "/**\n * lend.ts\n * Usage: tsx lend.ts <book>\n *\n * Lends one book.\n */\n\nrun();",
        "// lend.ts\n// Lends one book.\nrun();",
    ] {
        assert_eq!(doc(text).as_deref(), Some("Lends one book."), "{text}");
    }
    assert_eq!(doc("// lend.ts\n//\n// Copyright 2024 The Shelf Authors\nrun();"), None);
}

/// Statements that are valid in a function body, and would be facts outside one.
fn body_edits(language: Language) -> &'static [&'static str] {
    match language {
        Language::Rust => {
            &["use a::B;", "pub fn inner() {}", "#[test] fn inner() {}", "let s = \"\npub fn a() {}\";"]
        }
        Language::Python => &["import a", "def inner(): pass", "__all__ = []", "s = '''\nclass A: pass'''"],
        Language::Go => &["type Inner struct{}", "const A = 1", "s := `\nfunc A() {}\n//go:generate a\n`"],
        Language::C | Language::Cpp => {
            &["struct inner { int a; };", "EACH(a) { b('}') }", "\n#define A 1", "a::b();"]
        }
        Language::Java | Language::CSharp => &["int inner = 1;", "if (a) { b(\"}\"); }"],
        Language::Ruby => &["require 'a'", "def inner; end"],
        Language::Php => &["require 'a.php';", "function inner() {}"],
        Language::Kotlin => &["class Inner", "fun inner() = 1"],
        Language::Swift => &["struct Inner {}", "func inner() {}"],
        Language::Scala => &["import a.B", "class Inner"],
        Language::Bash => &["source a.sh", "inner() { true; }"],
        Language::Lua => &["function M.inner() end", "require('a')"],
        Language::Elixir => &["alias A.B", "import A"],
        Language::Dart => &["void inner() {}", "const inner = '}';"],
        Language::Zig => {
            &["const inner = @import(\"a.zig\");", "const Inner = struct { pub fn a() void {} };"]
        }
        Language::ObjectiveC => &["struct inner { int a; };", "EACH(a) { [b c:'}'] }", "\n#import \"a.h\""],
        Language::Groovy => &["def inner = \"${ { a } }}\"", "a b, c: /}/", "void inner(] {}"],
        Language::Terraform => &["source = \"./a\"", "variable \"inner\" {}"],
        Language::Sql => &["CREATE TABLE inner ();"],
        _ => &["require('a');", "function inner() {}", "exports.a = 1;", "import('b');"],
    }
}

fn is_one_line(text: &str) -> bool {
    !text.is_empty() && !text.contains(char::is_control) && text.chars().count() <= text::SENTENCE_LIMIT
}

proptest! {
    #![proptest_config(crate::testing::seeded(600))]

    #[test]
    fn a_body_edit_leaves_the_facts_equal(
        fixture in select(FIXTURES.iter().filter(|fixture| fixture.text.contains("BODY")).collect::<Vec<_>>()),
        picks in prop::collection::vec(any::<Index>(), 1..4),
    ) {
        let edit = |line: &str| -> String {
            let indent = " ".repeat(line.len() - line.trim_start().len());
            picks.iter().map(|pick| format!("{indent}{}\n", pick.get(body_edits(fixture.language)))).collect()
        };
        let lines = fixture.text.split_inclusive('\n');
        let edited: String = lines.map(|line| if line.contains("BODY") { edit(line) } else { line.to_owned() }).collect();
        let facts = |text: &str| analyze(fixture.language, text.as_bytes()).facts;
        prop_assert_eq!(facts(&edited), facts(&fixture.text));
    }

    #[test]
    fn any_template_keeps_its_references_on_its_own_lines(
        language in select(vec!["ejs", "erb", "jinja", "blade", "razor", "vue", "svelte", "astro"]),
        text in r#"([\n "'=@{}()<>%#:|.\-aé中]|<%|%>|\{\{|\}\}|<x-a |v-for=|@foreach |\{#each | as | in |a\.b){0,40}"#,
    ) {
        let semantics = analyze(Language::named(language).unwrap(), text.as_bytes()).semantics;
        // The parser may supply a missing name on the line that closes a translation.
        let last_line = text.split('\n').count() + 1;
        prop_assert!(semantics.references.iter().all(|reference| reference.line as usize <= last_line));
    }

    #[test]
    fn a_damaged_file_still_gives_single_lines(
        fixture in select(FIXTURES.iter().collect::<Vec<_>>()),
        splices in prop::collection::vec(
            (any::<Index>(), 0..40_usize, r#"([\n"'`{}()<>\[\]\\/*#$@:.\-é中\x1b]|\*/|--){0,4}"#),
            1..6,
        ),
    ) {
        let mut bytes = fixture.text.clone().into_bytes();
        for (at, removed, inserted) in splices {
            let start = at.index(bytes.len() + 1);
            bytes.splice(start..bytes.len().min(start + removed), inserted.bytes());
        }
        let Analysis { facts, detail, .. } = analyze(fixture.language, &bytes);
        let symbols = facts.symbols.iter().flat_map(|symbol| symbol.doc.iter().chain([&symbol.name]));
        let specs = facts.imports.iter().map(|import| &import.spec);
        for line in [&facts.doc, &facts.title, &facts.help, &facts.package].into_iter().flatten().chain(symbols).chain(specs) {
            prop_assert!(is_one_line(line), "{line:?}");
        }
        prop_assert!(detail.definitions.iter().all(|found| 1 <= found.line && found.line <= found.end_line));
    }
}
