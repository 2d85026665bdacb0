//! What someone typed → the things in the graph that it names.

mod nearest;
mod symbol_names;

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::Path;

pub use self::symbol_names::segments;
use crate::base::path::{self, RepoPath};
use crate::graph::answer::{Asset, Assets};
use crate::graph::records::{Class, Endpoint, File, FileId, Graph, Relation};
use crate::lang::SymbolKind;
use crate::lang::semantics::Usage;

/// What a question starts from.
#[derive(Clone, PartialEq, Eq)]
pub enum Root {
    At(Endpoint),
    /// A place in [`Graph::packages`].
    Package(usize),
    /// A place in [`Graph::authorities`].
    Authority(usize),
}

impl Root {
    pub fn dir(path: RepoPath) -> Self {
        Self::At(Endpoint::Dir(path))
    }

    /// Of symbols with one name: not a test's if there is another, nor a field or a module.
    pub fn likeliest(graph: &Graph, mut found: Vec<Root>) -> Vec<Root> {
        let rank = |root: &Root| {
            let &Root::At(Endpoint::Symbol(file, at)) = root else { return (false, false) };
            let (file, symbol) = (&graph.files[file], &graph.files[file].symbols[at]);
            let is_field =
                symbol.parent.is_some() && matches!(symbol.kind, SymbolKind::Var | SymbolKind::Const);
            (
                file.class == Class::Test,
                is_field || matches!(symbol.kind, SymbolKind::Module | SymbolKind::Test),
            )
        };
        let best = found.iter().map(rank).min();
        found.retain(|root| Some(rank(root)) == best);
        found.into_iter().map(|root| declared_file(graph, &root).unwrap_or(root)).collect()
    }

    /// The file, directory, symbol or external package that stands for it.
    pub fn endpoint(&self, graph: &Graph) -> Option<Endpoint> {
        match *self {
            Self::At(ref endpoint) => Some(endpoint.clone()),
            Self::Package(at) => Some(Endpoint::Dir(graph.files[graph.packages[at].manifest].path.dir())),
            Self::Authority(at) => at_path(graph, &graph.authorities[at].path),
        }
    }

    pub fn path(&self, graph: &Graph) -> Option<RepoPath> {
        match self.endpoint(graph)? {
            Endpoint::Dir(path) => Some(path),
            endpoint => Some(graph.files[endpoint.file()?].path.clone()),
        }
    }

    pub fn files(&self, graph: &Graph) -> Range<FileId> {
        match self.endpoint(graph) {
            Some(Endpoint::Dir(path)) => graph.below(&path),
            Some(Endpoint::File(file) | Endpoint::Symbol(file, _)) => file..file + 1,
            _ => 0..0,
        }
    }

    pub fn asset(&self, graph: &Graph, assets: &Assets<'_>) -> Option<Asset> {
        match *self {
            Self::At(ref endpoint) => assets.at(endpoint),
            Self::Package(at) => Some(assets.package(&graph.packages[at])),
            Self::Authority(at) => Some(assets.authority(&graph.authorities[at])),
        }
    }
}

/// A target as it was typed.
pub struct Typed<'a> {
    pub text: &'a str,
    /// The kind that an asset ID starts with.
    kind: Option<&'a str>,
    cwd: &'a RepoPath,
    root: &'a Path,
}

impl<'a> Typed<'a> {
    pub fn new(text: &'a str, cwd: &'a RepoPath, root: &'a Path) -> Self {
        const KINDS: [&str; 6] = ["file", "dir", "symbol", "package", "contract", "external"];
        match text.split_once(':').filter(|(kind, rest)| KINDS.contains(kind) && !rest.starts_with(':')) {
            Some((kind, text)) => Self { text, kind: Some(kind), cwd, root },
            None => Self { text, kind: None, cwd, root },
        }
    }

    /// What the text most likely names.
    pub fn find(&self, graph: &Graph) -> Vec<Root> {
        Root::likeliest(graph, self.candidates(graph))
    }

    /// All that the text names, in the first reading that names anything.
    pub fn candidates(&self, graph: &Graph) -> Vec<Root> {
        type Reading = fn(&Typed<'_>, &Graph) -> Vec<Root>;
        let readings: [(&[&str], Reading); 10] = [
            (&["file", "dir"], |typed, graph| typed.exact_path(graph).map(Root::At).into_iter().collect()),
            (&["symbol"], |typed, graph| typed.in_file(graph)),
            (&["contract"], |typed, graph| typed.authorities(graph)),
            (&[], |typed, graph| typed.types(graph)),
            (&["package"], |typed, graph| typed.packages(graph)),
            (&["symbol"], |typed, graph| typed.symbols(graph)),
            (&[], |typed, graph| typed.path_ending(graph).into_iter().map(Root::At).collect()),
            (&[], |typed, graph| typed.module(graph)),
            (&["symbol"], |typed, graph| typed.reexport(graph)),
            (&["external"], |typed, graph| typed.external(graph)),
        ];
        let allowed = readings.iter().filter(|(kinds, _)| self.kind.is_none_or(|kind| kinds.contains(&kind)));
        allowed.map(|(_, read)| read(self, graph)).find(|found| !found.is_empty()).unwrap_or_default()
    }

    /// The paths that the text could be, the likeliest first.
    pub fn paths(&self) -> impl Iterator<Item = RepoPath> {
        let is_absolute = Path::new(self.text).is_absolute();
        let absolute = is_absolute.then(|| RepoPath::locate(self.root, Path::new(self.text))).flatten();
        let spellings = [path::unquote(self.text).as_str().to_owned(), self.text.replace('\\', "/")];
        let bases = self.kind.is_none().then(|| self.cwd.clone()).into_iter().chain([RepoPath::root()]);
        let bases: Vec<RepoPath> = bases.filter(|_| !is_absolute && !self.text.is_empty()).collect();
        let relative: Vec<RepoPath> =
            bases.iter().flat_map(|base| spellings.iter().filter_map(|text| base.resolve(text))).collect();
        absolute.into_iter().chain(relative)
    }

    /// The last name in the text.
    pub fn last_name(&self) -> &str {
        self.text.trim_end_matches("()").rsplit(['.', ':', '#', '/', '\\']).next().unwrap_or_default()
    }

    fn with(&self, text: &'a str) -> Self {
        Self { text, ..*self }
    }

    fn exact_path(&self, graph: &Graph) -> Option<Endpoint> {
        self.paths().find_map(|path| at_path(graph, &path))
    }

    fn path_ending(&self, graph: &Graph) -> Vec<Endpoint> {
        let tail = format!("/{}", self.text);
        let found = graph.scanned().filter(|(_, file)| file.path.as_str().ends_with(&tail));
        found.map(|(id, _)| Endpoint::File(id)).collect()
    }

    /// `PATH#NAME`, `PATH:NAME`, `PATH::NAME` or `PATH:LINE`.
    fn in_file(&self, graph: &Graph) -> Vec<Root> {
        let mut found = Vec::new();
        for (at, _) in self.text.match_indices(['#', ':']) {
            let (path, name) = (self.with(&self.text[..at]), self.text[at + 1..].trim_start_matches(':'));
            let places = path.exact_path(graph).map_or_else(|| path.path_ending(graph), |exact| vec![exact]);
            let files = places.into_iter().flat_map(|place| Root::At(place).files(graph));
            // A range or a column, as in `cart.py:12-15`, means its first line.
            match name.split(['-', ':', ',']).next().unwrap_or(name).parse() {
                Ok(line) => found.extend(files.map(|id| {
                    graph.files[id].symbol_at(line).map_or(Endpoint::File(id), |at| Endpoint::Symbol(id, at))
                })),
                Err(_) => found.extend(symbol_names::find(graph, files, name).into_iter().map(Endpoint::of)),
            }
        }
        found.dedup();
        found.into_iter().map(Root::At).collect()
    }

    fn symbols(&self, graph: &Graph) -> Vec<Root> {
        let found = symbol_names::find(graph, graph.scanned().map(|(id, _)| id), self.text);
        found.into_iter().map(Endpoint::of).map(Root::At).collect()
    }

    /// `django.db.models` or `crate::cart`.
    fn module(&self, graph: &Graph) -> Vec<Root> {
        let tail = format!("/{}", segments(self.text.trim_start_matches("crate::")).join("/"));
        let ends_so = |path: &str| path.ends_with(&tail) || path == &tail[1..];
        let is_module = |file: &File| {
            let bare = file.path.as_str().rsplit_once('.').map(|(bare, _)| bare);
            matches!(file.class, Class::Source | Class::Test) && bare.is_some_and(ends_so)
        };
        let files = graph.scanned().filter(|(_, file)| is_module(file)).map(|(id, _)| Endpoint::File(id));
        let dirs = graph.dirs.iter().filter(|dir| !dir.path.is_root() && ends_so(dir.path.as_str()));
        files.chain(dirs.filter_map(|dir| at_path(graph, &dir.path))).map(Root::At).collect()
    }

    /// A name that a module only passes on, as `pytest.raises`.
    fn reexport(&self, graph: &Graph) -> Vec<Root> {
        let Some((module, name)) = self.text.rsplit_once(['.', ':']) else { return Vec::new() };
        let mut found = BTreeSet::new();
        for root in self.with(module).module(graph) {
            let home = root.path(graph).unwrap_or_default();
            let is_direct = |file: &&File| file.path == home || file.path.dir() == home;
            let edges = graph.files[root.files(graph)].iter().filter(is_direct).flat_map(|file| &file.edges);
            let imported =
                edges.filter(|edge| edge.usage == Some(Usage::Import)).filter_map(|edge| edge.to.symbol());
            found.extend(imported.filter(|&id| graph.symbol(id).name == name));
        }
        found.into_iter().map(Endpoint::of).map(Root::At).collect()
    }

    /// A project's main class often has the project's name, and must not be hidden by it.
    fn types(&self, graph: &Graph) -> Vec<Root> {
        if self.text.starts_with(char::is_uppercase) { self.symbols(graph) } else { Vec::new() }
    }

    fn packages(&self, graph: &Graph) -> Vec<Root> {
        let is_named = |&at: &usize| {
            let package = &graph.packages[at];
            package.name == self.text || graph.files[package.manifest].path.as_str() == self.text
        };
        (0..graph.packages.len()).filter(is_named).map(Root::Package).collect()
    }

    fn authorities(&self, graph: &Graph) -> Vec<Root> {
        let is_named = |&at: &usize| {
            let authority = &graph.authorities[at];
            let names = [Some(&authority.name), authority.service.as_ref(), authority.alias.as_ref()];
            names.into_iter().flatten().any(|name| name.to_lowercase() == self.text.to_lowercase())
        };
        (0..graph.authorities.len()).filter(is_named).map(Root::Authority).collect()
    }

    fn external(&self, graph: &Graph) -> Vec<Root> {
        let wanted = Endpoint::External(self.text.to_owned());
        let finder = memchr::memmem::Finder::new(self.text);
        let importers = graph.files.iter().filter(|file| finder.find(file.edges.encoded()).is_some());
        let imported = importers.flat_map(|file| &file.edges).map(|edge| &edge.to);
        let mut ends = imported.chain(graph.packages.iter().flat_map(|package| &package.depends_on));
        ends.any(|end| *end == wanted).then_some(Root::At(wanted)).into_iter().collect()
    }
}

fn at_path(graph: &Graph, path: &RepoPath) -> Option<Endpoint> {
    let file = graph.file(path.as_str()).filter(|&id| graph.files[id].is_scanned());
    let is_scanned = path.is_within(&graph.origin.scope) || graph.origin.scope.is_within(path);
    let dir = || graph.dir(path.as_str()).filter(|_| is_scanned).map(|dir| Endpoint::Dir(dir.path.clone()));
    file.map(Endpoint::File).or_else(dir)
}

/// A line that only declares a module stands for the module's file.
fn declared_file(graph: &Graph, root: &Root) -> Option<Root> {
    let &Root::At(Endpoint::Symbol(file, at)) = root else { return None };
    let symbol = Some(graph.symbol((file, at))).filter(|symbol| symbol.kind == SymbolKind::Module)?;
    let mut edges = graph.files[file].edges.iter().filter(|edge| edge.relation == Relation::Contains);
    edges.find(|edge| edge.lines.contains(&symbol.line)).map(|edge| Root::At(edge.to.clone()))
}
