//! Text in any script → words → the terms that are compared.

use std::borrow::Cow;
use std::cell::RefCell;

use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::FxHashMap;
use unicode_normalization::char::is_combining_mark;
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfkc_quick};
use xxhash_rust::xxh3::xxh3_64;

/// A hash of a word's stem, or of an exact name.
pub type Term = u32;

/// Anything longer is data, such as base64.
const MAX_WORD_BYTES: usize = 80;
const MAX_REMEMBERED_WORDS: usize = 100_000;

thread_local! {
    /// Stemming is the slow step, and most words come again.
    static REMEMBERED: RefCell<FxHashMap<Box<str>, Box<[Term]>>> = RefCell::default();
}

/// One spelling for composed, decomposed, full-width and half-width text. Lines stay as they are.
pub fn normal(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || is_nfkc_quick(text.chars()) == IsNormalized::Yes {
        return text.into();
    }
    text.nfkc().collect()
}

/// The words and identifiers of [`normal`] text, each with its offset. A script written without
/// spaces gives every pair of neighbouring characters instead.
pub fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut at = 0;
    let next = move || {
        let start = at + text[at..].find(is_letter)?;
        let rest = &text[start..];
        let first = rest.chars().next()?;
        let length = if is_unspaced(first) {
            at = start + first.len_utf8();
            rest.chars().take(2).take_while(|&c| is_unspaced(c)).map(char::len_utf8).sum()
        } else {
            at = start + rest.find(|c| !is_letter(c) || is_unspaced(c)).unwrap_or(rest.len());
            at - start
        };
        Some((start, &rest[..length]))
    };
    std::iter::from_fn(next).filter(|(_, word)| word.len() <= MAX_WORD_BYTES)
}

/// Gives `take` the terms of a word: the whole first, then its parts if it has several.
pub fn with_terms<R>(word: &str, take: impl FnOnce(&[Term]) -> R) -> R {
    REMEMBERED.with_borrow_mut(|remembered| {
        if let Some(terms) = remembered.get(word) {
            return take(terms);
        }
        if remembered.len() >= MAX_REMEMBERED_WORDS {
            remembered.clear();
        }
        let terms = || spellings(word).iter().map(|spelling| term(spelling)).collect();
        take(remembered.entry(word.into()).or_insert_with(terms))
    })
}

/// Rules out most words that share no term with a task, at far less cost than stemming them. A stem
/// keeps the first two letters of its word.
pub struct Sieve {
    /// For each ASCII character, a bit for each that may follow it at the start of a spelling.
    starts: [u128; 128],
}

impl Sieve {
    pub fn new<'w>(words: impl Iterator<Item = &'w str>) -> Self {
        let mut starts = [0; 128];
        for spelling in words.flat_map(spellings).filter(|spelling| spelling.is_ascii()) {
            match *spelling.as_bytes() {
                [first, second, ..] => starts[usize::from(first)] |= 1 << second,
                [only] => starts[usize::from(only)] = u128::MAX,
                [] => {}
            }
        }
        Self { starts }
    }

    pub fn passes(&self, word: &str) -> bool {
        let bytes = word.as_bytes();
        let may_start_part = |&at: &usize| at == 0 || bytes[at - 1] == b'_' || bytes[at].is_ascii_uppercase();
        let is_wanted = |at: usize| {
            let next = bytes[at + 1..].iter().find(|&&byte| byte != b'_').map_or(0, u8::to_ascii_lowercase);
            self.starts[usize::from(bytes[at].to_ascii_lowercase())] >> next & 1 == 1
        };
        !word.is_ascii() || (0..bytes.len()).filter(may_start_part).any(is_wanted)
    }
}

/// Whether a word is made of several, as `http_client` and `HttpClient` are.
pub fn is_compound(word: &str) -> bool {
    let word = word.trim_matches('_');
    word.contains('_') || word.chars().skip(1).any(char::is_uppercase) && humps(word).len() > 1
}

/// Every term of any text, in order.
pub fn of(text: &str) -> Vec<Term> {
    let mut all = Vec::new();
    for (_, word) in words(&normal(text)) {
        with_terms(word, |terms| all.extend_from_slice(terms));
    }
    all
}

/// A word and then its parts, in lower case and without accents: `HttpClient` and `http_client`
/// both give `httpclient`, `http`, `client`.
pub fn spellings(word: &str) -> Vec<String> {
    if let Some(first) = word.chars().next().filter(|&c| is_unspaced(c)) {
        let part = (word.len() > first.len_utf8()).then(|| first.to_string());
        return std::iter::once(word.to_owned()).chain(part).collect();
    }
    let mut parts: Vec<String> = word.split('_').flat_map(humps).map(fold).collect();
    if parts.len() > 1 {
        parts.insert(0, parts.concat());
    }
    parts
}

/// The term of one of [`spellings`].
pub fn term(spelling: &str) -> Term {
    let language = match spelling.chars().next() {
        Some('а'..='я') => Algorithm::Russian,

        _ if spelling.is_ascii() => Algorithm::English,
        // Arabic joins its article to the noun.
        _ => return exact(spelling.strip_prefix("ال").unwrap_or(spelling)),
    };
    exact(&Stemmer::create(language).stem(spelling))
}

/// The term of a name that must match to the letter.
pub fn exact(name: &str) -> Term {
    xxh3_64(name.as_bytes()) as Term
}

/// `parseHTTPBody` → `parse`, `HTTP`, `Body`. `URLs` stays whole.
fn humps(word: &str) -> Vec<&str> {
    let chars: Vec<(usize, char)> = word.char_indices().collect();
    let is_lower = |at: usize| chars.get(at).is_some_and(|(_, c)| c.is_lowercase());
    let is_plural = |at: usize| chars[at].1 == 's' && !is_lower(at + 1);
    let starts_part = |&at: &usize| {
        let follows_capital = chars[at - 1].1.is_uppercase();
        chars[at].1.is_uppercase() && (!follows_capital || is_lower(at + 1) && !is_plural(at + 1))
    };
    let (mut parts, mut start) = (Vec::new(), 0);
    for end in (1..chars.len()).filter(starts_part).map(|at| chars[at].0).chain([word.len()]) {
        parts.extend((start < end).then(|| &word[start..end]));
        start = end;
    }
    parts
}

/// Lower case, less the marks that people leave out when they type: Latin and Greek accents, and
/// Hebrew and Arabic vowel points.
fn fold(part: &str) -> String {
    if part.is_ascii() {
        return part.to_ascii_lowercase();
    }
    let mut base = ' ';
    let is_needed = |&c: &char| {
        base = if is_combining_mark(c) { base } else { c };
        !(is_combining_mark(c) && matches!(base, 'a'..='\u{3ff}' | 'е' | '\u{590}'..='\u{6ff}'))
    };
    part.to_lowercase().nfd().filter(is_needed).nfc().collect()
}

fn is_letter(c: char) -> bool {
    if c.is_ascii() {
        return c.is_ascii_alphanumeric() || c == '_';
    }
    let is_variation_selector = matches!(c, '\u{fe00}'..='\u{fe0f}');
    c.is_alphanumeric() || is_combining_mark(c) && !is_variation_selector
}

/// Korean has spaces, but joins its particles to the word before.
fn is_unspaced(c: char) -> bool {
    !c.is_ascii()
        && is_letter(c)
        && matches!(c,
            '\u{e00}'..='\u{109f}' // Thai, Lao, Tibetan, Myanmar
            | '\u{1780}'..='\u{17ff}' // Khmer
            | '\u{3005}'..='\u{9fff}' // Kana, Han
            | '\u{ac00}'..='\u{d7af}' // Hangul
            | '\u{20000}'..='\u{3ffff}' // rare Han
        )
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn identifiers_split_into_their_parts() {
        assert_eq!(spellings("parseHTTPBody"), ["parsehttpbody", "parse", "http", "body"]);
        assert_eq!(spellings("__init__"), ["init"]);
        assert_eq!(spellings("listURLs"), ["listurls", "list", "urls"]);
    }

    #[test]
    fn spellings_of_one_word_have_the_same_terms() {
        let pairs = [
            ("HttpClient", "http_clients"),
            ("retrying", "Retries"),
            ("Café", "cafe"),
            ("cafe\u{301}", "ＣＡＦＥ"),
            ("заметки", "Заметка"),
            ("ﾌﾟﾗｸﾞｲﾝ", "プラグイン"),
        ];
        for (a, b) in pairs {
            assert_eq!(of(a), of(b), "{a} and {b}");
        }
    }

    #[test]
    fn unspaced_scripts_give_pairs_and_others_stay_whole() {
        let found: Vec<&str> = words("用git同步笔记。हिन्दी").map(|(_, word)| word).collect();
        assert_eq!(found, ["用", "git", "同步", "步笔", "笔记", "记", "हिन्दी"]);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(2000))]

        #[test]
        fn a_sieve_passes_every_word_that_shares_a_term(
            said in "(re|Try|tries|X|_|use|Using|URLs){1,3}",
            word in "(re|Try|tries|X|_|use|Using|URLs){1,4}",
        ) {
            let is_shared = of(&word).iter().any(|term| of(&said).contains(term));
            prop_assert!(!is_shared || Sieve::new([said.as_str()].into_iter()).passes(&word));
        }

        #[test]
        fn a_word_has_the_same_terms_in_any_company(word in "\\PC{1,9}|[\u{621}-\u{652}]{1,9}|[а-яA-Zs_]{1,9}") {
            let alone = of(&word);
            prop_assert_eq!(of(&format!("{word} ({word})")), [alone.clone(), alone].concat());
        }
    }
}
