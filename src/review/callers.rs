//! Finds the callers that a branch left alone.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::base::path::RepoPath;
use crate::graph::change::{DefinitionDiff, Diff, FileDiff, How};
use crate::graph::records::{Endpoint, File, Graph};
use crate::graph::removal::{self, Removal};
use crate::graph::walk::{Certainty, Inbound, Matches, Subject, User};
use crate::lang::semantics::Usage;

/// Callers are sought for no more definitions than this, as each search reads the whole graph.
const MAX_SEARCHES: usize = 300;

#[derive(Serialize)]
pub struct Caller {
    pub path: RepoPath,
    pub line: u32,
    /// The definition that holds the call.
    pub within: Option<String>,
    /// Whether only the name matches.
    pub possible: bool,
}

pub struct Callers<'a> {
    inbound: &'a Inbound<'a>,
    diff: &'a Diff,
    removal: Option<&'a Removal>,
    searches: usize,
}

impl<'a> Callers<'a> {
    pub fn new(inbound: &'a Inbound<'a>, diff: &'a Diff, removal: Option<&'a Removal>) -> Self {
        Self { inbound, diff, removal, searches: 0 }
    }

    pub fn of(&mut self, file: &FileDiff, changed: &DefinitionDiff) -> Vec<Caller> {
        if let Some(callers) = self.before_the_change(file, changed) {
            return callers;
        }
        match (changed.how, file.id.zip(changed.at)) {
            (_, Some(id)) if self.searches < MAX_SEARCHES && self.may_break_callers(file, changed) => {
                self.searches += 1;
                let graph = self.inbound.graph;
                let users = self.inbound.uses(&Subject::of_overloads(graph, &[id]), Matches::Likely, 1).users;
                // What is new has no old callers of its base or of a like name.
                let sure = |certainty| changed.how != How::Added || certainty == Certainty::Resolved;
                let untouched = users.iter().filter_map(|user| {
                    let path = &graph.files[user.file].path;
                    user.only(|certainty, edge| sure(certainty) && edge.usage != Some(Usage::Import))?
                        .on_lines(|line| !self.diff.has_written(path, line))
                });
                untouched.flat_map(|user| callers(&graph.files[user.file], &user)).collect()
            }
            _ => Vec::new(),
        }
    }

    fn may_break_callers(&self, file: &FileDiff, changed: &DefinitionDiff) -> bool {
        let now = &changed.definition;
        match changed.how {
            How::SignatureChanged => true,
            // One more or fewer can change how it is called, as `@property` does.
            How::DecoratorsChanged => {
                now.is_member
                    && changed.old.as_ref().is_some_and(|old| old.markers.len() != now.markers.len())
            }
            // In a new file, only what came from another file and changed on the way has old callers to mind.
            How::Added if file.is_new => {
                self.diff.files.iter().flat_map(|other| &other.definitions).any(|other| {
                    let was = &other.definition;
                    other.how == How::Removed && was.name == now.name && was.signature != now.signature
                })
            }
            How::Added => true,
            How::Removed | How::BodyChanged => false,
        }
    }

    /// `None` unless the present graph has lost track of them.
    fn before_the_change(&self, file: &FileDiff, changed: &DefinitionDiff) -> Option<Vec<Caller>> {
        let Removal { old, stranded, outdated, .. } = self.removal?;
        let id = removal::old_symbol(old, file, changed)?;
        let users = match changed.how {
            How::Removed => stranded,
            How::SignatureChanged
                if outdated.iter().flat_map(User::edges).any(|edge| edge.to == Endpoint::of(id)) =>
            {
                outdated
            }
            _ => return None,
        };
        Some(callers_of(old, users, &Endpoint::of(id)))
    }

    pub fn of_old_path(&self, file: &FileDiff) -> Vec<Caller> {
        let Some(Removal { old, stranded, .. }) = self.removal else { return Vec::new() };
        let Some(id) = old.file(file.old_path().as_str()) else { return Vec::new() };
        let mut found = Vec::new();
        for user in stranded {
            let user = user.only(|_, edge| edge.to == Endpoint::File(id)).or_else(|| {
                // Where a package is imported whole, as in Go, only the uses of its names lead to the file.
                user.only(|_, edge| file.renamed_from.is_some() && edge.to.file() == Some(id))
            });
            found.extend(user.and_then(|user| callers(&old.files[user.file], &user).into_iter().next()));
        }
        found
    }
}

fn callers_of(graph: &Graph, users: &[User], used: &Endpoint) -> Vec<Caller> {
    let users = users.iter().filter_map(|user| user.only(|_, edge| edge.to == *used));
    users.flat_map(|user| callers(&graph.files[user.file], &user)).collect()
}

fn callers(file: &File, user: &User) -> Vec<Caller> {
    let mut lines: BTreeMap<u32, bool> = BTreeMap::new();
    for (certainty, edge) in &user.uses {
        for &line in &edge.lines {
            *lines.entry(line).or_insert(true) &= *certainty == Certainty::Matched;
        }
    }
    let within = |line| file.symbol_at(line).map(|at| file.symbols[at].full_name());
    lines
        .into_iter()
        .map(|(line, possible)| Caller { path: file.path.clone(), line, within: within(line), possible })
        .collect()
}
