//! What each typed target asks to see.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::miss::{self, Miss};
use super::reader::Reader;
use crate::base::path::{RepoPath, quote};
use crate::graph::records::{Class, Edge, Endpoint, FileId, Graph, Relation, SymbolId};
use crate::graph::target::{Root, Typed};
use crate::index::surface::{Route, Routes};
use crate::lang::SymbolKind;

/// With more equally good matches than this, only the most used is printed.
const MAX_PRINTED_MATCHES: usize = 3;
/// How many lines are shown on each side of one that is in no definition.
const NEARBY_LINES: u32 = 5;

#[derive(Clone, PartialEq, Eq)]
pub enum Item {
    Definition(SymbolId),
    Lines(FileId, u32, u32),
    File(FileId),
    Dir(RepoPath),
}

#[derive(Default)]
pub struct Found {
    pub items: Vec<Item>,
    /// The other definitions that the target names.
    pub others: Vec<SymbolId>,
}

/// `room` is what source can count on, in tokens.
pub fn find(reader: &Reader<'_>, text: &str, cwd: &RepoPath, room: usize) -> Result<Found, Miss> {
    let (graph, root) = (reader.graph, reader.codebase.source.repo.root());
    let typed = Typed::new(text, cwd, root);
    let mut found = match lines_of_file(reader, text, cwd, room) {
        Some(found) => found?,
        None => by_name(graph, &typed),
    };
    if found.items.is_empty() && Routes::is_spelled(text) {
        found.items = handlers(reader, text);
    }
    if found.items.is_empty() {
        return Err(miss::explain(reader, &typed));
    }
    if let [Item::File(id) | Item::Lines(id, ..)] = found.items[..] {
        reader
            .text(id)
            .map_err(|why| Miss::Because(format!("{} is not shown: {why}", graph.files[id].path)))?;
    }
    found.items.dedup();
    Ok(found)
}

/// Takes the files and directories out of `items`.
pub fn take_paths(graph: &Graph, items: &mut Vec<Item>) -> Vec<RepoPath> {
    let path = |item: &Item| match item {
        Item::File(id) => Some(graph.files[*id].path.clone()),
        Item::Dir(path) => Some(path.clone()),
        Item::Definition(_) | Item::Lines(..) => None,
    };
    let paths = items.iter().filter_map(path).collect();
    items.retain(|item| path(item).is_none());
    paths
}

/// `FILE:LINE` is the definition around that line, and `FILE:FIRST-LAST` is those lines.
fn lines_of_file(
    reader: &Reader<'_>,
    text: &str,
    cwd: &RepoPath,
    room: usize,
) -> Option<Result<Found, Miss>> {
    let (path, lines) = text.rsplit_once(':')?;
    let (first, last) = lines.split_once('-').map_or((lines, None), |(first, last)| (first, Some(last)));
    let first = first.parse::<u32>().ok()?.max(1);
    let last = match last {
        Some("") => Some(u32::MAX),
        Some(last) => Some(last.parse::<u32>().ok()?.max(first)),
        None => None,
    };
    let [Root::At(Endpoint::File(id))] =
        Typed::new(path, cwd, reader.codebase.source.repo.root()).find(reader.graph)[..]
    else {
        return None;
    };
    let file = &reader.graph.files[id];
    let length = match reader.text(id) {
        Ok(text) => u32::try_from(text.lines.len()).unwrap_or(u32::MAX),
        Err(why) => return Some(Err(Miss::Because(format!("{} is not shown: {why}", file.path)))),
    };
    if first > length {
        return Some(Err(Miss::Because(format!("not found: {}, as its last line is {length}", quote(text)))));
    }
    let exact = |last: u32| {
        file.symbols.iter().position(|symbol| (symbol.first_line, symbol.end_line) == (first, last))
    };
    // A cut from the top of a long definition might stop short of the line.
    let is_too_long = |&at: &usize| reader.definition((id, at)).cost() > room;
    if let Some(at) = file.symbol_at(first).filter(|_| last.is_none()).filter(is_too_long) {
        let (symbol, start) = (&file.symbols[at], first.saturating_sub(NEARBY_LINES));
        if start > symbol.line + 1 {
            let items =
                vec![Item::Lines(id, symbol.line, symbol.line), Item::Lines(id, start, symbol.end_line)];
            return Some(Ok(Found { items, others: Vec::new() }));
        }
    }
    let item = match (last, last.map_or_else(|| file.symbol_at(first), exact)) {
        (_, Some(at)) => Item::Definition((id, at)),
        (Some(last), None) => Item::Lines(id, first, last.min(length)),
        (None, None) => {
            Item::Lines(id, first.saturating_sub(NEARBY_LINES).max(1), (first + NEARBY_LINES).min(length))
        }
    };
    Some(Ok(Found { items: vec![item], others: Vec::new() }))
}

/// The handlers of a route. One that is written in place is shown with the lines from its declaration on.
fn handlers(reader: &Reader<'_>, text: &str) -> Vec<Item> {
    let routes = Routes::of(reader.codebase);
    let item = |route: &Route| {
        let site = route.defined.as_ref().unwrap_or(&route.declared);
        let id = reader.graph.file(site.path.as_str())?;
        match reader.graph.files[id].symbol_at(site.line) {
            Some(at) if route.defined.is_some() => Some(Item::Definition((id, at))),
            _ => Some(Item::Lines(id, site.line, statement_end(&reader.text(id).ok()?.lines, site.line))),
        }
    };
    routes.find(text).into_iter().filter_map(item).collect()
}

/// The last line of what starts on `line`, going by indentation.
fn statement_end(lines: &[String], line: u32) -> u32 {
    let indent = |text: &str| text.len() - text.trim_start().len();
    let mut rest = (line..).zip(lines.iter().skip(line.saturating_sub(1) as usize));
    let own = rest.next().map_or(0, |(_, text)| indent(text));
    let mut last = line;
    for (number, text) in rest.filter(|(_, text)| !text.trim().is_empty()) {
        let closes = text.trim_start().starts_with([')', '}', ']']) || text.trim() == "end";
        if indent(text) < own || indent(text) == own && !closes {
            break;
        }
        last = number;
    }
    last
}

fn by_name(graph: &Graph, typed: &Typed<'_>) -> Found {
    let candidates = typed.candidates(graph);
    let mut found = Found::default();
    let mut best = Vec::new();
    for endpoint in Root::likeliest(graph, candidates.clone()).iter().filter_map(|root| root.endpoint(graph))
    {
        match endpoint {
            Endpoint::Symbol(file, at) => best.push((file, at)),
            Endpoint::File(file) => found.items.push(Item::File(file)),
            Endpoint::Dir(path) => found.items.push(Item::Dir(path)),
            Endpoint::External(_) => {}
        }
    }
    if !best.iter().all(|&id| is_import(graph, id)) {
        best.retain(|&id| !is_import(graph, id));
    }
    if best.len() > 1 {
        let uses = count_uses(graph, &best);
        best.sort_by_key(|id| Reverse(uses[id]));
    }
    let printed = if best.len() > MAX_PRINTED_MATCHES { 1 } else { best.len() };
    let mut others = best.split_off(printed);
    let all = candidates.iter().filter_map(|root| root.endpoint(graph)?.symbol());
    let mut lesser: Vec<SymbolId> = all.filter(|id| !best.contains(id) && !others.contains(id)).collect();
    // A group of tests is often titled with the name that it tests.
    lesser.retain(|&id| graph.symbol(id).kind != SymbolKind::Test && !is_import(graph, id));
    lesser.sort_by_key(|id| graph.files[id.0].class == Class::Test);
    others.extend(lesser.into_iter().filter(|_| !best.is_empty()));
    found.items.extend(best.into_iter().flat_map(|id| overloads(graph, id)).map(Item::Definition));
    Found { others, ..found }
}

/// Whether a variable only takes a name from another file, as `const { vat } = require("./tax")` does.
fn is_import(graph: &Graph, id: SymbolId) -> bool {
    let symbol = graph.symbol(id);
    let is_within =
        |edge: &Edge| edge.relation == Relation::Imports && edge.lines.iter().any(|&line| symbol.spans(line));
    matches!(symbol.kind, SymbolKind::Const | SymbolKind::Var)
        && graph.files[id.0].edges.iter().any(is_within)
}

/// How many edges end at each of `symbols`.
fn count_uses(graph: &Graph, symbols: &[SymbolId]) -> FxHashMap<SymbolId, usize> {
    let mut uses: FxHashMap<SymbolId, usize> = symbols.iter().map(|&id| (id, 0)).collect();
    let users = graph.files.iter().filter(|file| symbols.iter().any(|id| file.edges.reach(id.0)));
    for id in users.flat_map(|file| &file.edges).filter_map(|edge| edge.to.symbol()) {
        uses.entry(id).and_modify(|count| *count += 1);
    }
    uses
}

fn overloads(graph: &Graph, id: SymbolId) -> impl Iterator<Item = SymbolId> {
    let symbols = graph.files[id.0].symbols.iter().enumerate();
    symbols.filter(move |(_, other)| other.is_namesake(graph.symbol(id))).map(move |(at, _)| (id.0, at))
}
