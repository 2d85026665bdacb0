//! Adds the signals up.

use rayon::prelude::*;

use super::evidence::Evidence;
use super::signals::Column;
use super::weights::{SIGNALS, Signal};

pub struct Ranking {
    /// The files that match, the best first. Ties stay in path order.
    pub order: Vec<usize>,
    pub scores: Column,
    columns: Vec<Column>,
}

impl Ranking {
    pub fn new(evidence: &Evidence<'_>) -> Self {
        let columns: Vec<Column> = SIGNALS.par_iter().map(|signal| (signal.values)(evidence)).collect();
        let mut scores = vec![0.0; evidence.files.len()];
        for (signal, column) in SIGNALS.iter().zip(&columns) {
            scores.iter_mut().zip(column).for_each(|(score, value)| *score += signal.weight * value);
        }
        let mut order: Vec<usize> = (0..scores.len()).filter(|&file| evidence.matches(file)).collect();
        order.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
        Self { order, scores, columns }
    }

    /// Each signal and its value for a file.
    pub fn signals(&self, file: usize) -> impl Iterator<Item = (&'static Signal, f32)> {
        SIGNALS.iter().zip(self.columns.iter().map(move |column| column[file]))
    }
}
