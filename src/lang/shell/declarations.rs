//! Shell, where public is a function whose name has no leading underscore.

use super::references::{DIALECT, RULES};
use crate::lang::read::code::Code;
use crate::lang::read::comment::{HASH, Style};
use crate::lang::read::outline::{Item, Outline};
use crate::lang::read::syntax::{self, Descend, Node};
use crate::lang::{Import, ImportKind, Skip, SymbolKind};

pub const CODE: Code = Code {
    rules: &RULES,
    skeleton: None,
    comments: Style { is_preamble: |code| code.starts_with("set -"), ..HASH },
    read,
};

fn read(out: &mut Outline<'_>) -> Result<(), Skip> {
    let tree = syntax::parse(tree_sitter_bash::LANGUAGE, out.text.as_bytes())?;
    let root = Node::root(&tree, out.text);
    syntax::walk(root, |node, _| {
        match node.kind() {
            "function_definition" => {
                let name = node.field_text("name")?;
                out.define(Item::new(node, name, SymbolKind::Function).public(!name.starts_with('_')));
            }
            "if_statement"
            | "elif_clause"
            | "else_clause"
            | "list"
            | "compound_statement"
            | "declaration_command" => {
                return Some(Descend::Through(node));
            }
            "variable_assignment" => {
                out.define(Item::new(node, node.field_text("name")?, SymbolKind::Var).public(false))
            }
            _ => out.facts.imports.extend(source(node)),
        }
        None
    });
    let words = root.around("source").chain(root.around("."));
    for command in
        words.filter(|word| matches!(word.text(), "source" | ".")).filter_map(|word| word.parent()?.parent())
    {
        source(command).into_iter().for_each(|import| out.import_site(command.line(), import, Vec::new()));
    }
    out.walk_bodies(root, &DIALECT);
    Ok(())
}

/// `source path` or `. path`. A leading `$(dirname …)` or `$SCRIPT_DIR` is the script's directory.
pub fn source(command: Node<'_>) -> Option<Import> {
    command
        .field_text("name")
        .filter(|&name| command.kind() == "command" && matches!(name, "source" | "."))?;
    let argument = command.field_text("argument")?.replace(['"', '\'', '{', '}'], "");
    let path = match argument.strip_prefix("$(dirname") {
        Some(rest) => rest.rsplit_once(")/")?.1,
        None => ["$SCRIPT_DIR/", "$script_dir/", "$DIR/", "$BASH_SOURCE%/*/", "$0%/*/"]
            .iter()
            .find_map(|dir| argument.strip_prefix(dir))
            .unwrap_or(&argument),
    };
    (!path.contains(['$', '`', '(']) && !path.starts_with(['/', '~']))
        .then(|| Import::new(ImportKind::File, path))
}
