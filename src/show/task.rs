//! Chooses what to show for a task that is described in words.

use std::collections::BTreeSet;

use super::page::{List, Piece, Tier};
use super::reader::{Reader, quoted};
use crate::base::tokens::estimate;
use crate::graph::records::{FileId, SymbolId};
use crate::search::{Ranked, RankedDefinition};

/// A report often names the calls that show a fault as well as its cause, so only the best-ranked
/// names are sure of a place.
const SURE_NAMES: usize = 2;
const MAX_WHOLE: usize = 6;
/// About how many definitions a task needs.
const NEEDED: f32 = 3.0;
/// About how many tokens it costs to find a definition that was not given.
const COST_OF_A_SEARCH: f32 = 600.0;
/// What is further than this below the best score is left out. Scores are log-odds.
const LISTED_GAP: f32 = 4.0;
const MAX_LISTED: usize = 8;
const LISTED_FILES: usize = 5;
/// How much of the room source may take, in percent.
const SOURCE_SHARE: usize = 75;
/// A listed definition of more lines than this is costly to read whole, so its telling lines are quoted.
const LONG_LINES: u32 = 40;
const QUOTED_DEFINITIONS: usize = 3;
const QUOTED_LINES: usize = 3;

pub struct Choice {
    pub whole: Vec<SymbolId>,
    /// The likeliest definitions, whole or not, the best first.
    pub likely: Vec<SymbolId>,
    /// The other likely definitions and files, one row each.
    pub others: List,
    pub files: BTreeSet<FileId>,
}

/// `is_given` tells what the reader has seen already.
pub fn choose(
    reader: &Reader<'_>,
    ranked: &Ranked<'_>,
    room: usize,
    is_given: impl Fn(&Piece) -> bool,
) -> Choice {
    let graph = reader.graph;
    let (mut whole, mut listed, mut likely) = (Vec::new(), Vec::new(), Vec::new());
    let (mut room, mut seen) = (room * SOURCE_SHARE / 100, Vec::new());
    for (chance, found) in chances(ranked) {
        let Some(id) = locate(reader, found) else { continue };
        let holds_it = |&(file, at): &SymbolId| {
            file == id.0 && graph.files[file].outwards(id.1).any(|outer| outer == at)
        };
        if seen.iter().any(holds_it) {
            continue;
        }
        let source = reader.definition(id);
        let cost = estimate(&source.text);
        // The longer a definition is, the likelier it must be to earn its place.
        let pays = chance * (cost as f32 + COST_OF_A_SEARCH) >= cost as f32;
        if is_given(&source) {
            seen.push(id);
        } else if pays && seen.len() < MAX_WHOLE && cost <= room {
            room -= cost;
            seen.push(id);
            whole.push(id);
        } else if listed.len() < MAX_LISTED {
            listed.push(id);
        } else {
            continue;
        }
        likely.push(id);
    }
    listed.retain(|&(file, at)| !graph.files[file].outwards(at).any(|outer| seen.contains(&(file, outer))));
    let mut files: BTreeSet<FileId> = likely.iter().map(|id| id.0).collect();
    let mut rows = definition_rows(reader, ranked, &listed);
    rows.extend(file_rows(reader, ranked, &mut files));
    rows.retain(|row| !is_given(row));
    let rest = "pimap find --symbols".into();
    let others = List::new("also likely", Tier::Signatures, rows.into_iter(), usize::MAX, rest);
    Choice { whole, likely, others, files }
}

/// The definitions worth a place, each with the chance that the task needs it. The surest come first.
fn chances<'r, 'a>(ranked: &'r Ranked<'a>) -> Vec<(f32, &'r RankedDefinition<'a>)> {
    let best = ranked.definitions.iter().map(|found| found.score).fold(f32::MIN, f32::max);
    let odds = |found: &RankedDefinition<'_>| (found.score - best).exp();
    let total: f32 = ranked.definitions.iter().map(odds).sum();
    let (mut sure, mut others) = (Vec::new(), Vec::new());
    for found in &ranked.definitions {
        if found.is_named && sure.len() < SURE_NAMES {
            sure.push((1.0, found));
        } else if best - found.score <= LISTED_GAP {
            others.push((NEEDED * odds(found) / total, found));
        }
    }
    sure.extend(others);
    sure
}

fn definition_rows(reader: &Reader<'_>, ranked: &Ranked<'_>, listed: &[SymbolId]) -> Vec<Piece> {
    let (mut rows, mut quoted_count) = (Vec::new(), 0);
    for &id in listed {
        let (symbol, mut row) = (reader.graph.symbol(id), reader.name_row(id));
        let is_long = symbol.is_callable() && symbol.end_line - symbol.first_line > LONG_LINES;
        if is_long && quoted_count < QUOTED_DEFINITIONS {
            quoted_count += 1;
            telling_lines(reader, ranked, id).into_iter().for_each(|line| row.append(line));
        }
        rows.push(row);
    }
    rows
}

/// The few lines of a definition that have most of the task's words, in source order.
fn telling_lines(reader: &Reader<'_>, ranked: &Ranked<'_>, id: SymbolId) -> Vec<Piece> {
    let (symbol, Ok(text)) = (reader.graph.symbol(id), reader.text(id.0)) else { return Vec::new() };
    let body = (1..=symbol.end_line).zip(&text.lines).skip(symbol.line as usize);
    let mut lines: Vec<(f32, u32, &String)> =
        body.map(|(line, content)| (ranked.worth_of(content), line, content)).collect();
    lines.sort_by(|a, b| b.0.total_cmp(&a.0));
    let least = lines.first().map_or(0.0, |best| best.0 / 2.0);
    lines.retain(|(worth, ..)| *worth > least);
    lines.truncate(QUOTED_LINES);
    lines.sort_by_key(|(_, line, _)| *line);
    lines
        .into_iter()
        .map(|(_, line, content)| Piece::line(format!("    {line}: {}", quoted(content))))
        .collect()
}

/// A row for each likely file that is not yet among `files`, to which it is added.
fn file_rows(reader: &Reader<'_>, ranked: &Ranked<'_>, files: &mut BTreeSet<FileId>) -> Vec<Piece> {
    let best = ranked.files.first().map_or(0.0, |file| file.score);
    let mut rows = Vec::new();
    for likely in ranked.files.iter().take(LISTED_FILES).filter(|file| best - file.score <= LISTED_GAP) {
        let path = likely.entry.path();
        let Some(id) = reader.graph.file(path.as_str()).filter(|&id| files.insert(id)) else { continue };
        let mut own = ranked.definitions.iter().filter(|found| found.entry.path() == path);
        // A definition is a better target for the next call than a line is.
        if let Some(definition) = own.find_map(|found| locate(reader, found)) {
            rows.push(reader.name_row(definition));
            continue;
        }
        let line = likely.line.map_or(String::new(), |line| format!(":{line}"));
        let role = reader.graph.files[id].role.as_deref().unwrap_or_default();
        rows.push(Piece::line(format!("  {path}{line} {role}").trim_end()));
    }
    rows
}

fn locate(reader: &Reader<'_>, found: &RankedDefinition<'_>) -> Option<SymbolId> {
    let id = reader.graph.file(found.entry.path().as_str())?;
    let (line, name) = (found.definition.line, &found.definition.name);
    let at = reader.graph.files[id].symbols.iter().position(|it| it.line == line && it.name == *name)?;
    Some((id, at))
}
