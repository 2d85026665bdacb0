//! What Groovy code means: statements and declarations here, and `expressions` for the rest.

mod expressions;

use super::declarations::{import, package};
use super::statements::{Declaration, after_angles, between_commas, dotted, statements, written_type};
use super::tokens::{Kind, Tokens, next, split};
use crate::lang::read::definitions::{clean_name, signature};
use crate::lang::read::walker::{Takes, Walker};
use crate::lang::semantics::{Role, Rules, ShapeId, Sharing, TermId, Tie, Want};
use crate::lang::{Definition, SymbolKind};

pub static RULES: Rules = Rules {
    family: "jvm",
    sharing: Sharing::Package,
    has_implicit_this: true,
    has_overloads: true,
    has_typed_overloads: false,
    has_structural_interfaces: false,
    has_ambient_packages: false,
    has_implicit_submodules: false,
    has_transparent_wrappers: false,
    has_opaque_libraries: false,
    constructor: None,
    injects_from: None,
    library: include_str!("../../java/references/library.stub"),
    library_language: "java",
};

/// What is nested deeper is passed over, so that no input can overflow the stack.
const MAX_DEPTH: usize = 60;

struct Reader<'w, 'a> {
    w: &'w mut Walker<'a>,
    text: &'a str,
    depth: usize,
}

pub fn walk<'a>(w: &mut Walker<'a>, text: &'a str, tokens: Tokens<'_, 'a>) {
    Reader { w, text, depth: 0 }.block(tokens);
}

impl<'a> Reader<'_, 'a> {
    /// Runs `read` one level down, with locals of its own, and inside `shape` if there is one.
    fn nested(&mut self, shape: Option<ShapeId>, read: impl FnOnce(&mut Reader<'_, 'a>) -> TermId) -> TermId {
        let (text, depth) = (self.text, self.depth + 1);
        let read = |w: &mut Walker<'a>| read(&mut Reader { w, text, depth });
        match shape {
            _ if depth > MAX_DEPTH => TermId::UNKNOWN,
            Some(shape) => self.w.inside(shape, read),
            None => self.w.scoped(read),
        }
    }

    /// Returns the value of the last statement.
    fn block(&mut self, tokens: Tokens<'_, 'a>) -> TermId {
        statements(tokens).into_iter().fold(TermId::UNKNOWN, |_, statement| self.statement(statement))
    }

    fn statement(&mut self, mut statement: Tokens<'_, 'a>) -> TermId {
        // Spock's blocks are labels, each with an optional description.
        while let [label, colon, rest @ ..] = statement
            && label.kind == Kind::Word
            && colon.text == ":"
        {
            statement = rest;
        }
        let is_member = self.w.role().is_type() && !self.w.is_in_body();
        if let Some(name) = package(statement) {
            self.w.enter_namespace(&name);
        } else if next(statement) == "import" {
            self.import(statement);
        } else if let Some(found) = Declaration::of(statement, is_member) {
            self.declaration(&found, statement);
        } else {
            let value = self.expression(statement);
            if next(statement) == "return" {
                self.w.returns(value);
            }
            return value;
        }
        TermId::UNKNOWN
    }

    fn import(&mut self, statement: Tokens<'_, 'a>) -> Option<()> {
        let (import, last) = (import(statement)?, statement.last()?);
        let target = self.w.qualified(import.spec.split('.'), Want::Type);
        if last.text == "*" {
            self.w.tie(Tie::Opens, target);
        } else {
            self.w.link(last.text, target, last.line, true);
        }
        Some(())
    }

    fn declaration(&mut self, found: &Declaration<'_, 'a>, statement: Tokens<'_, 'a>) {
        found.annotations.iter().for_each(|annotation| {
            self.expression(annotation);
        });
        if found.kind == SymbolKind::Var {
            let value = self.variable(found, TermId::UNKNOWN);
            if self.w.role().is_type() && !self.w.is_in_body() {
                let shape = self.declare(found, statement, Role::Variable);
                self.w.shape(shape).value = value;
            } else {
                self.w.bind(found.name(), value);
            }
            return;
        }
        let role = match found.kind {
            SymbolKind::Function => Role::Function,
            SymbolKind::Interface | SymbolKind::Trait => Role::Interface,
            _ => Role::Type,
        };
        let shape = self.declare(found, statement, role);
        self.nested(Some(shape), |this| {
            if role == Role::Function { this.function(found) } else { this.class(found) }
        });
    }

    fn declare(&mut self, found: &Declaration<'_, 'a>, statement: Tokens<'_, 'a>, role: Role) -> ShapeId {
        let (owner, is_member) = (self.w.current(), self.w.role().is_type());
        let shape = self.w.add_shape(found.name(), role, owner);
        let (first, last) = (statement.first().unwrap_or(found.name), statement.last().unwrap_or(found.name));
        let text_of = |from: usize, tokens: Tokens<'_, '_>| {
            let end = tokens.last().unwrap_or(found.name);
            signature(self.text.get(from..end.start + end.text.len()).unwrap_or_default())
        };
        let head = if role == Role::Variable { &[] } else { found.head_and_body().0 };
        let start = found.modifiers.first().or(found.declared_type.first()).unwrap_or(found.name).start;
        let kind = if role == Role::Function && is_member { SymbolKind::Method } else { found.kind };
        let definition = Definition {
            parent: is_member.then(|| clean_name(self.w.name_of(owner))),
            public: !found.has("private") && !self.w.is_in_body(),
            signature: text_of(start, head),
            markers: found
                .annotations
                .iter()
                .filter_map(|marker| Some(text_of(marker.first()?.start, marker)))
                .collect(),
            is_member,
            ..Definition::new(clean_name(found.name()), kind, first.line, last.line)
        };
        self.w.list_as(shape, definition);
        shape
    }

    /// The value of a variable or a parameter: by its type, or else by what it is given.
    fn variable(&mut self, found: &Declaration<'_, 'a>, given: TermId) -> TermId {
        let declared = self.type_of(found.declared_type);
        let mut assigned = self.expression(found.rest.get(1..).unwrap_or_default());
        if matches!(next(found.rest), "in" | ":") {
            assigned = self.w.ask(assigned, "_item");
        }
        self.w.first(&[declared, given, assigned])
    }

    fn class(&mut self, found: &Declaration<'_, 'a>) -> TermId {
        let (head, mut body) = found.head_and_body();
        let mut rest = after_angles(head);
        while let Some((_, _, after)) = split(rest) {
            let (written, after) = written_type(after);
            let supertype = self.type_of(written);
            self.w.tie(Tie::Inherits, supertype);
            rest = after;
        }
        if found.kind == SymbolKind::Enum
            && let Some(&constants) = statements(body).first()
        {
            body = &body[constants.len()..];
            for constant in between_commas(constants) {
                let Some(found) = Declaration::of(constant, true) else { continue };
                self.expression(found.rest);
                let shape =
                    self.declare(&Declaration { kind: SymbolKind::Const, ..found }, constant, Role::Variable);
                self.w.shape(shape).value = self.w.this();
            }
        }
        self.block(body)
    }

    fn function(&mut self, found: &Declaration<'_, 'a>) -> TermId {
        let result = self.type_of(found.declared_type);
        self.w.set_value(result);
        self.parameters(split(found.rest).map_or(&[], |(_, list, _)| list), TermId::UNKNOWN);
        let last = self.block(found.head_and_body().1);
        self.w.returns(last);
        last
    }

    /// The first parameter is `given`, unless it has a type.
    fn parameters(&mut self, list: Tokens<'_, 'a>, mut given: TermId) {
        self.w.start_parameters();
        for parameter in between_commas(list) {
            let Some(found) = Declaration::of(parameter, true) else { continue };
            let value = self.variable(&found, std::mem::replace(&mut given, TermId::UNKNOWN));
            let takes = if found.rest.is_empty() { Takes::One } else { Takes::Optional };
            let is_rest = parameter.iter().any(|token| matches!(token.text, ".." | "["));
            self.w.parameter(value, if is_rest { Takes::Rest } else { takes });
            self.w.bind(found.name(), value);
        }
    }

    /// A value of a written type.
    fn type_of(&mut self, written: Tokens<'_, 'a>) -> TermId {
        let (path, rest) = dotted(written);
        if matches!(next(path), "" | "Object" | "void") {
            return TermId::UNKNOWN;
        }
        let of = self.type_name(path);
        let arguments = match rest {
            [open, inside @ .., close] if (open.text, close.text) == ("<", ">") => between_commas(inside),
            _ => Vec::new(),
        };
        let arguments: Vec<_> = arguments.into_iter().map(|argument| self.type_of(argument)).collect();
        let value = self.w.instance(of, &arguments);
        if next(rest) == "[" { self.w.builtin("List", &[value]) } else { value }
    }

    fn type_name(&mut self, path: Tokens<'_, 'a>) -> TermId {
        let mut words = path.iter().step_by(2);
        let Some(first) = words.next() else { return TermId::UNKNOWN };
        let start = match first.text {
            package if path.len() > 1 && package.starts_with(char::is_lowercase) => {
                self.w.qualified([package], Want::Type)
            }
            name => self.w.name_at(name, first.line, Want::Type),
        };
        words.fold(start, |of, word| self.member(of, word.text, word.line, Want::Type))
    }

    fn member(&mut self, of: TermId, name: &str, line: u32, want: Want) -> TermId {
        let term = self.w.silent_member(of, name, want);
        self.w.refer(term, line, want)
    }
}
