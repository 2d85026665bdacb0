//! C#, where public is a type marked `public`, in any namespace.

use super::frameworks::FRAMEWORKS;
use super::references::{DIALECT, RULES};
use crate::lang::read::code::Code;
use crate::lang::read::comment::{SLASHES, Style};
use crate::lang::read::outline::{Item, Outline, members};
use crate::lang::read::syntax::{self, Descend, Node, Parent};
use crate::lang::{Import, Skip, SymbolKind};

pub const CODE: Code =
    Code { rules: &RULES, skeleton: None, comments: Style { doc_openers: &["///", "/**"], ..SLASHES }, read };

fn read(out: &mut Outline<'_>) -> Result<(), Skip> {
    let tree = syntax::parse(tree_sitter_c_sharp::LANGUAGE, out.text.as_bytes())?;
    let root = Node::root(&tree, out.text);
    syntax::walk(root, |node, parent| declaration(out, node, parent));
    out.walk_bodies(root, &DIALECT);
    out.read_surface(root, &FRAMEWORKS);
    Ok(())
}

fn declaration<'a>(out: &mut Outline<'_>, node: Node<'a>, parent: Option<Parent<'a>>) -> Option<Descend<'a>> {
    let has = |word| node.children_of("modifier").any(|modifier| modifier.text() == word);
    let implied =
        parent.is_some_and(|parent| matches!(parent.kind, SymbolKind::Interface | SymbolKind::Enum));
    let public = has("public") || implied;
    let kind = match node.kind() {
        "namespace_declaration" | "file_scoped_namespace_declaration" => {
            out.facts.package.get_or_insert(node.field_text("name")?.to_owned());
            return Some(Descend::Through(node.field("body").unwrap_or(node)));
        }
        "preproc_if" | "preproc_elif" | "preproc_else" => return Some(Descend::Through(node)),
        "using_directive" => {
            let target = node.children().last()?.text();
            out.import(node.line(), Import::module(target).taking("", node.field_text("name")));
            return None;
        }
        "global_statement" => {
            // After a syntax error, a stray member looks like a top-level statement.
            out.facts.is_entry |= !node.is_near_error();
            return None;
        }
        "field_declaration" | "event_field_declaration" if parent.is_some() => {
            let kind = if has("const") { SymbolKind::Const } else { SymbolKind::Var };
            for field in node.child("variable_declaration")?.children_of("variable_declarator") {
                out.define(Item::new(node, field.field_text("name")?, kind).within(parent).public(public));
            }
            return None;
        }
        "class_declaration" | "record_declaration" => SymbolKind::Class,
        "struct_declaration" => SymbolKind::Struct,
        "interface_declaration" => SymbolKind::Interface,
        "enum_declaration" => SymbolKind::Enum,
        "delegate_declaration" => SymbolKind::Type,
        _ if parent.is_none() => return None,
        "method_declaration" | "constructor_declaration" => SymbolKind::Function,
        "property_declaration" | "event_declaration" => SymbolKind::Var,
        "enum_member_declaration" => SymbolKind::Const,
        _ => return None,
    };
    let name = node.field_text("name")?;
    out.facts.is_entry |= name == "Main" && has("static");
    out.define(Item::new(node, name, kind).within(parent).public(public));
    members(node.field("body").filter(|_| kind.is_type()), name, kind)
}
