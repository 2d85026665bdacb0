//! Analyze: bytes → facts. Pure, and one file a language.

mod facts;

pub use facts::*;
