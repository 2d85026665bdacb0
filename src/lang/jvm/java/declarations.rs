//! Java, where public is a top-level type marked `public`.

use super::references::{DIALECT, RULES};
use crate::lang::jvm::frameworks;
use crate::lang::read::code::{Code, JAVADOC};
use crate::lang::read::comment;
use crate::lang::read::header;
use crate::lang::read::outline::{Item, Outline, members};
use crate::lang::read::syntax::{self, Descend, Node, Parent};
use crate::lang::{Import, Skip, SymbolKind};

pub const CODE: Code = Code { rules: &RULES, skeleton: None, comments: JAVADOC, read };

fn read(out: &mut Outline<'_>) -> Result<(), Skip> {
    let tree = syntax::parse(tree_sitter_java::LANGUAGE, out.text.as_bytes())?;
    let root = Node::root(&tree, out.text);
    syntax::walk(root, |node, parent| declaration(out, node, parent));
    out.walk_bodies(root, &DIALECT);
    out.read_surface(root, &frameworks::JAVA);
    Ok(())
}

fn declaration<'a>(out: &mut Outline<'_>, node: Node<'a>, parent: Option<Parent<'a>>) -> Option<Descend<'a>> {
    let has = |modifier| node.child("modifiers").is_some_and(|modifiers| modifiers.has(modifier));
    let implied = parent.is_some_and(|parent| parent.kind == SymbolKind::Interface) && !has("private");
    let public = has("public") || implied || node.kind() == "enum_constant";
    let kind = match node.kind() {
        "package_declaration" => {
            out.facts.package = node.children().last().map(|name| name.text().to_owned());
            // This is how `package-info.java` documents its package.
            out.facts.doc =
                comment::above(out.text, node.start(), &JAVADOC).and_then(|doc| header::file_doc(&doc));
            return None;
        }
        "import_declaration" => {
            let import = Import::module(node.first_child()?.text());
            out.import(node.line(), if node.has("asterisk") { import.taking("*", None) } else { import });
            return None;
        }
        "field_declaration" | "constant_declaration" if parent.is_some() => {
            let kind =
                if implied || has("static") && has("final") { SymbolKind::Const } else { SymbolKind::Var };
            for name in node.children_of("variable_declarator").filter_map(|field| field.field_text("name")) {
                out.define(Item::new(node, name, kind).within(parent).public(public));
            }
            return None;
        }
        "enum_body_declarations" => return Some(Descend::Through(node)),
        "class_declaration" | "record_declaration" => SymbolKind::Class,
        "interface_declaration" | "annotation_type_declaration" => SymbolKind::Interface,
        "enum_declaration" => SymbolKind::Enum,
        "enum_constant" => SymbolKind::Const,
        "method_declaration" | "constructor_declaration" | "annotation_type_element_declaration"
            if parent.is_some() =>
        {
            SymbolKind::Function
        }
        _ => return None,
    };
    let name = node.field_text("name")?;
    out.facts.is_entry |= name == "main" && has("static");
    if parent.is_none() && out.facts.help.is_none() {
        out.facts.help = picocli_help(node);
    }
    // A file whose one type is package-private, as Spring's controllers are, is still about that type.
    if parent.is_none() && !public && out.facts.doc.is_none() && is_only_type(node) {
        out.facts.doc =
            comment::above(out.text, node.start(), &JAVADOC).and_then(|doc| header::file_doc(&doc));
    }
    out.define(Item::new(node, name, kind).within(parent).public(public));
    members(node.field("body").filter(|_| kind.is_type()), name, kind)
}

fn is_only_type(node: Node<'_>) -> bool {
    let is_type = |sibling: &Node<'_>| sibling.field("body").is_some();
    node.parent().is_some_and(|file| file.children().filter(is_type).nth(1).is_none())
}

/// `@Command(description = "…")`.
fn picocli_help(class: Node<'_>) -> Option<String> {
    let is_command = |annotation: &Node<'_>| {
        matches!(annotation.field_text("name"), Some("Command" | "CommandLine.Command"))
    };
    let mut pairs = class.child("modifiers")?.children().find(is_command)?.field("arguments")?.children();
    let value = pairs.find(|pair| pair.field_text("key") == Some("description"))?.field("value")?;
    (value.kind() == "string_literal").then(|| crate::lang::read::code::help(value.unquoted()))?
}
