//! Fits an answer into its budget. Source is placed first, then the lists' rows, tier by tier.

use serde::Serialize;

use crate::base::path::RepoPath;
use crate::base::tokens::estimate;

#[derive(Clone, Debug, Serialize)]
pub struct Span {
    pub path: RepoPath,
    pub name: String,
    pub line: u32,
    pub end_line: u32,
    pub shown: Shown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Shown {
    Source,
    Signature,
}

/// Whole lines of an answer, and the spans that they show.
#[derive(Clone, Default)]
pub struct Piece {
    pub text: String,
    pub spans: Vec<Span>,
}

/// Which rows get room first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tier {
    /// What was asked for, such as a file's outline.
    Asked,
    Signatures,
    Uses,
    Asides,
}

pub struct List {
    title: &'static str,
    tier: Tier,
    rows: Vec<Piece>,
    /// How many rows there are, those that were never made included.
    total: usize,
    /// The command that gives them all.
    rest: String,
    shown: usize,
}

/// One target's part of the answer.
#[derive(Default)]
pub struct Card {
    pub head: Piece,
    pub lists: Vec<List>,
}

pub struct Page {
    room: usize,
    pub cards: Vec<Card>,
    /// What follows the cards.
    closing: String,
    is_cut: bool,
}

const CUT_NOTE: &str = "… cut to fit: raise --budget for the rest\n";

impl Piece {
    pub fn line(text: impl Into<String>) -> Self {
        Self { text: text.into() + "\n", spans: Vec::new() }
    }

    pub fn showing(mut self, span: Span) -> Self {
        self.spans.push(span);
        self
    }

    pub fn append(&mut self, other: Self) {
        self.text.push_str(&other.text);
        self.spans.extend(other.spans);
    }

    pub fn cost(&self) -> usize {
        estimate(&self.text)
    }
}

impl List {
    /// Takes at most `limit` of `rows`. An empty title is not printed.
    pub fn new(
        title: &'static str,
        tier: Tier,
        rows: impl ExactSizeIterator<Item = Piece>,
        limit: usize,
        rest: String,
    ) -> Self {
        Self { title, tier, total: rows.len(), rows: rows.take(limit).collect(), rest, shown: 0 }
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    pub fn rows(&self) -> impl Iterator<Item = &Piece> {
        self.rows.iter()
    }

    /// Says that there are `total` rows, of which these are the ones worth showing.
    pub fn count_as(&mut self, total: usize) {
        self.total = self.total.max(total);
    }

    fn heading(&self) -> String {
        if self.title.is_empty() { String::new() } else { format!("{}:\n", self.title) }
    }

    fn footing(&self, shown: usize) -> String {
        if shown == self.total {
            String::new()
        } else {
            format!("  … {} more: {}\n", self.total - shown, self.rest)
        }
    }

    /// What the title and the note of a cut cost with this many rows.
    fn frame_cost(&self, shown: usize) -> usize {
        if shown == 0 { 0 } else { estimate(&self.heading()) + estimate(&self.footing(shown)) }
    }
}

impl Page {
    pub fn new(budget: usize) -> Self {
        Self {
            room: budget.saturating_sub(estimate(CUT_NOTE)),
            cards: Vec::new(),
            closing: String::new(),
            is_cut: false,
        }
    }

    pub fn room(&self) -> usize {
        self.room
    }

    /// What is left however long the closing commands are.
    pub fn room_for_source(&self) -> usize {
        self.room - self.room / 3
    }

    /// Takes `cost` from the room, if there is that much.
    pub fn spend(&mut self, cost: usize) -> bool {
        let fits = cost <= self.room;
        if fits {
            self.room -= cost;
        }
        fits
    }

    pub fn give_back(&mut self, cost: usize) {
        self.room += cost;
    }

    /// Adds a card with this head, and gives its place. `None` if there is no room for it.
    pub fn open(&mut self, head: Piece) -> Option<usize> {
        // A blank line goes between cards.
        if !self.spend(head.cost() + 1) {
            self.is_cut = true;
            return None;
        }
        self.cards.push(Card { head, lists: Vec::new() });
        Some(self.cards.len() - 1)
    }

    /// Puts `head` in place of a card's own, if there is room for the difference.
    pub fn enlarge(&mut self, card: usize, head: Piece) -> bool {
        let (old, new) = (self.cards[card].head.cost(), head.cost());
        if new > self.room + old {
            return false;
        }
        self.room = self.room + old - new;
        self.cards[card].head = head;
        true
    }

    /// Adds a line to the very end, if there is room.
    pub fn close_with(&mut self, line: &str) -> bool {
        let line = format!("{line}\n");
        let fits = self.spend(estimate(&line));
        if fits {
            self.closing.push_str(&line);
        }
        self.is_cut |= !fits;
        fits
    }

    /// Adds as many of `lines` to the very end as fit in a third of the room.
    pub fn close_with_share(&mut self, lines: &[String]) {
        let kept = self.room_for_source();
        self.room -= kept;
        for line in lines {
            self.close_with(line);
        }
        self.room += kept;
    }

    /// Gives room to the lists of one tier, a row of each in turn, so that no target starves the others.
    pub fn fill(&mut self, tier: Tier) {
        let mut open: Vec<&mut List> =
            self.cards.iter_mut().flat_map(|card| &mut card.lists).filter(|list| list.tier == tier).collect();
        while !open.is_empty() {
            open.retain_mut(|list| {
                let Some(row) = list.rows.get(list.shown) else { return false };
                let (room, cost) =
                    (self.room + list.frame_cost(list.shown), row.cost() + list.frame_cost(list.shown + 1));
                if cost > room {
                    self.is_cut |= list.shown == 0;
                    return false;
                }
                self.room = room - cost;
                list.shown += 1;
                true
            });
        }
    }

    /// Puts `whole` in place of the row that shows only its signature, if there is one and there is room.
    pub fn expand_row(&mut self, whole: Piece) {
        let Some(wanted) = whole.spans.first() else { return };
        let lists = self
            .cards
            .iter_mut()
            .flat_map(|card| &mut card.lists)
            .filter(|list| list.tier == Tier::Signatures);
        let mut rows = lists.flat_map(|list| &mut list.rows[..list.shown]);
        let is_its_row = |row: &&mut Piece| {
            row.spans.iter().any(|span| span.path == wanted.path && span.line == wanted.line)
        };
        if let Some(row) = rows.find(is_its_row).filter(|row| whole.cost() <= self.room + row.cost()) {
            self.room = self.room + row.cost() - whole.cost();
            *row = whole;
        }
    }

    pub fn finish(self) -> Piece {
        let mut all = Piece::default();
        for card in self.cards {
            if !all.text.is_empty() && !card.head.text.is_empty() {
                all.text.push('\n');
            }
            all.append(card.head);
            for list in card.lists.into_iter().filter(|list| list.shown > 0) {
                let footing = list.footing(list.shown);
                all.text.push_str(&list.heading());
                list.rows.into_iter().take(list.shown).for_each(|row| all.append(row));
                all.text.push_str(&footing);
            }
        }
        if self.is_cut {
            all.text.push_str(CUT_NOTE);
        }
        all.text.push_str(&self.closing);
        all
    }
}
