//! Finds a member of a value, through its type's extensions and supertypes.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::evaluator::Evaluator;
use super::names::{Candidate, Fit, MAX_NAMESAKES};
use super::offer::Key;
use super::value::{Bindings, Meaning, Named, Outside, Place, SELF, Value};
use crate::lang::semantics::{Role, ShapeId, Want};

/// The library type that holds the members which every value has.
pub const ANY: &str = "_any";
/// The method that answers for the members which a type does not declare.
const ANY_OTHER: &str = "_member";
/// The library type, with one type parameter, whose members a tuple has.
const TUPLE: &str = "_tuple";

/// A type as an extension names it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Extended {
    Declared(Place),
    /// A partial type by its full name, or a type from outside by its own.
    Named(String),
    /// Every type, as in `impl<T> Show for T`.
    Any,
}

/// The extensions that answer one key, by the type that each extends.
#[derive(Default)]
pub struct Additions {
    pub by_type: FxHashMap<Extended, Vec<Place>>,
    /// The first few of those that extend a type which the repository does not declare.
    to_outside_types: Vec<Place>,
}

#[derive(Default)]
pub struct Lookup<'p> {
    pub found: Option<(Meaning<'p>, Fit)>,
    /// Whether the type has a supertype from outside, which may have any member.
    pub has_outside_base: bool,
    pub has_unknown_base: bool,
}

impl<'p> Evaluator<'p, '_> {
    /// The member `name` of `of`, as the code of `file` sees it.
    pub fn member(&mut self, file: usize, of: &Value<'p>, name: &'p str, want: Want) -> Meaning<'p> {
        self.nested(|this| this.member_by_kind(file, of, name, want)).unwrap_or_else(Meaning::doubtful)
    }

    fn member_by_kind(&mut self, file: usize, of: &Value<'p>, name: &'p str, want: Want) -> Meaning<'p> {
        match of.bound() {
            Value::Module(module) => {
                let found = self.in_module(*module, name, want, true);
                let found = found.or_else(|| self.submodule(file, self.directory_of(*module)?, name));
                let found = found.or_else(|| {
                    let whole = self.stands_for(*module, Want::Value)?;
                    Some(self.member(file, &whole.value, name, want))
                });
                let within = (module.file != file).then_some(Named::Within(module.file));
                found.unwrap_or_else(|| Meaning { named: within.into_iter().collect(), ..Meaning::default() })
            }
            Value::Directory(dir) => self.in_directory(file, dir, name, want).unwrap_or_default(),
            Value::Namespace(space) => self.in_space(file, space, name, want).unwrap_or_else(|| {
                self.outside_member(
                    file,
                    Outside { name: "", holds_ours: false, is_object: false },
                    name,
                    want,
                )
            }),
            Value::Union(alternatives) => {
                let meanings: Vec<_> =
                    alternatives.iter().map(|of| self.member(file, of, name, want)).collect();
                let mut named: Vec<Named> =
                    meanings.iter().flat_map(|meaning| meaning.named.clone()).collect();
                named.dedup();
                // Code that uses a member has ruled out the alternatives that lack it.
                let has_unknown = alternatives.iter().any(|of| !of.is_known());
                let is_doubtful =
                    has_unknown || named.is_empty() && meanings.iter().any(|meaning| meaning.is_doubtful);
                let kept = meanings
                    .into_iter()
                    .filter(|meaning| is_doubtful || named.is_empty() || !meaning.named.is_empty());
                Meaning {
                    value: Value::union(kept.map(|meaning| meaning.value)),
                    is_doubtful,
                    named,
                    is_assumed: false,
                }
            }
            Value::Outside(outside) => self.outside_member(file, *outside, name, want),
            Value::Function(function, _) => {
                let added = self.added_to(file, &Extended::Declared(*function), of, name, want);
                added.or_else(|| self.universal(file, of, name, want)).unwrap_or_default()
            }
            Value::Tuple(elements) => self.tuple_member(file, of, elements, name, want).unwrap_or_default(),
            Value::Type(..) => {
                let instance = self.instance(of);
                if let Value::Type(..) = instance.bound() {
                    Meaning::default()
                } else {
                    self.member(file, &instance, name, want)
                }
            }
            Value::Instance(..) | Value::Inherited(_) => self.instance_member(file, of, name, want),
            Value::Unknown | Value::Nothing | Value::Generic(..) => {
                match self.universal(file, of, name, want) {
                    // A type parameter with no bound has these members and no others.
                    Some(found) if *of != Value::Unknown => found,
                    found => Meaning { value: found.unwrap_or_default().value, ..Meaning::doubtful() },
                }
            }
        }
    }

    fn instance_member(&mut self, file: usize, of: &Value<'p>, name: &'p str, want: Want) -> Meaning<'p> {
        let lookup = self.find_member(file, of, name, want);
        let has_overloads = self.unit(file).rules.has_overloads;
        match lookup.found {
            // The overload that fits may be one that a type from outside declares.
            Some((_, Fit::Poor)) if has_overloads && lookup.has_outside_base => {}
            Some((meaning, _)) => return meaning,
            None => {}
        }
        if let Some(found) = self
            .added_to(file, &Extended::Any, of, name, want)
            .or_else(|| self.universal(file, of, name, want))
        {
            return found;
        }
        if let Some(value) = self.any_other_member(file, of, name) {
            return value.into();
        }
        if matches!(of.bound(), Value::Instance(place, _) if self.program.is_library(place.file))
            && !self.holds_ours(of.bound())
        {
            return self.outside_member(
                file,
                Outside { name: "", holds_ours: false, is_object: true },
                name,
                want,
            );
        }
        // A subtype, a mixin's host or a macro may supply what the type does not declare.
        let is_doubtful = lookup.has_unknown_base
            || !lookup.has_outside_base
            || has_overloads && self.unit(file).rules.has_implicit_this && self.is_added_outside(file, name);
        Meaning { is_doubtful, ..Meaning::default() }
    }

    /// What a type gives for any name that it does not declare, as a dictionary of one type does.
    fn any_other_member(&mut self, file: usize, of: &Value<'p>, name: &str) -> Option<Value<'p>> {
        if name.starts_with('_') {
            return None;
        }
        let (method, _) = self.find_member(file, of, ANY_OTHER, Want::Function).found?;
        Some(self.call(file, &method.value, &[])).filter(Value::is_known)
    }

    fn outside_member(&mut self, file: usize, of: Outside<'p>, name: &'p str, want: Want) -> Meaning<'p> {
        let (rules, receiver) = (self.unit(file).rules, Value::Outside(of));
        for extended in [Extended::Named(of.name.to_owned()), Extended::Any] {
            if let Some(found) = self.added_to(file, &extended, &receiver, name, want) {
                return found;
            }
        }
        // The walker's own questions, such as `_item`, have no answer outside.
        if of.holds_ours && (name.starts_with('_') || rules.has_transparent_wrappers) {
            return Meaning::doubtful();
        }
        // A field of such an object may be the very thing that it holds.
        if of.holds_ours && of.is_object && want == Want::Value && !rules.has_opaque_libraries {
            return Meaning::default();
        }
        // A path such as `std::sync::Arc` may end at a type that the library describes.
        if let Some(found) = self.in_library(file, name, want).filter(|_| !of.is_object) {
            return found;
        }
        // Where extensions overload methods, they also serve subtypes, and those of outside types are not known.
        let serves_subtypes = rules.has_overloads && rules.has_implicit_this;
        if serves_subtypes && self.is_added_outside(file, name) {
            return Meaning::doubtful();
        }
        if serves_subtypes && of.holds_ours {
            return Meaning::default();
        }
        let is_unnamed = of.is_object && !of.name.starts_with(char::is_uppercase);
        let named = if is_unnamed { self.added_to_outside_types(file, name) } else { Vec::new() };
        self.is_assumed |= !named.is_empty();
        Meaning { named, ..Value::Outside(Outside { name, ..of }).into() }
    }

    /// A value of some type from outside may have any member that the repository adds to such a type.
    fn added_to_outside_types(&mut self, file: usize, name: &str) -> Vec<Named> {
        let key = Key::added_member(self.unit(file).rules, name);
        let Some(additions) = self.additions(key, Some(name)) else { return Vec::new() };
        additions.to_outside_types.iter().copied().map(Named::Shape).collect()
    }

    /// Whether an extension adds a member of this name to some type from outside.
    pub fn is_added_outside(&mut self, file: usize, name: &str) -> bool {
        !self.added_to_outside_types(file, name).is_empty()
    }

    /// A tuple has the members of a list of its elements, where the library says which list that is.
    fn tuple_member(
        &mut self,
        file: usize,
        tuple: &Value<'p>,
        elements: &[Value<'p>],
        name: &'p str,
        want: Want,
    ) -> Option<Meaning<'p>> {
        self.universal(file, tuple, name, want).or_else(|| {
            let list = self.in_library(file, TUPLE, Want::Type)?.value;
            let list = self.apply(list, vec![Value::union(elements.iter().cloned())]);
            Some(self.member(file, &list, name, want))
        })
    }

    /// A member that every value has, such as `clone` or `toString`.
    fn universal(&mut self, file: usize, of: &Value<'p>, name: &'p str, want: Want) -> Option<Meaning<'p>> {
        let Value::Type(any, _) = self.in_library(file, ANY, Want::Type)?.value else { return None };
        let bindings: Bindings<'p> = [(SELF, of.clone())].into_iter().collect();
        let found: Vec<_> =
            self.own_members(any, name).into_iter().map(|(place, _)| (place, bindings.clone())).collect();
        self.choose(&found, want).map(|(meaning, _)| meaning)
    }

    /// Searches the type of `receiver`, then its supertypes in the order that methods are resolved.
    pub fn find_member(
        &mut self,
        file: usize,
        receiver: &Value<'p>,
        name: &'p str,
        want: Want,
    ) -> Lookup<'p> {
        let mut lookup = Lookup::default();
        self.search(file, receiver, name, want, &mut lookup, 0);
        lookup
    }

    fn search(
        &mut self,
        file: usize,
        receiver: &Value<'p>,
        name: &'p str,
        want: Want,
        lookup: &mut Lookup<'p>,
        depth: u8,
    ) {
        let (place, bindings, skipped) = match receiver.bound() {
            Value::Instance(place, bindings) if depth < 6 => (*place, bindings.clone(), 0),
            Value::Inherited(place) => (*place, Bindings::default(), 1),
            Value::Outside(outside) => {
                let extended = Extended::Named(outside.name.to_owned());
                let found = self.added_to(file, &extended, receiver, name, want);
                lookup.found = found.map(|meaning| (meaning, Fit::Exact)).or(lookup.found.take());
                lookup.has_outside_base = true;
                lookup.has_unknown_base |= outside.holds_ours && depth > 1;
                return;
            }
            Value::Union(_) if depth < 6 => {
                let meaning = self.member(file, receiver, name, want);
                lookup.has_unknown_base |= meaning.is_doubtful;
                lookup.found = Some((meaning, Fit::Exact))
                    .filter(|(meaning, _)| !meaning.named.is_empty())
                    .or(lookup.found.take());
                return;
            }
            Value::Function(..) | Value::Tuple(_) => return,
            _ => return lookup.has_unknown_base = true,
        };
        let has_overloads = self.unit(place.file).rules.has_overloads;
        for ancestor in self.lineage(place).iter().skip(skipped) {
            if let Value::Instance(holder, _) = ancestor {
                lookup.has_outside_base |= self.program.is_library(holder.file);
                let candidates = self.members_of(file, *holder, ancestor, &bindings, receiver, name);
                if let Some((meaning, fit)) = self.choose(&candidates, want)
                    && lookup.found.as_ref().is_none_or(|(_, best)| fit < *best)
                {
                    lookup.found = Some((meaning, fit));
                }
            } else {
                let inner = self.substitute(ancestor, &bindings);
                self.search(
                    file,
                    &inner,
                    name,
                    want,
                    lookup,
                    depth + 1 + u8::from(matches!(ancestor, Value::Generic(..))),
                );
            }
            if lookup.found.as_ref().is_some_and(|(_, fit)| *fit <= Fit::Good || !has_overloads) {
                return;
            }
        }
    }

    /// Every member `name` that `receiver` has or inherits, nearest first.
    pub fn all_members(&mut self, file: usize, receiver: &Value<'p>, name: &str) -> Vec<Candidate<'p>> {
        let Value::Instance(place, bindings) = receiver.bound() else { return Vec::new() };
        let mut found = Vec::new();
        for ancestor in self.lineage(*place).iter() {
            if let Value::Instance(holder, _) = ancestor {
                found.extend(self.members_of(file, *holder, ancestor, bindings, receiver, name));
            }
        }
        found
    }

    /// What one type in the lineage of `receiver` declares under `name`, its extensions included.
    fn members_of(
        &mut self,
        file: usize,
        holder: Place,
        ancestor: &Value<'p>,
        receiver_bindings: &Bindings<'p>,
        receiver: &Value<'p>,
        name: &str,
    ) -> Vec<Candidate<'p>> {
        let mut own = self.own_members(holder, name);
        if self.shape(holder).is_partial
            && let Some(space) = self.space(holder)
        {
            own.extend(self.declarations(holder.file, &space, name).into_iter().filter(|(place, _)| {
                place.beside(self.program.unit(place.file).semantics[place.shape].parent) != holder
            }));
        }
        let extended = self.extended(ancestor);
        let added = self.added_members(file, extended.as_ref(), name);
        if own.is_empty() && added.is_empty() {
            return own;
        }
        let seen_as = self.substitute(ancestor, receiver_bindings);
        let Value::Instance(_, bindings) = &seen_as else { return Vec::new() };
        // An anonymous type has the type parameters of the place where it was written.
        let captured = if self.name_of(holder).is_empty() { receiver_bindings.all() } else { &[] };
        let bindings = bindings.or(captured.iter().cloned()).or([(SELF, receiver.clone())]);
        let mut found: Vec<_> = own.into_iter().map(|(place, _)| (place, bindings.clone())).collect();
        found.extend(added.into_iter().map(|place| (place, self.extension_bindings(place, &seen_as))));
        found
    }

    fn added_to(
        &mut self,
        file: usize,
        extended: &Extended,
        of: &Value<'p>,
        name: &str,
        want: Want,
    ) -> Option<Meaning<'p>> {
        let added = self.added_members(file, Some(extended), name);
        let found: Vec<_> =
            added.into_iter().map(|place| (place, self.extension_bindings(place, of))).collect();
        let (meaning, _) = self.choose(&found, want).filter(|(_, fit)| *fit < Fit::Poor)?;
        // Whether the receiver meets the bounds of such an extension is not checked.
        self.is_assumed |= *extended == Extended::Any;
        // In `Error::from(…)`, a type from outside has other implementations of the interface too.
        if let (Value::Outside(Outside { is_object: false, .. }), Some((member, _))) = (of, found.first()) {
            let extension = member.beside(self.shape(*member).parent);
            self.is_assumed |= !self.shape(extension).ties.is_empty();
        }
        Some(meaning)
    }

    /// The members `name` that extensions add to a type. Those that implement no interface come first.
    fn added_members(&mut self, file: usize, extended: Option<&Extended>, name: &str) -> Vec<Place> {
        let key = Key::added_member(self.unit(file).rules, name);
        let additions = self.additions(key, Some(name));
        let found = extended
            .zip(additions.as_ref())
            .and_then(|(extended, additions)| additions.by_type.get(extended));
        let mut found: Vec<Place> = found.into_iter().flatten().take(MAX_NAMESAKES).copied().collect();
        found.sort_by_key(|member| {
            let semantics = &self.program.unit(member.file).semantics;
            (!semantics[semantics[member.shape].parent].ties.is_empty(), member.file != file)
        });
        found
    }

    /// The type arguments that make the extension around `member` apply to `receiver`.
    fn extension_bindings(&mut self, member: Place, receiver: &Value<'p>) -> Bindings<'p> {
        let extension = member.beside(self.shape(member).parent);
        self.bindings_for(extension, receiver)
    }

    pub fn bindings_for(&mut self, extension: Place, receiver: &Value<'p>) -> Bindings<'p> {
        let (target, mut bound) = (self.this(extension), Vec::new());
        self.unify(&target, receiver, &mut bound, 0);
        Bindings::default().or(bound).or(self.generics(extension).map(|name| (name, Value::Unknown)))
    }

    /// The extensions that answer `key`: their members of the given name, or else those that add supertypes.
    pub fn additions(&mut self, key: Key, member: Option<&str>) -> Option<Arc<Additions>> {
        let (program, files) = (self.program, self.files_with(key));
        if files.is_empty() || self.is_basic {
            return None;
        }
        Some(program.additions.get(key, || {
            let (mut evaluator, mut additions) = (Evaluator::basic(program), Additions::default());
            for &file in files {
                let unit = program.unit(file);
                let pairs: Vec<(ShapeId, ShapeId)> = match member {
                    Some(name) => unit.named(name).map(|id| (unit.semantics[id].parent, id)).collect(),
                    None => unit
                        .semantics
                        .each_shape()
                        .filter(|(_, shape)| !shape.ties.is_empty())
                        .map(|(id, _)| (id, id))
                        .collect(),
                };
                for (extension, shape) in
                    pairs.into_iter().filter(|(id, _)| unit.semantics[*id].role == Role::Extension)
                {
                    evaluator.refuel();
                    let target = evaluator.this(Place { file, shape: extension });
                    if let Some(extended) = evaluator.extended(&target) {
                        let is_ours =
                            matches!(target, Value::Instance(place, _) if !program.is_library(place.file));
                        let is_open = !is_ours && !unit.semantics[shape].is_private;
                        if is_open && additions.to_outside_types.len() < MAX_NAMESAKES {
                            additions.to_outside_types.push(Place { file, shape });
                        }
                        additions.by_type.entry(extended).or_default().push(Place { file, shape });
                    }
                }
            }
            additions
        }))
    }

    pub fn extended(&mut self, target: &Value<'p>) -> Option<Extended> {
        match target {
            Value::Instance(place, _) if self.shape(*place).is_partial => {
                self.space(*place).map(Extended::Named)
            }
            Value::Instance(place, _) => Some(Extended::Declared(*place)),
            Value::Outside(outside) => Some(Extended::Named(outside.name.to_owned())),
            Value::Generic(..) => Some(Extended::Any),
            _ => None,
        }
    }
}
