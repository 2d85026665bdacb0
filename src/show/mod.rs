//! Reads code by name: whole definitions, what they call, who uses them and a test command, in one answer.
//!
//! - `targets` and `task` choose what to show, from names or from a description. `miss` says why not.
//! - `sources` places it on the `page`, which keeps the budget. `outline` is its short form.
//! - `matches` finds lines by a pattern.
//! - `around` and `asides` make the lists below each definition.
//! - `reader` turns places in the graph into text.

mod around;
mod asides;
mod matches;
mod miss;
mod outline;
mod page;
mod reader;
mod sources;
mod targets;
mod task;

use std::collections::BTreeSet;
use std::panic::resume_unwind;
use std::{fmt, thread};

use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

use self::around::{Around, Limits};
use self::matches::Pattern;
use self::miss::Miss;
use self::page::{List, Page, Piece, Span, Tier};
use self::reader::Reader;
use self::sources::Printed;
use self::targets::Item;
use crate::base::error::{Error, Result};
use crate::base::path::{RepoPath, quote};
use crate::graph::Last;
use crate::graph::records::{Endpoint, FileId, Graph, SymbolId};
use crate::graph::walk::{self, Impact, Inbound};
use crate::index::Codebase;
use crate::memory::{Memory, Note};
use crate::repo::git::Repo;
use crate::repo::source::Basis;
use crate::search::{self, Index, Ranked};

pub const TARGETS_BUDGET: usize = 4000;
pub const TASK_BUDGET: usize = 2000;
/// A smaller budget could not hold even a heading and the note of a cut.
pub const MIN_BUDGET: usize = 50;
const OTHER_MATCHES: usize = 8;
const SHARE_FOR_MATCHES: usize = 8;
/// A task's answer has this many commands, for as many of its likeliest definitions.
const TASK_COMMANDS: usize = 2;

pub enum Wanted {
    /// With `patterns`, the files and directories among the targets say where to search.
    Targets {
        targets: Vec<String>,
        patterns: Vec<String>,
    },
    Task(String),
}

pub struct Request {
    pub wanted: Wanted,
    /// In tokens. `None` leaves it to what is wanted.
    pub budget: Option<usize>,
    pub line_numbers: bool,
    /// Leaves out everything but the source.
    pub only_source: bool,
    pub basis: Basis,
    /// Where a relative path is tried first.
    pub cwd: RepoPath,
    /// The [`Answer::given`] of earlier answers to tasks, which are not given again.
    pub already_given: BTreeSet<u64>,
}

#[derive(Default, Serialize)]
pub struct Answer {
    pub spans: Vec<Span>,
    pub run: Vec<String>,
    pub not_found: Vec<String>,
    pub text: String,
    /// About how many tokens `text` is.
    pub tokens: usize,
    /// A digest of each definition and row. An edit changes it.
    #[serde(skip)]
    pub given: Vec<u64>,
    /// Whether targets were named, and none was found.
    #[serde(skip)]
    pub is_miss: bool,
}

impl Request {
    /// Over the work tree, with the usual budget.
    pub fn new(wanted: Wanted) -> Self {
        Self {
            wanted,
            budget: None,
            line_numbers: false,
            only_source: false,
            basis: Basis::WorkTree,
            cwd: RepoPath::root(),
            already_given: BTreeSet::new(),
        }
    }
}

pub fn run(repo: &Repo, request: &Request) -> Result<Answer> {
    let usual = if matches!(request.wanted, Wanted::Task(_)) { TASK_BUDGET } else { TARGETS_BUDGET };
    let budget = request.budget.unwrap_or(usual);
    if budget < MIN_BUDGET {
        return Err(Error::new(format!("a budget of {budget} tokens is too small to show anything"))
            .with_help(format!("give {MIN_BUDGET} or more")));
    }
    // The last graph loads while the source is listed and the task is ranked.
    thread::scope(|scope| {
        let loading = scope.spawn(|| Last::load(repo, &request.basis));
        let codebase = Codebase::open(repo, request.basis.clone())?;
        codebase.layout();
        let graph = || loading.join().unwrap_or_else(|panic| resume_unwind(panic)).renew(&codebase);
        match &request.wanted {
            Wanted::Targets { targets, patterns } => {
                let pattern = (!patterns.is_empty()).then(|| Pattern::new(patterns)).transpose()?;
                compose(&codebase, graph(), request, budget, |it| it.targets(targets, pattern.as_ref()))
            }
            Wanted::Task(text) => match search::rank(&codebase, text)? {
                ranked if !ranked.matches_well => Ok(Answer::default()),
                ranked => compose(&codebase, graph(), request, budget, |it| Ok(it.task(&ranked))),
            },
        }
    })
}

/// Fills the caches that any answer needs.
pub fn warm(repo: &Repo) -> Result<()> {
    let (codebase, _) = crate::graph::open(repo, Basis::WorkTree)?;
    search::rank(&codebase, "warm").map(drop)
}

fn compose(
    codebase: &Codebase<'_>,
    graph: Graph,
    request: &Request,
    budget: usize,
    fill: impl FnOnce(Composer<'_>) -> Result<Answer>,
) -> Result<Answer> {
    let repo = codebase.source.repo;
    // Memory only adds to an answer, so one that cannot be opened does not stop it.
    let notes =
        Memory::open(repo.root(), Some(repo), None).map(|memory| memory.citing_notes()).unwrap_or_default();
    let answer = fill(Composer {
        request,
        reader: &Reader::new(&graph, codebase, request.line_numbers),
        inbound: &Inbound::new(&graph),
        notes,
        helpers: Vec::new(),
        page: Page::new(budget),
        answer: Answer::default(),
    });
    // Freeing a large graph takes a while, and the answer need not wait for that.
    rayon::spawn(move || drop(graph));
    answer
}

/// Puts one answer together.
struct Composer<'a> {
    request: &'a Request,
    reader: &'a Reader<'a>,
    inbound: &'a Inbound<'a>,
    /// Those not yet placed.
    notes: Vec<Note>,
    /// Short functions to print whole if room is left.
    helpers: Vec<SymbolId>,
    page: Page,
    answer: Answer,
}

impl Composer<'_> {
    fn targets(mut self, targets: &[String], pattern: Option<&Pattern>) -> Result<Answer> {
        let (mut items, mut others, mut misses) = (Vec::new(), Vec::new(), Vec::new());
        for target in targets {
            match targets::find(self.reader, target, &self.request.cwd, self.page.room_for_source()) {
                Ok(found) => {
                    items.extend(found.items);
                    others.extend(found.others);
                    continue;
                }
                Err(Miss::Outside) if targets.len() == 1 => {
                    return Err(Error::new(format!("{} is outside the repository", quote(target)))
                        .with_help("name a definition, or a path below the repository's root"));
                }
                Err(Miss::Outside) => {
                    misses.push(format!("refused: {} is outside the repository", quote(target)))
                }
                Err(Miss::Because(why)) => misses.push(why),
            }
            self.answer.not_found.push(target.clone());
        }
        let mut distinct: Vec<Item> = Vec::new();
        for item in items {
            if !distinct.contains(&item) {
                distinct.push(item);
            }
        }
        for miss in misses {
            self.page.close_with(&miss);
        }
        let scopes = if pattern.is_some() {
            targets::take_paths(self.reader.graph, &mut distinct)
        } else {
            Vec::new()
        };
        // More targets leave less for each, so that the answer stays quick to read.
        let limits = match distinct.len() {
            0..=2 => Limits { calls: 10, kin: 8, uses: 10, only_sure_uses: false },
            _ => Limits { calls: 5, kin: 5, uses: 5, only_sure_uses: false },
        };
        self.add_run(&distinct, usize::MAX);
        // Source must not crowd out the matches, which were asked for too.
        let for_matches = if pattern.is_some() { self.page.room() / SHARE_FOR_MATCHES } else { 0 };
        self.page.spend(for_matches);
        let printed = self.place(&distinct, limits);
        self.page.give_back(for_matches);
        let has_matches = pattern.is_some_and(|pattern| self.add_matches(pattern, &scopes, &printed));
        self.answer.is_miss = distinct.is_empty() && !has_matches;
        others.retain(|&id| !distinct.contains(&Item::Definition(id)));
        let rows = others.iter().map(|&id| self.reader.name_row(id));
        let name = others.last().map_or("", |&id| &self.reader.graph.symbol(id).name);
        self.add_last(List::new(
            "other matches",
            Tier::Asked,
            rows,
            OTHER_MATCHES,
            command("query lookup", name),
        ));
        Ok(self.finish(&[]))
    }

    /// Tells whether any line that is not on the page matches.
    fn add_matches(&mut self, pattern: &Pattern, scopes: &[RepoPath], printed: &Printed) -> bool {
        let lists = pattern.lists(self.reader, scopes, printed);
        let has_matches = lists.iter().any(|list| !list.is_empty());
        if !has_matches {
            self.page.close_with(if printed.is_empty() {
                "no line matches"
            } else {
                "no other line matches"
            });
        }
        lists.into_iter().for_each(|list| self.add_last(list));
        has_matches
    }

    fn task(mut self, ranked: &Ranked<'_>) -> Answer {
        let given = &self.request.already_given;
        let choice =
            task::choose(self.reader, ranked, self.page.room(), |piece| given.contains(&digest(piece)));
        if choice.whole.is_empty() && choice.others.is_empty() {
            return self.answer;
        }
        self.answer.given.extend(choice.whole.iter().map(|&id| digest(&self.reader.definition(id))));
        self.answer.given.extend(choice.others.rows().map(digest));
        let items: Vec<Item> = choice.whole.into_iter().map(Item::Definition).collect();
        let likeliest: Vec<Item> =
            choice.likely.into_iter().take(TASK_COMMANDS).map(Item::Definition).collect();
        self.add_run(&likeliest, TASK_COMMANDS);
        self.place(&items, Limits { calls: 0, kin: 3, uses: 3, only_sure_uses: true });
        self.add_last(choice.others);
        let files: Vec<FileId> = choice.files.into_iter().collect();
        self.finish(&files)
    }

    /// Places the source, and hangs the lists on each card.
    fn place(&mut self, items: &[Item], limits: Limits) -> Printed {
        let (reader, graph) = (self.reader, self.reader.graph);
        let (cards, printed) = sources::place(reader, &mut self.page, items);
        if self.request.only_source || items.is_empty() {
            return printed;
        }
        let index = (limits.calls > 0).then(|| Index::open(reader.codebase));
        let mut around = Around::new(reader, self.inbound, &printed, limits);
        for (item, card) in items.iter().zip(cards) {
            let Some(lists) = card.map(|card| &mut self.page.cards[card].lists) else { continue };
            match *item {
                Item::Definition(id) => {
                    let (path, symbol) = (&graph.files[id.0].path, graph.symbol(id));
                    // Overloads share their lists, which follow the last of them.
                    let overloads = overloads_among(graph, items, id);
                    if overloads.last() != Some(&id) {
                        continue;
                    }
                    lists.extend(around.lists(id, &overloads));
                    lists.extend(index.iter().map(|index| asides::mentions(reader, index, id)));
                    let cites = |note: &Note| {
                        note.cites_symbol(symbol.parent.as_deref(), &symbol.name) || note.cites_file(path)
                    };
                    lists.push(asides::notes(&mut self.notes, cites));
                }
                Item::File(id) | Item::Lines(id, ..) => {
                    lists.push(asides::notes(&mut self.notes, |note| note.cites_file(&graph.files[id].path)));
                }
                Item::Dir(_) => {}
            }
        }
        self.helpers = around.helpers;
        printed
    }

    /// The commands get their room before the source does, but never most of it.
    fn add_run(&mut self, items: &[Item], limit: usize) {
        let (graph, codebase) = (self.reader.graph, self.reader.codebase);
        let changed = items.iter().filter_map(|item| match *item {
            Item::Definition(id) => Some(Endpoint::of(id)),
            Item::Lines(file, line, _) => {
                graph.files[file].symbol_at(line).map(|at| Endpoint::Symbol(file, at))
            }
            Item::File(file) => Some(Endpoint::File(file)),
            Item::Dir(_) => None,
        });
        let changed: Vec<Endpoint> = changed.collect();
        if changed.is_empty() || self.request.only_source {
            return;
        }
        self.answer.run =
            walk::commands(graph, codebase, &Impact::of(self.inbound, codebase, changed, &[], 1));
        self.answer.run.truncate(limit);
        let lines: Vec<String> = self.answer.run.iter().map(|command| format!("run: {command}")).collect();
        self.page.close_with_share(&lines);
    }

    /// Adds a list that belongs to no one card.
    fn add_last(&mut self, list: List) {
        if !list.is_empty()
            && let Some(card) = self.page.open(Piece::default())
        {
            self.page.cards[card].lists.push(list);
        }
    }

    fn finish(mut self, noted_files: &[FileId]) -> Answer {
        let files = &self.reader.graph.files;
        let notes = asides::notes(&mut self.notes, |note| {
            noted_files.iter().any(|&id| note.cites_file(&files[id].path))
        });
        self.add_last(notes);
        for tier in [Tier::Asked, Tier::Signatures, Tier::Uses, Tier::Asides] {
            self.page.fill(tier);
        }
        for &helper in &self.helpers {
            let mut whole = self.reader.definition(helper);
            whole.text.insert_str(0, "  ");
            self.page.expand_row(whole);
        }
        let Piece { text, spans } = self.page.finish();
        Answer { tokens: crate::base::tokens::estimate(&text), text, spans, ..self.answer }
    }
}

fn overloads_among(graph: &Graph, items: &[Item], id: SymbolId) -> Vec<SymbolId> {
    let overload = |item: &Item| match *item {
        Item::Definition(other) if other.0 == id.0 && graph.symbol(other).is_namesake(graph.symbol(id)) => {
            Some(other)
        }
        _ => None,
    };
    items.iter().filter_map(overload).collect()
}

fn digest(piece: &Piece) -> u64 {
    // The heading of a definition has its lines, which an edit further up would change.
    let (heading, source) = piece.text.split_once('\n').unwrap_or_default();
    xxh3_64(if source.is_empty() { heading } else { source }.as_bytes())
}

/// A command of pimap's with one argument, safe to paste into a shell.
fn command(words: &str, target: &str) -> String {
    format!("pimap {words} {}", argument(target))
}

fn argument(target: &str) -> String {
    crate::lang::commands::quoted(&crate::base::text::one_line(target))
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
