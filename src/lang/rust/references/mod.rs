//! What Rust code means: expressions here, `items` for declarations, `paths` for paths and `use`,
//! `patterns`, `types`, and `macros` for what the grammar leaves as tokens.
//!
//! References and dereferences are left out, so `&T` is read as `T`.

mod items;
mod macros;
mod paths;
mod patterns;
mod types;

use self::paths::path;
use self::patterns::bind;
use self::types::{has_holes, type_arguments, type_of, with_holes_filled};
use crate::lang::read::syntax::Node;
use crate::lang::read::walker::{Dialect, Walker};
use crate::lang::semantics::{Rules, Sharing, TermId, Want};

pub static RULES: Rules = Rules {
    family: "rust",
    sharing: Sharing::Modules,
    has_implicit_this: false,
    has_overloads: true,
    has_typed_overloads: false,
    has_structural_interfaces: false,
    has_ambient_packages: true,
    has_implicit_submodules: false,
    has_transparent_wrappers: true,
    has_opaque_libraries: false,
    constructor: None,
    injects_from: None,
    library: include_str!("library.stub"),
    library_language: "rust",
};

pub static DIALECT: Dialect = Dialect { visit, contextual: &["closure_expression", "reference_expression"] };

fn visit<'a>(w: &mut Walker<'a>, node: Node<'a>) -> TermId {
    match node.kind() {
        "identifier" if node.text() == "None" => TermId::NOTHING,
        "self" => w.local("self").unwrap_or(TermId::UNKNOWN),
        // `Cart::total` is a function even if the type has a field of that name.
        "scoped_identifier"
            if node.field_text("name").is_some_and(|name| name.starts_with(char::is_lowercase)) =>
        {
            path(w, node, Want::Function)
        }
        "identifier" | "scoped_identifier" | "generic_function" => callee(w, node, Want::Value),
        "field_expression" => field(w, node),
        "call_expression" => call(w, node),
        "macro_invocation" => macros::invocation(w, node),
        "token_tree" | "token_repetition" => macros::tokens(w, node),
        "string_literal" | "raw_string_literal" => w.builtin("str", &[]),
        "integer_literal" | "float_literal" | "char_literal" | "boolean_literal" => w.builtin("", &[]),
        "reference_expression" => w.visit_as(node.field("value"), w.expected(node)),
        "parenthesized_expression"
        | "await_expression"
        | "unary_expression"
        | "else_clause"
        | "unsafe_block"
        | "async_block"
        | "const_block" => w.visit_children(node),
        "try_expression" => {
            let outcome = w.visit_children(node);
            w.ask(outcome, "_unwrapped")
        }
        "binary_expression" => {
            let operands = w.visit_all(node.children());
            let is_test = matches!(node.field_text("operator"), Some("==" | "!=" | "<" | "<=" | ">" | ">="));
            if is_test { w.builtin("bool", &[]) } else { w.first(&operands) }
        }
        "type_cast_expression" => {
            w.visit(node.field("value"));
            w.visit_with(node.field("type"), type_of)
        }
        "index_expression" => index(w, node),
        "range_expression" => {
            w.visit_children(node);
            let number = w.builtin("usize", &[]);
            w.builtin("Iterator", &[number])
        }
        "array_expression" => {
            let items = w.visit_all(node.children());
            w.builtin("Vec", items.get(..1).unwrap_or_default())
        }
        "tuple_expression" => {
            let elements = w.visit_all(node.children());
            w.tuple(&elements)
        }
        "struct_expression" => struct_literal(w, node),
        "closure_expression" => closure(w, node),
        "block" => w.scoped(|w| items::sequence(w, node)),
        "if_expression" => {
            let chosen = w.scoped(|w| {
                w.visit(node.field("condition"));
                w.visit(node.field("consequence"))
            });
            let otherwise = w.visit(node.field("alternative"));
            of_branches(w, &[chosen, otherwise])
        }
        "match_expression" => match_arms(w, node),
        "expression_statement" if !node.has(";") => w.visit_children(node),
        _ => {
            statement(w, node);
            if node.kind() == "loop_expression" { TermId::UNKNOWN } else { TermId::NOTHING }
        }
    }
}

fn statement<'a>(w: &mut Walker<'a>, node: Node<'a>) {
    match node.kind() {
        "source_file" | "declaration_list" | "ERROR" => {
            items::sequence(w, node);
        }
        "let_declaration" | "let_condition" => {
            let declared = w.visit_with(node.field("type"), type_of);
            let given = w.visit_as(node.field("value"), declared);
            w.visit(node.field("alternative"));
            let value = match node.field("type") {
                Some(written) if has_holes(written) => w.unrecorded(|w| with_holes_filled(w, written, given)),
                Some(_) => declared,
                None => given,
            };
            bind(w, node.field("pattern"), value);
        }
        "assignment_expression" => {
            let (target, value) = (w.visit(node.field("left")), w.visit(node.field("right")));
            // After `let mut found = None;`, the first assignment tells the type.
            if let Some(name) =
                node.field_text("left").filter(|_| matches!(target, TermId::NOTHING | TermId::UNKNOWN))
            {
                w.narrow(name, value);
            }
        }
        "for_expression" => w.scoped(|w| {
            let source = w.visit(node.field("value"));
            let item = w.ask(source, "_item");
            bind(w, node.field("pattern"), item);
            w.visit(node.field("body"));
        }),
        "while_expression" => {
            w.scoped(|w| w.visit_children(node));
        }
        "label" | "lifetime" | "inner_attribute_item" | "visibility_modifier" => {}
        "attribute_item" => macros::attribute(w, node),
        _ => {
            w.visit_children(node);
        }
    }
}

/// All branches have one type, so the first that is known will do.
fn of_branches(w: &mut Walker<'_>, values: &[TermId]) -> TermId {
    const MAX_BRANCHES: usize = 6;
    let telling: Vec<_> =
        values.iter().copied().filter(|&value| value != TermId::NOTHING).take(MAX_BRANCHES).collect();
    if telling.is_empty() { TermId::NOTHING } else { w.first(&telling) }
}

fn match_arms<'a>(w: &mut Walker<'a>, node: Node<'a>) -> TermId {
    let subject = w.visit(node.field("value"));
    let mut values = Vec::new();
    for arm in node.children_in("body") {
        let Some(pattern) = arm.field("pattern") else {
            w.visit(arm);
            continue;
        };
        values.push(w.scoped(|w| {
            let guard = pattern.field("condition");
            bind(w, pattern.first_child().filter(|&first| Some(first) != guard), subject);
            w.visit(guard);
            w.visit(arm.field("value"))
        }));
    }
    of_branches(w, &values)
}

fn field<'a>(w: &mut Walker<'a>, node: Node<'a>) -> TermId {
    let of = w.visit(node.field("value"));
    match node.field_text("field").and_then(|name| name.parse().ok()) {
        Some(position) => patterns::position(w, of, position),
        None => w.field(of, node.field("field")),
    }
}

fn index<'a>(w: &mut Walker<'a>, node: Node<'a>) -> TermId {
    let of = w.visit_all(node.children()).first().copied().unwrap_or(TermId::UNKNOWN);
    let item = w.ask(of, "index");
    // A range that a variable holds is not told from a number.
    if node.children().skip(1).any(|index| index.kind() == "range_expression") { of } else { item }
}

/// A path or a method with any type arguments, put to the use `want`.
fn callee<'a>(w: &mut Walker<'a>, node: Node<'a>, want: Want) -> TermId {
    match node.kind() {
        "identifier" | "scoped_identifier" => path(w, node, want),
        "field_expression" => {
            let of = w.visit(node.field("value"));
            w.member(of, node.field("field"), want)
        }
        "generic_function" => {
            let function = w.visit_with(node.field("function"), |w, inner| callee(w, inner, want));
            let arguments = type_arguments(w, node);
            w.apply(function, &arguments)
        }
        _ => w.visit(node),
    }
}

fn call<'a>(w: &mut Walker<'a>, node: Node<'a>) -> TermId {
    let (Some(function), arguments) = (node.field("function"), node.children_in("arguments")) else {
        return w.pass_through(node);
    };
    if function.text_after().starts_with('!') {
        return macros::call(w, function, &arguments);
    }
    let plain =
        function.field("function").filter(|_| function.kind() == "generic_function").unwrap_or(function);
    let method = plain.field_text("field");
    // A path may name a method and give its receiver as an argument, so those are not counted.
    let want = if method.is_some() { Want::call_with(&arguments) } else { Want::Function };
    let target = w.visit_with(function, |w, function| callee(w, function, want));
    let owner = plain.field("path").map(|path| path.field("name").unwrap_or(path).text());
    if matches!(
        (owner, plain.field_text("name")),
        (Some("mem"), Some("take" | "replace")) | (_, Some("clone"))
    ) {
        return w.visit_all(arguments).first().copied().unwrap_or(TermId::UNKNOWN);
    }
    if method == Some("push") && fills_empty_list(w, plain, &arguments) {
        return TermId::NOTHING;
    }
    let result = w.call(target, &arguments);
    match function.children_in("type_arguments")[..] {
        [written] if method == Some("collect") => w.unrecorded(|w| with_holes_filled(w, written, result)),
        _ if matches!(function.text(), "Vec::new" | "Vec::with_capacity") => w.builtin("Vec", &[]),
        // An error says nothing about the type of a success, which the other branches may.
        _ if plain.kind() == "identifier" && plain.text() == "Err" => TermId::NOTHING,
        _ => result,
    }
}

/// After `let mut all = Vec::new();`, the first `push` tells the type. Returns false for any other call.
fn fills_empty_list<'a>(w: &mut Walker<'a>, push: Node<'a>, arguments: &[Node<'a>]) -> bool {
    let (name, empty) = (push.field_text("value").unwrap_or_default(), w.builtin("Vec", &[]));
    if w.local(name) != Some(empty) {
        return false;
    }
    let items = w.visit_all(arguments.iter().copied());
    let list = w.builtin("Vec", &items);
    w.narrow(name, list);
    true
}

fn struct_literal<'a>(w: &mut Walker<'a>, node: Node<'a>) -> TermId {
    let value = w.visit_with(node.field("name"), type_of);
    for part in node.children_in("body") {
        if let Some(name) = part.field("field") {
            let expected = w.field(value, name);
            w.visit_as(part.field("value"), expected);
        } else {
            w.field(value, part.child("identifier").filter(|_| !part.has("..")));
            w.visit_children(part);
        }
    }
    value
}

fn closure<'a>(w: &mut Walker<'a>, node: Node<'a>) -> TermId {
    let expected = w.expected(node);
    w.lambda(|w| {
        let tokens = node.field("parameters").into_iter().flat_map(Node::tokens);
        for (index, parameter) in tokens.filter(|token| !matches!(token.kind(), "|" | ",")).enumerate() {
            let declared =
                w.visit_with(parameter.field("type").filter(|_| parameter.kind() == "parameter"), type_of);
            let given = w.parameter_of(expected, index);
            let value = w.first(&[declared, given]);
            bind(w, parameter.field("pattern").unwrap_or(parameter), value);
        }
        let declared = w.visit_with(node.field("return_type"), type_of);
        w.set_value(declared);
        let result = w.visit(node.field("body"));
        w.returns(result);
    })
}
