//! A close reading of the likeliest files: where the task's words stand together, and in which definition.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use super::bm25::{self, saturated};
use super::task::{Matches, Task, member_name};
use super::terms::{self, Sieve, Term};
use crate::lang::{Definition, SymbolKind};

const PASSAGE_WORDS: usize = 100;
/// About as many words as a signature and the first sentence of its documentation have.
const HEAD_WORDS: usize = 30;
/// So many words in a row are seldom shared by chance.
const QUOTE_WORDS: usize = 4;

pub struct Reading {
    pub file: usize,
    /// The score of the best passage.
    pub passage: f32,
    /// The line that matches best.
    pub line: Option<u32>,
    pub phrases: Phrases,
    /// The files that it imports or links to.
    pub imports: Vec<usize>,
}

/// A definition in a file that was read. Its text leaves out the definitions inside it.
pub struct Candidate {
    pub file: usize,
    pub definition: Definition,
    /// Its name to the letter, its parent's, and the two together.
    pub name: Term,
    pub parent: Option<Term>,
    pub member: Option<Term>,
    pub body: Matches,
    /// The first words of the body.
    pub head: Matches,
    pub name_words: Matches,
    pub parent_words: Matches,
    pub phrases: Phrases,
    /// The names that it calls or reaches for, to the letter and each once.
    pub uses: Vec<Term>,
}

/// The task's phrases that a text has too, each once.
#[derive(Default)]
pub struct Phrases {
    pub pairs: Vec<Phrase>,
    /// Longer runs, such as an error message.
    pub quotes: Vec<Phrase>,
}

/// A hash of some words in a row.
pub type Phrase = u64;

pub struct Reader<'a> {
    task: &'a Task,
    /// What each of the task's words is worth.
    worth: Vec<f32>,
    sieve: Sieve,
    pairs: FxHashSet<Phrase>,
    quotes: FxHashSet<Phrase>,
}

/// A text as a row of words. Each list is in the order of the words' places.
#[derive(Default)]
struct Words {
    /// The term of each word, or 0 where it cannot be one of the task's.
    wholes: Vec<Term>,
    /// Each of the task's terms in it: the word's place, and the slot.
    found: Vec<(usize, usize)>,
    /// Each word that looks like the use of a name: its place, and the name.
    uses: Vec<(usize, Term)>,
    /// For each line, how many words come before it.
    line_starts: Vec<usize>,
}

impl<'a> Reader<'a> {
    pub fn new(task: &'a Task, worth: Vec<f32>) -> Self {
        let derived = task.words.sought.iter().filter(|it| it.is_derived).map(|it| it.spelling.as_str());
        let said: FxHashSet<&str> = terms::words(&task.text).map(|(_, word)| word).chain(derived).collect();
        let sieve = Sieve::new(said.into_iter());
        let words = Words::new(&task.text, task, &sieve);
        let is_sought = |&term: &Term| task.words.slot(term).is_some();
        let pairs = words.wholes.windows(2).filter(|pair| pair.iter().all(is_sought));
        let quotes = words.wholes.windows(QUOTE_WORDS).filter(|run| run.iter().any(is_sought));
        Self { task, worth, sieve, pairs: pairs.map(phrase).collect(), quotes: quotes.map(phrase).collect() }
    }

    pub fn read(
        &self,
        file: usize,
        text: &str,
        mut definitions: Vec<Definition>,
    ) -> (Reading, Vec<Candidate>) {
        definitions.retain(|definition| definition.kind != SymbolKind::Reexport);
        let words = Words::new(&terms::normal(text), self.task, &self.sieve);
        let owners = words.owners(&definitions);
        let starts: Vec<usize> = definitions.iter().map(|it| words.start_of(it.first_line)).collect();
        let mut candidates: Vec<Candidate> =
            definitions.into_iter().map(|it| self.candidate(file, it)).collect();
        owners.iter().flatten().for_each(|&owner| candidates[owner].body.length += 1.0);
        for &(place, slot) in &words.found {
            let Some(owner) = owners[place] else { continue };
            candidates[owner].body.counts.push((slot, 1.0));
            if place < starts[owner] + HEAD_WORDS {
                candidates[owner].head.counts.push((slot, 1.0));
            }
        }
        for &(place, name) in &words.uses {
            if let Some(owner) = owners[place].filter(|&owner| candidates[owner].name != name) {
                candidates[owner].uses.push(name);
            }
        }
        let phrases = self.share_phrases(&words, &owners, &mut candidates);
        candidates.iter_mut().for_each(Candidate::finish);
        let (passage, line) = self.best_passage(&words);
        (Reading { file, passage, line, phrases, imports: Vec::new() }, candidates)
    }

    fn candidate(&self, file: usize, definition: Definition) -> Candidate {
        let parent = definition.parent.as_deref();
        Candidate {
            file,
            name: terms::exact(&definition.name),
            parent: parent.map(terms::exact),
            member: parent.map(|parent| terms::exact(&member_name(parent, &definition.name))),
            body: Matches::default(),
            head: Matches::default(),
            name_words: self.task.words.matches_in(&definition.name),
            parent_words: self.task.words.matches_in(parent.unwrap_or_default()),
            phrases: Phrases::default(),
            uses: Vec::new(),
            definition,
        }
    }

    /// Gives each candidate the task's phrases that start in it, and returns those of the whole text.
    fn share_phrases(
        &self,
        words: &Words,
        owners: &[Option<usize>],
        candidates: &mut [Candidate],
    ) -> Phrases {
        let mut all = Phrases::default();
        for (place, pair) in shared(&words.wholes, 2, &self.pairs) {
            all.pairs.push(pair);
            if let Some(owner) = owners[place] {
                candidates[owner].phrases.pairs.push(pair);
            }
        }
        for (place, quote) in shared(&words.wholes, QUOTE_WORDS, &self.quotes) {
            all.quotes.push(quote);
            if let Some(owner) = owners[place] {
                candidates[owner].phrases.quotes.push(quote);
            }
        }
        all.finish();
        all
    }

    /// Slides a window over the text. Returns its best score, and the line that completes it.
    fn best_passage(&self, words: &Words) -> (f32, Option<u32>) {
        let mut counts = vec![0.0; self.worth.len()];
        let mut change = |slot: usize, by: f32| {
            counts[slot] += by;
            self.worth[slot] * (saturated(counts[slot]) - saturated(counts[slot] - by))
        };
        let (mut score, mut first, mut best, mut best_span) = (0.0, 0, 0.0, 0..0);
        for (last, &(place, slot)) in words.found.iter().enumerate() {
            score += change(slot, 1.0);
            while words.found[first].0 + PASSAGE_WORDS <= place {
                score += change(words.found[first].1, -1.0);
                first += 1;
            }
            if score > best {
                (best, best_span) = (score, first..last + 1);
            }
        }
        let by_worth = |a: &&(usize, usize), b: &&(usize, usize)| self.worth[a.1].total_cmp(&self.worth[b.1]);
        let rarest = words.found[best_span].iter().rev().max_by(by_worth);
        (best, rarest.map(|&(place, _)| words.line_of(place)))
    }
}

impl Candidate {
    /// Whether it has any of the task's words.
    pub fn matches(&self) -> bool {
        [&self.body, &self.name_words, &self.parent_words].iter().any(|text| !text.counts.is_empty())
    }

    pub fn uses(&self, name: Term) -> bool {
        self.uses.binary_search(&name).is_ok()
    }

    fn finish(&mut self) {
        self.head.length = self.body.length.min(HEAD_WORDS as f32);
        bm25::add_up(&mut self.body.counts);
        bm25::add_up(&mut self.head.counts);
        self.phrases.finish();
        each_once(&mut self.uses);
    }
}

impl Phrases {
    fn finish(&mut self) {
        each_once(&mut self.pairs);
        each_once(&mut self.quotes);
    }
}

impl Words {
    fn new(text: &str, task: &Task, sieve: &Sieve) -> Self {
        let mut words = Self::default();
        for line in text.split('\n') {
            words.line_starts.push(words.wholes.len());
            for (at, word) in terms::words(line).filter(|(_, word)| word.bytes().any(|byte| byte != b'_')) {
                let place = words.wholes.len();
                let note = |terms: &[Term]| {
                    let slots = terms.iter().filter_map(|&term| task.words.slot(term));
                    words.found.extend(slots.map(|slot| (place, slot)));
                    terms.first().copied()
                };
                let whole = if sieve.passes(word) { terms::with_terms(word, note) } else { None };
                words.wholes.push(whole.unwrap_or_default());
                if is_used(&line[..at], &line[at + word.len()..]) || terms::is_compound(word) {
                    words.uses.push((place, terms::exact(word)));
                }
            }
        }
        words
    }

    /// For each word, the innermost of `definitions` around it.
    fn owners(&self, definitions: &[Definition]) -> Vec<Option<usize>> {
        let span =
            |it: &Definition| self.start_of(it.first_line)..self.start_of(it.end_line.saturating_add(1));
        let mut spans: Vec<_> = definitions.iter().map(span).enumerate().collect();
        spans.sort_by_key(|(_, span)| (Reverse(span.len()), span.start));
        // Of many definitions on one line, the first takes it.
        spans.dedup_by(|a, b| a.1 == b.1);
        let mut owners = vec![None; self.wholes.len()];
        for (owner, span) in spans {
            owners.get_mut(span).unwrap_or_default().fill(Some(owner));
        }
        owners
    }

    fn start_of(&self, line: u32) -> usize {
        self.line_starts.get((line as usize).saturating_sub(1)).copied().unwrap_or(self.wholes.len())
    }

    fn line_of(&self, place: usize) -> u32 {
        self.line_starts.partition_point(|&start| start <= place) as u32
    }
}

/// Whether a simple word between these stands for a definition, and is not prose or a local variable.
fn is_used(before: &str, after: &str) -> bool {
    after.starts_with(['(', '{', '<']) || after.starts_with("::") || before.ends_with(['.', '>', ':', '@'])
}

/// The place of each run of `length` words that is `wanted`, and its phrase.
fn shared(
    words: &[Term],
    length: usize,
    wanted: &FxHashSet<Phrase>,
) -> impl Iterator<Item = (usize, Phrase)> {
    words.windows(length).map(phrase).enumerate().filter(|(_, phrase)| wanted.contains(phrase))
}

/// Terms are hashes already, so they need only be mixed in order.
fn phrase(words: &[Term]) -> Phrase {
    words.iter().fold(0, |hash: Phrase, &word| hash.rotate_left(17) ^ Phrase::from(word))
}

fn each_once<T: Ord>(list: &mut Vec<T>) {
    list.sort_unstable();
    list.dedup();
}
