//! What one file puts into the answers that all evaluators share.
//!
//! Those answers are worked out once, so no evaluator notes what they rest on. Each file notes its own
//! part here instead, and a change in that says which of them are out of date.

use std::hash::{Hash, Hasher};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3Default;

use super::Consulted;
use super::evaluator::Evaluator;
use super::members::Extended;
use super::program::Program;
use super::value::Place;
use crate::lang::semantics::Role;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Shares {
    /// The files whose names it passes on whole, in rising order.
    pub passes_on: Vec<u32>,
    /// A digest of which of its modules passes on which, or 0 if none does.
    pub passing: u64,
    /// A digest of the types that its extensions extend, or 0 if it has none.
    pub extending: u64,
}

impl Program<'_> {
    pub(super) fn shares(&self, file: usize, consulted: &mut Consulted) -> Shares {
        let mut shares = Shares::default();
        let (mut reaching, mut extending) = (Evaluator::reaching(self), Evaluator::basic(self));
        for (id, shape) in self.unit(file).semantics.each_shape() {
            let place = Place { file, shape: id };
            for target in reaching.directly_passed_on(place) {
                shares
                    .passes_on
                    .extend(u32::try_from(target.file).ok().filter(|_| !self.is_library(target.file)));
                shares.passing = digest((shares.passing, self.spelling(place), self.spelling(target)));
            }
            if shape.role == Role::Extension {
                extending.refuel();
                let target = extending.this(place);
                shares.extending = match extending.extended(&target) {
                    Some(Extended::Declared(place)) => digest((shares.extending, self.spelling(place))),
                    other => digest((shares.extending, other)),
                };
            }
        }
        shares.passes_on.sort_unstable();
        shares.passes_on.dedup();
        reaching.add_consulted_to(consulted);
        extending.add_consulted_to(consulted);
        shares
    }

    /// A place by its path and names, which stay the same when other files and shapes come and go.
    fn spelling(&self, place: Place) -> (Option<&str>, Vec<&str>) {
        let path = self.path(place.file).map(|path| path.as_str());
        if place == Place::top_of(place.file) {
            return (path, Vec::new());
        }
        let semantics = &self.unit(place.file).semantics;
        (path, semantics.outwards(place.shape).map(|id| &semantics[semantics[id].name]).collect())
    }
}

fn digest(value: impl Hash) -> u64 {
    let mut hasher = Xxh3Default::new();
    value.hash(&mut hasher);
    hasher.finish()
}
