//! An inverted index: for each term, the files that have it.
//!
//! A file's `document` is keyed by its blob ID and its path. Documents are stored in `segment`s, which
//! never change. Opening the index matches today's files to stored documents and puts the rest in a new
//! segment, so an edit costs one file, and a branch that was searched before costs nothing. `store`
//! keeps the segments few. No answer depends on how the documents are spread over them.

mod document;
mod segment;
mod store;

use std::sync::OnceLock;

pub use document::{ASPECTS, Aspect, Document, Profile, short_name};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
#[cfg(any(test, feature = "fuzz"))]
pub use segment::fuzz;
use segment::{MAX_DOCUMENTS, Segment};
use store::Stored;

use super::terms::{self, Term};
use crate::base::progress::Progress;
use crate::index::{Codebase, Entry};

/// The files that have a term, by their place in the index, and how often each has it.
pub type Postings = Vec<(usize, f32)>;

pub struct Index<'a> {
    pub(super) codebase: &'a Codebase<'a>,
    /// In path order. A file is known by its place here.
    pub(super) files: Vec<&'a Entry>,
    /// One for each of `files`.
    pub(super) profiles: Vec<Profile>,
    shelves: Vec<Shelf>,
}

/// A segment, and which of today's files each of its documents stands for.
struct Shelf {
    stored: Stored,
    files: Vec<Option<usize>>,
    /// What stands in for the segment once it is found damaged.
    replacement: OnceLock<Vec<Shelf>>,
}

impl<'a> Index<'a> {
    /// Indexes whatever the cache does not hold yet.
    pub fn open(codebase: &'a Codebase<'a>) -> Self {
        let (files, repo): (Vec<&Entry>, _) =
            (codebase.layout().entries().iter().collect(), codebase.source.repo);
        let keys = || files.par_iter().map(|entry| document::key(codebase, entry)).collect::<Vec<u64>>();
        let (keys, mut stored) = rayon::join(keys, || store::load(repo));
        let mut unplaced: FxHashMap<u64, usize> = keys.iter().copied().zip(0..).collect();
        store::tidy(repo, &mut stored, &unplaced);
        let mut shelves: Vec<Shelf> = stored.into_iter().map(|it| Shelf::new(it, &mut unplaced)).collect();
        shelves.retain(|shelf| shelf.files.iter().any(Option::is_some));
        let mut new: Vec<usize> = unplaced.into_values().collect();
        new.sort_unstable();
        shelves.extend(shelve(codebase, &files, &new));
        Self::of(codebase, files, shelves)
    }

    /// An index of documents that come from elsewhere. Nothing is stored.
    pub(super) fn in_memory(codebase: &'a Codebase<'a>, documents: Vec<(&'a Entry, Document)>) -> Self {
        let files: Vec<&Entry> = documents.iter().map(|(entry, _)| *entry).collect();
        let mut unplaced = (0..).zip(0..files.len()).collect();
        let keyed: Vec<(u64, Document)> = (0..).zip(documents.into_iter().map(|(_, it)| it)).collect();
        let shelf = |batch: &[_]| Shelf::new(Stored::unsaved(Segment::new(batch.to_vec())), &mut unplaced);
        Self::of(codebase, files, keyed.chunks(MAX_DOCUMENTS).map(shelf).collect())
    }

    fn of(codebase: &'a Codebase<'a>, files: Vec<&'a Entry>, shelves: Vec<Shelf>) -> Self {
        let mut profiles = vec![Profile::default(); files.len()];
        for shelf in &shelves {
            for (file, (_, profile)) in shelf.files.iter().zip(&shelf.stored.segment.documents) {
                if let Some(file) = *file {
                    profiles[file] = *profile;
                }
            }
        }
        Self { codebase, files, profiles, shelves }
    }

    /// The text files that have every word of `text`, in path order. Case and inflection are ignored,
    /// so a caller that wants the very text looks for it in these.
    pub fn holding(&self, text: &str) -> Vec<&'a Entry> {
        let text = terms::normal(text);
        let wholes =
            terms::words(&text).filter_map(|(_, word)| terms::with_terms(word, |it| it.first().copied()));
        let (terms, aspect) = (wholes.collect::<Vec<Term>>(), Aspect::Content);
        let mut counts = vec![0; self.files.len()];
        for postings in self.look_up(&terms) {
            postings[aspect as usize].iter().for_each(|&(file, _)| counts[file] += 1);
        }
        let has_all =
            |&file: &usize| counts[file] == terms.len() && self.profiles[file].lengths[aspect as usize] > 0;
        (0..self.files.len()).filter(has_all).map(|file| self.files[file]).collect()
    }

    /// For each of `terms`, its postings in each [`Aspect`], in no order.
    pub(super) fn look_up(&self, terms: &[Term]) -> Vec<[Postings; ASPECTS]> {
        let mut sorted = terms.to_vec();
        sorted.sort_unstable();
        sorted.dedup();
        let mut found = vec![<[Postings; ASPECTS]>::default(); sorted.len()];
        for shelf in &self.shelves {
            self.collect(shelf, &sorted, &mut found);
        }
        terms.iter().map(|term| found[sorted.partition_point(|other| other < term)].clone()).collect()
    }

    fn collect(&self, shelf: &Shelf, terms: &[Term], found: &mut [[Postings; ASPECTS]]) {
        if let Some(replacement) = shelf.replacement.get() {
            return replacement.iter().for_each(|shelf| self.collect(shelf, terms, found));
        }
        let Some(postings) = shelf.stored.segment.postings(terms) else {
            shelf.stored.discard();
            let files: Vec<usize> = shelf.files.iter().flatten().copied().collect();
            let _ = shelf.replacement.set(shelve(self.codebase, &self.files, &files));
            return self.collect(shelf, terms, found);
        };
        for list in postings.chunk_by(|a, b| (a.term, a.aspect) == (b.term, b.aspect)) {
            let slot = terms.partition_point(|&term| term < list[0].term);
            let current =
                list.iter().filter_map(|it| Some((shelf.files[usize::from(it.document)]?, it.count.into())));
            found[slot][usize::from(list[0].aspect)].extend(current);
        }
    }
}

impl Shelf {
    /// Takes the files that `stored` has documents for out of `unplaced`, where they are by key.
    fn new(stored: Stored, unplaced: &mut FxHashMap<u64, usize>) -> Self {
        let files = stored.segment.documents.iter().map(|(key, _)| unplaced.remove(key)).collect();
        Self { stored, files, replacement: OnceLock::new() }
    }
}

/// Reads the files at `places` and stores their documents.
fn shelve(codebase: &Codebase<'_>, files: &[&Entry], places: &[usize]) -> Vec<Shelf> {
    let (progress, mut shelves) = (Progress::new("indexing", places.len()), Vec::new());
    for batch in places.chunks(MAX_DOCUMENTS) {
        let read = |&place: &usize| {
            progress.tick();
            codebase.checkpoint();
            (document::key(codebase, files[place]), Document::read(codebase, files[place]))
        };
        let documents: Vec<_> = batch.par_iter().with_max_len(16).map(read).collect();
        let (mut unplaced, mut present, mut absent) = (FxHashMap::default(), Vec::new(), Vec::new());
        for (&place, (key, document)) in batch.iter().zip(documents) {
            unplaced.insert(key, place);
            if let Some(document) = document {
                present.push((key, document));
            } else {
                codebase.missing().insert(files[place].path().clone());
                absent.push((key, Document::of_path(files[place])));
            }
        }
        if !present.is_empty() {
            shelves.push(Shelf::new(store::save(codebase.source.repo, present), &mut unplaced));
        }
        // A partial clone may fetch these later, so what is known of them now is not stored.
        if !absent.is_empty() {
            shelves.push(Shelf::new(Stored::unsaved(Segment::new(absent)), &mut unplaced));
        }
    }
    shelves
}
