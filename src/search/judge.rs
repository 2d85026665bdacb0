//! Two judgements that a ranking alone cannot give, since something always ranks first: which
//! definitions a task really names, and whether it describes anything in the repository at all.

use rustc_hash::FxHashSet;

use super::bm25::Field;
use super::evidence::{Evidence, Kind};
use super::rank::Ranking;
use super::reading::Candidate;
use super::shortlist::MAX_DEFINERS;
use super::task::{Part, Style};
use super::terms::{self, Term};
use crate::lang::SymbolKind;

/// How many of the leading files, and of the leading definitions, are looked at.
const JUDGED: usize = 5;
/// A hit must have this share of what a short task is about.
const MIN_SHARE: f32 = 0.5;
/// A report says much that no one place has, so this many of its words are enough.
const ENOUGH_WORDS: usize = 6;

/// The places of the definitions that the title or the prose names. A name in pasted code or in a log
/// still counts towards the ranking.
pub fn named(e: &Evidence<'_>) -> FxHashSet<usize> {
    let all = &e.definitions.candidates;
    let topics: FxHashSet<Term> =
        e.task.topics().into_iter().map(|slot| e.task.words.sought[slot].term).collect();
    let is_qualified = |it: &Candidate| {
        it.member.and_then(|name| e.task.names.get(name)).is_some_and(|it| it.part != Part::Listing)
    };
    // `Cart.total` names neither all of `Cart` nor any other `total`.
    let qualified = all.iter().filter(|it| is_qualified(it));
    let taken: FxHashSet<Term> = qualified.flat_map(|it| [Some(it.name), it.parent]).flatten().collect();
    let is_topic =
        |it: &Candidate| terms::of(&it.definition.name).first().is_some_and(|term| topics.contains(term));
    let is_named =
        |it: &Candidate| is_qualified(it) || !taken.contains(&it.name) && is_stated(e, it) && is_topic(it);
    (0..all.len())
        .filter(|&it| all[it].definition.kind != SymbolKind::Heading && is_named(&all[it]))
        .collect()
}

/// The places of the definitions whose name is the whole task. Source is meant before the rest, and a type
/// before its constructor.
pub fn called_exactly(e: &Evidence<'_>) -> Vec<usize> {
    let all = &e.definitions.candidates;
    let standing = |&it: &usize| (e.kinds[all[it].file] != Kind::Source, all[it].definition.is_member);
    let mut places: Vec<usize> =
        (0..all.len()).filter(|&it| all[it].definition.name == e.task.text.trim()).collect();
    places.retain(|&it| !matches!(all[it].definition.kind, SymbolKind::Heading | SymbolKind::Module));
    let best = places.iter().map(standing).min();
    places.retain(|it| Some(standing(it)) == best);
    places
}

/// Whether the task writes this definition's bare name as a name, and can mean few others by it.
fn is_stated(e: &Evidence<'_>, it: &Candidate) -> bool {
    let Some(slot) = e.task.names.slot(it.name) else { return false };
    let (name, definers) = (&it.definition.name, e.names.holders(slot));
    let is_written_as_name = match e.task.names.sought[slot].prose_style {
        _ if e.task.text.trim() == name => true,
        Style::Code => true,
        Style::Capitalised => it.definition.kind.is_type() && name.contains(char::is_lowercase),
        Style::Plain => false,
    };
    if !is_written_as_name {
        return false;
    }
    if e.kinds[it.file] != Kind::Source {
        return definers <= 1.0 && e.task.names.sought[slot].prose_style == Style::Code;
    }
    let parent = it.parent.and_then(|parent| e.task.names.get(parent));
    let in_source = e.names.postings[slot].iter().filter(|(file, _)| e.kinds[*file] == Kind::Source);
    let is_lone_member = it.parent.is_none()
        || e.definitions.candidates.iter().filter(|other| other.name == it.name).count()
            <= MAX_DEFINERS as usize;
    in_source.count() as f32 <= MAX_DEFINERS && is_lone_member
        || parent.is_some_and(|parent| parent.prose_style != Style::Plain)
}

/// Whether the task names a file or a definition, or a leading hit has most of what it is about.
pub fn matches_well(ranking: &Ranking<'_>, named: &FxHashSet<usize>) -> bool {
    let e = &ranking.evidence;
    if !named.is_empty() || e.mentions.paths.iter().any(|&strength| strength >= 0.5) {
        return true;
    }
    let (topics, worth) = (e.task.topics(), e.content.worth(&e.task.words.weights()));
    let total: f32 = topics.iter().map(|&slot| worth[slot]).sum();
    // Any word turns up in some comment, so one of them must also be part of a name.
    let is_good = |names: &[(&Field, usize)], text: (&Field, usize)| {
        let is_in_name = |slot: usize| names.iter().any(|(field, place)| field.has(*place, slot));
        let held: Vec<usize> =
            topics.iter().copied().filter(|&it| is_in_name(it) || text.0.has(text.1, it)).collect();
        let share = held.iter().map(|&slot| worth[slot]).sum::<f32>() / total;
        let in_names = held.iter().filter(|&&slot| is_in_name(slot)).count();
        held.len() >= ENOUGH_WORDS && in_names > 0 || share >= MIN_SHARE && (in_names > 0 || held.len() >= 3)
    };
    let all = &e.definitions;
    let is_good_definition = |&place: &usize| {
        let file = all.candidates[place].file;
        is_good(
            &[(&all.names, place), (&all.parents, place), (&e.stems, file), (&e.dirs, file)],
            (&all.bodies, place),
        )
    };
    let is_good_file = |&file: &usize| {
        let has_definitions = all.candidates.iter().any(|it| it.file == file);
        let text = if has_definitions { &e.about } else { &e.content };
        is_good(&[(&e.stems, file), (&e.dirs, file), (&e.symbols, file)], (text, file))
    };
    ranking.definitions.order.iter().take(JUDGED).any(is_good_definition)
        || ranking.files.order.iter().take(JUDGED).any(is_good_file)
}
