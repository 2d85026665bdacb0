//! What PHP code means: statements and expressions here, `definitions` for declarations, and `types`
//! for names and types, whether in code or in doc comments.

mod definitions;
mod types;

use self::definitions::{class_body, declaration, function};
use self::types::{Doc, class_of, is_name, written};
use crate::lang::read::syntax::Node;
use crate::lang::read::walker::{Dialect, Test, Walker};
use crate::lang::semantics::{Role, Rules, Sharing, TermId, Want};

pub static RULES: Rules = Rules {
    family: "php",
    sharing: Sharing::Package,
    has_implicit_this: false,
    has_overloads: true,
    has_typed_overloads: false,
    has_structural_interfaces: false,
    has_ambient_packages: false,
    has_implicit_submodules: false,
    has_transparent_wrappers: false,
    has_opaque_libraries: false,
    constructor: Some("__construct"),
    injects_from: None,
    library: include_str!("library.stub"),
    library_language: "python",
};

pub static DIALECT: Dialect = Dialect { visit, contextual: &["anonymous_function", "arrow_function"] };

fn visit<'a>(w: &mut Walker<'a>, node: Node<'a>) -> TermId {
    match node.kind() {
        "variable_name" if node.text() == "$this" => w.this(),
        "variable_name" => w.local(node.text()).unwrap_or(TermId::UNKNOWN),
        _ if is_name(node) => written(w, node.text(), node.line(), Want::Value),
        "null" => TermId::NOTHING,
        "string" | "encapsed_string" => {
            w.visit_children(node);
            w.builtin("string", &[])
        }
        "member_access_expression"
        | "nullsafe_member_access_expression"
        | "scoped_property_access_expression" => member(w, node, Want::Value),
        "member_call_expression"
        | "nullsafe_member_call_expression"
        | "scoped_call_expression"
        | "function_call_expression" => call(w, node),
        "class_constant_access_expression" => {
            let (of, name) = (w.visit_with(node.first_child(), class_of), node.children().last());
            if name.is_some_and(|name| name.text() == "class") { of } else { w.member(of, name, Want::Value) }
        }
        "object_creation_expression" => {
            let instance = w.visit_with(node.first_child(), class_of);
            w.construct(instance, "__construct", node.line(), &arguments(node))
        }
        "anonymous_class" => {
            w.visit_all(arguments(node));
            let shape = w.anonymous(Role::Type);
            w.inside(shape, |w| class_body(w, node));
            w.instance_of(shape)
        }
        "anonymous_function" | "arrow_function" => {
            let expected = w.expected(node);
            w.lambda(|w| function(w, node, expected))
        }
        "array_creation_expression" => array(w, node),
        "subscript_expression" => {
            let values = w.visit_all(node.children());
            w.ask(values.first().copied().unwrap_or(TermId::UNKNOWN), "_item")
        }
        "assignment_expression" | "reference_assignment_expression" => {
            let value = w.visit(node.field("right"));
            bind_target(w, node.field("left"), value);
            value
        }
        "binary_expression" => binary(w, node),
        "conditional_expression" => {
            let condition = node.field("condition");
            let tested = w.visit(condition);
            let chosen =
                node.field("body").map_or(tested, |body| w.visit_if(Some(body), condition, true, narrowing));
            let otherwise = w.visit(node.field("alternative"));
            w.union(&[chosen, otherwise])
        }
        "match_block" => w.either(node.children()),
        "parenthesized_expression"
        | "clone_expression"
        | "array_element_initializer"
        | "match_expression"
        | "match_conditional_expression"
        | "match_default_expression" => w.visit_children(node),
        _ => {
            statement(w, node);
            TermId::UNKNOWN
        }
    }
}

fn statement<'a>(w: &mut Walker<'a>, node: Node<'a>) {
    match node.kind() {
        "expression_statement" => {
            w.visit_children(node);
            // `/** @var Cart $cart */` gives a variable its type.
            let target = node.first_child().and_then(|assignment| assignment.field("left"));
            if let Some(variable) = target.filter(|target| target.kind() == "variable_name") {
                let declared = Doc::above(node).type_after(w, "@var", None);
                if declared != TermId::UNKNOWN {
                    w.narrow(variable.text(), declared);
                }
            }
        }
        "return_statement" => {
            let value = node.first_child().map_or(TermId::NOTHING, |value| w.visit(value));
            w.returns(value);
        }
        "if_statement" | "else_if_clause" => {
            let (condition, body) = (node.field("condition"), node.field("body"));
            w.visit(condition);
            w.visit_if(body, condition, true, narrowing);
            w.branch(|w| w.visit_all(node.fields("alternative")));
            let last = body.and_then(|body| body.children().last()).map_or("", Node::text);
            if ["return", "throw", "continue"].iter().any(|keyword| last.starts_with(keyword)) {
                w.assume(condition, false, narrowing);
            }
        }
        "foreach_statement" => {
            let mut parts = node.children();
            let source = w.visit(parts.next());
            let item = w.ask(source, "_item");
            bind_target(w, parts.next(), item);
            w.branch(|w| w.visit_all(parts));
        }
        "catch_clause" => w.branch(|w| {
            let error = w.visit_with(node.field("type"), types::type_of);
            bind_target(w, node.field("name"), error);
            w.visit(node.field("body"));
        }),
        "attribute" => {
            w.visit_with(node.first_child(), class_of);
            w.visit_all(arguments(node));
        }
        "named_label_statement" | "goto_statement" | "declare_statement" => {}
        _ if declaration(w, node) => {}
        _ => {
            w.branch(|w| w.visit_children(node));
        }
    }
}

fn arguments(call: Node<'_>) -> Vec<Node<'_>> {
    let listed = call.child("arguments").into_iter().flat_map(Node::children);
    listed.map(|argument| argument.children().last().unwrap_or(argument)).collect()
}

fn member<'a>(w: &mut Walker<'a>, node: Node<'a>, want: Want) -> TermId {
    let of = match node.field("scope") {
        Some(scope) => w.visit_with(scope, class_of),
        None => w.visit(node.field("object")),
    };
    match node.field("name") {
        Some(name) if name.kind() == "name" => w.member(of, name, want),
        Some(name) if node.kind() == "scoped_property_access_expression" => {
            w.member(of, name.first_child(), want)
        }
        computed => {
            w.visit(computed);
            TermId::UNKNOWN
        }
    }
}

fn call<'a>(w: &mut Walker<'a>, node: Node<'a>) -> TermId {
    let arguments = arguments(node);
    let is_spread = arguments.iter().any(|argument| argument.kind().starts_with("variadic"));
    let want = if is_spread { Want::Function } else { Want::call_with(&arguments) };
    let callee = match node.field("function") {
        Some(function) if is_name(function) => written(w, function.text(), function.line(), want),
        Some(function) => w.visit(function),
        None => member(w, node, want),
    };
    // A container gives an instance of the class that it is asked for.
    let name = node.field_text("function").or_else(|| node.field_text("name"));
    match arguments[..] {
        [class]
            if class.text().ends_with("::class")
                && matches!(name, Some("app" | "resolve" | "make" | "get")) =>
        {
            w.visit(class)
        }
        _ => w.call(callee, &arguments),
    }
}

/// `[Cart::class, 'total']` and `[$this, 'total']` name a method.
fn array<'a>(w: &mut Walker<'a>, node: Node<'a>) -> TermId {
    let items: Vec<_> = node.children().collect();
    let values = w.visit_all(items.iter().copied());
    if let [owner, name] = items[..]
        && (owner.text() == "$this" || owner.text().ends_with("::class") && !owner.has("=>"))
        && name.text().starts_with(['\'', '"'])
    {
        let method = w.silent_member(values[0], name.unquoted(), Want::Function);
        w.refer_if_found(method, name.line(), Want::Function);
    }
    let item = w.union(&values);
    w.builtin("array", &[item])
}

fn binary<'a>(w: &mut Walker<'a>, node: Node<'a>) -> TermId {
    let (left, right) = (w.visit(node.field("left")), node.field("right"));
    match node.field_text("operator") {
        Some("??") => {
            let right = w.visit(right);
            return w.union(&[left, right]);
        }
        Some("instanceof") => w.visit_with(right, class_of),
        Some(operator @ ("&&" | "||")) => w.visit_if(right, node.field("left"), operator == "&&", narrowing),
        _ => w.visit(right),
    };
    TermId::UNKNOWN
}

fn narrowing<'a>(w: &mut Walker<'a>, node: Node<'a>, outcome: bool) -> Test<'a> {
    match (node.kind(), node.field_text("operator"), outcome) {
        ("parenthesized_expression", ..) | (_, Some("&&"), true) | (_, Some("||"), false) => {
            Test::all(node.children(), outcome)
        }
        (_, Some("!"), _) => Test::all(node.children(), !outcome),
        (_, Some("instanceof"), true) => {
            Test::Is(node.field_text("left").unwrap_or_default(), w.visit_with(node.field("right"), class_of))
        }
        _ => Test::Other,
    }
}

/// Gives `value` to a variable, a property of `$this`, or the parts of a list.
fn bind_target<'a>(w: &mut Walker<'a>, target: Option<Node<'a>>, value: TermId) {
    w.visit_with(target, |w, target| {
        match target.kind() {
            "variable_name" => {
                if !w.assign(target.text(), value) {
                    w.bind(target.text(), value);
                }
            }
            "by_ref" | "pair" => {
                bind_target(w, target.first_child().filter(|_| target.kind() == "pair"), TermId::UNKNOWN);
                bind_target(w, target.children().last(), value);
            }
            "list_literal" => target.children().for_each(|part| bind_target(w, Some(part), TermId::UNKNOWN)),
            _ => {
                let owner = w.enclosing_type().filter(|_| target.field_text("object") == Some("$this"));
                if let Some((owner, name)) = owner.zip(target.field_text("name")) {
                    w.assign_field(owner, name, value);
                }
                w.visit(target);
            }
        }
        TermId::UNKNOWN
    });
}
