//! A repository's paths as a language sees them.
//!
//! [`LayoutView`] is the only way to ask about a path, so an implementation can record what was
//! asked, misses included. What a [`Dir`] itself holds changes only with a manifest or a setting.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;
use unicode_normalization::UnicodeNormalization;

use super::Language;
use super::manifest::{Format, Manifest, ManifestFile};
use crate::base::path::RepoPath;
use crate::repo::git::File;

pub type View<'a> = &'a dyn LayoutView;

pub type Items<'a, T> = Box<dyn ExactSizeIterator<Item = &'a T> + 'a>;

pub trait LayoutView: Sync {
    fn root(&self) -> &Dir;

    fn entry(&self, path: &str) -> Option<&Entry>;

    fn dir(&self, path: &str) -> Option<&Dir>;

    fn parent(&self, dir: &Dir) -> Option<&Dir>;

    /// The file of this name directly in `dir`.
    fn file(&self, dir: &Dir, name: &str) -> Option<&Entry>;

    /// The files directly in `dir`, in path order.
    fn files(&self, dir: &Dir) -> Items<'_, Entry>;

    fn children(&self, dir: &Dir) -> Items<'_, Dir>;

    /// The files below `dir`, however deep.
    fn subtree(&self, dir: &Dir) -> &[Entry];

    /// The files below `within` that `catalog` lists under `key`, in path order.
    fn listed(&self, catalog: &'static Catalog, key: &str, within: &Dir) -> Items<'_, Entry>;

    /// What a settings file declares, or a file that one extends, whatever its name and place.
    fn settings(&self, file: &Entry) -> Option<&Manifest>;
}

/// A way to find files by something other than their paths, without searching for each import.
/// It is built when first asked.
pub struct Catalog {
    /// Unique among catalogs.
    pub name: &'static str,
    /// The keys that one directory contributes, each with the file to list under it.
    pub keys: for<'a> fn(View<'a>, &'a Dir) -> Vec<(String, &'a Entry)>,
}

/// Manifests by `format:name`.
static PACKAGES: Catalog = Catalog {
    name: "packages",
    keys: |layout, dir| {
        let key = |file: &ManifestFile| {
            let key = format!("{}:{}", file.format.name, file.content.name.as_ref()?);
            Some((key, layout.file(dir, file.path.name())?))
        };
        dir.manifests.iter().filter_map(key).collect()
    },
};

/// Every file by each tail of its path, [`folded`]: `c.h`, `b/c.h` and `a/b/c.h`.
pub static PATH_ENDINGS: Catalog = Catalog {
    name: "path endings",
    keys: |layout, dir| {
        let mut keys = Vec::new();
        for file in layout.files(dir) {
            let path = folded(file.path().as_str());
            keys.extend(path.match_indices('/').map(|(at, _)| (path[at + 1..].to_owned(), file)));
            keys.push((path, file));
        }
        keys
    },
};

/// Every file by its name, [`folded`]. It is several times smaller than [`PATH_ENDINGS`].
pub static FILE_NAMES: Catalog = Catalog {
    name: "file names",
    keys: |layout, dir| layout.files(dir).map(|file| (folded(file.path().name()), file)).collect(),
};

static EXTENSIONS: Catalog = Catalog {
    name: "extensions",
    keys: |layout, dir| {
        // One file of each kind in a directory is enough, and most new files then change no answer.
        let mut firsts = BTreeMap::new();
        for file in layout.files(dir) {
            firsts.entry(file.path().extension()).or_insert(file);
        }
        firsts.into_iter().map(|(extension, file)| (extension.to_owned(), file)).collect()
    },
};

/// Questions that are made of those above.
impl<'v> dyn LayoutView + 'v {
    /// `dir`, then each directory above it.
    pub fn ancestors<'a>(&'a self, dir: &'a Dir) -> impl Iterator<Item = &'a Dir> + Clone {
        std::iter::successors(Some(dir), |dir| self.parent(dir))
    }

    /// The closest manifest of `format` at or above `dir`.
    pub fn nearest<'a>(&'a self, dir: &'a Dir, format: Format) -> Option<(&'a Dir, &'a Manifest)> {
        self.ancestors(dir).find_map(|dir| Some((dir, dir.manifest(format)?)))
    }

    /// The file at a path that someone wrote, which may hold `.` and `..`.
    pub fn file_at(&self, from: &RepoPath, relative: &str) -> Option<&Entry> {
        self.entry(from.resolve(relative)?.as_str())
    }

    /// The directory at a path that someone wrote, which may hold `.` and `..`.
    pub fn dir_at(&self, from: &RepoPath, relative: &str) -> Option<&Dir> {
        self.dir(from.resolve(relative)?.as_str())
    }

    pub fn dir_of(&self, file: &Entry) -> &Dir {
        self.dir(file.path().dir_str()).unwrap_or(self.root())
    }

    /// Whether `dir` has a file of this name.
    pub fn has(&self, dir: &Dir, name: &str) -> bool {
        self.file(dir, name).is_some()
    }

    /// Whether any file below `dir` has this extension.
    pub fn holds_extension(&self, dir: &Dir, extension: &str) -> bool {
        self.listed(&EXTENSIONS, extension, dir).next().is_some()
    }

    /// Whether `catalog` lists anything under `key`.
    pub fn is_listed(&self, catalog: &'static Catalog, key: &str) -> bool {
        self.listed(catalog, key, self.root()).next().is_some()
    }

    /// The listed file that shares most of its path with `near`, unless two tie.
    pub fn closest(&self, catalog: &'static Catalog, key: &str, near: &Dir) -> Option<&Entry> {
        let mut everywhere = self.listed(catalog, key, self.root());
        let first = everywhere.next()?;
        if everywhere.next().is_none() {
            return Some(first);
        }
        for above in self.ancestors(near) {
            let mut found = self.listed(catalog, key, above);
            if let Some(file) = found.next() {
                return found.next().is_none().then_some(file);
            }
        }
        None
    }

    /// The package of this name in the repository, closest to `near` if there are several.
    pub fn package(&self, format: Format, name: &str, near: &Dir) -> Option<&Dir> {
        let manifest = self.closest(&PACKAGES, &format!("{}:{name}", format.name), near)?;
        Some(self.dir_of(manifest))
    }
}

/// A name as a file system that ignores letter case and Unicode form would compare it.
pub fn folded(name: &str) -> String {
    if name.is_ascii() { name.to_ascii_lowercase() } else { name.to_lowercase().nfc().collect() }
}

/// One file.
#[derive(Clone)]
pub struct Entry {
    pub file: File,
    pub language: Option<Language>,
    /// Set if it is read as part of the layout.
    pub format: Option<Format>,
    pub class: Class,
    /// Whether its name or its attributes say that a tool wrote it.
    pub generated: bool,
}

impl Entry {
    pub fn path(&self) -> &RepoPath {
        &self.file.path
    }
}

/// The kind of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// Code that is not a test.
    Source,
    /// Code that is named as a test, or lies in a directory of tests.
    Test,
    Document,
    Manifest,
    Other,
}

impl Class {
    pub fn is_code(self) -> bool {
        matches!(self, Self::Source | Self::Test)
    }
}

/// One directory.
#[derive(Default)]
pub struct Dir {
    pub path: RepoPath,
    /// Its place in the layout that made it. `None` for one that is only imagined.
    pub position: Option<usize>,
    pub area: Area,
    /// The outermost directory of tests that this one is, or is in.
    pub test_root: Option<RepoPath>,
    pub fold: Option<Fold>,
    /// Read only where the directory is mapped. Sorted by format.
    pub manifests: Vec<ManifestFile>,
    /// The files that are read as manifests are, but keep their own class.
    pub asides: Vec<ManifestFile>,
}

impl Dir {
    pub fn is_mapped(&self) -> bool {
        self.fold.is_none()
    }

    /// Its files of one format.
    pub fn manifests_of(&self, format: Format) -> impl Iterator<Item = &ManifestFile> {
        self.manifests.iter().chain(&self.asides).filter(move |file| file.format == format)
    }

    pub fn manifest(&self, format: Format) -> Option<&Manifest> {
        self.manifests_of(format).next().map(|file| &file.content)
    }
}

/// The part of a repository that a directory belongs to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Area {
    #[default]
    Source,
    Tests,
    Docs,
    Examples,
    Benchmarks,
    Tooling,
}

/// Why a directory gets no pair.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fold {
    pub rule: Rule,
    /// The directory that the rule caught: this one, or one above it.
    pub at: RepoPath,
    /// Completes "because …".
    pub because: Arc<str>,
}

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
    Colliding,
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
            Self::Colliding => "colliding",
            Self::Vendored => "vendored",
        }
    }
}
