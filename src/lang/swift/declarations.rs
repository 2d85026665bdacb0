//! Swift, where public is all but `private` and `fileprivate`. An app marks nothing `public`, and
//! its files use each other's declarations all the same.

use super::references::{DIALECT, RULES};
use crate::lang::read::code::Code;
use crate::lang::read::comment::{SLASHES, Style};
use crate::lang::read::outline::{Item, Outline, members};
use crate::lang::read::syntax::{self, Descend, Node, Parent};
use crate::lang::{Import, Skip, SymbolKind};

pub const CODE: Code =
    Code { rules: &RULES, skeleton: None, comments: Style { doc_openers: &["///", "/**"], ..SLASHES }, read };

fn read(out: &mut Outline<'_>) -> Result<(), Skip> {
    let tree = syntax::parse(tree_sitter_swift::LANGUAGE, out.text.as_bytes())?;
    let root = Node::root(&tree, out.text);
    syntax::walk(root, |node, parent| declaration(out, node, parent));
    out.walk_bodies(root, &DIALECT);
    Ok(())
}

fn declaration<'a>(out: &mut Outline<'_>, node: Node<'a>, parent: Option<Parent<'a>>) -> Option<Descend<'a>> {
    let has = |word| node.child("modifiers").is_some_and(|all| all.children().any(|one| one.text() == word));
    let kind = match node.kind() {
        "import_declaration" => {
            let import = Import::module(node.child("identifier")?.text());
            out.import(node.line(), Import { reexport: has("@_exported"), ..import });
            return None;
        }
        "class_declaration" => match node.field_text("declaration_kind")? {
            "extension" => return members(node.field("body"), node.field_text("name")?, SymbolKind::Class),
            "struct" => SymbolKind::Struct,
            "enum" => SymbolKind::Enum,
            _ => SymbolKind::Class,
        },
        "protocol_declaration" => SymbolKind::Protocol,
        "function_declaration" | "protocol_function_declaration" | "init_declaration" => SymbolKind::Function,
        "typealias_declaration" | "associatedtype_declaration" => SymbolKind::Type,
        "property_declaration" if node.child("value_binding_pattern")?.text() == "var" => SymbolKind::Var,
        "property_declaration" | "enum_entry" => SymbolKind::Const,
        _ => return None,
    };
    let name = node.field_text("name")?.trim_matches('`');
    out.facts.is_entry |= has("@main") || has("@UIApplicationMain");
    if !name.starts_with(['(', '_']) {
        out.define(Item::new(node, name, kind).within(parent).public(!has("private") && !has("fileprivate")));
    }
    members(node.field("body").filter(|_| kind.is_type()), name, kind)
}
