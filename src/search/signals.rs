//! The signals: each gives every file a value from 0 to 1.

use rustc_hash::FxHashMap;

use super::bm25::Field;
use super::evidence::{Evidence, Kind};
use super::reading::{Phrase, Reading};
use super::task::Matches;

/// One value a file.
pub type Column = Vec<f32>;

/// How many of the most alike commits say what kind of file a task needs.
const SIMILAR_COMMITS: usize = 30;
/// A similar commit this far back counts half.
const HALF_VOTE_AGE: f32 = 200.0;
/// A commit this far back is half as late as the last one.
const HALF_LATE_AGE: f32 = 3.0;
/// A task of this many distinct words is half way from a search to a report.
const REPORT_WORDS: f32 = 40.0;

pub fn content(e: &Evidence<'_>) -> Column {
    scaled(e.content.scores(&e.task.words.opening_weights()))
}

pub fn content_title(e: &Evidence<'_>) -> Column {
    for_title(e, &e.content)
}

pub fn symbols(e: &Evidence<'_>) -> Column {
    for_title(e, &e.symbols)
}

pub fn about(e: &Evidence<'_>) -> Column {
    for_task(e, &e.about)
}

pub fn file_name(e: &Evidence<'_>) -> Column {
    for_task(e, &e.stems)
}

/// How much of a file's name the task has, in words that are rare in the repository.
pub fn rare_name(e: &Evidence<'_>) -> Column {
    let worth = e.content.worth(&e.task.words.weights());
    let value = |name: &Matches| {
        let share = name.counts.len() as f32 / name.length.max(1.0);
        levelled(share * name.counts.iter().map(|&(slot, _)| worth[slot]).sum::<f32>(), 2.0)
    };
    e.stems.texts.iter().map(value).collect()
}

/// Whether a file's path is just what a short task says, as `models/user.rb` is for "user model".
pub fn spelled_out(e: &Evidence<'_>) -> Column {
    let is_known = |slot: usize| e.content.holders[slot] + e.stems.holders[slot] + e.dirs.holders[slot] > 0.0;
    let mut weights = e.task.words.title_weights();
    weights.iter_mut().enumerate().filter(|(slot, _)| !is_known(*slot)).for_each(|(_, weight)| *weight = 0.0);
    let total = weights.iter().sum::<f32>().max(f32::MIN_POSITIVE);
    let value = |(name, dirs): (&Matches, &Matches)| {
        let in_title = name.counts.iter().filter(|&&(slot, _)| weights[slot] > 0.0).count() as f32;
        let path = Matches::new(0.0, [&name.counts[..], &dirs.counts].concat());
        let said = path.counts.iter().map(|&(slot, _)| weights[slot]).sum::<f32>() / total;
        in_title / name.length.max(1.0) * said * said
    };
    e.stems.texts.iter().zip(&e.dirs.texts).map(value).collect()
}

pub fn directory(e: &Evidence<'_>) -> Column {
    for_task(e, &e.dirs)
}

/// A name in the title points at the files that define it, the more surely the fewer they are.
pub fn defines(e: &Evidence<'_>) -> Column {
    let weights = e.task.names.title_weights();
    let worth = |&(slot, _): &(usize, f32)| weights[slot] / e.names.holders[slot].sqrt();
    e.names.texts.iter().map(|text| levelled(text.counts.iter().map(worth).sum(), 0.4)).collect()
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

/// The fault is often one import away from where it shows.
pub fn imported(e: &Evidence<'_>) -> Column {
    let mut votes = vec![0.0; e.files.len()];
    for leader in &e.leaders {
        let vote = leader.standing / (leader.imports.len() as f32).sqrt();
        leader.imports.iter().for_each(|&file| votes[file] += vote);
    }
    votes.into_iter().map(|votes| levelled(votes, 0.5)).collect()
}

pub fn messages(e: &Evidence<'_>) -> Column {
    scaled(e.messages.scores(&e.task.words.opening_weights()))
}

pub fn messages_title(e: &Evidence<'_>) -> Column {
    for_title(e, &e.messages)
}

/// Of the commits that changed a file, the one most like the task.
pub fn best_commit(e: &Evidence<'_>) -> Column {
    let mut best = vec![0.0; e.files.len()];
    for (change, score) in e.changes.iter().zip(e.commits.scores(&e.task.words.opening_weights())) {
        let score = score / (change.files.len() as f32).powf(0.2);
        change.files.iter().for_each(|&file| best[file] = score.max(best[file]));
    }
    scaled(best)
}

/// Commits vote for the files they changed, the alike and the recent ones most.
pub fn similar_commits(e: &Evidence<'_>) -> Column {
    let scores = e.commits.scores(&e.task.words.opening_weights());
    let vote = |age: usize| {
        scores[age].powi(3) / (1.0 + age as f32 / HALF_VOTE_AGE) / e.changes[age].files.len() as f32
    };
    scaled(votes(e, vote).map(f32::sqrt).collect())
}

pub fn changed_lately(e: &Evidence<'_>) -> Column {
    let vote = |age: usize| 1.0 / (1.0 + (age as f32 / HALF_LATE_AGE).powi(2));
    scaled(votes(e, vote).map(f32::ln_1p).collect())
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

/// Whether commits with titles like the task's changed source, or only tests, docs and so on.
pub fn usual_kind(e: &Evidence<'_>) -> Column {
    let mut ranked: Vec<_> = e.changes.iter().zip(e.commits.scores(&e.task.words.title_weights())).collect();
    ranked.retain(|(_, score)| *score > 0.0);
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
    let (mut votes, mut total) = (FxHashMap::<Kind, f32>::default(), 0.0);
    for (change, score) in ranked.into_iter().take(SIMILAR_COMMITS) {
        let has_source = change.files.iter().any(|&file| e.kinds[file] == Kind::Source);
        for &file in &change.files {
            let kind = if has_source { Kind::Source } else { e.kinds[file] };
            *votes.entry(kind).or_default() += score * score / change.files.len() as f32;
        }
        total += score * score;
    }
    e.kinds.iter().map(|kind| votes.get(kind).map_or(0.0, |votes| votes / total)).collect()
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

/// A file that is always changing has a commit to match any task.
pub fn is_busy(e: &Evidence<'_>) -> Column {
    scaled(votes(e, |_| 1.0).map(f32::ln_1p).collect())
}

/// A long report is nearly always about the source, however well the docs and tests match it.
pub fn source_for_report(e: &Evidence<'_>) -> Column {
    let words = e.task.words.sought.len() as f32;
    of_kind(e, Kind::Source, levelled(words, REPORT_WORDS))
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

/// By file: the sum of its commits' votes. A commit is given by how many came after it.
fn votes(e: &Evidence<'_>, vote: impl Fn(usize) -> f32) -> impl Iterator<Item = f32> {
    let mut totals = vec![0.0; e.files.len()];
    for (age, change) in e.changes.iter().enumerate() {
        let vote = vote(age);
        change.files.iter().for_each(|&file| totals[file] += vote);
    }
    totals.into_iter()
}

/// Each phrase is shared out among the files that have it.
fn phrases(e: &Evidence<'_>, of: fn(&Reading) -> &[Phrase]) -> Column {
    let mut holders: FxHashMap<Phrase, f32> = FxHashMap::default();
    for &phrase in e.readings.iter().flat_map(of) {
        *holders.entry(phrase).or_default() += 1.0;
    }
    let totals = e.readings.iter().map(|it| of(it).iter().map(|phrase| holders[phrase].recip()).sum());
    totals.map(|total: f32| levelled(total, 2.0)).collect()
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

/// Rises from 0 towards 1, and is half way there at `half`.
fn levelled(value: f32, half: f32) -> f32 {
    value / (value + half)
}
