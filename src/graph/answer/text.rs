//! An answer as text. `{:#}` adds every line of evidence.

use std::fmt::{self, Display, Formatter};

use super::{Answer, Asset, Group, GroupSize, NOT_FOUND, Request};
use crate::base::path::quote;
use crate::base::text::{self, count};
use crate::graph::records::{Confidence, Origin, label};

const SHOWN_LINES: usize = 3;
const SHOWN_ROOTS: usize = 8;
/// A longer location does not push the column of reasons further out.
const MAX_COLUMN: usize = 56;

impl Display for Answer {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let request = &self.scope.request;
        if self.basis.stale {
            writeln!(f, "Stale: the source has changed since this snapshot was stored.\n")?;
        }
        self.heading(f)?;
        for size in &request.groups {
            self.group(f, size)?;
        }
        if request.kind != Request::SCAN {
            self.lists(f)?;
        }
        if request.kind == "coverage" {
            self.shares(f)?;
        }
        for command in &request.run {
            writeln!(f, "run: {command}")?;
        }
        if !request.run.is_empty() {
            writeln!(f)?;
        }
        for note in &request.notes {
            writeln!(f, "{note}\n")?;
        }
        self.summary().iter().try_for_each(|line| writeln!(f, "{line}"))
    }
}

impl Answer {
    /// What must be known before trusting any answer, or its silence.
    pub fn summary(&self) -> [String; 3] {
        let (coverage, exclusions) = (&self.coverage, &self.scope.exclusions);
        let state = match (self.basis.stored, self.basis.stale) {
            (false, _) => "not stored",
            (true, false) => "stored",
            (true, true) => "stored, stale",
        };
        let scope = if self.scope.partial {
            format!("{} only (partial)", self.scope.path)
        } else {
            "the whole repository".into()
        };
        let ignored = match exclusions.ignored.len() {
            0 => String::new(),
            patterns => format!(", less {}", count(patterns, "ignored pattern")),
        };
        let optional = [(coverage.conflicts.count, "conflict"), (coverage.tombstones.count, "tombstone")];
        let others: String = optional
            .iter()
            .filter(|(n, _)| *n > 0)
            .map(|(n, noun)| format!(", {}", count(*n, noun)))
            .collect();
        [
            format!(
                "Snapshot {} ({}, {state}) of {scope}{ignored}.",
                Origin::short_id(&self.snapshot_ref),
                self.basis.kind.replace('-', " ")
            ),
            format!(
                "Coverage: {} of {} analysed, {} of {} unresolved{others}.",
                coverage.numerator,
                count(coverage.denominator, "file"),
                coverage.unresolved.count,
                count(coverage.imports, "import"),
            ),
            format!("Not verified: {}.", coverage.not_verified.join("; ")),
        ]
    }

    fn heading(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let request = &self.scope.request;
        if let Some(file) = &request.stored_at {
            return writeln!(f, "Stored in {}", text::one_line(file));
        }
        if let (false, Some(target)) = (request.found, &request.target) {
            return writeln!(f, "{NOT_FOUND}: {}\n", quote(target));
        }
        let title = match request.kind.as_str() {
            "deps" => "Dependencies of",
            "consumers" => "Consumers of",
            "impact" => "Impact of",
            "path" => "Path from",
            _ => return Ok(()),
        };
        match (&request.roots[..], &request.since) {
            ([], Some(since)) => return writeln!(f, "Nothing has changed since {}.\n", quote(since)),
            ([], None) => {
                return writeln!(f, "{title} {}\n", quote(request.target.as_deref().unwrap_or_default()));
            }
            ([root], None) => return writeln!(f, "{title} {}\n", describe(root)),
            (_, Some(since)) => writeln!(f, "{title} the changes since {}", quote(since))?,
            (_, None) => writeln!(f, "{title} all of these (to pick one, name it as PATH#NAME)")?,
        }
        let shown = if f.alternate() { usize::MAX } else { SHOWN_ROOTS };
        for root in request.roots.iter().take(shown) {
            writeln!(
                f,
                "  {}{}",
                describe(root),
                root.why.as_ref().map_or(String::new(), |why| format!(", {why}"))
            )?;
        }
        more(f, request.roots.len().saturating_sub(shown), "-v")?;
        writeln!(f)
    }

    fn group(&self, f: &mut Formatter<'_>, size: &GroupSize) -> fmt::Result {
        let (title, absence_matters) = title(size.group);
        if size.total == 0 {
            let has_possible =
                self.assets.iter().any(|asset| matches!(asset.group, Some(Group::Possible | Group::Through)));
            return if absence_matters && !(size.group == Group::Direct && has_possible) {
                writeln!(f, "{title}: {NOT_FOUND}\n")
            } else {
                Ok(())
            };
        }
        writeln!(f, "{title} ({})", size.total)?;
        let assets: Vec<&Asset> =
            self.assets.iter().filter(|asset| asset.group == Some(size.group)).collect();
        match size.group {
            Group::External => {
                // A package counts as the product's if any of its links does.
                let mut names: Vec<(&str, bool)> = Vec::new();
                for link in &self.relations {
                    match (link.to.strip_prefix("external:"), names.last_mut()) {
                        (Some(name), Some(last)) if last.0 == name => last.1 &= link.development,
                        (Some(name), _) => names.push((name, link.development)),
                        (None, _) => {}
                    }
                }
                let marked = |(name, development)| {
                    format!("{name}{}", if development { " (development)" } else { "" })
                };
                let names: Vec<String> = names.into_iter().map(marked).collect();
                writeln!(f, "  {}", text::one_line(&names.join(", ")))?;
            }
            Group::Match => assets.iter().try_for_each(|asset| card(f, asset))?,
            Group::Route | Group::Variable => super::outside::write(f, &assets)?,
            _ => table(f, &assets)?,
        }
        more(f, size.total - size.shown, &format!("--limit {}", size.total))?;
        writeln!(f)
    }

    fn lists(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (coverage, request) = (&self.coverage, &self.scope.request);
        let mut list = |title: &str, kind: &str, total: usize, rows: Vec<String>| match total {
            0 if request.kind == kind && request.found => writeln!(f, "{title}: {NOT_FOUND}\n"),
            0 => Ok(()),
            _ => {
                writeln!(f, "{title} ({total})")?;
                rows.iter().try_for_each(|row| writeln!(f, "  {row}"))?;
                more(f, total - rows.len(), &format!("--limit {total}"))?;
                writeln!(f)
            }
        };
        let imports = coverage
            .unresolved
            .records
            .iter()
            .map(|import| format!("{}:{}  {}", import.path, import.line, import.spec));
        list("Unresolved imports and links", "unresolved", coverage.unresolved.matching, imports.collect())?;
        let conflicts = coverage
            .conflicts
            .records
            .iter()
            .map(|conflict| format!("{}: {}", conflict.kind, conflict.message));
        list("Conflicts", "conflicts", coverage.conflicts.matching, conflicts.collect())?;
        let tombstones = coverage.tombstones.records.iter().map(|gone| {
            let fate = gone.renamed_to.as_ref().map_or("deleted".into(), |path| format!("renamed to {path}"));
            format!("{}  {fate}, last seen in {}", quote(&gone.id), Origin::short_id(&gone.last_seen))
        });
        list("Tombstones", "", coverage.tombstones.matching, tombstones.collect())
    }

    fn shares(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if self.scope.request.target.is_some() {
            writeln!(f, "In the whole repository:")?;
        }
        writeln!(f, "{:<12} {:>8} {:>8} {:>8} {:>10}", "", "analysed", "files", "imports", "unresolved")?;
        for (name, share) in &self.coverage.extractors {
            writeln!(
                f,
                "{name:<12} {:>8} {:>8} {:>8} {:>10}",
                share.numerator, share.denominator, share.imports, share.unresolved
            )?;
        }
        let exclusions = &self.scope.exclusions;
        let gaps: Vec<String> =
            exclusions.not_analysed.iter().map(|(gap, files)| format!("{files} {}", label(gap))).collect();
        if !gaps.is_empty() {
            writeln!(f, "\nKnown by name only: {}.", gaps.join(", "))?;
        }
        if !exclusions.ignored.is_empty() {
            writeln!(f, "\nIgnored: {}", text::one_line(&exclusions.ignored.join(", ")))?;
        }
        writeln!(f)
    }
}

/// A group's title, and whether it is news that the group is empty.
fn title(group: Group) -> (&'static str, bool) {
    match group {
        Group::Match => ("Matches", true),
        Group::Contents => ("Contents", false),
        Group::Dependency => ("In this repository", true),
        Group::External => ("External packages", false),
        Group::Package => ("Packages", false),
        Group::Stranded => ("Still using what was removed (lines as they were)", false),
        Group::Direct => ("Direct users", true),
        Group::Through => ("Users through an interface, a base or an override", false),
        Group::Implementation => ("Extended, implemented or overridden by", false),
        Group::Base => ("Extends, implements or overrides", false),
        Group::Step => ("Calls", true),
        Group::Possible => ("Possible users: the name matches, but the receiver's type is not known", false),
        Group::Test => ("Tests to run", true),
        Group::Indirect => ("Indirect users", false),
        Group::Changed => ("Changed since the snapshot", false),
        Group::Route => ("Routes", true),
        Group::Variable => ("Environment variables", true),
        Group::Unanalysed => ("Not analysed", false),
    }
}

/// `method Cart.total (src/cart.py:12)`, or just a path.
fn describe(asset: &Asset) -> String {
    let kind = asset.details.symbol_kind.map_or(asset.kind, |kind| kind.label());
    match &asset.details.name {
        Some(name) => format!("{kind} {name} ({})", location(asset, 1)),
        None => location(asset, 0),
    }
}

fn location(asset: &Asset, limit: usize) -> String {
    let evidence = &asset.provenance.evidence;
    let lines = if evidence.path == asset.path { &evidence.lines[..] } else { &[] };
    let shown: Vec<String> = lines.iter().take(limit).map(u32::to_string).collect();
    match asset.kind {
        "directory" => format!("{}/", asset.path),
        _ if shown.is_empty() => asset.path.to_string(),
        _ => format!("{}:{}{}", asset.path, shown.join(","), if lines.len() > limit { ",…" } else { "" }),
    }
}

fn table(f: &mut Formatter<'_>, assets: &[&Asset]) -> fmt::Result {
    let limit = if f.alternate() { usize::MAX } else { SHOWN_LINES };
    let locations: Vec<String> = assets.iter().map(|asset| location(asset, limit)).collect();
    let widths = locations.iter().map(|location| location.chars().count());
    let width = widths.filter(|&width| width <= MAX_COLUMN).max().unwrap_or(0);
    for (asset, location) in assets.iter().zip(locations) {
        let confidence = match asset.provenance.confidence {
            Confidence::High => String::new(),
            lower => format!("[{}] ", label(lower)),
        };
        let why = asset.why.as_ref().or(asset.details.role.as_ref()).map_or("", String::as_str);
        writeln!(f, "{}", format!("  {location:<width$}  {confidence}{why}").trim_end())?;
    }
    Ok(())
}

fn card(f: &mut Formatter<'_>, asset: &Asset) -> fmt::Result {
    let (details, owners) = (&asset.details, &asset.ownership);
    let listed = |items: &[String]| (!items.is_empty()).then(|| items.join(", "));
    let fields = [
        ("id", Some(quote(&asset.id).into_owned())),
        ("role", details.role.clone()),
        ("not analysed", details.not_analysed.map(label)),
        ("source owner", listed(&owners.source_owner)),
        ("build owner", owners.build_owner.clone()),
        ("service", owners.service.clone()),
        ("alias", owners.alias.clone()),
        ("authority for", listed(&owners.authority_for)),
    ];
    writeln!(f, "  {}", describe(asset))?;
    fields
        .into_iter()
        .filter_map(|(name, value)| Some((name, value?)))
        .try_for_each(|(name, value)| writeln!(f, "    {name}: {value}"))
}

fn more(f: &mut Formatter<'_>, left_out: usize, option: &str) -> fmt::Result {
    if left_out == 0 { Ok(()) } else { writeln!(f, "  … {left_out} more: pass {option}") }
}
