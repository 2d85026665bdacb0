//! Objective-C, where public is all that a header declares, and what a source file implements or
//! defines without `static`.

use rustc_hash::FxHashSet;

use super::prepare::{Directive, directives, for_parser};
use super::references::{DIALECT, RULES};
use crate::lang::read::code::Code;
use crate::lang::read::comment::SLASHES;
use crate::lang::read::lines::Lines;
use crate::lang::read::outline::{Item, Outline};
use crate::lang::read::syntax::{self, Node};
use crate::lang::{Import, ImportKind, Skip, SymbolKind};

pub const CODE: Code = Code { rules: &RULES, skeleton: None, comments: SLASHES, read };

/// Whether a header declares a class or a protocol.
pub fn is_header(text: &str) -> bool {
    text.contains("\n@end")
        && text.lines().any(|line| line.starts_with("@interface") || line.starts_with("@protocol"))
}

pub fn read(out: &mut Outline<'_>) -> Result<(), Skip> {
    let (text, directives) = (out.text, directives(out.text));
    // MATLAB and Mercury use `.m` too.
    if directives.is_empty()
        && !text.lines().any(|line| line.starts_with("@end") || line.starts_with("@import"))
    {
        return Ok(());
    }
    let tree = syntax::parse(tree_sitter_objc::LANGUAGE, &for_parser(text, false))?;
    let root = Node::root(&tree, text);
    let is_header = is_header(text) && !root.has("class_implementation");
    let lines = Lines::new(text);
    for directive in &directives {
        let (start, line) = (directive.range.start, lines.at(directive.range.start));
        if let Some(import) = include(directive) {
            out.facts.imports.extend((!directive.in_body).then(|| import.clone()));
            out.import_site(line, import, Vec::new());
        } else if let Some((name, _)) = directive
            .argument
            .split_once([' ', '('])
            .filter(|_| directive.name == "define" && !directive.in_body)
        {
            out.define(
                Item::at(start, (line, lines.at(directive.range.end)), name, SymbolKind::Macro)
                    .public(is_header),
            );
        }
    }
    syntax::walk(root, |node, _| {
        declaration(out, node, is_header);
        None
    });
    // A class whose interface is in the source file too is that file's own.
    let hidden: FxHashSet<String> =
        out.items.iter().filter(|item| !item.public).map(|item| item.name.clone()).collect();
    out.items
        .iter_mut()
        .filter(|item| item.kind == SymbolKind::Class)
        .for_each(|item| item.public &= !hidden.contains(&item.name));
    if out.wants_bodies()
        && let Ok(tree) = syntax::parse(tree_sitter_objc::LANGUAGE, &for_parser(text, true))
    {
        out.walk_bodies(Node::root(&tree, text), &DIALECT);
    }
    Ok(())
}

fn declaration(out: &mut Outline<'_>, node: Node<'_>, is_header: bool) -> Option<()> {
    let has = |word: &str| node.children().take(4).any(|child| child.text() == word);
    match node.kind() {
        "module_import" => out.import(node.line(), module_import(node)?),
        "class_interface" | "class_implementation" => {
            let class = node.child("identifier")?.text();
            let name = match node.field_text("category") {
                Some(category) => format!("{class}+{category}"),
                None if node.has("(") => return None,
                None => class.to_owned(),
            };
            out.define(
                Item::new(node, &name, SymbolKind::Class)
                    .public(is_header || node.kind() == "class_implementation"),
            );
        }
        "protocol_declaration" => out.define(
            Item::new(node, node.child("identifier")?.text(), SymbolKind::Protocol).public(is_header),
        ),
        "enum_specifier" => {
            out.define(Item::new(node, node.field_text("name")?, SymbolKind::Enum).public(is_header))
        }
        "function_definition" | "declaration" | "type_definition" => {
            for declarator in declarators(node) {
                let (name, parameters) = innermost(declarator);
                let kind = match node.kind() {
                    "type_definition" => SymbolKind::Type,
                    _ if parameters.is_some() => SymbolKind::Function,
                    _ if node.text().split('=').next().is_some_and(|head| head.contains("const ")) => {
                        SymbolKind::Const
                    }
                    _ => SymbolKind::Var,
                };
                let defines = node.kind() == "function_definition" || declarator.kind() == "init_declarator";
                out.facts.is_entry |= defines && name.text() == "main";
                out.define(Item::new(node, name.text(), kind).public(is_header || defines && !has("static")));
            }
        }
        _ => {}
    }
    Some(())
}

pub fn module_import(node: Node<'_>) -> Option<Import> {
    Some(Import::module(node.field_text("path").filter(|_| node.kind() == "module_import")?))
}

pub fn include(directive: &Directive<'_>) -> Option<Import> {
    let target = Some(directive.argument).filter(|_| matches!(directive.name, "import" | "include"))?;
    let kind = if target.starts_with('"') { ImportKind::File } else { ImportKind::Module };
    Some(Import::new(kind, target.strip_prefix(['"', '<'])?.split(['"', '>']).next()?))
}

pub fn declarators(node: Node<'_>) -> Vec<Node<'_>> {
    let named = node.fields("declarator");
    if !named.is_empty() {
        return named;
    }
    node.children()
        .filter(|child| child.kind().ends_with("_declarator") && !child.kind().starts_with("abstract"))
        .collect()
}

/// The name inside a declarator, and its parameters if it is a function's: `*f(void)` is, `(^f)(void)` is not.
pub fn innermost(declarator: Node<'_>) -> (Node<'_>, Option<Node<'_>>) {
    let (mut node, mut parameters) = (declarator, None);
    loop {
        let inner = match node.kind() {
            "parenthesized_declarator" | "struct_declarator" => {
                node.children().find(|child| child.kind() != "type_qualifier")
            }
            _ => node.field("declarator"),
        };
        let Some(inner) = inner else { return (node, parameters) };
        parameters = node.field("parameters");
        node = inner;
    }
}
