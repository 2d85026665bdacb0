//! Reduces C or C++ to its declarations before it is parsed.
//!
//! The grammars do not run the preprocessor, so a macro in one function body can derail the rest
//! of the file. Blanking bodies, comments and directives prevents that, keeps an edit inside a
//! body from changing what is found outside it, and leaves far less to parse. Every byte keeps
//! its offset and line.

use std::ops::Range;

pub struct Skeleton<'a> {
    pub bytes: Vec<u8>,
    /// Those that are not under `#if 0`.
    pub directives: Vec<Directive<'a>>,
    /// Whether something outside the bodies can only be C++.
    pub is_cpp: bool,
}

pub struct Directive<'a> {
    pub name: &'a str,
    pub argument: &'a str,
    pub range: Range<usize>,
    pub in_body: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Token {
    Word,
    Literal,
    Comment,
    Directive,
    Mark(u8),
}

/// Where the scan stands. Each branch of a conditional starts from the same state.
#[derive(Clone, Copy, Default)]
struct State {
    /// Braces open inside a body or initialiser.
    body_depth: usize,
    parentheses: usize,
    /// Whether the next `{` holds declarations: a type's, a namespace's or `extern "C"`'s.
    opens_scope: bool,
    /// Inside `#if 0`.
    is_dead: bool,
}

pub fn skeleton(text: &str) -> Skeleton<'_> {
    let source = text.as_bytes();
    let mut skeleton = Skeleton { bytes: source.to_vec(), directives: Vec::new(), is_cpp: false };
    let (mut state, mut conditionals) = (State::default(), Vec::new());
    let mut code = Vec::new();
    let mut at = 0;
    while let Some((token, range)) = next_token(source, at) {
        at = range.end;
        let spelling = text.get(range.clone()).unwrap_or_default();
        match token {
            Token::Directive => {
                blank(&mut skeleton.bytes, range.clone());
                let (name, argument) = split_word(spelling.trim_start_matches(['#', ' ', '\t']));
                state.branch(name, argument.trim_start(), &mut conditionals);
                let directive =
                    Directive { name, argument: argument.trim_start(), range, in_body: state.body_depth > 0 };
                skeleton.directives.extend((!state.is_dead).then_some(directive));
            }
            _ if token == Token::Comment || state.is_dead => blank(&mut skeleton.bytes, range),
            _ if state.body_depth > 0 => {
                state.body_depth += usize::from(token == Token::Mark(b'{'));
                state.body_depth -= usize::from(token == Token::Mark(b'}'));
                if state.body_depth > 0 {
                    blank(&mut skeleton.bytes, range);
                }
            }
            _ => {
                state.advance(token, spelling, code.last().map_or("", |last: &Code<'_>| last.spelling));
                code.push(Code { spelling, start: range.start, is_word: token == Token::Word });
            }
        }
    }
    skeleton.is_cpp = code.windows(3).any(is_cpp);
    annotations(&code).into_iter().for_each(|range| blank(&mut skeleton.bytes, range));
    skeleton
}

impl State {
    /// Follows a token outside all bodies.
    fn advance(&mut self, token: Token, spelling: &str, previous: &str) {
        match token {
            Token::Word if self.parentheses == 0 => {
                self.opens_scope |= matches!(spelling, "struct" | "union" | "enum" | "class" | "namespace");
            }
            Token::Literal => self.opens_scope |= previous == "extern",
            Token::Mark(b'(') => {
                self.opens_scope &= self.parentheses > 0 || is_annotation(previous);
                self.parentheses += 1;
            }
            Token::Mark(b')') => self.parentheses = self.parentheses.saturating_sub(1),
            Token::Mark(b'=') if self.parentheses == 0 => self.opens_scope = false,
            Token::Mark(b'{') => {
                self.body_depth = usize::from(!self.opens_scope);
                self.opens_scope = false;
            }
            Token::Mark(b';' | b'}') => (self.opens_scope, self.parentheses) = (false, 0),
            _ => {}
        }
    }

    /// Follows a directive. `conditionals` holds the state at each open `#if`.
    fn branch(&mut self, name: &str, argument: &str, conditionals: &mut Vec<Self>) {
        match name {
            "if" | "ifdef" | "ifndef" => {
                conditionals.push(*self);
                self.is_dead |= name == "if" && argument.split_whitespace().next() == Some("0");
            }
            "else" | "elif" | "elifdef" | "elifndef" => *self = conditionals.last().copied().unwrap_or(*self),
            "endif" => self.is_dead = conditionals.pop().is_some_and(|outer| outer.is_dead),
            _ => {}
        }
    }
}

/// The identifier that `text` starts with, and the rest.
pub fn split_word(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len()))
}

fn blank(bytes: &mut [u8], range: Range<usize>) {
    bytes.get_mut(range).into_iter().flatten().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
}

/// A token outside all bodies.
struct Code<'a> {
    spelling: &'a str,
    start: usize,
    is_word: bool,
}

fn is_cpp(tokens: &[Code<'_>]) -> bool {
    let [first, second, third] = tokens else { return false };
    match first.spelling {
        "namespace" | "class" => {
            second.is_word && (third.is_word || matches!(third.spelling, "{" | ":" | ";"))
        }
        "template" => second.spelling == "<",
        _ => first.is_word && second.spelling == ":" && third.spelling == ":",
    }
}

/// Whether a word is spelled like an attribute or a macro.
fn is_annotation(word: &str) -> bool {
    let is_macro = word.len() > 2
        && word.starts_with(|c: char| c.is_ascii_uppercase() || c == '_')
        && !word.contains(char::is_lowercase);
    is_macro || word.starts_with("__") || word == "alignas"
}

/// The attributes and macros that decorate declarations, as in `API int f(void) NORETURN;`.
fn annotations(code: &[Code<'_>]) -> Vec<Range<usize>> {
    const LEADS_TYPE: &[&str] = &[
        "void",
        "char",
        "short",
        "int",
        "long",
        "float",
        "double",
        "signed",
        "unsigned",
        "bool",
        "struct",
        "union",
        "enum",
        "class",
        "typedef",
        "static",
        "extern",
        "inline",
        "namespace",
        "template",
        "virtual",
    ];
    let spelling = |at: usize| code.get(at).map_or("", |token| token.spelling);
    let is_word = |at: usize| code.get(at).is_some_and(|token| token.is_word);
    let mut ranges = Vec::new();
    let mut kept: Vec<&Code<'_>> = Vec::new();
    let mut at = 0;
    while let Some(token) = code.get(at) {
        let next =
            if token.is_word && is_annotation(token.spelling) { after_arguments(code, at + 1) } else { at };
        let previous = kept.last().map_or(";", |token| token.spelling);
        let has_arguments = next > at + 1;
        let names_tag = matches!(previous, "struct" | "union" | "enum" | "class");
        let is_decoration = next > at
            && match previous {
                _ if token.spelling.starts_with("__attribute") => true,
                ")" | "]" => true,
                _ if names_tag => is_word(next) && matches!(spelling(next + 1), "{" | ":" | "final"),
                _ if LEADS_TYPE.contains(&spelling(next)) || spelling(next) == "}" && previous == ";" => true,
                ";" | "{" | "}" | "static" | "extern" | "inline" | "typedef" | "const" => {
                    is_word(next)
                        && (has_arguments
                            || is_word(next + 1)
                            || matches!(spelling(next + 1), "*" | "&" | ":" | "<"))
                }
                // Between a type and the name it declares.
                _ => {
                    is_word(next)
                        && !is_annotation(spelling(next))
                        && (previous == "*" || LEADS_TYPE.contains(&previous) || spelling(next + 1) == "(")
                }
            };
        if is_decoration {
            ranges.extend(code[at..next].iter().map(|token| token.start..token.start + token.spelling.len()));
            at = next;
        } else {
            kept.push(token);
            at += 1;
        }
    }
    ranges
}

/// The token after the argument list at `at`, or `at` if there is none of a plausible length.
fn after_arguments(code: &[Code<'_>], at: usize) -> usize {
    let mut depth = 0_usize;
    for (index, token) in code.iter().enumerate().skip(at).take(64) {
        match token.spelling {
            "(" => depth += 1,
            _ if depth == 0 => break,
            ")" if depth == 1 => return index + 1,
            ")" => depth -= 1,
            _ => {}
        }
    }
    at
}

fn next_token(source: &[u8], from: usize) -> Option<(Token, Range<usize>)> {
    let start = from + source.get(from..)?.iter().position(|byte| !byte.is_ascii_whitespace())?;
    let rest = &source[start..];
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_' || !byte.is_ascii();
    let (token, length) = match rest {
        [b'/', b'*', ..] => (Token::Comment, length_through(rest, 2, b"*/")),
        [b'/', b'/', ..] => (Token::Comment, memchr::memchr(b'\n', rest).unwrap_or(rest.len())),
        [b'#', ..] => (Token::Directive, directive_length(rest)),
        [b'R', b'"', ..] => (Token::Literal, raw_string_length(rest)),
        [b'"' | b'\'', ..] => (Token::Literal, quoted_length(rest)),
        [b'0'..=b'9', ..] => {
            (Token::Literal, rest.iter().take_while(|byte| is_word(byte) || **byte == b'\'').count())
        }
        [first, ..] if is_word(first) => (Token::Word, rest.iter().take_while(|byte| is_word(byte)).count()),
        _ => (Token::Mark(*rest.first()?), 1),
    };
    Some((token, start..start + length))
}

/// The length up to and including `end`, looked for from byte `from`; everything if it is missing.
fn length_through(rest: &[u8], from: usize, end: &[u8]) -> usize {
    let found = rest.get(from..).and_then(|tail| memchr::memmem::find(tail, end));
    found.map_or(rest.len(), |at| from + at + end.len())
}

/// A string or character. One that is never closed ends with its line.
fn quoted_length(rest: &[u8]) -> usize {
    let mut at = 1;
    while let Some(byte) = rest.get(at) {
        match byte {
            b'\\' => at += 2,
            b'\n' => return at,
            _ if rest.first() == Some(byte) => return at + 1,
            _ => at += 1,
        }
    }
    rest.len()
}

fn raw_string_length(rest: &[u8]) -> usize {
    match rest.iter().take(19).position(|&byte| byte == b'(') {
        Some(open) => length_through(rest, open, &[b")", &rest[2..open], b"\""].concat()),
        None => 1,
    }
}

/// A directive runs over escaped line ends and block comments.
fn directive_length(rest: &[u8]) -> usize {
    let mut at = 1;
    while let Some(tail) = rest.get(at..).filter(|tail| !tail.is_empty()) {
        at += match tail {
            [b'\n', ..] | [b'/', b'/', ..] => return at,
            [b'\\', b'\n', ..] => 2,
            [b'/', b'*', ..] => length_through(tail, 2, b"*/"),
            [b'"', ..] => quoted_length(tail),
            _ => 1,
        };
    }
    rest.len()
}
