//! What Zig code means. Types are values there, so one function reads both.
//!
//! A pointer, an optional, an error union or a slice stands for what it holds, since none of them
//! has methods of its own.

mod definitions;

use self::definitions::{container, field, function, value_of_type, variable};
use super::declarations::import_of;
use crate::lang::read::syntax::Node;
use crate::lang::read::walker::{Dialect, Walker};
use crate::lang::semantics::{Role, Rules, ShapeId, Sharing, Term, TermId, Tie, Want};

pub static RULES: Rules = Rules {
    family: "zig",
    sharing: Sharing::Modules,
    has_implicit_this: true,
    has_overloads: false,
    has_typed_overloads: false,
    has_structural_interfaces: false,
    has_ambient_packages: false,
    has_implicit_submodules: false,
    has_transparent_wrappers: true,
    has_opaque_libraries: false,
    constructor: None,
    injects_from: None,
    library: "",
    library_language: "zig",
};

pub static DIALECT: Dialect = Dialect { visit, contextual: &[] };

fn visit<'a>(w: &mut Walker<'a>, node: Node<'a>) -> TermId {
    match node.kind() {
        "identifier" | "field_expression" => path(w, node, Want::Value),
        "call_expression" => call(w, node),
        "builtin_function" => builtin(w, node),
        "builtin_type" | "string" | "multiline_string" | "integer" | "float" => w.builtin("primitive", &[]),
        "variable_declaration" => variable(w, node),
        "function_declaration" => function(w, node),
        "container_field" => field(w, node),
        "struct_declaration" | "enum_declaration" | "union_declaration" | "opaque_declaration" => {
            let shape = w.anonymous(Role::Type);
            container(w, shape, node);
            w.term(Term::Shape(shape))
        }
        "struct_initializer" => {
            let value = w.visit_with(node.first_child(), value_of_type);
            w.visit_as(node.child("initializer_list"), value)
        }
        "anonymous_struct_initializer" => w.visit_as(node.first_child(), w.expected(node)),
        "initializer_list" => initializer(w, node),
        "try_expression" => w.visit_as(node.first_child(), w.expected(node)),
        "pointer_type"
        | "nullable_type"
        | "slice_type"
        | "array_type"
        | "error_union_type"
        | "unary_expression"
        | "dereference_expression"
        | "null_coercion_expression"
        | "parenthesized_expression"
        | "comptime_expression" => w.visit_children(node),
        "index_expression" | "catch_expression" => {
            w.scoped(|w| w.visit_all(node.children()).first().copied().unwrap_or(TermId::UNKNOWN))
        }
        "binary_expression" if node.has("orelse") => {
            let sides = w.visit_all(node.children());
            w.first(&sides)
        }
        "return_expression" => {
            let value = w.visit_as(node.first_child(), w.value());
            w.returns(value);
            TermId::NOTHING
        }
        "if_statement" | "if_expression" | "while_statement" | "while_expression" | "for_statement"
        | "for_expression" | "switch_case" | "else_clause" | "errdefer_statement" | "block" => {
            w.scoped(|w| captures(w, node))
        }
        "payload" => {
            node.children().for_each(|name| w.bind(name.text(), TermId::UNKNOWN));
            TermId::UNKNOWN
        }
        "test_declaration" => test(w, node),
        "using_namespace_declaration" => {
            let opened = w.visit_children(node);
            w.tie(if w.role() == Role::Module { Tie::PassesOn } else { Tie::Forwards }, opened);
            TermId::UNKNOWN
        }
        "block_label" | "break_label" | "error_set_declaration" | "error_type" => TermId::UNKNOWN,
        _ => w.pass_through(node),
    }
}

fn path<'a>(w: &mut Walker<'a>, node: Node<'a>, want: Want) -> TermId {
    match (node.kind(), node.field("object")) {
        ("identifier", _) => w.name(node, want),
        ("field_expression", Some(object)) => {
            let of = w.visit(object);
            w.member(of, node.field("member"), want)
        }
        // `.init` is a member of the type that its place calls for.
        ("field_expression", None) if want == Want::Function || w.expected(node) != TermId::UNKNOWN => {
            w.member(w.expected(node), node.field("member"), want)
        }
        ("field_expression", None) => TermId::UNKNOWN,
        _ => w.visit(node),
    }
}

/// Arguments are not counted, since a method may be called with its receiver among them or before the dot.
fn call<'a>(w: &mut Walker<'a>, node: Node<'a>) -> TermId {
    let (expected, arguments): (_, Vec<_>) = (w.expected(node), node.children().skip(1).collect());
    let Some(function) = node.field("function") else { return w.pass_through(node) };
    let callee = if function.kind() == "field_expression" && function.field("object").is_none() {
        w.member(expected, function.field("member"), Want::Function)
    } else {
        w.visit_with(function, |w, function| path(w, function, Want::Function))
    };
    w.call(callee, &arguments)
}

fn builtin<'a>(w: &mut Walker<'a>, node: Node<'a>) -> TermId {
    if let Some(import) = import_of(node) {
        return w.module(import);
    }
    let arguments = w.visit_all(node.child("arguments").into_iter().flat_map(Node::children));
    match (node.first_child().map(Node::text), arguments.as_slice()) {
        (Some("@This"), _) => w.term(Term::Shape(w.enclosing_type().unwrap_or(ShapeId::FILE))),
        (Some("@as"), [of, _]) => definitions::instance(w, *of),
        (Some("@TypeOf"), [value]) => w.term(Term::TypeOf(*value)),
        _ => TermId::UNKNOWN,
    }
}

fn initializer<'a>(w: &mut Walker<'a>, node: Node<'a>) -> TermId {
    let value = w.expected(node);
    for entry in node.children() {
        let Some(left) = entry.field("left").filter(|_| entry.kind() == "assignment_expression") else {
            w.visit_as(entry, value);
            continue;
        };
        let field =
            if value == TermId::UNKNOWN { value } else { w.member(value, left.field("member"), Want::Value) };
        w.visit_as(entry.field("right"), field);
    }
    value
}

/// Binds the names between bars to the values before them, as in `for (carts) |cart|`.
fn captures<'a>(w: &mut Walker<'a>, node: Node<'a>) -> TermId {
    let mut values = Vec::new();
    for child in node.children() {
        if child.kind() != "payload" {
            values.push(w.visit(child));
            continue;
        }
        let mut given = std::mem::take(&mut values).into_iter().filter(|_| node.kind() != "switch_case");
        child.children().for_each(|name| w.bind(name.text(), given.next().unwrap_or(TermId::UNKNOWN)));
    }
    TermId::UNKNOWN
}

fn test<'a>(w: &mut Walker<'a>, node: Node<'a>) -> TermId {
    if let Some(title) = node.first_child().filter(|title| title.kind() != "block") {
        w.list_test(node, if title.kind() == "string" { title.unquoted() } else { title.text() });
    }
    w.lambda(|w| {
        w.visit_children(node);
    })
}
