//! What Dart code means: expressions and statements here, and `definitions` for what declares a name.

mod definitions;

use self::definitions::{class, function, lambda, type_of, variables};
use super::declarations::{directive, signature_of};
use super::package::TESTS;
use crate::lang::read::syntax::Node;
use crate::lang::read::walker::{Dialect, Walker};
use crate::lang::semantics::{Role, Rules, Sharing, TermId, Tie, Want};

pub static RULES: Rules = Rules {
    family: "dart",
    sharing: Sharing::Modules,
    has_implicit_this: true,
    has_overloads: false,
    has_typed_overloads: false,
    has_structural_interfaces: false,
    has_ambient_packages: false,
    has_implicit_submodules: false,
    has_transparent_wrappers: false,
    has_opaque_libraries: false,
    constructor: Some("new"),
    injects_from: None,
    library: include_str!("library.stub"),
    library_language: "dart",
};

pub static DIALECT: Dialect = Dialect { visit, contextual: &["function_expression"] };

/// The local name under which a cascade's sections find their receiver.
const CASCADE: &str = "..";

fn visit<'a>(w: &mut Walker<'a>, node: Node<'a>) -> TermId {
    match node.kind() {
        "identifier"
        | "identifier_dollar_escaped"
        | "member_expression"
        | "null_aware_member_expression"
        | "assignable_expression"
        | "instantiation_expression"
        | "cascade_selector"
        | "cascade_member_expression"
        | "index_expression"
        | "null_aware_index_expression" => path(w, node, Want::Value),
        "this" => w.this(),
        "super" => w.superclass(),
        "type" => type_of(w, node),
        "null_literal" => TermId::NOTHING,
        "call_expression" | "cascade_call_expression" => call(w, node),
        "new_expression" | "const_object_expression" => {
            let callee = definitions::type_path(w, node.field("type"), Want::Function);
            w.call(callee, &node.children_in("arguments"))
        }
        "string_literal"
        | "decimal_integer_literal"
        | "decimal_floating_point_literal"
        | "true"
        | "false" => {
            w.visit_children(node);
            w.builtin("String", &[])
        }
        "list_literal" => {
            let declared = w.visit(node.child("type_arguments").and_then(Node::first_child));
            let given = w.either(node.children().filter(|item| item.kind() != "type_arguments"));
            let item = w.first(&[declared, given]);
            w.builtin("List", &[item])
        }
        "spread_element" => {
            let list = w.visit_children(node);
            w.ask(list, "_item")
        }
        "await_expression" => {
            let future = w.visit_children(node);
            let value = w.ask(future, "_awaited");
            w.first(&[value, future])
        }
        "parenthesized_expression"
        | "null_assertion_expression"
        | "unary_expression"
        | "type_cast_expression"
        | "type_cast"
        | "named_argument" => w.visit_children(node),
        "if_null_expression" => w.either(node.children()),
        "conditional_expression" | "if_statement" => conditional(w, node),
        "assignment_expression" => {
            let value = w.visit(node.field("right"));
            if !w.assign(node.field_text("left").unwrap_or_default(), value) {
                w.visit(node.field("left"));
            }
            value
        }
        "cascade" => {
            let receiver = w.visit(node.first_child());
            w.scoped(|w| {
                w.bind(CASCADE, receiver);
                w.visit_all(node.children().skip(1));
            });
            receiver
        }
        "function_expression" => lambda(w, node),
        _ => {
            statement(w, node);
            TermId::UNKNOWN
        }
    }
}

fn statement<'a>(w: &mut Walker<'a>, node: Node<'a>) {
    match node.kind() {
        "import_or_export" | "part_directive" | "part_of_directive" | "library_name" | "label" => {}
        "source_file" => {
            // A part sees what its library imports.
            let tie = if node.has("part_directive") { Tie::PassesOn } else { Tie::Opens };
            for child in node.children() {
                import(w, child, tie);
                w.visit(child);
            }
        }
        "class_declaration"
        | "mixin_declaration"
        | "enum_declaration"
        | "extension_declaration"
        | "extension_type_declaration" => class(w, node),
        "enum_entry" => definitions::enum_entry(w, node),
        "type_alias" => definitions::alias(w, node),
        "top_level_variable_declaration" | "initialized_variable_declaration" => variables(w, node),
        _ if node.kind().ends_with("declaration") && signature_of(node).is_some() => function(w, node),
        "declaration" => variables(w, node),
        "return_statement" => {
            let value = w.visit_children(node);
            w.returns(value);
        }
        "for_statement" | "for_element" if node.field("name").is_some() => w.scoped(|w| for_in(w, node)),
        "variable_pattern" => {
            let declared = w.visit(node.child("type"));
            node.field_text("name").into_iter().for_each(|name| w.bind_typed(name, declared));
        }
        "type_identifier" => {
            w.name(node, Want::Type);
        }
        "catch_clause" => {
            let caught = w.unrecorded(|w| w.visit(node.previous().filter(|before| before.kind() == "type")));
            for (name, value) in node.children().zip([caught, TermId::UNKNOWN]) {
                w.bind_typed(name.text(), value);
            }
        }
        // `super.named(…)` or `this.named(…)` after a constructor's parameters.
        "initializer_list_entry" | "redirection" if node.has("arguments") => {
            let of = if node.kind() == "redirection" { w.this() } else { w.superclass() };
            w.member(of, node.child("identifier"), Want::Function);
            w.visit(node.child("arguments"));
        }
        "block" | "for_statement" | "try_statement" | "switch_statement_case" | "switch_expression_case" => {
            w.scoped(|w| w.visit_children(node));
        }
        _ => {
            w.visit_children(node);
        }
    }
}

/// A name, a member or an item, put to the use `want`.
fn path<'a>(w: &mut Walker<'a>, node: Node<'a>, want: Want) -> TermId {
    match node.kind() {
        "identifier" | "identifier_dollar_escaped" => w.name(node, want),
        "cascade_selector" if node.has("[") => w.pass_through(node),
        "cascade_selector" => w.member(w.local(CASCADE).unwrap_or(TermId::UNKNOWN), node.first_child(), want),
        "instantiation_expression" => {
            let of = w.visit_with(node.field("function"), |w, function| path(w, function, want));
            let arguments = w.visit_all(node.children_in("type_arguments"));
            w.apply(of, &arguments)
        }
        _ if node.field("property").is_some() && node.kind() != "cascade_call_expression" => {
            let of = w.visit(node.field("object"));
            w.member(of, node.field("property"), want)
        }
        _ if node.field("index").is_some() => {
            let of = w.visit(node.field("object"));
            w.visit(node.field("index"));
            w.ask(of, "_index")
        }
        "assignable_expression"
        | "member_expression"
        | "null_aware_member_expression"
        | "cascade_member_expression"
        | "index_expression"
        | "null_aware_index_expression" => w.visit_children(node),
        _ => w.visit(node),
    }
}

fn call<'a>(w: &mut Walker<'a>, node: Node<'a>) -> TermId {
    let (function, arguments) = (node.field("function"), node.children_in("arguments"));
    if function.is_some_and(|name| name.text() == "group" || TESTS.contains(&name.text()))
        && let Some(title) = arguments.first().filter(|title| title.kind() == "string_literal")
    {
        w.list_test(node, title.unquoted());
    }
    let callee = match function {
        Some(function) => w.visit_with(function, |w, function| path(w, function, Want::Function)),
        None => w.member(w.local(CASCADE).unwrap_or(TermId::UNKNOWN), node.field("property"), Want::Function),
    };
    w.call(callee, &arguments)
}

/// After `value is Type`, a local variable has that type. After `value is! Type`, it has it from then on.
fn conditional<'a>(w: &mut Walker<'a>, node: Node<'a>) -> TermId {
    let mut parts = node.children();
    let condition = parts.next();
    let first = std::iter::successors(condition, |test| {
        test.first_child().filter(|_| test.kind() == "logical_and_expression")
    });
    let test = first.last().filter(|test| test.kind() == "type_test_expression");
    let tested = test.and_then(|test| Some((test.first_child()?.text(), test.child("type_test")?)));
    let mut facts = Vec::new();
    if let Some((name, test)) = tested {
        let narrowed = w.unrecorded(|w| w.visit(test.child("type")));
        if test.text().starts_with("is!") {
            w.narrow(name, narrowed);
        } else {
            facts.push((name, narrowed));
        }
    }
    w.scoped(|w| {
        let chosen = w.narrowed(&facts, |w| {
            w.visit(condition);
            w.visit(parts.next())
        });
        let otherwise = w.either(parts);
        w.union(&[chosen, otherwise])
    })
}

fn for_in<'a>(w: &mut Walker<'a>, node: Node<'a>) {
    let (declared, source) = (w.visit(node.child("type")), w.visit(node.field("value")));
    let item = w.ask(source, "_item");
    let value = w.first(&[declared, item]);
    w.bind_typed(node.field_text("name").unwrap_or_default(), value);
    w.visit(node.children().last());
}

fn import<'a>(w: &mut Walker<'a>, node: Node<'a>, opens: Tie) -> Option<()> {
    let (import, details) = directive(node)?;
    let (reexport, module) = (import.reexport, w.module(import));
    let shown: Vec<_> =
        details.children_of("combinator").filter(|list| list.has("show")).flat_map(Node::children).collect();
    if let Some(prefix) = details.field_text("alias") {
        let shape = w.add_shape(prefix, Role::Link, w.current());
        w.shape(shape).value = module;
        w.shape(shape).is_private = opens == Tie::Opens;
    } else if shown.is_empty() {
        w.tie(if reexport { Tie::PassesOn } else { opens }, module);
    } else {
        for name in shown {
            let target = w.silent_member(module, name.text(), Want::Value);
            w.link(name.text(), target, name.line(), !reexport && opens == Tie::Opens);
        }
    }
    Some(())
}
