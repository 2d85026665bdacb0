//! Scores texts against a task with Okapi BM25.

use super::task::{Matches, Vocabulary};

/// How soon more of one term stops helping.
const SATURATION: f32 = 1.2;
/// How much of a long text's advantage is taken away.
const LENGTH_PENALTY: f32 = 0.75;

/// One aspect of many texts, such as the contents of every file.
pub struct Field {
    pub texts: Vec<Matches>,
    /// By slot: the inverse document frequency.
    pub rarity: Vec<f32>,
    /// By slot: how many texts have the term.
    pub holders: Vec<f32>,
    mean_length: f32,
}

impl Field {
    pub fn new(vocabulary: &Vocabulary, texts: Vec<Matches>) -> Self {
        let mut holders = vec![0.0; vocabulary.sought.len()];
        for &(slot, _) in texts.iter().flat_map(|text| &text.counts) {
            holders[slot] += 1.0;
        }
        let total = texts.iter().filter(|text| text.length > 0.0).count().max(1) as f32;
        let rarity = holders.iter().map(|held| ((total - held + 0.5) / (held + 0.5)).ln_1p()).collect();
        let mean_length = (texts.iter().map(|text| text.length).sum::<f32>() / total).max(1.0);
        Self { texts, rarity, holders, mean_length }
    }

    /// Each text's score, given how much each slot counts.
    pub fn scores(&self, weights: &[f32]) -> Vec<f32> {
        let worth = self.worth(weights);
        self.texts.iter().map(|text| score(text, &worth, self.mean_length)).collect()
    }

    /// By slot: weight times rarity.
    pub fn worth(&self, weights: &[f32]) -> Vec<f32> {
        weights.iter().zip(&self.rarity).map(|(weight, rarity)| weight * rarity).collect()
    }
}

pub fn score(text: &Matches, worth: &[f32], usual_length: f32) -> f32 {
    let stretch = 1.0 - LENGTH_PENALTY + LENGTH_PENALTY * text.length / usual_length;
    text.counts.iter().map(|&(slot, count)| worth[slot] * saturated(count / stretch)).sum()
}

/// Rises from 0 towards 1.
pub fn saturated(count: f32) -> f32 {
    count / (count + SATURATION)
}
