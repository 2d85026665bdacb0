//! What Lua code means. A table that a file's top level makes is a type, and what is put in it are its members.

use super::declarations::require;
use crate::lang::read::syntax::Node;
use crate::lang::read::walker::{Dialect, Walker};
use crate::lang::semantics::{Role, Rules, ShapeId, Sharing, Term, TermId, Tie, Want};

pub static RULES: Rules = Rules {
    family: "lua",
    sharing: Sharing::Package,
    has_implicit_this: false,
    has_overloads: false,
    has_typed_overloads: false,
    has_structural_interfaces: false,
    has_ambient_packages: false,
    has_implicit_submodules: false,
    has_transparent_wrappers: false,
    has_opaque_libraries: false,
    constructor: None,
    injects_from: None,
    library: "",
    library_language: "",
};

pub static DIALECT: Dialect = Dialect { visit, contextual: &[] };

fn visit<'a>(w: &mut Walker<'a>, node: Node<'a>) -> TermId {
    match node.kind() {
        "identifier" | "dot_index_expression" | "method_index_expression" => {
            return path(w, node, Want::Value);
        }
        "function_call" => return call(w, node),
        "function_definition" => return w.lambda(|w| function(w, node)),
        "table_constructor" => {
            let shape = w.anonymous(Role::Type);
            fields(w, shape, node);
            return w.instance_of(shape);
        }
        "string" => return w.builtin("string", &[]),
        "nil" => return TermId::NOTHING,
        "parenthesized_expression" => return w.visit_children(node),
        "function_declaration" => {
            node.field("name").into_iter().for_each(|name| assign(w, node, name, Some(node)))
        }
        "variable_declaration" | "assignment_statement" => {
            let assignment = node.child("assignment_statement").unwrap_or(node);
            let mut values = assignment.child("expression_list").into_iter().flat_map(Node::children);
            for target in
                assignment.child("variable_list").map(|list| list.fields("name")).unwrap_or_default()
            {
                assign(w, node, target, values.next());
            }
            w.visit_all(values);
        }
        "return_statement" => {
            let values = w.visit_all(node.first_child().into_iter().flat_map(Node::children));
            let value = values.first().copied().unwrap_or(TermId::NOTHING);
            if w.current() == ShapeId::FILE { w.set_value(value) } else { w.returns(value) }
        }
        "for_statement" => w.scoped(|w| {
            let clause = node.field("clause");
            let names = clause.and_then(Node::first_child);
            w.visit_all(clause.into_iter().flat_map(Node::children).skip(1));
            for name in names.into_iter().flat_map(|names| names.children().chain([names])) {
                w.bind(name.text(), TermId::UNKNOWN);
            }
            w.visit(node.field("body"));
        }),
        "block" if w.is_in_body() => {
            w.scoped(|w| w.visit_children(node));
        }
        _ => {
            w.visit_children(node);
        }
    }
    TermId::UNKNOWN
}

fn member_name(node: Node<'_>) -> Option<Node<'_>> {
    node.field("field")
        .or_else(|| node.field("method"))
        .filter(|name| name.kind() == "identifier" && node.kind() != "bracket_index_expression")
}

fn path<'a>(w: &mut Walker<'a>, node: Node<'a>, want: Want) -> TermId {
    match member_name(node) {
        Some(name) => {
            let of = w.visit(node.field("table"));
            w.member(of, name, want)
        }
        None if node.kind() == "identifier" => w.name(node, want),
        None => w.visit(node),
    }
}

fn call<'a>(w: &mut Walker<'a>, node: Node<'a>) -> TermId {
    if let Some(import) = require(node) {
        return w.module(import);
    }
    let arguments = node.children_in("arguments");
    if let (Some("setmetatable"), &[table, meta]) = (node.field_text("name"), &arguments[..]) {
        let is_index = |field: &Node<'_>| field.field_text("name") == Some("__index");
        let base = meta.children().find(is_index).and_then(|field| field.field("value"));
        let parts = [
            w.visit(table),
            w.visit(meta),
            w.unrecorded(|w| w.visit(base.filter(|base| base.kind() == "identifier"))),
        ];
        let parts = parts.map(|part| w.instance(part, &[]));
        return w.intersection(&parts[..2 + usize::from(base.is_some())]);
    }
    let callee = w.visit_with(node.field("name"), |w, name| path(w, name, Want::Function));
    w.call(callee, &arguments)
}

/// Gives `value`, which `statement` holds, to a variable or to a table's field.
fn assign<'a>(w: &mut Walker<'a>, statement: Node<'a>, target: Node<'a>, value: Option<Node<'a>>) {
    let is_local = statement.has("local");
    if let Some(name) = member_name(target) {
        let table = target.field("table");
        let of = w.visit(table);
        let owner = table
            .and_then(|table| w.declared(table.text()))
            .filter(|&owner| w.shape(owner).role == Role::Type);
        w.scoped(|w| {
            if target.kind() == "method_index_expression" {
                let this = w.instance(of, &[]);
                w.bind("self", this);
            }
            match owner {
                Some(owner) => w.inside(owner, |w| define(w, statement, name, value)),
                None => {
                    let owner = w.anonymous(Role::Type);
                    w.inside(owner, |w| define(w, statement, name, value))
                }
            }
        });
    } else if target.kind() != "identifier" {
        w.visit_all([target].into_iter().chain(value));
    } else if !w.is_in_body() || value == Some(statement) {
        let shape = define(w, statement, target, value);
        w.shape(shape).is_private = is_local;
    } else {
        let given = value.map_or(TermId::NOTHING, |value| w.visit(value));
        if is_local || !w.assign(target.text(), given) {
            w.bind(target.text(), given);
        }
    }
}

fn define<'a>(w: &mut Walker<'a>, node: Node<'a>, name: Node<'a>, value: Option<Node<'a>>) -> ShapeId {
    let role = match value.map_or("", Node::kind) {
        "function_declaration" | "function_definition" => Role::Function,
        "table_constructor" => Role::Type,
        _ => Role::Variable,
    };
    // `local Cart = Base:extend()` makes a table too, which then gets its methods.
    let is_class = role == Role::Variable
        && name.text().starts_with(char::is_uppercase)
        && value.is_some_and(|value| value.kind() == "function_call" && require(value).is_none());
    let shape = w.declare(node, name, if is_class { Role::Type } else { role });
    match (role, value) {
        (Role::Function, Some(value)) => w.inside(shape, |w| function(w, value)),
        (Role::Type, Some(table)) => fields(w, shape, table),
        _ => {
            let given = w.visit(value);
            w.shape(shape).value = given;
            w.shape(shape).ties.extend(is_class.then_some((Tie::Forwards, given)));
        }
    }
    shape
}

fn fields<'a>(w: &mut Walker<'a>, shape: ShapeId, table: Node<'a>) {
    w.inside(shape, |w| {
        for field in table.children() {
            match field.field("name").filter(|_| !field.has("[")) {
                Some(name) => w.visit_with(field, |w, field| {
                    let shape = define(w, field, name, field.field("value"));
                    w.term(Term::Shape(shape))
                }),
                None => w.visit_children(field),
            };
        }
    });
}

fn function<'a>(w: &mut Walker<'a>, node: Node<'a>) {
    for parameter in node.children_in("parameters") {
        w.bind(parameter.text(), TermId::UNKNOWN);
    }
    w.visit(node.field("body"));
}
