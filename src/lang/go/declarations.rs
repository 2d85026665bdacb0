//! Go, where public is a capital first letter.

use super::frameworks::FRAMEWORKS;
use super::references::{DIALECT, RULES};
use crate::lang::read::code::{Code, help};
use crate::lang::read::comment::{self, SLASHES};
use crate::lang::read::header;
use crate::lang::read::outline::{Item, Outline, members};
use crate::lang::read::syntax::{self, Descend, Node, Parent};
use crate::lang::{Import, Skip, SymbolKind};

pub const CODE: Code = Code { rules: &RULES, skeleton: None, comments: SLASHES, read };

fn read(out: &mut Outline<'_>) -> Result<(), Skip> {
    let tree = syntax::parse(tree_sitter_go::LANGUAGE, out.text.as_bytes())?;
    let root = Node::root(&tree, out.text);
    syntax::walk(root, |node, parent| declaration(out, node, parent));
    out.facts.runs_generator = root.around("go:generate").any(|comment| {
        comment.text().starts_with("//go:generate ") && root.path_to(comment).nth(1).is_none()
    });
    let mut header = out.text.lines().take_while(|line| !line.starts_with("package "));
    out.facts.build_constraint =
        header.find_map(|line| Some(line.strip_prefix("//go:build ")?.trim().to_owned()));
    out.facts.help = command_help(root, "Short").or_else(|| command_help(root, "Usage"));
    out.walk_bodies(root, &DIALECT);
    out.read_surface(root, &FRAMEWORKS);
    Ok(())
}

fn declaration<'a>(out: &mut Outline<'_>, node: Node<'a>, parent: Option<Parent<'a>>) -> Option<Descend<'a>> {
    match node.kind() {
        "package_clause" => {
            out.facts.package = node.first_child().map(|name| name.text().to_owned());
            out.facts.doc =
                comment::above(out.text, node.start(), &SLASHES).and_then(|doc| header::file_doc(&doc));
        }
        "import_declaration" | "import_spec_list" | "var_spec_list" => return Some(Descend::Through(node)),
        "type_declaration" | "const_declaration" | "var_declaration" => return Some(Descend::Through(node)),
        "import_spec" => {
            let import = Import::module(node.field("path")?.unquoted());
            out.import(node.line(), import.taking("", node.field_text("name")));
        }
        "function_declaration" | "method_elem" => {
            let name = node.field_text("name")?;
            out.facts.is_entry |= name == "main" && out.facts.package.as_deref() == Some("main");
            out.facts.has_tests |=
                name.starts_with("Test") && node.field_text("parameters")?.ends_with("*testing.T)");
            out.define(item(node, name, SymbolKind::Function).within(parent));
        }
        "method_declaration" => {
            let receiver = node.field("receiver")?.first_child()?.field_text("type")?;
            let parent = Parent {
                name: receiver.trim_start_matches('*').split('[').next()?,
                kind: SymbolKind::Struct,
            };
            out.define(item(node, node.field_text("name")?, SymbolKind::Function).within(Some(parent)));
        }
        "type_spec" | "type_alias" => {
            let (name, shape) = (node.field_text("name")?, node.field("type")?);
            let kind = match shape.kind() {
                "struct_type" => SymbolKind::Struct,
                "interface_type" => SymbolKind::Interface,
                _ => SymbolKind::Type,
            };
            out.define(spec(out.text, node, name, kind));
            return members(Some(shape).filter(|_| kind == SymbolKind::Interface), name, kind);
        }
        "const_spec" | "var_spec" => {
            let kind = if node.kind() == "const_spec" { SymbolKind::Const } else { SymbolKind::Var };
            for name in node.fields("name").into_iter().filter(|name| !matches!(name.text(), "_" | ",")) {
                out.define(spec(out.text, node, name.text(), kind));
            }
        }
        _ => {}
    }
    None
}

fn item(node: Node<'_>, name: &str, kind: SymbolKind) -> Item {
    Item::new(node, name, kind).public(name.starts_with(char::is_uppercase))
}

/// Outside a group, a specification's comment stands above the keyword that leads it.
fn spec(text: &str, node: Node<'_>, name: &str, kind: SymbolKind) -> Item {
    let before = text.get(..node.start()).unwrap_or_default();
    let start = ["type ", "const ", "var "].iter().find_map(|keyword| before.strip_suffix(keyword));
    Item { start: start.unwrap_or(before).len(), ..item(node, name, kind) }
}

/// The first `key: "…"` in a cobra or urfave/cli command.
fn command_help(root: Node<'_>, key: &'static str) -> Option<String> {
    root.around(key).find_map(|name| {
        let element = name.parent()?.parent().filter(|element| element.kind() == "keyed_element")?;
        let literal = element.parent()?.parent()?.field_text("type")?;
        let value = element.children().nth(1)?.first_child()?;
        let is_command = literal.ends_with(".Command") || literal == "cli.App";
        (is_command && value.kind().ends_with("string_literal")).then(|| help(value.unquoted()))?
    })
}
