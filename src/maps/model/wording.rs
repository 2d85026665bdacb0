//! Judges and builds the short sentences in a pair.

/// Words that add nothing to a name.
const FILLER: &[&str] = &[
    "a",
    "an",
    "and",
    "class",
    "classes",
    "code",
    "command",
    "contains",
    "crate",
    "defines",
    "directory",
    "documentation",
    "file",
    "files",
    "folder",
    "for",
    "functions",
    "implementation",
    "implements",
    "in",
    "interface",
    "is",
    "module",
    "modules",
    "of",
    "package",
    "provides",
    "related",
    "test",
    "tests",
    "the",
    "this",
    "to",
];

/// The lower-case words of a name or a sentence, split at camel humps too.
pub fn words(text: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    let mut previous = ' ';
    for c in text.chars() {
        let continues = previous.is_alphanumeric() && !(previous.is_lowercase() && c.is_uppercase());
        match words.last_mut() {
            _ if !c.is_alphanumeric() => {}
            Some(word) if continues => word.extend(c.to_lowercase()),
            _ => words.push(c.to_lowercase().collect()),
        }
        previous = c;
    }
    words
}

/// `HttpClient`, `http_client` and `http-client` are one name.
pub fn same_name(a: &str, b: &str) -> bool {
    let letters = |text| str::chars(text).filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase);
    letters(a).eq(letters(b))
}

/// Whether `sentence` tells a reader anything that `name` has not.
pub fn says_more(sentence: &str, name: &str) -> bool {
    let name = words(name).concat();
    words(sentence)
        .iter()
        .any(|word| !FILLER.contains(&word.as_str()) && !name.contains(word.trim_end_matches('s')))
}

/// A question, a cross-reference, advice to the reader, a credit or a plan describes nothing. Nor does
/// the start of a sentence that goes on in a list.
pub fn is_statement(sentence: &str) -> bool {
    const STARTS: &[&str] = &["See ", "If you ", "I'm ", "I am ", "We're ", "We are ", "We'll ", "We will "];
    const CREDITS: &[&str] = &["been taken from", "was taken from", "been copied from", "was copied from"];
    const PLANS: &[&str] = &[" is going to ", " are going to "];
    const ENDS: &[&str] =
        &["?", " because", " as follows", " the following", " such as", " that", " are", " is"];
    !STARTS.iter().any(|start| sentence.starts_with(start))
        && !CREDITS.iter().chain(PLANS).any(|phrase| sentence.contains(phrase))
        && !ENDS.iter().any(|end| sentence.ends_with(end))
}

/// Whether a README's sentence is its authors' own, and not left over from the tool that made the directory.
pub fn describes_its_place(sentence: &str) -> bool {
    const SCAFFOLDS: &[&str] = &[
        "bootstrapped with",
        "Generic single-database configuration",
        "Single-database configuration for",
        "This template provides a minimal setup",
        "This template should help get you started",
        "This project was generated",
        "This website is built using",
    ];
    is_statement(sentence) && !SCAFFOLDS.iter().any(|phrase| sentence.contains(phrase))
}

/// Whether a README's title says what is here. One word only names it, and some titles are of a first section.
pub fn is_telling_title(title: &str) -> bool {
    title.contains(' ')
        && !["how to ", "getting started"].iter().any(|start| title.to_lowercase().starts_with(start))
}

/// `a, b and c`.
pub fn joined(items: &[&str]) -> String {
    match items {
        [first @ .., last] if !first.is_empty() => format!("{} and {last}", first.join(", ")),
        _ => items.concat(),
    }
}

pub fn capitalised(text: &str) -> String {
    let mut chars = text.chars();
    chars.next().map(|first| first.to_uppercase().chain(chars).collect()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plan_or_half_a_sentence_describes_nothing() {
        assert!(!is_statement("We're moving this to the new API."));
        assert!(!is_statement("This class is going to grow."));
        assert!(!is_statement("The job is switched off because"));
        assert!(is_statement("Says how late a parcel is."));
    }

    #[test]
    fn a_sentence_that_restates_the_name_says_nothing() {
        assert!(!says_more("Tests for the HTTP client module.", "http_client"));
        assert!(!says_more("Package utils provides util functions", "utils"));
        assert!(says_more("Retries HTTP requests.", "http_client"));
        assert!(says_more("同步", "sync"));
    }
}
