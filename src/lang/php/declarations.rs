//! PHP, where every top-level class, function and constant is public.

use super::frameworks::FRAMEWORKS;
use super::references::{DIALECT, RULES};
use crate::lang::read::code::{Code, JAVADOC, help};
use crate::lang::read::comment::Style;
use crate::lang::read::outline::{Item, Outline, members};
use crate::lang::read::syntax::{self, Descend, Node, Parent};
use crate::lang::{Import, ImportKind, Skip, SymbolKind};

pub const CODE: Code = Code {
    rules: &RULES,
    skeleton: None,
    comments: Style {
        is_preamble: |code| code.starts_with("declare") || code.starts_with("namespace "),
        ..JAVADOC
    },
    read,
};

const INCLUDES: [&str; 4] = ["require", "require_once", "include", "include_once"];

fn read(out: &mut Outline<'_>) -> Result<(), Skip> {
    let tree = syntax::parse(tree_sitter_php::LANGUAGE_PHP, out.text.as_bytes())?;
    let root = Node::root(&tree, out.text);
    syntax::walk(root, |node, parent| declaration(out, node, parent));
    for node in INCLUDES.into_iter().flat_map(|keyword| root.around(keyword)) {
        include(node).into_iter().for_each(|import| out.import_site(node.line(), import, Vec::new()));
    }
    out.walk_bodies(root, &DIALECT);
    out.read_surface(root, &FRAMEWORKS);
    Ok(())
}

fn declaration<'a>(out: &mut Outline<'_>, node: Node<'a>, parent: Option<Parent<'a>>) -> Option<Descend<'a>> {
    let public = node.child("visibility_modifier").is_none_or(|access| access.text() == "public");
    let kind = match node.kind() {
        "namespace_definition" => {
            out.facts.package = out.facts.package.take().or(node.field_text("name").map(str::to_owned));
            return node.field("body").map(Descend::Through);
        }
        "if_statement" | "else_clause" | "compound_statement" | "expression_statement" => {
            return Some(Descend::Through(node));
        }
        "namespace_use_declaration" => {
            uses(node).for_each(|import| out.import(node.line(), import));
            return None;
        }
        "const_declaration" => {
            for name in node.children_of("const_element").filter_map(Node::first_child) {
                out.define(Item::new(node, name.text(), SymbolKind::Const).within(parent).public(public));
            }
            return None;
        }
        "property_declaration" => {
            let property = node.child("property_element")?;
            let name = property.field_text("name")?.trim_start_matches('$');
            out.define(Item::new(node, name, SymbolKind::Var).within(parent).public(public));
            if name == "description" && out.items.iter().rev().take(8).any(|item| item.name == "signature") {
                out.facts.help = help(literal(property.field("default_value")?)?);
            }
            return None;
        }
        "class_declaration" => SymbolKind::Class,
        "interface_declaration" => SymbolKind::Interface,
        "trait_declaration" => SymbolKind::Trait,
        "enum_declaration" => SymbolKind::Enum,
        "enum_case" => SymbolKind::Const,
        "function_definition" | "method_declaration" => SymbolKind::Function,
        _ => {
            out.facts.imports.extend(include(node));
            return None;
        }
    };
    let name = node.field_text("name")?;
    out.define(Item::new(node, name, kind).within(parent).public(public));
    members(node.field("body").filter(|_| kind.is_type()), name, kind)
}

fn uses(node: Node<'_>) -> impl Iterator<Item = Import> {
    let prefix = node.child("namespace_name").map_or("", Node::text);
    node.field("body").unwrap_or(node).children_of("namespace_use_clause").filter_map(move |clause| {
        let path = format!("{prefix}\\{}", clause.first_child()?.text());
        Some(Import::module(path.trim_start_matches('\\')).taking("", clause.field_text("alias")))
    })
}

/// `require "a.php"` or `require __DIR__ . "/a.php"`.
fn include(node: Node<'_>) -> Option<Import> {
    node.kind().strip_suffix("_expression").filter(|keyword| INCLUDES.contains(keyword))?;
    let operand = node.first_child()?;
    let operand = if operand.kind() == "parenthesized_expression" { operand.first_child()? } else { operand };
    let path = match operand.field_text("left") {
        Some("__DIR__" | "dirname(__FILE__)") => literal(operand.field("right")?)?.trim_start_matches('/'),
        _ => literal(operand)?,
    };
    Some(Import::new(ImportKind::File, path))
}

fn literal(node: Node<'_>) -> Option<&str> {
    (node.kind().ends_with("string") && !node.has("variable_name")).then(|| node.unquoted())
}
