//! The role of last resort: what kind of thing a directory holds, and which ones.

use std::collections::{BTreeMap, BTreeSet};

use super::class::is_among;
use super::layout::{Dir, Entry};
use super::summary::is_package_file;
use super::{Area, Class, Model, wording};
use crate::extract;

/// Whether a file is part of what its directory is about, rather than its furniture.
pub fn is_content(entry: &Entry) -> bool {
    const FURNITURE: &[&str] =
        &["__init__", "package-info", "module-info", "readme", "license", "licence", "copying", "changelog"];
    !entry.path().name().starts_with('.')
        && entry.class != Class::Manifest
        && !entry.generated
        && !is_among(entry.path().stem(), FURNITURE)
}

/// With nothing stated, names are what routes a reader: say what kind of thing, and which ones.
pub fn describe(model: &Model<'_>, dir: &Dir) -> Option<String> {
    let files: Vec<&Entry> = model.layout.files(dir).filter(|entry| is_content(entry)).collect();
    let of_class = |class: Class| -> Vec<&Entry> {
        files.iter().copied().filter(|entry| entry.class == class).collect()
    };
    let (sources, tests, documents) =
        (of_class(Class::Source), of_class(Class::Test), of_class(Class::Document));
    let children: Vec<&Dir> =
        model.layout.children(dir).filter(|child| child.is_mapped() && child.area == dir.area).collect();
    let with_children = |kind: String, files: &[&Entry]| {
        let own = files.iter().filter(|entry| !is_package_file(entry)).map(|entry| subject(entry));
        let dirs: Vec<String> = children.iter().map(|child| format!("{}/", child.path.name())).collect();
        let stems: BTreeSet<&str> = own.filter(|stem| !stem.is_empty()).collect();
        let names: Vec<&str> = dirs.iter().map(String::as_str).chain(stems).collect();
        (!names.is_empty()).then(|| format!("{kind}: {}", wording::list(names)))
    };

    if documents.len() > sources.len().max(tests.len()) && dir.area != Area::Tests {
        return with_children("Documents".into(), &documents);
    }
    if let (1..=2, []) = (sources.len(), &children[..])
        && let Some(defined) = defined_names(model, &sources)
    {
        return Some(defined);
    }
    if !sources.is_empty() {
        return with_children(kind_of_code(dir, &sources), &sources)
            .or_else(|| Some(format!("{}.", kind_of_code(dir, &sources))));
    }
    if !tests.is_empty() {
        return with_children("Tests".into(), &tests);
    }
    let subtree: Vec<&Entry> =
        model.layout.subtree(dir).iter().filter(|entry| entry.class.is_code()).collect();
    match (&files[..], &children[..]) {
        ([], []) => leftovers(model, dir),
        ([], _) if !subtree.is_empty() && dir.area != Area::Docs => {
            with_children(kind_of_code(dir, &subtree), &[])
        }
        ([], _) => with_children("Directories".into(), &[]),
        _ => with_children(kind_of_files(&files), &files),
    }
}

/// For a directory with only furniture and folded directories in it.
fn leftovers(model: &Model<'_>, dir: &Dir) -> Option<String> {
    let children = model.layout.children(dir);
    let rules: BTreeSet<Option<&str>> =
        children.clone().map(|child| child.fold.as_ref().map(|fold| fold.rule.name())).collect();
    let dirs: Vec<String> = children.map(|child| format!("{}/", child.path.name())).collect();
    let files = model.layout.files(dir).map(|entry| entry.path().name());
    match rules.into_iter().collect::<Vec<_>>()[..] {
        [Some("locales")] => Some("Translations, one directory a language.".into()),
        _ if dir.path.is_root() => None,
        _ => Some(format!("Holds only {}", wording::list(dirs.iter().map(String::as_str).chain(files)))),
    }
}

/// `Defines A, B, c.`
fn defined_names(model: &Model<'_>, sources: &[&Entry]) -> Option<String> {
    let mut symbols: Vec<extract::Symbol> =
        sources.iter().flat_map(|entry| model.facts(entry).symbols).collect();
    symbols.sort_by(|a, b| (a.kind, &a.name).cmp(&(b.kind, &b.name)));
    symbols.dedup_by(|a, b| a.name == b.name);
    (!symbols.is_empty())
        .then(|| format!("Defines {}", wording::list(symbols.iter().map(|symbol| symbol.name.as_str()))))
}

/// A file's stem without what marks it as a test.
fn subject(entry: &Entry) -> &str {
    let stem = entry.path().stem();
    if entry.class != Class::Test {
        return stem;
    }
    let bare = ["_test", ".test", ".spec", "_spec", "Tests", "Test", "tests", "conftest"]
        .iter()
        .find_map(|end| stem.strip_suffix(end));
    bare.or(stem.strip_prefix("test_")).unwrap_or(stem).trim_end_matches('_')
}

fn kind_of_code(dir: &Dir, files: &[&Entry]) -> String {
    let noun = match dir.area {
        Area::Source if dir.path.name() == "migrations" => "migrations",
        Area::Source | Area::Docs => "code",
        Area::Tests => "tests",
        Area::Examples => "examples",
        Area::Benchmarks => "benchmarks",
        Area::Tooling => "scripts",
    };
    let language = commonest(
        files.iter().map(|entry| entry.language.map_or(entry.path().extension(), |language| language.tag())),
    );
    let language = match language.unwrap_or_default() {
        "javascript" => "JavaScript".into(),
        "typescript" => "TypeScript".into(),
        "cpp" => "C++".into(),
        "csharp" => "C#".into(),
        "php" => "PHP".into(),
        "bash" => "Shell".into(),
        other => wording::capitalised(other),
    };
    format!("{language} {noun}")
}

fn kind_of_files(files: &[&Entry]) -> String {
    match commonest(files.iter().map(|entry| entry.path().extension())).unwrap_or_default() {
        extension if is_among(extension, &["png", "jpg", "jpeg", "gif", "svg", "webp", "ico"]) => {
            "Images".into()
        }
        extension
            if files.iter().all(|entry| entry.path().extension() == extension) && !extension.is_empty() =>
        {
            format!("{} files", extension.to_uppercase())
        }
        _ => "Files".into(),
    }
}

fn commonest<'a>(items: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for item in items {
        *counts.entry(item).or_default() += 1;
    }
    counts.into_iter().rev().max_by_key(|(_, count)| *count).map(|(item, _)| item)
}
