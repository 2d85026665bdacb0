//! The shape of a repository: its directories, what each is, and what its manifests declare.
//!
//! This is all that a pair may know about the world outside its own subtree. Every way to ask
//! about a path notes its topic, for `trace`.

pub mod trace;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use self::trace::{Topic, note};
use super::fold::Folding;
use super::{Area, Class, Dir, Entry, area, class};
use crate::base::path::RepoPath;
use crate::lang::layout::{Catalog, Items, LayoutView};
use crate::lang::manifest::{Format, Manifest, ManifestFile, ManifestFormat, Purpose};
use crate::lang::{self, Language};
use crate::repo::config::Config;
use crate::repo::git::{Attributes, File};

/// Gives the text of a layout input.
pub type ReadText<'a> = &'a (dyn Fn(&File) -> Option<String> + Sync);

/// Gives a manifest as its format reads it, or the fault in its syntax. `None` if it cannot be read.
pub type ReadManifest<'a> = &'a (dyn Fn(&File, Format) -> Option<Result<Manifest, String>> + Sync);

pub struct Layout {
    entries: Vec<Entry>,
    /// Each directory comes before those inside it.
    dirs: Vec<Dir>,
    /// One for each of `dirs`.
    links: Vec<Links>,
    by_path: FxHashMap<RepoPath, usize>,
    folding: Folding,
    /// Settings files, and the files that they extend.
    settings: FxHashMap<RepoPath, Manifest>,
    catalogs: Mutex<FxHashMap<&'static str, Arc<OnceLock<Listing>>>>,
    /// The manifests that could not be parsed, and why.
    pub faults: BTreeMap<RepoPath, String>,
}

/// Where a directory's relatives are in the layout.
#[derive(Default)]
struct Links {
    files: Vec<usize>,
    children: Vec<usize>,
    parent: usize,
    subtree: Range<usize>,
}

static NO_LINKS: Links = Links { files: Vec::new(), children: Vec::new(), parent: 0, subtree: 0..0 };

/// The positions of the files under each key of a catalog, in path order.
type Listing = FxHashMap<String, Arc<[usize]>>;

impl Layout {
    /// `files` are sorted by path.
    pub fn new<'f>(
        files: impl Iterator<Item = &'f File>,
        config: &Config,
        attributes: &Attributes,
        read: ReadText<'_>,
    ) -> Self {
        let parse = |file: &File, format: Format| format.read(&file.path, &read(file)?);
        Self::with_manifests(files, config, attributes, read, &parse)
    }

    /// The same, for a caller that may have the manifests parsed already.
    pub fn with_manifests<'f>(
        files: impl Iterator<Item = &'f File>,
        config: &Config,
        attributes: &Attributes,
        read: ReadText<'_>,
        read_manifest: ReadManifest<'_>,
    ) -> Self {
        let entry = |file: &File| {
            let language = Language::of(&file.path).filter(|_| file.kind.is_file());
            let format = ManifestFormat::of(&file.path).filter(|_| file.kind.is_file());
            let class =
                if file.kind.is_file() { class::of(&file.path, language, format) } else { Class::Other };
            let generated = attributes
                .get(Attributes::GENERATED, &file.path)
                .unwrap_or_else(|| lang::files::is_named_as_generated(&file.path));
            Entry { file: file.clone(), language, format, class, generated }
        };
        let entries: Vec<Entry> = files.collect::<Vec<_>>().into_par_iter().map(entry).collect();
        let (dirs, links) = group(&entries);
        let by_path = dirs.iter().enumerate().map(|(at, dir)| (dir.path.clone(), at)).collect();
        let folding = Folding::new(&entries, config, read);
        let mut layout = Self {
            entries,
            dirs,
            links,
            by_path,
            folding,
            settings: FxHashMap::default(),
            catalogs: Mutex::default(),
            faults: BTreeMap::new(),
        };
        layout.assign_areas();
        layout.assign_folds(attributes);
        layout.read_manifests(read_manifest);
        layout.settings = layout.read_settings(read_manifest);
        layout
    }

    /// Every file, in path order.
    pub fn entries(&self) -> &[Entry] {
        note(Topic::Everything);
        &self.entries
    }

    pub fn entry(&self, path: &str) -> Option<&Entry> {
        let (dir, name) = path.rsplit_once('/').unwrap_or(("", path));
        note(Topic::File(dir, name));
        self.position(path).map(|at| &self.entries[at])
    }

    /// Every directory, each before those inside it.
    pub fn dirs(&self) -> &[Dir] {
        note(Topic::Everything);
        &self.dirs
    }

    pub fn dir(&self, path: &str) -> Option<&Dir> {
        note(Topic::Dir(path));
        self.by_path.get(path).map(|&at| &self.dirs[at])
    }

    pub fn root(&self) -> &Dir {
        note(Topic::Dir(""));
        &self.dirs[0]
    }

    pub fn contains(&self, path: &RepoPath) -> bool {
        self.entry(path.as_str()).is_some() || self.dir(path.as_str()).is_some()
    }

    pub fn is_mapped(&self, dir: &str) -> bool {
        self.dir(dir).is_some_and(Dir::is_mapped)
    }

    /// The files directly in `dir`.
    pub fn files<'a>(&'a self, dir: &Dir) -> impl ExactSizeIterator<Item = &'a Entry> + Clone + use<'a> {
        note(Topic::Files(dir.path.as_str()));
        self.links(dir).files.iter().map(|&at| &self.entries[at])
    }

    /// The file of this name directly in `dir`.
    pub fn file(&self, dir: &Dir, name: &str) -> Option<&Entry> {
        note(Topic::File(dir.path.as_str(), name));
        let files = &self.links(dir).files;
        let found = files.binary_search_by(|&at| self.entries[at].path().name().cmp(name));
        found.ok().map(|at| &self.entries[files[at]])
    }

    /// The files below `dir`, however deep.
    pub fn subtree(&self, dir: &Dir) -> &[Entry] {
        note(Topic::Subtree(dir.path.as_str()));
        &self.entries[self.links(dir).subtree.clone()]
    }

    pub fn children<'a>(&'a self, dir: &Dir) -> impl ExactSizeIterator<Item = &'a Dir> + Clone + use<'a> {
        note(Topic::Children(dir.path.as_str()));
        self.links(dir).children.iter().map(|&at| &self.dirs[at])
    }

    /// Whether no mapped child carries on what `dir` is, as its tests do not.
    pub fn is_leaf(&self, dir: &Dir) -> bool {
        self.children(dir).all(|child| !child.is_mapped() || child.area != dir.area)
    }

    pub fn parent(&self, dir: &Dir) -> Option<&Dir> {
        note(Topic::Dir(dir.path.dir_str()));
        match dir.position {
            Some(0) => None,
            Some(at) => Some(&self.dirs[self.links[at].parent]),
            None => dir.path.ancestors().find_map(|above| self.dir(above.as_str())),
        }
    }

    /// `dir`, then each directory above it.
    pub fn ancestors<'a>(&'a self, dir: &'a Dir) -> impl Iterator<Item = &'a Dir> {
        std::iter::successors(Some(dir), |dir| self.parent(dir))
    }

    /// Whether the content of this file, and not just its name, bears on other directories.
    pub fn is_input(&self, path: &RepoPath) -> bool {
        class::is_layout_input(path) || self.settings.contains_key(path)
    }

    /// Whether `path` would get a pair if it held a file.
    pub fn would_map(&self, path: &RepoPath, attributes: &Attributes) -> bool {
        if let Some(dir) = self.dir(path.as_str()) {
            return dir.is_mapped();
        }
        let Some(nearest) = path.ancestors().find_map(|dir| self.dir(dir.as_str())) else { return false };
        let empty = |path: RepoPath| Dir { path, ..Dir::default() };
        let mut absent = path.ancestors().take_while(|dir| *dir != nearest.path);
        nearest.is_mapped() && absent.all(|dir| self.folding.decide(self, &empty(dir), attributes).is_none())
    }

    /// The `.gitignore` line that would keep git from storing the root's pair.
    pub fn root_unstorable(&self) -> Option<String> {
        self.folding.unstorable(&RepoPath::root())
    }

    fn position(&self, path: &str) -> Option<usize> {
        self.entries.binary_search_by(|entry| entry.path().as_str().cmp(path)).ok()
    }

    fn links(&self, dir: &Dir) -> &Links {
        dir.position.map_or(&NO_LINKS, |at| &self.links[at])
    }

    fn list(&self, catalog: &Catalog) -> Listing {
        let mut lists: FxHashMap<String, Vec<usize>> = FxHashMap::default();
        for (key, file) in self.dirs.iter().flat_map(|dir| (catalog.keys)(self, dir)) {
            lists.entry(key).or_default().extend(self.entries.element_offset(file));
        }
        let sorted = |(key, mut files): (String, Vec<usize>)| {
            files.sort_unstable();
            files.dedup();
            (key, files.into())
        };
        lists.into_iter().map(sorted).collect()
    }

    fn assign_areas(&mut self) {
        for at in 1..self.dirs.len() {
            let (dir, parent) = (&self.dirs[at], &self.dirs[self.links[at].parent]);
            let area = area::of(self, dir, parent.area);
            let test_root =
                parent.test_root.clone().or_else(|| (area == Area::Tests).then(|| dir.path.clone()));
            (self.dirs[at].area, self.dirs[at].test_root) = (area, test_root);
            for &file in &self.links[at].files {
                let entry = &mut self.entries[file];
                entry.class = match (area, entry.class) {
                    (Area::Tests, Class::Source) => Class::Test,
                    (Area::Docs, Class::Other)
                        if entry.file.path.extension() == "txt"
                            && !entry.file.path.name().contains("requirements") =>
                    {
                        Class::Document
                    }
                    (_, class) => class,
                };
            }
        }
    }

    fn assign_folds(&mut self, attributes: &Attributes) {
        // A fold depends on no other but its parent's, so each depth is decided at once.
        let mut level = self.links[0].children.clone();
        while !level.is_empty() {
            let decide = |&at: &usize| self.folding.decide(self, &self.dirs[at], attributes);
            let folds: Vec<_> = level.par_iter().with_min_len(64).map(decide).collect();
            for (&at, fold) in level.iter().zip(folds) {
                self.dirs[at].fold = fold;
            }
            level = level.iter().flat_map(|&at| &self.links[at].children).copied().collect();
        }
        // An unfolded directory must be reachable, so those above it get pairs too.
        for at in (1..self.dirs.len()).rev() {
            if self.dirs[at].is_mapped() {
                let parent = self.links[at].parent;
                self.dirs[parent].fold = None;
            }
        }
    }

    fn read_manifests(&mut self, read: ReadManifest<'_>) {
        let mut wanted = Vec::new();
        for (at, dir) in self.dirs.iter().enumerate() {
            for (entry, format) in self.files(dir).filter_map(|entry| Some((entry, entry.format?))) {
                match format.purpose {
                    Purpose::Pipeline => wanted.push((0, entry, format)),
                    Purpose::Tasks { max_depth } if entry.path().depth() > max_depth => {}
                    _ if dir.is_mapped() => wanted.push((at, entry, format)),
                    _ => {}
                }
            }
        }
        wanted.sort_by_cached_key(|(.., format)| format.rank());
        let parse = |(at, entry, format): (usize, &Entry, Format)| {
            Some((at, entry.path().clone(), format, read(&entry.file, format)?))
        };
        for (at, path, format, parsed) in wanted.into_par_iter().filter_map(parse).collect::<Vec<_>>() {
            let dir = &mut self.dirs[at];
            match parsed {
                Ok(content) if format.is_aside() => dir.asides.push(ManifestFile { path, format, content }),
                Ok(content) => dir.manifests.push(ManifestFile { path, format, content }),
                Err(cause) => {
                    self.faults.insert(path, cause);
                }
            }
        }
    }

    /// Follows each settings file to those it extends.
    fn read_settings(&self, read: ReadManifest<'_>) -> FxHashMap<RepoPath, Manifest> {
        let files = self.dirs.iter().flat_map(|dir| &dir.manifests);
        let files = files.filter(|file| matches!(file.format.purpose, Purpose::Settings { .. }));
        let mut pending: Vec<(RepoPath, Format)> =
            files.clone().map(|file| (file.path.clone(), file.format)).collect();
        let mut settings: FxHashMap<_, _> =
            files.map(|file| (file.path.clone(), file.content.clone())).collect();
        while let Some((path, format)) = pending.pop() {
            let (Purpose::Settings { base, extension }, Some(dir)) =
                (format.purpose, self.dir(path.dir_str()))
            else {
                continue;
            };
            let bases: Vec<&Entry> =
                settings[&path].extends.iter().filter_map(|name| base(self, dir, name)).collect();
            for file in bases {
                if file.path().extension() == extension && !settings.contains_key(file.path()) {
                    let content = read(&file.file, format).and_then(Result::ok);
                    settings.insert(file.path().clone(), content.unwrap_or_default());
                    pending.push((file.path().clone(), format));
                }
            }
        }
        settings
    }
}

impl LayoutView for Layout {
    fn settings(&self, file: &Entry) -> Option<&Manifest> {
        note(Topic::Settings(file.path().as_str()));
        self.settings.get(file.path())
    }

    fn root(&self) -> &Dir {
        self.root()
    }

    fn entry(&self, path: &str) -> Option<&Entry> {
        self.entry(path)
    }

    fn dir(&self, path: &str) -> Option<&Dir> {
        self.dir(path)
    }

    fn parent(&self, dir: &Dir) -> Option<&Dir> {
        self.parent(dir)
    }

    fn file(&self, dir: &Dir, name: &str) -> Option<&Entry> {
        self.file(dir, name)
    }

    fn files(&self, dir: &Dir) -> Items<'_, Entry> {
        Box::new(self.files(dir))
    }

    fn children(&self, dir: &Dir) -> Items<'_, Dir> {
        Box::new(self.children(dir))
    }

    fn subtree(&self, dir: &Dir) -> &[Entry] {
        self.subtree(dir)
    }

    fn listed(&self, catalog: &'static Catalog, key: &str, within: &Dir) -> Items<'_, Entry> {
        // The lock is let go before a catalog is built, because one may ask another.
        let cell = self
            .catalogs
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .entry(catalog.name)
            .or_default()
            .clone();
        let listing =
            trace::answering(Topic::Listed(catalog.name, key), || cell.get_or_init(|| self.list(catalog)));
        let Some(files) = listing.get(key).cloned() else {
            return Box::new(std::iter::empty());
        };
        let subtree = &self.links(within).subtree;
        let [start, end] = [subtree.start, subtree.end].map(|edge| files.partition_point(|&at| at < edge));
        Box::new((start..end).map(move |at| &self.entries[files[at]]))
    }
}

/// The directories of sorted files. Each subtree is one run of them.
fn group(entries: &[Entry]) -> (Vec<Dir>, Vec<Links>) {
    let mut dirs = vec![Dir { position: Some(0), ..Dir::default() }];
    let mut links = vec![Links { subtree: 0..entries.len(), ..Links::default() }];
    let mut current = 0;
    for (at, entry) in entries.iter().enumerate() {
        while current != 0 && !entry.path().is_within(&dirs[current].path) {
            links[current].subtree.end = at;
            current = links[current].parent;
        }
        while let Some((name, _)) =
            entry.path().relative_to(&dirs[current].path).and_then(|rest| rest.split_once('/'))
        {
            let child = dirs.len();
            dirs.push(Dir { path: dirs[current].path.join(name), position: Some(child), ..Dir::default() });
            links.push(Links { parent: current, subtree: at..entries.len(), ..Links::default() });
            links[current].children.push(child);
            current = child;
        }
        links[current].files.push(at);
    }
    (dirs, links)
}
