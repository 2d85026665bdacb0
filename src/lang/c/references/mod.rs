//! What C and C++ code means: statements and expressions here, `definitions` for declarations and
//! types, and `words` for macros and for the bodies that macros keep the grammar from reading.

mod definitions;
mod words;

use self::definitions::{declaration, function, type_of};
use crate::lang::read::syntax::Node;
use crate::lang::read::walker::{Dialect, Walker};
use crate::lang::semantics::{Rules, Sharing, Term, TermId, Want};

pub static RULES: Rules = Rules {
    family: "c",
    sharing: Sharing::Includes,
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
    library: include_str!("library.stub"),
    library_language: "cpp",
};

pub static DIALECT: Dialect = Dialect { visit, contextual: &["initializer_list"] };

fn visit<'a>(w: &mut Walker<'a>, node: Node<'a>) -> TermId {
    let expected = w.expected(node);
    match node.kind() {
        "identifier" | "qualified_identifier" | "template_function" | "field_expression" => {
            path(w, node, Want::Value)
        }
        "this" => w.this(),
        "null" => TermId::NOTHING,
        "call_expression" => call(w, node),
        "new_expression" => {
            let instance = w.visit_with(node.field("type"), type_of);
            w.visit(node.field("declarator"));
            w.construct(
                instance,
                node.field("type").map_or("", last_name),
                node.line(),
                &node.children_in("arguments"),
            )
        }
        "cast_expression" | "compound_literal_expression" => {
            let declared = w.visit_with(node.field("type"), type_of);
            w.visit_as(node.field("value"), declared);
            declared
        }
        // A pointer or an array is taken to be what it holds.
        "subscript_expression" | "pointer_expression" => {
            let of = w.visit_all(node.children()).first().copied().unwrap_or(TermId::UNKNOWN);
            let item = if node.has("&") { TermId::UNKNOWN } else { w.ask(of, "_at") };
            w.first(&[item, of])
        }
        "conditional_expression" => {
            w.visit(node.field("condition"));
            w.either(node.field("consequence").into_iter().chain(node.field("alternative")))
        }
        "parenthesized_expression" | "update_expression" => w.visit_children(node),
        "lambda_expression" => w.lambda(|w| {
            for capture in node.children_in("captures") {
                let value = w.visit(capture.field("right"));
                capture.field_text("left").into_iter().for_each(|name| w.bind(name, value));
            }
            function(w, node, node.field("declarator"), TermId::UNKNOWN);
        }),
        "type_descriptor" | "type_identifier" | "template_type" | "struct_specifier" | "class_specifier"
        | "union_specifier" | "enum_specifier" => type_of(w, node),
        _ => {
            statement(w, node, expected);
            TermId::UNKNOWN
        }
    }
}

fn statement<'a>(w: &mut Walker<'a>, node: Node<'a>, expected: TermId) {
    match node.kind() {
        "compound_statement" | "initializer_list" if node.first_child().is_none() => words::body(w, node),
        "initializer_list" => {
            for item in node.children() {
                w.visit_as(item, expected);
            }
        }
        "initializer_pair" => {
            let mut target = expected;
            for designator in node.fields("designator") {
                match designator.child("field_identifier") {
                    Some(field) => target = w.member(target, field, Want::Value),
                    None => {
                        w.visit(designator);
                    }
                }
            }
            w.visit_as(node.field("value"), target);
        }
        "compound_statement" | "for_statement" | "if_statement" | "while_statement" | "catch_clause" => {
            w.scoped(|w| w.visit_children(node));
        }
        "for_range_loop" => w.scoped(|w| {
            let source = w.visit(node.field("right"));
            let types = [w.visit_with(node.field("type"), type_of), w.ask(source, "_item")];
            let item = w.first(&types);
            definitions::bind(w, node.field("declarator"), item);
            w.visit(node.field("body"));
        }),
        "return_statement" => {
            let value = w.visit_as(node.first_child(), w.value());
            w.returns(value);
        }
        "field_initializer" => {
            let (this, name) = (w.this(), node.first_child().map_or("", last_name));
            let member = w.silent_member(this, name, Want::Value);
            w.refer_if_found(member, node.line(), Want::Value);
            w.visit(node.children().skip(1).last());
        }
        "translation_unit" | "ERROR" if node.parent().is_none() => {
            words::directives(w, node.source());
            w.visit_children(node);
        }
        "friend_declaration" if !node.has("function_definition") => {}
        _ if declaration(w, node) => {}
        _ => {
            w.visit_children(node);
        }
    }
}

/// `Cart` for `shop::Cart<T>`.
fn last_name(node: Node<'_>) -> &str {
    std::iter::successors(Some(node), |node| node.field("name")).last().map_or("", Node::text)
}

/// A name, a path or a member, put to the use `want`.
fn path<'a>(w: &mut Walker<'a>, node: Node<'a>, want: Want) -> TermId {
    match node.kind() {
        "field_expression" => {
            let (of, field) = (w.visit(node.field("argument")), node.field("field"));
            let target = if node.has("->") { w.ask(of, "operator->") } else { TermId::UNKNOWN };
            let of = w.first(&[target, of]);
            let is_qualified = field.is_some_and(|field| field.kind() == "qualified_identifier");
            w.visit_with(field, |w, field| within(w, Some(of).filter(|_| !is_qualified), field, want))
        }
        "identifier"
        | "type_identifier"
        | "namespace_identifier"
        | "qualified_identifier"
        | "template_function"
        | "template_type" => within(w, None, node, want),
        _ => w.visit(node),
    }
}

/// What `node` names inside `outer`, or else in the scope of the code.
fn within<'a>(w: &mut Walker<'a>, outer: Option<TermId>, node: Node<'a>, want: Want) -> TermId {
    if node.kind() == "qualified_identifier" {
        let scope = match node.field("scope") {
            Some(scope) => w.visit_with(scope, |w, scope| within(w, outer, scope, Want::Type)),
            None => w.term(Term::RootNamespace),
        };
        return w.visit_with(node.field("name"), |w, name| within(w, Some(scope), name, want));
    }
    let name = node.field("name").unwrap_or(node);
    let term = match outer {
        Some(of) => w.member(of, name, want),
        None => bare_name(w, name.text(), name.line(), want),
    };
    let arguments = w.visit_all(node.children_in("arguments"));
    w.apply(term, &arguments)
}

/// A function that nothing here declares is a library's, and never some method of the same name.
fn bare_name(w: &mut Walker<'_>, name: &str, line: u32, want: Want) -> TermId {
    if matches!(want, Want::Value | Want::Type) || w.local(name).is_some() {
        return w.name_at(name, line, want);
    }
    let function = w.outer_name(name, want);
    w.refer_if_found(function, line, want)
}

fn call<'a>(w: &mut Walker<'a>, node: Node<'a>) -> TermId {
    let (function, arguments) = (node.field("function"), node.children_in("arguments"));
    if let Some(cast) = function.filter(|&function| last_name(function).ends_with("_cast")) {
        w.visit_all(arguments);
        let last = std::iter::successors(Some(cast), |node| node.field("name"))
            .find(|node| node.field("arguments").is_some());
        return w.visit(last.and_then(|last| last.field("arguments")?.first_child()));
    }
    let callee = w.visit_with(function, |w, function| path(w, function, Want::call_with(&arguments)));
    w.call(callee, &arguments)
}
