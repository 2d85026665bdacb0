//! What someone may have meant by a target that names nothing.

use super::Typed;
use super::symbol_names::segments;
use crate::graph::records::{Class, Graph};

/// How alike two names must be for one to be suggested for the other.
const LIKENESS: f64 = 0.74;

impl Typed<'_> {
    /// The likest files and symbols, each spelt as a target.
    pub fn nearest(&self, graph: &Graph, limit: usize) -> Vec<String> {
        let (file_name, symbol_name) = (self.text.rsplit('/').next().unwrap_or_default(), self.last_name());
        let may_be_symbol = !self.text.contains('/') || self.text.contains(['#', ':']);
        let owner = segments(self.text).into_iter().nth_back(1);
        let mut scored: Vec<(f64, String)> = Vec::new();
        for (_, file) in graph.scanned() {
            let penalty = if file.class == Class::Test { 0.02 } else { 0.0 };
            // Of files with a like name, the one with a like path.
            let by_name = likeness(file_name, file.path.name());
            if by_name > LIKENESS {
                let score = by_name * 0.9 + likeness(self.text, file.path.as_str()) * 0.1;
                scored.push((score - penalty, file.path.as_str().to_owned()));
            }
            for symbol in if may_be_symbol { file.symbols.decode() } else { Vec::new() } {
                let score = likeness(symbol_name, &symbol.name);
                if score > LIKENESS {
                    let by_owner = owner.zip(symbol.parent.as_deref()).map_or(0.0, |(a, b)| likeness(a, b));
                    let target = format!("{}#{}", file.path.as_str(), symbol.full_name());
                    scored.push((score + by_owner * 0.3 - penalty, target));
                }
            }
        }
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        scored.dedup_by(|a, b| a.1 == b.1);
        scored.into_iter().take(limit).map(|(_, target)| target).collect()
    }
}

/// From 0 to 1. Names that differ at both ends are not compared, and of those that differ much in
/// length only one that starts or ends with the other counts.
fn likeness(typed: &str, name: &str) -> f64 {
    let ends = |text: &str| {
        [text.bytes().next(), text.bytes().next_back()].map(|end| end.map(|byte| byte.to_ascii_lowercase()))
    };
    if !ends(typed).iter().zip(ends(name)).any(|(a, b)| *a == b) {
        return 0.0;
    }
    if typed.len().abs_diff(name.len()) <= 2 {
        return strsim::normalized_damerau_levenshtein(&typed.to_lowercase(), &name.to_lowercase());
    }
    let (short, long) = if typed.len() < name.len() { (typed, name) } else { (name, typed) };
    let is_part =
        short.len() > 4 && short.len() * 2 > long.len() && (long.starts_with(short) || long.ends_with(short));
    if is_part { LIKENESS + 0.01 } else { 0.0 }
}
