//! Who still uses what a change removed. Only the graph from before the change can tell.

use std::collections::BTreeSet;

use super::build;
use super::change::{DefinitionDiff, Diff, FileDiff, How};
use super::records::{Endpoint, FileId, Graph, SymbolId};
use super::walk::{Inbound, Matches, Subject, User};
use crate::base::error::Result;
use crate::base::path::RepoPath;
use crate::repo::git;
use crate::repo::source::{Basis, Source};

/// Its places are all in `old`.
pub struct Removal {
    pub old: Graph,
    pub gone: Vec<Endpoint>,
    /// The files that used what is gone, and still have one of the lines that did so.
    pub stranded: Vec<User>,
    /// The same for what is no longer public, and for overloads with a new signature. Their old uses may
    /// now lead nowhere, or to something else.
    pub outdated: Vec<User>,
}

impl Removal {
    /// `None` if nothing was removed, which spares reading the old source.
    pub fn of(diff: &Diff, graph: &Graph, source: &Source<'_>, since: &str) -> Result<Option<Self>> {
        let has_lost = |file: &&FileDiff| {
            let is_loss = |changed: &DefinitionDiff| {
                changed.how == How::Removed
                    || changed.is_made_private()
                    || is_redeclared_overload(graph, file, changed)
            };
            file.id.is_none() || file.renamed_from.is_some() || file.definitions.iter().any(is_loss)
        };
        let shrunk: Vec<&FileDiff> = diff.files.iter().filter(has_lost).collect();
        if shrunk.is_empty() {
            return Ok(None);
        }
        let (_, old) = build::open(source.repo, Basis::Rev(since.to_owned()))?;
        let inbound = Inbound::new(&old);
        let still_using = |subject: &Subject| -> Vec<User> {
            let users = inbound.uses(subject, Matches::Likely, 1).users;
            let unmoved = users.iter().filter_map(|user| unmoved(&old, graph, user));
            unmoved.filter_map(|user| on_kept_lines(source, &old, &user)).collect()
        };
        let overloads = |how: How| -> Vec<SymbolId> {
            shrunk.iter().flat_map(|file| distinct_overloads(&old, file, how)).collect()
        };

        let mut gone: Vec<Endpoint> =
            shrunk.iter().flat_map(|file| lost_names(&old, graph, file.old_path())).collect();
        let mut lost = Subject::new(&old, gone.clone());
        for id in overloads(How::Removed) {
            if !lost.holds(&Endpoint::of(id)) {
                lost.symbols.insert(id);
                gone.push(Endpoint::of(id));
            }
        }
        let stranded = still_using(&lost);

        let mut redeclared = overloads(How::SignatureChanged);
        for file in &shrunk {
            let hidden = file.definitions.iter().filter(|changed| changed.is_made_private());
            redeclared.extend(hidden.filter_map(|changed| old_symbol(&old, file, changed)));
        }
        let outdated = still_using(&Subject::of_overloads(&old, &redeclared));
        Ok(Some(Self { old, gone, stranded, outdated }))
    }

    /// The stranded and the outdated files, by their places in the present graph.
    pub fn stranded_files(&self, graph: &Graph) -> Vec<FileId> {
        let users = self.stranded.iter().chain(&self.outdated);
        users.filter_map(|user| graph.file(self.old.files[user.file].path.as_str())).collect()
    }
}

fn is_redeclared_overload(graph: &Graph, file: &FileDiff, changed: &DefinitionDiff) -> bool {
    let Some((id, at)) = file.id.zip(changed.at).filter(|_| changed.how == How::SignatureChanged) else {
        return false;
    };
    let (file, symbol) = (&graph.files[id], graph.symbol((id, at)));
    file.rules().is_some_and(|rules| rules.has_overloads)
        && file.symbols.iter().filter(|other| other.is_namesake(symbol)).count() > 1
}

/// What a removed or re-declared definition was.
pub fn old_symbol(old: &Graph, file: &FileDiff, changed: &DefinitionDiff) -> Option<SymbolId> {
    let (id, was) =
        (old.file(file.old_path().as_str())?, changed.old.as_ref().unwrap_or(&changed.definition));
    let at = old.files[id].symbols.iter().position(|it| it.line == was.line && it.name == was.name)?;
    Some((id, at))
}

/// The definitions that changed in this way, and whose calls were told from those of their namesakes.
fn distinct_overloads(old: &Graph, file: &FileDiff, how: How) -> Vec<SymbolId> {
    let changed = file.definitions.iter().filter(|changed| changed.how == how);
    let symbols = changed.filter_map(|changed| old_symbol(old, file, changed));
    symbols.filter(|&(id, at)| old.files[id].is_distinct_overload(at)).collect()
}

/// The file at `path` if `new` lacks it, or else its symbols whose names `new` lacks.
fn lost_names(old: &Graph, new: &Graph, path: &RepoPath) -> Vec<Endpoint> {
    let Some(id) = old.file(path.as_str()) else { return Vec::new() };
    let Some(now) = new.file(path.as_str()).map(|now| &new.files[now]) else {
        return vec![Endpoint::File(id)];
    };
    let kept: BTreeSet<_> = now.symbols.iter().map(|symbol| (&symbol.name, &symbol.parent)).collect();
    let symbols = old.files[id].symbols.iter().enumerate();
    let gone = symbols.filter(|(_, symbol)| !kept.contains(&(&symbol.name, &symbol.parent)));
    gone.map(|(at, _)| Endpoint::Symbol(id, at)).collect()
}

/// The part of an old use whose names do not now lead to a new place. A place that the file used already,
/// such as a C function's prototype, does not make up for what is gone.
fn unmoved(old: &Graph, new: &Graph, user: &User) -> Option<User> {
    let now = new.file(old.files[user.file].path.as_str())?;
    let (before, after) = (used_names(old, user.file), used_names(new, now));
    let moved: BTreeSet<&str> = after.difference(&before).map(|(name, ..)| *name).collect();
    user.only(|_, edge| edge.to.symbol().is_none_or(|id| !moved.contains(&*old.symbol(id).name)))
}

/// The name, parent and file of each symbol that a file uses.
fn used_names(graph: &Graph, file: FileId) -> BTreeSet<(&str, &Option<String>, &RepoPath)> {
    let used = graph.files[file].edges.iter().filter_map(|edge| edge.to.symbol());
    used.map(|id| (&*graph.symbol(id).name, &graph.symbol(id).parent, &graph.files[id.0].path)).collect()
}

/// The part of an old use that is still written.
fn on_kept_lines(source: &Source<'_>, old: &Graph, user: &User) -> Option<User> {
    let before = &old.files[user.file];
    let listed = source.listing.get(before.path.as_str())?;
    let old_id = git::ObjectId::from_hex(before.content_id.as_ref()?.as_bytes()).ok()?;
    let (old_text, new_text) =
        (source.text(&git::File { id: old_id, ..listed.clone() })?, source.text(listed)?);
    let (old_lines, kept): (Vec<&str>, BTreeSet<&str>) =
        (old_text.lines().collect(), new_text.lines().collect());
    user.on_lines(|line| {
        old_lines.get((line as usize).wrapping_sub(1)).is_some_and(|text| kept.contains(text))
    })
}
