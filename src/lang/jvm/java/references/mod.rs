//! What Java code means: statements and expressions here, `definitions` for types and their members,
//! `generated` for members that nobody writes, and `types` for types and annotations.

mod definitions;
mod generated;
mod types;

use self::definitions::{anonymous_class, parameters};
use self::types::{annotation, declared_type, type_name, type_of};
use crate::lang::read::syntax::Node;
use crate::lang::read::walker::{Dialect, Walker};
use crate::lang::semantics::{Rules, Sharing, Term, TermId, Tie, Usage, Want};

pub static RULES: Rules = Rules {
    family: "jvm",
    sharing: Sharing::Package,
    has_implicit_this: true,
    has_overloads: true,
    has_typed_overloads: true,
    has_structural_interfaces: false,
    has_ambient_packages: false,
    has_implicit_submodules: false,
    has_transparent_wrappers: false,
    has_opaque_libraries: true,
    constructor: None,
    injects_from: None,
    library: include_str!("library.stub"),
    library_language: "java",
};

pub static DIALECT: Dialect = Dialect { visit, contextual: &["lambda_expression"] };

fn visit<'a>(w: &mut Walker<'a>, node: Node<'a>) -> TermId {
    match node.kind() {
        "identifier" => w.name(node, Want::Value),
        "this" => w.this(),
        "super" => w.superclass(),
        "field_access" => field_access(w, node),
        "method_invocation" => call(w, node),
        "method_reference" => method_reference(w, node),
        "object_creation_expression" => creation(w, node),
        "lambda_expression" => lambda(w, node),
        "string_literal" => w.builtin("String", &[]),
        "null_literal" => TermId::NOTHING,
        "true" | "false" => w.builtin("boolean", &[]),
        "class_literal" => {
            let class = w.visit_with(node.first_child(), type_of);
            w.builtin("Class", &[class])
        }
        kind if kind.ends_with("_literal") => w.builtin("int", &[]),
        "parenthesized_expression" | "unary_expression" => w.visit_as(node.first_child(), w.expected(node)),
        "cast_expression" => {
            let types = w.each_with(node.fields("type"), type_of);
            let value = w.intersection(&types);
            w.visit_as(node.field("value"), value);
            value
        }
        "assignment_expression" => {
            let target = w.visit(node.field("left"));
            w.visit_as(node.field("right"), target);
            target
        }
        "ternary_expression" => {
            let expected = w.expected(node);
            w.visit(node.field("condition"));
            let values =
                ["consequence", "alternative"].map(|branch| w.visit_as(node.field(branch), expected));
            w.first(&values)
        }
        // An operator gives a string, a number or a boolean, and none has a member of the repository's.
        "binary_expression" => {
            w.visit_children(node);
            w.builtin(if node.has("+") { "String" } else { "int" }, &[])
        }
        "array_access" => {
            let array = w.visit(node.field("array"));
            w.visit(node.field("index"));
            w.ask(array, "_item")
        }
        "array_creation_expression" => {
            let item = w.visit_with(node.field("type"), type_of);
            w.visit_all(node.children().skip(1));
            node.fields("dimensions").into_iter().fold(item, |item, _| w.builtin("_array", &[item]))
        }
        "instanceof_expression" | "type_pattern" | "record_pattern_component" => pattern(w, node),
        "switch_expression" => w.scoped(|w| switch(w, node)),
        "annotation" | "marker_annotation" => annotation(w, node),
        kind if kind.ends_with("type_identifier") || kind.ends_with("_type") => type_of(w, node),
        _ => {
            statement(w, node);
            TermId::UNKNOWN
        }
    }
}

fn statement<'a>(w: &mut Walker<'a>, node: Node<'a>) {
    match node.kind() {
        "package_declaration" => {
            if let Some(name) = node.children().last() {
                w.enter_namespace(&name.text().split_whitespace().collect::<String>());
            }
        }
        "import_declaration" => import(w, node),
        "class_declaration"
        | "interface_declaration"
        | "enum_declaration"
        | "record_declaration"
        | "annotation_type_declaration" => definitions::class(w, node),
        "method_declaration"
        | "constructor_declaration"
        | "compact_constructor_declaration"
        | "annotation_type_element_declaration" => definitions::method(w, node),
        "field_declaration" | "constant_declaration" => definitions::fields(w, node),
        "enum_constant" => definitions::enum_constant(w, node),
        "explicit_constructor_invocation" => constructor_call(w, node),
        "local_variable_declaration" => {
            let declared = w.visit_with(node.field("type"), type_of);
            w.visit(node.child("modifiers"));
            node.fields("declarator").into_iter().for_each(|variable| local(w, variable, declared));
        }
        "resource" | "catch_formal_parameter" if node.field("name").is_some() => {
            let declared = w.visit_with(node.field("type").or_else(|| node.child("catch_type")), type_of);
            local(w, node, declared);
        }
        "enhanced_for_statement" => w.scoped(|w| {
            let (declared, source) = (declared_type(w, node), w.visit(node.field("value")));
            let item = if declared == TermId::UNKNOWN { w.ask(source, "_item") } else { declared };
            w.bind_typed(node.field_text("name").unwrap_or_default(), item);
            w.visit(node.field("body"));
        }),
        "return_statement" => {
            let value = w.visit_as(node.first_child(), w.value());
            w.returns(value);
        }
        "block" | "for_statement" | "catch_clause" | "try_with_resources_statement" => {
            w.scoped(|w| w.visit_children(node));
        }
        "labeled_statement" => {
            w.visit_all(node.children().skip(1));
        }
        "break_statement" | "continue_statement" | "module_declaration" => {}
        _ => {
            w.visit_children(node);
        }
    }
}

fn import<'a>(w: &mut Walker<'a>, node: Node<'a>) {
    let Some(path) = node.first_child() else { return };
    let is_member = node.has("static") && !node.has("asterisk");
    let target = w.qualified(path.text().split('.'), if is_member { Want::Value } else { Want::Type });
    if node.has("asterisk") {
        w.tie(Tie::Opens, target);
    } else {
        w.link(path.field("name").unwrap_or(path).text(), target, node.line(), true);
    }
    if node.has("static") {
        let class = if is_member { path.field("scope").unwrap_or(path) } else { path };
        let class = w.qualified(class.text().split('.'), Want::Type);
        w.counting_as(Usage::Import, |w| w.refer(class, node.line(), Want::Type));
    }
}

/// A variable declared with `var` has the type of its first value.
fn local<'a>(w: &mut Walker<'a>, variable: Node<'a>, declared: TermId) {
    let declared = types::with_dimensions(w, declared, variable);
    let given = w.visit_as(variable.field("value"), declared);
    let name = variable.field_text("name").unwrap_or_default();
    w.bind_typed(name, if declared == TermId::UNKNOWN { given } else { declared });
}

/// `x instanceof Cart cart`, and the patterns of a `case`.
fn pattern<'a>(w: &mut Walker<'a>, node: Node<'a>) -> TermId {
    w.visit(node.field("left"));
    let mut value = TermId::UNKNOWN;
    for part in node.children().skip(usize::from(node.field("left").is_some())) {
        if part.kind() == "identifier" {
            w.bind_typed(part.text(), value);
        } else {
            value = w.visit(part);
        }
    }
    w.builtin("boolean", &[])
}

fn field_access<'a>(w: &mut Walker<'a>, node: Node<'a>) -> TermId {
    let of = receiver(w, node);
    match node.field("field") {
        Some(this) if this.kind() == "this" => of,
        field => w.field(of, field),
    }
}

/// What stands before the dot. In `Shape.super.draw()`, the name is an interface or an outer class.
fn receiver<'a>(w: &mut Walker<'a>, node: Node<'a>) -> TermId {
    let of = w.visit(node.field("object"));
    let is_qualified = node.field("field").is_some_and(|field| field.kind() == "this")
        || node.children().skip(1).any(|child| child.kind() == "super");
    if is_qualified { w.instance(of, &[]) } else { of }
}

fn call<'a>(w: &mut Walker<'a>, node: Node<'a>) -> TermId {
    let (Some(name), arguments) = (node.field("name"), node.children_in("arguments")) else {
        return w.pass_through(node);
    };
    let want = Want::call_with(&arguments);
    let callee = if node.field("object").is_some() {
        let of = receiver(w, node);
        w.silent_member(of, name.text(), want)
    } else {
        // A variable never hides a method.
        w.outer_name(name.text(), want)
    };
    let type_arguments = w.each_with(node.children_in("type_arguments"), type_of);
    w.overloaded_call(callee, name.line(), &type_arguments, &arguments)
}

fn method_reference<'a>(w: &mut Walker<'a>, node: Node<'a>) -> TermId {
    if node.has("new") {
        return w.counting_as(Usage::Call, |w| w.visit_with(node.first_child(), type_name));
    }
    let of = w.visit(node.first_child());
    w.member(of, node.children().skip(1).last(), Want::Function)
}

fn creation<'a>(w: &mut Walker<'a>, node: Node<'a>) -> TermId {
    let (Some(written), arguments) = (node.field("type"), node.children_in("arguments")) else {
        return w.pass_through(node);
    };
    w.visit_all(node.children().take_while(|&outer| outer != written));
    let name = written.first_child().filter(|_| written.kind() == "generic_type").unwrap_or(written);
    let class = w.unrecorded(|w| w.visit_with(name, type_name));
    w.visit_with(name.first_child(), type_name);
    w.refer(class, name.line(), Want::Function);
    let type_arguments =
        w.each_with(written.child("type_arguments").into_iter().flat_map(Node::children), type_of);
    let class = w.apply(class, &type_arguments);
    let simple_name = name.children().last().unwrap_or(name).text();
    let constructor = w.silent_member(class, simple_name, Want::call_with(&arguments));
    let callee = w.first(&[constructor, class]);
    let made = w.call(callee, &arguments);
    // Only `new Box<>(item)` takes its type arguments from what it is given.
    let is_diamond = written.kind() == "generic_type" && type_arguments.is_empty();
    let plain = w.term(Term::Instance(class));
    let value = if is_diamond { w.first(&[made, plain]) } else { plain };
    node.child("class_body").map_or(value, |body| anonymous_class(w, body, value))
}

/// `this(…)` and `super(…)`.
fn constructor_call<'a>(w: &mut Walker<'a>, node: Node<'a>) {
    w.visit(node.field("object"));
    let instance = w.visit(node.field("constructor"));
    let class = w.term(Term::TypeOf(instance));
    w.refer(class, node.line(), Want::Function);
    w.call(class, &node.children_in("arguments"));
}

fn lambda<'a>(w: &mut Walker<'a>, node: Node<'a>) -> TermId {
    let expected = w.expected(node);
    w.lambda(|w| {
        let names = match node.field("parameters") {
            Some(list) if list.kind() == "formal_parameters" => {
                parameters(w, node);
                Vec::new()
            }
            Some(only) if only.kind() == "identifier" => vec![only],
            _ => node.children_in("parameters"),
        };
        for (index, name) in names.into_iter().enumerate() {
            let given = w.parameter_of(expected, index);
            w.bind_typed(name.text(), given);
        }
        let result = w.visit(node.field("body"));
        if node.field("body").is_some_and(|body| body.kind() != "block") {
            w.returns(result);
        }
    })
}

/// A bare name after `case` is a constant of the enum that is switched on, or else one in scope.
fn switch<'a>(w: &mut Walker<'a>, node: Node<'a>) -> TermId {
    let subject = w.visit(node.field("condition"));
    let mut results = Vec::new();
    for part in node.children_in("body").into_iter().flat_map(Node::children) {
        match part.kind() {
            "switch_label" => {
                for label in part.children() {
                    if label.kind() == "identifier" {
                        let in_scope = w.outer_name(label.text(), Want::Value);
                        let constant = w.silent_member(subject, label.text(), Want::Value);
                        w.refer(constant, label.line(), Want::Value);
                        w.refer(in_scope, label.line(), Want::Value);
                    } else {
                        w.visit(label);
                    }
                }
            }
            "expression_statement" => results.push(w.visit_children(part)),
            _ => {
                w.visit(part);
            }
        }
    }
    results.first().copied().unwrap_or(TermId::UNKNOWN)
}
