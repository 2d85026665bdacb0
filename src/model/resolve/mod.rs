//! Resolves an import from the layout alone. What cannot be resolved is never guessed.

mod c;
mod go;
mod jvm;
mod node;
mod python;
mod rust;
mod script;

use std::sync::OnceLock;

pub(super) use jvm::package_of as jvm_package_of;

use rustc_hash::FxHashMap;

use super::layout::{Dir, Entry, Layout};
use crate::extract::manifest::Format;
use crate::extract::{Import, Language};
use crate::path::RepoPath;

pub enum Target<'a> {
    File(&'a Entry),
    /// A package that is a whole directory.
    Dir(&'a Dir),
    External(String),
    /// Part of the language or the platform.
    Standard,
    Unresolved,
}

impl<'a> From<Option<&'a Entry>> for Target<'a> {
    fn from(file: Option<&'a Entry>) -> Self {
        file.map_or(Self::Unresolved, Self::File)
    }
}

/// Its indexes are built when first needed.
pub struct Resolver<'a> {
    layout: &'a Layout,
    packages: OnceLock<FxHashMap<(Format, String), Vec<&'a Dir>>>,
    files_by_name: OnceLock<FxHashMap<&'a str, Vec<&'a Entry>>>,
    jvm_packages: OnceLock<FxHashMap<String, Vec<&'a Dir>>>,
}

impl<'a> Resolver<'a> {
    pub fn new(layout: &'a Layout) -> Self {
        Self {
            layout,
            packages: OnceLock::new(),
            files_by_name: OnceLock::new(),
            jvm_packages: OnceLock::new(),
        }
    }

    /// Everything that `import`, written in `from`, brings in.
    pub fn resolve(&self, from: &Entry, import: &Import) -> Vec<Target<'a>> {
        let (Some(language), Some(dir)) = (from.language, self.layout.dir(from.path().dir_str())) else {
            return Vec::new();
        };
        vec![match language {
            Language::Python => return self.python(dir, import),
            Language::Rust => self.rust(from, dir, import),
            Language::JavaScript
            | Language::TypeScript
            | Language::Tsx
            | Language::Vue
            | Language::Svelte => self.node(dir, &import.spec),
            Language::Go => self.go(dir, &import.spec),
            Language::Java | Language::Kotlin | Language::Scala => self.jvm(dir, &import.spec),
            Language::C | Language::Cpp => self.c(dir, import),
            _ => self.script(language, dir, import),
        }]
    }

    fn file(&self, dir: &RepoPath, relative: &str) -> Option<&'a Entry> {
        self.layout.entry(dir.resolve(relative)?.as_str())
    }

    /// The package of this name in the repository, closest to `near` if there are several.
    fn package(&self, format: Format, name: &str, near: &Dir) -> Option<&'a Dir> {
        let packages = self.packages.get_or_init(|| {
            let mut packages: FxHashMap<_, Vec<&Dir>> = FxHashMap::default();
            for dir in self.layout.dirs() {
                for manifest in &dir.manifests {
                    if let Some(name) = &manifest.content.name {
                        packages.entry((manifest.format, name.clone())).or_default().push(dir);
                    }
                }
            }
            packages
        });
        closest(packages.get(&(format, name.to_owned()))?.iter().copied(), |dir| &dir.path, &near.path)
    }

    /// The files whose paths end with `tail`.
    fn files_ending(&self, tail: &str) -> Vec<&'a Entry> {
        let by_name = self.files_by_name.get_or_init(|| {
            let mut by_name: FxHashMap<&str, Vec<&Entry>> = FxHashMap::default();
            for entry in self.layout.entries() {
                by_name.entry(entry.path().name()).or_default().push(entry);
            }
            by_name
        });
        let named = by_name.get(tail.rsplit('/').next().unwrap_or_default()).into_iter().flatten().copied();
        named
            .filter(|entry| {
                entry
                    .path()
                    .as_str()
                    .strip_suffix(tail)
                    .is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
            })
            .collect()
    }
}

/// The candidate that shares most of its path with `near`, unless two tie.
fn closest<'a, T>(
    candidates: impl Iterator<Item = &'a T>,
    path: impl Fn(&T) -> &RepoPath,
    near: &RepoPath,
) -> Option<&'a T> {
    let shared = |candidate: &T| {
        path(candidate).components().zip(near.components()).take_while(|(a, b)| a == b).count()
    };
    let mut ranked: Vec<(usize, &T)> = candidates.map(|candidate| (shared(candidate), candidate)).collect();
    ranked.sort_by_key(|(shared, _)| *shared);
    match ranked[..] {
        [.., (second, _), (first, _)] if second == first => None,
        _ => ranked.last().map(|(_, best)| *best),
    }
}
