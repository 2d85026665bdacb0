//! Looks inside modules, packages and namespaces, and follows imports to them.

use std::cmp::Reverse;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::evaluator::Evaluator;
use super::names::{Candidate, MAX_NAMESAKES};
use super::offer::{self, Key};
use super::value::{Bindings, Meaning, Named, Place, Value};
use crate::base::path::RepoPath;
use crate::index::{Class, Entry, Target};
use crate::lang::semantics::{Module, Role, ShapeId, Sharing, TermId, Tie, Want};
use crate::lang::{Import, stands_for_directory};

/// How many modules one name may be passed through.
const MAX_HOPS: u8 = 24;

/// The modules whose names one module passes on, directly or not, each with how many hops away it is.
pub struct Reach(Vec<(Place, u8)>);

impl Reach {
    fn in_file(&self, file: usize) -> &[(Place, u8)] {
        let from = self.0.partition_point(|(place, _)| place.file < file);
        let length = self.0[from..].partition_point(|(place, _)| place.file == file);
        &self.0[from..from + length]
    }
}

impl<'p> Evaluator<'p, '_> {
    pub fn module(&mut self, file: usize, module: &'p Module, want: Option<Want>) -> Meaning<'p> {
        let Some(resolved) = self.program.trace(file, &module.import, &module.scope).into_iter().next()
        else {
            return Meaning::default();
        };
        self.is_assumed |= resolved.assumed;
        let written = module.import.names.first().map_or(&module.import.spec, |taken| &taken.name);
        let mut meaning: Meaning<'p> = self.value_at(&resolved.target, written).into();
        for (at, name) in resolved.rest.iter().enumerate() {
            let want = if at + 1 < resolved.rest.len() { Want::Type } else { want.unwrap_or(Want::Value) };
            meaning = self.member(file, &meaning.value, spelling_in(module, name), want);
        }
        Meaning { is_doubtful: false, ..meaning }
    }

    fn value_at(&mut self, target: &Target<'p>, written: &'p str) -> Value<'p> {
        match target {
            Target::File(entry) => {
                self.program.file(entry).map(Place::top_of).map_or(Value::Unknown, Value::Module)
            }
            Target::Dir(dir) => Value::Directory(dir.path.as_str()),
            Target::External(_) | Target::Standard => Value::outside(written),
            Target::Unresolved => Value::Unknown,
        }
    }

    /// A package that code names with no import, as Rust code names a crate.
    pub fn ambient_package(&mut self, file: usize, name: &'p str, want: Want) -> Option<Meaning<'p>> {
        if want != Want::Type || !self.unit(file).rules.has_ambient_packages {
            return None;
        }
        let target = self.program.trace(file, &Import::module(name), &[]).into_iter().next()?.target;
        let named = match &target {
            Target::Unresolved => return None,
            Target::External(package) => vec![Named::Package(package.as_str().into())],
            _ => Vec::new(),
        };
        Some(Meaning { named, ..self.value_at(&target, name).into() })
    }

    /// The imported package, if `name` is what it calls itself.
    pub fn package_named(&mut self, file: usize, import: TermId, name: &str) -> Option<Meaning<'p>> {
        let Value::Directory(path) = self.value(file, import) else { return None };
        let program = self.program;
        let is_code = |entry: &&Entry| matches!(entry.class, Class::Source | Class::Test);
        let sources = program.layout.files(program.layout.dir(path)?).filter(is_code);
        let mut files = sources.filter_map(|entry| program.file(entry)).take(MAX_NAMESAKES);
        files.any(|other| self.package(other) == Some(name)).then(|| Value::Directory(path).into())
    }

    /// What a module gives for `name`. Its private names are given only to those who ask by name.
    pub fn in_module(
        &mut self,
        module: Place,
        name: &'p str,
        want: Want,
        by_name: bool,
    ) -> Option<Meaning<'p>> {
        let mut own = self.own_members(module, name);
        if !by_name || own.iter().any(|(place, _)| !self.shape(*place).is_private) {
            own.retain(|(place, _)| !self.shape(*place).is_private);
        }
        self.choose(&own, want).map(|(meaning, _)| meaning).or_else(|| self.passed_on(module, name, want))
    }

    /// The one value that a module stands for, as after `module.exports = Cart`.
    pub fn stands_for(&mut self, module: Place, want: Want) -> Option<Rc<Meaning<'p>>> {
        let value = self.shape(module).value;
        let meaning = self.meaning(module.file, value, Some(want));
        let is_plain = matches!(meaning.value, Value::Type(..) | Value::Function(..) | Value::Instance(..));
        is_plain.then_some(meaning)
    }

    /// The file or directory `name` inside a package.
    pub fn submodule(&mut self, file: usize, dir: &str, name: &str) -> Option<Meaning<'p>> {
        let rules = self.unit(file).rules;
        if !rules.has_implicit_submodules {
            return None;
        }
        if let Some(&module) = self.files_with(Key::module(rules, dir, name)).first() {
            return Some(Value::Module(Place::top_of(module)).into());
        }
        let inner = self.program.layout.dir(RepoPath::new(dir).join(name).as_str())?;
        Some(Value::Directory(inner.path.as_str()).into())
    }

    /// The directory that a module stands for, as `__init__.py` does.
    pub fn directory_of(&self, module: Place) -> Option<&'p str> {
        let path = self.program.path(module.file).filter(|_| module.shape == ShapeId::FILE)?;
        stands_for_directory(path).then(|| path.dir_str())
    }

    /// A name from the modules that `module` passes on whole. The fewest hops win.
    pub fn passed_on(&mut self, module: Place, name: &'p str, want: Want) -> Option<Meaning<'p>> {
        if !self.step() {
            return None;
        }
        let rules = self.unit(module.file).rules;
        let files = self.files_with(Key::declared(rules, "", name));
        let reach = self.reach(module).filter(|_| !files.is_empty())?;
        let mut homes: Vec<(Place, u8)> = if files.len() < reach.0.len() {
            files.iter().flat_map(|&file| reach.in_file(file)).copied().collect()
        } else {
            reach.0.iter().copied().filter(|(place, _)| files.binary_search(&place.file).is_ok()).collect()
        };
        homes.sort_by_key(|(_, hops)| *hops);
        homes.into_iter().take(MAX_NAMESAKES).find_map(|(home, _)| {
            let mut found = self.own_members(home, name);
            found.retain(|(place, _)| !self.shape(*place).is_private);
            self.choose(&found, want).map(|(meaning, _)| meaning)
        })
    }

    fn reach(&mut self, start: Place) -> Option<Arc<Reach>> {
        self.shape(start).tied(Tie::PassesOn).next().filter(|_| !self.is_reaching)?;
        let program = self.program;
        Some(program.reaches.get(start, || {
            let (mut seen, mut found) = (FxHashSet::from_iter([start]), vec![(start, 0)]);
            let mut next = 0;
            while let Some(&(place, hops)) = found.get(next).filter(|(_, hops)| *hops < MAX_HOPS) {
                let passed =
                    program.passed.get(place, || Evaluator::reaching(program).directly_passed_on(place));
                found.extend(
                    passed.iter().filter(|&&module| seen.insert(module)).map(|&module| (module, hops + 1)),
                );
                next += 1;
            }
            found.swap_remove(0);
            found.sort_unstable();
            Reach(found)
        }))
    }

    /// The modules that `module` itself passes on whole.
    pub fn directly_passed_on(&mut self, module: Place) -> Vec<Place> {
        let mut found = Vec::new();
        for term in self.shape(module).tied(Tie::PassesOn) {
            self.refuel();
            if let Value::Module(passed) = self.value(module.file, term) {
                found.push(passed);
            }
        }
        found
    }

    pub fn in_directory(
        &mut self,
        file: usize,
        dir: &'p str,
        name: &'p str,
        want: Want,
    ) -> Option<Meaning<'p>> {
        let rules = self.unit(file).rules;
        if rules.sharing == Sharing::Directory {
            return self.declared_in(file, dir, name, want);
        }
        if rules.has_implicit_submodules {
            return self.submodule(file, dir, name);
        }
        // The package's entry point is built, so its one export of this name stands in.
        let (program, prefix) = (self.program, format!("{dir}/"));
        let path = |file: usize| program.path(file).map_or("", RepoPath::as_str);
        let files = self.files_with(Key::declared(rules, "", name));
        let inside = files[files.partition_point(|&other| path(other) < prefix.as_str())..].iter();
        let mut exports = Vec::new();
        for &other in inside.take_while(|&&other| path(other).starts_with(&prefix)).take(MAX_NAMESAKES) {
            let mut found = self.own_members(Place::top_of(other), name);
            found
                .retain(|(place, _)| !self.shape(*place).is_private && self.shape(*place).role != Role::Link);
            if !found.is_empty() && program.input.entry(other).class == Class::Source {
                exports.push(found);
            }
        }
        let [only] = exports.as_slice() else { return None };
        self.is_assumed = true;
        self.choose(only, want).map(|(meaning, _)| meaning)
    }

    /// A declaration in a namespace, or else a namespace inside it.
    pub fn in_space(&mut self, file: usize, space: &str, name: &'p str, want: Want) -> Option<Meaning<'p>> {
        if let Some(found) = self.declared_in(file, space, name, want) {
            return Some(found);
        }
        let inner = if space.is_empty() { name.to_owned() } else { format!("{space}.{name}") };
        let rules = self.unit(file).rules;
        let exists = matches!(want, Want::Type | Want::Value)
            && !self.files_with(Key::namespace(rules, &inner)).is_empty();
        exists.then(|| Value::Namespace(inner.into()).into())
    }

    pub fn declared_in(
        &mut self,
        file: usize,
        space: &str,
        name: &'p str,
        want: Want,
    ) -> Option<Meaning<'p>> {
        let mut found = self.declarations(file, space, name);
        if self.unit(file).rules.sharing == Sharing::Includes && !found.is_empty() {
            found = self.included(file, found);
        }
        self.choose(&found, want).map(|(meaning, _)| meaning)
    }

    /// The declarations of `name` in `space` that the code of `file` may use, nearest first.
    pub fn declarations(&mut self, file: usize, space: &str, name: &str) -> Vec<Candidate<'p>> {
        let (program, rules) = (self.program, self.unit(file).rules);
        let Some(path) = program.path(file) else { return Vec::new() };
        let is_test = |file: usize| program.input.entry(file).class == Class::Test;
        let mut files = around(self.files_with(Key::declared(rules, space, name)), file).to_vec();
        // A package that is a directory may be imported from anywhere, even if it lies among tests.
        if !is_test(file)
            && (rules.sharing != Sharing::Directory || !files.iter().all(|&other| is_test(other)))
        {
            files.retain(|&other| !is_test(other));
        }
        files.sort_by_key(|&other| {
            let shared =
                program.path(other).into_iter().flat_map(|other| other.components().zip(path.components()));
            Reverse(shared.take_while(|(a, b)| a == b).count())
        });
        let mut found = Vec::new();
        for other in files {
            let unit = self.unit(other);
            for id in unit.named(name).take(4 * MAX_NAMESAKES) {
                let (place, shape) = (Place { file: other, shape: id }, &unit.semantics[id]);
                let is_visible = shape.role != Role::Namespace && (!shape.is_private || other == file);
                if is_visible && self.space(place.beside(shape.parent)).as_deref() == Some(space) {
                    found.push((place, Bindings::default()));
                }
            }
        }
        found
    }

    /// The declarations in files that `file` includes, then the body behind a prototype among them.
    fn included(&mut self, file: usize, all: Vec<Candidate<'p>>) -> Vec<Candidate<'p>> {
        let (mut seen, rest): (Vec<_>, Vec<_>) =
            all.into_iter().partition(|(place, _)| self.includes(file, place.file));
        let bodies: Vec<_> =
            rest.iter().filter(|(place, _)| !self.shape(*place).is_partial).cloned().collect();
        let Some(&(declaration, _)) = seen.first() else {
            // Some include could not be followed, so a name that only one file defines is taken to be it.
            let is_clear = rest.len() == 1 || bodies.len() == 1;
            // A type needs no include where it is only declared ahead.
            let is_type = rest
                .iter()
                .all(|(place, _)| !matches!(self.shape(*place).role, Role::Function | Role::Variable));
            self.is_assumed |= is_clear && !is_type;
            return if is_clear { rest } else { Vec::new() };
        };
        if seen.iter().all(|(place, _)| self.shape(*place).is_partial) {
            let dir = |place: Place| self.program.path(place.file).map(RepoPath::dir_str);
            let is_only = bodies.iter().all(|(place, _)| place.file == bodies[0].0.file);
            seen.extend(
                bodies.iter().filter(|(place, _)| is_only || dir(*place) == dir(declaration)).cloned(),
            );
        }
        seen
    }

    fn includes(&mut self, file: usize, header: usize) -> bool {
        let was_assumed = self.is_assumed;
        let mut direct = self.shape(Place::top_of(file)).tied(Tie::PassesOn);
        let is_included = file == header
            || direct.any(|term| match self.value(file, term) {
                Value::Module(module) if module.file == header => true,
                Value::Module(module) => {
                    self.reach(module).is_some_and(|reach| !reach.in_file(header).is_empty())
                }
                _ => false,
            });
        self.is_assumed = was_assumed;
        is_included
    }

    pub fn space(&mut self, container: Place) -> Option<String> {
        let unit = self.unit(container.file);
        offer::space(&unit.semantics, unit.rules, self.program.path(container.file)?, container.shape)
    }
}

/// The files next to `file` in path order, which are those that share most of its path.
/// Looking at no others keeps a name that is defined everywhere cheap.
pub fn around(files: &[usize], file: usize) -> &[usize] {
    let at = files.partition_point(|&other| other < file);
    let start = at.saturating_sub(MAX_NAMESAKES / 2).min(files.len().saturating_sub(MAX_NAMESAKES));
    &files[start..files.len().min(start + MAX_NAMESAKES)]
}

/// The resolver returns copies of names. This finds the original, which lives as long as the program.
fn spelling_in<'p>(module: &'p Module, name: &str) -> &'p str {
    let names = module.import.names.iter().map(|taken| &taken.name);
    let mut texts = std::iter::once(&module.import.spec).chain(names).chain(&module.scope);
    texts.find_map(|text| text.rfind(name).map(|at| &text[at..at + name.len()])).unwrap_or_default()
}
