//! Zig, where public is what `pub` or `export` marks.

use super::references::{DIALECT, RULES};
use crate::lang::read::code::Code;
use crate::lang::read::comment::{self, SLASHES, Style};
use crate::lang::read::header;
use crate::lang::read::outline::{Item, Outline};
use crate::lang::read::syntax::{self, Node};
use crate::lang::{Import, ImportKind, Skip, SymbolKind};

const COMMENTS: Style = Style { block: None, doc_openers: &["///"], ..SLASHES };

pub const CODE: Code = Code { rules: &RULES, skeleton: None, comments: COMMENTS, read };

fn read(out: &mut Outline<'_>) -> Result<(), Skip> {
    let tree = syntax::parse(tree_sitter_zig::LANGUAGE, out.text.as_bytes())?;
    let root = Node::root(&tree, out.text);
    out.facts.doc = file_doc(out.text);
    let recovered = syntax::recovered(tree_sitter_zig::LANGUAGE, out.text, &tree);
    syntax::walk(Node::root(recovered.as_ref().unwrap_or(&tree), out.text), |node, _| {
        declaration(out, node);
        None
    });
    for node in root.around("@import").filter_map(Node::parent) {
        import_of(node).into_iter().for_each(|import| out.import_site(node.line(), import, Vec::new()));
    }
    out.walk_bodies(root, &DIALECT);
    Ok(())
}

fn file_doc(text: &str) -> Option<String> {
    let lines = text.lines().take_while(|line| line.is_empty() || line.starts_with("//"));
    let doc: Vec<&str> = lines.filter(|line| line.starts_with("//!")).collect();
    header::file_doc(&comment::strip_markers(&doc.join("\n"), &COMMENTS))
}

fn declaration(out: &mut Outline<'_>, node: Node<'_>) -> Option<()> {
    let public = is_public(node);
    match node.kind() {
        "test_declaration" => out.facts.has_tests = true,
        "using_namespace_declaration" => out.facts.imports.push(import_of(node.first_child()?)?),
        "function_declaration" => {
            let name = node.field_text("name")?;
            out.facts.is_entry |= public && name == "main";
            out.define(Item::new(node, name, SymbolKind::Function).public(public));
        }
        "variable_declaration" => {
            let start = initial_value(node).map(start_of_path);
            out.facts.imports.extend(start.and_then(import_of));
            let kind = if is_alias(node) { SymbolKind::Reexport } else { kind_of(node) };
            out.define(Item::new(node, node.child("identifier")?.text(), kind).public(public));
        }
        _ => {}
    }
    Some(())
}

pub fn is_public(node: Node<'_>) -> bool {
    node.has("pub") || node.has("export")
}

pub fn initial_value(variable: Node<'_>) -> Option<Node<'_>> {
    variable.children().last().filter(|_| variable.has("="))
}

pub fn kind_of(variable: Node<'_>) -> SymbolKind {
    match initial_value(variable).map(Node::kind) {
        Some("struct_declaration" | "union_declaration" | "opaque_declaration") => SymbolKind::Struct,
        Some("enum_declaration" | "error_set_declaration") => SymbolKind::Enum,
        _ if variable.has("var") => SymbolKind::Var,
        _ => SymbolKind::Const,
    }
}

/// Whether a constant only gives a local name to something from elsewhere: `const Cart = shop.Cart;`.
pub fn is_alias(variable: Node<'_>) -> bool {
    let Some(value) = initial_value(variable).filter(|_| variable.has("const")) else { return false };
    let keeps_name = value.field_text("member") == variable.child("identifier").map(Node::text);
    let start = start_of_path(value);
    import_of(start).is_some() || value.text() == "@This()" || keeps_name && start.kind() == "identifier"
}

fn start_of_path(value: Node<'_>) -> Node<'_> {
    let object = |node: &Node<'_>| node.kind() == "field_expression";
    std::iter::successors(Some(value), |node| node.field("object").filter(|_| object(node)))
        .last()
        .unwrap_or(value)
}

pub fn import_of(node: Node<'_>) -> Option<Import> {
    node.child("builtin_identifier").filter(|name| name.text() == "@import")?;
    let spec = node.child("arguments")?.child("string")?.unquoted();
    let is_path = spec.ends_with(".zig") || spec.ends_with(".zon");
    Some(Import::new(if is_path { ImportKind::File } else { ImportKind::Module }, spec))
}
