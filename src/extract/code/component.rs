//! Vue and Svelte components: their script blocks, read as TypeScript.

use std::ops::Range;

use super::{Code, JAVADOC, javascript};
use crate::extract::outline::Outline;
use crate::extract::syntax::blank;
use crate::extract::{Skip, header};

pub const CODE: Code = Code { comments: JAVADOC, read };

fn read(out: &mut Outline<'_>) -> Result<(), Skip> {
    let mut script = out.text.as_bytes().to_vec();
    blank(&mut script, 0..out.text.len());
    let mut grammar = tree_sitter_typescript::LANGUAGE_TYPESCRIPT;
    for (tag, range) in script_blocks(out.text) {
        if tag.contains("tsx") || tag.contains("jsx") {
            grammar = tree_sitter_typescript::LANGUAGE_TSX;
        }
        script[range.clone()].copy_from_slice(&out.text.as_bytes()[range]);
    }
    out.facts.doc = component_doc(out.text);
    javascript::read(out, grammar.into(), &script)
}

/// Each `<script>` that starts a line: its opening tag, and the range of its content.
fn script_blocks(text: &str) -> impl Iterator<Item = (&str, Range<usize>)> {
    let mut from = 0;
    std::iter::from_fn(move || {
        let mut openings = text.get(from..)?.match_indices("<script").map(|(at, _)| from + at);
        let open = openings.find(|&at| at == 0 || text[..at].ends_with('\n'))?;
        // An attribute may hold a `>`, as in `generic="T extends A<B>"`.
        let mut quoted = false;
        let tag_length = text[open..].find(|c| {
            quoted ^= c == '"';
            c == '>' && !quoted
        })?;
        let start = open + tag_length + 1;
        from = start + text[start..].find("</script")?;
        Some((&text[open..start], start..from))
    })
}

/// Svelte's `<!-- @component … -->`.
fn component_doc(text: &str) -> Option<String> {
    let mut comments = text.split("<!--").skip(1).filter_map(|rest| rest.split_once("-->"));
    header::file_doc(comments.find_map(|(comment, _)| comment.trim_start().strip_prefix("@component"))?)
}
