//! Resolves references as a compiler would, without building anything.
//!
//! Each file arrives as [`Semantics`]: terms that say how to work out values. A [`Program`] holds
//! them for the whole repository, and loads a file only when an evaluation reaches it.
//!
//! - `program` and `offer`: the files, and an index of which of them declares what.
//! - `value`: what a term evaluates to, such as "an instance of `Cart`".
//! - `evaluator`: terms → values, with the guards against cycles and runaway work.
//! - `names`, `modules`, `members`, `calls`: the four kinds of lookup behind it.
//! - `lineage`: the order in which supertypes are searched.
//! - `overloads`: the choice among methods of one name.
//! - `kinship`: which types extend which, and which methods override which.
//! - `shares`: what a file puts into the few answers that evaluators share.
//!
//! Every file is resolved by an evaluator of its own, so results do not depend on the order of
//! files or the number of threads. Nothing here names a language: `Rules` hold the differences.

mod calls;
mod evaluator;
mod imports;
mod kinship;
mod lineage;
mod members;
mod modules;
mod names;
mod offer;
mod overloads;
mod program;
mod shares;
mod value;

use serde::{Deserialize, Serialize};

use self::evaluator::Evaluator;
pub use self::kinship::{Kin, Kinship};
pub use self::offer::{Key, Offer};
pub use self::program::{Input, Program};
pub use self::shares::Shares;
use self::value::{Named, Place, Value};
use crate::lang::semantics::{Reference, Role, Term, Usage, Want};

/// A definition: a file's place in the layout, and a place among that file's definitions.
pub type DefinitionId = (usize, usize);

/// Everything that one file's code was found to name.
#[derive(Default)]
pub struct Resolution<'p> {
    pub uses: Vec<Use>,
    /// Members of values whose type is not known. Only names that some type here declares are kept.
    pub guesses: Vec<Guess<'p>>,
    pub kinships: Vec<Kinship>,
    pub consulted: Consulted,
    pub shares: Shares,
}

pub struct Use {
    pub of: Used,
    pub line: u32,
    pub usage: Usage,
    /// Whether some step was a convention and not a rule of the language.
    pub is_assumed: bool,
}

pub enum Used {
    Definition(DefinitionId),
    /// Something in a file that is not among its definitions, as when a macro makes it.
    File(usize),
    /// A package from outside the repository that is named with no import.
    Package(String),
}

pub struct Guess<'p> {
    pub name: &'p str,
    pub access: Access,
    pub line: u32,
}

/// What code does with a member, which rules out some members of that name.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Access {
    Any,
    /// It looks inside the member or computes with it, which code does not do with a method.
    Data,
    /// It calls the member with this many arguments.
    Call(u8),
}

/// What a resolution depends on besides its own file. While none of it changes, the resolution holds.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Consulted {
    pub files: Vec<u32>,
    /// The keys that were looked up in the index, misses included.
    pub keys: Vec<Key>,
}

impl<'a> Program<'a> {
    pub fn resolve<'p>(&'p self, file: usize) -> Resolution<'p> {
        let mut evaluator = Evaluator::new(self);
        let mut resolution = Resolution::default();
        for &reference in &self.unit(file).semantics.references {
            evaluator.follow(file, reference, &mut resolution);
        }
        resolution.kinships = evaluator.kinships(file);
        evaluator.add_consulted_to(&mut resolution.consulted);
        resolution.shares = self.shares(file, &mut resolution.consulted);
        resolution
    }
}

impl<'p> Evaluator<'p, '_> {
    fn follow(&mut self, file: usize, reference: Reference, into: &mut Resolution<'p>) {
        let Reference { term, line, usage, is_data } = reference;
        self.refuel();
        let mut meaning = self.meaning(file, term, None);
        if let (Value::Module(module), []) = (&meaning.value, meaning.named.as_slice()) {
            meaning = self.stands_for(*module, Want::Value).unwrap_or(meaning);
        }
        let mut add = |of: Used| into.uses.push(Use { of, line, usage, is_assumed: meaning.is_assumed });
        for named in &meaning.named {
            match named {
                Named::Shape(place) => {
                    self.definition(*place).map(Used::Definition).into_iter().for_each(&mut add)
                }
                Named::Within(other) => add(Used::File(*other)),
                Named::Package(name) => add(Used::Package(name.to_string())),
            }
        }
        if usage == Usage::Call && !meaning.named.iter().any(|named| self.is_of_interface(named)) {
            let run = self.run_by_calling(&meaning.value);
            let unnamed = run.into_iter().filter(|place| !meaning.named.contains(&Named::Shape(*place)));
            unnamed.filter_map(|place| self.definition(place)).map(Used::Definition).for_each(&mut add);
        }
        let unit = self.unit(file);
        let term = if let Term::Overload { callee, .. } = unit.semantics[term] { callee } else { term };
        // Of several spellings of one member, the last is the plain one.
        let term = match &unit.semantics[term] {
            Term::First(spellings) if spellings.len() > 1 => spellings[spellings.len() - 1],
            _ => term,
        };
        if meaning.is_doubtful
            && let Term::Member { name, want, .. } | Term::Name { name, want, .. } = unit.semantics[term]
        {
            // A setter that is not listed itself goes by the name of its attribute.
            let name = &unit.semantics[name];
            let is_listed = !self.files_with(Key::member(unit.rules, name)).is_empty();
            let name = if is_listed { name } else { name.trim_end_matches('=') };
            if !self.files_with(Key::member(unit.rules, name)).is_empty() {
                let access = match want {
                    Want::Call(count) => Access::Call(count),
                    _ if is_data => Access::Data,
                    _ => Access::Any,
                };
                into.guesses.push(Guess { name, access, line });
            }
        }
    }

    /// An interface may give a member the type of some function, and that does not make it the function.
    fn is_of_interface(&mut self, named: &Named) -> bool {
        let Named::Shape(member) = *named else { return false };
        let shape = self.shape(member);
        shape.role == Role::Variable && self.shape(member.beside(shape.parent)).role == Role::Interface
    }

    fn definition(&mut self, place: Place) -> Option<DefinitionId> {
        let at = self.shape(place).definition.filter(|_| !self.program.is_library(place.file))?;
        Some((place.file, at as usize))
    }
}
