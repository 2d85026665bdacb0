//! Ranks the files and the definitions that a task needs, with no model and no network.
//!
//! A `task` is text made into terms. Every file is scored from the inverted `index`, its path and its
//! `history`. The likeliest are read closely, which scores their definitions too. Evidence then spreads
//! from the leaders along calls, imports, inheritance and shared commits. `rank` runs these stages,
//! each a sum of `signals` with its `weights`.
//!
//! [`find`] and [`find_symbols`] give answers to print. [`rank`] gives the same ranking to other features.

mod bag;
mod bm25;
mod companions;
mod describe;
mod evidence;
mod history;
mod hits;
mod index;
mod judge;
mod lexicon;
mod maps;
mod mentions;
mod rank;
mod ranked;
mod reading;
mod shortlist;
mod signals;
mod task;
mod terms;
mod tested_by;
mod weights;

pub use companions::companions;
use describe::Describer;
use evidence::Evidence;
pub use hits::Hits;
use hits::{Searched, SymbolHit};
pub use index::Index;
#[cfg(any(test, feature = "fuzz"))]
pub use index::fuzz;
use rank::Ranking;
pub use ranked::{Ranked, RankedDefinition, rank};
use rayon::prelude::*;
use task::Task;

use crate::base::error::{Error, Result};
use crate::base::text;
use crate::index::Codebase;
use crate::maps::model::Model;

pub const DEFAULT_LIMIT: usize = 5;
pub const MAX_TEXT_BYTES: usize = 2 << 20;

/// How many of the task's words an answer repeats.
const ECHOED_WORDS: usize = 12;
/// How many files `--symbols --explain` lists beside the definitions.
const EXPLAINED_FILES: usize = 100;

#[derive(Clone, Copy, Debug)]
pub struct Query<'a> {
    /// A few words or a whole report. Its first line counts most.
    pub text: &'a str,
    pub limit: usize,
    /// Whether to use nothing but the checked-in maps.
    pub maps_only: bool,
    /// Whether each hit carries the value of every signal.
    pub explain: bool,
}

impl<'a> Query<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, limit: DEFAULT_LIMIT, maps_only: false, explain: false }
    }

    /// Refuses a text that is too long or has no words. [`find`] does this too.
    pub fn check(&self) -> Result<()> {
        if self.text.len() > MAX_TEXT_BYTES {
            return Err(too_long());
        }
        if terms::words(&terms::normal(self.text)).all(|(_, word)| terms::spellings(word).is_empty()) {
            return Err(Error::new("there are no words to search for")
                .with_help("describe the task, as in `pimap find \"retry failed uploads\"`"));
        }
        Ok(())
    }
}

pub fn too_long() -> Error {
    Error::new(format!("the text to search for is longer than {} MiB", MAX_TEXT_BYTES >> 20))
        .with_help("keep the title, the description and the stack trace, and leave out the rest")
}

pub fn find(codebase: &Codebase<'_>, query: &Query<'_>) -> Result<Hits> {
    query.check()?;
    if query.maps_only {
        return find_in_maps(codebase, query);
    }
    let ranking = ranking(&Index::open(codebase), query.text);
    let (describer, model) = (Describer::new(codebase, query, &ranking), Model::of(codebase));
    let hit = |&file: &usize| {
        let entry = ranking.evidence.files[file];
        describer.read(file, model.summary(entry, &model.facts(entry)))
    };
    Ok(answer(&describer, "file", ranking.files.order.par_iter().take(query.limit).map(hit).collect()))
}

/// Ranks definitions in place of files. Maps hold too little for this, so `maps_only` does not apply.
pub fn find_symbols(codebase: &Codebase<'_>, query: &Query<'_>) -> Result<Hits<SymbolHit>> {
    query.check()?;
    let ranking = ranking(&Index::open(codebase), query.text);
    let (describer, named) = (Describer::new(codebase, query, &ranking), judge::named(&ranking.evidence));
    let best = ranking.definitions.order.iter().take(query.limit);
    let hits = best.map(|place| describer.definition(*place, named.contains(place))).collect();
    let files = ranking.files.order.iter().take(if query.explain { EXPLAINED_FILES } else { 0 });
    Ok(Hits {
        files: files.map(|&file| describer.explained(file)).collect(),
        ..answer(&describer, "definition", hits)
    })
}

fn find_in_maps(codebase: &Codebase<'_>, query: &Query<'_>) -> Result<Hits> {
    let mapped = maps::read(codebase)?;
    let index =
        Index::in_memory(codebase, mapped.par_iter().map(|file| (file.entry, file.document())).collect());
    let ranking = Ranking::first(Evidence::new(&index, Task::new(query.text), true));
    let describer = Describer::new(codebase, query, &ranking);
    let hits =
        ranking.files.order.iter().take(query.limit).map(|&file| describer.mapped(file, &mapped[file]));
    Ok(answer(&describer, "file", hits.collect()))
}

fn ranking<'a>(index: &Index<'a>, text: &str) -> Ranking<'a> {
    Ranking::first(Evidence::new(index, Task::new(text), false)).refined(index.codebase)
}

fn answer<H>(describer: &Describer<'_>, noun: &'static str, hits: Vec<H>) -> Hits<H> {
    let evidence = &describer.ranking.evidence;
    let words = terms::words(&evidence.task.title).take(ECHOED_WORDS).map(|(_, word)| word.to_owned());
    let searched = Searched {
        words: words.collect(),
        files: evidence.files.len(),
        commits: evidence.changes.len(),
        maps_only: describer.query.maps_only,
        matches_well: judge::matches_well(describer.ranking, &judge::named(evidence)),
        noun,
    };
    let missing = describer.codebase.missing().len();
    let note =
        format!("this clone lacks the content of {}, searched by name only", text::count(missing, "file"));
    Hits { hits, files: Vec::new(), searched, notes: (missing > 0).then_some(note).into_iter().collect() }
}
