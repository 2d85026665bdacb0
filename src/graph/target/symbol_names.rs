//! Matches a name in any language's spelling, such as `shop::Cart::total` or `Cart#total`, to symbols.

use rustc_hash::FxHashSet;

use crate::graph::records::{File, FileId, Graph, SymbolId};

/// How well the parts before a name fit a symbol. The best comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    /// They end its qualified name.
    Qualified,
    /// They are its type, after parts of its namespace or its file's path.
    ByPath,
    /// They end with its type, after something unknown.
    ByType,
}

/// The symbols of `files` that `text` fits best. Overloads count once.
pub fn find(graph: &Graph, files: impl Iterator<Item = FileId>, text: &str) -> Vec<SymbolId> {
    let wanted = segments(text);
    let Some(&last) = wanted.last() else { return Vec::new() };
    let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
    let finder = memchr::memmem::Finder::new(last);
    for id in files.filter(|&id| finder.find(graph.files[id].symbols.encoded()).is_some()) {
        let file = &graph.files[id];
        for (at, symbol) in file.symbols.iter().enumerate() {
            let fit = if symbol.name == text {
                Some(Fit::Qualified)
            } else if symbol.name.trim_end_matches(':').ends_with(last) {
                fit(file, at, &wanted)
            } else {
                None
            };
            if let Some(fit) = fit.filter(|_| seen.insert((id, symbol.identity()))) {
                found.push((fit, (id, at)));
            }
        }
    }
    let best = found.iter().map(|(fit, _)| *fit).min();
    let found: Vec<SymbolId> =
        found.into_iter().filter(|(fit, _)| Some(*fit) == best).map(|(_, id)| id).collect();
    // A constructor that is named as its type is not a second match for that name.
    let is_constructor = |&id: &SymbolId| graph.symbol(id).is_named_as_its_type();
    if found.iter().all(is_constructor) {
        found
    } else {
        found.into_iter().filter(|id| !is_constructor(id)).collect()
    }
}

pub fn segments(name: &str) -> Vec<&str> {
    let bare = name
        .split_once('(')
        .filter(|_| name.ends_with(')') && !name.starts_with('('))
        .map_or(name, |(bare, _)| bare);
    let parts = bare.split(['.', ':', '#', '\\']).flat_map(|part| part.split("->"));
    parts
        .map(|part| part.trim_matches(['(', ')', '*']))
        .filter(|part| !part.is_empty() && *part != "crate")
        .collect()
}

fn fit(file: &File, at: usize, wanted: &[&str]) -> Option<Fit> {
    let symbol = &file.symbols[at];
    let mut names = file.names_down_to(at);
    // A member may be defined outside its type.
    if let Some(parent) = symbol.parent.as_deref().filter(|parent| names.iter().nth_back(1) != Some(parent)) {
        names.insert(names.len() - 1, parent);
    }
    let own: Vec<&str> = names.into_iter().flat_map(segments).collect();
    let namespace = segments(file.namespace.as_deref().unwrap_or_default());
    if [&namespace[..], &own[..]].concat().ends_with(wanted) {
        return Some(Fit::Qualified);
    }
    let shared = wanted.iter().rev().zip(own.iter().rev()).take_while(|(a, b)| a == b).count();
    let is_place = |part: &&str| {
        let in_path = || file.path.components().any(|name| name == *part || name.replace('-', "_") == *part);
        file.path.stem() == *part || namespace.contains(part) || in_path()
    };
    let names_type = shared > 1;
    if shared > 0 && (names_type || !symbol.is_member) && wanted[..wanted.len() - shared].iter().all(is_place)
    {
        return Some(Fit::ByPath);
    }
    names_type.then_some(Fit::ByType)
}
