//! Terms with their counts, packed so that reading them from the cache is one copy.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::terms::{self, Term};
use crate::repo::cache::Bytes;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bag {
    /// How many terms went in.
    pub length: u32,
    /// Four bytes of term and one of count, in the order of the terms.
    packed: Bytes,
}

impl Bag {
    /// `counts` are in the order of their terms.
    pub fn new(length: u32, counts: &[(Term, u8)]) -> Self {
        let mut packed = Vec::with_capacity(5 * counts.len());
        for &(term, count) in counts {
            packed.extend(term.to_le_bytes());
            packed.push(count);
        }
        Self { length, packed: Bytes(packed) }
    }

    pub fn of(text: &str) -> Self {
        terms::of(text).into_iter().collect()
    }

    pub fn counts(&self) -> impl ExactSizeIterator<Item = (Term, u8)> {
        let unpack = |&[a, b, c, d, count]: &[u8; 5]| (Term::from_le_bytes([a, b, c, d]), count);
        self.packed.0.as_chunks().0.iter().map(unpack)
    }
}

impl FromIterator<Term> for Bag {
    fn from_iter<I: IntoIterator<Item = Term>>(terms: I) -> Self {
        let (mut length, mut counts) = (0, FxHashMap::<Term, u8>::default());
        for term in terms {
            let count = counts.entry(term).or_default();
            *count = count.saturating_add(1);
            length += 1;
        }
        let mut counts: Vec<(Term, u8)> = counts.into_iter().collect();
        counts.sort_unstable();
        Self::new(length, &counts)
    }
}
