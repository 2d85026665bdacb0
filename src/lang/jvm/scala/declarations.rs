//! Scala, where everything is public unless it is `private` or `protected`.

use super::references::{DIALECT, RULES};
use crate::lang::read::code::{Code, JAVADOC};
use crate::lang::read::outline::{Item, Outline, members};
use crate::lang::read::syntax::{self, Descend, Node, Parent};
use crate::lang::{Import, Skip, SymbolKind};

pub const CODE: Code = Code { rules: &RULES, skeleton: None, comments: JAVADOC, read };

fn read(out: &mut Outline<'_>) -> Result<(), Skip> {
    let tree = syntax::parse(tree_sitter_scala::LANGUAGE, out.text.as_bytes())?;
    let root = Node::root(&tree, out.text);
    syntax::walk(root, |node, parent| declaration(out, node, parent));
    for node in root.around("import").filter(|node| node.kind() == "import_declaration") {
        imports(node).into_iter().for_each(|import| out.import_site(node.line(), import, Vec::new()));
    }
    out.walk_bodies(root, &DIALECT);
    Ok(())
}

fn declaration<'a>(out: &mut Outline<'_>, node: Node<'a>, parent: Option<Parent<'a>>) -> Option<Descend<'a>> {
    let kind = match node.kind() {
        "package_clause" => {
            // Successive clauses nest: `package a` then `package b` is `a.b`.
            let name = node.field_text("name")?;
            let outer = out.facts.package.take().filter(|outer| outer.len() < 200);
            out.facts.package =
                Some(outer.map_or_else(|| name.to_owned(), |outer| format!("{outer}.{name}")));
            return node.field("body").map(Descend::Through);
        }
        "import_declaration" if parent.is_none() => {
            out.facts.imports.extend(imports(node));
            return None;
        }
        "extension_definition" => return Some(Descend::Through(node)),
        "class_definition" => SymbolKind::Class,
        "trait_definition" => SymbolKind::Trait,
        "object_definition" | "package_object" => SymbolKind::Object,
        "enum_definition" => SymbolKind::Enum,
        "function_definition" | "function_declaration" => SymbolKind::Function,
        "type_definition" => SymbolKind::Type,
        "val_definition" | "val_declaration" | "given_definition" => SymbolKind::Const,
        "var_definition" | "var_declaration" => SymbolKind::Var,
        _ => return None,
    };
    let name = node
        .field("name")
        .or_else(|| node.field("pattern").filter(|name| name.kind() == "identifier"))?
        .text();
    // A modifier after the name is the constructor's.
    let is_hidden = node.first_child()?.kind() == "access_modifier"
        || node.child("modifiers").is_some_and(|modifiers| modifiers.has("access_modifier"));
    out.facts.is_entry |= kind == SymbolKind::Function && name == "main"
        || node.children_of("annotation").any(|annotation| annotation.text() == "@main")
        || node.field_text("extend") == Some("extends App");
    out.define(Item::new(node, name, kind).within(parent).public(!is_hidden));
    members(node.field("body").filter(|_| kind.is_type()), name, kind)
}

/// `import a.b.C, d.{E, F => G}, h._`, read from its text because its tree is flat.
pub fn imports(node: Node<'_>) -> Vec<Import> {
    let mut in_braces = false;
    let clauses = node.text().trim_start_matches("import").split(|c| {
        in_braces = c == '{' || in_braces && c != '}';
        c == ',' && !in_braces
    });
    let import = |clause: &str| {
        let Some((path, selectors)) = clause.split_once(".{") else {
            let (path, alias) = renamed(clause);
            let glob = path.strip_suffix("._").or_else(|| path.strip_suffix(".*"));
            return glob.map_or_else(
                || Import::module(path).taking("", alias),
                |path| Import::module(path).taking("*", None),
            );
        };
        let selectors = selectors.trim_end_matches(['}', ' ']).split(',').map(renamed);
        selectors.fold(Import::module(path.trim()), |import, (name, alias)| {
            import.taking(if name == "_" { "*" } else { name }, alias)
        })
    };
    clauses.map(import).collect()
}

fn renamed(selector: &str) -> (&str, Option<&str>) {
    match selector.split_once("=>").or_else(|| selector.split_once(" as ")) {
        Some((name, alias)) => (name.trim(), Some(alias.trim())),
        None => (selector.trim(), None),
    }
}
