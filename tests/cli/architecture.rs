//! The layering that `docs/architecture.md` describes.

use std::path::Path;

use regex::Regex;

use crate::support::files_below;

const SOURCE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src");

/// A module may import only those before it.
const LAYERS: &str = "testing base repo lang index maps search tree graph summary refresh activity memory show review agent cli fuzz main";

const PURE: [&str; 5] = ["base/block", "repo/config", "lang/", "maps/model", "maps/pair"];

/// Each source file as its top-level module, its path and its code, less its unit tests.
fn sources() -> Vec<(String, String, String)> {
    let files = files_below(Path::new(SOURCE))
        .into_iter()
        .map(|(path, bytes)| (path.to_str().unwrap().to_owned(), bytes));
    let code = files.filter(|(path, _)| path.ends_with(".rs") && !path.ends_with("tests.rs"));
    code.map(|(path, bytes)| {
        let text = String::from_utf8(bytes).unwrap();
        let lines = text.split("\n#[cfg(test)]\nmod tests {").next().unwrap().lines();
        let code: Vec<&str> = lines.filter(|line| !line.trim_start().starts_with("//")).collect();
        (path.split(['/', '\\', '.']).next().unwrap().to_owned(), path, code.join("\n"))
    })
    .collect()
}

#[test]
fn imports_point_one_way() {
    let rank = |module: &str| LAYERS.split_whitespace().position(|layer| layer == module);
    for (module, path, code) in sources() {
        let own = rank(&module).unwrap_or_else(|| panic!("{module} has no place among the layers"));
        for rest in code.split("crate::").skip(1) {
            let named =
                rest.strip_prefix('{').map_or(rest.split([':', ';']).next(), |group| group.split('}').next());
            for used in named.unwrap().split(',').filter_map(|name| rank(name.trim())) {
                assert!(
                    used <= own,
                    "{path} imports from a later layer: crate::{}",
                    rest.lines().next().unwrap()
                );
            }
        }
    }
}

#[test]
fn only_the_git_module_touches_git_and_the_core_touches_nothing() {
    for (_, path, code) in sources() {
        let uses = |names: &[&str]| names.iter().any(|name| code.contains(name));
        assert!(
            path.starts_with("repo/git") || !uses(&["gix::", "Command::new(\"git\")"]),
            "{path} uses git"
        );
        assert!(
            !PURE.iter().any(|pure| path.starts_with(pure))
                || !uses(&["std::fs", "std::env", "std::process", "std::time"]),
            "{path} is impure"
        );
    }
}

/// The strings in each `key: …` field of the records in `src/lang`. Documents and shell are left
/// out, since pimap itself writes Markdown and hook scripts.
fn recorded(key: &str) -> Vec<String> {
    let field = Regex::new(&format!(r#"\n    {key}: (&\[[^\]]*\]|"[^"]*")"#)).unwrap();
    let is_own_medium = |path: &str| path.starts_with("lang/documents") || path.starts_with("lang/shell");
    let records = sources().into_iter().filter(|(module, path, _)| module == "lang" && !is_own_medium(path));
    let code: String = records.map(|(.., code)| code).collect();
    let values = field.captures_iter(&code).map(|found| found.extract::<1>().1[0]);
    values.flat_map(|value| value.split('"').skip(1).step_by(2)).map(str::to_owned).collect()
}

#[test]
fn nothing_outside_lang_names_a_language() {
    const MANIFESTS: &str =
        "Cargo.toml package.json tsconfig.json pyproject.toml go.mod pom.xml composer.json";

    let extensions = recorded("extensions");
    assert!(extensions.contains(&"py".to_owned()), "the records are no longer found");
    let dotted = extensions.iter().map(|extension| format!(".{extension}"));
    // One letter is more often a flag or a key than an extension.
    let words = [recorded("title"), recorded("tag"), extensions.clone()]
        .concat()
        .into_iter()
        .filter(|word| word.len() > 1);
    let names = words.chain(dotted).chain(MANIFESTS.split(' ').map(str::to_owned));
    let literals = names.map(|name| regex::escape(&name)).collect::<Vec<_>>().join("|");
    let naming = Regex::new(&format!(r#"\bLanguage::[A-Z]\w*|"({literals})""#)).unwrap();

    let outside = sources().into_iter().filter(|(module, ..)| module != "lang");
    let found: Vec<String> = outside
        .filter_map(|(_, path, code)| Some(format!("{path}: {}", naming.find(&code)?.as_str())))
        .collect();
    assert!(found.is_empty(), "move this knowledge into the language's folder in src/lang: {found:#?}");
}
