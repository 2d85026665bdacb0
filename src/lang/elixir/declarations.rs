//! Elixir, where public is each top-level module, and what it defines with `def` rather than `defp`.

use super::references::{DIALECT, RULES};
use crate::lang::read::code::Code;
use crate::lang::read::comment::HASH;
use crate::lang::read::outline::{Item, Outline, members};
use crate::lang::read::sentence;
use crate::lang::read::syntax::{self, Descend, Node, Parent};
use crate::lang::{Import, Skip, SymbolKind, first_sentence};

pub const CODE: Code = Code { rules: &RULES, skeleton: None, comments: HASH, read };

const DIRECTIVES: [&str; 4] = ["alias", "import", "require", "use"];

fn read(out: &mut Outline<'_>) -> Result<(), Skip> {
    let tree = syntax::parse(tree_sitter_elixir::LANGUAGE, out.text.as_bytes())?;
    let root = Node::root(&tree, out.text);
    // A file stands for its fullest module, so that module's functions are the file's.
    let size = |module: &Node<'_>| module.child("do_block").map(|body| body.children().count());
    let main = root.children().max_by_key(size).map(Node::start);
    let mut doc = None;
    syntax::walk(root, |node, parent| match attribute(node) {
        Some(("doc", text)) => {
            doc = sentence::of_doc(text);
            None
        }
        Some(("shortdoc", text)) => {
            out.facts.help = first_sentence(text);
            None
        }
        _ => call(out, node, parent, main, &mut doc),
    });
    for call in DIRECTIVES.into_iter().flat_map(|name| root.around(name)).filter_map(Node::parent) {
        directive(call).into_iter().for_each(|import| out.import_site(call.line(), import, Vec::new()));
    }
    out.walk_bodies(root, &DIALECT);
    Ok(())
}

/// `main` is where the main module starts, and `doc` is the `@doc` that waits for its function.
fn call<'a>(
    out: &mut Outline<'_>,
    node: Node<'a>,
    parent: Option<Parent<'a>>,
    main: Option<usize>,
    doc: &mut Option<String>,
) -> Option<Descend<'a>> {
    let keyword = node.field_text("target")?;
    let kind = match keyword {
        "defmodule" => SymbolKind::Module,
        "defprotocol" => SymbolKind::Protocol,
        "def" | "defp" | "defdelegate" => SymbolKind::Function,
        "defmacro" | "defmacrop" | "defguard" | "defguardp" => SymbolKind::Macro,
        "if" | "unless" => return node.child("do_block").map(Descend::Through),
        _ => {
            out.facts.imports.extend(directive(node));
            return None;
        }
    };
    let head = node.child("arguments")?.first_child()?;
    if !kind.is_type() {
        let head = if head.field_text("operator") == Some("when") { head.field("left")? } else { head };
        let name = head.field("target").unwrap_or(head);
        let item = Item::new(node, name.text(), kind).within(parent).public(!keyword.ends_with('p'));
        if name.kind() == "identifier" && name.text() != "unquote" {
            out.define(Item { doc: doc.take(), ..item.without_comment() });
        }
        return None;
    }
    let body = node.child("do_block")?;
    let module_doc = body.children().filter_map(attribute).find(|(name, _)| *name == "moduledoc");
    let doc = module_doc.and_then(|(_, text)| sentence::of_doc(text));
    let is_main = main == Some(node.start());
    if is_main {
        (out.facts.package, out.facts.doc) = (Some(head.text().to_owned()), doc.clone());
    }
    out.define(Item { doc, ..Item::new(node, head.text(), kind).within(parent).without_comment() });
    if is_main { Some(Descend::Through(body)) } else { members(Some(body), head.text(), kind) }
}

/// `@name "text"`.
fn attribute(node: Node<'_>) -> Option<(&str, &str)> {
    let call = node.field("operand").filter(|_| node.has("@"))?;
    let value = call.child("arguments")?.first_child()?;
    Some((call.field_text("target")?, value.child("quoted_content")?.text()))
}

/// `alias A.B`, `alias A.{B, C}`, and likewise `import`, `require` and `use`.
fn directive(call: Node<'_>) -> Vec<Import> {
    let is_directive = call.field_text("target").is_some_and(|name| DIRECTIVES.contains(&name));
    let Some(target) = call.child("arguments").and_then(Node::first_child).filter(|_| is_directive) else {
        return Vec::new();
    };
    match (target.field_text("left"), target.field("right")) {
        (Some(prefix), Some(group)) => group
            .children_of("alias")
            .map(|name| Import::module(&format!("{prefix}.{}", name.text())))
            .collect(),
        _ if target.kind() == "alias" => vec![Import::module(target.text())],
        _ => Vec::new(),
    }
}
