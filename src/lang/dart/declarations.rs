//! Dart, where public is any name without a leading underscore.

use super::references::{DIALECT, RULES};
use crate::lang::read::code::Code;
use crate::lang::read::comment::{self, SLASHES, Style};
use crate::lang::read::header;
use crate::lang::read::outline::{Item, Outline};
use crate::lang::read::syntax::{self, Node};
use crate::lang::{Import, ImportKind, Skip, SymbolKind};

const COMMENTS: Style = Style { doc_openers: &["///", "/**"], ..SLASHES };

pub const CODE: Code = Code { rules: &RULES, skeleton: None, comments: COMMENTS, read };

fn read(out: &mut Outline<'_>) -> Result<(), Skip> {
    let tree = syntax::parse(tree_sitter_dart::LANGUAGE, out.text.as_bytes())?;
    let root = Node::root(&tree, out.text);
    let recovered = syntax::recovered(tree_sitter_dart::LANGUAGE, out.text, &tree);
    syntax::walk(Node::root(recovered.as_ref().unwrap_or(&tree), out.text), |node, _| {
        declaration(out, node);
        None
    });
    out.walk_bodies(root, &DIALECT);
    Ok(())
}

fn declaration(out: &mut Outline<'_>, node: Node<'_>) -> Option<()> {
    if let Some((import, _)) = directive(node) {
        out.import(node.line(), import);
        return None;
    }
    let (names, kind) = match node.kind() {
        "library_name" => {
            out.facts.doc = header::file_doc(&comment::above(out.text, node.start(), &COMMENTS)?);
            return None;
        }
        "top_level_variable_declaration" => {
            (declarators(node).iter().filter_map(|one| one.field("name")).collect(), variable_kind(node))
        }
        "type_alias" => (vec![node.child("type_identifier")?], SymbolKind::Type),
        _ => match type_kind(node) {
            Some(kind) => (vec![type_name(node)?], kind),
            None => (vec![signature_of(node)?.field("name")?], SymbolKind::Function),
        },
    };
    for name in names.into_iter().map(Node::text) {
        out.facts.is_entry |= name == "main" && kind == SymbolKind::Function;
        out.define(Item::new(node, name, kind).public(!name.starts_with('_')));
    }
    Some(())
}

pub fn type_kind(node: Node<'_>) -> Option<SymbolKind> {
    match node.kind() {
        "class_declaration" if node.has("interface") => Some(SymbolKind::Interface),
        "class_declaration" | "extension_type_declaration" => Some(SymbolKind::Class),
        "mixin_declaration" => Some(SymbolKind::Trait),
        "enum_declaration" => Some(SymbolKind::Enum),
        "extension_declaration" => Some(SymbolKind::Object),
        _ => None,
    }
}

pub fn type_name(node: Node<'_>) -> Option<Node<'_>> {
    let name = node.field("name").or_else(|| node.child("mixin_application_class"))?;
    name.child("identifier").or(Some(name))
}

pub fn variable_kind(node: Node<'_>) -> SymbolKind {
    if node.has("const") { SymbolKind::Const } else { SymbolKind::Var }
}

/// The parts of a declaration of variables that each have a `name`, and perhaps a `value`.
pub fn declarators(node: Node<'_>) -> Vec<Node<'_>> {
    let listed = node.children().filter(|list| list.kind().ends_with("_list")).flat_map(Node::children);
    let all = std::iter::once(node).chain(node.children_of("initialized_identifier")).chain(listed);
    all.filter(|one| one.field("name").is_some()).collect()
}

/// The head of a function, an accessor, an operator or a constructor.
pub fn signature_of(node: Node<'_>) -> Option<Node<'_>> {
    let inner = std::iter::successors(Some(node), |outer| {
        outer.children().find(|child| child.kind().ends_with("_signature"))
    });
    inner.skip(1).last()
}

/// An import, an export or a part, and the node that holds its prefix and its `show` list.
pub fn directive(node: Node<'_>) -> Option<(Import, Node<'_>)> {
    let (details, reexport) = match node.kind() {
        "import_or_export" => match node.child("library_export") {
            Some(export) => (export, true),
            None => (node.first_child()?.child("import_specification")?, false),
        },
        "part_directive" => (node, true),
        "part_of_directive" => (node, false),
        _ => return None,
    };
    let spec = details.child("configurable_uri").unwrap_or(details).child("uri")?.unquoted();
    let kind = if spec.contains(':') { ImportKind::Module } else { ImportKind::File };
    Some((Import { reexport, ..Import::new(kind, spec) }, details))
}
