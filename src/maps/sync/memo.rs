//! Remembers what each pair asked of the layout, so that a new path, a manifest's edit or a pull
//! recomputes only the pairs that would get other answers.
//!
//! A memo proves itself against the source at hand. It does not matter which commit or branch left it.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::index::trace::{Answers, Trace};
use crate::index::{Codebase, Dir};
use crate::maps::model::Model;
use crate::maps::pair::Half;
use crate::repo::cache::{self, Key, Store};
use crate::repo::git::ObjectId;
use crate::repo::source::{self, Source};

#[derive(Serialize, Deserialize)]
struct Memo {
    trace: Trace,
    /// A digest of the answers that the trace got.
    answers: u128,
    /// A digest of the pair that came of them.
    pair: u64,
}

pub struct Memos<'a> {
    source: &'a Source<'a>,
    answers: Answers<'a>,
    store: Store<'a, Memo>,
    /// The IDs of what a pair depends on without asking: the settings, and the rules on what may be read.
    rules: Vec<u8>,
}

impl<'a> Memos<'a> {
    pub fn new(codebase: &'a Codebase<'a>) -> Self {
        let (source, layout) = (&codebase.source, codebase.layout());
        let mut rules = Vec::new();
        for file in source.listing.files() {
            if source::is_setting(&file.path) || file.path.as_str().ends_with(".gitattributes") {
                rules.extend([file.path.as_str().as_bytes(), b"\0", file.id.as_bytes()].concat());
            }
        }
        let store = Store::open(source.repo, "memos", layout.dirs().len());
        Self { source, answers: Answers::new(layout), store, rules }
    }

    /// Those of `dirs` whose pair no memo shows to be right as it stands.
    pub fn doubtful<'d>(&self, model: &Model<'_>, dirs: Vec<&'d Dir>) -> Vec<&'d Dir> {
        let memos: Vec<Option<Memo>> = dirs.par_iter().map(|dir| self.of_held_pair(dir)).collect();
        let traces = memos.iter().enumerate().filter_map(|(at, memo)| Some((at, &memo.as_ref()?.trace)));
        self.answers.build_catalogs(traces, |at| drop(model.directory(dirs[at])));
        let holds = |memo: &Memo| self.answers.to(&memo.trace) == Some(memo.answers);
        let judged = dirs.into_par_iter().zip(memos);
        judged.filter(|(_, memo)| !memo.as_ref().is_some_and(holds)).map(|(dir, _)| dir).collect()
    }

    /// `pair` is the IDs of the index and the map.
    pub fn keep(&self, dir: &Dir, trace: Trace, pair: [ObjectId; 2]) {
        if let Some(answers) = self.answers.to(&trace) {
            self.store.put(self.key(dir), &Memo { trace, answers, pair: digest(pair) });
        }
    }

    fn of_held_pair(&self, dir: &Dir) -> Option<Memo> {
        let [index, map] = [Half::Index, Half::Map].map(|half| {
            let held = self.source.listing.get(half.path(&dir.path).as_str())?;
            (held.kind.is_file() && !self.source.unmerged.contains(&held.path)).then_some(held.id)
        });
        let held = digest([index?, map?]);
        self.store.get(self.key(dir)).filter(|memo| memo.pair == held)
    }

    fn key(&self, dir: &Dir) -> Key {
        Key::new(&[dir.path.as_str().as_bytes(), &self.rules, cache::BUILD_ID.as_bytes()])
    }
}

fn digest([index, map]: [ObjectId; 2]) -> u64 {
    Key::new(&[index.as_bytes(), map.as_bytes()]).short()
}
