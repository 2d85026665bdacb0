//! Estimates how many tokens a model would spend on a text.

/// About four ASCII characters to a token, and one for each other character.
pub fn estimate(text: &str) -> usize {
    let ascii = text.bytes().filter(u8::is_ascii).count();
    ascii.div_ceil(4) + (text.chars().count() - ascii)
}
