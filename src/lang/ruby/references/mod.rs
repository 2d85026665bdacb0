//! What Ruby code means: expressions here, `definitions` for classes, methods and assignments, and
//! `macros` for the calls that declare things, such as `include` and `has_many`.

mod definitions;
mod macros;

use self::definitions::{assignment, bind_target, block, class, field, method};
use crate::lang::read::syntax::Node;
use crate::lang::read::walker::{Dialect, Walker};
use crate::lang::semantics::{Role, Rules, Sharing, Term, TermId, Want};

pub static RULES: Rules = Rules {
    family: "ruby",
    sharing: Sharing::NestedNamespaces,
    has_implicit_this: true,
    has_overloads: false,
    has_typed_overloads: false,
    has_structural_interfaces: false,
    has_ambient_packages: false,
    has_implicit_submodules: false,
    has_transparent_wrappers: false,
    has_opaque_libraries: false,
    constructor: Some("initialize"),
    injects_from: None,
    library: include_str!("library.stub"),
    // Ruby has no way to write generic types.
    library_language: "python",
};

pub static DIALECT: Dialect = Dialect { visit, contextual: &["block", "do_block", "block_argument"] };

fn visit<'a>(w: &mut Walker<'a>, node: Node<'a>) -> TermId {
    match node.kind() {
        "identifier" => bare_name(w, node.text(), node.line()),
        "constant" | "scope_resolution" => {
            let term = constant(w, node);
            w.refer(term, node.line(), Want::Value)
        }
        "instance_variable" | "class_variable" => field(w, node.text()),
        "self" => w.this(),
        "nil" => TermId::NOTHING,
        "super" => overridden(w, node, &[]),
        "call" => call(w, node),
        "block" | "do_block" | "lambda" => block(w, node),
        "block_argument" => block_argument(w, node),
        "string" | "heredoc_body" | "delimited_symbol" | "regex" => {
            w.visit_children(node);
            w.builtin("String", &[])
        }
        "simple_symbol" => w.builtin("Symbol", &[]),
        "integer" | "float" | "true" | "false" => w.builtin("Integer", &[]),
        "array" => {
            let item = w.either(node.children());
            w.builtin("Array", &[item])
        }
        "hash" => {
            let value = w.either(node.children());
            w.builtin("Hash", &[value])
        }
        "pair" if node.field("value").is_none() => {
            bare_name(w, node.field_text("key").unwrap_or_default(), node.line())
        }
        "right_assignment_list" => {
            let elements = w.visit_all(node.children());
            w.tuple(&elements)
        }
        "element_reference" => {
            let values = w.visit_all(node.children());
            w.ask(values.first().copied().unwrap_or(TermId::UNKNOWN), "_at")
        }
        "binary" => {
            let sides = [w.visit(node.field("left")), w.visit(node.field("right"))];
            match node.field_text("operator") {
                Some("||" | "or") => w.union(&sides),
                Some("&&" | "and") => sides[1],
                _ => TermId::UNKNOWN,
            }
        }
        "if" | "unless" | "elsif" | "conditional" | "if_modifier" | "unless_modifier" => {
            w.visit(node.field("condition"));
            let branches =
                ["consequence", "alternative", "body"].into_iter().filter_map(|name| node.field(name));
            let values: Vec<_> = branches.map(|branch| w.branch(|w| w.visit(branch))).collect();
            w.union(&values)
        }
        "case" => {
            w.visit(node.field("value"));
            w.either(node.children().filter(|child| matches!(child.kind(), "when" | "else")))
        }
        "when" | "else" | "in_clause" | "do" => w.branch(|w| w.visit_children(node)),
        "body_statement" | "begin" => statements(w, node),
        "pair" | "then" | "block_body" | "parenthesized_statements" | "argument_list" | "in" => {
            w.visit_children(node)
        }
        "assignment" | "operator_assignment" => assignment(w, node),
        "return" => {
            let value = node.first_child().map_or(TermId::NOTHING, |value| w.visit(value));
            w.returns(value);
            TermId::NOTHING
        }
        _ => {
            statement(w, node);
            TermId::UNKNOWN
        }
    }
}

fn statement<'a>(w: &mut Walker<'a>, node: Node<'a>) {
    match node.kind() {
        "class" | "module" => class(w, node),
        "method" | "singleton_method" => method(w, node),
        "singleton_class" => definitions::singleton_class(w, node),
        "alias" => macros::alias(w, node, node.field("name"), node.field("alias")),
        "for" => {
            let source = w.visit(node.field("value"));
            let item = w.ask(source, "_item");
            bind_target(w, node.field("pattern"), item);
            w.visit(node.field("body"));
        }
        "rescue" => w.branch(|w| {
            let classes = w.either(node.children_in("exceptions"));
            let error = w.instance(classes, &[]);
            bind_target(w, node.field("variable").and_then(Node::first_child), error);
            w.visit(node.field("body"));
        }),
        "as_pattern" => {
            let class = w.visit(node.field("value"));
            let value = w.instance(class, &[]);
            bind_target(w, node.field("name"), value);
        }
        "keyword_pattern" if node.field("value").is_none() => {
            w.bind(node.field_text("key").unwrap_or_default(), TermId::UNKNOWN);
        }
        "array_pattern" | "keyword_pattern" | "find_pattern" => {
            node.children().for_each(|part| bind_target(w, Some(part), TermId::UNKNOWN));
        }
        _ => {
            w.visit_children(node);
        }
    }
}

/// The value of the last statement before any `rescue` or `ensure`.
fn statements<'a>(w: &mut Walker<'a>, node: Node<'a>) -> TermId {
    let mut last = TermId::NOTHING;
    for child in node.children() {
        let value = w.visit(child);
        if !matches!(child.kind(), "rescue" | "ensure" | "heredoc_body") {
            last = value;
        }
    }
    last
}

/// A local variable, or else a call with no arguments.
fn bare_name(w: &mut Walker<'_>, name: &str, line: u32) -> TermId {
    if let Some(local) = w.local(name) {
        return local;
    }
    if name == "new" && w.enclosing_type().is_some() {
        let this = w.this();
        return w.construct(this, "initialize", line, &[]);
    }
    let callee = w.name_at(name, line, Want::Call(0));
    w.result_of(callee, &[])
}

/// What a constant names. Its own reference is left to the caller.
fn constant<'a>(w: &mut Walker<'a>, node: Node<'a>) -> TermId {
    let name = node.field("name").unwrap_or(node).text();
    match node.field("scope") {
        Some(scope) => {
            let of = w.visit(scope);
            w.silent_member(of, name, Want::Value)
        }
        None if node.kind() == "constant" => w.local(name).unwrap_or_else(|| w.outer_name(name, Want::Value)),
        None => w.qualified([name], Want::Value),
    }
}

fn call<'a>(w: &mut Walker<'a>, node: Node<'a>) -> TermId {
    let (receiver, mut arguments) = (node.field("receiver"), node.children_in("arguments"));
    let Some(name) = node.field("method") else { return w.pass_through(node) };
    let is_bare = receiver.is_none_or(|receiver| receiver.text() == "RSpec");
    if is_bare
        && (macros::example(w, node, name.text(), &arguments)
            || macros::declare(w, node, name.text(), &arguments))
    {
        return TermId::UNKNOWN;
    }
    let want = want_of(&arguments);
    arguments.extend(node.field("block"));
    let of = if receiver.is_some() { w.visit(receiver) } else { w.this() };
    match (name.text(), arguments.first()) {
        ("super", _) if receiver.is_none() => return overridden(w, name, &arguments),
        ("class" | "dup" | "clone" | "freeze" | "presence", None) if receiver.is_some() => return of,
        ("tap", Some(_)) => {
            let only = w.builtin("Array", &[of]);
            let each = w.silent_member(only, "each", want);
            w.call(each, &arguments);
            return of;
        }
        ("new", _) => {
            let instance = w.instance(of, &[]);
            let own = w.silent_member(of, "new", want);
            w.refer_if_found(own, name.line(), want);
            return w.construct(instance, "initialize", name.line(), &arguments);
        }
        ("send" | "public_send" | "try" | "method" | "respond_to?", Some(symbol))
            if symbol.kind() == "simple_symbol" =>
        {
            let callee = named_method(w, of, *symbol);
            return w.call(callee, &arguments[1..]);
        }
        _ => {}
    }
    let callee = if receiver.is_some() {
        w.member(of, name, want)
    } else {
        let callee = w.outer_name(name.text(), want);
        w.refer(callee, name.line(), want)
    };
    let result = w.call(callee, &arguments);
    match name.text() {
        "raise" | "fail" => TermId::NOTHING,
        // `create!` gives what `create` does.
        text => text.strip_suffix('!').map_or(result, |plain| {
            let plain = w.ask(of, plain);
            w.first(&[result, plain])
        }),
    }
}

/// Keyword arguments and splats cannot be matched to parameters by counting.
fn want_of(arguments: &[Node<'_>]) -> Want {
    let is_counted =
        |argument: &Node<'_>| argument.kind() != "pair" && !argument.kind().ends_with("_argument");
    if arguments.iter().all(is_counted) { Want::call_with(arguments) } else { Want::Function }
}

/// A use of the method of `of` that a symbol names.
fn named_method<'a>(w: &mut Walker<'a>, of: TermId, symbol: Node<'a>) -> TermId {
    let method = w.silent_member(of, symbol.text().trim_start_matches(':'), Want::Function);
    w.refer(method, symbol.line(), Want::Function)
}

/// `&:name` calls that method of whatever the block is given.
fn block_argument<'a>(w: &mut Walker<'a>, node: Node<'a>) -> TermId {
    let Some(symbol) = node.child("simple_symbol") else { return w.visit_children(node) };
    let given = w.parameter_of(w.expected(node), 0);
    w.lambda(|w| {
        let method = named_method(w, given, symbol);
        let result = w.result_of(method, &[]);
        w.returns(result);
    })
}

/// `super`, which calls the inherited method of the same name.
fn overridden<'a>(w: &mut Walker<'a>, node: Node<'a>, arguments: &[Node<'a>]) -> TermId {
    let mut shape = w.current();
    while w.name_of(shape).is_empty() && w.shape(shape).role == Role::Function {
        shape = w.shape(shape).parent;
    }
    let (of, name) = (w.superclass(), w.shape(shape).name);
    let callee = w.term(Term::Member { of, name, want: Want::Function });
    w.refer_if_found(callee, node.line(), Want::Function);
    w.call(callee, arguments)
}
