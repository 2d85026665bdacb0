//! What Scala code means. Implicits and type parameters are not followed.

use super::declarations::imports;
use crate::lang::SymbolKind;
use crate::lang::read::syntax::Node;
use crate::lang::read::walker::{Dialect, Walker};
use crate::lang::semantics::{Role, Rules, Sharing, TermId, Tie, Want};

pub static RULES: Rules = Rules {
    family: "jvm",
    sharing: Sharing::Package,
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
    library: "",
    library_language: "",
};

pub static DIALECT: Dialect = Dialect { visit, contextual: &[] };

fn visit<'a>(w: &mut Walker<'a>, node: Node<'a>) -> TermId {
    match node.kind() {
        "identifier" | "field_expression" | "generic_function" | "stable_identifier" => {
            path(w, node, Want::Value)
        }
        "call_expression" => {
            let callee =
                w.visit_with(node.field("function"), |w, function| path(w, function, Want::Function));
            w.visit(node.field("arguments"));
            w.result_of(callee, &[])
        }
        "infix_expression" => {
            let of = w.visit(node.field("left"));
            let callee = w.member(of, node.field("operator"), Want::Function);
            w.call(callee, &node.fields("right"))
        }
        "type_identifier" | "stable_type_identifier" => {
            let of = w.visit(node.first_child());
            let named = match node.children().last() {
                Some(name) => w.member(of, name, Want::Type),
                None => w.name(node, Want::Type),
            };
            w.instance(named, &[])
        }
        "instance_expression" if node.has("template_body") => {
            let shape = w.anonymous(Role::Type);
            w.inside(shape, |w| class_body(w, node, Some(node)));
            w.instance_of(shape)
        }
        "generic_type" | "instance_expression" => {
            w.visit_all(node.children()).first().copied().unwrap_or(TermId::UNKNOWN)
        }
        "string" => w.builtin("String", &[]),
        "block" | "indented_block" | "parenthesized_expression" => w.scoped(|w| w.visit_children(node)),
        "lambda_expression" | "case_clause" => w.lambda(|w| {
            let target = node.field("parameters").or_else(|| node.field("pattern"));
            bind_pattern(w, target);
            w.visit_all(node.children().filter(|&child| Some(child) != target));
        }),
        "for_expression" => w.scoped(|w| w.pass_through(node)),
        _ => {
            declaration(w, node);
            TermId::UNKNOWN
        }
    }
}

fn declaration<'a>(w: &mut Walker<'a>, node: Node<'a>) {
    let name =
        node.field("name").or_else(|| node.field("pattern").filter(|name| name.kind() == "identifier"));
    match (node.kind(), name) {
        ("package_clause", Some(name)) => {
            w.enter_namespace(name.text());
            w.visit(node.field("body"));
        }
        ("import_declaration", _) => import(w, node),
        ("package_object", Some(name)) => {
            let shape = w.add_shape(name.text(), Role::Namespace, w.current());
            w.inside(shape, |w| w.visit(node.field("body")));
        }
        (
            "class_definition" | "trait_definition" | "object_definition" | "enum_definition"
            | "full_enum_case" | "simple_enum_case",
            Some(name),
        ) => {
            let companion = w.declared(name.text());
            let shape = w.declare(node, name, if node.has("trait") { Role::Interface } else { Role::Type });
            // Code names a class and its companion object alike, and lookups find the first.
            if let Some(first) = companion {
                let second = w.instance_of(shape);
                w.shape(first).ties.push((Tie::Forwards, second));
            }
            w.inside(shape, |w| class_body(w, node, node.field("extend")));
        }
        ("function_definition" | "function_declaration", Some(name)) => {
            // A method with no parameter list is used as a value is.
            let role = if node.has("parameters") { Role::Function } else { Role::Variable };
            let shape = w.declare(node, name, role);
            w.shape(shape).value = w.unnamed_body(|w| {
                node.children_of("parameters").for_each(|list| bind_pattern(w, Some(list)));
                let declared = w.visit(node.field("return_type"));
                w.set_value(declared);
                let result = w.visit(node.field("body"));
                w.returns(result);
            });
        }
        ("val_definition" | "var_definition" | "val_declaration" | "var_declaration", Some(name)) => {
            let (declared, given) = (w.visit(node.field("type")), w.visit(node.field("value")));
            w.variable(node, name, declared, given);
        }
        ("val_definition" | "var_definition" | "enumerator", None) => {
            w.visit_all(node.children().skip(1));
            bind_pattern(w, node.first_child());
        }
        ("type_definition", Some(name)) => {
            let shape = w.declare(node, name, Role::Alias);
            w.shape(shape).value = w.visit(node.field("type"));
        }
        ("extension_definition", _) => {
            let shape = w.extension(TermId::UNKNOWN);
            w.inside(shape, |w| {
                let list = node.child("parameters");
                bind_pattern(w, list);
                let receiver = list.and_then(|list| w.local(list.first_child()?.field_text("name")?));
                w.set_value(receiver.unwrap_or(TermId::UNKNOWN));
                w.visit_all(node.fields("body"));
            });
        }
        _ => {
            w.visit_children(node);
        }
    }
}

fn path<'a>(w: &mut Walker<'a>, node: Node<'a>, want: Want) -> TermId {
    match (node.kind(), node.text()) {
        (_, "this") => w.this(),
        (_, "super") => w.superclass(),
        ("identifier", _) => w.name(node, want),
        ("field_expression" | "stable_identifier", _) => {
            let of = w.visit(node.first_child());
            w.member(of, node.children().last(), want)
        }
        ("generic_function", _) => {
            w.visit(node.field("type_arguments"));
            w.visit_with(node.field("function"), |w, function| path(w, function, want))
        }
        _ => w.visit(node),
    }
}

fn import<'a>(w: &mut Walker<'a>, node: Node<'a>) {
    for import in imports(node) {
        let (package, own) = import.spec.rsplit_once('.').unwrap_or(("", &import.spec));
        let mut taken: Vec<_> =
            import.names.iter().map(|taken| (taken.name.as_str(), taken.alias.as_deref())).collect();
        taken.extend(taken.is_empty().then_some(("", None)));
        for (name, alias) in taken {
            let (path, name) = if name.is_empty() { (package, own) } else { (import.spec.as_str(), name) };
            // A path may start at an object that is in scope, as in `import Cart._`.
            let of = if path.starts_with(char::is_uppercase) && !path.contains('.') {
                w.outer_name(path, Want::Type)
            } else {
                w.qualified(path.split('.'), Want::Type)
            };
            let bound = alias.unwrap_or(name);
            if name == "*" {
                w.tie(Tie::Opens, of);
            } else if let Some(at) = node.text().rfind(bound) {
                let target = w.silent_member(of, name, Want::Value);
                w.link(&node.text()[at..at + bound.len()], target, node.line(), true);
            }
        }
    }
}

fn class_body<'a>(w: &mut Walker<'a>, node: Node<'a>, bases: Option<Node<'a>>) {
    for parameter in node.children_of("class_parameters").flat_map(Node::children) {
        let (declared, given) = (w.visit(parameter.field("type")), w.visit(parameter.field("default_value")));
        if let Some(name) = parameter.field("name")
            && let Some(field) = w.variable(parameter, name, declared, given)
        {
            w.list(field, parameter, name, SymbolKind::Const);
        }
    }
    for base in bases.into_iter().flat_map(Node::children).filter(|base| base.kind() != "template_body") {
        let base = w.visit(base);
        w.tie(Tie::Inherits, base);
    }
    w.visit(node.field("body").or_else(|| node.child("template_body")));
}

/// Declares the variables of a pattern or a list of parameters.
fn bind_pattern<'a>(w: &mut Walker<'a>, pattern: Option<Node<'a>>) {
    w.visit_with(pattern, |w, pattern| {
        match pattern.kind() {
            "identifier" if pattern.text().starts_with(char::is_lowercase) => {
                w.bind(pattern.text(), TermId::UNKNOWN)
            }
            "parameter" | "binding" | "typed_pattern" => {
                let declared = w.visit(pattern.field("type"));
                w.visit(pattern.field("default_value"));
                w.bind(
                    pattern.field("name").or_else(|| pattern.first_child()).map_or("", Node::text),
                    declared,
                );
            }
            kind if kind.ends_with("_pattern") || matches!(kind, "parameters" | "bindings") => {
                pattern.children().for_each(|part| bind_pattern(w, Some(part)));
            }
            _ => return w.visit(pattern),
        }
        TermId::UNKNOWN
    });
}
