//! Python, where public is what `__all__` lists, or else any name without a leading underscore.

use super::frameworks::FRAMEWORKS;
use super::references::{DIALECT, RULES};
use super::skeleton::skeleton;
use crate::lang::read::code::{Code, help};
use crate::lang::read::comment::HASH;
use crate::lang::read::outline::{Item, Outline, members};
use crate::lang::read::syntax::{self, Descend, Node, Parent};
use crate::lang::read::{generated, header, markup, sentence};
use crate::lang::{Import, Skip, SymbolKind};

pub const CODE: Code = Code { rules: &RULES, skeleton: Some(skeleton), comments: HASH, read };

/// What the file has said about `__all__`.
#[derive(Default)]
struct Exports {
    names: Vec<Item>,
    declared: bool,
    /// Whether some of it is computed, so that the list is not the whole of it.
    computed: bool,
}

fn read(out: &mut Outline<'_>) -> Result<(), Skip> {
    let tree = syntax::parse(tree_sitter_python::LANGUAGE, out.text.as_bytes())?;
    let root = Node::root(&tree, out.text);
    if let Some(docstring) = docstring(root) {
        out.facts.doc = header::file_doc(&docstring);
        out.facts.generated =
            generated::marker(docstring.trim_start().split("\n\n").next().unwrap_or_default());
    }
    let mut exports = Exports::default();
    syntax::walk(root, |node, parent| statement(out, &mut exports, node, parent));
    if exports.declared && !exports.computed {
        out.top_level().for_each(|item| item.public = false);
    }
    out.export(exports.names);
    for node in root.around("import") {
        imports(node).into_iter().for_each(|import| out.import_site(node.line(), import, Vec::new()));
    }
    out.facts.help = out.facts.help.take().or_else(|| click_help(root)).or_else(|| argparse_help(root));
    out.walk_bodies(root, &DIALECT);
    out.read_surface(root, &FRAMEWORKS);
    Ok(())
}

fn statement<'a>(
    out: &mut Outline<'_>,
    exports: &mut Exports,
    node: Node<'a>,
    parent: Option<Parent<'a>>,
) -> Option<Descend<'a>> {
    match node.kind() {
        "if_statement" if is_main_guard(node) => out.facts.is_entry = true,
        "if_statement"
        | "elif_clause"
        | "else_clause"
        | "try_statement"
        | "except_clause"
        | "finally_clause"
        | "with_statement"
        | "block"
        | "decorated_definition"
        | "expression_statement" => {
            return Some(Descend::Through(node));
        }
        "function_definition" | "class_definition" => return definition(out, node, parent),
        "type_alias_statement" => {
            let name = node.field_text("left")?.split('[').next()?;
            out.define(item(node, name, SymbolKind::Type).within(parent));
        }
        "assignment" | "augmented_assignment"
            if parent.is_none() && node.field_text("left")? == "__all__" =>
        {
            exports.add(node.field("right")?);
        }
        "call" if matches!(node.field_text("function")?, "__all__.extend" | "__all__.append") => {
            exports.add(node.field("arguments")?);
        }
        "assignment" => assignment(out, node, parent),
        _ if parent.is_none() => {
            for import in imports(node) {
                // `import a as a` is the typed way to pass a name on.
                for name in import.names.iter().filter(|name| name.alias.as_ref() == Some(&name.name)) {
                    out.define(item(node, &name.name, SymbolKind::Reexport));
                }
                out.facts.imports.push(import);
            }
        }
        _ => {}
    }
    None
}

fn item(node: Node<'_>, name: &str, kind: SymbolKind) -> Item {
    Item::new(node, name, kind).public(!name.starts_with('_')).without_comment()
}

fn is_main_guard(node: Node<'_>) -> bool {
    node.field_text("condition")
        .is_some_and(|test| test.contains("__name__") && test.contains("__main__") && test.contains("=="))
}

fn definition<'a>(out: &mut Outline<'_>, node: Node<'a>, parent: Option<Parent<'a>>) -> Option<Descend<'a>> {
    let kind = if node.kind() == "class_definition" { SymbolKind::Class } else { SymbolKind::Function };
    let (name, body) = (node.field_text("name")?, node.field("body"));
    let doc = body.filter(|_| parent.is_none()).and_then(docstring).and_then(|doc| sentence::of_doc(&doc));
    out.define(Item { doc, ..item(node, name, kind).within(parent) });
    members(body.filter(|_| kind == SymbolKind::Class), name, kind)
}

fn assignment(out: &mut Outline<'_>, node: Node<'_>, parent: Option<Parent<'_>>) {
    let chain = std::iter::successors(Some(node), |node| {
        node.field("right").filter(|right| right.kind() == "assignment")
    });
    for left in chain.filter_map(|node| node.field("left")) {
        let is_pattern = matches!(left.kind(), "pattern_list" | "tuple_pattern" | "list_pattern");
        let targets = if is_pattern { left.children().collect() } else { vec![left] };
        for name in targets.into_iter().filter(|target| target.kind() == "identifier").map(Node::text) {
            let kind = if name.contains(char::is_lowercase) { SymbolKind::Var } else { SymbolKind::Const };
            out.define(item(node, name, kind).within(parent));
            if name == "help" && parent.is_some_and(|class| class.name == "Command") {
                out.facts.help = node.field("right").and_then(string).and_then(|text| help(&text));
            }
        }
    }
}

impl Exports {
    fn add(&mut self, value: Node<'_>) {
        self.declared = true;
        let mut stack = vec![value];
        while let Some(node) = stack.pop() {
            match node.kind() {
                "string" => {
                    self.names.push(Item::new(node, node.unquoted(), SymbolKind::Reexport).without_comment())
                }
                "list"
                | "tuple"
                | "expression_list"
                | "argument_list"
                | "binary_operator"
                | "parenthesized_expression" => {
                    stack.extend(node.children().collect::<Vec<_>>().into_iter().rev());
                }
                _ => self.computed = true,
            }
        }
    }
}

pub fn imports(node: Node<'_>) -> Vec<Import> {
    let dotted = |node: Node<'_>| node.text().replace([' ', '\t', '\\', '\n'], "");
    let named = |name: Node<'_>| {
        (dotted(name.field("name").unwrap_or(name)), name.field_text("alias").map(str::to_owned))
    };
    match node.kind() {
        "import_statement" => {
            let names = node.fields("name").into_iter().map(named);
            names.map(|(spec, alias)| Import::module(&spec).taking("", alias.as_deref())).collect()
        }
        "import_from_statement" => {
            let Some(module) = node.field("module_name") else { return Vec::new() };
            let names = node.fields("name").into_iter().map(named);
            let import = names.fold(Import::module(&dotted(module)), |import, (name, alias)| {
                import.taking(&name, alias.as_deref())
            });
            vec![if node.has("wildcard_import") { import.taking("*", None) } else { import }]
        }
        _ => Vec::new(),
    }
}

pub fn docstring(body: Node<'_>) -> Option<String> {
    let first = body.first_child().filter(|first| first.kind() == "expression_statement")?;
    let literal = first.first_child().filter(|literal| literal.kind() == "string")?;
    let is_raw = literal.text().starts_with(['r', 'R']);
    Some(if is_raw { literal.unquoted().to_owned() } else { markup::unescape(literal.unquoted()) })
}

/// A literal string as typed, through parentheses, concatenation and `_("…")`.
fn string(node: Node<'_>) -> Option<String> {
    let inner = std::iter::successors(Some(node), |node| match node.kind() {
        "parenthesized_expression" => node.first_child(),
        "call" => node.field("arguments")?.first_child(),
        _ => None,
    });
    let node = inner.last()?;
    match node.kind() {
        "string" if !node.has("interpolation") => Some(node.unquoted().to_owned()),
        "concatenated_string" => Some(node.children().map(Node::unquoted).collect()),
        _ => None,
    }
}

fn keyword_string(call: Node<'_>, keyword: &str) -> Option<String> {
    let argument =
        call.field("arguments")?.children().find(|argument| argument.field_text("name") == Some(keyword))?;
    string(argument.field("value")?)
}

/// The help of a click or Typer group, or of the file's only command.
fn click_help(root: Node<'_>) -> Option<String> {
    let decorated = |suffix: &'static str| {
        root.children_of("decorated_definition").filter_map(move |node| {
            let mut calls = node.children_of("decorator").filter_map(Node::first_child);
            let call = calls.find(|call| call.field("function").unwrap_or(*call).text().ends_with(suffix))?;
            Some((call, node.field("definition")?))
        })
    };
    let only_command = || decorated(".command").next().filter(|_| decorated(".command").count() == 1);
    let (call, function) = decorated(".group").next().or_else(only_command)?;
    help(&keyword_string(call, "help").or_else(|| docstring(function.field("body")?))?)
}

fn argparse_help(root: Node<'_>) -> Option<String> {
    let mut names = root.around("ArgumentParser").filter(|node| node.kind() == "identifier");
    names.find_map(|name| {
        let outer = name.parent()?;
        let call = if outer.kind() == "attribute" { outer.parent()? } else { outer };
        help(&keyword_string(call, "description")?)
    })
}
