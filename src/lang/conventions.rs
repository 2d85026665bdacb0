//! What a directory is in its framework, and what kind of thing a file is.
//!
//! Each toolchain fills in one [`Conventions`]. Pairs use them for a directory that nobody has described.

use super::layout::{Dir, Entry, View};
use super::{Facts, TOOLCHAINS};
use crate::base::path::RepoPath;
use crate::base::text::is_among;

/// The kind of a component whose file does not show its framework.
pub const ANY_COMPONENTS: &str = "UI components";

pub struct Conventions {
    pub projects: &'static [Project],
    /// The first that fits a file is its kind.
    pub kinds: &'static [Kind],
}

impl Conventions {
    pub const NONE: Self = Self { projects: &[], kinds: &[] };
}

/// A framework that says where things go.
pub struct Project {
    /// Whether such a project starts in a directory.
    pub starts_in: fn(View<'_>, &Dir) -> bool,
    /// A path from there, and what it holds. `a/**` is `a` and all below it. The first match wins.
    pub places: &'static [(&'static str, &'static str)],
    /// One of those paths, and the file that a directory below it serves, with `*` for the rest of its path.
    pub owners: &'static [(&'static str, &'static str)],
}

/// A kind of source file, in the plural: `React components`.
pub struct Kind {
    pub name: &'static str,
    pub sign: Sign,
}

pub enum Sign {
    /// It imports one of these, or something inside one.
    Imports(&'static [&'static str]),
    /// Its name, less the extension, ends with one of these.
    StemEnds(&'static [&'static str]),
    Extension(&'static str),
    Both(&'static Sign, &'static Sign),
    Test(fn(&Entry, &Facts) -> bool),
}

impl Sign {
    fn fits(&self, entry: &Entry, facts: &Facts) -> bool {
        match self {
            Self::Imports(modules) => modules.iter().any(|module| imports(facts, module)),
            Self::StemEnds(ends) => ends.iter().any(|end| entry.path().stem().ends_with(end)),
            Self::Extension(extension) => entry.path().extension().eq_ignore_ascii_case(extension),
            Self::Both(first, second) => first.fits(entry, facts) && second.fits(entry, facts),
            Self::Test(test) => test(entry, facts),
        }
    }
}

pub(super) fn imports(facts: &Facts, module: &str) -> bool {
    let mut rests = facts.imports.iter().filter_map(|import| import.spec.strip_prefix(module));
    rests.any(|rest| rest.is_empty() || rest.starts_with(['.', '/', ':', '\\']))
}

/// Whether a manifest in `dir` depends on one of `packages`.
pub(super) fn depends_on(dir: &Dir, packages: &[&str]) -> bool {
    dir.manifests.iter().any(|file| packages.iter().any(|package| file.content.depends_on(package)))
}

/// The kind of a source file in its framework.
pub fn kind(entry: &Entry, facts: &Facts) -> Option<&'static str> {
    let kinds = entry.language?.toolchain().conventions.kinds;
    kinds.iter().find(|kind| kind.sign.fits(entry, facts)).map(|kind| kind.name)
}

/// A directory that a framework gives a meaning.
pub struct Place {
    pub holds: &'static str,
    /// Whether it only lies below the directory that has the meaning.
    pub is_inherited: bool,
    /// The file that it serves, as a directory of views serves a controller.
    pub owner: Option<RepoPath>,
}

pub fn place(layout: View<'_>, dir: &Dir) -> Option<Place> {
    let projects = TOOLCHAINS.iter().flat_map(|toolchain| toolchain.conventions.projects);
    layout.ancestors(dir).find_map(|top| projects.clone().find_map(|project| project.place(layout, top, dir)))
}

impl Project {
    fn place(&self, layout: View<'_>, top: &Dir, dir: &Dir) -> Option<Place> {
        let path = dir.path.relative_to(&top.path)?;
        let (pattern, holds, rest) =
            self.places.iter().find_map(|&(pattern, holds)| Some((pattern, holds, below(path, pattern)?)))?;
        if !(self.starts_in)(layout, top) {
            return None;
        }
        let owners = self.owners.iter().filter(|(place, _)| *place == pattern && !rest.is_empty());
        let mut owners = owners.map(|(_, owner)| top.path.join(&owner.replace('*', rest)));
        let owner = owners.find(|owner| layout.entry(owner.as_str()).is_some());
        Some(Place { holds, is_inherited: !rest.is_empty(), owner })
    }
}

/// What is left of `path` below the directory that `pattern` names.
fn below<'p>(path: &'p str, pattern: &str) -> Option<&'p str> {
    let Some(start) = pattern.strip_suffix("/**") else { return (path == pattern).then_some("") };
    let rest = path.strip_prefix(start)?;
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
}

/// What a file that is neither code nor prose is, by its extension and in the plural.
pub fn asset_kind(path: &RepoPath) -> Option<&'static str> {
    const KINDS: &[(&str, &[&str])] = &[
        ("images", &["png", "jpg", "jpeg", "gif", "svg", "webp", "ico", "avif", "bmp", "icns"]),
        ("fonts", &["woff", "woff2", "ttf", "otf", "eot"]),
        ("audio and video", &["mp3", "ogg", "wav", "flac", "mp4", "webm", "mov"]),
        ("stylesheets", &["css", "scss", "sass", "less", "styl"]),
        (
            "templates",
            &[
                "erb", "haml", "slim", "j2", "jinja", "jinja2", "twig", "hbs", "mustache", "ejs", "pug",
                "liquid", "njk", "heex", "eex", "tera", "tmpl", "tpl", "mako", "mjml", "jsp", "ftl",
                "gohtml", "in",
            ],
        ),
        ("translations", &["po", "pot", "mo", "xlf", "xliff", "arb", "strings"]),
        ("HTML files", &["html", "htm"]),
        ("SQL scripts", &["sql"]),
        ("GraphQL documents", &["graphql", "gql"]),
        ("notebooks", &["ipynb"]),
        ("patches", &["patch", "diff"]),
        ("WebAssembly binaries", &["wasm"]),
        ("tables of data", &["csv", "tsv", "parquet"]),
        ("JSON files", &["json", "jsonc", "jsonl"]),
        ("YAML files", &["yml", "yaml"]),
        ("XML files", &["xml"]),
        ("text files", &["txt"]),
        ("settings", &["toml", "ini", "cfg", "conf", "properties"]),
    ];
    if is_among(path.extension(), &["sql"]) && path.dir_str().to_lowercase().contains("migrat") {
        return Some("database migrations");
    }
    KINDS.iter().find(|(_, extensions)| is_among(path.extension(), extensions)).map(|(kind, _)| *kind)
}
