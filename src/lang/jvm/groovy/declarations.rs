//! Groovy, where public is all but `private`.

use super::references::{RULES, walk};
use super::statements::{Declaration, dotted, statements};
use super::tokens::{Tokens, next, tokens};
use crate::lang::read::code::{Code, JAVADOC};
use crate::lang::read::outline::{Item, Outline};
use crate::lang::{Import, Skip, SymbolKind};

pub const CODE: Code = Code { rules: &RULES, skeleton: None, comments: JAVADOC, read };

fn read(out: &mut Outline<'_>) -> Result<(), Skip> {
    let text = out.text;
    let tokens = tokens(text);
    for statement in statements(&tokens) {
        let [first, ..] = statement else { continue };
        if let Some(package) = package(statement) {
            out.facts.package = Some(package);
        } else if let Some(import) = import(statement) {
            out.import(first.line, import);
        } else if let Some(found) =
            Declaration::of(statement, false).filter(|found| found.kind != SymbolKind::Var)
        {
            let members = statements(found.head_and_body().1).into_iter().filter(|_| found.kind.is_type());
            let mut members = members.filter_map(|member| Declaration::of(member, true));
            out.facts.is_entry |= members.any(|member| member.name() == "main" && member.has("static"));
            let lines = (first.line, statement.last().unwrap_or(first).line);
            out.define(Item::at(first.start, lines, found.name(), found.kind).public(!found.has("private")));
        }
    }
    out.walk_without_tree(|w| walk(w, text, &tokens));
    Ok(())
}

fn spelled(path: Tokens<'_, '_>) -> String {
    path.iter().map(|token| token.text).collect::<String>().trim_end_matches('.').to_owned()
}

pub fn package(statement: Tokens<'_, '_>) -> Option<String> {
    (next(statement) == "package").then(|| spelled(dotted(&statement[1..]).0))
}

pub fn import(statement: Tokens<'_, '_>) -> Option<Import> {
    let rest = statement.get(1..).filter(|_| next(statement) == "import")?;
    let (path, after) = dotted(&rest[usize::from(next(rest) == "static")..]);
    let import = Import::module(&spelled(path));
    Some(match after {
        [star] if star.text == "*" => import.taking("*", None),
        [word, alias] if word.text == "as" => import.taking("", Some(alias.text)),
        _ => import,
    })
}
