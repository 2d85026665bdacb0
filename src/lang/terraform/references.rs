//! What Terraform's expressions refer to.
//!
//! Each prefix of an address, such as `var` or `aws_vpc`, is a partial type that all the files of a
//! directory add to. So `var.cidr` is an ordinary member, and a module's value is its `output` type.

use super::declarations::{Addressed, addressed, attributes, description, labels, source};
use crate::lang::read::syntax::Node;
use crate::lang::read::walker::{Dialect, Walker};
use crate::lang::semantics::{Role, Rules, Sharing, TermId, Want};
use crate::lang::{Import, ImportKind};

pub static RULES: Rules = Rules {
    family: "terraform",
    sharing: Sharing::Directory,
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
    library_language: "terraform",
};

pub static DIALECT: Dialect = Dialect { visit, contextual: &[] };

fn visit<'a>(w: &mut Walker<'a>, node: Node<'a>) -> TermId {
    match node.kind() {
        "config_file" => node
            .child("body")
            .into_iter()
            .flat_map(|body| body.children_of("block"))
            .for_each(|block| top_level(w, block)),
        "variable_expr" => address(w, node),
        _ => return w.pass_through(node),
    }
    TermId::UNKNOWN
}

fn top_level<'a>(w: &mut Walker<'a>, block: Node<'a>) {
    let mut value = TermId::UNKNOWN;
    match labels(block).as_slice() {
        ["module", _] => value = module_call(w, block),
        ["run", title] => w.list_test(block, title),
        _ => {}
    }
    for item in addressed(block) {
        declare(w, &item, value);
    }
    w.visit_children(block);
}

fn declare<'a>(w: &mut Walker<'a>, item: &Addressed<'a>, value: TermId) {
    let holder =
        w.declared(&item.prefix).unwrap_or_else(|| w.add_shape(&item.prefix, Role::Type, w.current()));
    w.shape(holder).is_partial = true;
    let shape = w.add_shape(item.name, Role::Variable, holder);
    w.shape(shape).value = value;
    w.list(shape, item.node, item.node, item.kind);
    if let Some(definition) = w.definition(shape) {
        definition.doc = description(item.node);
    }
}

/// Each argument is a use of the called module's variable. Returns its outputs.
fn module_call<'a>(w: &mut Walker<'a>, block: Node<'a>) -> TermId {
    const OWN: &[&str] = &["source", "version", "count", "for_each", "providers", "depends_on"];
    let Some(import) = source(block) else { return TermId::UNKNOWN };
    let module = w.module(import);
    let variables = w.silent_member(module, "var", Want::Type);
    for (name, _) in attributes(block).filter(|(name, _)| !OWN.contains(&name.text())) {
        w.member(variables, name, Want::Value);
    }
    w.silent_member(module, "output", Want::Type)
}

/// Records the address that starts at `root`. What follows it is an attribute, and no declaration.
fn address<'a>(w: &mut Walker<'a>, root: Node<'a>) {
    let steps = steps(root.text_after());
    let (prefix, names) = match (root.text(), steps.as_slice()) {
        ("data" | "ephemeral", [kind, name, ..]) => (format!("{}.{kind}", root.text()), vec![*name]),
        ("module", [name, output, ..]) => ("module".to_owned(), vec![*name, *output]),
        ("var" | "local" | "module" | "output", [name, ..]) => (root.text().to_owned(), vec![*name]),
        (kind, [name, ..]) if kind.contains('_') => (kind.to_owned(), vec![*name]),
        _ => return,
    };
    // The module is found as an import is, because for a test it is the directory above.
    let own = w.module(Import::new(ImportKind::File, "."));
    let mut term = w.silent_member(own, &prefix, Want::Type);
    for name in names {
        term = w.silent_member(term, name, Want::Value);
        w.refer(term, root.line(), Want::Value);
    }
}

/// The first two names of `.a[0].b`. They are read from the text, because next to an operator the
/// grammar parts them from what they follow.
fn steps(mut rest: &str) -> Vec<&str> {
    const MAX_INDEX_BYTES: usize = 200;
    let mut names = Vec::new();
    while names.len() < 2 {
        if let Some(after) = rest.strip_prefix('.') {
            let end = after.find(|c: char| !c.is_alphanumeric() && !"_-*".contains(c)).unwrap_or(after.len());
            names.extend(
                Some(&after[..end]).filter(|name| !name.starts_with(|c: char| c == '*' || c.is_numeric())),
            );
            rest = &after[end..];
        } else if rest.starts_with('[')
            && let Some(end) = rest.bytes().take(MAX_INDEX_BYTES).position(|byte| byte == b']')
        {
            rest = &rest[end + 1..];
        } else {
            break;
        }
    }
    names
}
