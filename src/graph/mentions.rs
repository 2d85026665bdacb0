//! Names and the lines they stand on, kept as one string so that loading a graph decodes none.

use std::collections::BTreeMap;
use std::fmt::Write;

use serde::{Deserialize, Serialize};

use crate::index::infer::Access;

/// Reads `name:line,line name(2):line name.:line`, in name order. The number counts a call's arguments,
/// and the dot marks a member that is read as data.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mentions(String);

#[derive(Clone, Copy)]
pub struct Mention<'a> {
    pub name: &'a str,
    pub access: Access,
    lines: &'a str,
}

impl Mentions {
    pub fn new(names: BTreeMap<(&str, Access), Vec<u32>>) -> Self {
        let mut text = String::new();
        for ((name, access), mut lines) in names {
            if name.contains(char::is_whitespace) {
                continue;
            }
            lines.sort_unstable();
            lines.dedup();
            let _ = write!(text, "{}{name}", if text.is_empty() { "" } else { " " });
            match access {
                Access::Any => {}
                Access::Data => text.push('.'),
                Access::Call(count) => {
                    let _ = write!(text, "({count})");
                }
            }
            for (at, line) in lines.iter().enumerate() {
                let _ = write!(text, "{}{line}", if at == 0 { ':' } else { ',' });
            }
        }
        Self(text)
    }

    /// A text that holds each name.
    pub fn encoded(&self) -> &[u8] {
        self.0.as_bytes()
    }

    pub fn iter(&self) -> impl Iterator<Item = Mention<'_>> {
        self.0.split(' ').filter_map(|item| item.rsplit_once(':')).map(|(head, lines)| {
            let call = head.strip_suffix(')').and_then(|call| call.rsplit_once('('));
            let (name, access) = match (call, head.strip_suffix('.')) {
                (Some((name, count)), _) => (name, count.parse().map_or(Access::Any, Access::Call)),
                (None, Some(name)) => (name, Access::Data),
                (None, None) => (head, Access::Any),
            };
            Mention { name, access, lines }
        })
    }
}

impl Mention<'_> {
    pub fn lines(self) -> impl Iterator<Item = u32> {
        self.lines.split(',').filter_map(|line| line.parse().ok())
    }
}
