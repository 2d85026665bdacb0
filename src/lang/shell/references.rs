//! What a shell script means: its functions and variables, and those of the files that it sources.

use super::declarations::source;
use crate::lang::read::syntax::Node;
use crate::lang::read::walker::{Dialect, Walker};
use crate::lang::semantics::{Role, Rules, Sharing, TermId, Tie, Want};

pub static RULES: Rules = Rules {
    family: "shell",
    sharing: Sharing::Includes,
    has_implicit_this: false,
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
    match (node.kind(), node.field("name")) {
        ("function_definition", Some(name)) => {
            let shape = w.declare(node, name, Role::Function);
            w.inside(shape, |w| w.visit(node.field("body")));
        }
        ("declaration_command", _) if w.is_in_body() && !node.has("export") => {
            for variable in node.children() {
                w.visit(variable.field("value"));
                w.bind(variable.field("name").unwrap_or(variable).text(), TermId::UNKNOWN);
            }
        }
        ("variable_assignment", Some(name)) if !w.is_in_body() => {
            w.visit(node.field("value"));
            w.declare(node, name, Role::Variable);
        }
        ("variable_name", _) => {
            w.name(node, Want::Value);
        }
        ("command", Some(name)) => {
            if let Some(import) = source(node) {
                let file = w.module(import);
                w.tie(Tie::PassesOn, file);
            }
            // `trap` is given the function to run.
            let command = node.field("argument").filter(|_| name.text() == "trap").unwrap_or(name);
            let function = w.outer_name(command.text().trim_matches(['"', '\'']), Want::Function);
            w.refer(function, command.line(), Want::Function);
            w.visit_children(node);
        }
        _ => {
            w.visit_children(node);
        }
    }
    TermId::UNKNOWN
}
