//! Keeps one marked block of pimap's inside a file that belongs to the user. Pure.
//!
//! Every byte outside the block is kept, and removing a block undoes adding it.

use std::ops::Range;

use crate::error::{Error, Result};
use crate::path::RepoPath;

/// The lines that open and close a block.
pub struct Block {
    pub begin: &'static str,
    pub end: &'static str,
}

impl Block {
    /// `existing` with `body` as its block, in the file's own encoding and line ends.
    pub fn upsert(&self, file: &RepoPath, existing: &[u8], body: &str) -> Result<Vec<u8>> {
        let doc = Document::new(existing);
        let block = doc.encode(&format!("{}\n{}\n{}", self.begin, body.trim_end(), self.end));
        let newline = doc.encode("\n");
        Ok(match self.locate(file, &doc)? {
            Some(range) => [&existing[..range.start], &block, &existing[range.end..]].concat(),
            None if existing.is_empty() => [block, newline].concat(),
            None if existing.ends_with(&newline) => [existing, &newline, &block, &newline].concat(),
            None => [existing, &newline, &newline, &block].concat(),
        })
    }

    fn locate(&self, file: &RepoPath, doc: &Document<'_>) -> Result<Option<Range<usize>>> {
        let lone = |present: &str, absent: &str| {
            Error::new(format!("{file} has a `{present}` line with no matching `{absent}`"))
                .with_help("put the missing line back, or delete what is left of the block")
        };
        let Some(begin) = doc.find_line(self.begin, 0) else {
            return doc.find_line(self.end, 0).map_or(Ok(None), |_| Err(lone(self.end, self.begin)));
        };
        let end = doc.find_line(self.end, begin.end).ok_or_else(|| lone(self.begin, self.end))?;
        Ok(Some(begin.start..end.end))
    }
}

/// A file's bytes, and how text is spelled in them.
struct Document<'a> {
    bytes: &'a [u8],
    utf16: Option<fn(u16) -> [u8; 2]>,
    crlf: bool,
}

impl<'a> Document<'a> {
    fn new(bytes: &'a [u8]) -> Self {
        let utf16: Option<fn(u16) -> [u8; 2]> = match bytes {
            [0xFF, 0xFE, ..] => Some(u16::to_le_bytes),
            [0xFE, 0xFF, ..] => Some(u16::to_be_bytes),
            _ => None,
        };
        let lf = Self { bytes, utf16, crlf: false };
        Self { crlf: memchr::memmem::find(bytes, &lf.spell("\r\n")).is_some(), ..lf }
    }

    fn encode(&self, text: &str) -> Vec<u8> {
        if self.crlf { self.spell(&text.replace('\n', "\r\n")) } else { self.spell(text) }
    }

    fn spell(&self, text: &str) -> Vec<u8> {
        self.utf16.map_or_else(|| text.into(), |unit| text.encode_utf16().flat_map(unit).collect())
    }

    /// The first `marker` that starts a line, so that one quoted in a sentence is left alone.
    fn find_line(&self, marker: &str, from: usize) -> Option<Range<usize>> {
        let marker = self.spell(marker);
        let starts_line = |at: &usize| {
            let before = &self.bytes[..*at];
            before.is_empty() || before.ends_with(&self.spell("\n")) || before == self.spell("\u{feff}")
        };
        let start =
            memchr::memmem::find_iter(&self.bytes[from..], &marker).map(|at| at + from).find(starts_line)?;
        Some(start..start + marker.len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const BLOCK: Block = Block { begin: "# begin", end: "# end" };

    fn upsert(existing: &[u8], body: &str) -> Result<Vec<u8>> {
        BLOCK.upsert(&RepoPath::new("file"), existing, body)
    }

    #[test]
    fn a_block_is_replaced_in_place_with_the_files_line_ends() {
        let edited = upsert(b"caf\xe9\r\n# begin\r\nold\r\n# end\r\nmine", "new").unwrap();
        assert_eq!(edited, b"caf\xe9\r\n# begin\r\nnew\r\n# end\r\nmine");
    }

    #[test]
    fn half_a_block_is_refused() {
        assert!(upsert(b"# begin\nmine\n", "new").is_err());
        assert!(upsert(b"mine\n# end\n", "new").is_err());
    }
}
