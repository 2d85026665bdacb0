//! What changed since a revision, definition by definition.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use serde::Serialize;
use similar::{Algorithm, DiffTag};

use super::records::{Class, Endpoint, File, FileId, Graph};
use crate::base::error::Result;
use crate::base::path::RepoPath;
use crate::lang::{self, Definition, Detail, Language, SymbolKind};
use crate::repo::git;
use crate::repo::source::{Basis, Source};

/// How many overloads of a name are searched for an equal signature.
const MAX_OVERLOADS: usize = 64;

/// How far the arguments of one call are followed.
const MAX_CALL_LINES: usize = 20;

/// The most telling comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum How {
    Removed,
    SignatureChanged,
    /// Its decorators, annotations or attributes, which may declare a route.
    DecoratorsChanged,
    Added,
    BodyChanged,
}

pub struct Diff {
    /// In path order.
    pub files: Vec<FileDiff>,
}

pub struct FileDiff {
    pub path: RepoPath,
    /// `None` if it is gone.
    pub id: Option<FileId>,
    pub is_new: bool,
    pub renamed_from: Option<RepoPath>,
    pub definitions: Vec<DefinitionDiff>,
    /// Whether code outside its definitions changed, imports aside.
    pub is_wider: bool,
    /// The line of a new syntax error, if that may be why definitions seem to be removed.
    pub syntax_error: Option<u32>,
    /// The lines that are new, and those that open a call whose arguments are.
    written: BTreeSet<u32>,
}

pub struct DefinitionDiff {
    pub how: How,
    /// Its place among the file's present symbols, unless it was removed.
    pub at: Option<usize>,
    /// As it is now, or as it was if it was removed.
    pub definition: Definition,
    /// As it was, if its signature or its decorators changed.
    pub old: Option<Definition>,
}

/// `A...B` ends at `B`, unless another basis was asked for.
pub fn later_basis(since: &str, asked: Basis) -> Basis {
    match (since.split_once("..."), asked) {
        (Some((_, end)), Basis::WorkTree) if !end.is_empty() => Basis::Rev(end.to_owned()),
        (_, asked) => asked,
    }
}

impl Diff {
    pub fn since(graph: &Graph, source: &Source<'_>, since: &str, within: &RepoPath) -> Result<Self> {
        let repo = source.repo;
        let mut changes = repo.diff(Some(repo.tree(since)?), &mut source.listing.clone())?;
        changes.retain(|change| source.includes(&change.path) && change.path.is_within(within));
        let renames = source.renames(&changes);
        let moved =
            changes.iter().filter_map(|change| Some((renames.get(&change.path)?, change.old.as_ref()?)));
        let origins: BTreeMap<&RepoPath, &git::File> = moved.collect();
        let files = changes.par_iter().filter(|change| !renames.contains_key(&change.path)).map(|change| {
            let old = origins.get(&change.path).copied().or(change.old.as_ref());
            FileDiff::of(graph, source, &change.path, old, change.new.as_ref())
        });
        let mut files: Vec<FileDiff> = files.collect();
        files.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(Self { files })
    }

    /// Whether the change wrote this line of the present source.
    pub fn has_written(&self, path: &RepoPath, line: u32) -> bool {
        let found = self.files.binary_search_by(|file| file.path.cmp(path));
        found.is_ok_and(|at| self.files[at].written.contains(&line))
    }

    /// The symbols that the change touches, and whole files where it touches more.
    pub fn touched(&self) -> Vec<Endpoint> {
        let mut touched = Vec::new();
        for file in &self.files {
            let Some(id) = file.id else { continue };
            if file.is_new || file.is_wider || file.definitions.is_empty() {
                touched.push(Endpoint::File(id));
            } else {
                touched.extend(
                    file.definitions.iter().filter_map(|changed| Some(Endpoint::Symbol(id, changed.at?))),
                );
            }
        }
        touched
    }
}

impl DefinitionDiff {
    pub fn is_made_private(&self) -> bool {
        !self.definition.public && self.old.as_ref().is_some_and(|old| old.public)
    }
}

impl FileDiff {
    pub fn old_path(&self) -> &RepoPath {
        self.renamed_from.as_ref().unwrap_or(&self.path)
    }

    fn of(
        graph: &Graph,
        source: &Source<'_>,
        path: &RepoPath,
        old: Option<&git::File>,
        new: Option<&git::File>,
    ) -> Self {
        let [old_text, new_text] =
            [old, new].map(|file| file.and_then(|file| source.text(file)).unwrap_or_default());
        let (before, after) = (Version::read(path, &old_text), Version::read(path, &new_text));
        let id = graph.file(path.as_str());
        let symbols = id.map_or(0, |id| graph.files[id].symbols.len());
        let mut definitions = compare(&before, &after);
        definitions.iter_mut().for_each(|changed| changed.at = changed.at.filter(|&at| at < symbols));
        let has_lost = definitions.iter().any(|changed| changed.how == How::Removed);
        Self {
            path: path.clone(),
            id,
            is_new: old.is_none(),
            renamed_from: old.map(|old| old.path.clone()).filter(|old| old != path),
            written: written_lines(&old_text, &new_text),
            syntax_error: after.syntax_error.filter(|_| has_lost && before.syntax_error.is_none()),
            definitions,
            is_wider: before.loose != after.loose,
        }
    }
}

fn written_lines(old: &str, new: &str) -> BTreeSet<u32> {
    let (old, new): (Vec<&str>, Vec<&str>) = (old.lines().collect(), new.lines().collect());
    let mut is_new = vec![false; new.len() + 1];
    for hunk in similar::capture_diff_slices(Algorithm::Patience, &old, &new) {
        if hunk.tag() != DiffTag::Equal {
            is_new[hunk.new_range()].fill(true);
        }
    }
    let is_written = |start: usize| {
        let mut open = 0;
        for (line, is_new) in new.iter().zip(&is_new).skip(start).take(MAX_CALL_LINES) {
            open = (open + line.matches('(').count()).saturating_sub(line.matches(')').count());
            if *is_new || open == 0 {
                return *is_new;
            }
        }
        false
    };
    (1..).zip(0..new.len()).filter(|&(_, at)| is_written(at)).map(|(line, _)| line).collect()
}

/// One version of a file, with each line given to the innermost definition around it.
struct Version {
    definitions: Vec<Definition>,
    /// For each definition, its lines less those of the definitions inside it.
    bodies: Vec<String>,
    /// The lines outside all definitions and imports.
    loose: String,
    syntax_error: Option<u32>,
}

impl Version {
    fn read(path: &RepoPath, text: &str) -> Self {
        let analysis = Language::of(path).map(|language| lang::analyze(language, text.as_bytes()));
        let Detail { definitions, imports, syntax_error, .. } = analysis.unwrap_or_default().detail;
        let mut file = File::new(path.clone(), Class::Other);
        let definitions: Vec<Definition> =
            definitions.into_iter().filter(|found| found.kind != SymbolKind::Heading).collect();
        file.set_symbols(definitions.iter().map(Into::into).collect());
        let (mut bodies, mut loose) = (vec![String::new(); definitions.len()], String::new());
        for (line, content) in (1..).zip(text.lines()).filter(|(_, content)| !content.trim().is_empty()) {
            match file.symbol_at(line) {
                Some(at) => bodies[at].extend([content, "\n"]),
                // A changed import shows in the symbols that use it.
                None if imports.binary_search_by_key(&line, |site| site.line).is_ok() => {}
                None => loose.extend([content, "\n"]),
            }
        }
        Self { definitions, bodies, loose, syntax_error }
    }
}

/// Pairs definitions by name, and overloads by the same signature, or else the nearest.
fn compare(before: &Version, after: &Version) -> Vec<DefinitionDiff> {
    let mut by_name: BTreeMap<_, (Vec<usize>, Vec<usize>)> = BTreeMap::new();
    for (at, definition) in before.definitions.iter().enumerate() {
        by_name.entry((&definition.parent, &definition.name)).or_default().0.push(at);
    }
    for (at, definition) in after.definitions.iter().enumerate() {
        by_name.entry((&definition.parent, &definition.name)).or_default().1.push(at);
    }
    let mut changes = Vec::new();
    let mut report = |how, at, definition: &Definition, old: Option<&Definition>| {
        changes.push(DefinitionDiff { how, at, definition: definition.clone(), old: old.cloned() });
    };
    for (mut olds, news) in by_name.into_values() {
        let mut unpaired = Vec::new();
        for new in news {
            let definition = &after.definitions[new];
            let same = olds
                .iter()
                .take(MAX_OVERLOADS)
                .position(|&old| before.definitions[old].signature == definition.signature);
            match same.map(|place| olds.remove(place)) {
                Some(old) if before.bodies[old] == after.bodies[new] => {}
                Some(old) if before.definitions[old].public != definition.public => {
                    report(How::SignatureChanged, Some(new), definition, Some(&before.definitions[old]));
                }
                Some(old) if before.definitions[old].markers != definition.markers => {
                    report(How::DecoratorsChanged, Some(new), definition, Some(&before.definitions[old]));
                }
                Some(_) => report(How::BodyChanged, Some(new), definition, None),
                None => unpaired.push(new),
            }
        }
        for new in unpaired {
            let definition = &after.definitions[new];
            let distance = |&place: &usize| {
                strsim::levenshtein(&before.definitions[olds[place]].signature, &definition.signature)
            };
            let nearest = (0..olds.len().min(MAX_OVERLOADS)).min_by_key(distance);
            match nearest.map(|place| &before.definitions[olds.remove(place)]) {
                // The first line of a variable holds its value.
                Some(_) if matches!(definition.kind, SymbolKind::Const | SymbolKind::Var) => {
                    report(How::BodyChanged, Some(new), definition, None);
                }
                Some(old) => report(How::SignatureChanged, Some(new), definition, Some(old)),
                None => report(How::Added, Some(new), definition, None),
            }
        }
        olds.into_iter().for_each(|old| report(How::Removed, None, &before.definitions[old], None));
    }
    changes.sort_by_key(|changed| (changed.how == How::Removed, changed.definition.line));
    changes
}
