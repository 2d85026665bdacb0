//! What Elixir code means. A module is a type whose members are its functions, told apart by arity.

use crate::lang::read::syntax::Node;
use crate::lang::read::walker::{Dialect, Takes, Walker, small};
use crate::lang::semantics::{Role, Rules, Sharing, Term, TermId, Tie, Usage, Want};

pub static RULES: Rules = Rules {
    family: "elixir",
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
    library: "",
    library_language: "",
};

pub static DIALECT: Dialect = Dialect { visit, contextual: &[] };

fn visit<'a>(w: &mut Walker<'a>, node: Node<'a>) -> TermId {
    let (left, right) = (node.field("left"), node.field("right"));
    match (node.kind(), node.field_text("operator")) {
        ("alias", _) => {
            let module = module(w, node.text());
            return w.refer(module, node.line(), Want::Type);
        }
        ("identifier", _) if node.text() == "__MODULE__" => return own_module(w),
        ("atom", _) => return w.builtin("atom", &[]),
        ("dot", _) => {
            let of = w.visit(left);
            return w.member(of, right, Want::Type);
        }
        ("call", _) => call(w, node, 0),
        ("binary_operator", Some("|>")) => {
            w.visit(left);
            w.visit_with(right, |w, right| {
                call(w, right, 1);
                TermId::UNKNOWN
            });
        }
        ("unary_operator", Some("&")) => capture(w, node),
        ("unary_operator", Some("@")) => attribute(w, node),
        _ => {
            w.visit_children(node);
        }
    }
    TermId::UNKNOWN
}

fn own_module(w: &mut Walker<'_>) -> TermId {
    w.enclosing_type().map_or(TermId::UNKNOWN, |shape| w.term(Term::Shape(shape)))
}

/// A path starts at an alias, or else at the root.
fn module(w: &mut Walker<'_>, path: &str) -> TermId {
    let mut names = path.split('.');
    let first = names.next().unwrap_or_default();
    let start = if first == "__MODULE__" {
        own_module(w)
    } else {
        w.local(first).unwrap_or_else(|| w.qualified([first], Want::Type))
    };
    names.fold(start, |of, name| w.silent_member(of, name, Want::Type))
}

fn arguments(call: Node<'_>) -> Vec<Node<'_>> {
    call.child("arguments").into_iter().flat_map(Node::children).collect()
}

/// The value of `key:` among the arguments.
fn option<'a>(call: Node<'a>, key: &str) -> Option<Node<'a>> {
    let mut pairs = call.child("arguments")?.child("keywords")?.children();
    pairs
        .find(|pair| pair.field_text("key").is_some_and(|own| own.trim_end_matches([':', ' ']) == key))?
        .field("value")
}

/// `piped` counts the argument that a pipe gives.
fn call<'a>(w: &mut Walker<'a>, node: Node<'a>, piped: usize) {
    let (target, arguments) = (node.field("target").unwrap_or(node), arguments(node));
    match (target.text(), arguments.first().copied()) {
        ("defmodule" | "defprotocol", Some(name)) => {
            let path: Vec<&str> = name.text().split('.').collect();
            let shape = w.declare_nested(node, name, name.text(), &path);
            if let ([only], true) = (&path[..], w.role().is_type()) {
                let nested = w.term(Term::Shape(shape));
                w.bind_type(only, nested);
            }
            w.inside(shape, |w| w.visit(node.child("do_block")));
        }
        (
            "def" | "defp" | "defmacro" | "defmacrop" | "defguard" | "defguardp" | "defdelegate",
            Some(head),
        ) => {
            function(w, node, head);
        }
        ("alias", Some(path)) => alias(w, node, path),
        ("import", Some(path)) => {
            let imported = w.visit(path);
            w.tie(Tie::Opens, imported);
        }
        (name, first) => {
            if let Some(title) =
                first.filter(|title| matches!(name, "test" | "describe") && title.kind() == "string")
            {
                w.list_test(node, title.unquoted());
            }
            let count = arguments.len() + piped + usize::from(node.has("do_block"));
            callee(w, target, Want::Call(small(count)), node.has("arguments") || piped > 0);
            w.visit_all(arguments.into_iter().chain(node.child("do_block")));
        }
    }
}

/// Without parentheses, `user.name` is a map's field, so only a module's function is looked for.
fn callee<'a>(w: &mut Walker<'a>, target: Node<'a>, want: Want, is_called: bool) {
    match (target.kind(), target.field("left")) {
        ("identifier", _) => {
            let function = w.outer_name(target.text(), want);
            w.refer(function, target.line(), want);
        }
        ("dot", left) => {
            let of = w.visit(left);
            if is_called || of != TermId::UNKNOWN {
                w.member(of, target.field("right"), want);
            }
        }
        _ => {
            w.visit(target);
        }
    }
}

/// `&total/1` and `&Cart.total/1`.
fn capture<'a>(w: &mut Walker<'a>, node: Node<'a>) {
    let operand = node.field("operand").filter(|operand| operand.field_text("operator") == Some("/"));
    let named = operand
        .and_then(|operand| Some((operand.field("left")?, operand.field_text("right")?.parse().ok()?)));
    match named {
        Some((function, arity)) => {
            callee(w, function.field("target").unwrap_or(function), Want::Call(arity), true)
        }
        None => {
            w.visit_children(node);
        }
    }
}

/// An attribute's name is no call, and neither is the head of a `@spec`.
fn attribute<'a>(w: &mut Walker<'a>, node: Node<'a>) {
    let Some(call) = node.field("operand") else { return };
    match call.field_text("target") {
        Some("spec" | "callback" | "type" | "typep" | "opaque") => {}
        Some("behaviour") => {
            let behaviour = w.visit(arguments(call).first().copied());
            let behaviour = w.instance(behaviour, &[]);
            w.tie(Tie::Inherits, behaviour);
        }
        _ => {
            w.visit(call.child("arguments"));
        }
    }
}

fn alias<'a>(w: &mut Walker<'a>, node: Node<'a>, path: Node<'a>) {
    let group = path.field("right").filter(|group| group.kind() == "tuple");
    let prefix = group.and(path.field_text("left")).map(|prefix| format!("{prefix}.")).unwrap_or_default();
    for name in group.map_or_else(|| vec![path], |group| group.children().collect()) {
        let target = module(w, &format!("{prefix}{}", name.text()));
        w.counting_as(Usage::Import, |w| w.refer(target, name.line(), Want::Type));
        w.bind_type(option(node, "as").unwrap_or(name).text().rsplit('.').next().unwrap_or_default(), target);
    }
}

fn function<'a>(w: &mut Walker<'a>, node: Node<'a>, head: Node<'a>) {
    let guard = head.field("right").filter(|_| head.field_text("operator") == Some("when"));
    let head = guard.and(head.field("left")).unwrap_or(head);
    let (name, parameters) = (head.field("target").unwrap_or(head), arguments(head));
    let shape = w.declare(node, name, Role::Function);
    w.inside(shape, |w| {
        w.start_parameters();
        for &parameter in &parameters {
            let has_default = parameter.field_text("operator") == Some("\\\\");
            w.parameter(TermId::UNKNOWN, if has_default { Takes::Optional } else { Takes::One });
            w.visit(parameter);
        }
        if let Some(module) = option(node, "to") {
            let (of, original) = (w.visit(module), option(node, "as").unwrap_or(name));
            let want = Want::call_with(&parameters);
            let function = w.silent_member(of, original.text().trim_start_matches(':'), want);
            w.refer(function, node.line(), want);
        }
        w.visit_all([guard, option(node, "do"), node.child("do_block")].into_iter().flatten());
    });
}
