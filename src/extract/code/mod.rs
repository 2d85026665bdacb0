//! One reader for each programming language.

pub mod c;
mod c_skeleton;
pub mod go;
pub mod javascript;
mod javascript_imports;
pub mod python;
pub mod rust;

use super::comment::Style;
use super::outline::Outline;
use super::{Analysis, Skip, first_sentence, markup};

/// How to read a programming language.
pub struct Code {
    comments: Style,
    read: fn(&mut Outline<'_>) -> Result<(), Skip>,
}

pub const HEADER_ONLY: Code = Code { comments: super::comment::SLASHES, read: |_| Ok(()) };

impl Code {
    pub fn analyze(&self, text: &str) -> Analysis {
        let mut outline = Outline::new(text, &self.comments);
        let outcome = if is_minified(text) { Err(Skip::Minified) } else { (self.read)(&mut outline) };
        outline.facts.skipped = outcome.err();
        outline.finish()
    }
}

/// Whether most of a file's bytes lie on lines that no person wrote.
fn is_minified(text: &str) -> bool {
    const LONG_LINE: usize = 2000;
    let long: usize = text.lines().map(str::len).filter(|&length| length > LONG_LINE).sum();
    long > text.len() / 10 * 9
}

/// A command's help string, from the content of its literal.
fn help(literal: &str) -> Option<String> {
    first_sentence(&markup::unescape(literal))
}
