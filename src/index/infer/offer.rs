//! What each file offers to the others, as keys that one index can answer for without loading any file.

use std::hash::{Hash, Hasher};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::base::path::RepoPath;
use crate::lang::semantics::{Role, Rules, Semantics, ShapeId, Sharing, Term, TermId, Tie};
use crate::lang::stands_for_directory;

/// A digest of a question such as "which files declare `Cart` in the package `com.shop`?".
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Key(#[serde(with = "postcard::fixint::le")] u64);

impl Hash for Key {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0);
    }
}

impl Key {
    fn new(question: &str, rules: &Rules, space: &str, name: &str) -> Self {
        let parts = [question, rules.family, space, name];
        Self(parts.iter().fold(0, |seed, part| xxh3_64_with_seed(part.as_bytes(), seed)))
    }

    /// Who declares `name` in `space`, which is a namespace, a partial type or a directory?
    pub(super) fn declared(rules: &Rules, space: &str, name: &str) -> Self {
        Self::new("declared", rules, space, name)
    }

    pub(super) fn namespace(rules: &Rules, dotted_name: &str) -> Self {
        Self::new("namespace", rules, "", dotted_name)
    }

    /// Which file is the module `name` in the directory `dir`?
    pub(super) fn module(rules: &Rules, dir: &str, name: &str) -> Self {
        Self::new("module", rules, dir, name)
    }

    /// Who has a type with a member of this name?
    pub(super) fn member(rules: &Rules, name: &str) -> Self {
        Self::new("member", rules, "", name)
    }

    /// Who has an interface with a method of this name?
    pub(super) fn required(rules: &Rules, name: &str) -> Self {
        Self::new("required", rules, "", name)
    }

    /// Who adds a member of this name to some type?
    pub(super) fn added_member(rules: &Rules, name: &str) -> Self {
        Self::new("added member", rules, "", name)
    }

    /// Who adds a supertype to a type of this name?
    pub(super) fn added_supertype(rules: &Rules, type_name: &str) -> Self {
        Self::new("added supertype", rules, "", type_name)
    }

    /// Who opens a namespace for all files in and below `dir`?
    pub(super) fn opened_for_all(rules: &Rules, dir: &str) -> Self {
        Self::new("opened for all", rules, dir, "")
    }
}

#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Offer {
    /// In rising order.
    pub keys: Vec<Key>,
    /// Those of the keys whose answers are worked out once for all files, and so depend on more than the key.
    pub shared_keys: Vec<Key>,
}

impl Offer {
    pub fn of(semantics: &Semantics, rules: &Rules, path: &RepoPath) -> Self {
        let mut offer = Self::default();
        for (id, shape) in semantics.each_shape() {
            let (name, parent) = (&semantics[shape.name], &semantics[shape.parent]);
            if shape.tied(Tie::OpensForAll).next().is_some() {
                offer.keys.push(Key::opened_for_all(rules, path.dir_str()));
            }
            if shape.role == Role::Extension && !shape.ties.is_empty() {
                offer.shared_keys.push(Key::added_supertype(rules, written_name(semantics, shape.value)));
            }
            if shape.role == Role::Namespace {
                let full = space(semantics, rules, path, id).unwrap_or_default();
                let ends = full.match_indices('.').map(|(at, _)| at).chain([full.len()]);
                offer.keys.extend(ends.map(|end| Key::namespace(rules, &full[..end])));
            } else if !name.is_empty() {
                let is_shared = !shape.is_private || rules.sharing == Sharing::Modules;
                let space = space(semantics, rules, path, shape.parent).filter(|_| is_shared);
                offer.keys.extend(space.map(|space| Key::declared(rules, &space, name)));
                if parent.role.is_type() && shape.definition.is_some() {
                    offer.keys.push(Key::member(rules, name));
                }
                if parent.role == Role::Extension {
                    offer.shared_keys.push(Key::added_member(rules, name));
                }
                if parent.role == Role::Interface && rules.has_structural_interfaces {
                    offer.keys.push(Key::required(rules, name));
                }
            }
        }
        if rules.has_implicit_submodules {
            let module = if stands_for_directory(path) { path.dir() } else { path.dir().join(path.stem()) };
            offer.keys.push(Key::module(rules, module.dir_str(), module.name()));
        }
        offer.keys.extend(&offer.shared_keys);
        for keys in [&mut offer.keys, &mut offer.shared_keys] {
            keys.sort_unstable();
            keys.dedup();
        }
        offer
    }

    /// The keys whose answers may differ now that the file offers `new`.
    pub fn changes(&self, new: &Self) -> Vec<Key> {
        let only_in = |a: &Self, b: &Self| -> Vec<Key> {
            a.keys.iter().copied().filter(|key| b.keys.binary_search(key).is_err()).collect()
        };
        [only_in(self, new), only_in(new, self), new.shared_keys.clone()].concat()
    }
}

/// The name under which other files find the members of `container`, if they can.
pub(super) fn space(
    semantics: &Semantics,
    rules: &Rules,
    path: &RepoPath,
    container: ShapeId,
) -> Option<String> {
    let mut names = Vec::new();
    for id in semantics.outwards(container) {
        let shape = &semantics[id];
        match shape.role {
            Role::Module if id == ShapeId::FILE && rules.sharing == Sharing::Directory => {
                names.push(path.dir_str())
            }
            // An inline module's names are found through the file that holds it.
            Role::Module => break,
            Role::Namespace => names.push(&semantics[shape.name]),
            Role::Type | Role::Interface if shape.is_partial || id != container => {
                names.push(&semantics[shape.name])
            }
            _ => return None,
        }
    }
    names.retain(|name| !name.is_empty());
    names.reverse();
    Some(names.join("."))
}

/// The last name in a type or an import as it is written.
fn written_name(semantics: &Semantics, mut term: TermId) -> &str {
    loop {
        match semantics[term] {
            Term::Instance(of) | Term::Apply { of, .. } => term = of,
            Term::Name { name, .. } | Term::Member { name, .. } | Term::Builtin(name) => {
                return &semantics[name];
            }
            Term::Shape(shape) => return &semantics[semantics[shape].name],
            Term::Module(at) => return &semantics.modules[at as usize].import.spec,
            _ => return "",
        }
    }
}
