//! What C# code means: statements and expressions here, and `definitions` for types and their members.

mod definitions;

use self::definitions::{declaration, lambda, type_of, variables};
use crate::lang::read::syntax::Node;
use crate::lang::read::walker::{Dialect, Walker};
use crate::lang::semantics::{Role, Rules, Sharing, Term, TermId, Want};

pub static RULES: Rules = Rules {
    family: "dotnet",
    sharing: Sharing::NestedNamespaces,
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
    library_language: "csharp",
};

pub static DIALECT: Dialect = Dialect {
    visit,
    contextual: &["lambda_expression", "anonymous_method_expression", "implicit_object_creation_expression"],
};

fn visit<'a>(w: &mut Walker<'a>, node: Node<'a>) -> TermId {
    let expected = w.expected(node);
    match node.kind() {
        "identifier"
        | "generic_name"
        | "member_access_expression"
        | "member_binding_expression"
        | "qualified_name"
        | "alias_qualified_name" => path(w, node, Want::Value),
        "this" => w.this(),
        "base" => w.superclass(),
        "null_literal" | "throw_expression" => {
            w.visit_children(node);
            TermId::NOTHING
        }
        "predefined_type" | "array_type" | "nullable_type" | "tuple_type" => type_of(w, node),
        "string_literal"
        | "verbatim_string_literal"
        | "raw_string_literal"
        | "interpolated_string_expression" => {
            w.visit_children(node);
            w.builtin("string", &[])
        }
        "integer_literal" => w.builtin("int", &[]),
        "invocation_expression" => {
            let arguments = arguments(node.field("arguments"));
            let callee = w
                .visit_with(node.field("function"), |w, callee| path(w, callee, Want::call_with(&arguments)));
            let result = w.call(callee, &arguments);
            type_out_variables(w, callee, &arguments);
            result
        }
        "object_creation_expression" | "implicit_object_creation_expression" => creation(w, node, expected),
        "conditional_access_expression" => {
            let of = w.visit(node.field("condition"));
            w.scoped(|w| {
                w.bind(CONDITIONAL, of);
                w.visit(node.children().last())
            })
        }
        "element_access_expression" | "element_binding_expression" => {
            let of = receiver(w, node);
            w.visit_all(node.children().filter(|&child| Some(child) != node.field("expression")));
            w.ask(of, "_at")
        }
        "await_expression" => {
            let task = w.visit_children(node);
            w.ask(task, "_awaited")
        }
        "cast_expression" | "as_expression" | "default_expression" | "array_creation_expression" => {
            let written = node.field("type").or_else(|| node.field("right"));
            w.visit_all(node.children().filter(|&child| Some(child) != written));
            w.visit_with(written, type_of)
        }
        "implicit_array_creation_expression" | "collection_expression" => {
            let item = w.either(node.child("initializer_expression").unwrap_or(node).children());
            w.builtin("List", &[item])
        }
        "tuple_expression" => {
            let elements = w.visit_all(arguments(Some(node)));
            w.tuple(&elements)
        }
        "anonymous_object_creation_expression" => anonymous_object(w, node),
        "with_expression" => {
            let of = w.visit(node.first_child());
            node.children_of("with_initializer").for_each(|pair| initialize(w, of, pair));
            of
        }
        "binary_expression" if node.has("??") => w.either(operands(node)),
        "conditional_expression" => {
            w.visit(node.field("condition"));
            w.either(node.field("consequence").into_iter().chain(node.field("alternative")))
        }
        "switch_expression" => {
            let subject = w.visit(node.first_child());
            let arms = node.children_of("switch_expression_arm");
            let values: Vec<_> = arms.map(|arm| w.scoped(|w| switch_arm(w, arm, subject))).collect();
            w.union(&values)
        }
        "is_pattern_expression" => {
            let subject = w.visit(node.field("expression"));
            matching(w, node.field("pattern"), subject);
            TermId::UNKNOWN
        }
        "lambda_expression" | "anonymous_method_expression" => lambda(w, node, expected),
        "assignment_expression" => {
            let Some(left) = node.field("left") else { return w.pass_through(node) };
            if matches!(left.kind(), "declaration_expression" | "tuple_expression") {
                let value = w.visit(node.field("right"));
                return matching(w, [left], value);
            }
            let target = w.visit(left);
            let value = w.visit_as(node.field("right"), target);
            // A variable's type is fixed, so any value that it is given tells it.
            let known = w.first(&[target, value]);
            w.narrow(left.text(), known);
            value
        }
        "argument" => w.visit(node.tokens().last()),
        "parenthesized_expression"
        | "postfix_unary_expression"
        | "arrow_expression_clause"
        | "ref_expression"
        | "collection_element"
        | "expression_element" => w.visit_as(operands(node).next(), expected),
        "declaration_expression" | "catch_declaration" => pattern(w, node, TermId::UNKNOWN),
        kind if kind.ends_with("_pattern") => pattern(w, node, TermId::UNKNOWN),
        _ => {
            statement(w, node);
            TermId::UNKNOWN
        }
    }
}

/// The local that holds what stands before `?.`. No variable can have its name.
const CONDITIONAL: &str = "?";

fn statement<'a>(w: &mut Walker<'a>, node: Node<'a>) {
    match node.kind() {
        "variable_declaration" => variables(w, node),
        "block" | "for_statement" | "using_statement" | "catch_clause" | "switch_section"
        | "query_expression" => {
            w.scoped(|w| {
                for local in node.children_of("local_function_statement") {
                    local.field("name").into_iter().for_each(|name| w.hoist(local, name, Role::Function));
                }
                w.visit_children(node);
            });
        }
        "foreach_statement" => w.scoped(|w| {
            each_item(w, node, node.field("left"), node.field("right"));
            w.visit(node.field("body"));
        }),
        "from_clause" | "join_clause" => {
            let name = node.field("name").or_else(|| node.child("identifier"));
            let mut after = node.children().skip_while(|&child| Some(child) != name).skip(1);
            each_item(w, node, name, after.next());
            w.visit_all(after);
        }
        "let_clause" => {
            let value = w.visit(node.children().last());
            matching(w, node.first_child(), value);
        }
        "return_statement" => {
            let value = w.visit_as(operands(node).next(), w.value());
            w.returns(value);
        }
        "attribute" => attribute(w, node),
        "typeof_expression" => {
            w.visit_with(node.field("type"), type_of);
        }
        "labeled_statement" | "attribute_argument" => {
            w.visit(node.children().last());
        }
        "goto_statement" | "preproc_region" | "preproc_pragma" | "preproc_define" => {}
        _ if declaration(w, node) => {}
        _ => {
            w.visit_all(operands(node));
        }
    }
}

/// The children that have values. `this` is a keyword and no named node.
fn operands(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    node.child("this").into_iter().chain(node.children())
}

fn arguments(list: Option<Node<'_>>) -> Vec<Node<'_>> {
    list.into_iter().flat_map(Node::children).filter_map(|argument| argument.tokens().last()).collect()
}

/// `out var found` has the type of the parameter that it is given for.
fn type_out_variables<'a>(w: &mut Walker<'a>, callee: TermId, arguments: &[Node<'a>]) {
    for (index, argument) in arguments.iter().enumerate() {
        if let (Some("var"), Some(name)) = (argument.field_text("type"), argument.field_text("name")) {
            let declared = w.parameter_of(callee, index);
            w.narrow(name, declared);
        }
    }
}

fn receiver<'a>(w: &mut Walker<'a>, node: Node<'a>) -> TermId {
    match node.field("expression") {
        Some(expression) => w.visit(expression),
        None => w.local(CONDITIONAL).unwrap_or(TermId::UNKNOWN),
    }
}

/// A name or a member with any type arguments, put to the use `want`.
fn path<'a>(w: &mut Walker<'a>, node: Node<'a>, want: Want) -> TermId {
    let of = match node.kind() {
        "identifier" | "generic_name" => None,
        "member_access_expression" | "member_binding_expression" => Some(receiver(w, node)),
        "qualified_name" => {
            Some(w.visit_with(node.field("qualifier"), |w, outer| path(w, outer, Want::Type)))
        }
        "alias_qualified_name" => Some(w.term(Term::RootNamespace)),
        _ => return w.visit(node),
    };
    let last = node.field("name").unwrap_or(node);
    let name = last.child("identifier").unwrap_or(last);
    let term = match of {
        Some(of) => w.member(of, name, want),
        None => w.name(name, want),
    };
    let arguments =
        w.each_with(last.child("type_argument_list").into_iter().flat_map(Node::children), type_of);
    w.apply(term, &arguments)
}

/// `Cart` for `Shop.Cart<T>`.
fn last_name(node: Node<'_>) -> &str {
    node.text().split('<').next().and_then(|path| path.rsplit('.').next()).unwrap_or_default()
}

fn creation<'a>(w: &mut Walker<'a>, node: Node<'a>, expected: TermId) -> TermId {
    let written = node.field("type");
    let instance = if written.is_some() { w.visit_with(written, type_of) } else { expected };
    let arguments = arguments(node.child("argument_list"));
    if written.is_none() {
        let class = w.term(Term::TypeOf(instance));
        w.refer(class, node.line(), Want::Function);
    }
    w.construct(instance, written.map_or("", last_name), node.line(), &arguments);
    for item in node.child("initializer_expression").into_iter().flat_map(Node::children) {
        if item.field("left").is_some_and(|left| left.kind() == "identifier") {
            initialize(w, instance, item);
        } else {
            w.visit(item);
        }
    }
    instance
}

/// `Name = value` in the braces after `new` or `with`.
fn initialize<'a>(w: &mut Walker<'a>, instance: TermId, pair: Node<'a>) {
    let member = w.member(instance, pair.first_child(), Want::Value);
    w.visit_as(pair.tokens().last(), member);
}

fn anonymous_object<'a>(w: &mut Walker<'a>, node: Node<'a>) -> TermId {
    let (shape, mut name) = (w.anonymous(Role::Type), None);
    for child in node.children() {
        if child.kind() == "identifier" && child.text_after().trim_start().starts_with('=') {
            name = Some(child);
            continue;
        }
        let value = w.visit(child);
        let name = name.take().or_else(|| child.field("name")).unwrap_or(child);
        if name.kind() == "identifier" {
            w.assign_field(shape, name.text(), value);
        }
    }
    w.instance_of(shape)
}

/// `[Route]` names `RouteAttribute`, or else `Route`.
fn attribute<'a>(w: &mut Walker<'a>, node: Node<'a>) {
    let Some(name) = node.field("name") else { return };
    let long = w.outer_name(&format!("{}Attribute", last_name(name)), Want::Type);
    w.refer(long, name.line(), Want::Type);
    w.visit_with(name, type_of);
    w.visit(node.child("attribute_argument_list"));
}

fn each_item<'a>(w: &mut Walker<'a>, node: Node<'a>, target: Option<Node<'a>>, source: Option<Node<'a>>) {
    let (declared, source) = (w.visit_with(node.field("type"), type_of), w.visit(source));
    let item = w.ask(source, "_item");
    let value = w.first(&[declared, item]);
    matching(w, target, value);
}

fn matching<'a>(w: &mut Walker<'a>, patterns: impl IntoIterator<Item = Node<'a>>, subject: TermId) -> TermId {
    for part in patterns {
        w.visit_with(part, |w, part| pattern(w, part, subject));
    }
    subject
}

fn switch_arm<'a>(w: &mut Walker<'a>, arm: Node<'a>, subject: TermId) -> TermId {
    matching(w, arm.first_child(), subject);
    w.visit_all(arm.children().skip(1)).pop().unwrap_or(TermId::UNKNOWN)
}

fn pattern<'a>(w: &mut Walker<'a>, node: Node<'a>, subject: TermId) -> TermId {
    match node.kind() {
        "identifier" => w.bind_typed(node.text(), subject),
        "argument" | "negated_pattern" | "parenthesized_pattern" | "and_pattern" | "or_pattern" => {
            matching(w, node.children(), subject);
        }
        "tuple_expression" | "tuple_pattern" | "parenthesized_variable_designation" => {
            for (index, part) in node.children().enumerate() {
                let element = w.element(subject, index);
                matching(w, [part], element);
            }
        }
        "subpattern" => {
            let name = node.first_child().filter(|name| name.kind() == "identifier");
            let member = w.member(subject, name, Want::Value);
            matching(w, node.children().last(), member);
        }
        "declaration_expression"
        | "declaration_pattern"
        | "recursive_pattern"
        | "var_pattern"
        | "type_pattern"
        | "catch_declaration"
        | "property_pattern_clause"
        | "positional_pattern_clause" => {
            let declared = w.visit_with(node.field("type"), type_of);
            let value = w.first(&[declared, subject]);
            for part in node.children().filter(|&part| Some(part) != node.field("type")) {
                matching(w, [part], value);
            }
        }
        kind if kind.ends_with("_pattern") || kind == "discard" => {
            w.visit_children(node);
        }
        _ => return w.visit(node),
    }
    TermId::UNKNOWN
}
