//! JavaScript and TypeScript, where public is what `export` or CommonJS passes on.

pub mod imports;

use self::imports::{import_sites, static_import, top_level_require};
use super::frameworks::FRAMEWORKS;
use super::references::{DIALECT, RULES};
use crate::lang::read::code::{Code, JAVADOC, help};
use crate::lang::read::comment::Style;
use crate::lang::read::outline::{Item, Outline, members};
use crate::lang::read::syntax::{self, Descend, Node, Parent};
use crate::lang::{Skip, SymbolKind};

const COMMENTS: Style =
    Style { is_preamble: |code| code.starts_with("'use ") || code.starts_with("\"use "), ..JAVADOC };

pub const JAVASCRIPT: Code = Code {
    rules: &RULES,
    skeleton: None,
    comments: COMMENTS,
    read: |out| read(out, tree_sitter_javascript::LANGUAGE.into(), out.text.as_bytes(), None),
};
pub const TYPESCRIPT: Code = Code {
    rules: &RULES,
    skeleton: None,
    comments: COMMENTS,
    read: |out| read(out, tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into(), out.text.as_bytes(), None),
};
pub const TSX: Code = Code {
    rules: &RULES,
    skeleton: None,
    comments: COMMENTS,
    read: |out| read(out, tree_sitter_typescript::LANGUAGE_TSX.into(), out.text.as_bytes(), None),
};

/// Reads `script`, which is the file's text or a copy with all but its scripts blanked out.
/// `markup` holds the expressions in the rest of a component.
pub fn read(
    out: &mut Outline<'_>,
    grammar: tree_sitter::Language,
    script: &[u8],
    markup: Option<&str>,
) -> Result<(), Skip> {
    let tree = syntax::parse(grammar, script)?;
    let root = Node::root(&tree, out.text);
    let mut reader = Reader { out, exports: Vec::new(), is_module: false, ambient: Vec::new() };
    syntax::walk(root, |node, parent| match parent {
        Some(parent) if parent.kind != SymbolKind::Module => reader.member(node, parent),
        _ => reader.statement(node, parent),
    });
    let Reader { exports, is_module, ambient, .. } = reader;
    out.export(exports);
    if !is_module {
        // With no import or export, what a file declares is global.
        out.export(ambient);
    }
    import_sites(out, root);
    out.facts.help = commander_help(out, root);
    // Markup that is too complex to parse leaves the script as good as before.
    let markup = markup.and_then(|code| {
        Some((syntax::parse(tree_sitter_typescript::LANGUAGE_TSX, code.as_bytes()).ok()?, code))
    });
    let markup_root = markup.iter().map(|(tree, code)| Node::root(tree, code));
    out.walk_trees(&[root].into_iter().chain(markup_root).collect::<Vec<_>>(), &DIALECT);
    out.read_surface(root, &FRAMEWORKS);
    Ok(())
}

struct Reader<'o, 't> {
    out: &'o mut Outline<'t>,
    /// Names exported apart from their definitions.
    exports: Vec<Item>,
    ambient: Vec<Item>,
    is_module: bool,
}

impl Reader<'_, '_> {
    fn statement<'a>(&mut self, node: Node<'a>, parent: Option<Parent<'a>>) -> Option<Descend<'a>> {
        let is_export = node.kind() == "export_statement";
        if parent.is_none() {
            self.is_module |= is_export || node.kind() == "import_statement";
            self.out.facts.imports.extend(static_import(node).into_iter().chain(top_level_require(node)));
        }
        let inner = match node.kind() {
            "export_statement" if node.field("declaration").is_some() => node.field("declaration")?,
            "export_statement" if parent.is_none() => return self.export_list(node),
            "expression_statement" => node.first_child()?,
            "if_statement" => {
                let test = node.field_text("condition")?;
                self.out.facts.is_entry |= test.contains("require.main ==") || test == "(import.meta.main)";
                return None;
            }
            _ => node,
        };
        let is_ambient = inner.kind() == "ambient_declaration";
        let inner = if is_ambient { inner.first_child()? } else { inner };
        if inner.kind() == "assignment_expression" && parent.is_none() {
            return self.common_js(node, inner);
        }
        let names = declared(inner);
        for &(name, kind) in &names {
            self.out.define(Item::new(node, name, kind).within(parent).public(is_export));
            if parent.is_none() && (is_ambient || matches!(kind, SymbolKind::Interface | SymbolKind::Type)) {
                self.ambient.push(Item::new(node, name, kind));
            }
        }
        let &(name, kind) = names.first()?;
        if is_export && parent.is_none() && node.has("default") {
            self.out.alias("default", name);
        }
        members(inner.field("body").filter(|_| kind != SymbolKind::Function), name, kind)
    }

    fn member<'a>(&mut self, node: Node<'a>, parent: Parent<'a>) -> Option<Descend<'a>> {
        let kind = match node.kind() {
            "method_definition" | "method_signature" | "abstract_method_signature" => SymbolKind::Function,
            "public_field_definition" | "field_definition" => {
                value_kind(node.field("value"), SymbolKind::Var)
            }
            "property_signature" => SymbolKind::Var,
            _ => return None,
        };
        let name = node.field("name").or_else(|| node.field("property"))?.text();
        let is_private =
            node.child("accessibility_modifier").is_some_and(|access| access.text() == "private");
        self.out.define(
            Item::new(node, name, kind).within(Some(parent)).public(!is_private && !name.starts_with('#')),
        );
        None
    }

    /// `export { a as b }`, `export * as c from`, `export default d` and `export = e`.
    fn export_list<'a>(&mut self, node: Node<'a>) -> Option<Descend<'a>> {
        if let Some(clause) = node.child("export_clause") {
            for specifier in clause.children() {
                let (Some(local), alias) = (specifier.field("name"), specifier.field("alias")) else {
                    continue;
                };
                if let (Some(alias), None) = (alias, node.field("source")) {
                    self.out.alias(alias.text(), local.text());
                }
                let name = alias.filter(|alias| alias.text() != "default").unwrap_or(local);
                self.exports.push(Item::new(
                    node,
                    name.text().trim_matches(['"', '\'']),
                    SymbolKind::Reexport,
                ));
            }
        } else if let Some(namespace) = node.child("namespace_export") {
            self.exports.push(Item::new(node, namespace.first_child()?.text(), SymbolKind::Reexport));
        } else if node.field("source").is_none() && !node.has("namespace") {
            return self.export_value(node, node.children().last()?);
        }
        None
    }

    /// The one value that a module stands for.
    fn export_value<'a>(&mut self, statement: Node<'a>, value: Node<'a>) -> Option<Descend<'a>> {
        if value.kind() == "identifier" {
            self.out.alias("default", value.text());
            self.exports.push(Item::new(statement, value.text(), SymbolKind::Reexport));
            return None;
        }
        let (name, kind) =
            (value.field_text("name").unwrap_or("default"), value_kind(Some(value), SymbolKind::Const));
        self.out.alias("default", name);
        self.out.define(Item::new(statement, name, kind));
        match value.kind() {
            "object" => members(Some(value), name, kind),
            _ => members(value.field("body").filter(|_| kind == SymbolKind::Class), name, kind),
        }
    }

    fn common_js<'a>(&mut self, statement: Node<'a>, assignment: Node<'a>) -> Option<Descend<'a>> {
        let mut value = assignment;
        let mut targets = Vec::new();
        while value.kind() == "assignment_expression" {
            targets.push(value.field_text("left")?);
            value = value.field("right")?;
        }
        for target in &targets {
            let name = target.trim_start_matches("module.").strip_prefix("exports.");
            if let Some(name) = name.filter(|name| !name.contains(['.', '[']) && *name != "__esModule") {
                self.exports.push(Item::new(statement, name, value_kind(Some(value), SymbolKind::Const)));
            } else if let Some((class, name)) = target.split_once(".prototype.") {
                let parent = Parent { name: class, kind: SymbolKind::Class };
                self.out.define(
                    Item::new(statement, name, value_kind(Some(value), SymbolKind::Var)).within(Some(parent)),
                );
            }
        }
        if !targets.contains(&"module.exports") {
            return None;
        } else if value.kind() != "object" {
            return self.export_value(statement, value);
        }
        for property in value.children() {
            let (name, kind) = match property.kind() {
                "shorthand_property_identifier" => (Some(property), SymbolKind::Reexport),
                "method_definition" => (property.field("name"), SymbolKind::Function),
                _ => (property.field("key"), value_kind(property.field("value"), SymbolKind::Const)),
            };
            let name = name.filter(|name| name.kind() != "computed_property_name");
            self.exports
                .extend(name.map(|name| Item::new(property, name.text().trim_matches(['"', '\'']), kind)));
        }
        None
    }
}

/// The names that a declaration binds.
fn declared(node: Node<'_>) -> Vec<(&str, SymbolKind)> {
    let kind = match node.kind() {
        "function_declaration" | "generator_function_declaration" | "function_signature" => {
            SymbolKind::Function
        }
        "class_declaration" | "abstract_class_declaration" => SymbolKind::Class,
        "interface_declaration" => SymbolKind::Interface,
        "type_alias_declaration" => SymbolKind::Type,
        "enum_declaration" => SymbolKind::Enum,
        "internal_module" | "module" => SymbolKind::Module,
        "lexical_declaration" | "variable_declaration" => return variables(node),
        _ => return Vec::new(),
    };
    node.field_text("name").map(|name| (name.trim_matches(['"', '\'']), kind)).into_iter().collect()
}

fn variables(node: Node<'_>) -> Vec<(&str, SymbolKind)> {
    let plain = if node.has("const") { SymbolKind::Const } else { SymbolKind::Var };
    let mut names = Vec::new();
    for declarator in node.children() {
        let kind = value_kind(declarator.field("value"), plain);
        let mut patterns: Vec<_> = declarator.field("name").into_iter().collect();
        while let Some(pattern) = patterns.pop() {
            match pattern.kind() {
                "identifier" | "shorthand_property_identifier_pattern" => names.push((pattern.text(), kind)),
                "pair_pattern" => patterns.extend(pattern.field("value")),
                "assignment_pattern" | "object_assignment_pattern" => patterns.extend(pattern.field("left")),
                _ => patterns.extend(pattern.children().collect::<Vec<_>>().into_iter().rev()),
            }
        }
    }
    names
}

fn value_kind(value: Option<Node<'_>>, otherwise: SymbolKind) -> SymbolKind {
    match value.map(Node::kind) {
        Some("arrow_function" | "function_expression" | "generator_function") => SymbolKind::Function,
        Some("class") => SymbolKind::Class,
        _ => otherwise,
    }
}

/// The first `.description("…")` in a file that uses commander.
fn commander_help(out: &Outline<'_>, root: Node<'_>) -> Option<String> {
    out.facts.imports.iter().find(|import| import.spec.contains("commander"))?;
    root.around("description").find_map(|method| {
        let argument = method.parent()?.parent()?.field("arguments")?.first_child()?;
        (argument.kind() == "string").then(|| help(argument.unquoted()))?
    })
}
