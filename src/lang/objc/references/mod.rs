//! What Objective-C code means: expressions here, and `definitions` for what declares a name.
//!
//! A method's name is its whole selector, such as `addItem:toCart:`. A class's `@interface` and
//! `@implementation` are parts of one type.

mod definitions;

use self::definitions::{class, declaration, function, method, parameters, type_of};
use super::declarations::module_import;
use crate::lang::read::syntax::Node;
use crate::lang::read::walker::{Dialect, Walker};
use crate::lang::semantics::{Rules, Sharing, TermId, Want};

pub static RULES: Rules = Rules {
    family: "c",
    sharing: Sharing::Includes,
    has_implicit_this: true,
    has_overloads: false,
    has_typed_overloads: false,
    has_structural_interfaces: false,
    has_ambient_packages: false,
    has_implicit_submodules: false,
    has_transparent_wrappers: false,
    has_opaque_libraries: false,
    constructor: None,
    injects_from: None,
    library: include_str!("library.stub"),
    library_language: "objective-c",
};

pub static DIALECT: Dialect = Dialect { visit, contextual: &[] };

fn visit<'a>(w: &mut Walker<'a>, node: Node<'a>) -> TermId {
    match node.kind() {
        "identifier" => name(w, node),
        "type_identifier" | "type_name" | "type_descriptor" | "generic_specifier" | "method_type" => {
            type_of(w, node)
        }
        "message_expression" => message(w, node),
        "field_expression" => {
            let of = w.visit(node.field("argument"));
            w.member(of, node.field("field"), Want::Value)
        }
        "call_expression" => {
            let callee = match node.field("function") {
                Some(name) if name.kind() == "identifier" => w.name(name, Want::Function),
                other => w.visit(other),
            };
            w.call(callee, &node.children_in("arguments"))
        }
        "selector_expression" => {
            let selector: String =
                node.text().trim_start_matches("@selector").split(['(', ')', ' ']).collect();
            let term = w.silent_member(TermId::UNKNOWN, &selector, Want::Function);
            w.refer(term, node.line(), Want::Value);
            TermId::UNKNOWN
        }
        "subscript_expression" => {
            let of = w.visit(node.field("argument"));
            w.visit(node.field("index"));
            w.ask(of, "_item")
        }
        "cast_expression" => {
            w.visit(node.field("value"));
            w.visit(node.field("type"))
        }
        "parenthesized_expression" | "pointer_expression" => w.visit_children(node),
        "conditional_expression" => {
            w.visit(node.field("condition"));
            w.either(node.children().skip(1))
        }
        "string_literal" => w.builtin("NSString", &[]),
        "block_literal" => w.lambda(|w| {
            parameters(w, node.child("parameter_list"));
            w.visit(node.child("compound_statement"));
        }),
        _ => {
            statement(w, node);
            TermId::UNKNOWN
        }
    }
}

fn statement<'a>(w: &mut Walker<'a>, node: Node<'a>) {
    match node.kind() {
        "translation_unit" => {
            definitions::includes(w, node);
            w.visit_children(node);
        }
        "class_interface" | "class_implementation" | "protocol_declaration" => class(w, node),
        "method_declaration" | "method_definition" => method(w, node),
        "function_definition" => function(w, node),
        "declaration" | "struct_declaration" | "type_definition" => declaration(w, node),
        "enum_specifier" => definitions::enumeration(w, node),
        "for_statement" if node.has("in") => w.scoped(|w| {
            declaration(w, node);
            let mut rest = node.tokens().skip_while(|token| token.kind() != "in");
            w.visit(rest.nth(1));
            w.visit(rest.last());
        }),
        "compound_statement" | "for_statement" => {
            w.scoped(|w| w.visit_children(node));
        }
        "class_declaration"
        | "protocol_forward_declaration"
        | "property_attributes_declaration"
        | "property_implementation" => {}
        _ if module_import(node).is_some() => {}
        _ => {
            w.visit_children(node);
        }
    }
}

fn name<'a>(w: &mut Walker<'a>, node: Node<'a>) -> TermId {
    match node.text() {
        "self" => w.this(),
        "super" => w.superclass(),
        "nil" => TermId::NOTHING,
        _ => w.name(node, Want::Value),
    }
}

fn message<'a>(w: &mut Walker<'a>, node: Node<'a>) -> TermId {
    let (receiver, keywords) = (w.visit(node.field("receiver")), node.fields("method"));
    let Some(first) = keywords.first() else { return receiver };
    let mut after = node.tokens().skip_while(|token| token.start() <= first.start()).peekable();
    let mut arguments = Vec::new();
    while let Some(token) = after.next() {
        arguments.extend(after.peek().filter(|_| matches!(token.kind(), ":" | ",")));
    }
    let colon = if arguments.is_empty() { "" } else { ":" };
    let selector: String = keywords.iter().flat_map(|keyword| [keyword.text(), colon]).collect();
    let callee = w.silent_member(receiver, &selector, Want::Function);
    w.refer(callee, first.line(), Want::Function);
    let result = w.call(callee, &arguments);
    // These give their receiver's class, although it is NSObject that declares them.
    let keeps_class =
        selector.starts_with("init") || matches!(selector.as_str(), "alloc" | "new" | "class" | "copy");
    if keeps_class && node.field_text("receiver") != Some("super") {
        w.instance(receiver, &[])
    } else {
        result
    }
}
