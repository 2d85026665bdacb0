//! One reader for each programming language.

pub mod bash;
pub mod c;
pub mod component;
pub mod csharp;
pub mod elixir;
pub mod go;
pub mod java;
pub mod javascript;
pub mod kotlin;
pub mod lua;
pub mod php;
pub mod python;
pub mod ruby;
pub mod rust;
pub mod scala;
pub mod swift;

use super::comment::{SLASHES, Style};
use super::outline::Outline;
use super::{Analysis, Skip, first_sentence, markup};

/// How to read a programming language.
pub struct Code {
    comments: Style,
    read: fn(&mut Outline<'_>) -> Result<(), Skip>,
}

/// Only `/** … */` documents a symbol.
const JAVADOC: Style = Style { doc_openers: &["/**"], ..SLASHES };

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
    // A generated facade may list all its names on one line.
    let is_list =
        |line: &str| (line.starts_with("export ") || line.starts_with("import ")) && !line.contains('(');
    let long: usize =
        text.lines().filter(|line| line.len() > LONG_LINE && !is_list(line)).map(str::len).sum();
    long > text.len() / 10 * 9
}

/// A command's help string, from the content of its literal.
fn help(literal: &str) -> Option<String> {
    first_sentence(&markup::unescape(literal))
}
