//! The lists under a definition: what it calls, its kin, and who uses it.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use super::outline;
use super::page::{List, Piece, Tier};
use super::reader::Reader;
use super::sources::Printed;
use crate::graph::records::{Class, Confidence, Endpoint, FileId, Relation, SymbolId};
use crate::graph::walk::{Certainty, Inbound, Matches, Subject, edges_from, in_inline_tests, reached_by};
use crate::lang::semantics::Usage;

/// A helper of at most this many lines is worth printing whole.
const SHORT_HELPER_LINES: u32 = 8;
const HELPERS: usize = 3;
/// Possible callers are listed only while there are few, since a common name matches everywhere.
const MAX_POSSIBLE: usize = 3;

/// How many rows each list may have.
#[derive(Clone, Copy)]
pub struct Limits {
    pub calls: usize,
    pub kin: usize,
    pub uses: usize,
    /// Whether uses that are only possible, or are in tests, are left out and not counted.
    pub only_sure_uses: bool,
}

pub struct Around<'a> {
    reader: &'a Reader<'a>,
    inbound: &'a Inbound<'a>,
    printed: &'a Printed,
    limits: Limits,
    /// The definitions and the lines that have a row already.
    listed: FxHashSet<SymbolId>,
    quoted: FxHashSet<(FileId, u32)>,
    /// Short functions that the definitions call.
    pub helpers: Vec<SymbolId>,
}

/// The lines of one function that use the subject.
struct Site {
    file: FileId,
    within: Option<usize>,
    lines: Vec<u32>,
    /// What it names in the subject's place, if it is not the subject itself.
    through: Option<SymbolId>,
    certainty: Certainty,
    confidence: Confidence,
    is_call: bool,
    is_test: bool,
}

impl<'a> Around<'a> {
    pub fn new(
        reader: &'a Reader<'a>,
        inbound: &'a Inbound<'a>,
        printed: &'a Printed,
        limits: Limits,
    ) -> Self {
        Self {
            reader,
            inbound,
            printed,
            limits,
            listed: FxHashSet::default(),
            quoted: FxHashSet::default(),
            helpers: Vec::new(),
        }
    }

    /// `overloads` are those of `id` that the answer has, itself included.
    pub fn lists(&mut self, id: SymbolId, overloads: &[SymbolId]) -> Vec<List> {
        let graph = self.reader.graph;
        let subject = Subject::of_overloads(graph, overloads);
        let target = match graph.symbol(id).parent {
            Some(_) => graph.symbol(id).full_name(),
            None => format!("{}:{}", graph.files[id.0].path.as_str(), graph.symbol(id).line),
        };
        let ask = |kind: &str| super::command(&format!("query {kind}"), &target);
        let is_type = graph.symbol(id).kind.is_type();
        let (above, below) =
            if is_type { ("extends", "extended by") } else { ("overrides", "overridden by") };
        let starts = || subject.symbols.iter().copied();
        let bases = self.fresh(self.inbound.kin.ancestors(starts()).into_iter().map(|(_, id)| id));
        let mut heirs = self.fresh(self.inbound.kin.descendants(starts()).into_iter().map(|(_, id)| id));
        heirs.sort_by_key(|heir| graph.files[heir.0].class == Class::Test);
        let mut callees = self.callees(id, overloads);
        callees.retain(|callee| !bases.contains(callee) && self.limits.calls > 0);
        let (reader, limits) = (self.reader, self.limits);
        self.listed.extend(
            callees
                .iter()
                .take(limits.calls)
                .chain(bases.iter().take(limits.kin))
                .chain(heirs.iter().take(limits.kin)),
        );
        let is_helper = |callee: &&SymbolId| {
            let symbol = graph.symbol(**callee);
            let is_near = graph.files[callee.0].path.dir_str() == graph.files[id.0].path.dir_str();
            symbol.is_callable()
                && is_near
                && (1..SHORT_HELPER_LINES).contains(&(symbol.end_line - symbol.first_line))
        };
        self.helpers.extend(callees.iter().take(limits.calls).filter(is_helper).take(if is_type {
            0
        } else {
            HELPERS
        }));
        let (sites, total) = self.sites(&subject, &heirs);
        let rows: Vec<Piece> = sites.iter().take(limits.uses).map(|site| self.use_row(site)).collect();
        let mut uses = List::new("used by", Tier::Uses, rows.into_iter(), limits.uses, ask("consumers"));
        uses.count_as(total);
        let methods =
            if is_type && limits.calls > 0 { outline::methods_outside(reader, id) } else { Vec::new() };
        let whole_file = super::command("show", graph.files[id.0].path.as_str());
        vec![
            List::new("methods", Tier::Signatures, methods.into_iter(), 2 * limits.calls, whole_file),
            List::new(
                "calls",
                Tier::Signatures,
                callees.iter().map(|&id| reader.signature_row(id)),
                limits.calls,
                ask("deps"),
            ),
            List::new(
                above,
                Tier::Signatures,
                bases.iter().map(|&id| reader.name_row(id)),
                limits.kin,
                ask("lookup"),
            ),
            List::new(
                below,
                Tier::Signatures,
                heirs.iter().map(|&id| reader.name_row(id)),
                limits.kin,
                ask("consumers"),
            ),
            uses,
        ]
    }

    /// Those of `symbols` that are not yet on the page, each once.
    fn fresh(&self, symbols: impl Iterator<Item = SymbolId>) -> Vec<SymbolId> {
        let mut seen = FxHashSet::default();
        let is_fresh = |id: &SymbolId| {
            let symbol = self.reader.graph.symbol(*id);
            !self.printed.holds(id.0, symbol.line, symbol.end_line)
                && !self.listed.contains(id)
                && seen.insert(*id)
        };
        symbols.filter(is_fresh).collect()
    }

    /// In the order of their first calls.
    fn callees(&self, id: SymbolId, overloads: &[SymbolId]) -> Vec<SymbolId> {
        let graph = self.reader.graph;
        let mut edges = edges_from(graph, &Endpoint::of(id));
        edges.retain(|(_, edge)| {
            let is_function = edge.to.symbol().is_some_and(|callee| graph.symbol(callee).is_callable());
            let is_call = edge.usage == Some(Usage::Call) || edge.usage == Some(Usage::Value) && is_function;
            is_call && edge.lines.iter().any(|&line| overloads.iter().any(|&it| graph.symbol(it).spans(line)))
        });
        edges.sort_by_key(|(_, edge)| edge.lines.first().copied());
        let mut callees = self.fresh(edges.iter().filter_map(|(_, edge)| edge.to.symbol()));
        // A call of a type reaches its constructor too, and one row says enough.
        let all = callees.clone();
        callees.retain(|&(file, at)| {
            let entry = reached_by(&graph.files[file], at);
            entry == at || !all.contains(&(file, entry))
        });
        callees
    }

    /// The sites worth a row, the most telling first, and how many there are in all.
    fn sites(&mut self, subject: &Subject, heirs: &[SymbolId]) -> (Vec<Site>, usize) {
        let graph = self.reader.graph;
        let mut sites: Vec<Site> = Vec::new();
        for user in self.inbound.uses(subject, Matches::OfSymbols, 1).users {
            let (file, start) = (&graph.files[user.file], sites.len());
            let uses = user.uses.iter().filter(|(_, edge)| {
                edge.relation == Relation::References && edge.usage != Some(Usage::Import)
            });
            let mut lines: Vec<_> = uses
                .flat_map(|(certainty, edge)| edge.lines.iter().map(move |&line| (line, *certainty, edge)))
                .collect();
            lines.sort_by_key(|&(line, certainty, _)| (line, certainty));
            lines.dedup_by_key(|(line, ..)| *line);
            for (line, certainty, edge) in lines {
                let within = file.symbol_at(line);
                let declares_heir = within
                    .is_some_and(|at| heirs.contains(&(user.file, at)) && file.symbols[at].line == line);
                // A type's own methods name it all the time.
                let is_own = within.and_then(|at| file.parent_of(at));
                let is_own = is_own.is_some_and(|at| subject.symbols.contains(&(user.file, at)));
                if declares_heir
                    || is_own
                    || self.printed.holds(user.file, line, line)
                    || self.quoted.contains(&(user.file, line))
                {
                    continue;
                }
                match sites[start..]
                    .last_mut()
                    .filter(|last| last.within == within && last.certainty == certainty)
                {
                    Some(last) => last.lines.push(line),
                    None => sites.push(Site {
                        file: user.file,
                        within,
                        lines: vec![line],
                        through: edge.to.symbol().filter(|_| certainty == Certainty::Through),
                        certainty,
                        confidence: edge.confidence,
                        is_call: edge.usage == Some(Usage::Call),
                        is_test: file.class == Class::Test || in_inline_tests(file, line),
                    }),
                }
            }
        }
        if self.limits.only_sure_uses {
            sites.retain(|site| !site.is_test && site.certainty != Certainty::Matched);
        }
        let total = sites.len();
        let is_weak = |site: &Site| site.confidence == Confidence::Low;
        if sites.iter().filter(|site| is_weak(site) && !site.is_test).count() > MAX_POSSIBLE {
            sites.retain(|site| !is_weak(site));
        }
        // `run:` speaks for the tests, so one of them is enough as an example.
        let example = sites
            .iter()
            .position(|site| site.is_test && site.certainty == Certainty::Resolved)
            .map(|at| sites.remove(at));
        sites.retain(|site| !site.is_test);
        let homes = subject.homes();
        sites.sort_by_key(|site| {
            (is_weak(site), site.certainty, Reverse(site.is_call), !homes.contains(&site.file))
        });
        sites.extend(example);
        self.quoted.extend(sites.iter().take(self.limits.uses).map(|site| (site.file, site.lines[0])));
        (sites, total)
    }

    fn use_row(&self, site: &Site) -> Piece {
        let (graph, file) = (self.reader.graph, &self.reader.graph.files[site.file]);
        let lines: Vec<String> = site.lines.iter().take(4).map(u32::to_string).collect();
        let more = if site.lines.len() > lines.len() { ",…" } else { "" };
        let within = site.within.map_or(String::new(), |at| format!(" in {}", file.symbols[at].full_name()));
        let doubt = match (site.through, site.certainty) {
            (Some(kin), _) => format!(" (through {})", graph.symbol(kin).full_name()),
            (None, Certainty::Matched) => " (possible)".into(),
            (None, _) => String::new(),
        };
        let quote = self.reader.quote(site.file, site.lines[0]);
        Piece::line(format!("  {}:{}{more}{within}{doubt}: {quote}", file.path, lines.join(",")))
    }
}
