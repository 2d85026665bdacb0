//! Terraform, whose symbols go by their addresses: `var.cidr`, `aws_vpc.main`, `module.network`.

use super::references::{DIALECT, RULES};
use crate::lang::read::code::{Code, help};
use crate::lang::read::comment::{HASH, Style};
use crate::lang::read::outline::{Item, Outline};
use crate::lang::read::syntax::{self, Node};
use crate::lang::{Import, ImportKind, Skip, SymbolKind};

pub const CODE: Code =
    Code { rules: &RULES, skeleton: None, comments: Style { block: Some(("/*", "*/")), ..HASH }, read };

/// Something that an address names.
pub struct Addressed<'a> {
    pub node: Node<'a>,
    pub prefix: String,
    pub name: &'a str,
    pub kind: SymbolKind,
}

fn read(out: &mut Outline<'_>) -> Result<(), Skip> {
    let tree = syntax::parse(tree_sitter_hcl::LANGUAGE, out.text.as_bytes())?;
    let tree = syntax::recovered(tree_sitter_hcl::LANGUAGE, out.text, &tree).unwrap_or(tree);
    let root = Node::root(&tree, out.text);
    // The walk goes first, so that it lists each definition as a member of its prefix.
    out.walk_bodies(root, &DIALECT);
    for block in blocks(root) {
        for Addressed { node, prefix, name, kind } in addressed(block) {
            let item = Item::new(node, &format!("{prefix}.{name}"), kind).public(prefix != "local");
            out.define(Item { doc: description(node), ..item });
        }
        match labels(block).as_slice() {
            ["module", _] => source(block).into_iter().for_each(|import| out.import(block.line(), import)),
            ["terraform"] => providers(out, block),
            ["run", _] => {
                let imports = blocks(block).filter_map(source);
                imports.for_each(|import| out.import_site(block.line(), import, Vec::new()));
            }
            _ => {}
        }
    }
    Ok(())
}

pub fn addressed(block: Node<'_>) -> Vec<Addressed<'_>> {
    let (prefix, name, kind) = match labels(block)[..] {
        ["variable", name] => ("var".to_owned(), name, SymbolKind::Var),
        ["output", name] => ("output".to_owned(), name, SymbolKind::Const),
        ["module", name] => ("module".to_owned(), name, SymbolKind::Module),
        ["resource", kind, name] => (kind.to_owned(), name, SymbolKind::Object),
        [mode @ ("data" | "ephemeral"), kind, name] => (format!("{mode}.{kind}"), name, SymbolKind::Var),
        ["locals"] => {
            let local = |(name, node)| Addressed {
                node,
                prefix: "local".into(),
                name: Node::text(name),
                kind: SymbolKind::Const,
            };
            return attributes(block).map(local).collect();
        }
        _ => return Vec::new(),
    };
    vec![Addressed { node: block, prefix, name, kind }]
}

/// A block's type, then its labels.
pub fn labels(block: Node<'_>) -> Vec<&str> {
    let words = block.children().take_while(|word| word.kind() != "block_start");
    words.map(|word| word.text().trim_matches('"')).collect()
}

fn blocks(holder: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    holder.child("body").into_iter().flat_map(|body| body.children_of("block"))
}

/// Each attribute's name, and the whole attribute.
pub fn attributes(block: Node<'_>) -> impl Iterator<Item = (Node<'_>, Node<'_>)> {
    let all = block.child("body").into_iter().flat_map(|body| body.children_of("attribute"));
    all.filter_map(|attribute| Some((attribute.first_child()?, attribute)))
}

/// The value of an attribute, if it is a plain string.
fn setting<'a>(block: Node<'a>, key: &str) -> Option<&'a str> {
    let (_, attribute) = attributes(block).find(|(name, _)| name.text() == key)?;
    plain(attribute.child("expression")?)
}

fn plain(expression: Node<'_>) -> Option<&str> {
    Some(expression.child("literal_value")?.child("string_lit")?.unquoted())
}

pub fn description(block: Node<'_>) -> Option<String> {
    help(setting(block, "description").filter(|_| matches!(labels(block)[..], ["variable" | "output", _]))?)
}

/// What a `module` block calls. An address loses its scheme, its user and its version.
pub fn source(block: Node<'_>) -> Option<Import> {
    let source = setting(block, "source")?;
    if source.starts_with('.') {
        return Some(Import::new(ImportKind::File, source));
    }
    let address = source.split('?').next()?.rsplit("://").next()?.rsplit('@').next()?;
    Some(Import::module(address.split("//").next()?.trim_end_matches(".git")))
}

fn providers(out: &mut Outline<'_>, settings: Node<'_>) {
    let lists = blocks(settings).filter(|block| labels(*block) == ["required_providers"]);
    for (name, attribute) in lists.flat_map(attributes) {
        let object = attribute.child("expression").and_then(|value| value.first_child()?.child("object"));
        let mut entries = object.into_iter().flat_map(Node::children);
        let source = entries.find(|entry| entry.field_text("key") == Some("source"));
        let source = source.and_then(|entry| plain(entry.field("val")?));
        out.import(attribute.line(), Import::module(source.unwrap_or(name.text())));
    }
}
