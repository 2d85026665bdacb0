//! The edges that start in one file.

use std::ops::Deref;

use serde::{Deserialize, Serialize};

use super::records::{Edge, FileId};
use crate::repo::cache::Packed;

/// Most questions are about a few files, so the edges are decoded only if [`Edges::ends`] has one of them.
#[derive(Default, Serialize, Deserialize)]
pub struct Edges {
    list: Packed<Edge>,
    ends: Vec<FileId>,
}

impl Edges {
    /// The files that they end at or in, in order and each once.
    pub fn ends(&self) -> &[FileId] {
        &self.ends
    }

    pub fn reach(&self, file: FileId) -> bool {
        self.ends.binary_search(&file).is_ok()
    }
}

impl From<Vec<Edge>> for Edges {
    fn from(edges: Vec<Edge>) -> Self {
        let mut ends: Vec<FileId> = edges.iter().filter_map(|edge| edge.to.file()).collect();
        ends.sort_unstable();
        ends.dedup();
        ends.shrink_to_fit();
        Self { list: edges.as_slice().into(), ends }
    }
}

impl Deref for Edges {
    type Target = Packed<Edge>;

    fn deref(&self) -> &Packed<Edge> {
        &self.list
    }
}

impl<'a> IntoIterator for &'a Edges {
    type Item = &'a Edge;
    type IntoIter = std::slice::Iter<'a, Edge>;

    fn into_iter(self) -> Self::IntoIter {
        self.list.iter()
    }
}
