//! Lua, where public is a global function, and any field of the table that the file returns.

use super::references::{DIALECT, RULES};
use crate::lang::read::code::Code;
use crate::lang::read::comment::{HASH, Style};
use crate::lang::read::outline::{Item, Outline};
use crate::lang::read::syntax::{self, Descend, Node, Parent};
use crate::lang::{Import, Skip, SymbolKind};

pub const CODE: Code = Code {
    rules: &RULES,
    skeleton: None,
    comments: Style {
        line: "--",
        block: Some(("--[[", "]]")),
        is_preamble: |code| code.starts_with("local M = {}"),
        ..HASH
    },
    read,
};

fn read(out: &mut Outline<'_>) -> Result<(), Skip> {
    let tree = syntax::parse(tree_sitter_lua::LANGUAGE, out.text.as_bytes())?;
    let root = Node::root(&tree, out.text);
    let returned =
        root.child("return_statement").and_then(|statement| statement.first_child()?.first_child());
    // `return setmetatable(M, …)` still returns `M`.
    let returned =
        returned.map(|value| value.field("arguments").and_then(Node::first_child).unwrap_or(value));
    let module = returned.map(Node::text);
    syntax::walk(root, |node, _| statement(out, node, module));
    out.export(returned.map(|value| exports(out, value)).unwrap_or_default());
    for call in root.around("require").filter_map(Node::parent) {
        require(call).into_iter().for_each(|import| out.import_site(call.line(), import, Vec::new()));
    }
    out.walk_bodies(root, &DIALECT);
    Ok(())
}

fn statement<'a>(out: &mut Outline<'_>, node: Node<'a>, module: Option<&str>) -> Option<Descend<'a>> {
    let is_local = node.has("local");
    match node.kind() {
        "do_statement" | "block" => return Some(Descend::Through(node)),
        "function_declaration" => {
            out.define(item(node, node.field("name")?, SymbolKind::Function, module, is_local))
        }
        "assignment_statement" | "variable_declaration" => {
            let assignment = node.child("assignment_statement").unwrap_or(node);
            let values = assignment.child("expression_list")?.children();
            for (target, value) in assignment.child("variable_list")?.fields("name").into_iter().zip(values) {
                out.facts.imports.extend(require(value.field("table").unwrap_or(value)));
                if target.kind() != "bracket_index_expression" {
                    out.define(item(node, target, value_kind(value), module, is_local));
                }
            }
        }
        _ => out.facts.imports.extend(require(node)),
    }
    None
}

fn item(node: Node<'_>, target: Node<'_>, kind: SymbolKind, module: Option<&str>, is_local: bool) -> Item {
    let name = target.field("field").or_else(|| target.field("method")).unwrap_or(target).text();
    let item = Item::new(node, name, kind).public(!name.starts_with('_'));
    match target.field_text("table") {
        None if is_local || kind != SymbolKind::Function => item.public(false),
        Some(table) if Some(table) != module => {
            item.within(Some(Parent { name: table, kind: SymbolKind::Class }))
        }
        _ => item,
    }
}

fn value_kind(value: Node<'_>) -> SymbolKind {
    if value.kind() == "function_definition" { SymbolKind::Function } else { SymbolKind::Var }
}

/// The fields of `return { … }`, or the function of `return name`.
fn exports(out: &Outline<'_>, value: Node<'_>) -> Vec<Item> {
    if out.items.iter().any(|item| item.name == value.text() && item.kind == SymbolKind::Function) {
        return vec![Item::new(value, value.text(), SymbolKind::Function)];
    }
    let export = |field: Node<'_>| {
        let name = field.field("name").filter(|name| name.kind() == "identifier")?;
        Some(Item::new(field, name.text(), value_kind(field.field("value")?)))
    };
    value.children_of("field").filter_map(export).collect()
}

pub fn require(call: Node<'_>) -> Option<Import> {
    call.field_text("name").filter(|&name| name == "require")?;
    let path = call.field("arguments")?.first_child()?;
    (path.kind() == "string").then(|| Import::module(path.unquoted()))
}
