//! Rust, where public is any `pub`, restricted or not, and `#[macro_export]`.

pub mod attributes;
mod clap;
pub mod imports;
mod macros;

use self::attributes::Attributes;
use self::clap::{builder_about, derived_about, derives_parser};
use self::imports::{import_sites, submodule, top_level_use};
use super::frameworks::FRAMEWORKS;
use super::references::{DIALECT, RULES};
use crate::lang::read::code::Code;
use crate::lang::read::comment::{self, SLASHES, Style};
use crate::lang::read::header;
use crate::lang::read::outline::{Item, Outline, members};
use crate::lang::read::syntax::{self, Descend, Node, Parent};
use crate::lang::{Skip, SymbolKind};

pub const CODE: Code =
    Code { rules: &RULES, skeleton: None, comments: Style { doc_openers: &["///", "/**"], ..SLASHES }, read };

fn read(out: &mut Outline<'_>) -> Result<(), Skip> {
    let mut tree = syntax::parse(tree_sitter_rust::LANGUAGE, out.text.as_bytes())?;
    let unwrapped = macros::without_cfg_wrappers(Node::root(&tree, out.text), out.text);
    if let Some(source) = &unwrapped {
        tree = syntax::parse(tree_sitter_rust::LANGUAGE, source)?;
    }
    let root = Node::root(&tree, out.text);
    out.facts.doc = module_doc(out.text);
    let mut attributes = Vec::new();
    syntax::walk(root, |node, parent| {
        if node.kind() == "attribute_item" {
            attributes.push(node);
            return None;
        }
        declaration(out, node, parent, &Attributes(std::mem::take(&mut attributes)))
    });
    import_sites(out, root);
    out.facts.help = out.facts.help.take().or_else(|| builder_about(root));
    if out.wants_bodies() {
        let opened = macros::as_calls(root, unwrapped.as_deref().unwrap_or(out.text.as_bytes()));
        let opened = opened.and_then(|source| syntax::parse(tree_sitter_rust::LANGUAGE, &source).ok());
        out.walk_bodies(Node::root(opened.as_ref().unwrap_or(&tree), out.text), &DIALECT);
    }
    out.read_surface(root, &FRAMEWORKS);
    Ok(())
}

/// The `//!` comment, which may come after a licence or inner attributes.
fn module_doc(text: &str) -> Option<String> {
    let mut rest = text;
    let mut in_attribute = false;
    for line in text.split_inclusive('\n') {
        if line.starts_with("//!") || line.starts_with("/*!") {
            return header::file_doc(&comment::leading(rest, &SLASHES).first()?.text);
        }
        let trimmed = line.trim();
        let is_preamble = trimmed.is_empty() || line.starts_with(['/', '*', ' ']) || line.starts_with("#!");
        if !is_preamble && !in_attribute {
            return None;
        }
        in_attribute = (in_attribute || line.starts_with("#![")) && !trimmed.ends_with(']');
        rest = &rest[line.len()..];
    }
    None
}

fn declaration<'a>(
    out: &mut Outline<'_>,
    node: Node<'a>,
    parent: Option<Parent<'a>>,
    attributes: &Attributes<'a>,
) -> Option<Descend<'a>> {
    let is_test = attributes.is_test_only();
    out.facts.has_tests |=
        node.kind() == "function_item" && attributes.has("test") || node.kind() == "mod_item" && is_test;
    let is_fact = parent.is_none() && !is_test;
    let kind = match node.kind() {
        "function_item" | "function_signature_item" => SymbolKind::Function,
        "struct_item" | "union_item" => SymbolKind::Struct,
        "enum_item" => SymbolKind::Enum,
        "trait_item" => SymbolKind::Trait,
        "type_item" | "associated_type" => SymbolKind::Type,
        "const_item" | "enum_variant" => SymbolKind::Const,
        "static_item" => SymbolKind::Var,
        "mod_item" => SymbolKind::Module,
        "macro_definition" => SymbolKind::Macro,
        "impl_item" => {
            return members(node.field("body"), type_name(node.field("type")?), SymbolKind::Struct);
        }
        "macro_invocation" if is_fact => {
            macros::declarations(out, node);
            return None;
        }
        "foreign_mod_item" if !is_test => return node.field("body").map(Descend::Through),
        "use_declaration" | "extern_crate_declaration" if is_fact => {
            top_level_use(out, node);
            return None;
        }
        _ => return None,
    };
    let name = node.field_text("name")?;
    let inherits = parent.is_some_and(|parent| matches!(parent.kind, SymbolKind::Trait | SymbolKind::Enum));
    let public = node.has("visibility_modifier") || attributes.has("macro_export") || inherits;
    let mut item = Item::new(node, name, kind).within(parent).public(public && !is_test);
    if is_fact {
        item.doc = attributes.0.iter().find_map(|attribute| out.comment_above(attribute.start()));
        out.facts.is_entry |= kind == SymbolKind::Function && name == "main";
        if out.facts.help.is_none() && attributes.named("derive").any(|list| derives_parser(list.text())) {
            out.facts.help = derived_about(attributes).or_else(|| item.doc.clone());
        }
        if kind == SymbolKind::Module && node.field("body").is_none() {
            out.facts.imports.push(submodule(name, attributes));
        }
    }
    out.define(item);
    let has_members = matches!(kind, SymbolKind::Trait | SymbolKind::Enum | SymbolKind::Module);
    members(node.field("body").filter(|_| has_members), name, kind)
}

/// `Foo` for `&'a crate::Foo<T>`.
fn type_name(node: Node<'_>) -> &str {
    let inner = std::iter::successors(Some(node), |node| node.field("type").or_else(|| node.field("name")));
    inner.last().unwrap_or(node).text()
}
