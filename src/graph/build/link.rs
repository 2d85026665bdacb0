//! One file's imports and references → its edges.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::ledger::{Changes, Ledger, Reliance};
use crate::base::path::RepoPath;
use crate::base::progress::Progress;
use crate::base::text;
use crate::graph::edges::Edges;
use crate::graph::mentions::Mentions;
use crate::graph::records::{
    Confidence, Edge, Endpoint, File, FileId, Graph, Kinship, Relation, Symbol, Unresolved,
};
use crate::index::infer::{self, Consulted, Input, Kin, Program, Resolution, Shares, Use, Used};
use crate::index::trace::{self, Answers};
use crate::index::{self, Codebase, Entry, Layout, Resolved, Target};
use crate::lang::semantics::{Semantics, Usage};
use crate::lang::{ImportKind, ImportSite, Language, SymbolKind};
use crate::repo::config::Config;
use crate::repo::source;

const SPEC_LIMIT: usize = 200;
/// What inference has loaded is let go after this many files, which bounds its memory.
const FILES_PER_BATCH: usize = 2000;

/// Works out the edges of `stale` again, then of the files that this affects, and notes what each relied on.
/// `is_reshaped` says that paths or manifests have changed since the others were linked.
pub fn link(
    graph: &mut Graph,
    codebase: &Codebase<'_>,
    ledger: &mut Ledger,
    mut stale: BTreeSet<FileId>,
    is_reshaped: bool,
) {
    let unfolded = unfolded(codebase);
    let layout = unfolded.as_ref().unwrap_or(codebase.layout());
    let input = Files::new(codebase, layout, &graph.files);
    let offers = ledger.accounts.iter().map(|account| &account.offer);
    let (mut program, answers) =
        rayon::join(|| Program::new(layout, &input, offers), || Answers::new(layout));
    if is_reshaped {
        let traces = ledger.accounts.iter().map(|account| &account.reliance.trace).enumerate();
        answers.build_catalogs(traces, |id| drop(input.link(&program, &answers, id)));
        stale.extend(ledger.answered_otherwise(&answers));
    }
    let mut linked: BTreeMap<FileId, Links> = BTreeMap::new();
    let mut round: Vec<FileId> = stale.into_iter().collect();
    while !round.is_empty() {
        let (progress, mut changes) = (Progress::new("linking", round.len()), Changes::default());
        for batch in round.chunks(FILES_PER_BATCH) {
            let one = |&id: &FileId| {
                progress.tick();
                (id, input.link(&program, &answers, id))
            };
            for (id, (links, reliance)) in batch.par_iter().with_max_len(8).map(one).collect::<Vec<_>>() {
                ledger.record(id, reliance, &mut changes);
                linked.insert(id, links);
            }
            program.unload();
        }
        round = if linked.len() < graph.files.len() { ledger.relying_on(changes) } else { Vec::new() };
        round.retain(|id| !linked.contains_key(id));
    }
    drop(program);
    for (id, links) in linked {
        let file = &mut graph.files[id];
        (file.imports, file.edges, file.kinships) = (links.imports, links.edges, links.kinships);
        (file.unresolved, file.members) = (links.unresolved, links.members);
    }
}

/// Folding hides a directory's manifests, but its imports need them. `None` if it hides none.
fn unfolded(codebase: &Codebase<'_>) -> Option<Layout> {
    let (layout, source) = (codebase.layout(), &codebase.source);
    let mut manifests = layout.entries().iter().filter(|entry| entry.class == index::Class::Manifest);
    manifests.find(|entry| !layout.is_mapped(entry.path().dir_str()))?;
    let config = Config { fold: Vec::new(), unfold: vec!["**".into()], ..source.config.clone() };
    Some(Layout::new(source.files(), &config, &source.attributes, &|file| source.text(file)))
}

/// The repository as inference reads it.
struct Files<'a> {
    codebase: &'a Codebase<'a>,
    entries: &'a [Entry],
    records: &'a [File],
    /// The entries of scripts, each with the language that its first line names.
    scripts: BTreeMap<FileId, Entry>,
}

impl<'a> Files<'a> {
    fn new(codebase: &'a Codebase<'a>, layout: &'a Layout, records: &'a [File]) -> Self {
        let mut scripts = BTreeMap::new();
        for (id, (entry, record)) in layout.entries().iter().zip(records).enumerate() {
            if entry.language.is_some_and(Language::is_script) {
                let language = record.language.as_deref().and_then(Language::named);
                scripts.insert(id, Entry { language, ..entry.clone() });
            }
        }
        Self { codebase, entries: layout.entries(), records, scripts }
    }

    fn link(&self, program: &Program<'_>, answers: &Answers<'_>, id: FileId) -> (Links, Reliance) {
        let ((links, consulted, shares), trace) = trace::record(|| match self.records[id].gap {
            None => {
                Linker::new(program, self.records, id).run(&self.codebase.detail(&self.entries[id]).imports)
            }
            Some(_) => Default::default(),
        });
        (links, Reliance { consulted, answers: answers.to(&trace), trace, shares })
    }
}

impl Input for Files<'_> {
    fn semantics(&self, file: usize) -> Semantics {
        match self.records[file].gap {
            None => self.codebase.semantics(&self.entries[file]),
            Some(_) => Semantics::default(),
        }
    }

    fn entry(&self, file: usize) -> &Entry {
        self.scripts.get(&file).unwrap_or(&self.entries[file])
    }

    fn package(&self, file: usize) -> Option<&str> {
        self.records[file].namespace.as_deref()
    }
}

/// The part of a [`File`] that depends on other files.
#[derive(Default)]
struct Links {
    imports: usize,
    edges: Edges,
    kinships: Vec<Kinship>,
    unresolved: Vec<Unresolved>,
    members: Mentions,
}

struct Linker<'p, 'a> {
    program: &'p Program<'a>,
    files: &'p [File],
    file: FileId,
    /// The file's own, decoded here so that the graph does not keep them all.
    symbols: Vec<Symbol>,
    edges: BTreeMap<(Relation, Endpoint, Confidence, Option<Usage>), Vec<u32>>,
}

impl<'p, 'a> Linker<'p, 'a> {
    fn new(program: &'p Program<'a>, files: &'p [File], file: FileId) -> Self {
        Self { program, files, file, symbols: files[file].symbols.decode(), edges: BTreeMap::new() }
    }

    fn run(mut self, sites: &[ImportSite]) -> (Links, Consulted, Shares) {
        let Resolution { uses, guesses, kinships, mut consulted, shares } = self.program.resolve(self.file);
        let followed: FxHashSet<u32> =
            uses.iter().filter(|used| used.usage == Usage::Import).map(|used| used.line).collect();
        let mut unresolved = Vec::new();
        for site in sites {
            let ends = self.program.follow_import(self.file, site, &mut consulted);
            let is_lost = ends.iter().any(|end| matches!(end.target, Target::Unresolved));
            ends.into_iter().for_each(|end| self.import(site, end));
            // An import may name something that is already in scope, or one of pimap's own files.
            let spec = &site.import.spec;
            let is_local = || {
                followed.contains(&site.line)
                    || self.symbols.iter().any(|symbol| symbol.name == site.import.first_name())
            };
            if is_lost
                && !(site.import.kind == ImportKind::Module && is_local())
                && !source::is_pair(&RepoPath::new(spec))
            {
                unresolved.push(Unresolved {
                    spec: text::clip(&without_credentials(spec), SPEC_LIMIT),
                    line: site.line,
                });
            }
        }
        unresolved.dedup();
        uses.into_iter().for_each(|used| self.refer(used));
        let mut members: BTreeMap<_, Vec<u32>> = BTreeMap::new();
        for guess in guesses {
            members.entry((guess.name, guess.access)).or_default().push(guess.line);
        }
        let mut kinships: Vec<Kinship> =
            kinships.into_iter().filter_map(|found| self.kinship(found)).collect();
        kinships.sort_unstable();
        kinships.dedup();
        let edge = |((relation, to, confidence, usage), mut lines): (_, Vec<u32>)| {
            lines.sort_unstable();
            lines.dedup();
            Edge { relation, to, confidence, usage, lines }
        };
        let links = Links {
            imports: sites.chunk_by(|a, b| (a.line, &a.import.spec) == (b.line, &b.import.spec)).count(),
            edges: self.edges.into_iter().map(edge).collect::<Vec<_>>().into(),
            kinships,
            unresolved,
            members: Mentions::new(members),
        };
        (links, consulted, shares)
    }

    fn import(&mut self, site: &ImportSite, end: Resolved<'a>) {
        let declares_module = || {
            let is_declaration =
                |symbol: &Symbol| symbol.kind == SymbolKind::Module && symbol.line == symbol.end_line;
            self.symbols.iter().any(|symbol| is_declaration(symbol) && symbol.spans(site.line))
        };
        let relation = match site.import.kind {
            ImportKind::Link | ImportKind::WikiLink => Relation::LinksTo,
            ImportKind::Submodule => Relation::Contains,
            ImportKind::File if declares_module() => Relation::Contains,
            ImportKind::File | ImportKind::Module => Relation::Imports,
        };
        let to = match end.target {
            Target::File(entry) => {
                self.program.file(entry).filter(|&file| file != self.file).map(Endpoint::File)
            }
            Target::Dir(dir) => Some(Endpoint::Dir(dir.path.clone())),
            Target::External(name) => Some(Endpoint::External(without_credentials(&name))),
            Target::Standard | Target::Unresolved => None,
        };
        if let Some(to) = to {
            self.edges.entry((relation, to, confidence(end.assumed), None)).or_default().push(site.line);
        }
    }

    fn refer(&mut self, Use { of, line, usage, is_assumed }: Use) {
        let to = match of {
            Used::Definition(id) if self.exists(id) => Endpoint::of(id),
            Used::Definition((file, _)) | Used::File(file) if file == self.file => return,
            Used::Definition((file, _)) | Used::File(file) => Endpoint::File(file),
            Used::Package(name) => Endpoint::External(name),
        };
        self.edges
            .entry((Relation::References, to, confidence(is_assumed), Some(usage)))
            .or_default()
            .push(line);
    }

    fn kinship(&self, infer::Kinship { kin, child, parent }: infer::Kinship) -> Option<Kinship> {
        let relation = match kin {
            Kin::Extends => Relation::Extends,
            Kin::Overrides => Relation::Overrides,
        };
        (self.exists(child) && self.exists(parent)).then_some(Kinship { relation, child, parent })
    }

    fn exists(&self, (file, at): infer::DefinitionId) -> bool {
        at < self.files[file].symbols.len()
    }
}

fn confidence(is_assumed: bool) -> Confidence {
    if is_assumed { Confidence::Medium } else { Confidence::High }
}

/// An import by URL may carry a password or a token.
fn without_credentials(spec: &str) -> String {
    let address = text::one_line(spec.split('?').next().unwrap_or_default());
    let Some((scheme, rest)) = address.split_once("://") else { return address };
    let host = rest.split('/').next().unwrap_or_default();
    format!("{scheme}://{}", &rest[host.rfind('@').map_or(0, |at| at + 1)..])
}
