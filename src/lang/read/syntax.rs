//! tree-sitter behind work limits, and a walk over declarations that never recurses.

use std::cell::Cell;
use std::ops::{ControlFlow, Range};

use tree_sitter::{ParseOptions, ParseState, Parser, Tree, TreeCursor};

use super::lines::line_number;
use crate::lang::{Skip, SymbolKind};

/// Text is served in pieces, so that a scanner which keeps rereading it can be counted.
const CHUNK_BYTES: usize = 1024;
/// A step can add 30 KB to the tree where a grammar is ambiguous. Ordinary code gets here at about 1 MiB.
const MAX_STEPS: usize = 7_500;

/// Parses within two limits that count work, never time, so the outcome is the same everywhere.
pub fn parse(grammar: impl Into<tree_sitter::Language>, source: &[u8]) -> Result<Tree, Skip> {
    let step_limit = (500 + source.len() / 10).min(MAX_STEPS);
    let read_limit = (1 << 20) + 16 * source.len();
    let (mut steps, served) = (0, Cell::new(0));
    let mut read = |offset: usize, _| {
        let rest = source.get(offset..).filter(|_| served.get() <= read_limit).unwrap_or_default();
        let chunk = rest.get(..CHUNK_BYTES).unwrap_or(rest);
        served.set(served.get() + chunk.len());
        chunk
    };
    let mut progress = |_: &ParseState| {
        steps += 1;
        if steps > step_limit { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    // A new parser costs a few allocations, and carries nothing over from an aborted parse.
    let mut parser = Parser::new();
    parser.set_language(&grammar.into()).map_err(|_| Skip::TooComplex)?;
    let options = ParseOptions::new().progress_callback(&mut progress);
    let tree = parser.parse_with_options(&mut read, None, Some(options));
    tree.filter(|_| served.get() <= read_limit).ok_or(Skip::TooComplex)
}

/// Hides text from the parser. Blanking it, rather than cutting it, keeps every offset and line.
pub fn blank(bytes: &mut [u8], range: Range<usize>) {
    bytes.get_mut(range).into_iter().flatten().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
}

/// A syntax node that knows its text.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    raw: tree_sitter::Node<'a>,
    source: &'a str,
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.raw == other.raw
    }
}

impl<'a> Node<'a> {
    pub fn root(tree: &'a Tree, source: &'a str) -> Self {
        Self { raw: tree.root_node(), source }
    }

    fn wrap(self, raw: tree_sitter::Node<'a>) -> Self {
        Self { raw, ..self }
    }

    pub fn kind(self) -> &'a str {
        self.raw.kind()
    }

    pub fn text(self) -> &'a str {
        self.source.get(self.raw.byte_range()).unwrap_or_default()
    }

    pub fn start(self) -> usize {
        self.raw.start_byte()
    }

    pub fn end(self) -> usize {
        self.raw.end_byte()
    }

    pub fn line(self) -> u32 {
        line_number(self.raw.start_position().row)
    }

    pub fn end_line(self) -> u32 {
        let end = self.raw.end_position();
        line_number(end.row.saturating_sub(usize::from(end.column == 0))).max(self.line())
    }

    /// The byte at which its first line starts.
    pub fn line_start(self) -> usize {
        self.start() - self.raw.start_position().column
    }

    /// The lines of the file that come before its first.
    pub fn text_above(self) -> &'a str {
        self.source.get(..self.line_start()).unwrap_or_default()
    }

    /// The text that follows it in the file.
    pub fn text_after(self) -> &'a str {
        self.source.get(self.end()..).unwrap_or_default()
    }

    /// The text of the whole file.
    pub fn source(self) -> &'a str {
        self.source
    }

    /// False for keywords and punctuation.
    pub fn is_named(self) -> bool {
        self.raw.is_named()
    }

    pub fn has_error(self) -> bool {
        self.raw.has_error()
    }

    /// The line of the first syntax error in it.
    pub fn first_error_line(self) -> Option<u32> {
        let mut node = self.has_error().then_some(self.raw)?;
        while let Some(inner) = node.children(&mut node.walk()).find(|child| child.has_error()) {
            node = inner;
        }
        Some(self.wrap(node).line())
    }

    /// The smallest node that holds these bytes.
    pub fn spanning(self, bytes: &Range<usize>) -> Option<Self> {
        self.raw.descendant_for_byte_range(bytes.start, bytes.end).map(|raw| self.wrap(raw))
    }

    pub fn starts_line(self) -> bool {
        self.raw.start_position().column == 0
    }

    /// Whether its parent has a syntax error, so that it may be a stray piece.
    pub fn is_near_error(self) -> bool {
        self.raw.parent().is_some_and(|parent| parent.has_error())
    }

    pub fn field(self, name: &str) -> Option<Self> {
        self.raw.child_by_field_name(name).map(|raw| self.wrap(raw))
    }

    pub fn field_text(self, name: &str) -> Option<&'a str> {
        self.field(name).map(Self::text)
    }

    pub fn fields(self, name: &str) -> Vec<Self> {
        self.raw.children_by_field_name(name, &mut self.raw.walk()).map(|raw| self.wrap(raw)).collect()
    }

    /// Every child, keywords and punctuation included.
    pub fn tokens(self) -> impl Iterator<Item = Self> {
        let mut cursor = self.raw.walk();
        let mut more = cursor.goto_first_child();
        std::iter::from_fn(move || {
            let child = more.then(|| self.wrap(cursor.node()))?;
            more = cursor.goto_next_sibling();
            Some(child)
        })
    }

    /// The named children, without comments.
    pub fn children(self) -> impl Iterator<Item = Self> {
        self.tokens().filter(|child| child.raw.is_named() && !child.kind().ends_with("comment"))
    }

    pub fn children_of(self, kind: &'static str) -> impl Iterator<Item = Self> {
        self.children().filter(move |child| child.kind() == kind)
    }

    /// The named children of a field, if there is one.
    pub fn children_in(self, field: &str) -> Vec<Self> {
        self.field(field).map(|list| list.children().collect()).unwrap_or_default()
    }

    pub fn first_child(self) -> Option<Self> {
        self.children().next()
    }

    /// The first child of a kind, which may be a keyword.
    pub fn child(self, kind: &str) -> Option<Self> {
        self.tokens().find(|child| child.kind() == kind)
    }

    pub fn has(self, kind: &str) -> bool {
        self.child(kind).is_some()
    }

    pub fn parent(self) -> Option<Self> {
        self.raw.parent().map(|raw| self.wrap(raw))
    }

    pub fn previous(self) -> Option<Self> {
        self.raw.prev_named_sibling().map(|raw| self.wrap(raw))
    }

    /// The nodes from this one down to `descendant`, which is left out.
    pub fn path_to(self, descendant: Self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self.raw), move |raw| raw.child_with_descendant(descendant.raw))
            .take_while(move |raw| *raw != descendant.raw)
            .map(move |raw| self.wrap(raw))
    }

    /// The smallest named node around each occurrence of `word`. For a keyword that is its
    /// statement, found at any depth without visiting the rest of the tree.
    pub fn around(self, word: &'static str) -> impl Iterator<Item = Self> {
        let mut seeker = Seeker { cursor: self.raw.walk(), ancestors: Vec::new() };
        let bytes = self.text().as_bytes();
        let is_word = move |at: usize| bytes.get(at).is_some_and(|b| b.is_ascii_alphanumeric() || *b == b'_');
        memchr::memmem::find_iter(bytes, word)
            .filter(move |&at| !is_word(at.wrapping_sub(1)) && !is_word(at + word.len()))
            .take(MAX_OCCURRENCES)
            .filter_map(move |at| seeker.seek(self.start() + at))
            .map(move |raw| self.wrap(raw))
    }

    /// The content of a string literal as typed, without its prefix and quotes.
    pub fn unquoted(self) -> &'a str {
        let text = self.text().trim_start_matches(|c: char| c.is_ascii_alphabetic());
        let text = text.trim_matches('#');
        let inside = |quote: &&str| text.strip_prefix(quote)?.strip_suffix(quote);
        ["\"\"\"", "'''", "\"", "'", "`"].iter().find_map(inside).unwrap_or(text)
    }
}

/// Looking up a node's parent costs the depth and width of the tree, so searches are bounded.
const MAX_OCCURRENCES: usize = 20_000;
const MAX_SEARCH_DEPTH: usize = 200;

/// Finds the nodes at rising offsets with one cursor that only moves forward.
struct Seeker<'a> {
    cursor: TreeCursor<'a>,
    ancestors: Vec<tree_sitter::Node<'a>>,
}

impl<'a> Seeker<'a> {
    /// The smallest named node that holds byte `at`, unless that is a syntax error.
    fn seek(&mut self, at: usize) -> Option<tree_sitter::Node<'a>> {
        loop {
            let node = self.cursor.node();
            if node.end_byte() <= at {
                while !self.cursor.goto_next_sibling() {
                    self.ancestors.pop()?;
                    self.cursor.goto_parent();
                }
            } else if node.start_byte() > at || self.ancestors.len() == MAX_SEARCH_DEPTH {
                return None;
            } else if self.cursor.goto_first_child_for_byte(at).is_some() {
                self.ancestors.push(node);
            } else {
                let holder = self.ancestors.last().copied().filter(|parent| !parent.is_error())?;
                return Some(if node.is_named() { node } else { holder });
            }
        }
    }
}

/// The type or module whose members are being read.
#[derive(Clone, Copy)]
pub struct Parent<'a> {
    pub name: &'a str,
    pub kind: SymbolKind,
}

/// Where [`walk`] goes from a node. `None` steps over it.
pub enum Descend<'a> {
    /// Its children stand where it does, as in an `#ifdef` or a namespace.
    Through(Node<'a>),
    /// The children of this body are members.
    Members(Node<'a>, Parent<'a>),
}

#[derive(Clone, Copy)]
enum Place<'a> {
    Declarations(Option<Parent<'a>>),
    /// Inside something with a syntax error, which may have swallowed what follows it.
    Wreckage,
}

/// Visits declarations in source order. Around a syntax error the tree's nesting cannot be
/// trusted, so there whatever starts at the left margin counts as top-level.
pub fn walk<'a>(root: Node<'a>, mut visit: impl FnMut(Node<'a>, Option<Parent<'a>>) -> Option<Descend<'a>>) {
    let mut stack = Vec::new();
    let start = if root.raw.is_error() { Place::Wreckage } else { Place::Declarations(None) };
    push_children(&mut stack, root, start);
    while let Some((node, place)) = stack.pop() {
        let descend = match place {
            Place::Declarations(parent) if !node.raw.is_error() => visit(node, parent),
            _ => None,
        };
        match descend {
            Some(Descend::Through(body)) => push_children(&mut stack, body, place),
            Some(Descend::Members(body, parent)) => {
                push_children(&mut stack, body, Place::Declarations(Some(parent)));
            }
            None if node.raw.has_error() => push_children(&mut stack, node, Place::Wreckage),
            None => {}
        }
    }
}

fn push_children<'a>(stack: &mut Vec<(Node<'a>, Place<'a>)>, node: Node<'a>, place: Place<'a>) {
    let first = stack.len();
    stack.extend(node.children().map(|child| {
        let stands_alone = node.raw.is_error() || child.start() > node.start();
        let swallowed = node.raw.has_error() && stands_alone && child.starts_line();
        (child, if swallowed { Place::Declarations(None) } else { place })
    }));
    stack[first..].reverse();
}

/// If `tree` has a syntax error, a parse of `text` with its top-level blocks emptied, so that a slip in
/// one cannot swallow the declarations after it. A block is the indented lines below a `{` at the margin.
pub fn recovered(grammar: impl Into<tree_sitter::Language>, text: &str, tree: &Tree) -> Option<Tree> {
    if !tree.root_node().has_error() {
        return None;
    }
    let (mut bytes, mut start, mut is_in_block) = (text.as_bytes().to_vec(), 0, false);
    for line in text.split_inclusive('\n') {
        if !line.starts_with(char::is_whitespace) {
            is_in_block = line.trim_end().ends_with('{');
        } else if is_in_block {
            blank(&mut bytes, start..start + line.len());
        }
        start += line.len();
    }
    parse(grammar, &bytes).ok()
}
