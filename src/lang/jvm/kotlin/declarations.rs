//! Kotlin, where everything is public unless it is `private` or `internal`.

use super::references::{DIALECT, RULES};
use crate::lang::jvm::frameworks;
use crate::lang::read::code::{Code, JAVADOC};
use crate::lang::read::outline::{Item, Outline, members};
use crate::lang::read::syntax::{self, Descend, Node, Parent};
use crate::lang::{Import, Skip, SymbolKind};

pub const CODE: Code = Code { rules: &RULES, skeleton: None, comments: JAVADOC, read };

fn read(out: &mut Outline<'_>) -> Result<(), Skip> {
    let tree = parse(out.text)?;
    let root = Node::root(&tree, out.text);
    syntax::walk(root, |node, parent| declaration(out, node, parent));
    out.walk_bodies(root, &DIALECT);
    out.read_surface(root, &frameworks::KOTLIN);
    Ok(())
}

/// The grammar wants a line end or `;` after a class's last member, so it trips over
/// `class Cell { fun pad() = 1 }`. A file with errors is tried again with the semicolons put in.
fn parse(text: &str) -> Result<tree_sitter::Tree, Skip> {
    let tree = syntax::parse(tree_sitter_kotlin_ng::LANGUAGE, text.as_bytes())?;
    if !tree.root_node().has_error() {
        return Ok(tree);
    }
    let mut bytes = text.as_bytes().to_vec();
    for (at, _) in text.match_indices(" }") {
        if at > 0 && !b" \t\r\n{;,>".contains(&bytes[at - 1]) {
            bytes[at] = b';';
        }
    }
    // Nor does it know `$$"…"`, in which a single `$` is plain text.
    for line in bytes.split_mut(|&byte| byte == b'\n') {
        let start = memchr::memmem::find(line, b"$$\"").unwrap_or(line.len());
        line[start..].iter_mut().filter(|byte| **byte == b'$').for_each(|byte| *byte = b' ');
    }
    let mended = syntax::parse(tree_sitter_kotlin_ng::LANGUAGE, &bytes).ok();
    Ok(mended.filter(|mended| !mended.root_node().has_error()).unwrap_or(tree))
}

fn declaration<'a>(out: &mut Outline<'_>, node: Node<'a>, parent: Option<Parent<'a>>) -> Option<Descend<'a>> {
    let has = |word| node.child("modifiers").is_some_and(|all| all.children().any(|one| one.text() == word));
    let (name, kind) = match node.kind() {
        "package_header" => {
            out.facts.package = node.first_child().map(|name| name.text().to_owned());
            return None;
        }
        "import" => {
            let import = Import::module(node.first_child()?.text());
            let name = if node.has("*") { "*" } else { "" };
            out.import(node.line(), import.taking(name, node.children().nth(1).map(Node::text)));
            return None;
        }
        "companion_object" => return node.child("class_body").map(Descend::Through),
        "class_declaration" if node.has("interface") => (node.field("name"), SymbolKind::Interface),
        "class_declaration" if has("enum") => (node.field("name"), SymbolKind::Enum),
        "class_declaration" => (node.field("name"), SymbolKind::Class),
        "object_declaration" => (node.field("name"), SymbolKind::Object),
        "function_declaration" => (node.field("name"), SymbolKind::Function),
        "type_alias" => (node.field("type"), SymbolKind::Type),
        "enum_entry" => (node.child("identifier"), SymbolKind::Const),
        "property_declaration" => {
            let kind = if node.has("val") { SymbolKind::Const } else { SymbolKind::Var };
            (node.child("variable_declaration")?.child("identifier"), kind)
        }
        _ => return None,
    };
    let name = name?.text().trim_matches('`');
    out.facts.is_entry |= name == "main" && kind == SymbolKind::Function && parent.is_none();
    out.define(Item::new(node, name, kind).within(parent).public(!has("private") && !has("internal")));
    members(node.child("class_body").or_else(|| node.child("enum_class_body")), name, kind)
}
