//! All that is known of every file in the light of one task. The signals are read from it.

use rayon::prelude::*;

use super::bm25::Field;
use super::history::Change;
use super::index::Document;
use super::mentions::{self, Mentions};
use super::reading::Reading;
use super::task::{Matches, Task};
use super::terms;
use crate::model::{Area, Class, Entry, Layout, Rule};

/// Each list and field is by file, unless it says otherwise.
pub struct Evidence<'a> {
    pub task: &'a Task<'a>,
    pub files: Vec<&'a Entry>,
    pub kinds: Vec<Kind>,
    pub content: Field,
    pub symbols: Field,
    pub about: Field,
    pub names: Field,
    pub stems: Field,
    pub dirs: Field,
    pub mentions: Mentions,
    /// Past commits, newest first.
    pub changes: Vec<Change>,
    /// The messages of `changes`.
    pub commits: Field,
    /// The messages of all the commits that changed a file, as one text.
    pub messages: Field,
    /// Empty but for the likeliest files.
    pub readings: Vec<Reading>,
}

/// What sort of task a file usually serves.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Source,
    Test,
    Docs,
    Config,
    /// Examples, benchmarks and scripts.
    Aside,
    /// Fixtures, translations, others' code and what is not text.
    Data,
    Generated,
}

/// What a file's document shares with a task.
pub struct Overlap {
    fields: [Matches; 4],
    generated: bool,
}

impl Overlap {
    pub fn new(task: &Task<'_>, document: &Document) -> Self {
        let [content, symbols, about] =
            [&document.content, &document.symbols, &document.about].map(|bag| task.words.matches(bag));
        Self {
            fields: [content, symbols, about, task.names.matches(&document.names)],
            generated: document.generated,
        }
    }
}

impl<'a> Evidence<'a> {
    pub fn new(
        task: &'a Task<'a>,
        layout: &Layout,
        files: Vec<&'a Entry>,
        mut overlaps: Vec<Overlap>,
        changes: Vec<Change>,
    ) -> Self {
        let kinds =
            files.iter().zip(&overlaps).map(|(entry, overlap)| kind(layout, entry, overlap)).collect();
        let [content, symbols, about, names] = [0, 1, 2, 3].map(|field| {
            overlaps.iter_mut().map(|overlap| std::mem::take(&mut overlap.fields[field])).collect()
        });
        let words = |texts| Field::new(&task.words, texts);
        let (stems, dirs) = files.par_iter().map(|entry| path_matches(task, entry)).unzip();
        Self {
            task,
            kinds,
            content: words(content),
            symbols: words(symbols),
            about: words(about),
            names: Field::new(&task.names, names),
            stems: words(stems),
            dirs: words(dirs),
            mentions: mentions::find(task.text, &files),
            commits: words(changes.iter().map(|change| change.message.clone()).collect()),
            messages: words(messages_by_file(&changes, files.len())),
            readings: files.iter().map(|_| Reading::default()).collect(),
            changes,
            files,
        }
    }

    /// Whether anything ties a file to the task.
    pub fn matches(&self, file: usize) -> bool {
        let fields = [&self.content, &self.stems, &self.dirs, &self.messages];
        fields.iter().any(|field| !field.texts[file].counts.is_empty())
    }
}

fn kind(layout: &Layout, entry: &Entry, overlap: &Overlap) -> Kind {
    let dir = layout.dir(entry.path().dir_str()).unwrap_or(layout.root());
    let fold = dir.fold.as_ref().map(|fold| fold.rule);
    match (entry.class, dir.area) {
        _ if entry.generated || overlap.generated => Kind::Generated,
        _ if overlap.fields[0].length == 0.0 => Kind::Data,
        _ if matches!(fold, Some(Rule::Fixtures | Rule::Locales | Rule::Vendored)) => Kind::Data,
        (Class::Test, _) => Kind::Test,
        (_, Area::Tests) => Kind::Data,
        (Class::Document, _) => Kind::Docs,
        (Class::Source, Area::Source) => Kind::Source,
        (Class::Source, _) | (_, Area::Examples | Area::Benchmarks | Area::Docs) => Kind::Aside,
        (Class::Manifest | Class::Other, _) => Kind::Config,
    }
}

/// The matches in a file's name and in its directories. `mod.rs` and its like take their directory's name.
fn path_matches(task: &Task<'_>, entry: &Entry) -> (Matches, Matches) {
    let matches = |text: &str| {
        let terms = terms::of(text);
        let found = terms.iter().filter_map(|&term| Some((task.words.slot(term)?, 1.0)));
        Matches::new(terms.len() as f32, found.collect())
    };
    let path = entry.path();
    let dir_name = path.components().rev().nth(1).filter(|_| stands_for_directory(entry));
    (matches(dir_name.unwrap_or(path.stem())), matches(path.dir_str()))
}

pub fn stands_for_directory(entry: &Entry) -> bool {
    matches!(entry.path().stem(), "__init__" | "mod" | "index" | "tests")
}

fn messages_by_file(changes: &[Change], files: usize) -> Vec<Matches> {
    let mut texts = vec![Matches::default(); files];
    for change in changes {
        let share = (change.files.len() as f32).sqrt().recip();
        for &file in &change.files {
            texts[file].length += share * change.message.length;
            texts[file]
                .counts
                .extend(change.message.counts.iter().map(|&(slot, count)| (slot, share * count)));
        }
    }
    texts.into_iter().map(|text| Matches::new(text.length, text.counts)).collect()
}
