//! Vue, Svelte and Astro components: their scripts and the expressions in their markup, read as TypeScript.

use std::ops::Range;

use super::declarations;
use super::markup::{self, Syntax};
use super::references::RULES;
use crate::lang::Skip;
use crate::lang::read::code::{Code, JAVADOC};
use crate::lang::read::outline::Outline;
use crate::lang::read::syntax::blank;
use crate::lang::read::template::Translation;
use crate::lang::read::{comment, front_matter, header};

pub const VUE: Code =
    Code { rules: &RULES, skeleton: None, comments: JAVADOC, read: |out| read_component(out, Syntax::Vue) };
pub const SVELTE: Code = Code {
    rules: &RULES,
    skeleton: None,
    comments: JAVADOC,
    read: |out| read_component(out, Syntax::Braces),
};
pub const ASTRO: Code = Code { rules: &RULES, skeleton: None, comments: JAVADOC, read: read_astro };

/// A script's opening tag, and the range of its content.
type Script<'a> = (&'a str, Range<usize>);

fn read_component(out: &mut Outline<'_>, syntax: Syntax) -> Result<(), Skip> {
    out.facts.doc = component_doc(out.text);
    // An indented script belongs to the markup, as one in `<svelte:head>` does.
    read(out, script_blocks(out.text, &[]), 0, syntax)
}

/// Astro's code stands between `---` lines at the top, and it bundles scripts wherever they are.
fn read_astro(out: &mut Outline<'_>) -> Result<(), Skip> {
    let text = out.text;
    let start = text.find('\n').map_or(0, |at| at + 1);
    let code = front_matter::split(text).0;
    out.facts.doc = code.and_then(|code| header::describe(&comment::leading(code, &JAVADOC), &JAVADOC));
    let fenced = code.map(|code| ("", start..start + code.len()));
    let is_code = |(tag, _): &Script<'_>| !tag.contains("json");
    let markup_start = code.map_or(0, |code| start + code.len());
    read(
        out,
        fenced.into_iter().chain(script_blocks(text, &[' ', '\t']).filter(is_code)),
        markup_start,
        Syntax::Braces,
    )
}

fn read<'a>(
    out: &mut Outline<'_>,
    scripts: impl Iterator<Item = Script<'a>>,
    markup_start: usize,
    syntax: Syntax,
) -> Result<(), Skip> {
    let mut script = out.text.as_bytes().to_vec();
    blank(&mut script, 0..out.text.len());
    let mut grammar = tree_sitter_typescript::LANGUAGE_TYPESCRIPT;
    for (tag, range) in scripts {
        if tag.contains("tsx") || tag.contains("jsx") {
            grammar = tree_sitter_typescript::LANGUAGE_TSX;
        }
        script[range.clone()].copy_from_slice(&out.text.as_bytes()[range]);
    }
    let markup = out.text.get(markup_start..).filter(|_| out.wants_bodies());
    let code = markup.map(|markup| Translation::of(out.text, |code| markup::translate(code, markup, syntax)));
    declarations::read(out, grammar.into(), &script, code.as_deref())
}

/// Each `<script>` with only `indent` before it on its line.
fn script_blocks<'a>(text: &'a str, indent: &'a [char]) -> impl Iterator<Item = Script<'a>> {
    let starts_line = move |at: &usize| {
        let before = text[..*at].trim_end_matches(indent);
        before.is_empty() || before.ends_with('\n')
    };
    let mut from = 0;
    std::iter::from_fn(move || {
        let open = text.get(from..)?.match_indices("<script").map(|(at, _)| from + at).find(starts_line)?;
        // An attribute may hold a `>`, as in `generic="T extends A<B>"`.
        let mut quoted = false;
        let tag_length = text[open..].find(|c| {
            quoted ^= c == '"';
            c == '>' && !quoted
        })?;
        let start = open + tag_length + 1;
        let tag = &text[open..start];
        from = if tag.ends_with("/>") { start } else { start + text[start..].find("</script")? };
        Some((tag, start..from))
    })
}

/// Svelte's `<!-- @component … -->`.
fn component_doc(text: &str) -> Option<String> {
    let mut comments = text.split("<!--").skip(1).filter_map(|rest| rest.split_once("-->"));
    header::file_doc(comments.find_map(|(comment, _)| comment.trim_start().strip_prefix("@component"))?)
}
