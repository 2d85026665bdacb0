//! Collects what a reader finds, and splits it into facts and detail.

use rustc_hash::{FxHashMap, FxHashSet};

use super::comment::{self, Style};
use super::definitions::{self, clean_name};
use super::syntax::{Descend, Node, Parent};
use super::walker::{Dialect, Walker};
use super::{generated, header, sentence};
use crate::base::text;
use crate::lang::script;
use crate::lang::semantics::Semantics;
use crate::lang::surface::Surface;
use crate::lang::{Analysis, Definition, Detail, Facts, Import, ImportSite, Symbol, SymbolKind, Tier};

/// A definition on its way to becoming a [`Symbol`] and a [`Definition`].
pub struct Item {
    pub name: String,
    pub kind: SymbolKind,
    pub public: bool,
    pub parent: Option<String>,
    /// The byte that its doc comment stands above.
    pub start: usize,
    pub lines: (u32, u32),
    /// Documentation that is not a comment above it, such as a docstring.
    pub doc: Option<String>,
}

impl Item {
    /// A public top-level item that spans `node`.
    pub fn new(node: Node<'_>, name: &str, kind: SymbolKind) -> Self {
        Self::at(node.start(), (node.line(), node.end_line()), name, kind)
    }

    pub fn at(start: usize, lines: (u32, u32), name: &str, kind: SymbolKind) -> Self {
        Self { name: clean_name(name), kind, public: true, parent: None, start, lines, doc: None }
    }

    pub fn public(self, public: bool) -> Self {
        Self { public, ..self }
    }

    /// For languages where a comment above a definition is a remark, not its documentation.
    pub fn without_comment(self) -> Self {
        Self { start: 0, ..self }
    }

    /// Makes it a member, if there is a parent. A type's function is a method.
    pub fn within(self, parent: Option<Parent<'_>>) -> Self {
        let Some(parent) = parent else { return self };
        let is_method = self.kind == SymbolKind::Function && parent.kind != SymbolKind::Module;
        let kind = if is_method { SymbolKind::Method } else { self.kind };
        Self { parent: Some(clean_name(parent.name)), kind, ..self }
    }
}

/// Broken syntax can make any stretch of a file look like an import's or a package's name.
fn is_name(text: &str) -> bool {
    !text.is_empty() && text.len() <= text::SENTENCE_LIMIT && !text.contains(char::is_control)
}

/// The step into the members of `name`, if it has a body.
pub fn members<'a>(body: Option<Node<'a>>, name: &'a str, kind: SymbolKind) -> Option<Descend<'a>> {
    Some(Descend::Members(body?, Parent { name, kind }))
}

pub struct Outline<'a> {
    pub text: &'a str,
    pub facts: Facts,
    pub items: Vec<Item>,
    pub surface: Surface,
    sites: Vec<ImportSite>,
    aliases: Vec<(String, String)>,
    style: &'a Style,
    tier: Tier,
    walked: Option<(Semantics, Vec<Definition>)>,
    syntax_error: Option<u32>,
}

impl<'a> Outline<'a> {
    pub fn new(text: &'a str, style: &'a Style, tier: Tier) -> Self {
        Self {
            text,
            facts: Facts::default(),
            items: Vec::new(),
            surface: Surface::default(),
            sites: Vec::new(),
            aliases: Vec::new(),
            style,
            tier,
            walked: None,
            syntax_error: None,
        }
    }

    pub fn define(&mut self, item: Item) {
        if !item.name.is_empty() {
            self.items.push(item);
        }
    }

    pub fn top_level(&mut self) -> impl Iterator<Item = &mut Item> {
        self.items.iter_mut().filter(|item| item.parent.is_none())
    }

    /// Makes public the items that an export list names. A name that the file does not define
    /// is added as it is given.
    pub fn export(&mut self, exports: Vec<Item>) {
        let names: FxHashSet<&str> = exports.iter().map(|item| item.name.as_str()).collect();
        let mut defined = FxHashSet::default();
        for item in self.top_level().filter(|item| names.contains(item.name.as_str())) {
            item.public = true;
            defined.insert(item.name.clone());
        }
        exports.into_iter().filter(|item| !defined.contains(&item.name)).for_each(|item| self.define(item));
    }

    /// Records that other files know `local` as `exported`.
    pub fn alias(&mut self, exported: &str, local: &str) {
        if exported != local {
            self.aliases.push((clean_name(exported), clean_name(local)));
        }
    }

    /// Records a top-level import, as a fact and as a site.
    pub fn import(&mut self, line: u32, import: Import) {
        self.facts.imports.push(import.clone());
        self.import_site(line, import, Vec::new());
    }

    /// Records an import for the graph alone.
    pub fn import_site(&mut self, line: u32, import: Import, scope: Vec<String>) {
        self.sites.push(ImportSite { import, line, scope });
    }

    /// The first sentence of the comment above byte `start`.
    pub fn comment_above(&self, start: usize) -> Option<String> {
        sentence::of_doc(&comment::above(self.text, start, self.style)?)
    }

    /// Whether more than facts is wanted, so that a reader can skip work that only bodies need.
    pub fn wants_bodies(&self) -> bool {
        self.tier == Tier::Bodies
    }

    /// Finds the references in the whole tree, if they are wanted. Call it once every item is defined.
    pub fn walk_bodies<'t>(&mut self, root: Node<'t>, dialect: &'static Dialect)
    where
        'a: 't,
    {
        self.walk_trees(&[root], dialect);
    }

    /// The same for a file that is parsed in parts, as a component's script and its markup are.
    pub fn walk_trees<'t>(&mut self, roots: &[Node<'t>], dialect: &'static Dialect)
    where
        'a: 't,
    {
        if self.wants_bodies() {
            self.syntax_error = roots.iter().find_map(|root| root.first_error_line());
            self.walked = Some(Walker::run(dialect, roots, self.text, self.definitions()));
        }
    }

    /// The same for a language that is read from tokens. `walk` lists every definition itself.
    pub fn walk_without_tree(&mut self, walk: impl FnOnce(&mut Walker<'a>)) {
        static NO_NODES: Dialect = Dialect { visit: |w, node| w.pass_through(node), contextual: &[] };
        if self.wants_bodies() {
            self.walked = Some(Walker::run_with(&NO_NODES, self.text, Vec::new(), walk));
        }
    }

    fn definitions(&self) -> Vec<Definition> {
        let items = self.items.iter().filter(|item| item.kind != SymbolKind::Reexport);
        let mut all: Vec<_> = items.map(definition).collect();
        all.sort_by_key(|definition| definition.line);
        all.dedup_by(|a, b| (&a.name, a.end_line) == (&b.name, b.end_line) && a.parent == b.parent);
        all
    }

    pub fn finish(mut self) -> Analysis {
        let leading = comment::leading(self.text, self.style);
        let generated = leading.iter().find_map(|block| generated::marker(&block.text));
        let generated = self.facts.generated.take().or(generated);
        let doc = self.facts.doc.take().or_else(|| header::describe(&leading, self.style));
        self.items.sort_by_key(|item| item.lines.0);
        let symbols = self.symbols();
        let mut seen = FxHashSet::default();
        self.facts.imports.retain(|import| is_name(&import.spec) && seen.insert(import.clone()));
        self.sites.retain(|site| is_name(&site.import.spec));
        self.sites.sort_by_key(|site| site.line);
        let package = self.facts.package.take().filter(|package| is_name(package));
        let is_entry = self.facts.is_entry || script::interpreter(self.text).is_some();
        let (semantics, mut definitions) = match self.walked.take() {
            Some(walked) => walked,
            None if self.wants_bodies() => (Semantics::default(), self.definitions()),
            None => Default::default(),
        };
        definitions::complete(&mut definitions, self.text, self.style);
        let skipped = self.facts.skipped;
        Analysis {
            semantics,
            surface: self.surface,
            facts: Facts { doc, symbols, package, generated, is_entry, ..self.facts },
            detail: Detail {
                definitions,
                imports: self.sites,
                aliases: self.aliases,
                skipped,
                syntax_error: self.syntax_error,
            },
        }
    }

    /// Each public name once, with the first documentation that any of its overloads has.
    fn symbols(&self) -> Vec<Symbol> {
        let mut symbols: Vec<Symbol> = Vec::new();
        let (mut positions, mut comments) = (FxHashMap::default(), FxHashMap::default());
        for item in self.items.iter().filter(|item| item.public && item.parent.is_none()) {
            let position = *positions.entry(&item.name).or_insert_with(|| {
                symbols.push(Symbol { name: item.name.clone(), kind: item.kind, doc: None });
                symbols.len() - 1
            });
            let symbol = &mut symbols[position];
            symbol.kind = symbol.kind.min(item.kind);
            if symbol.doc.is_none() {
                // The names of one declaration share its comment, which is read once.
                let comment =
                    || comments.entry(item.start).or_insert_with(|| self.comment_above(item.start)).clone();
                symbol.doc = item.doc.clone().or_else(comment);
            }
        }
        symbols
    }
}

fn definition(item: &Item) -> Definition {
    Definition {
        parent: item.parent.clone(),
        public: item.public,
        doc: item.doc.clone(),
        is_member: item.parent.is_some(),
        ..Definition::new(item.name.clone(), item.kind, item.lines.0, item.lines.1)
    }
}
