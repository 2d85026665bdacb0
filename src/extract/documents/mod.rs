//! Readers for what is not a programming language.

pub mod markdown;
mod prose;

pub use prose::Lines;

use super::Analysis;

pub fn name_only(_: &str) -> Analysis {
    Analysis::default()
}
