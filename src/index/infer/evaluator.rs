//! Evaluates terms, once each, within limits that count work and never time.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Consulted;
use super::members::Extended;
use super::offer::Key;
use super::program::{Program, Unit};
use super::value::{Bindings, Meaning, Named, Outside, Place, SELF, Value};
use crate::lang::semantics::{Role, Shape, Term, TermId, Tie, Want};

/// How many evaluations may wait on one another.
const MAX_DEPTH: usize = 80;
/// How many steps one reference may take.
const FUEL: u32 = 6_000;
/// How deeply type arguments are followed, as in `List<List<…>>`.
const MAX_NESTING: usize = 6;

/// A piece of work whose result is remembered.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Task {
    /// A term of a file, and the use to which an import of it is put.
    Term(usize, TermId, Option<Want>),
    Lineage(Place),
}

pub struct Evaluator<'p, 'a> {
    pub program: &'p Program<'a>,
    /// Whether to leave out the answers that evaluators share, which is how those are worked out.
    pub is_basic: bool,
    /// Whether it is finding the modules that one passes on, and so cannot ask for those.
    pub is_reaching: bool,
    /// Whether the evaluation under way has relied on a convention.
    pub is_assumed: bool,
    meanings: FxHashMap<Task, Rc<Meaning<'p>>>,
    pub lineages: FxHashMap<Place, Rc<[Value<'p>]>>,
    /// The types whose lineages wait on the one that is being worked out.
    pub descendants: Vec<Option<Extended>>,
    /// The tasks that wait on the present one, outermost first.
    waiting: Vec<Task>,
    /// The outermost waiting task that the present one needed, and had to do without.
    cut_at: usize,
    /// How many lookups of members wait on the present one.
    lookups: usize,
    fuel: u32,
    /// Whether the present reference has run into a limit.
    has_given_up: bool,
    files: FxHashSet<usize>,
    keys: FxHashSet<Key>,
}

impl<'p, 'a> Evaluator<'p, 'a> {
    pub fn new(program: &'p Program<'a>) -> Self {
        Self {
            program,
            is_basic: false,
            is_reaching: false,
            is_assumed: false,
            meanings: FxHashMap::default(),
            lineages: FxHashMap::default(),
            descendants: Vec::new(),
            waiting: Vec::new(),
            cut_at: usize::MAX,
            lookups: 0,
            fuel: FUEL,
            has_given_up: false,
            files: FxHashSet::default(),
            keys: FxHashSet::default(),
        }
    }

    pub fn basic(program: &'p Program<'a>) -> Self {
        Self { is_basic: true, ..Self::new(program) }
    }

    pub fn reaching(program: &'p Program<'a>) -> Self {
        Self { is_reaching: true, ..Self::basic(program) }
    }

    pub fn refuel(&mut self) {
        (self.fuel, self.is_assumed, self.has_given_up) = (FUEL, false, false);
    }

    /// Uses up one step. False once there are none left.
    pub fn step(&mut self) -> bool {
        if self.fuel == 0 {
            self.has_given_up = true;
            self.cut_at = 0;
            return false;
        }
        self.fuel -= 1;
        true
    }

    pub fn unit(&mut self, file: usize) -> &'p Unit {
        self.files.insert(file);
        self.program.unit(file)
    }

    pub fn package(&mut self, file: usize) -> Option<&'p str> {
        self.files.insert(file);
        self.program.input.package(file)
    }

    pub fn shape(&mut self, place: Place) -> &'p Shape {
        &self.unit(place.file).semantics[place.shape]
    }

    pub fn name_of(&mut self, place: Place) -> &'p str {
        let semantics = &self.unit(place.file).semantics;
        &semantics[semantics[place.shape].name]
    }

    pub fn generics(&mut self, place: Place) -> impl Iterator<Item = &'p str> + use<'p> {
        let semantics = &self.unit(place.file).semantics;
        semantics[place.shape].generics.iter().map(|&name| &semantics[name])
    }

    pub fn files_with(&mut self, key: Key) -> &'p [usize] {
        self.keys.insert(key);
        self.program.files_with(key)
    }

    pub fn add_consulted_to(self, consulted: &mut Consulted) {
        let files = self.files.into_iter().filter(|&file| !self.program.is_library(file));
        consulted.files.extend(files.filter_map(|file| u32::try_from(file).ok()));
        consulted.files.sort_unstable();
        consulted.files.dedup();
        consulted.keys.extend(self.keys);
        consulted.keys.sort_unstable();
        consulted.keys.dedup();
    }

    /// Does `work`, unless it is already under way. The flag says whether the result may be remembered:
    /// one that had to do without a task further out may be better when it is asked for again.
    pub fn guarded<T>(&mut self, task: Task, work: impl FnOnce(&mut Self) -> T) -> Option<(T, bool)> {
        if let Some(depth) = self.waiting.iter().rposition(|other| *other == task) {
            self.cut_at = self.cut_at.min(depth);
            return None;
        }
        let depth = self.waiting.len();
        if depth == MAX_DEPTH || !self.step() {
            self.give_up();
            return None;
        }
        let earlier_cut = std::mem::replace(&mut self.cut_at, usize::MAX);
        self.waiting.push(task);
        let result = work(self);
        self.waiting.pop();
        let is_final = self.cut_at >= depth;
        self.cut_at = if is_final { earlier_cut } else { earlier_cut.min(self.cut_at) };
        Some((result, is_final))
    }

    /// Does a lookup that may lead to others without end, as in a type that has itself among its bases.
    pub fn nested<T>(&mut self, lookup: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.lookups == MAX_DEPTH || self.lookups > 0 && !self.step() {
            self.give_up();
            return None;
        }
        self.lookups += 1;
        let result = lookup(self);
        self.lookups -= 1;
        Some(result)
    }

    fn give_up(&mut self) {
        // Nothing on the way here is remembered, so other ways down must not be tried for long.
        self.fuel /= 2;
        self.has_given_up = true;
        self.cut_at = 0;
    }

    /// Runs `work`, and says whether it ran into a cycle.
    pub fn noting_cycles<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> (T, bool) {
        let earlier_cut = std::mem::replace(&mut self.cut_at, usize::MAX);
        let result = work(self);
        let is_cut = self.cut_at != usize::MAX;
        self.cut_at = self.cut_at.min(earlier_cut);
        (result, is_cut)
    }

    pub fn value(&mut self, file: usize, term: TermId) -> Value<'p> {
        if term == TermId::UNKNOWN { Value::Unknown } else { self.meaning(file, term, None).value.clone() }
    }

    pub fn values(&mut self, file: usize, terms: &[TermId]) -> Vec<Value<'p>> {
        terms.iter().map(|&term| self.value(file, term)).collect()
    }

    /// `want` replaces the term's own, for an imported name that is a type to one user and a value to another.
    pub fn meaning(&mut self, file: usize, term: TermId, want: Option<Want>) -> Rc<Meaning<'p>> {
        let task = Task::Term(file, term, want);
        if let Some(meaning) = self.meanings.get(&task) {
            self.is_assumed |= meaning.is_assumed;
            return Rc::clone(meaning);
        }
        let was_assumed = std::mem::take(&mut self.is_assumed);
        let (mut meaning, is_final) =
            self.guarded(task, |evaluator| evaluator.evaluate(file, term, want)).unwrap_or_default();
        // A search that was given up does not show that something is a library's, or has no such member.
        if self.has_given_up && (!is_final || self.waiting.is_empty()) && meaning.named.is_empty() {
            meaning = Meaning::doubtful();
        }
        meaning.is_assumed = self.is_assumed;
        self.is_assumed |= was_assumed;
        let meaning = Rc::new(meaning);
        if is_final {
            self.meanings.insert(task, Rc::clone(&meaning));
        }
        meaning
    }

    fn evaluate(&mut self, file: usize, term: TermId, wanted: Option<Want>) -> Meaning<'p> {
        let semantics = &self.unit(file).semantics;
        let value = match semantics[term] {
            Term::Name { name, want, scope } => {
                return self.name(Place { file, shape: scope }, &semantics[name], wanted.unwrap_or(want));
            }
            Term::Member { of, name, want } => {
                let receiver = self.value(file, of);
                return self.member(file, &receiver, &semantics[name], wanted.unwrap_or(want));
            }
            Term::Module(at) => return self.module(file, &semantics.modules[at as usize], wanted),
            Term::Injected { name, scope } => {
                return self.injected(Place { file, shape: scope }, &semantics[name]);
            }
            Term::Shape(shape) => {
                let place = Place { file, shape };
                return Meaning {
                    named: vec![Named::Shape(place)],
                    ..self.value_of(place, &Bindings::default()).into()
                };
            }
            Term::Overload { callee, ref arguments } => return self.overload(file, callee, arguments),
            Term::Unknown => Value::Unknown,
            Term::Nothing => Value::Nothing,
            Term::RootNamespace => Value::Namespace("".into()),
            Term::Builtin(name) => {
                let name = &semantics[name];
                self.in_library(file, name, Want::Type).map_or(Value::outside(name), |found| found.value)
            }
            Term::Call { callee, ref arguments } => {
                let callee = self.value(file, callee);
                self.call(file, &callee, arguments)
            }
            Term::Apply { of, ref arguments } => {
                let (generic, arguments) = (self.value(file, of), self.values(file, arguments));
                self.apply(generic, arguments)
            }
            Term::Instance(of) => {
                let of = self.value(file, of);
                self.instance(&of)
            }
            Term::TypeOf(of) => match self.value(file, of).bound() {
                Value::Instance(place, bindings) => Value::Type(*place, bindings.clone()),
                _ => self.value(file, of),
            },
            Term::This(shape) => self.this(Place { file, shape }),
            Term::Super(shape) => self.superclass(Place { file, shape }),
            Term::Generic { name, bound } => {
                Value::Generic(&semantics[name], Rc::new(self.value(file, bound)))
            }
            Term::Tuple(ref terms) => Value::Tuple(self.values(file, terms).into()),
            Term::Element { of, index } => {
                let whole = self.value(file, of);
                Value::union(whole.alternatives().iter().map(|value| self.element(file, value, index)))
            }
            Term::Union(ref terms) => Value::union(self.values(file, terms)),
            Term::First(ref terms) => return self.first_known(file, terms, wanted),
            Term::Expected { callee, ref earlier } => {
                let callee = self.value(file, callee);
                self.expected(file, &callee, earlier)
            }
            Term::Parameter { of, index } => {
                let callback = self.value(file, of);
                self.parameter(file, &callback, index)
            }
        };
        value.limited().into()
    }

    fn first_known(&mut self, file: usize, terms: &[TermId], want: Option<Want>) -> Meaning<'p> {
        let mut fallback = Meaning::default();
        for &term in terms {
            let meaning = self.meaning(file, term, want).as_ref().clone();
            // An import has found what it names, even if that has no known type.
            let is_declared = want.is_some() && matches!(meaning.named.first(), Some(Named::Shape(_)));
            if is_declared || meaning.value.is_known() {
                return meaning;
            }
            if fallback.value == Value::Unknown && fallback.named.is_empty() {
                fallback = meaning;
            }
        }
        fallback
    }

    /// What a shape stands for, given the type arguments of what it is a member of.
    pub fn value_of(&mut self, place: Place, bindings: &Bindings<'p>) -> Value<'p> {
        let shape = self.shape(place);
        match shape.role {
            Role::Module => Value::Module(place),
            Role::Namespace | Role::Extension => Value::Unknown,
            Role::Type | Role::Interface | Role::Alias => Value::Type(place, self.captured(place, bindings)),
            Role::Function => Value::Function(place, self.captured(place, bindings)),
            Role::Link | Role::Variable => {
                let value = self.value(place.file, shape.value);
                self.substitute(&value, bindings)
            }
        }
    }

    /// The bindings from outside a shape, less those that its own type parameters hide.
    fn captured(&mut self, place: Place, outer: &Bindings<'p>) -> Bindings<'p> {
        let own: Vec<&str> = self.generics(place).collect();
        if own.is_empty() {
            return outer.clone();
        }
        outer.all().iter().filter(|(name, _)| !own.contains(name)).cloned().collect()
    }

    pub fn this(&mut self, place: Place) -> Value<'p> {
        let shape = self.shape(place);
        if shape.role == Role::Extension {
            return self.value(place.file, shape.value);
        }
        let unbound = |name| (name, Value::Generic(name, Rc::default()));
        let instance = Value::Instance(place, self.generics(place).map(unbound).collect());
        if self.name_of(place).is_empty() { instance } else { Value::Generic(SELF, Rc::new(instance)) }
    }

    fn superclass(&mut self, place: Place) -> Value<'p> {
        let parents: Vec<TermId> = self.shape(place).tied(Tie::Inherits).collect();
        match self.values(place.file, &parents).as_slice() {
            [] if self.shape(place).role == Role::Type => Value::outside(""),
            [only] => only.clone(),
            _ => Value::Inherited(place),
        }
    }

    pub fn apply(&mut self, generic: Value<'p>, arguments: Vec<Value<'p>>) -> Value<'p> {
        match generic {
            Value::Type(place, outer) => Value::Type(place, outer.or(self.generics(place).zip(arguments))),
            Value::Function(place, outer) => {
                let known = self.generics(place).zip(arguments).filter(|(_, value)| *value != Value::Unknown);
                Value::Function(place, outer.or(known))
            }
            Value::Outside(outside) => {
                let holds_ours = outside.holds_ours || arguments.iter().any(|value| self.holds_ours(value));
                Value::Outside(Outside { holds_ours, ..outside })
            }
            other => other,
        }
    }

    /// A value of a type. A type parameter that has no argument is unknown.
    pub fn instance(&mut self, of: &Value<'p>) -> Value<'p> {
        match of {
            Value::Type(place, given) => {
                let bindings = given.or(self.generics(*place).map(|name| (name, Value::Unknown)));
                let shape = self.shape(*place);
                if shape.role != Role::Alias {
                    return Value::Instance(*place, bindings);
                }
                let target = self.value(place.file, shape.value);
                self.substitute(&target, &bindings)
            }
            // A named function may be a constructor, whose methods extensions add.
            Value::Function(place, _) if !self.name_of(*place).is_empty() => {
                Value::Instance(*place, Bindings::default())
            }
            Value::Union(types) => Value::union(types.iter().map(|of| self.instance(of))),
            Value::Outside(outside) => Value::Outside(Outside { is_object: true, ..*outside }),
            Value::Module(module) => self
                .stands_for(*module, Want::Type)
                .map(|whole| self.instance(&whole.value))
                .unwrap_or_default(),
            Value::Directory(_) | Value::Namespace(_) => Value::Unknown,
            value => value.clone(),
        }
    }

    fn element(&mut self, file: usize, of: &Value<'p>, index: u8) -> Value<'p> {
        match of.bound() {
            Value::Tuple(elements) => elements.get(usize::from(index)).cloned().unwrap_or_default(),
            Value::Nothing => Value::Nothing,
            other => self.ask(file, other, "_item"),
        }
    }

    /// Whether a value of one of the repository's types could be got out of `value`.
    pub fn holds_ours(&mut self, value: &Value<'p>) -> bool {
        match value {
            Value::Nothing => false,
            Value::Outside(outside) => outside.holds_ours,
            Value::Type(place, bindings) | Value::Instance(place, bindings)
                if self.program.is_library(place.file) =>
            {
                bindings.all().iter().any(|(name, value)| *name != SELF && self.holds_ours(value))
            }
            Value::Tuple(values) | Value::Union(values) => values.iter().any(|value| self.holds_ours(value)),
            _ => true,
        }
    }

    /// `value` with each type parameter that `bindings` has replaced by its argument.
    pub fn substitute(&mut self, value: &Value<'p>, bindings: &Bindings<'p>) -> Value<'p> {
        if bindings.all().is_empty() { value.clone() } else { self.substitute_at(value, bindings, 0) }
    }

    fn substitute_at(&mut self, value: &Value<'p>, bindings: &Bindings<'p>, nesting: usize) -> Value<'p> {
        if nesting == MAX_NESTING || !self.step() {
            return Value::Unknown;
        }
        let mut inner = |value| self.substitute_at(value, bindings, nesting + 1);
        match value {
            Value::Generic(name, bound) => match bindings.get(name) {
                None => value.clone(),
                // Inside its own type a parameter stands for itself, and keeps its bound.
                Some(Value::Generic(same, limit)) if same == name && !limit.is_known() => value.clone(),
                // A bound from outside does not rule out the repository's types.
                Some(Value::Unknown) if matches!(**bound, Value::Outside(_)) => Value::Unknown,
                Some(Value::Unknown) => inner(bound),
                Some(Value::Nothing) if bound.is_known() => inner(bound),
                Some(argument) => argument.clone(),
            },
            Value::Tuple(values) => Value::Tuple(values.iter().map(inner).collect()),
            Value::Union(values) => Value::union(values.iter().map(inner)),
            Value::Type(place, own) | Value::Instance(place, own) | Value::Function(place, own) => {
                let mut own: Bindings<'p> =
                    own.all().iter().map(|(name, value)| (*name, inner(value))).collect();
                // A lambda or an anonymous type may use the type parameters around it.
                if self.name_of(*place).is_empty() {
                    own = own.or(self.captured(*place, bindings).all().iter().cloned());
                }
                match value {
                    Value::Type(..) => Value::Type(*place, own),
                    Value::Instance(..) => Value::Instance(*place, own),
                    _ => Value::Function(*place, own),
                }
            }
            other => other.clone(),
        }
    }
}
