//! A ranking as other features take it: entries and definitions, with nothing made ready to print.

use super::task::Task;
use super::{Index, MAX_TEXT_BYTES, judge, ranking, too_long};
use crate::base::error::Result;
use crate::index::{Codebase, Entry};
use crate::lang::Definition;

/// How many files, and how many definitions besides those that are named.
const KEPT: usize = 50;

/// Each list has the best first. Scores are log-odds: a gap of 3 is about twenty times less likely.
pub struct Ranked<'a> {
    /// Whether the text describes anything here. Chatter has a ranking too, which means nothing.
    pub matches_well: bool,
    pub definitions: Vec<RankedDefinition<'a>>,
    pub files: Vec<RankedFile<'a>>,
    task: Task,
    /// What each of the task's words is worth here.
    worth: Vec<f32>,
}

impl Ranked<'_> {
    /// How much of the task a line of text has, in words that are rare in the repository.
    pub fn worth_of(&self, line: &str) -> f32 {
        self.task.words.matches_in(line).counts.iter().map(|&(slot, _)| self.worth[slot]).sum()
    }
}

pub struct RankedDefinition<'a> {
    pub entry: &'a Entry,
    pub definition: Definition,
    pub score: f32,
    /// Whether the task names it. An ordinary word is not a name just because something is called that.
    pub is_named: bool,
}

pub struct RankedFile<'a> {
    pub entry: &'a Entry,
    pub score: f32,
    /// The line that matches best.
    pub line: Option<u32>,
}

/// Ranks the files and definitions for a task. A text with no words matches nothing.
pub fn rank<'a>(codebase: &'a Codebase<'a>, text: &str) -> Result<Ranked<'a>> {
    if text.len() > MAX_TEXT_BYTES {
        return Err(too_long());
    }
    let ranking = ranking(&Index::open(codebase), text);
    let (e, named) = (&ranking.evidence, judge::named(&ranking.evidence));
    let definition = |(_, &place): (usize, &usize)| {
        let candidate = &e.definitions.candidates[place];
        RankedDefinition {
            entry: e.files[candidate.file],
            definition: candidate.definition.clone(),
            score: ranking.definitions.totals[place],
            is_named: named.contains(&place),
        }
    };
    let file = |&file: &usize| RankedFile {
        entry: e.files[file],
        score: ranking.files.totals[file],
        line: e.reading(file).and_then(|reading| reading.line),
    };
    let definitions = ranking.definitions.order.iter().enumerate();
    Ok(Ranked {
        matches_well: judge::matches_well(&ranking, &named),
        definitions: definitions
            .filter(|(nth, place)| *nth < KEPT || named.contains(place))
            .map(definition)
            .collect(),
        files: ranking.files.order.iter().take(KEPT).map(file).collect(),
        worth: e.content.worth(&e.task.words.opening_weights()),
        task: ranking.evidence.task,
    })
}
