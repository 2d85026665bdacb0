//! The lines that match a pattern, each under the definition that holds it, so that the next call
//! can ask for that by name.

use rayon::prelude::*;
use regex::{Regex, RegexBuilder};

use super::page::{List, Piece, Tier};
use super::reader::{Reader, quoted, range};
use super::sources::Printed;
use crate::base::error::{Error, Result};
use crate::base::path::RepoPath;
use crate::base::text::{self, count};
use crate::graph::records::{Class, FileId, SymbolId};
use crate::graph::walk::in_inline_tests;
use crate::index::{Area, Entry};
use crate::lang::{self, commands};

/// No more files than this have their lines printed.
const MAX_FILES: usize = 12;
const MAX_COUNTED: usize = 8;
const MAX_LINES: usize = 60;
/// A file has at least this many lines printed, however many files match.
const MIN_LINES_A_FILE: usize = 5;
/// A test's name is a sentence.
const NAME_LIMIT: usize = 60;

pub struct Pattern(Regex);

/// A file with a match.
struct Holder {
    file: FileId,
    /// Whether it is the product's own source, and not a test, a document or others' code.
    is_main: bool,
    lines: usize,
}

impl Pattern {
    /// Matches what any of `patterns` does. Letter case counts only if they have a capital.
    pub fn new(patterns: &[String]) -> Result<Self> {
        let joined = patterns.join("|");
        let mut builder = RegexBuilder::new(&joined);
        builder.multi_line(true).case_insensitive(!joined.contains(char::is_uppercase));
        builder.build().map(Self).map_err(|cause| {
            let reason = cause.to_string();
            let reason = reason.lines().last().unwrap_or_default().trim_start_matches("error: ");
            Error::new(format!("`{}` is not a regular expression: {reason}", text::one_line(&joined)))
                .with_help(r"put a backslash before punctuation that stands for itself, as in `total\(`")
        })
    }

    /// The matching lines of source, then the other files that match. With `scopes`, only the files at or
    /// below them are searched, and one that is named counts as source. Both lists are empty if nothing matches.
    pub fn lists(&self, reader: &Reader<'_>, scopes: &[RepoPath], printed: &Printed) -> [List; 2] {
        let mut holders = self.holders(reader, scopes);
        let is_all_main = !holders.iter().any(|holder| holder.is_main);
        holders.sort_by_key(|holder| (!holder.is_main, std::cmp::Reverse(holder.lines)));
        let main = holders.iter().take_while(|holder| is_all_main || holder.is_main).count();
        let (detailed, counted) = holders.split_at(main.min(MAX_FILES));

        let (mut rows, mut room) = (Vec::new(), MAX_LINES);
        // The files with fewest matches go first, and leave the rest of their share to the others.
        for (done, holder) in detailed.iter().rev().enumerate() {
            let share = (room / (detailed.len() - done)).max(MIN_LINES_A_FILE);
            room = room.saturating_sub(holder.lines.min(share));
            rows.push(self.file_rows(reader, holder.file, share, printed));
        }
        let rows: Vec<Piece> = rows.into_iter().rev().flatten().collect();
        let count_row = |holder: &Holder| {
            Piece::line(format!(
                "  {} ({})",
                reader.graph.files[holder.file].path,
                count(holder.lines, "line")
            ))
        };
        let rest = format!("pimap show --grep {} PATH", commands::quoted(&text::one_line(self.0.as_str())));
        [
            List::new("matches", Tier::Asked, rows.into_iter(), usize::MAX, rest.clone()),
            List::new("also matched in", Tier::Uses, counted.iter().map(count_row), MAX_COUNTED, rest),
        ]
    }

    fn holders(&self, reader: &Reader<'_>, scopes: &[RepoPath]) -> Vec<Holder> {
        let (graph, source, layout) = (reader.graph, &reader.codebase.source, reader.codebase.layout());
        let holder = |entry: &Entry| {
            let bytes = source.read(&entry.file, lang::MAX_FILE_BYTES).ok()?;
            let plain = text::decode(&bytes).filter(|plain| self.0.is_match(plain))?;
            // What is masked must not be found, or a count would give a credential away bit by bit.
            let file = graph.file(entry.path().as_str())?;
            let safe = super::reader::masked(&graph.files[file], &plain);
            let lines = safe.lines().filter(|line| self.0.is_match(line)).count();
            let dir = layout.dir(entry.path().dir_str())?;
            let is_own = dir.area == Area::Source && dir.is_mapped() && !entry.generated;
            let is_main = is_own && graph.files[file].class == Class::Source || scopes.contains(entry.path());
            (lines > 0).then_some(Holder { file, is_main, lines })
        };
        let is_in_scope =
            |entry: &&Entry| scopes.is_empty() || scopes.iter().any(|scope| entry.path().is_within(scope));
        layout.entries().par_iter().filter(is_in_scope).filter_map(holder).collect()
    }

    /// A row for each of up to `limit` matching lines that are not on the page yet. The first has the file's path.
    fn file_rows(&self, reader: &Reader<'_>, id: FileId, limit: usize, printed: &Printed) -> Vec<Piece> {
        let (file, Ok(text)) = (&reader.graph.files[id], reader.text(id)) else { return Vec::new() };
        let mut found: Vec<(u32, &String)> = (1..).zip(&text.lines).collect();
        found.retain(|&(line, content)| self.0.is_match(content) && !printed.holds(id, line, line));
        found.sort_by_key(|&(line, _)| in_inline_tests(file, line));
        let left_out = found.split_off(found.len().min(limit)).len();
        let (mut rows, mut last_holder) = (Vec::new(), None);
        for (line, content) in found {
            let mut row =
                if rows.is_empty() { Piece::line(format!("  {}", file.path)) } else { Piece::default() };
            let holder =
                file.symbol_at(line).filter(|&at| file.symbols[at].first_line < file.symbols[at].end_line);
            row.append(match holder {
                None => Piece::line(format!("    {line}: {}", quoted(content))),
                Some(_) if holder == last_holder => Piece::line(format!("      {line}: {}", quoted(content))),
                Some(at) => first_match(reader, (id, at), line, content),
            });
            rows.push(row);
            last_holder = holder;
        }
        rows.extend((left_out > 0).then(|| Piece::line(format!("    … {left_out} more in this file"))));
        rows
    }
}

/// A definition's range and name, above its first match. A match that declares it stands for its name.
fn first_match(reader: &Reader<'_>, id: SymbolId, line: u32, content: &str) -> Piece {
    let symbol = reader.graph.symbol(id);
    let (lines, content) = (range(symbol.first_line, symbol.end_line), quoted(content));
    let text = if line == symbol.line {
        format!("    {lines}: {content}")
    } else {
        format!("    {lines} {}\n      {line}: {content}", text::clip(&symbol.full_name(), NAME_LIMIT))
    };
    Piece::line(text).showing(reader.signature_span(id))
}
