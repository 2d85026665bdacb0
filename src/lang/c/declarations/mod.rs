//! C and C++, where public is what another file can use. That is everything a header declares, and
//! what a source file defines without `static`.

mod annotations;
mod bodies;
mod skeleton;
mod tokens;

use self::skeleton::Skeleton;
pub use self::skeleton::{Directive, skeleton, split_word};
pub use self::tokens::{Token, next_token};
use super::references::RULES;
use crate::lang::read::code::Code;
use crate::lang::read::comment::{SLASHES, Style};
use crate::lang::read::lines::Lines;
use crate::lang::read::outline::{Item, Outline, members};
use crate::lang::read::syntax::{self, Descend, Node, Parent};
use crate::lang::{Import, ImportKind, Skip, SymbolKind, objc};

const COMMENTS: Style = Style { is_preamble: opens_header, ..SLASHES };

/// Keywords stand first in a declaration, however many names follow them.
const MAX_SPECIFIERS: usize = 8;

/// `.h` is shared, so the content decides between the two grammars.
pub const C: Code =
    Code { rules: &RULES, skeleton: None, comments: COMMENTS, read: |out| read(out, skeleton(out.text)) };
pub const CPP: Code = Code {
    rules: &RULES,
    skeleton: None,
    comments: COMMENTS,
    read: |out| read(out, Skeleton { is_cpp: true, ..skeleton(out.text) }),
};

fn read(out: &mut Outline<'_>, skeleton: Skeleton<'_>) -> Result<(), Skip> {
    if objc::declarations::is_header(out.text) {
        return objc::declarations::read(out);
    }
    let tree = syntax::parse(skeleton.grammar(), &skeleton.bytes)?;
    let root = Node::root(&tree, out.text);
    let mut reader =
        Reader { out, header_only: Vec::new(), has_definitions: false, hidden_until: 0, private: false };
    reader.directives(&skeleton.directives);
    syntax::walk(root, |node, parent| reader.declaration(node, parent));
    let Reader { header_only, has_definitions, .. } = reader;
    if has_definitions && !has_guard(out.text, &skeleton.directives) {
        header_only.into_iter().for_each(|index| out.items[index].public = false);
    }
    for item in &mut out.items {
        // A doc comment stands above the macros that were blanked before a declaration.
        let blanks = skeleton.bytes.iter().take(item.start).rev().take_while(|&&byte| byte == b' ');
        item.start -= blanks.count();
    }
    if out.wants_bodies() {
        bodies::walk(out, &skeleton, root);
    }
    Ok(())
}

/// `#pragma once`, or the `#ifndef` of an include guard.
fn opens_header(code: &str) -> bool {
    code.starts_with("#pragma once") || code.starts_with("#ifndef") && code.to_uppercase().contains("_H")
}

pub fn include(target: &str) -> Option<Import> {
    let kind = if target.starts_with('"') { ImportKind::File } else { ImportKind::Module };
    Some(Import::new(kind, target.strip_prefix(['"', '<'])?.split(['"', '>']).next()?))
}

/// Whether the file opens with `#pragma once`, or lies wholly inside an include guard.
fn has_guard(text: &str, directives: &[Directive<'_>]) -> bool {
    match directives {
        [first, ..] if first.name == "pragma" => first.argument.starts_with("once"),
        [first, second, .., last] => {
            (first.name, second.name, last.name) == ("ifndef", "define", "endif")
                && split_word(first.argument).0 == split_word(second.argument).0
                && text.get(last.range.end..).is_some_and(|rest| !rest.contains(['}', ';']))
        }
        _ => false,
    }
}

struct Reader<'o, 't> {
    out: &'o mut Outline<'t>,
    /// The items that are public only if this file is a header.
    header_only: Vec<usize>,
    /// Whether the file defines a function or variable as only a source file would.
    has_definitions: bool,
    /// The line where the current unnamed or `detail` namespace ends.
    hidden_until: u32,
    /// Whether the class being read is in a `private:` section.
    private: bool,
}

impl Reader<'_, '_> {
    fn directives(&mut self, directives: &[Directive<'_>]) {
        let lines = Lines::new(self.out.text);
        for Directive { name, argument, range, in_body } in directives {
            let line = lines.at(range.start);
            if *name == "define" && !in_body {
                let (name, value) = split_word(argument);
                let is_guard = name.trim_end_matches('_').ends_with("_H");
                let is_flag = value.trim().is_empty()
                    || value.trim_start().starts_with("/*") && value.trim_end().ends_with("*/");
                let item = Item::at(range.start, (line, lines.at(range.end)), name, SymbolKind::Macro);
                self.declare(item.public(!is_guard && !is_flag));
            } else if let Some(import) = include(argument).filter(|_| matches!(*name, "include" | "import")) {
                self.out.facts.imports.extend((!in_body).then(|| import.clone()));
                self.out.import_site(line, import, Vec::new());
            }
        }
    }

    fn declaration<'a>(&mut self, outer: Node<'a>, parent: Option<Parent<'a>>) -> Option<Descend<'a>> {
        let templates = std::iter::successors(Some(outer), |node| {
            (node.kind() == "template_declaration").then(|| node.children().last())?
        });
        let node = templates.last()?;
        match node.kind() {
            "namespace_definition" => {
                if node.field_text("name").is_none_or(|name| matches!(name, "detail" | "internal")) {
                    self.hidden_until = self.hidden_until.max(node.end_line());
                } else if self.out.facts.package.is_none() {
                    self.out.facts.package = node.field_text("name").map(str::to_owned);
                }
                return node.field("body").map(Descend::Through);
            }
            "linkage_specification" | "declaration_list" => return Some(Descend::Through(node)),
            "access_specifier" => self.private = node.text() == "private",
            "alias_declaration" | "concept_definition" => {
                self.declare(Item::new(outer, node.field_text("name")?, SymbolKind::Type).within(parent));
            }
            "enumerator" => {
                self.out.define(Item::new(node, node.field_text("name")?, SymbolKind::Const).within(parent))
            }
            "function_definition" | "declaration" | "field_declaration" | "type_definition" => {
                let tag = node.field("type").and_then(|specifier| self.tag(outer, specifier, node, parent));
                for declarator in node.fields("declarator") {
                    self.declarator(outer, node, declarator, parent);
                }
                return tag;
            }
            _ => return self.tag(outer, node, node, parent),
        }
        None
    }

    /// A struct, union, enum or class with a body. One with no name takes its typedef's.
    fn tag<'a>(
        &mut self,
        outer: Node<'a>,
        node: Node<'a>,
        statement: Node<'a>,
        parent: Option<Parent<'a>>,
    ) -> Option<Descend<'a>> {
        let kind = match node.kind() {
            "struct_specifier" | "union_specifier" => SymbolKind::Struct,
            "enum_specifier" => SymbolKind::Enum,
            "class_specifier" => SymbolKind::Class,
            _ => return None,
        };
        let body = node.field("body")?;
        let alias = || statement.field("declarator").filter(|_| statement.kind() == "type_definition");
        let (class, name) = unqualified(innermost(node.field("name").or_else(alias)?).0);
        let parent = parent.or(class.map(|name| Parent { name, kind: SymbolKind::Class }));
        self.declare(Item::new(outer, name, kind).within(parent));
        if parent.is_none() {
            self.private = kind == SymbolKind::Class;
        }
        members(Some(body), name, kind)
    }

    fn declarator(
        &mut self,
        outer: Node<'_>,
        node: Node<'_>,
        declarator: Node<'_>,
        parent: Option<Parent<'_>>,
    ) {
        let (identifier, is_function) = innermost(declarator);
        let (class, name) = unqualified(identifier);
        let parent = parent.or(class.map(|name| Parent { name, kind: SymbolKind::Class }));
        // With no type before it, a call at the top level is a macro's.
        if node.field("type").is_none() && parent.is_none() {
            self.has_definitions |= node.kind() == "function_definition";
            return;
        }
        let specifiers = || node.children().take(MAX_SPECIFIERS);
        let has = |word: &str| specifiers().any(|child| child.text() == word);
        let kind = match node.kind() {
            "type_definition" => SymbolKind::Type,
            _ if is_function => SymbolKind::Function,
            _ if has("const") || has("constexpr") => SymbolKind::Const,
            _ => SymbolKind::Var,
        };
        let item = Item::new(outer, name, kind).within(parent);
        let is_inline = has("inline") || has("constexpr") || outer.kind() == "template_declaration";
        let defines = node.kind() == "function_definition" || kind == SymbolKind::Var && !has("extern");
        self.out.facts.is_entry |= defines && parent.is_none() && name == "main";
        if parent.is_some() {
            self.has_definitions |= class.is_some() && defines && !is_inline;
            self.out.define(item.public(class.is_some() || !self.private));
        } else if has("static") && kind == SymbolKind::Const {
            self.declare(item);
        } else if has("static") && !is_inline {
            self.has_definitions |= is_function && defines;
            self.out.define(item.public(false));
        } else if !is_inline && (defines || declarator.kind() == "init_declarator") {
            self.has_definitions |= defines;
            self.out.define(item.public(outer.line() > self.hidden_until));
        } else {
            self.declare(item);
        }
    }

    /// Adds what other files see only through a header: a type, macro, prototype or inline function.
    fn declare(&mut self, item: Item) {
        if !item.name.is_empty() {
            self.header_only.push(self.out.items.len());
            let public = item.public && item.lines.0 > self.hidden_until;
            self.out.define(item.public(public));
        }
    }
}

/// The name inside a declarator, and whether it is a function's: `*f(void)` is, `(*f)(void)` is not.
pub fn innermost(declarator: Node<'_>) -> (Node<'_>, bool) {
    let (mut node, mut is_function) = (declarator, false);
    loop {
        let inner = match node.kind() {
            "parenthesized_declarator" | "reference_declarator" => node.children().last(),
            "attributed_declarator" => node.first_child(),
            _ => node.field("declarator"),
        };
        let Some(inner) = inner else { return (node, is_function) };
        match node.kind() {
            "function_declarator" => is_function = true,
            "pointer_declarator" | "array_declarator" => is_function = false,
            _ => {}
        }
        node = inner;
    }
}

/// `a::Class<T>::name<U>` as its class and its name.
fn unqualified(name: Node<'_>) -> (Option<&str>, &str) {
    let (mut class, mut node) = (None, name);
    while let Some(inner) = node.field("name") {
        class = node.field("scope").map(|scope| scope.field("name").unwrap_or(scope).text()).or(class);
        node = inner;
    }
    (class, node.text())
}
