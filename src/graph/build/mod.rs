//! Source → graph, doing no more work than the change since the cached one calls for.
//!
//! `update` has the steps: `renumber` for paths that came and went, `describe` for edited files, and `link`
//! for those whose edges may differ, which the `ledger` knows.

mod declared;
mod describe;
mod ledger;
mod link;
mod renumber;
mod update;

pub use describe::content_id;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

use self::ledger::Ledger;
use self::update::update;
use super::records::{Graph, Origin};
use crate::base::error::Result;
use crate::base::path::RepoPath;
use crate::index::Codebase;
use crate::repo::cache::{self, Key, ListFile};
use crate::repo::git::{self, Repo};
use crate::repo::source::{self, Basis, Source};

const GRAPH: &str = "graph";
const LEDGER: &str = "graph-ledger";

/// Digests of all that a graph was made from, which alone decide whether it may be used again.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
struct Inputs {
    files: u128,
    /// Settings and attributes, which can change what any file's record says, even if `ignore` hides them.
    rules: u128,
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
    built: Option<(Inputs, Graph)>,
}

impl Last {
    pub fn load(repo: &Repo, basis: &Basis) -> Self {
        // A graph is large, so each checkout keeps one for each kind of basis and replaces it.
        let slot = Key::new(&[repo.root().as_os_str().as_encoded_bytes(), basis_name(basis).as_bytes()]);
        let loaded = ListFile::new(repo, GRAPH, slot).load();
        Self { slot, built: loaded.map(|((inputs, graph), files)| (inputs, Graph { files, ..graph })) }
    }

    /// The graph of `codebase`, for no more work than its differences from this one call for.
    pub fn renew(self, codebase: &Codebase<'_>) -> Graph {
        let (source, inputs) = (&codebase.source, Inputs::of(&codebase.source));
        // A file that could not be read may be there next time, with the same ID.
        let is_whole = || source.unreadable.is_empty() && codebase.missing().is_empty();
        let [graphs, ledgers] = [GRAPH, LEDGER].map(|kind| ListFile::new(source.repo, kind, self.slot));
        let (mut graph, mut ledger) = match self.built.filter(|_| is_whole()) {
            Some((old, graph)) if old == inputs => return graph,
            Some((old, graph)) if old.rules == inputs.rules => match ledgers.load::<Inputs, _>() {
                Some((of, accounts)) if of == old => (graph, Ledger { accounts }),
                _ => Default::default(),
            },
            _ => Default::default(),
        };
        graph.origin = origin(source, &RepoPath::root());
        update(&mut graph, &mut ledger, codebase);
        if is_whole() {
            rayon::join(
                || graphs.save(&(inputs, &graph), &graph.files),
                || ledgers.save(&inputs, &ledger.accounts),
            );
        }
        graph
    }
}

/// The graph of one directory. Nothing outside it is analysed.
pub fn partial(codebase: &Codebase<'_>, scope: &RepoPath) -> Graph {
    let mut graph = Graph { origin: origin(&codebase.source, scope), ..Graph::default() };
    update(&mut graph, &mut Ledger::default(), codebase);
    graph
}

/// The ID of the source tree without the pairs and what is ignored.
pub fn tree_id(source: &Source<'_>) -> String {
    let mut listing = source.listing.clone();
    let left_out = source.listing.files().iter().filter(|file| !source.includes(&file.path));
    listing.apply(left_out.map(|file| (file.path.clone(), None)).collect());
    listing.id().to_string()
}

impl Inputs {
    fn of(source: &Source<'_>) -> Self {
        let is_rule =
            |file: &&git::File| file.path.name() == ".gitattributes" || source::is_setting(&file.path);
        Self { files: digest(source.files()), rules: digest(source.listing.files().iter().filter(is_rule)) }
    }
}

fn digest<'f>(files: impl Iterator<Item = &'f git::File>) -> u128 {
    let mut hasher = Xxh3Default::new();
    for file in files {
        hasher.update(file.path.as_str().as_bytes());
        hasher.update(&[0, file.kind as u8]);
        hasher.update(file.id.as_bytes());
    }
    hasher.digest128()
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
