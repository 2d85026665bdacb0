//! Names and the lines they stand on, kept as one string so that loading a graph decodes none.

use std::collections::BTreeMap;
use std::fmt::{Display, Write};

use serde::{Deserialize, Serialize};

/// Reads `name:line,line name:line`, in name order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mentions(String);

/// The lines of one name, parsed when asked for.
#[derive(Clone, Copy)]
pub struct Lines<'a>(&'a str);

impl Mentions {
    pub fn new(names: BTreeMap<impl Display, Vec<u32>>) -> Self {
        let mut text = String::new();
        for (name, mut lines) in names {
            lines.sort_unstable();
            lines.dedup();
            let _ = write!(text, "{}{name}", if text.is_empty() { "" } else { " " });
            for (at, line) in lines.iter().enumerate() {
                let _ = write!(text, "{}{line}", if at == 0 { ':' } else { ',' });
            }
        }
        Self(text)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, Lines<'_>)> {
        self.0.split(' ').filter_map(|item| item.split_once(':')).map(|(name, lines)| (name, Lines(lines)))
    }
}

impl Lines<'_> {
    pub fn iter(self) -> impl Iterator<Item = u32> {
        self.0.split(',').filter_map(|line| line.parse().ok())
    }
}
