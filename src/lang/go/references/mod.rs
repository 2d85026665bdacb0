//! What Go code means: statements and expressions here, `definitions` for what a file declares,
//! and `types` for types and signatures.

mod definitions;
mod types;

use self::types::{signature, type_of};
use crate::lang::read::syntax::Node;
use crate::lang::read::walker::{Dialect, Walker};
use crate::lang::semantics::{Rules, Sharing, Term, TermId, Want};

pub static RULES: Rules = Rules {
    family: "go",
    sharing: Sharing::Directory,
    has_implicit_this: false,
    has_overloads: true,
    has_typed_overloads: false,
    has_structural_interfaces: true,
    has_ambient_packages: false,
    has_implicit_submodules: false,
    has_transparent_wrappers: false,
    has_opaque_libraries: true,
    constructor: None,
    injects_from: None,
    library: include_str!("library.stub"),
    library_language: "go",
};

pub static DIALECT: Dialect = Dialect { visit, contextual: &[] };

fn visit<'a>(w: &mut Walker<'a>, node: Node<'a>) -> TermId {
    match node.kind() {
        "identifier" | "selector_expression" => path(w, node, Want::Value),
        "call_expression" => call(w, node),
        "interpreted_string_literal" | "raw_string_literal" => w.builtin("string", &[]),
        "int_literal" | "float_literal" | "rune_literal" | "true" | "false" | "iota" => w.builtin("int", &[]),
        "nil" => TermId::NOTHING,
        "parenthesized_expression" | "variadic_argument" => w.visit_children(node),
        "literal_element" => w.visit_as(node.first_child(), w.expected(node)),
        "composite_literal" => {
            let value = w.visit_with(node.field("type"), type_of);
            w.visit_as(node.field("body"), value)
        }
        "literal_value" => literal(w, node),
        "func_literal" => w.lambda(|w| {
            signature(w, node);
            w.visit(node.field("body"));
        }),
        "unary_expression" => {
            let operand = w.visit(node.field("operand"));
            if node.has("<-") { w.ask(operand, "_item") } else { operand }
        }
        "binary_expression" => {
            let operands = w.visit_all(node.children());
            w.first(&operands)
        }
        "index_expression" => {
            let of = w.visit(node.field("operand"));
            w.visit(node.field("index"));
            w.ask(of, "_item")
        }
        "slice_expression" => w.visit_all(node.children()).first().copied().unwrap_or(TermId::UNKNOWN),
        "type_assertion_expression" => {
            w.visit(node.field("operand"));
            w.visit_with(node.field("type"), type_of)
        }
        "type_conversion_expression" => conversion(w, node),
        "type_instantiation_expression" => {
            let generic = w.visit_with(node.field("type"), |w, name| types::named(w, name, Want::Function));
            let arguments = w.each_with(node.children().skip(1), type_of);
            w.apply(generic, &arguments)
        }
        kind if kind == "type_identifier" || kind.ends_with("_type") => type_of(w, node),
        _ => {
            statement(w, node);
            TermId::UNKNOWN
        }
    }
}

fn statement<'a>(w: &mut Walker<'a>, node: Node<'a>) {
    match node.kind() {
        "import_spec" => definitions::import(w, node),
        "function_declaration" | "method_elem" => definitions::function(w, node),
        "method_declaration" => definitions::method(w, node),
        "type_spec" | "type_alias" => definitions::named_type(w, node),
        "var_spec" => {
            definitions::variables(w, node, TermId::UNKNOWN);
        }
        // A constant with no value repeats the one above it.
        "const_declaration" => {
            node.children().fold(TermId::UNKNOWN, |above, spec| definitions::variables(w, spec, above));
        }
        "short_var_declaration" | "receive_statement" => {
            let right = node.field("right");
            let sources = match right.filter(|right| right.kind() == "expression_list") {
                Some(list) => list.children().collect(),
                None => Vec::from_iter(right),
            };
            let values = spread(w, &sources, node.children_in("left").len());
            bind_left(w, node, &values);
        }
        "range_clause" => {
            let source = w.visit(node.field("right"));
            let values = [w.ask(source, "_key"), w.ask(source, "_item")];
            bind_left(w, node, &values);
        }
        "type_switch_statement" => w.scoped(|w| type_switch(w, node)),
        "block"
        | "if_statement"
        | "for_statement"
        | "expression_switch_statement"
        | "expression_case"
        | "communication_case"
        | "default_case" => {
            w.scoped(|w| w.visit_children(node));
        }
        _ => {
            w.visit_children(node);
        }
    }
}

/// A name or a selector, put to the use `want`.
fn path<'a>(w: &mut Walker<'a>, node: Node<'a>, want: Want) -> TermId {
    match node.kind() {
        "identifier" if node.text() == "_" => TermId::UNKNOWN,
        "identifier" => w.name(node, want),
        "selector_expression" => {
            let of = w.visit_data(node.field("operand"));
            w.member(of, node.field("field"), want)
        }
        _ => w.visit(node),
    }
}

fn call<'a>(w: &mut Walker<'a>, node: Node<'a>) -> TermId {
    let (Some(function), arguments) = (node.field("function"), node.children_in("arguments")) else {
        return w.pass_through(node);
    };
    if let ("new" | "make", [made, rest @ ..]) = (function.text(), arguments.as_slice()) {
        w.visit_all(rest.iter().copied());
        return w.visit_with(*made, type_of);
    }
    // In `f(g())`, the results of `g` may fill several parameters.
    let is_spread = matches!(arguments[..], [only] if only.kind() == "call_expression");
    let want = if is_spread { Want::Function } else { Want::call_with(&arguments) };
    let callee = w.visit_with(function, |w, function| match function.kind() {
        "index_expression" => indexed_callee(w, function.field("operand"), function.field("index")),
        _ => path(w, function, want),
    });
    let type_arguments = w.each_with(node.children_in("type_arguments"), type_of);
    let callee = w.apply(callee, &type_arguments);
    w.call(callee, &arguments)
}

/// The grammar cannot tell `handlers[key](x)` from `parse[Cart](x)`, so both readings are tried.
fn indexed_callee<'a>(w: &mut Walker<'a>, of: Option<Node<'a>>, index: Option<Node<'a>>) -> TermId {
    let of = w.visit_with(of, |w, of| types::named(w, of, Want::Value));
    let index = w.visit_with(index, |w, index| match index.first_child() {
        Some(inner) if index.kind() == "type_elem" => types::named(w, inner, Want::Value),
        _ => w.visit(index),
    });
    let argument = w.term(Term::Instance(index));
    let readings = [w.ask(of, "_item"), w.apply(of, &[argument])];
    w.first(&readings)
}

/// `[]byte(text)`, and calls that the grammar takes for conversions, such as `parse[Cart](text)`.
fn conversion<'a>(w: &mut Walker<'a>, node: Node<'a>) -> TermId {
    let Some(generic) = node.field("type").filter(|target| target.kind() == "generic_type") else {
        w.visit(node.field("operand"));
        return w.visit_with(node.field("type"), type_of);
    };
    let callee = match generic.children_in("type_arguments")[..] {
        [only] => indexed_callee(w, generic.field("type"), Some(only)),
        ref several => {
            let of = w.visit_with(generic.field("type"), |w, name| types::named(w, name, Want::Function));
            let arguments = w.each_with(several.iter().copied(), type_of);
            w.apply(of, &arguments)
        }
    };
    w.call(callee, node.field("operand").as_slice())
}

/// The braces of a composite literal. Those inside them may leave their type out.
fn literal<'a>(w: &mut Walker<'a>, node: Node<'a>) -> TermId {
    let value = w.expected(node);
    let item = w.ask(value, "_item");
    for element in node.children() {
        let Some(key) = element.field("key") else {
            w.visit_as(element, item);
            continue;
        };
        match key.first_child().filter(|name| name.kind() == "identifier") {
            // A struct's key is a field, and a map's is a variable or a constant.
            Some(name) => {
                let field = w.silent_member(value, name.text(), Want::Value);
                let other =
                    w.local(name.text()).map_or_else(|| w.outer_name(name.text(), Want::Value), |_| field);
                let key = w.first(&[field, other]);
                w.refer(key, name.line(), Want::Value);
            }
            None => {
                let expected = w.ask(value, "_key");
                w.visit_as(key, expected);
            }
        }
        w.visit_as(element.field("value"), item);
    }
    value
}

/// The values that `sources` give to `count` names.
fn spread<'a>(w: &mut Walker<'a>, sources: &[Node<'a>], count: usize) -> Vec<TermId> {
    let values = w.visit_all(sources.iter().copied());
    let is_call =
        |source: &Node<'_>| matches!(source.kind(), "call_expression" | "type_conversion_expression");
    match values[..] {
        [results] if count > 1 && sources.iter().all(is_call) => {
            (0..count).map(|index| w.element(results, index)).collect()
        }
        // The second name is the `ok` of a lookup, an assertion or a receive.
        [value] if count == 2 => vec![value, w.builtin("bool", &[])],
        _ => values,
    }
}

fn bind_left<'a>(w: &mut Walker<'a>, node: Node<'a>, values: &[TermId]) {
    let is_declaration = node.has(":=");
    for (index, target) in node.children_in("left").into_iter().enumerate() {
        if is_declaration {
            w.bind_typed(target.text(), values.get(index).copied().unwrap_or(TermId::UNKNOWN));
        } else {
            w.visit(target);
        }
    }
}

/// In a case that names one type, the switch's variable has that type.
fn type_switch<'a>(w: &mut Walker<'a>, node: Node<'a>) {
    w.visit(node.field("initializer"));
    let value = w.visit(node.field("value"));
    for case in node.children().filter(|child| child.kind().ends_with("_case")) {
        w.scoped(|w| {
            let types =
                w.each_with(case.children().filter(|child| child.kind() != "statement_list"), type_of);
            if let Some(alias) = node.field_text("alias") {
                w.bind_typed(alias, if let [only] = types[..] { only } else { value });
            }
            w.visit(case.child("statement_list"));
        });
    }
}
