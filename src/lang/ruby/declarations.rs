//! Ruby, where public is every top-level class, module, method and constant. A module or class that
//! only wraps others is a namespace, and what it holds counts as top-level.

use super::frameworks::FRAMEWORKS;
use super::references::{DIALECT, RULES};
use crate::lang::read::code::Code;
use crate::lang::read::comment::{HASH, Style};
use crate::lang::read::outline::{Item, Outline, members};
use crate::lang::read::syntax::{self, Descend, Node, Parent};
use crate::lang::{Import, ImportKind, Skip, SymbolKind};

pub const CODE: Code =
    Code { rules: &RULES, skeleton: None, comments: Style { block: Some(("=begin", "=end")), ..HASH }, read };

fn read(out: &mut Outline<'_>) -> Result<(), Skip> {
    let tree = syntax::parse(tree_sitter_ruby::LANGUAGE, out.text.as_bytes())?;
    let root = Node::root(&tree, out.text);
    let mut private_until = 0;
    syntax::walk(root, |node, parent| {
        if node.text() == "private" || node.text() == "public" {
            let section_end = node.parent().filter(|_| node.text() == "private");
            private_until = section_end.map_or(0, Node::end_line);
        }
        statement(out, node, parent, parent.is_none() || node.line() > private_until)
    });
    let names = ["require", "require_relative", "autoload"].into_iter().flat_map(|name| root.around(name));
    for call in names.filter(|name| name.kind() == "identifier").filter_map(Node::parent) {
        require(call).into_iter().for_each(|import| out.import_site(call.line(), import, Vec::new()));
    }
    out.walk_bodies(root, &DIALECT);
    out.read_surface(root, &FRAMEWORKS);
    Ok(())
}

fn statement<'a>(
    out: &mut Outline<'_>,
    node: Node<'a>,
    parent: Option<Parent<'a>>,
    public: bool,
) -> Option<Descend<'a>> {
    let (name, kind) = match node.kind() {
        "class" => (node.field("name")?, SymbolKind::Class),
        "module" => (node.field("name")?, SymbolKind::Module),
        "method" | "singleton_method" => (node.field("name")?, SymbolKind::Function),
        "assignment" => (node.field("left").filter(|left| left.kind() == "constant")?, SymbolKind::Const),
        "singleton_class" => return node.field("body").filter(|_| parent.is_some()).map(Descend::Through),
        "if" | "if_modifier" if node.field_text("condition")?.contains("__FILE__") => {
            out.facts.is_entry = true;
            return None;
        }
        "if" | "unless" | "then" | "else" | "elsif" | "begin" | "rescue" => {
            return Some(Descend::Through(node));
        }
        _ => {
            out.facts.imports.extend(require(node).filter(|_| parent.is_none()));
            return None;
        }
    };
    let (path, body) = (name.text(), node.field("body").filter(|_| kind.is_type()));
    if let Some(body) = body.filter(|&body| parent.is_none() && is_namespace(node, body)) {
        let outer = out.facts.package.take().filter(|outer| outer.len() < 200 && !node.starts_line());
        out.facts.package = Some(outer.map_or_else(|| path.to_owned(), |outer| format!("{outer}::{path}")));
        if !body.children().all(is_type) {
            out.define(Item::new(node, path, kind));
        }
        return Some(Descend::Through(body));
    }
    let name = path.rsplit("::").next()?;
    out.define(Item::new(node, name, kind).within(parent).public(public));
    members(body, name, kind)
}

fn is_type(node: Node<'_>) -> bool {
    matches!(node.kind(), "class" | "module")
}

/// An outermost module may have methods of its own and still be a namespace.
fn is_namespace(node: Node<'_>, body: Node<'_>) -> bool {
    let is_outermost_module = node.kind() == "module" && node.starts_line();
    let is_method = |child: Node<'_>| child.kind().ends_with("method") || child.kind() == "singleton_class";
    body.children().any(is_type)
        && match node.kind() {
            "module" => is_outermost_module || !body.children().any(is_method),
            _ => body.children().all(is_type),
        }
}

fn require(call: Node<'_>) -> Option<Import> {
    let kind = match call.field_text("method").filter(|_| call.field("receiver").is_none())? {
        "require" | "autoload" => ImportKind::Module,
        "require_relative" => ImportKind::File,
        _ => return None,
    };
    let path = call.field("arguments")?.children().last()?;
    (path.kind() == "string" && !path.has("interpolation")).then(|| Import::new(kind, path.unquoted()))
}
