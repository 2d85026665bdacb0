//! What Swift code means: statements and expressions here, and `definitions` for declarations and types.

mod definitions;

use self::definitions::{declaration, is_type, labelled, payload_name, type_of};
use crate::lang::read::syntax::Node;
use crate::lang::read::walker::{Dialect, Walker};
use crate::lang::semantics::{Rules, Sharing, Term, TermId, Want};

pub static RULES: Rules = Rules {
    family: "swift",
    sharing: Sharing::Package,
    has_implicit_this: true,
    has_overloads: true,
    has_typed_overloads: false,
    has_structural_interfaces: false,
    has_ambient_packages: false,
    has_implicit_submodules: false,
    has_transparent_wrappers: false,
    has_opaque_libraries: false,
    constructor: Some("init"),
    injects_from: None,
    library: include_str!("library.stub"),
    library_language: "swift",
};

/// `.member` takes its type from where it stands, and may start any chain of calls.
pub static DIALECT: Dialect = Dialect {
    visit,
    contextual: &["lambda_literal", "prefix_expression", "call_expression", "navigation_expression"],
};

fn visit<'a>(w: &mut Walker<'a>, node: Node<'a>) -> TermId {
    let expected = w.expected(node);
    match node.kind() {
        "simple_identifier" | "navigation_expression" | "prefix_expression" => {
            path(w, node, Want::Value, expected)
        }
        "call_expression" | "constructor_expression" => call(w, node, expected),
        "self_expression" => w.this(),
        "super_expression" => w.superclass(),
        "nil_literal" => TermId::NOTHING,
        "integer_literal" => w.builtin("Int", &[]),
        "line_string_literal" | "multi_line_string_literal" => {
            w.visit_children(node);
            w.builtin("String", &[])
        }
        "array_literal" => {
            let item = w.ask(expected, "_item");
            let items: Vec<_> = node.children().map(|element| w.visit_as(element, item)).collect();
            let item = w.union(&items);
            w.builtin("Array", &[item])
        }
        "tuple_expression" => match w.visit_all(node.fields("value"))[..] {
            [only] => only,
            ref elements => w.tuple(elements),
        },
        "key_path_expression" => {
            let (root, given) = (w.visit_with(node.first_child(), type_of), w.parameter_of(expected, 0));
            w.first(&[root, given])
        }
        "lambda_literal" => closure(w, node, expected),
        "postfix_expression" => w.visit(node.field("target")),
        "try_expression" | "await_expression" => w.visit_as(node.children().last(), expected),
        "as_expression" | "directly_assignable_expression" | "type_annotation" => w.visit_children(node),
        "nil_coalescing_expression" | "equality_expression" | "assignment" => {
            let left = w.visit(node.first_child());
            let right = w.visit_as(node.children().skip(1).last(), left);
            if node.has("??") { w.union(&[left, right]) } else { TermId::UNKNOWN }
        }
        "ternary_expression" => {
            w.visit(node.field("condition"));
            let values = ["if_true", "if_false"].map(|branch| w.visit_as(node.field(branch), expected));
            w.union(&values)
        }
        "statements" => w.scoped(|w| {
            let last = node.children().last();
            let mut value = TermId::UNKNOWN;
            for child in node.children() {
                value = w.visit_as(child, if Some(child) == last { expected } else { TermId::UNKNOWN });
            }
            value
        }),
        "value_argument" => w.visit(node.field("value")),
        _ if is_type(&node) => type_of(w, node),
        _ => {
            statement(w, node);
            TermId::UNKNOWN
        }
    }
}

fn statement<'a>(w: &mut Walker<'a>, node: Node<'a>) {
    match node.kind() {
        "guard_statement" => conditions(w, node),
        "if_statement" | "while_statement" => w.scoped(|w| conditions(w, node)),
        "for_statement" => w.scoped(|w| {
            let (target, source) = (node.field("item"), node.field("collection"));
            let items = w.visit(source);
            let item = w.ask(items, "_item");
            pattern(w, target, item, true);
            w.visit_all(node.children().filter(|&child| Some(child) != target && Some(child) != source));
        }),
        "switch_statement" => {
            let subject = w.visit(node.field("expr"));
            for entry in node.children_of("switch_entry") {
                w.scoped(|w| {
                    for part in entry.children() {
                        if part.kind() == "switch_pattern" {
                            pattern(w, part.first_child(), subject, false);
                        } else {
                            w.visit_as(part, w.value());
                        }
                    }
                });
            }
        }
        "catch_block" => w.scoped(|w| {
            w.bind("error", TermId::UNKNOWN);
            w.visit_children(node);
        }),
        "pattern" => pattern(w, Some(node), TermId::UNKNOWN, false),
        "control_transfer_statement" if node.has("return") => {
            let value = w.visit_as(node.field("result"), w.value());
            w.returns(value);
        }
        "import_declaration" | "statement_label" => {}
        _ if declaration(w, node) => {}
        _ => {
            w.visit_children(node);
        }
    }
}

/// The grammar lists the parts of all conditions side by side, as in `let`, `x`, `=`, `y`.
fn conditions<'a>(w: &mut Walker<'a>, node: Node<'a>) {
    let parts: Vec<_> = node.tokens().collect();
    let mut rest = &parts[..];
    while let [first, after @ ..] = rest {
        if !matches!(first.kind(), "value_binding_pattern" | "case") {
            w.visit(Some(*first).filter(|part| part.is_named()));
            rest = after;
            continue;
        }
        let mut depth = 0;
        let ends_target = |part: &Node<'_>| {
            depth += i32::from(part.kind() == "(") - i32::from(part.kind() == ")");
            depth == 0 && matches!(part.kind(), "=" | "," | "{" | "else")
        };
        let (target, after) = rest.split_at(rest.iter().position(ends_target).unwrap_or(rest.len()));
        rest = after;
        // `if let cart` keeps the meaning that the name has.
        if let [equals, source, after @ ..] = after
            && equals.kind() == "="
        {
            let value = w.visit(*source);
            pattern_parts(w, target, value, false);
            rest = after;
        } else {
            w.visit(target.last().copied());
        }
    }
}

fn pattern<'a>(w: &mut Walker<'a>, node: Option<Node<'a>>, subject: TermId, binds: bool) {
    w.visit_with(node, |w, node| {
        pattern_parts(w, &node.tokens().collect::<Vec<_>>(), subject, binds);
        TermId::UNKNOWN
    });
}

/// With `binds`, as after `let`, a name in the pattern is a new variable.
fn pattern_parts<'a>(w: &mut Walker<'a>, parts: &[Node<'a>], subject: TermId, mut binds: bool) {
    let written = parts.iter().rfind(|part| part.kind() == "type_annotation" || is_type(part));
    let declared = w.visit(written.copied());
    let (mut subject, mut previous, mut index) = (w.first(&[declared, subject]), "", None);
    for &part in parts.iter().filter(|&part| Some(part) != written) {
        match part.kind() {
            "value_binding_pattern" => binds = true,
            "(" => index = Some(0),
            "," => index = index.map(|index| index + 1),
            "simple_identifier" if previous == "." => {
                w.member(subject, part, Want::Value);
                subject = w.silent_member(subject, &payload_name(part), Want::Value);
            }
            "simple_identifier" if index.is_some() => {}
            "simple_identifier" if binds => w.bind_typed(part.text(), subject),
            "pattern" => {
                let value = index.map_or(subject, |index| w.element(subject, index));
                pattern(w, Some(part), value, binds);
            }
            _ if part.is_named() => {
                w.visit_as(part, subject);
            }
            _ => {}
        }
        previous = part.kind();
    }
}

/// A name or a member, put to the use `want`.
fn path<'a>(w: &mut Walker<'a>, node: Node<'a>, want: Want, expected: TermId) -> TermId {
    match node.kind() {
        "simple_identifier" if node.text() == "Self" => {
            let this = w.this();
            w.term(Term::TypeOf(this))
        }
        "simple_identifier" => w.name(node, want),
        "navigation_expression" => {
            let of =
                w.visit_with(node.field("target"), |w, target| operand(w, target, Want::Value, expected));
            let name = node.field("suffix").and_then(|suffix| suffix.field("suffix"));
            match name.map(Node::text).unwrap_or_default() {
                "self" => of,
                text => match text.parse() {
                    Ok(index) => w.element(of, index),
                    Err(_) => member(w, of, name, want),
                },
            }
        }
        "prefix_expression" if node.has(".") => member(w, expected, node.field("target"), want),
        "user_type" => {
            let instance = type_of(w, node);
            w.term(Term::TypeOf(instance))
        }
        _ => operand(w, node, want, expected),
    }
}

/// `.init` stands for the type itself.
fn member<'a>(w: &mut Walker<'a>, of: TermId, name: Option<Node<'a>>, want: Want) -> TermId {
    let Some(name) = name.filter(|name| name.text() == "init") else { return w.member(of, name, want) };
    let class = w.term(Term::TypeOf(of));
    w.refer(class, name.line(), want)
}

/// The grammar reads `a + b.c()` as `(a + b.c)()`, so what follows an operator belongs to its last operand.
fn operand<'a>(w: &mut Walker<'a>, node: Node<'a>, want: Want, expected: TermId) -> TermId {
    let is_prefixed = node.kind() == "prefix_expression" && !node.has(".");
    let last = node.field("rhs").or_else(|| node.field("target").filter(|_| is_prefixed));
    match last {
        Some(last) => {
            w.visit(node.field("lhs"));
            w.visit_with(last, |w, last| path(w, last, want, expected))
        }
        None if is_prefixed => w.pass_through(node),
        None => w.visit_as(node, expected),
    }
}

fn call<'a>(w: &mut Walker<'a>, node: Node<'a>, expected: TermId) -> TermId {
    let (head, suffix) = (node.first_child(), node.children().skip(1).last());
    let list = suffix.and_then(|suffix| suffix.child("value_arguments"));
    let listed = list.into_iter().flat_map(Node::children).filter_map(|argument| argument.field("value"));
    let arguments: Vec<_> =
        listed.chain(suffix.into_iter().flat_map(|suffix| suffix.children_of("lambda_literal"))).collect();
    if list.is_some_and(|list| list.has("[")) {
        let of = w.visit_with(head, |w, head| operand(w, head, Want::Value, expected));
        let subscript = w.silent_member(of, "_at", Want::Function);
        return w.call(subscript, &arguments);
    }
    let callee = w.visit_with(head, |w, head| path(w, head, Want::call_with(&arguments), expected));
    let first = list.and_then(Node::first_child);
    let callee = first.map_or(callee, |first| with_label(w, callee, first.field_text("name").unwrap_or("_")));
    let has_block = suffix.is_some_and(|suffix| suffix.children_of("lambda_literal").count() == 1);
    let result = if has_block { w.call_with_block(callee, &arguments) } else { w.call(callee, &arguments) };
    match head {
        // `[Cart]()` is an empty array.
        Some(head) if head.kind() == "array_literal" => {
            let class = w.ask(callee, "_item");
            let item = w.instance(class, &[]);
            w.builtin("Array", &[item])
        }
        _ => result,
    }
}

/// Makes the callee that was just visited prefer the overloads whose first argument has this label.
fn with_label(w: &mut Walker<'_>, callee: TermId, label: &str) -> TermId {
    w.respell(callee, |name| name.starts_with(char::is_lowercase).then(|| labelled(name, label)))
}

fn closure<'a>(w: &mut Walker<'a>, node: Node<'a>, expected: TermId) -> TermId {
    w.lambda(|w| {
        for capture in node.children_in("captures") {
            if let Some((name, value)) = capture.field("name").zip(capture.field("value")) {
                let value = w.visit(value);
                w.bind(name.text(), value);
            }
        }
        for (index, name) in ["$0", "$1"].into_iter().enumerate() {
            let given = w.parameter_of(expected, index);
            w.bind(name, given);
        }
        let list = node.field("type").and_then(|head| head.child("lambda_function_type_parameters"));
        for (index, parameter) in list.into_iter().flat_map(Node::children).enumerate() {
            let types = [w.visit_with(parameter, type_of), w.parameter_of(expected, index)];
            let value = w.first(&types);
            w.bind_typed(parameter.field_text("name").unwrap_or_default(), value);
        }
        let declared = w.visit_with(node.field("type"), type_of);
        w.set_value(declared);
        let result = w.visit(node.child("statements"));
        w.returns(result);
    })
}
