//! Why a target names nothing that can be shown.

use std::path::Path;

use super::reader::Reader;
use crate::base::path::{RepoPath, quote};
use crate::graph::target::{Typed, segments};
use crate::index::surface::Routes;
use crate::repo::source::{self, Unread};
use crate::search::Index;

const SUGGESTIONS: usize = 3;
/// No more files than this are checked for a syntax error that hides a name.
const MAX_HOLDERS: usize = 200;

pub enum Miss {
    Outside,
    /// A line that says what went wrong.
    Because(String),
}

pub fn explain(reader: &Reader<'_>, typed: &Typed<'_>) -> Miss {
    let is_path = Path::new(typed.text).is_absolute() || typed.text.starts_with("..");
    // `/users/me` is more likely a route than a file.
    let is_route = Routes::is_spelled(typed.text) && !Path::new(typed.text).exists();
    match typed.paths().next() {
        None if is_route => {
            return Miss::Because(format!(
                "not found: {}; `pimap query routes` lists the routes",
                quote(typed.text)
            ));
        }
        None if is_path => return Miss::Outside,
        Some(path) if source::is_secret(&path) => {
            return Miss::Because(format!("{path} is not shown: {}", Unread::Secret));
        }
        _ => {}
    }
    if let Some((path, line)) = unparsed_holder(reader, typed.text) {
        let text = quote(typed.text);
        return Miss::Because(format!(
            "not found: {text}; {path} has that name, and does not parse near line {line}"
        ));
    }
    let nearest: Vec<String> =
        typed.nearest(reader.graph, SUGGESTIONS).iter().map(|name| quote(name).into_owned()).collect();
    Miss::Because(match nearest[..] {
        [] => format!("not found: {}", quote(typed.text)),
        _ => format!("not found: {}; nearest: {}", quote(typed.text), nearest.join(", ")),
    })
}

/// A file whose syntax error may hide the definition of a name, and the line of that error.
fn unparsed_holder<'a>(reader: &Reader<'a>, text: &str) -> Option<(&'a RepoPath, u32)> {
    let name = *segments(text).last()?;
    let holders = Index::open(reader.codebase).holding(name);
    holders.into_iter().take(MAX_HOLDERS).find_map(|entry| {
        let line = reader.codebase.detail(entry).syntax_error?;
        let id = reader.graph.file(entry.path().as_str())?;
        // A use inside a definition that was read cannot be the missing one.
        let is_unplaced = |number: u32| reader.graph.files[id].symbol_at(number).is_none();
        let text = reader.text(id).ok()?;
        let mut lines = (1..).zip(&text.lines).skip(line.saturating_sub(1) as usize);
        lines
            .any(|(number, content)| content.contains(name) && is_unplaced(number))
            .then_some((entry.path(), line))
    })
}
