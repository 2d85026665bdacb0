//! A review as plain text, and as Markdown for a pull request. `{:#}` prints every list in full.

use std::fmt::{self, Display, Formatter};

use super::{Caller, ChangedDefinition, ChangedFile, FileChange, Review};
use crate::base::text::{self, count};
use crate::graph::change::How;
use crate::maps::pair::markdown;

const SHOWN_FILES: usize = 60;
const SHOWN_DEFINITIONS: usize = 15;
const SHOWN_CALLERS: usize = 8;
const SHOWN_COMPANIONS: usize = 6;

#[derive(serde::Serialize)]
pub struct Markdown<'a>(pub &'a Review);

/// What the two forms spell differently.
struct Style {
    /// Keeps the repository's text from being read as markup.
    code: fn(&str) -> String,
    bullet: &'static str,
    title: fn(&str) -> String,
}

impl Display for Review {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let style = Style { code: text::one_line, bullet: "", title: |title| format!("\n{title}:") };
        writeln!(f, "{}", summary(self, &style))?;
        body(f, self, &style)?;
        if !self.run.is_empty() {
            writeln!(f)?;
        }
        self.run.iter().try_for_each(|command| writeln!(f, "run: {command}"))
    }
}

impl Display for Markdown<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let style = Style {
            code: |text| markdown::code(text::one_line(text)),
            bullet: "- ",
            title: |title| format!("\n### {title}\n"),
        };
        writeln!(f, "## Review\n\n{}", summary(self.0, &style))?;
        body(f, self.0, &style)?;
        if !self.0.run.is_empty() {
            writeln!(f, "{}", (style.title)("Tests to run"))?;
        }
        self.0.run.iter().try_for_each(|command| writeln!(f, "    {command}"))
    }
}

fn summary(review: &Review, style: &Style) -> String {
    let base = (style.code)(&review.base);
    let definitions: usize = review.files.iter().map(|file| file.definitions.len()).sum();
    match review.files.len() {
        0 => format!("Nothing has changed since this branch left {base}."),
        files => format!(
            "Since {base}: {} and {} changed.",
            count(files, "file"),
            count(definitions, "definition")
        ),
    }
}

fn body(f: &mut Formatter<'_>, review: &Review, style: &Style) -> fmt::Result {
    let Style { code, bullet, title } = style;
    if !review.files.is_empty() {
        writeln!(f)?;
    }
    list(f, &review.files, SHOWN_FILES, bullet, |f, file| changed_file(f, file, style))?;
    let indent = if bullet.is_empty() { "  " } else { bullet };
    if !review.usually_changed.is_empty() {
        writeln!(f, "{}", title("Usually changed too"))?;
    }
    list(f, &review.usually_changed, SHOWN_COMPANIONS, indent, |f, other| {
        let (path, with) = (code(other.path.as_str()), code(other.with.as_str()));
        writeln!(f, "{indent}{path}, in {} of {} to {with}", other.together, count(other.total, "change"))
    })?;
    if !review.owners.is_empty() {
        writeln!(f, "{}", title("Owners"))?;
    }
    review
        .owners
        .iter()
        .try_for_each(|owner| writeln!(f, "{indent}{} ({})", code(&owner.name), count(owner.files, "file")))
}

fn changed_file(f: &mut Formatter<'_>, file: &ChangedFile, style: &Style) -> fmt::Result {
    let how = match (&file.renamed_from, file.change) {
        (Some(old), _) => format!(" (renamed from {})", (style.code)(old.as_str())),
        (None, FileChange::Added) => " (new)".into(),
        (None, FileChange::Removed) => " (removed)".into(),
        (None, FileChange::Modified) => String::new(),
    };
    writeln!(f, "{}{}{how}", style.bullet, (style.code)(file.path.as_str()))?;
    if let Some(line) = file.syntax_error_line {
        writeln!(
            f,
            "  {}does not parse near line {line}, which can make definitions seem removed",
            style.bullet
        )?;
    }
    callers(f, &file.callers, "still named by", "  ", style)?;
    // A cut must not hide what can break a caller.
    let mut definitions: Vec<&ChangedDefinition> = file.definitions.iter().collect();
    definitions.sort_by_key(|definition| (definition.callers.is_empty(), definition.change));
    list(f, &definitions, SHOWN_DEFINITIONS, &format!("  {}", style.bullet), |f, definition| {
        changed_definition(f, definition, style)
    })
}

fn changed_definition(f: &mut Formatter<'_>, definition: &ChangedDefinition, style: &Style) -> fmt::Result {
    let Style { code, bullet, .. } = style;
    let how = match definition.change {
        How::Added => "added",
        How::Removed => "removed",
        How::SignatureChanged if definition.made_private => "no longer public",
        How::SignatureChanged => "signature changed",
        How::DecoratorsChanged => "decorators changed",
        How::BodyChanged => "body changed",
    };
    let place =
        if definition.change == How::Removed { String::new() } else { format!(", line {}", definition.line) };
    writeln!(f, "  {bullet}{how}: {} {}{place}", definition.kind.label(), code(&definition.name))?;
    if let Some(old) = definition.old_signature.as_ref().filter(|old| **old != definition.signature) {
        writeln!(f, "    {bullet}was: {}\n    {bullet}now: {}", code(old), code(&definition.signature))?;
    }
    for (verb, decorators) in
        [("lost", &definition.removed_decorators), ("gained", &definition.added_decorators)]
    {
        decorators.iter().try_for_each(|decorator| writeln!(f, "    {bullet}{verb}: {}", code(decorator)))?;
    }
    let verb = if definition.change == How::Removed { "still used by" } else { "left alone" };
    callers(f, &definition.callers, verb, "    ", style)
}

fn callers(
    f: &mut Formatter<'_>,
    callers: &[Caller],
    verb: &str,
    indent: &str,
    style: &Style,
) -> fmt::Result {
    let Style { code, bullet, .. } = style;
    list(
        f,
        callers,
        SHOWN_CALLERS,
        &format!("{indent}{bullet}"),
        |f, Caller { path, line, within, possible }| {
            let within = within.as_ref().map_or(String::new(), |name| format!(" in {}", code(name)));
            let doubt = if *possible { " (possible)" } else { "" };
            writeln!(
                f,
                "{indent}{bullet}{verb}: {}{within}{doubt}",
                code(&format!("{}:{line}", path.as_str()))
            )
        },
    )
}

fn list<T>(
    f: &mut Formatter<'_>,
    items: &[T],
    limit: usize,
    start: &str,
    write: impl Fn(&mut Formatter<'_>, &T) -> fmt::Result,
) -> fmt::Result {
    let shown = if f.alternate() { items.len() } else { items.len().min(limit) };
    items[..shown].iter().try_for_each(|item| write(f, item))?;
    if shown < items.len() { writeln!(f, "{start}… {} more: pass -v", items.len() - shown) } else { Ok(()) }
}
