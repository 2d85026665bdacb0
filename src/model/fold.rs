//! Decides which directories get no pair, because one would break a build or say nothing.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::Class;
use super::class::is_among;
use super::fixtures::{self, NamedSuites};
use super::layout::{Dir, Entry, Layout, ReadText};
use crate::config::Config;
use crate::extract::Language;
use crate::extract::manifest::Format;
use crate::git::{Attributes, Patterns};
use crate::path::RepoPath;
use crate::source::{INDEX_FILE, MAP_FILE};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Rule {
    Configured,
    Fixtures,
    Hidden,
    Locales,
    Scanned,
    Shipped,
    Unstorable,
    Vendored,
}

impl Rule {
    pub fn name(self) -> &'static str {
        match self {
            Self::Configured => "configured",
            Self::Fixtures => "fixtures",
            Self::Hidden => "hidden",
            Self::Locales => "locales",
            Self::Scanned => "scanned",
            Self::Shipped => "shipped",
            Self::Unstorable => "unstorable",
            Self::Vendored => "vendored",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fold {
    pub rule: Rule,
    /// The directory that the rule caught: this one, or one above it.
    pub at: RepoPath,
    /// Completes "because …".
    pub because: Arc<str>,
}

/// What folding knows beyond names.
pub struct Folding {
    fold: Patterns,
    unfold: Patterns,
    gitignores: FxHashMap<RepoPath, Patterns>,
    myst_roots: BTreeSet<RepoPath>,
    news_dirs: BTreeSet<RepoPath>,
    /// Known only once the layout has its areas.
    suites: OnceLock<NamedSuites>,
}

type Reason = Option<&'static str>;

impl Folding {
    pub fn new(entries: &[Entry], config: &Config, read: ReadText<'_>) -> Self {
        let mut folding = Self {
            fold: Patterns::from_lines(&config.fold),
            unfold: Patterns::from_lines(&config.unfold),
            gitignores: FxHashMap::default(),
            myst_roots: BTreeSet::new(),
            news_dirs: BTreeSet::new(),
            suites: OnceLock::new(),
        };
        for entry in entries {
            let (path, text) = (entry.path(), || read(&entry.file).unwrap_or_default());
            match path.name() {
                ".gitignore" => drop(folding.gitignores.insert(path.dir(), Patterns::parse(&text()))),
                "conf.py" if uses_markdown(&text()) => drop(folding.myst_roots.insert(path.dir())),
                "pyproject.toml" | "towncrier.toml" => {
                    let news_dir =
                        Format::Pyproject.parse(&text()).ok().and_then(|manifest| manifest.news_dir);
                    folding.news_dirs.extend(news_dir.and_then(|dir| path.dir().resolve(&dir)));
                }
                _ => {}
            }
        }
        folding
    }

    /// The fold of `dir`, whose parent is already decided.
    pub fn decide(&self, layout: &Layout, dir: &Dir, attributes: &Attributes) -> Option<Fold> {
        let here =
            |rule: Rule, because: &str| Some(Fold { rule, at: dir.path.clone(), because: because.into() });
        let inherited = layout.parent(dir).and_then(|parent| parent.fold.as_ref());
        let unfolded = self.unfold.selecting(&dir.path, true).is_some();
        // `unfold` overrides the built-in rules, but neither the user's `fold` nor git.
        if inherited.is_some_and(|fold| !unfolded || matches!(fold.rule, Rule::Configured | Rule::Unstorable))
        {
            return inherited.cloned();
        }
        if let Some((true, line)) = self.fold.last_match(dir.path.as_str(), true) {
            return here(Rule::Configured, &format!("it matches `{line}` in the `fold` setting"));
        }
        let skipped_ancestors = dir.path.ancestors().take(if inherited.is_some() { usize::MAX } else { 1 });
        if let Some(line) =
            skipped_ancestors.filter(|dir| !dir.is_root()).find_map(|dir| self.unstorable(&dir))
        {
            return here(Rule::Unstorable, &format!("{line} would make git ignore a pair there"));
        }
        if attributes.get(Attributes::FILTER, &dir.path.join(MAP_FILE)) == Some(true) {
            return here(Rule::Unstorable, "a `filter` attribute would rewrite a pair there");
        }
        if unfolded {
            return None;
        }
        let rules: [(Rule, &dyn Fn() -> Reason); 6] = [
            (Rule::Vendored, &|| vendored(layout, dir, attributes)),
            (Rule::Hidden, &|| hidden(layout, dir)),
            (Rule::Scanned, &|| self.scanned(layout, dir)),
            (Rule::Locales, &|| locale(layout, dir)),
            (Rule::Shipped, &|| shipped(layout, dir)),
            (Rule::Fixtures, &|| {
                fixtures::reason(layout, dir, self.suites.get_or_init(|| NamedSuites::new(layout)))
            }),
        ];
        rules.into_iter().find_map(|(rule, reason)| here(rule, reason()?))
    }

    /// The `.gitignore` line that catches `dir` or its pair. One that names pimap's files is
    /// instead a choice to keep maps local.
    pub fn unstorable(&self, dir: &RepoPath) -> Option<String> {
        if self.gitignores.is_empty() {
            return None;
        }
        let files: Vec<(RepoPath, &Patterns)> =
            dir.ancestors().filter_map(|dir| self.gitignores.get(&dir).map(|rules| (dir, rules))).collect();
        let ignoring = |path: &RepoPath, is_dir: bool| {
            let (base, (ignored, line)) = files.iter().find_map(|(base, rules)| {
                let relative = path.relative_to(base).filter(|relative| !relative.is_empty())?;
                Some((base, rules.last_match(relative, is_dir)?))
            })?;
            (ignored && !names_pairs(&line)).then(|| format!("`{line}` in {}", base.join(".gitignore")))
        };
        ignoring(dir, true)
            .or_else(|| [INDEX_FILE, MAP_FILE].iter().find_map(|name| ignoring(&dir.join(name), false)))
    }

    fn scanned(&self, layout: &Layout, dir: &Dir) -> Reason {
        let is_chart = |dir: &Dir| layout.file(dir, "Chart.yaml").is_some();
        let name = dir.path.name();
        // The root always has a pair, so a chart there is protected one level down.
        if is_chart(dir)
            || matches!(name, "templates" | "crds" | "charts") && layout.parent(dir).is_some_and(is_chart)
        {
            Some("Helm reads every file in a chart")
        } else if self.myst_roots.contains(&dir.path) {
            Some("Sphinx with MyST reads every Markdown file below its conf.py")
        } else if self.news_dirs.contains(&dir.path) || is_among(name, &["changelog.d", "newsfragments"]) {
            Some("a changelog tool takes every file there for a news fragment")
        } else {
            None
        }
    }
}

fn names_pairs(pattern: &str) -> bool {
    pattern.match_indices("pi-map").any(|(at, _)| !pattern[..at].ends_with(char::is_alphanumeric))
}

/// The extension may be listed, imported, or set up in a function.
fn uses_markdown(sphinx_conf: &str) -> bool {
    let is_extension = |name: &str| matches!(name.trim(), "myst_parser" | "myst_nb" | "recommonmark");
    sphinx_conf.lines().map(|line| line.split('#').next().unwrap_or_default()).any(|line| {
        let imported = line
            .strip_prefix("import ")
            .or(line.strip_prefix("from "))
            .and_then(|rest| rest.split([' ', '.']).next());
        imported.into_iter().chain(line.split(['"', '\'']).skip(1)).any(is_extension)
    })
}

fn hidden(layout: &Layout, dir: &Dir) -> Reason {
    (dir.path.name().starts_with('.') && !is_code_package(layout, dir))
        .then_some("tools load what they find in a dot-directory")
}

fn vendored(layout: &Layout, dir: &Dir, attributes: &Attributes) -> Reason {
    const NAMES: &[&str] = &[
        "vendor",
        "_vendor",
        "vendored",
        "third_party",
        "third-party",
        "thirdparty",
        "3rdparty",
        "node_modules",
    ];
    let is_licence = |entry: &Entry| {
        ["LICEN", "COPYING", "COPYRIGHT"]
            .iter()
            .any(|word| entry.path().name().to_ascii_uppercase().starts_with(word))
    };
    match attributes.get(Attributes::VENDORED, &dir.path.join(MAP_FILE)) {
        Some(marked) => marked.then_some("it has the `linguist-vendored` attribute"),
        None if is_among(dir.path.name(), NAMES) && !is_prose(layout, dir) => {
            Some("its name says that it holds other people's code")
        }
        None if is_among(parent_name(dir), &["deps", "external", "extern"])
            && layout.files(dir).any(is_licence) =>
        {
            Some("it is a dependency with its own licence")
        }
        None if dir.path.name() == "wrapper" && parent_name(dir) == "gradle" => Some("Gradle wrote it"),
        None => None,
    }
}

fn locale(layout: &Layout, dir: &Dir) -> Reason {
    const NOT_LANGUAGES: &[&str] = &[
        "api", "app", "bin", "cli", "cmd", "css", "db", "doc", "gen", "js", "lib", "pkg", "src", "ts", "ui",
        "web",
    ];
    let name = dir.path.name();
    let language = name.split(['_', '-', '@']).next().unwrap_or_default();
    let is_code = (2..=3).contains(&language.len())
        && language.bytes().all(|byte| byte.is_ascii_lowercase())
        && !NOT_LANGUAGES.contains(&language);
    let is_catalogue = match parent_name(dir) {
        // These may as well hold programming languages.
        "lang" | "langs" | "languages" => layout.dir(dir.path.dir().join("en").as_str()).is_some(),
        parent => is_among(parent, &["locale", "locales", "_locales", "i18n", "l10n", "translations"]),
    };
    (is_code && is_catalogue).then_some("it holds one language's translations")
}

fn shipped(layout: &Layout, dir: &Dir) -> Reason {
    let name = dir.path.name();
    let beside = |file: &str| layout.parent(dir).is_some_and(|parent| layout.file(parent, file).is_some());
    let in_source_set = dir.path.components().rev().nth(2) == Some("src");
    let reason = match name {
        "public" | "static" | "wwwroot" => "builds copy everything in it",
        "res" | "assets" if beside("AndroidManifest.xml") => "Android packages everything in it",
        "resources" | "res" if in_source_set => "JVM builds package everything in it",
        _ if name.starts_with("template-") || name.ends_with("_template") => {
            "a project scaffold is copied whole"
        }
        _ if name.ends_with(".xcassets") => "Xcode compiles everything in it",
        _ if name.ends_with(".d") => "a program loads every file in a `.d` directory",
        _ => return None,
    };
    let is_notes = !name.contains('.')
        && !in_source_set
        && is_prose(layout, dir)
        && layout.subtree(layout.root()).iter().all(|entry| entry.class != Class::Manifest);
    (!is_code_package(layout, dir) && !is_notes).then_some(reason)
}

/// Hiding real source is as bad as breaking a build, so a name alone never folds one of these.
pub(super) fn is_code_package(layout: &Layout, dir: &Dir) -> bool {
    let marks_package = |entry: &Entry| {
        matches!(entry.path().name(), "__init__.py" | "mod.rs" | "index.ts" | "index.tsx")
            || matches!(
                entry.language,
                Some(Language::Go | Language::Java | Language::Kotlin | Language::Scala)
            )
    };
    layout.files(dir).any(marks_package)
        || layout.entry(&format!("{}.rs", dir.path.as_str())).is_some()
        || layout.is_in_jvm_sources(dir)
}

fn is_prose(layout: &Layout, dir: &Dir) -> bool {
    let files = layout.subtree(dir);
    !files.is_empty() && files.iter().all(|entry| entry.class == Class::Document)
}

pub(super) fn parent_name(dir: &Dir) -> &str {
    dir.path.components().rev().nth(1).unwrap_or_default()
}
