//! Analyze: bytes → facts. Pure, and one file a language.

mod code;
mod comment;
mod documents;
mod facts;
pub mod front_matter;
mod generated;
mod header;
mod language;
mod lines;
pub mod manifest;
mod markup;
mod outline;
mod preamble;
mod script;
mod sentence;
mod syntax;
#[cfg(test)]
mod tests;
mod yaml;

pub use facts::*;
pub use language::Language;
pub use preamble::analyze_preamble;
pub use script::interpreter;
pub use sentence::first_sentence;

use crate::text;

/// Larger files are listed by name only.
pub const MAX_FILE_BYTES: usize = 2 << 20;

/// What one blob says about itself. Broken syntax is ordinary input, and gives what can be found.
pub fn analyze(language: Language, bytes: &[u8]) -> Analysis {
    if bytes.len() > MAX_FILE_BYTES {
        return Analysis::skipped(Skip::TooLarge);
    }
    match text::decode(bytes) {
        Some(text) => language.read(&text),
        None => Analysis::skipped(Skip::Binary),
    }
}
