//! Rust. Public is any `pub`, restricted or not, and `#[macro_export]`.

use super::{Code, help};
use crate::extract::comment::{self, SLASHES, Style};
use crate::extract::outline::{Item, Outline, members};
use crate::extract::syntax::{self, Descend, Node, Parent};
use crate::extract::{Import, ImportKind, Skip, SymbolKind, header};

pub const CODE: Code = Code { comments: Style { doc_openers: &["///", "/**"], ..SLASHES }, read };

fn read(out: &mut Outline<'_>) -> Result<(), Skip> {
    let tree = syntax::parse(tree_sitter_rust::LANGUAGE, out.text.as_bytes())?;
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

/// The outer attributes of one item.
struct Attributes<'a>(Vec<Node<'a>>);

impl<'a> Attributes<'a> {
    fn named(&self, name: &str) -> impl Iterator<Item = Node<'a>> {
        let last_segment = |attribute: &Node<'a>| attribute.first_child()?.text().rsplit("::").next();
        self.0.iter().filter_map(|item| item.first_child()).filter(move |a| last_segment(a) == Some(name))
    }

    fn has(&self, name: &str) -> bool {
        self.named(name).next().is_some()
    }

    fn is_test_only(&self) -> bool {
        self.has("test") || self.named("cfg").any(|cfg| requires_test(cfg.text()))
    }
}

fn requires_test(cfg: &str) -> bool {
    let cfg: String = cfg.split_whitespace().collect();
    cfg == "cfg(test)"
        || cfg.starts_with("cfg(all(") && (cfg.contains("all(test,") || cfg.ends_with(",test))"))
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

fn submodule(name: &str, attributes: &Attributes<'_>) -> Import {
    let name = name.trim_start_matches("r#");
    match attributes.named("path").find_map(|path| path.field("value")) {
        Some(path) => Import::new(ImportKind::File, path.unquoted()).taking("", Some(name)),
        None => Import::new(ImportKind::Submodule, name),
    }
}

fn top_level_use(out: &mut Outline<'_>, node: Node<'_>) {
    for import in uses(node) {
        let name = match import.names.first() {
            Some(taken) => taken.alias.as_deref(),
            None => import.spec.rsplit("::").next(),
        };
        if let Some(name) = name.filter(|&name| import.reexport && name != "_") {
            out.define(Item::new(node, name, SymbolKind::Reexport));
        }
        out.facts.imports.push(import);
    }
}

/// One import for each leaf of a use tree.
fn uses(node: Node<'_>) -> Vec<Import> {
    const MAX_PATH_BYTES: usize = 500;
    let reexport = node.has("visibility_modifier");
    if let Some(name) = node.field_text("name") {
        return vec![Import { reexport, ..Import::module(name).taking("", node.field_text("alias")) }];
    }
    let mut imports = Vec::new();
    let mut stack: Vec<_> = node.field("argument").map(|tree| (String::new(), tree)).into_iter().collect();
    while let Some((prefix, tree)) = stack.pop() {
        let joined = |tail: Option<Node<'_>>| join_path(&prefix, tail.map_or("", Node::text));
        let leaf = match tree.kind() {
            "use_list" | "scoped_use_list" => {
                let prefix = joined(tree.field("path"));
                let branches: Vec<_> = tree.field("list").unwrap_or(tree).children().collect();
                if prefix.len() < MAX_PATH_BYTES {
                    stack.extend(branches.into_iter().rev().map(|branch| (prefix.clone(), branch)));
                }
                continue;
            }
            "use_as_clause" => {
                Import::module(&joined(tree.field("path"))).taking("", tree.field_text("alias"))
            }
            "use_wildcard" => Import::module(&joined(tree.first_child())).taking("*", None),
            _ => Import::module(&joined(Some(tree))),
        };
        imports.push(Import { reexport, ..leaf });
    }
    imports
}

fn join_path(prefix: &str, tail: &str) -> String {
    let tail = tail.split_whitespace().collect::<String>().replace("r#", "");
    match tail.as_str() {
        _ if prefix.is_empty() => tail,
        "" | "self" => prefix.to_owned(),
        _ => format!("{prefix}::{tail}"),
    }
}

fn import_sites(out: &mut Outline<'_>, root: Node<'_>) {
    for node in root.around("use").chain(root.around("extern")).chain(root.around("mod")) {
        let imports = match node.kind() {
            "use_declaration" | "extern_crate_declaration" => uses(node),
            "mod_item" if node.field("body").is_none() => {
                let above = std::iter::successors(node.previous(), |node| node.previous());
                let attributes =
                    Attributes(above.take_while(|node| node.kind() == "attribute_item").collect());
                node.field_text("name").map(|name| submodule(name, &attributes)).into_iter().collect()
            }
            _ => continue,
        };
        let modules = root.path_to(node).filter(|outer| outer.kind() == "mod_item");
        let scope: Vec<String> =
            modules.filter_map(|outer| Some(outer.field_text("name")?.to_owned())).collect();
        for import in imports {
            out.import_site(node.line(), import, scope.clone());
        }
    }
}

fn derives_parser(list: &str) -> bool {
    list.split(|c: char| !c.is_alphanumeric()).any(|name| matches!(name, "Parser" | "StructOpt" | "FromArgs"))
}

/// `#[command(about = "…")]`.
fn derived_about(attributes: &Attributes<'_>) -> Option<String> {
    let lists = ["command", "clap", "structopt"].into_iter().flat_map(|name| attributes.named(name));
    lists.filter_map(|list| list.field("arguments")).find_map(|arguments| {
        let value = arguments.children().skip_while(|token| token.text() != "about").nth(1)?;
        value.kind().ends_with("string_literal").then(|| help(value.unquoted()))?
    })
}

/// The first `.about("…")` of a clap builder.
fn builder_about(root: Node<'_>) -> Option<String> {
    root.around("about").filter(|node| node.kind() == "field_identifier").find_map(|method| {
        let argument = method.parent()?.parent()?.field("arguments")?.first_child()?;
        let in_module = root.path_to(method).any(|outer| outer.kind() == "mod_item");
        (argument.kind().ends_with("string_literal") && !in_module).then(|| help(argument.unquoted()))?
    })
}
