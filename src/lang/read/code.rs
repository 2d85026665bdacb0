//! How a programming language is read.

use super::comment::{SLASHES, Style};
use super::markup;
use super::outline::Outline;
use crate::lang::semantics::Rules;
use crate::lang::{Analysis, Skip, Tier, first_sentence};

/// How to read a programming language.
pub struct Code {
    pub comments: Style,
    pub rules: &'static Rules,
    /// Cuts the function bodies out of a text. Facts are then read from what is left.
    pub skeleton: Option<fn(&str) -> String>,
    /// Reads the declarations, then hands its tree to [`Outline::walk_bodies`].
    pub read: Read,
}

type Read = fn(&mut Outline<'_>) -> Result<(), Skip>;

/// Only `/** … */` documents a symbol.
pub const JAVADOC: Style = Style { doc_openers: &["/**"], ..SLASHES };

impl Code {
    pub fn analyze(&self, text: &str, tier: Tier) -> Analysis {
        if is_minified(text) {
            return self.outline(text, tier, |_| Err(Skip::Minified));
        }
        let Some(skeleton) = self.skeleton else { return self.outline(text, tier, self.read) };
        // Both tiers take their facts from the skeleton, so that a broken body cannot make them differ.
        let declared = self.outline(&skeleton(text), Tier::Declarations, self.read);
        match tier {
            Tier::Declarations => declared,
            Tier::Bodies => Analysis { facts: declared.facts, ..self.outline(text, tier, self.read) },
        }
    }

    fn outline(&self, text: &str, tier: Tier, read: Read) -> Analysis {
        let mut outline = Outline::new(text, &self.comments, tier);
        let outcome = read(&mut outline);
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
pub fn help(literal: &str) -> Option<String> {
    first_sentence(&markup::unescape(literal))
}
