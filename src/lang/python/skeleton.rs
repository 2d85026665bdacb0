//! Cuts function bodies out of Python without parsing it. Pairs use almost nothing in them, so this
//! saves most of the work, and a slip in one body cannot hide the definitions after it.

use std::iter::Peekable;

/// A body that holds this may give the file's help string.
const HELP_SIGN: &str = "ArgumentParser";

/// The text with each function's body cut down to its docstring.
pub fn skeleton(text: &str) -> String {
    let mut kept = String::new();
    let mut statements = Statements { rest: text, unbalanced_bytes: 0 }.peekable();
    while let Some(statement) = statements.next() {
        kept.push_str(statement);
        if is_function(statement) {
            push_body(&mut kept, &take_body(&mut statements, indent(statement)));
        }
    }
    kept
}

/// The statements that are indented by more than `depth`, without blank lines and comments.
fn take_body<'a>(statements: &mut Peekable<Statements<'a>>, depth: usize) -> Vec<&'a str> {
    let is_empty = |statement: &str| matches!(statement.trim_start().bytes().next(), None | Some(b'#'));
    let mut body = Vec::new();
    while let Some(statement) = statements.next_if(|next| is_empty(next) || indent(next) > depth) {
        if !is_empty(statement) {
            body.push(statement);
        }
    }
    body
}

fn push_body(kept: &mut String, body: &[&str]) {
    let Some(first) = body.first() else { return };
    let code = first.trim_start();
    let margin = &first[..first.len() - code.len()];
    let is_docstring = code.trim_start_matches(['r', 'R', 'u', 'U']).starts_with(['"', '\'']);
    if is_docstring {
        kept.push_str(first);
    } else {
        kept.extend([margin, "pass\n"]);
    }
    for statement in body.iter().skip(usize::from(is_docstring)).filter(|it| it.contains(HELP_SIGN)) {
        // One that opens a block cannot stand alone.
        if !statement.trim_end().ends_with(':') {
            kept.extend([margin, statement.trim_start()]);
        }
    }
}

fn is_function(line: &str) -> bool {
    let code = line.trim_start_matches([' ', '\t']);
    code.starts_with("def ") || code.starts_with("async def ")
}

fn indent(line: &str) -> usize {
    const TAB: usize = 8;
    let margin = line.bytes().take_while(|byte| matches!(byte, b' ' | b'\t'));
    margin.map(|byte| if byte == b'\t' { TAB } else { 1 }).sum()
}

/// Logical lines: each runs on through strings, brackets and backslashes.
struct Statements<'a> {
    rest: &'a str,
    /// How much of `rest` follows a bracket that never closes. Brackets join no lines there.
    unbalanced_bytes: usize,
}

impl<'a> Iterator for Statements<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        if self.rest.is_empty() {
            return None;
        }
        let mut scan = scan_statement(self.rest, self.unbalanced_bytes == 0);
        if !scan.is_balanced {
            self.unbalanced_bytes = scan.end;
            scan = scan_statement(self.rest, false);
        }
        let (statement, rest) = self.rest.split_at_checked(scan.end)?;
        (self.rest, self.unbalanced_bytes) = (rest, self.unbalanced_bytes.saturating_sub(scan.end));
        Some(statement)
    }
}

struct Scan {
    end: usize,
    is_balanced: bool,
}

/// Finds where the first statement ends. An open bracket is given up on at the next definition.
fn scan_statement(text: &str, counts_brackets: bool) -> Scan {
    let bytes = text.as_bytes();
    let (mut at, mut depth) = (0, 0usize);
    while let Some(&byte) = bytes.get(at) {
        at += 1;
        match byte {
            b'(' | b'[' | b'{' if counts_brackets => depth += 1,
            b')' | b']' | b'}' => depth = depth.saturating_sub(1),
            b'"' | b'\'' => at = string_end(bytes, at - 1),
            b'#' => at = memchr::memchr(b'\n', &bytes[at..]).map_or(bytes.len(), |length| at + length),
            b'\\' if bytes.get(at) == Some(&b'\n') => at += 1,
            b'\n' if depth == 0 || starts_definition(&text[at..]) => break,
            _ => {}
        }
    }
    Scan { end: at, is_balanced: depth == 0 }
}

fn starts_definition(line: &str) -> bool {
    is_function(line) || line.trim_start_matches([' ', '\t']).starts_with("class ")
}

/// The offset after the string that opens at `start`. One with single quotes ends with its line.
fn string_end(bytes: &[u8], start: usize) -> usize {
    let triple = [bytes[start]; 3];
    let quote = if bytes[start..].starts_with(&triple) { &triple[..] } else { &triple[..1] };
    let mut at = start + quote.len();
    while let Some(&byte) = bytes.get(at) {
        match byte {
            b'\\' => at += 2,
            b'\n' if quote.len() == 1 => return at,
            _ if byte == quote[0] && bytes[at..].starts_with(quote) => return at + quote.len(),
            _ => at += 1,
        }
    }
    bytes.len()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_body_keeps_only_its_docstring_and_its_help() {
        let text = "class A:\n    def f(self,\n  x):\n        \"\"\"Doc.\n\ndef no(): \"\"\"\n        y = [\n1]\n\
                    \n    # Note.\n    z = 1\ndef main():\n    if x:\n        p = ArgumentParser(description='Hi')\n    go()\n";
        assert_eq!(
            skeleton(text),
            "class A:\n    def f(self,\n  x):\n        \"\"\"Doc.\n\ndef no(): \"\"\"\n    z = 1\n\
             def main():\n    pass\n    p = ArgumentParser(description='Hi')\n"
        );
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(500))]

        #[test]
        fn no_slip_in_a_body_reaches_what_follows(lines in prop::collection::vec("x[a-c(\\[{}\\]):=#é ]{0,9}['\"]?x", 1..5)) {
            let body: String = lines.iter().map(|line| format!("    {line}\n")).collect();
            let text = format!("def f():\n{body}LIMIT = 1\ndef g(): pass\n");
            prop_assert_eq!(skeleton(&text), "def f():\n    pass\nLIMIT = 1\ndef g(): pass\n");
        }

        #[test]
        fn text_with_no_function_is_kept(text in "[a-c(\\[{}\\])'\"#\\\\é \n]{0,40}") {
            prop_assert_eq!(skeleton(&text), text);
        }
    }
}
