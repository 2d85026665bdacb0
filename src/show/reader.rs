//! Turns places in the graph into pieces of text: source, signatures and lines that use something.

use std::borrow::Cow;
use std::cell::RefCell;
use std::fmt::Write;
use std::ops::RangeInclusive;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::page::{Piece, Shown, Span};
use crate::base::{mask, text};
use crate::graph::records::{File, FileId, Graph, SymbolId};
use crate::index::Codebase;
use crate::lang::{self, Language};

/// Rows quote no more of a line, or of a signature, than this.
const QUOTE_LIMIT: usize = 120;

pub struct Reader<'a> {
    pub graph: &'a Graph,
    pub codebase: &'a Codebase<'a>,
    line_numbers: bool,
    texts: RefCell<FxHashMap<FileId, Result<Rc<Text>, String>>>,
}

/// A file's lines, less its credentials.
pub struct Text {
    pub lines: Vec<String>,
    masked: Vec<u32>,
}

impl<'a> Reader<'a> {
    pub fn new(graph: &'a Graph, codebase: &'a Codebase<'a>, line_numbers: bool) -> Self {
        Self { graph, codebase, line_numbers, texts: RefCell::default() }
    }

    /// A file's text, or why it is not shown.
    pub fn text(&self, id: FileId) -> Result<Rc<Text>, String> {
        self.texts.borrow_mut().entry(id).or_insert_with(|| self.read(id).map(Rc::new)).clone()
    }

    fn read(&self, id: FileId) -> Result<Text, String> {
        let (source, path) = (&self.codebase.source, &self.graph.files[id].path);
        let file = source.listing.get(path.as_str()).ok_or("it is gone")?;
        let bytes = source.read(file, lang::MAX_FILE_BYTES).map_err(|why| why.to_string())?;
        let plain = text::decode(&bytes).ok_or("it is binary")?;
        let safe = masked(&self.graph.files[id], &plain);
        let changed =
            (1..).zip(plain.lines().zip(safe.lines())).filter(|(_, (before, after))| before != after);
        Ok(Text {
            masked: changed.map(|(line, _)| line).collect(),
            lines: safe.lines().map(str::to_owned).collect(),
        })
    }

    /// Some lines of a file under a heading that ends with `label`.
    pub fn source(&self, id: FileId, lines: RangeInclusive<u32>, label: &str, name: &str) -> Piece {
        let (path, (line, end_line)) = (&self.graph.files[id].path, lines.clone().into_inner());
        let text = match self.text(id) {
            Ok(text) => text,
            Err(why) => return Piece::line(format!("{path} is not shown: {why}")),
        };
        let mut piece = Piece::line(format!("{path}:{} {label}", range(line, end_line)).trim_end());
        for (number, content) in
            (line..=end_line).zip(text.lines.iter().skip(line.saturating_sub(1) as usize))
        {
            if self.line_numbers {
                let _ = write!(piece.text, "{number}\t");
            }
            piece.text.extend([content, "\n"]);
        }
        let masked: Vec<String> =
            text.masked.iter().filter(|line| lines.contains(line)).map(u32::to_string).collect();
        if !masked.is_empty() {
            let noun = if masked.len() == 1 { "line" } else { "lines" };
            piece.append(Piece::line(format!("masked: a credential on {noun} {}", masked.join(", "))));
        }
        piece.showing(Span {
            path: path.clone(),
            name: name.to_owned(),
            line,
            end_line,
            shown: Shown::Source,
        })
    }

    /// A whole definition, with its comment and decorators.
    pub fn definition(&self, id: SymbolId) -> Piece {
        let symbol = self.graph.symbol(id);
        self.source(id.0, symbol.first_line..=symbol.end_line, &self.label(id), &symbol.full_name())
    }

    /// `method Cart.total`.
    pub fn label(&self, id: SymbolId) -> String {
        let symbol = self.graph.symbol(id);
        format!("{} {}", symbol.kind.label(), symbol.full_name())
    }

    /// `shop/cart.py:12-15`, which is also a target.
    pub fn place(&self, id: SymbolId) -> String {
        let symbol = self.graph.symbol(id);
        format!("{}:{}", self.graph.files[id.0].path, range(symbol.first_line, symbol.end_line))
    }

    /// A row with a definition's place and its signature.
    pub fn signature_row(&self, id: SymbolId) -> Piece {
        self.row(id, &self.signature(id))
    }

    pub fn signature(&self, id: SymbolId) -> String {
        text::clip(self.graph.files[id.0].signatures().nth(id.1).unwrap_or_default(), QUOTE_LIMIT)
    }

    /// A row with a definition's place and its name.
    pub fn name_row(&self, id: SymbolId) -> Piece {
        self.row(id, &self.graph.symbol(id).full_name())
    }

    fn row(&self, id: SymbolId, what: &str) -> Piece {
        Piece::line(format!("  {} {what}", self.place(id))).showing(self.signature_span(id))
    }

    pub fn signature_span(&self, id: SymbolId) -> Span {
        let symbol = self.graph.symbol(id);
        Span {
            path: self.graph.files[id.0].path.clone(),
            name: symbol.full_name(),
            line: symbol.first_line,
            end_line: symbol.end_line,
            shown: Shown::Signature,
        }
    }

    /// One line of a file, made fit to stand in a row.
    pub fn quote(&self, id: FileId, line: u32) -> String {
        let text = self.text(id).ok();
        let content = text.as_ref().and_then(|text| text.lines.get(line.checked_sub(1)? as usize));
        content.map(|content| quoted(content)).unwrap_or_default()
    }
}

/// Code must come through as it is, but in settings a password is known by its key.
pub fn masked<'t>(file: &File, text: &'t str) -> Cow<'t, str> {
    let is_code = file.language.as_deref().and_then(Language::named).is_some_and(Language::is_code);
    if is_code { mask::source(text).text } else { mask::secrets(text) }
}

pub fn quoted(line: &str) -> String {
    text::clip(&text::one_line(line), QUOTE_LIMIT)
}

pub fn range(line: u32, end_line: u32) -> String {
    if line == end_line { line.to_string() } else { format!("{line}-{end_line}") }
}
