//! Files, directories and large types as signatures with their line ranges.

use super::page::{List, Piece, Shown, Span, Tier};
use super::reader::{Reader, quoted, range};
use crate::base::path::RepoPath;
use crate::base::text::count;
use crate::graph::records::{Class, FileId, SymbolId};
use crate::lang::SymbolKind;

const RAISE: &str = "raise --budget";

pub fn file_heading(reader: &Reader<'_>, id: FileId) -> Piece {
    let file = &reader.graph.files[id];
    let length = reader.text(id).map_or(0, |text| text.lines.len());
    let role = file.role.as_ref().map_or(String::new(), |role| format!(" {role}"));
    Piece::line(format!("{} ({}){role}", file.path, count(length, "line")))
}

/// A file's definitions, or a document's headings. `None` if it has neither.
pub fn of_file(reader: &Reader<'_>, id: FileId, room: usize) -> Option<List> {
    let mut rows = rows(reader, id, None, usize::MAX);
    if rows.is_empty() {
        rows = headings(reader, id);
    } else if rows.iter().map(Piece::cost).sum::<usize>() > room {
        // The whole file at a glance tells more than the start of it in detail.
        rows = self::rows(reader, id, None, 1);
    }
    (!rows.is_empty()).then(|| List::new("", Tier::Asked, rows.into_iter(), usize::MAX, RAISE.into()))
}

/// The fields and signatures of a type.
pub fn of_type(reader: &Reader<'_>, id: SymbolId) -> List {
    List::new(
        "",
        Tier::Asked,
        rows(reader, id.0, Some(id.1), usize::MAX).into_iter(),
        usize::MAX,
        RAISE.into(),
    )
}

/// The methods of a type that its file defines outside its lines, as Rust and Go do. Public ones come first.
pub fn methods_outside(reader: &Reader<'_>, (id, at): SymbolId) -> Vec<Piece> {
    let symbols = &reader.graph.files[id].symbols;
    let owner = &symbols[at];
    let mut methods = Vec::new();
    for (place, (symbol, signature)) in symbols.iter().zip(reader.graph.files[id].signatures()).enumerate() {
        if symbol.is_callable() && symbol.parent.as_ref() == Some(&owner.name) && !owner.spans(symbol.line) {
            methods.push((!symbol.public, row(reader, (id, place), signature, 1)));
        }
    }
    methods.sort_by_key(|(is_private, _)| *is_private);
    methods.into_iter().map(|(_, row)| row).collect()
}

/// The directories and files in a directory, each file with its public top-level signatures if all of those fit.
pub fn of_dir(reader: &Reader<'_>, path: &RepoPath, room: usize) -> List {
    let graph = reader.graph;
    let is_child = |other: &RepoPath| other.dir_str() == path.as_str() && !other.is_root();
    let described = |name: String, role: &Option<String>| {
        Piece::line(format!("{name} {}", role.as_deref().unwrap_or_default()).trim_end())
    };
    let dirs = graph.dirs.iter().filter(|dir| is_child(&dir.path));
    let dirs: Vec<Piece> = dirs.map(|dir| described(format!("{}/", dir.path), &dir.role)).collect();
    let mut files: Vec<FileId> = graph.below(path).filter(|&id| is_child(&graph.files[id].path)).collect();
    files.sort_by_key(|&id| graph.files[id].class != Class::Source);
    let brief = |id: FileId| described(graph.files[id].path.to_string(), &graph.files[id].role);
    let full = |id: FileId| {
        let mut piece = brief(id);
        let public = |row: &(usize, Piece)| {
            graph.files[id].symbols[row.0].public && graph.files[id].class != Class::Test
        };
        numbered_rows(reader, id, None, 1).into_iter().filter(public).for_each(|(_, row)| piece.append(row));
        piece
    };
    let mut rows: Vec<Piece> = files.iter().map(|&id| full(id)).chain(dirs.iter().cloned()).collect();
    if rows.iter().map(Piece::cost).sum::<usize>() > room {
        let hint = Piece::line("… signatures left out: name a file, or raise --budget");
        rows = [hint].into_iter().chain(dirs).chain(files.into_iter().map(brief)).collect();
    }
    List::new("", Tier::Asked, rows.into_iter(), usize::MAX, RAISE.into())
}

fn rows(reader: &Reader<'_>, id: FileId, within: Option<usize>, max_depth: usize) -> Vec<Piece> {
    numbered_rows(reader, id, within, max_depth).into_iter().map(|(_, row)| row).collect()
}

/// A row for each symbol in a file or inside one of its symbols. What is local to a function is left out.
fn numbered_rows(
    reader: &Reader<'_>,
    id: FileId,
    within: Option<usize>,
    max_depth: usize,
) -> Vec<(usize, Piece)> {
    let file = &reader.graph.files[id];
    let mut rows = Vec::new();
    for (at, signature) in file.signatures().enumerate() {
        let around: Vec<usize> = file.outwards(at).take_while(|&outer| Some(outer) != within).collect();
        let is_inside =
            within.is_none_or(|within| at != within && file.outwards(at).any(|outer| outer == within));
        let is_local = around.iter().skip(1).any(|&outer| file.symbols[outer].is_callable());
        if is_inside && !is_local && around.len() <= max_depth {
            rows.push((at, row(reader, (id, at), signature, around.len())));
        }
    }
    // One statement may declare several names.
    rows.dedup_by(|a, b| a.1.text == b.1.text);
    rows
}

fn row(reader: &Reader<'_>, id: SymbolId, signature: &str, depth: usize) -> Piece {
    let symbol = reader.graph.symbol(id);
    let what = match symbol.kind {
        SymbolKind::Test => symbol.name.clone(),
        // Its first line has its value too, unless an annotation stands there.
        SymbolKind::Const | SymbolKind::Var => Some(reader.quote(id.0, symbol.line))
            .filter(|line| line.contains(&symbol.name))
            .unwrap_or_else(|| quoted(signature)),
        _ => quoted(signature),
    };
    let text = format!("{}{} {what}", "  ".repeat(depth), range(symbol.first_line, symbol.end_line));
    Piece::line(text).showing(reader.signature_span(id))
}

fn headings(reader: &Reader<'_>, id: FileId) -> Vec<Piece> {
    let path = &reader.graph.files[id].path;
    let Some(entry) = reader.codebase.layout().entry(path.as_str()) else { return Vec::new() };
    let definitions = reader.codebase.detail(entry).definitions.into_iter();
    let row = |name: String, line: u32, end_line: u32| {
        let text = format!("  {} {name}", range(line, end_line));
        Piece::line(text).showing(Span { path: path.clone(), name, line, end_line, shown: Shown::Signature })
    };
    definitions.map(|heading| row(heading.name, heading.line, heading.end_line)).collect()
}
