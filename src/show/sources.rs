//! Places what was asked for on the page: whole where it fits, and otherwise as an outline or cut.

use super::outline;
use super::page::{Page, Piece};
use super::reader::{Reader, range};
use super::targets::Item;
use crate::graph::records::{FileId, Graph};

/// What is kept free beside a cut, for the lists that follow it.
const SHARE_FOR_LISTS: usize = 8;

/// The lines that have been printed as source.
#[derive(Default)]
pub struct Printed(Vec<(FileId, u32, u32)>);

impl Printed {
    pub fn add(&mut self, lines: (FileId, u32, u32)) {
        self.0.push(lines);
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn holds(&self, file: FileId, line: u32, end_line: u32) -> bool {
        self.0.iter().any(|&(other, first, last)| other == file && first <= line && end_line <= last)
    }
}

/// Opens a card for each item. Returns each item's card, if it has one, and what was printed.
pub fn place(reader: &Reader<'_>, page: &mut Page, items: &[Item]) -> (Vec<Option<usize>>, Printed) {
    let alone = page.room();
    let cards: Vec<Option<usize>> = items.iter().map(|item| page.open(stand_in(reader, item))).collect();
    let mut pending: Vec<(&Item, usize)> =
        items.iter().zip(&cards).filter_map(|(item, card)| Some((item, (*card)?))).collect();
    let mut printed = Printed::default();
    // What holds another item is tried first, so that the inner one is not printed twice. Then come
    // functions, since a type can do with an outline.
    let graph = reader.graph;
    let holds_another = |item: &Item| items.iter().any(|other| other != item && contains(graph, item, other));
    let is_type = |item: &Item| matches!(*item, Item::Definition(id) if graph.symbol(id).kind.is_type());
    pending.sort_by_cached_key(|(item, _)| (!holds_another(item), is_type(item)));
    let mut left = Vec::new();
    for (item, card) in pending {
        let Some((file, line, end_line)) = lines(graph, item) else {
            left.push((item, card));
            continue;
        };
        if printed.holds(file, line, end_line) {
            page.enlarge(
                card,
                Piece::line(format!("{}, printed with the lines around it", heading(reader, item))),
            );
        } else if page.enlarge(card, whole(reader, item)) {
            printed.add((file, line, end_line));
        } else {
            left.push((item, card));
        }
    }
    let mut waiting = left.len();
    for (item, card) in left {
        let share = page.room() / waiting;
        waiting -= 1;
        match *item {
            Item::Dir(ref path) => page.cards[card].lists.push(outline::of_dir(reader, path, share)),
            Item::File(id) => match outline::of_file(reader, id, share) {
                Some(list) => page.cards[card].lists.push(list),
                None => {
                    let length = reader.text(id).map_or(0, |text| text.lines.len());
                    let all = Item::Lines(id, 1, u32::try_from(length).unwrap_or(u32::MAX));
                    if length > 0 && !page.enlarge(card, whole(reader, &all)) {
                        cut(reader, page, card, &all, share, &mut printed);
                    }
                }
            },
            Item::Definition(id)
                if is_type(item)
                    && graph.files[id.0].symbols.iter().any(|inner| inner.outer == Some(id.1)) =>
            {
                let head = format!(
                    "{}, in outline\n{}",
                    heading(reader, item),
                    reader.quote(id.0, graph.symbol(id).line)
                );
                page.enlarge(card, Piece::line(head).showing(reader.signature_span(id)));
                page.cards[card].lists.push(outline::of_type(reader, id));
            }
            _ if whole(reader, item).cost() > alone => cut(reader, page, card, item, share, &mut printed),
            _ => {}
        }
    }
    (cards, printed)
}

pub fn lines(graph: &Graph, item: &Item) -> Option<(FileId, u32, u32)> {
    match *item {
        Item::Definition(id) => Some((id.0, graph.symbol(id).first_line, graph.symbol(id).end_line)),
        Item::Lines(file, line, end_line) => Some((file, line, end_line)),
        Item::File(_) | Item::Dir(_) => None,
    }
}

fn contains(graph: &Graph, outer: &Item, inner: &Item) -> bool {
    let both = lines(graph, outer).zip(lines(graph, inner));
    both.is_some_and(|(outer, inner)| outer.0 == inner.0 && outer.1 <= inner.1 && inner.2 <= outer.2)
}

fn heading(reader: &Reader<'_>, item: &Item) -> String {
    match *item {
        // Only their signatures tell overloads apart.
        Item::Definition(id) if reader.graph.files[id.0].is_distinct_overload(id.1) => {
            format!("{} {}", reader.place(id), reader.signature(id))
        }
        Item::Definition(id) => format!("{} {}", reader.place(id), reader.label(id)),
        Item::Lines(file, line, end_line) => {
            format!("{}:{}", reader.graph.files[file].path, range(line, end_line))
        }
        Item::File(file) => reader.graph.files[file].path.to_string(),
        Item::Dir(ref path) => format!("{path}/"),
    }
}

/// What a card says until there turns out to be room for more.
fn stand_in(reader: &Reader<'_>, item: &Item) -> Piece {
    let no_room = || Piece::line(format!("{}: no room, so show it alone", heading(reader, item)));
    match *item {
        Item::Definition(id) => no_room().showing(reader.signature_span(id)),
        Item::Lines(..) => no_room(),
        Item::File(file) => outline::file_heading(reader, file),
        Item::Dir(ref path) => {
            let role = reader.graph.dir(path.as_str()).and_then(|dir| dir.role.as_deref());
            Piece::line(format!("{path}/ {}", role.unwrap_or_default()).trim_end())
        }
    }
}

fn whole(reader: &Reader<'_>, item: &Item) -> Piece {
    match *item {
        Item::Definition(id) => reader.definition(id),
        Item::Lines(file, line, end_line) => reader.source(file, line..=end_line, "", ""),
        Item::File(_) | Item::Dir(_) => stand_in(reader, item),
    }
}

/// Prints as much of an item's code as fits in `share`, and the targets that give the rest.
fn cut(reader: &Reader<'_>, page: &mut Page, card: usize, item: &Item, share: usize, printed: &mut Printed) {
    let Some((file, top, end_line)) = lines(reader.graph, item) else { return };
    // A long comment must not take the place of the code.
    let (line, label, name) = match *item {
        Item::Definition(id) => {
            (reader.graph.symbol(id).line, reader.label(id), reader.graph.symbol(id).full_name())
        }
        _ => (top, String::new(), String::new()),
    };
    let up_to = |last: u32| {
        let left_out = [(top, line), (last + 1, end_line + 1)].into_iter().filter(|(start, end)| start < end);
        let path = &reader.graph.files[file].path;
        let rest: Vec<String> =
            left_out.map(|(start, end)| super::argument(&format!("{path}:{start}-{}", end - 1))).collect();
        let mut piece = reader.source(file, line..=last, &label, &name);
        piece.append(Piece::line(format!("… cut; the rest: pimap show {}", rest.join(" "))));
        piece
    };
    let lasts: Vec<u32> = (line..=end_line).collect();
    let room = page.cards[card].head.cost() + share - share / SHARE_FOR_LISTS;
    let fitting = lasts.partition_point(|&last| up_to(last).cost() <= room);
    match fitting.checked_sub(1).map(|at| lasts[at]) {
        Some(last) if page.enlarge(card, up_to(last)) => printed.add((file, line, last)),
        _ => {
            page.enlarge(
                card,
                Piece::line(format!("{}: too long, so raise --budget", heading(reader, item))),
            );
        }
    }
}
