//! Adds the signals up, a stage at a time. What leads after one stage decides what the next looks at.

use rayon::prelude::*;

use super::evidence::Evidence;
use super::signals::Column;
use super::weights::{self, Signal};
use super::{judge, shortlist};
use crate::index::Codebase;

pub struct Ranking<'a> {
    pub evidence: Evidence<'a>,
    pub files: Scores,
    pub definitions: Scores,
}

/// The scores of every file, or of every candidate definition.
#[derive(Default)]
pub struct Scores {
    /// Those that match, the best first. Ties stay in the order of their places.
    pub order: Vec<usize>,
    pub totals: Column,
    columns: Vec<(&'static Signal, Column)>,
}

impl<'a> Ranking<'a> {
    /// Ranks the files from the index and history, and opens none.
    pub fn first(evidence: Evidence<'a>) -> Self {
        let mut files = Scores::default();
        files.add(weights::INDEXED_FILES, &evidence);
        files.order = best_first(evidence.matching_files(), &files.totals);
        Self { evidence, files, definitions: Scores::default() }
    }

    /// Reads the leading files, ranks their definitions, and spreads evidence from the best of both.
    pub fn refined(self, codebase: &Codebase<'_>) -> Self {
        let Self { evidence: mut e, mut files, mut definitions } = self;
        shortlist::read(codebase, &mut e, &files.order);
        rayon::join(|| files.add(weights::READ_FILES, &e), || definitions.add(weights::READ_DEFINITIONS, &e));

        e.file_gaps = files.gaps();
        let mut so_far = Scores { totals: definitions.totals.clone(), ..Scores::default() };
        so_far.add(weights::FILE_OF_DEFINITION, &e);
        e.leaders = shortlist::leaders(codebase, &e, &files.totals, &so_far.totals);
        rayon::join(
            || files.add(weights::LINKED_FILES, &e),
            || definitions.add(weights::LINKED_DEFINITIONS, &e),
        );

        e.file_gaps = files.gaps();
        definitions.add(weights::FILE_OF_DEFINITION, &e);
        files.order = best_first(e.matching_files(), &files.totals);
        let candidates = &e.definitions.candidates;
        let is_tied = |&place: &usize| {
            let calls_for =
                |leader: &shortlist::Leader| candidates[leader.place].uses(candidates[place].name);
            candidates[place].matches() || e.leaders.definitions.iter().any(calls_for)
        };
        definitions.promote(&judge::called_exactly(&e));
        definitions.order = best_first((0..candidates.len()).filter(is_tied).collect(), &definitions.totals);
        Self { evidence: e, files, definitions }
    }
}

impl Scores {
    fn add(&mut self, signals: &'static [Signal], evidence: &Evidence<'_>) {
        let columns: Vec<_> = signals.par_iter().map(|signal| (signal, (signal.values)(evidence))).collect();
        for (signal, column) in &columns {
            self.totals.resize(column.len(), 0.0);
            self.totals.iter_mut().zip(column).for_each(|(total, value)| *total += signal.weight * value);
        }
        self.columns.extend(columns);
    }

    /// Raises some scores alike, until the least of them is above all others.
    fn promote(&mut self, places: &[usize]) {
        let others = self.totals.iter().enumerate().filter(|(place, _)| !places.contains(place));
        let best = others.map(|(_, total)| *total).fold(f32::MIN, f32::max);
        let least = places.iter().map(|&place| self.totals[place]).fold(f32::MAX, f32::min);
        if least <= best {
            places.iter().for_each(|&place| self.totals[place] += best - least + 1.0);
        }
    }

    fn gaps(&self) -> Column {
        let best = self.order.iter().map(|&place| self.totals[place]).fold(f32::MIN, f32::max);
        self.totals.iter().map(|total| total - best).collect()
    }

    /// Each signal and its value for one file or definition.
    pub fn signals(&self, place: usize) -> impl Iterator<Item = (&'static Signal, f32)> {
        self.columns.iter().map(move |(signal, column)| (*signal, column[place]))
    }
}

pub fn best_first(mut places: Vec<usize>, scores: &[f32]) -> Vec<usize> {
    places.sort_unstable_by(|&a, &b| scores[b].total_cmp(&scores[a]).then(a.cmp(&b)));
    places
}
