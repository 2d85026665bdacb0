//! What Kotlin code means: statements and expressions here, and `definitions` for declarations and types.

mod definitions;

use self::definitions::{THIS, bind_variables, class_body, declaration, function, receiver_of, type_of};
use crate::lang::read::syntax::Node;
use crate::lang::read::walker::{Dialect, Test, Walker};
use crate::lang::semantics::{Role, Rules, Sharing, TermId, Want};

pub static RULES: Rules = Rules {
    family: "jvm",
    sharing: Sharing::Package,
    has_implicit_this: true,
    has_overloads: true,
    has_typed_overloads: false,
    has_structural_interfaces: false,
    has_ambient_packages: false,
    has_implicit_submodules: false,
    has_transparent_wrappers: false,
    has_opaque_libraries: false,
    constructor: Some("<init>"),
    injects_from: None,
    library: include_str!("library.stub"),
    library_language: "kotlin",
};

pub static DIALECT: Dialect = Dialect { visit, contextual: &["lambda_literal"] };

fn visit<'a>(w: &mut Walker<'a>, node: Node<'a>) -> TermId {
    match node.kind() {
        "identifier" | "navigation_expression" => path(w, node, Want::Value),
        "call_expression" => call(w, node),
        "this_expression" => match node.first_child() {
            Some(label) => {
                let class = w.outer_name(label.text(), Want::Type);
                if label.text().starts_with(char::is_uppercase) {
                    w.instance(class, &[])
                } else {
                    TermId::UNKNOWN
                }
            }
            None => w.local(THIS).unwrap_or(TermId::UNKNOWN),
        },
        "super_expression" => w.local("super").unwrap_or(TermId::UNKNOWN),
        "string_literal" | "multiline_string_literal" => string(w, node),
        "number_literal" => w.builtin("Int", &[]),
        "user_type" | "nullable_type" | "function_type" => type_of(w, node),
        "constructor_invocation" => {
            let instance = w.visit_with(node.first_child(), type_of);
            let name = node.first_child().and_then(|class| class.children_of("identifier").last());
            w.construct(instance, name.map_or("", Node::text), node.line(), &arguments(node))
        }
        "lambda_literal" => lambda(w, node),
        "anonymous_function" => w.lambda(|w| function(w, node)),
        "object_literal" => {
            let shape = w.anonymous(Role::Type);
            w.inside(shape, |w| class_body(w, node));
            w.instance_of(shape)
        }
        "callable_reference" => reference(w, node),
        "index_expression" => {
            let values = w.visit_all(node.children());
            w.ask(values.first().copied().unwrap_or(TermId::UNKNOWN), "get")
        }
        "infix_expression" => {
            let [left, name, right] = node.children().collect::<Vec<_>>()[..] else {
                return w.pass_through(node);
            };
            let of = w.visit(left);
            let callee = w.member(of, name, Want::Call(1));
            w.call(callee, &[right])
        }
        "binary_expression" => {
            let (left, operator) = (w.visit(node.field("left")), node.field_text("operator"));
            let condition = node.field("left").filter(|_| matches!(operator, Some("&&" | "||")));
            let right = w.visit_if(node.field("right"), condition, operator == Some("&&"), smart_cast);
            if operator == Some("?:") { w.union(&[left, right]) } else { TermId::UNKNOWN }
        }
        "if_expression" => conditional(w, node),
        "when_expression" => w.scoped(|w| when(w, node)),
        "try_expression" => w.either(node.children()),
        "block" => w.scoped(|w| w.visit_children(node)),
        "catch_block" => w.scoped(|w| {
            let error = w.visit_with(node.child("user_type"), type_of);
            w.bind_typed(node.child("identifier").map_or("", Node::text), error);
            w.visit(node.child("block"))
        }),
        "for_statement" => w.scoped(|w| {
            let mut parts = node.children().filter(|part| !matches!(part.kind(), "label" | "annotation"));
            let (target, source) = (parts.next(), w.visit(parts.next()));
            let item = w.ask(source, "_item");
            bind_variables(w, target, item);
            w.visit(parts.next());
            TermId::UNKNOWN
        }),
        "return_expression" | "throw_expression" => {
            let value = w.visit(node.children().last().filter(|&last| Some(last) != node.field("label")));
            if node.has("return") {
                w.returns(value);
            }
            TermId::NOTHING
        }
        // The grammar reads `!a.b` as `(!a).b`, so an operator must keep its operand's value.
        "unary_expression"
        | "parenthesized_expression"
        | "as_expression"
        | "annotated_expression"
        | "explicit_delegation" => w.visit_children(node),
        "value_argument" => w.visit(node.children().last()),
        _ if declaration(w, node) => TermId::UNKNOWN,
        _ => w.pass_through(node),
    }
}

fn plain(name: Node<'_>) -> &str {
    name.text().trim_matches('`')
}

/// A name or a member, put to the use `want`.
fn path<'a>(w: &mut Walker<'a>, node: Node<'a>, want: Want) -> TermId {
    match (node.kind(), node.text()) {
        ("identifier", "null" | "break" | "continue") => TermId::NOTHING,
        ("identifier", "true" | "false") => w.builtin("Boolean", &[]),
        ("identifier", _) => w.name_at(plain(node), node.line(), want),
        ("navigation_expression", _) => {
            let of = w.visit(node.first_child());
            let want = if node.has("::") { Want::Function } else { want };
            w.member(of, node.children().skip(1).last(), want)
        }
        ("unary_expression", _) => w.visit_with(node.field("argument"), |w, operand| path(w, operand, want)),
        _ => w.visit(node),
    }
}

fn arguments(call: Node<'_>) -> Vec<Node<'_>> {
    let listed = call.child("value_arguments").into_iter().flat_map(Node::children);
    listed.chain(call.child("annotated_lambda")).filter_map(|argument| argument.children().last()).collect()
}

fn call<'a>(w: &mut Walker<'a>, node: Node<'a>) -> TermId {
    // `f(a) { … }` is one call, although the grammar makes it two.
    let is_split = |inner: &Node<'_>| inner.kind() == "call_expression" && !node.has("value_arguments");
    let inner = node.first_child().filter(is_split);
    let arguments = [inner.map(arguments).unwrap_or_default(), arguments(node)].concat();
    let (head, want) = (inner.unwrap_or(node), Want::call_with(&arguments));
    let callee = w.visit_with(head.first_child(), |w, callee| path(w, callee, want));
    let types = w.each_with(head.child("type_arguments").into_iter().flat_map(Node::children), type_of);
    let callee = w.apply(callee, &types);
    if node.has("annotated_lambda") {
        w.call_with_block(callee, &arguments)
    } else {
        w.call(callee, &arguments)
    }
}

/// `::total`, `Cart::total` or `Cart::class`.
fn reference<'a>(w: &mut Walker<'a>, node: Node<'a>) -> TermId {
    let name = node.child("identifier");
    let Some(owner) = node.first_child().filter(|&owner| Some(owner) != name) else {
        return name.map_or(TermId::UNKNOWN, |name| w.name(name, Want::Function));
    };
    let of = match owner.text() {
        text if text == THIS || w.local(text).is_some() => w.local(text).unwrap_or(TermId::UNKNOWN),
        _ => w.visit(owner),
    };
    w.member(of, name, Want::Function)
}

/// The grammar leaves `$name` as two pieces of text.
fn string<'a>(w: &mut Walker<'a>, node: Node<'a>) -> TermId {
    let mut follows_dollar = false;
    for part in node.children() {
        let name = part.text().split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default();
        if part.kind() == "interpolation" {
            w.visit_children(part);
        } else if follows_dollar && !name.is_empty() {
            w.name_at(name, part.line(), Want::Value);
        }
        follows_dollar = part.text() == "$";
    }
    w.builtin("String", &[])
}

fn lambda<'a>(w: &mut Walker<'a>, node: Node<'a>) -> TermId {
    let expected = w.expected(node);
    let walk = |w: &mut Walker<'a>| {
        w.lambda(|w| {
            let parameters = node.child("lambda_parameters");
            for (index, parameter) in parameters.into_iter().flat_map(Node::children).enumerate() {
                let given = w.parameter_of(expected, index);
                bind_variables(w, Some(parameter), given);
            }
            if parameters.is_none() {
                let given = w.parameter_of(expected, 0);
                w.bind_typed("it", given);
            }
            let result = w.visit_all(node.children().filter(|&child| Some(child) != parameters)).pop();
            w.returns(result.unwrap_or(TermId::NOTHING));
        })
    };
    if expected == TermId::UNKNOWN {
        return walk(w);
    }
    // A bare name in it may be a member of the receiver that its type declares.
    let receiver = receiver_of(w, expected);
    let scope = w.extension(receiver);
    w.inside(scope, |w| {
        let outer = w.local(THIS).unwrap_or(TermId::UNKNOWN);
        // A library's function may or may not give a receiver, so the outer `this` stays possible.
        let inner = w.first(&[receiver, outer]);
        let this = w.union(&[inner, outer]);
        w.bind_typed(THIS, this);
        walk(w)
    })
}

fn conditional<'a>(w: &mut Walker<'a>, node: Node<'a>) -> TermId {
    let condition = node.field("condition");
    w.visit(condition);
    let mut branches = node.children().filter(|&child| Some(child) != condition);
    let (chosen, otherwise) = (branches.next(), branches.next());
    let values = [
        w.visit_if(chosen, condition, true, smart_cast),
        w.visit_if(otherwise, condition, false, smart_cast),
    ];
    if values == [TermId::NOTHING; 2] {
        w.assume(condition, false, smart_cast);
    }
    w.union(&values)
}

fn when<'a>(w: &mut Walker<'a>, node: Node<'a>) -> TermId {
    let subject = node.child("when_subject");
    let (value, declared) = (
        w.visit(subject.and_then(|subject| subject.children().last())),
        subject.and_then(|subject| subject.child("variable_declaration")),
    );
    bind_variables(w, declared, value);
    let name = declared.or(subject).and_then(Node::first_child).map_or("", Node::text);
    let mut values = Vec::new();
    for entry in node.children_of("when_entry") {
        let (conditions, mut facts) = (entry.fields("condition"), Vec::new());
        for &condition in &conditions {
            let tested = w.visit(
                condition.first_child().filter(|_| condition.kind() == "type_test").unwrap_or(condition),
            );
            if conditions.len() == 1 {
                facts = if condition.has("is") && condition.kind() == "type_test" {
                    vec![(name, tested)]
                } else {
                    w.facts(Some(condition), true, smart_cast)
                };
            }
        }
        values.push(w.narrowed(&facts, |w| w.visit(entry.children().last())));
    }
    w.union(&values)
}

fn smart_cast<'a>(w: &mut Walker<'a>, node: Node<'a>, outcome: bool) -> Test<'a> {
    match (node.kind(), node.field_text("operator")) {
        ("parenthesized_expression", _) => Test::all(node.children(), outcome),
        ("unary_expression", Some("!")) => Test::all(node.children(), !outcome),
        ("binary_expression", Some(operator)) if operator == if outcome { "&&" } else { "||" } => {
            Test::all(node.children(), outcome)
        }
        ("is_expression", _) if node.has("is") == outcome => {
            Test::Is(node.field_text("left").unwrap_or_default(), w.visit_with(node.field("right"), type_of))
        }
        _ => Test::Other,
    }
}
