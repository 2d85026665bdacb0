//! Merge: the layout and the facts → one model per directory. Pure.
//!
//! A directory's model asks for the facts of its own files, and for what its children's roles
//! need. Nothing is computed for directories that nobody asks about.

mod arch;
mod contents;
mod exposed;
mod lean;
mod project;
mod role;
mod routes;
mod shape;
mod summary;
mod symbols;
mod tags;
mod wording;
mod workflows;
mod workspace;

pub use arch::Arch;
pub use contents::is_content;
pub use role::Origin;
pub use workspace::is_package;

pub use crate::lang::commands::word as shell_word;

use std::collections::BTreeSet;

use crate::base::path::RepoPath;
use crate::base::text;
use crate::index::trace::{Topic, note};
use crate::index::{Class, Codebase, Dir, Entry, Layout, Resolver, Rule, TestsOf, class};
use crate::lang::manifest::Purpose;
use crate::lang::surface::Exposed;
use crate::lang::{Facts, Symbol};
use crate::repo::config::{self, Config, Workflow, summaries};
use crate::repo::git::Patterns;
use crate::repo::source;

/// Gives the facts of one file.
pub type ReadFacts<'a> = Box<dyn Fn(&Entry) -> Facts + Sync + 'a>;

pub struct Model<'a> {
    pub layout: &'a Layout,
    pub resolver: Resolver<'a>,
    config: &'a Config,
    read_facts: ReadFacts<'a>,
    tests_of: TestsOf<'a>,
}

/// All that the two files of a pair say.
#[derive(Clone, Debug, PartialEq)]
pub struct Directory {
    pub path: RepoPath,
    /// The nearest directory above that has a pair.
    pub parent: Option<RepoPath>,
    pub role: Option<String>,
    pub children: Vec<Child>,
    /// For the root: the main source directories that lie deeper, the most telling first.
    pub routes: Vec<Child>,
    pub files: Vec<FileModel>,
    pub arch: Arch,
    pub tags: Vec<String>,
    pub workflows: Vec<Workflow>,
}

impl Directory {
    /// Whether its index names directories that are neither folded nor have a pair, or skips over some.
    pub fn is_lean(&self) -> bool {
        self.children.iter().any(|child| {
            child.folded.is_none() && !child.has_pair || child.path.dir_str() != self.path.as_str()
        })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Child {
    pub path: RepoPath,
    pub role: Option<String>,
    pub folded: Option<Rule>,
    pub has_pair: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct FileModel {
    pub path: RepoPath,
    pub summary: Option<String>,
    /// Whether the index names it too.
    pub routed: bool,
    /// What the outside calls.
    pub exposed: Vec<Exposed>,
    /// The most telling first.
    pub symbols: Vec<Symbol>,
}

/// A directory's own files, each with its facts.
type Analysed<'a> = [(&'a Entry, Facts)];

impl<'a> Model<'a> {
    pub fn of(codebase: &'a Codebase<'_>) -> Self {
        let read_facts = Box::new(|entry: &Entry| codebase.facts(&entry.file, entry.language));
        Self::new(codebase.layout(), &codebase.source.config, read_facts)
    }

    pub fn new(layout: &'a Layout, config: &'a Config, read_facts: ReadFacts<'a>) -> Self {
        Self { layout, config, read_facts, resolver: Resolver::new(layout), tests_of: TestsOf::new(layout) }
    }

    pub fn facts(&self, entry: &Entry) -> Facts {
        note(Topic::Content(entry.path().as_str()));
        (self.read_facts)(entry)
    }

    pub fn directory(&self, dir: &Dir) -> Directory {
        note(Topic::Dir(dir.path.as_str()));
        let files = self.analyse(dir);
        let arch = self.arch(dir, &files);
        let children: Vec<Child> = self.named_below(dir).into_iter().map(|child| self.child(child)).collect();
        let mut routes = if dir.path.is_root() { self.main_directories() } else { Vec::new() };
        routes.retain(|route| self.has_pair(route) && children.iter().all(|child| child.path != route.path));
        Directory {
            path: dir.path.clone(),
            parent: self.layout.parent(dir).map(|parent| self.nearest_pair(parent)),
            role: self.role(dir).map(|role| role.text),
            children,
            routes: routes.into_iter().map(|dir| self.child(dir)).collect(),
            files: self.file_models(&files),
            tags: self.tags(dir, &files, &arch),
            workflows: self.workflows(dir, &files, &arch),
            arch,
        }
    }

    /// What the summaries file says of a path.
    pub fn written(&self, path: &RepoPath) -> Option<&'a summaries::Entry> {
        self.config.summaries.document().entries.get(path)
    }

    /// What is wrong in the layout's inputs, short of stopping a run.
    pub fn warnings(&self) -> Vec<String> {
        let broken = self.layout.faults.iter().map(|(path, cause)| {
            format!("{path} is listed by name only, because its syntax is broken: {}", text::one_line(cause))
        });
        let hints = self.config.workflows.iter().flat_map(|hint| {
            [&hint.read, &hint.files, &hint.index, &hint.map].into_iter().flatten().chain([&hint.dir])
        });
        let named: BTreeSet<RepoPath> = self
            .config
            .roles
            .keys()
            .chain(hints)
            .map(|path| if source::is_pair(path) { path.dir() } else { path.clone() })
            .collect();
        let absent = named.into_iter().filter(|path| !self.layout.contains(path));
        broken
            .chain(
                absent.map(|path| format!("{} names {path}, which is not in the repository", config::FILE)),
            )
            .chain(self.idle_patterns())
            .collect()
    }

    /// Patterns that cannot be doing what their author meant.
    fn idle_patterns(&self) -> impl Iterator<Item = String> {
        let is_idle = |line: &&String| {
            let pattern = Patterns::from_lines(std::slice::from_ref(line));
            !self
                .layout
                .dirs()
                .iter()
                .skip(1)
                .any(|dir| pattern.last_match(dir.path.as_str(), true).is_some())
        };
        let unmatched = self
            .config
            .fold
            .iter()
            .chain(&self.config.unfold)
            .filter(is_idle)
            .map(|line| (line, "matches no directory"));
        let joined = self
            .config
            .ignore
            .iter()
            .filter(|line| line.contains(", "))
            .map(|line| (line, "is one pattern; write a list for several"));
        unmatched.chain(joined).map(|(line, fault)| format!("in {}, {line:?} {fault}", config::FILE))
    }

    fn analyse<'d>(&'d self, dir: &'d Dir) -> Vec<(&'d Entry, Facts)> {
        // Listing what `init` itself adds would make the pairs before it differ from those after.
        let is_ours =
            |entry: &Entry| source::is_setting(entry.path()) || entry.path().as_str() == ".gitattributes";
        self.layout
            .files(dir)
            .filter(|entry| !is_ours(entry))
            .map(|entry| (entry, self.facts(entry)))
            .collect()
    }

    fn child(&self, dir: &Dir) -> Child {
        let role = dir.is_mapped().then(|| self.role(dir)).flatten();
        Child {
            path: dir.path.clone(),
            role: role.map(|role| role.text),
            folded: dir.fold.as_ref().map(|fold| fold.rule),
            has_pair: self.has_pair(dir),
        }
    }

    fn file_models(&self, files: &Analysed<'_>) -> Vec<FileModel> {
        let model = |((entry, facts), mut symbols): (&(&Entry, Facts), Vec<Symbol>)| {
            let exposed = self.exposed(entry, facts, files);
            let handlers: BTreeSet<&str> = exposed.iter().filter_map(|it| it.handler.as_deref()).collect();
            symbols.retain(|symbol| !handlers.contains(symbol.name.as_str()));
            FileModel {
                path: entry.path().clone(),
                summary: self.summary(entry, facts),
                routed: is_routed(entry, facts),
                exposed,
                symbols,
            }
        };
        files.iter().zip(symbols::by_priority(files)).map(model).collect()
    }
}

/// Source that is not a test, and the key documents.
fn is_routed(entry: &Entry, facts: &Facts) -> bool {
    match entry.class {
        _ if entry.path().name().starts_with('.') => false,
        Class::Source => true,
        Class::Test => false,
        Class::Document => !class::is_boilerplate(entry.path()),
        Class::Manifest => {
            entry.format.is_none_or(|format| !matches!(format.purpose, Purpose::Settings { .. }))
        }
        Class::Other => facts.script_language.is_some() || !facts.symbols.is_empty(),
    }
}
