//! Estimates how many tokens a model would spend on a text.

/// Errs a little high for today's large vocabularies. docs/benchmarks.md compares it with real tokenizers.
pub fn estimate(text: &str) -> usize {
    let (mut tenths, mut before, mut previous) = (0, '\n', '\n');
    for c in text.chars() {
        tenths += tenths_of_a_token(c, previous, before);
        (before, previous) = (previous, c);
    }
    tenths.div_ceil(10)
}

/// What a character costs after the two that come before it.
fn tenths_of_a_token(c: char, previous: char, before: char) -> usize {
    match c {
        'a'..='z' if previous.is_ascii_alphabetic() => 2,
        'A'..='Z' if previous.is_ascii_uppercase() => 2,
        'a'..='z' | 'A'..='Z' => 6,
        '0'..='9' => 7,
        '\n' => 10,
        // One space joins the next word, and a run of any length is about one token.
        ' ' if previous == ' ' && before != ' ' => 6,
        '\t' if previous != '\t' => 6,
        ' ' | '\t' => 0,
        ..='\u{7ff}' => 5,
        '─'..='╿' => 14,
        _ => 10,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn estimates_are_near_or_above_real_counts() {
        // Counted with the o200k_base vocabulary.
        let counted = [
            ("Replaces files atomically, and never through a symlink.", 13),
            ("│   ├── cache.rs - Values remembered by the IDs of their inputs.\n", 17),
            ("    let total = counts.iter().map(|count| count * 2).sum();\n", 18),
            ("在所有设备之间同步你的笔记。", 9),
        ];
        for (text, real) in counted {
            assert!((real..=real * 8 / 5).contains(&estimate(text)), "{} for {text}", estimate(text));
        }
        assert_eq!(estimate(""), 0);
    }
}
