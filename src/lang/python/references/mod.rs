//! What Python code means: statements and expressions here, `definitions` for functions, classes
//! and assignments, and `types` for annotations.

mod definitions;
mod types;

use self::definitions::{assignment, bind_target, class, function, lambda};
use self::types::{annotation, is_type_expression, narrowing};
use super::declarations::imports;
use crate::lang::Import;
use crate::lang::read::syntax::Node;
use crate::lang::read::walker::{Dialect, Walker};
use crate::lang::semantics::{Rules, Sharing, Term, TermId, Tie, Want};

pub static RULES: Rules = Rules {
    family: "python",
    sharing: Sharing::Modules,
    has_implicit_this: false,
    has_overloads: false,
    has_typed_overloads: false,
    has_structural_interfaces: false,
    has_ambient_packages: false,
    has_implicit_submodules: true,
    has_transparent_wrappers: false,
    has_opaque_libraries: false,
    constructor: Some("__init__"),
    injects_from: Some("conftest.py"),
    library: include_str!("library.stub"),
    library_language: "python",
};

pub static DIALECT: Dialect = Dialect { visit, contextual: &["lambda", "keyword_argument"] };

fn visit<'a>(w: &mut Walker<'a>, node: Node<'a>) -> TermId {
    match node.kind() {
        "identifier" | "attribute" => path(w, node, Want::Value),
        "call" => call(w, node),
        "string" | "concatenated_string" => {
            w.visit_children(node);
            w.builtin("str", &[])
        }
        "string_start" | "string_content" | "string_end" => TermId::UNKNOWN,
        "integer" | "float" | "true" | "false" => w.builtin("int", &[]),
        "none" => TermId::NOTHING,
        // The library's functions that take a `key` declare it right after what it sorts.
        "keyword_argument" if node.field_text("name") == Some("key") => {
            w.visit_as(node.field("value"), w.expected(node))
        }
        "keyword_argument" => w.visit(node.field("value")),
        "interpolation" => {
            w.visit_data(node.first_child());
            w.visit_all(node.children().skip(1));
            TermId::UNKNOWN
        }
        "comparison_operator" => {
            // Code may well ask whether a method is there.
            let may_be_method = node.has("is") || node.has("is not");
            for operand in node.children() {
                if may_be_method {
                    w.visit(operand)
                } else {
                    w.visit_data(operand)
                };
            }
            w.builtin("int", &[])
        }
        // In `@total.setter`, the property is being defined and not used.
        "decorator" if node.text().trim_end().ends_with(".setter") => TermId::UNKNOWN,
        "parenthesized_expression" | "await" => w.visit_children(node),
        "subscript" => subscript(w, node),
        "list" | "set" => {
            let item = w.either(node.children());
            w.builtin(node.kind(), &[item])
        }
        "list_splat" => {
            let list = w.visit_children(node);
            w.ask(list, "_item")
        }
        "tuple" | "expression_list" => {
            let elements = w.visit_all(node.children());
            w.tuple(&elements)
        }
        "dictionary" => {
            let value = w.either(node.children());
            w.builtin("dict", &[TermId::UNKNOWN, value])
        }
        "pair" => w.visit_children(node),
        "list_comprehension" | "set_comprehension" | "generator_expression" | "dictionary_comprehension" => {
            w.scoped(|w| comprehension(w, node))
        }
        "conditional_expression" => conditional_expression(w, node),
        "boolean_operator" => boolean(w, node),
        "binary_operator" => binary(w, node),
        "lambda" => lambda(w, node),
        "named_expression" => {
            let value = w.visit(node.field("value"));
            node.field("name").into_iter().for_each(|name| bind_target(w, name, value));
            value
        }
        "assignment" => assignment(w, node),
        _ => {
            statement(w, node);
            TermId::UNKNOWN
        }
    }
}

fn statement<'a>(w: &mut Walker<'a>, node: Node<'a>) {
    match node.kind() {
        "function_definition" => function(w, node, &[]),
        "class_definition" => class(w, node, &[]),
        "decorated_definition" => {
            let decorators: Vec<_> = node.children_of("decorator").collect();
            w.visit_all(decorators.iter().copied());
            match node.field("definition") {
                Some(inner) if inner.kind() == "class_definition" => class(w, inner, &decorators),
                Some(inner) => function(w, inner, &decorators),
                None => {}
            }
        }
        "type_alias_statement" => definitions::type_alias(w, node),
        "import_statement" | "import_from_statement" => import(w, node),
        "return_statement" => {
            let value = if node.first_child().is_some() { w.visit_children(node) } else { TermId::NOTHING };
            w.returns(value);
        }
        "yield" => {
            let value = w.visit_children(node);
            let yielded = if node.has("from") { value } else { w.builtin("Iterator", &[value]) };
            w.returns(yielded);
        }
        "if_statement" | "elif_clause" | "while_statement" => guarded(w, node),
        "assert_statement" => {
            w.visit_children(node);
            for (name, narrowed) in w.facts(node.first_child(), true, narrowing) {
                w.narrow(name, narrowed);
            }
        }
        "for_statement" => {
            loop_variable(w, node);
            w.branch(|w| w.visit_all(node.field("body").into_iter().chain(node.field("alternative"))));
        }
        "with_item" | "except_clause" => w.branch(|w| with_target(w, node)),
        "else_clause" | "case_clause" => {
            w.branch(|w| w.visit_children(node));
        }
        "dotted_name" => {
            let mut names = node.children();
            let first = w.visit(names.next());
            names.fold(first, |of, name| w.member(of, name, Want::Value));
        }
        "global_statement" | "nonlocal_statement" | "future_import_statement" => {}
        _ => {
            w.visit_children(node);
        }
    }
}

/// A name or an attribute, put to the use `want`.
fn path<'a>(w: &mut Walker<'a>, node: Node<'a>, want: Want) -> TermId {
    match node.kind() {
        // A class body sees its own names, although its methods do not.
        "identifier" => match w.declared(node.text()).filter(|_| w.role().is_type()) {
            Some(member) => {
                let term = w.term(Term::Shape(member));
                w.refer(term, node.line(), want)
            }
            None => w.name(node, want),
        },
        "attribute" => {
            let (object, attribute) = (node.field("object"), node.field_text("attribute"));
            let of = if attribute.is_some_and(is_member_of_functions) {
                w.visit(object)
            } else {
                w.visit_data(object)
            };
            match attribute {
                Some("__class__") => w.term(Term::TypeOf(of)),
                _ => {
                    let member = w.member(of, node.field("attribute"), want);
                    w.narrowed_path(node, member)
                }
            }
        }
        _ => w.visit(node),
    }
}

/// Functions have these, and so do the mocks that stand in for them.
fn is_member_of_functions(name: &str) -> bool {
    ["__", "assert_", "call", "cache_", "return_value", "side_effect"]
        .iter()
        .any(|start| name.starts_with(start))
}

fn call<'a>(w: &mut Walker<'a>, node: Node<'a>) -> TermId {
    let (Some(function), Some(list)) = (node.field("function"), node.field("arguments")) else {
        return w.pass_through(node);
    };
    let arguments: Vec<_> =
        if list.kind() == "argument_list" { list.children().collect() } else { vec![list] };
    match (function.text(), arguments.as_slice()) {
        ("super", _) => return w.superclass(),
        ("type", [value]) => {
            let value = w.visit(*value);
            return w.term(Term::TypeOf(value));
        }
        ("cast" | "typing.cast" | "t.cast", [declared, value]) => {
            w.visit(*value);
            return w.visit_with(*declared, annotation);
        }
        ("getattr", [object, name, rest @ ..])
            if name.kind() == "string" && !name.unquoted().starts_with("__") =>
        {
            let of = w.visit(*object);
            w.visit_all(rest.iter().chain([name]).copied());
            let member = w.silent_member(of, name.unquoted(), Want::Value);
            return if name.has("interpolation") {
                TermId::UNKNOWN
            } else {
                w.refer(member, name.line(), Want::Value)
            };
        }
        _ => {}
    }
    let is_spread = arguments.iter().any(|argument| argument.kind().ends_with("_splat"));
    let want = if is_spread { Want::Function } else { Want::call_with(&arguments) };
    let callee = w.visit_with(function, |w, function| path(w, function, want));
    w.call(callee, &arguments)
}

fn subscript<'a>(w: &mut Walker<'a>, node: Node<'a>) -> TermId {
    let (of, indexes) = (w.visit_data(node.field("value")), node.fields("subscript"));
    w.visit_all(indexes.iter().copied());
    let position = indexes.first().and_then(|index| index.text().parse().ok());
    if is_type_expression(node) || indexes.iter().any(|index| index.kind() == "slice") {
        return of;
    }
    let item = w.ask(of, "__getitem__");
    let element = position.map_or(TermId::UNKNOWN, |position| w.element(of, position));
    w.first(&[item, element])
}

fn comprehension<'a>(w: &mut Walker<'a>, node: Node<'a>) -> TermId {
    let mut facts = Vec::new();
    for clause in node.children().skip(1) {
        if clause.kind() == "for_in_clause" {
            loop_variable(w, clause);
        } else {
            w.visit(clause);
            facts.extend(w.facts(clause.first_child(), true, narrowing));
        }
    }
    let item = w.narrowed(&facts, |w| w.visit(node.field("body")));
    match node.kind() {
        "dictionary_comprehension" => w.builtin("dict", &[TermId::UNKNOWN, item]),
        "generator_expression" => w.builtin("Iterator", &[item]),
        _ => w.builtin("list", &[item]),
    }
}

fn loop_variable<'a>(w: &mut Walker<'a>, node: Node<'a>) {
    let source = w.visit(node.field("right"));
    let item = w.ask(source, "_item");
    node.field("left").into_iter().for_each(|target| bind_target(w, target, item));
}

/// `with a as b` and `except A as b`.
fn with_target<'a>(w: &mut Walker<'a>, node: Node<'a>) {
    for child in node.children() {
        let Some(target) =
            child.field("alias").and_then(Node::first_child).filter(|_| child.kind() == "as_pattern")
        else {
            w.visit(child);
            continue;
        };
        let source = w.visit(child.first_child());
        let value = if node.kind() == "with_item" {
            let entered = [w.ask(source, "__enter__"), w.ask(source, "__aenter__")];
            w.first(&entered)
        } else {
            w.instance(source, &[])
        };
        bind_target(w, target, value);
    }
}

/// A block that runs only if a condition holds. After one that leaves, the opposite holds.
fn guarded<'a>(w: &mut Walker<'a>, node: Node<'a>) {
    let (condition, body) =
        (node.field("condition"), node.field("consequence").or_else(|| node.field("body")));
    w.visit(condition);
    let (facts, opposite) = (w.facts(condition, true, narrowing), w.facts(condition, false, narrowing));
    w.branch(|w| w.narrowed(&facts, |w| w.visit(body)));
    w.narrowed(&opposite, |w| w.visit_all(node.fields("alternative")));
    let last = body.and_then(|body| body.children().last()).map(Node::kind);
    if matches!(last, Some("return_statement" | "raise_statement" | "continue_statement")) {
        for (name, narrowed) in opposite {
            w.narrow(name, narrowed);
        }
    }
}

fn conditional_expression<'a>(w: &mut Walker<'a>, node: Node<'a>) -> TermId {
    let mut parts = node.children();
    let (chosen, condition, otherwise) = (parts.next(), parts.next(), parts.next());
    w.visit(condition);
    let facts = w.facts(condition, true, narrowing);
    let values = [w.narrowed(&facts, |w| w.visit(chosen)), w.visit(otherwise)];
    w.union(&values)
}

fn boolean<'a>(w: &mut Walker<'a>, node: Node<'a>) -> TermId {
    let (left, is_and) = (w.visit(node.field("left")), node.has("and"));
    let facts = w.facts(node.field("left"), is_and, narrowing);
    let right = w.narrowed(&facts, |w| w.visit(node.field("right")));
    if is_and { right } else { w.union(&[left, right]) }
}

/// An operator gives what its method returns, and otherwise most likely its left operand's type.
fn binary<'a>(w: &mut Walker<'a>, node: Node<'a>) -> TermId {
    let left = w.visit_data(node.field("left"));
    w.visit_data(node.field("right"));
    let method = match node.field_text("operator") {
        Some("+") => "__add__",
        Some("/") => "__truediv__",
        Some("|") => "__or__",
        Some("&") => "__and__",
        _ => return left,
    };
    let result = w.ask(left, method);
    w.first(&[result, left])
}

fn import<'a>(w: &mut Walker<'a>, node: Node<'a>) {
    let whole = imports(node).into_iter().next().map(|import| Import::module(&import.spec));
    let from = whole.filter(|_| node.kind() == "import_from_statement").map(|import| w.module(import));
    if let Some(module) = from.filter(|_| node.has("wildcard_import")) {
        w.tie(Tie::PassesOn, module);
    }
    for imported in node.fields("name") {
        let (name, alias) = (imported.field("name").unwrap_or(imported).text(), imported.field_text("alias"));
        // `import a.b` binds `a`, and `b` is then found as its member.
        let bound = alias.unwrap_or(name.split('.').next().unwrap_or(name));
        let target = match from {
            Some(module) => w.silent_member(module, name, Want::Value),
            None => w.module(Import::module(if alias.is_some() { name } else { bound })),
        };
        w.link(bound, target, imported.line(), false);
    }
}
