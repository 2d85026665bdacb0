//! Source → graph, doing no more work than the change since the cached one calls for.

mod declared;
mod describe;
mod ledger;
mod link;

pub use describe::content_id;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use self::describe::describe;
use self::ledger::Ledger;
use self::link::link;
use super::records::{Directory, FileId, Gap, Graph, Origin};
use crate::base::error::Result;
use crate::base::path::RepoPath;
use crate::base::progress::Progress;
use crate::index::{self, Codebase};
use crate::maps::model::Model;
use crate::repo::cache::{self, Key, Store};
use crate::repo::git::{self, Repo};
use crate::repo::source::{self, Basis, Source};

const GRAPH_STORE: &str = "graph";

/// A graph with the IDs of all its inputs, which alone decide whether it may be used again.
#[derive(Serialize, Deserialize)]
struct Built {
    code: String,
    /// For each file, a digest of its blob ID and kind.
    stamps: Vec<u64>,
    /// A digest of the files that steer the source without being part of it.
    rules: u64,
    graph: Graph,
}

/// The graph of the whole repository, and the source that it is of.
pub fn open(repo: &Repo, basis: Basis) -> Result<(Codebase<'_>, Graph)> {
    let (codebase, last) = rayon::join(|| Codebase::open(repo, basis.clone()), || Last::load(repo, &basis));
    let codebase = codebase?;
    let graph = last.renew(&codebase);
    Ok((codebase, graph))
}

/// The graph that was last built here. Loading it is slow, so do that beside other work.
pub struct Last {
    slot: Key,
    built: Option<Built>,
}

impl Last {
    pub fn load(repo: &Repo, basis: &Basis) -> Self {
        // A graph is large, so each checkout keeps one for each kind of basis and replaces it.
        let slot = Key::new(&[repo.root().as_os_str().as_encoded_bytes(), basis_name(basis).as_bytes()]);
        Self { slot, built: Store::open(repo, GRAPH_STORE, 0).get(slot) }
    }

    /// The graph of `codebase`, for no more work than its differences from this one call for.
    pub fn renew(self, codebase: &Codebase<'_>) -> Graph {
        let (source, slot) = (&codebase.source, self.slot);
        // A file that could not be read may be there next time, with the same ID.
        let is_whole = || source.unreadable.is_empty() && codebase.missing().is_empty();
        let edits = self.built.filter(|_| is_whole()).and_then(|built| Some((built.edits(source)?, built)));
        let ledgers = Store::<Ledger>::open(source.repo, "graph-ledger", 0);
        let (built, ledger) = match edits {
            Some((edited, built)) if edited.is_empty() => return built.graph,
            Some((edited, built)) => {
                match ledgers.get(slot).filter(|ledger| ledger.is_for(&built.graph.origin)) {
                    Some(ledger) => built.refresh(codebase, &edited, ledger),
                    None => Built::new(codebase, &RepoPath::root()),
                }
            }
            None => Built::new(codebase, &RepoPath::root()),
        };
        if is_whole() {
            rayon::join(
                || Store::open(source.repo, GRAPH_STORE, 0).put(slot, &built),
                || ledgers.put(slot, &ledger),
            );
        }
        built.graph
    }
}

/// The graph of one directory. Nothing outside it is analysed.
pub fn partial(codebase: &Codebase<'_>, scope: &RepoPath) -> Graph {
    Built::new(codebase, scope).0.graph
}

/// The ID of the source tree without the pairs and what is ignored.
pub fn tree_id(source: &Source<'_>) -> String {
    let mut listing = source.listing.clone();
    let left_out = source.listing.files().iter().filter(|file| !source.includes(&file.path));
    listing.apply(left_out.map(|file| (file.path.clone(), None)).collect());
    listing.id().to_string()
}

impl Built {
    fn new(codebase: &Codebase<'_>, scope: &RepoPath) -> (Self, Ledger) {
        let model = Model::of(codebase);
        let entries = model.layout.entries();
        let progress = Progress::new("reading", entries.len());
        let described = entries.par_iter().with_max_len(8).map(|entry| {
            let described = describe(codebase, &model, entry, scope);
            progress.tick();
            codebase.checkpoint();
            (described.file, (described.interface, described.offer))
        });
        let (files, offers): (_, Vec<_>) = described.unzip();
        drop(progress);
        let directory = |dir: &index::Dir| Directory {
            path: dir.path.clone(),
            role: dir.path.is_within(scope).then(|| role(&model, &dir.path)).flatten(),
        };
        let mut dirs: Vec<Directory> = model.layout.dirs().par_iter().map(directory).collect();
        dirs.sort_by(|a, b| a.path.cmp(&b.path));
        let mut graph = Graph { origin: origin(&codebase.source, scope), files, dirs, ..Graph::default() };
        let mut ledger = Ledger::new(&graph.origin, offers);
        link(&mut graph, codebase, &mut ledger, &(0..entries.len()).collect::<Vec<_>>());
        declared::add_to(&mut graph, &codebase.source, &model);
        let stamps = entries.iter().map(|entry| content_stamp(&entry.file)).collect();
        (Self { code: cache::BUILD_ID.into(), stamps, rules: rules_stamp(&codebase.source), graph }, ledger)
    }

    /// The files whose content differs from `source`, or `None` if more than that does.
    fn edits(&self, source: &Source<'_>) -> Option<Vec<FileId>> {
        if self.code != cache::BUILD_ID || self.rules != rules_stamp(source) {
            return None;
        }
        let mut files = source.files();
        let mut edited = Vec::new();
        for (id, (known, stamp)) in self.graph.files.iter().zip(&self.stamps).enumerate() {
            let file = files.next().filter(|file| file.path == known.path)?;
            if *stamp != content_stamp(file) {
                edited.push(id);
            }
        }
        let reaches_further = |&id: &FileId| {
            let file = &self.graph.files[id];
            let changed_kind = source.listing.get(file.path.as_str()).is_none_or(|now| !now.kind.is_file());
            index::may_be_layout_input(&file.path)
                || declared::CODEOWNERS.contains(&file.path.as_str())
                || changed_kind
                || file.gap.is_some_and(|gap| gap != Gap::NoExtractor)
        };
        let is_same_shape = files.next().is_none() && !edited.iter().any(reaches_further);
        is_same_shape.then_some(edited)
    }

    /// Another file is linked again only if it relied on something that an edit changed.
    fn refresh(mut self, codebase: &Codebase<'_>, edited: &[FileId], mut ledger: Ledger) -> (Self, Ledger) {
        let (model, root) = (Model::of(codebase), RepoPath::root());
        let entries = model.layout.entries();
        let described: Vec<_> =
            edited.par_iter().map(|&id| describe(codebase, &model, &entries[id], &root)).collect();
        let mut offers = Vec::new();
        for (&id, described) in edited.iter().zip(described) {
            self.stamps[id] = content_stamp(&entries[id].file);
            self.graph.files[id] = described.file;
            offers.push((id, described.interface, described.offer));
        }
        let stale = ledger.record_edits(offers);
        // A role can come from a file below a directory, or from the one beside it with its name.
        let paths = edited.iter().map(|&id| entries[id].path());
        let touched: FxHashSet<RepoPath> =
            paths.flat_map(|path| path.dir().join(path.stem()).ancestors()).collect();
        self.graph
            .dirs
            .iter_mut()
            .filter(|dir| touched.contains(&dir.path))
            .for_each(|dir| dir.role = role(&model, &dir.path));
        let graph = &mut self.graph;
        let relink = || link(graph, codebase, &mut ledger, &stale);
        graph.origin = rayon::join(|| origin(&codebase.source, &root), relink).0;
        ledger.belongs_to(&graph.origin);
        (self, ledger)
    }
}

fn role(model: &Model<'_>, path: &RepoPath) -> Option<String> {
    let dir = model.layout.dir(path.as_str()).filter(|dir| dir.is_mapped())?;
    model.role(dir).map(|role| role.text)
}

fn origin(source: &Source<'_>, scope: &RepoPath) -> Origin {
    let tree = tree_id(source);
    let suffix =
        if scope.is_root() { String::new() } else { format!("-{:08x}", xxh3_64(&scope.to_bytes()) >> 32) };
    Origin {
        id: format!("scan:{tree}{suffix}"),
        basis: basis_name(&source.basis).into(),
        tree,
        scope: scope.clone(),
        ignored: source.config.ignore.clone(),
        extractor_version: format!("{}+{}", env!("CARGO_PKG_VERSION"), cache::BUILD_ID),
    }
}

fn basis_name(basis: &Basis) -> &'static str {
    match basis {
        Basis::WorkTree => "work-tree",
        Basis::Staged => "staged",
        Basis::Rev(_) => "revision",
    }
}

fn content_stamp(file: &git::File) -> u64 {
    xxh3_64_with_seed(file.id.as_bytes(), file.kind as u64)
}

/// Settings and attributes still apply when `ignore` hides their files.
fn rules_stamp(source: &Source<'_>) -> u64 {
    let hidden = source.listing.files().iter().filter(|file| {
        let is_rule = file.path.name() == ".gitattributes" || source::is_setting(&file.path);
        is_rule && !source.includes(&file.path)
    });
    hidden.fold(0, |seed, file| xxh3_64_with_seed(&file.path.to_bytes(), seed ^ content_stamp(file)))
}
