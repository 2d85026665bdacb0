//! The signals: each gives every file a value from 0 to 1.

use rustc_hash::FxHashMap;

use super::bm25::Field;
use super::evidence::{Evidence, Kind};
use super::reading::{Phrase, Reading};

/// One value a file.
pub type Column = Vec<f32>;

/// How many of the most alike commits speak for their files.
const SIMILAR_COMMITS: usize = 30;
/// A commit this far back counts about a third as much as the last one.
const RECENT_COMMITS: f32 = 100.0;
/// A task of this many distinct words is half way from a search to a report.
const REPORT_WORDS: f32 = 40.0;

pub fn content(e: &Evidence<'_>) -> Column {
    for_task(e, &e.content)
}

pub fn content_title(e: &Evidence<'_>) -> Column {
    for_title(e, &e.content)
}

pub fn symbols(e: &Evidence<'_>) -> Column {
    for_task(e, &e.symbols)
}

pub fn symbols_title(e: &Evidence<'_>) -> Column {
    for_title(e, &e.symbols)
}

pub fn about(e: &Evidence<'_>) -> Column {
    for_task(e, &e.about)
}

pub fn file_name(e: &Evidence<'_>) -> Column {
    for_task(e, &e.stems)
}

pub fn directory(e: &Evidence<'_>) -> Column {
    for_task(e, &e.dirs)
}

pub fn defines(e: &Evidence<'_>) -> Column {
    defined(e, &e.task.names.weights())
}

pub fn defines_title(e: &Evidence<'_>) -> Column {
    defined(e, &e.task.names.title_weights())
}

pub fn path_named(e: &Evidence<'_>) -> Column {
    e.mentions.paths.clone()
}

pub fn module_named(e: &Evidence<'_>) -> Column {
    e.mentions.modules.clone()
}

pub fn stack_frame(e: &Evidence<'_>) -> Column {
    e.mentions.frames.clone()
}

pub fn messages(e: &Evidence<'_>) -> Column {
    for_task(e, &e.messages)
}

/// The commits whose messages are most like the task vote for the files they changed.
pub fn similar_commits(e: &Evidence<'_>) -> Column {
    let scores = e.commits.scores(&e.task.words.weights());
    let mut ranked: Vec<_> = e.changes.iter().zip(scores).collect();
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
    let mut votes = vec![0.0; e.files.len()];
    for (change, score) in ranked.into_iter().take(SIMILAR_COMMITS) {
        for &file in &change.files {
            votes[file] += score.powi(4) / (change.files.len() as f32).sqrt();
        }
    }
    scaled(votes.into_iter().map(f32::sqrt).collect())
}

pub fn changed_often(e: &Evidence<'_>) -> Column {
    activity(e, |_| 1.0)
}

pub fn changed_lately(e: &Evidence<'_>) -> Column {
    activity(e, |age| (-age / RECENT_COMMITS).exp())
}

pub fn length(e: &Evidence<'_>) -> Column {
    scaled(e.content.texts.iter().map(|text| text.length.ln_1p()).collect())
}

pub fn passage(e: &Evidence<'_>) -> Column {
    scaled(e.readings.iter().map(|reading| reading.passage).collect())
}

pub fn definition(e: &Evidence<'_>) -> Column {
    let best = |reading: &Reading| reading.definitions.first().map_or(reading.passage, |(_, score)| *score);
    scaled(e.readings.iter().map(best).collect())
}

pub fn word_pairs(e: &Evidence<'_>) -> Column {
    phrases(e, |reading| &reading.pairs)
}

pub fn quotes(e: &Evidence<'_>) -> Column {
    phrases(e, |reading| &reading.quotes)
}

pub fn is_test(e: &Evidence<'_>) -> Column {
    of_kind(e, Kind::Test, 1.0)
}

pub fn is_docs(e: &Evidence<'_>) -> Column {
    of_kind(e, Kind::Docs, 1.0)
}

pub fn is_config(e: &Evidence<'_>) -> Column {
    of_kind(e, Kind::Config, 1.0)
}

pub fn is_aside(e: &Evidence<'_>) -> Column {
    of_kind(e, Kind::Aside, 1.0)
}

pub fn is_data(e: &Evidence<'_>) -> Column {
    of_kind(e, Kind::Data, 1.0)
}

pub fn is_generated(e: &Evidence<'_>) -> Column {
    of_kind(e, Kind::Generated, 1.0)
}

/// A long report is nearly always about the source, however well the docs and tests match it.
pub fn source_for_report(e: &Evidence<'_>) -> Column {
    let words = e.task.words.sought.len() as f32;
    of_kind(e, Kind::Source, words / (words + REPORT_WORDS))
}

pub fn tests_wanted(e: &Evidence<'_>) -> Column {
    wanted(e, Kind::Test, "test flaky coverage e2e testsuite")
}

pub fn docs_wanted(e: &Evidence<'_>) -> Column {
    wanted(e, Kind::Docs, "doc documentation readme guide tutorial changelog faq typo")
}

pub fn config_wanted(e: &Evidence<'_>) -> Column {
    wanted(e, Kind::Config, "ci workflow bump upgrade deps dependency manifest config configuration settings")
}

fn for_task(e: &Evidence<'_>, field: &Field) -> Column {
    scaled(field.scores(&e.task.words.weights()))
}

fn for_title(e: &Evidence<'_>, field: &Field) -> Column {
    scaled(field.scores(&e.task.words.title_weights()))
}

/// A name points at the files that define it, the more surely the fewer they are.
fn defined(e: &Evidence<'_>, weights: &[f32]) -> Column {
    let worth = |&(slot, _): &(usize, f32)| weights[slot] / e.names.holders[slot].sqrt();
    let totals = e.names.texts.iter().map(|text| text.counts.iter().map(worth).sum());
    totals.map(|total: f32| total / (total + 1.0)).collect()
}

fn activity(e: &Evidence<'_>, worth_at_age: fn(f32) -> f32) -> Column {
    let mut totals = vec![0.0; e.files.len()];
    for (age, change) in e.changes.iter().enumerate() {
        let worth = worth_at_age(age as f32);
        change.files.iter().for_each(|&file| totals[file] += worth);
    }
    scaled(totals.into_iter().map(f32::ln_1p).collect())
}

/// Each phrase is shared out among the files that have it.
fn phrases(e: &Evidence<'_>, of: fn(&Reading) -> &[Phrase]) -> Column {
    let mut holders: FxHashMap<Phrase, f32> = FxHashMap::default();
    for &phrase in e.readings.iter().flat_map(of) {
        *holders.entry(phrase).or_default() += 1.0;
    }
    let totals = e.readings.iter().map(|it| of(it).iter().map(|phrase| holders[phrase].recip()).sum());
    totals.map(|total: f32| total / (total + 2.0)).collect()
}

fn of_kind(e: &Evidence<'_>, kind: Kind, value: f32) -> Column {
    e.kinds.iter().map(|&it| if it == kind { value } else { 0.0 }).collect()
}

fn wanted(e: &Evidence<'_>, kind: Kind, words: &str) -> Column {
    of_kind(e, kind, f32::from(e.task.is_about(words)))
}

/// As shares of the highest.
fn scaled(values: Column) -> Column {
    let highest = values.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
    values.into_iter().map(|value| value / highest).collect()
}
