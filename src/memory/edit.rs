//! Changes a page and keeps every other byte: its encoding, its line ends and its comments. Pure.

use super::fields::typed_value;
use super::page::Page;
use crate::base::lines::Lines;

impl Page {
    /// The page with a front matter key set to a plain value. A key that is absent stays so.
    pub fn with_value(self, key: &str, value: &str) -> Self {
        let found =
            self.head().lines().enumerate().find_map(|(at, line)| Some((at, typed_value(line, key)?)));
        let Some((at, old)) = found.filter(|(_, old)| !old.is_empty()) else { return self };
        let mut lines = Lines::of(&self.bytes);
        lines.replace_value(at, old, value);
        self.with_lines(lines)
    }

    /// The page with a list item at the end of a section, which is added if it is missing.
    pub fn with_item(self, heading: &str, item: &str) -> Self {
        let (end, addition) = match self.under(heading) {
            Some(range) => (range.end, format!("- {item}\n")),
            None => (self.text.len(), format!("\n## {heading}\n- {item}\n")),
        };
        let mut lines = Lines::of(&self.bytes);
        lines.insert(self.line_at(self.text[..end].trim_end().len()), &addition);
        self.with_lines(lines)
    }

    fn with_lines(self, lines: Lines) -> Self {
        Self::new(self.file.clone(), lines.into_bytes()).unwrap_or(self)
    }
}

/// Reads any bytes as a page, and edits it.
#[cfg(any(test, feature = "fuzz"))]
pub fn fuzz(bytes: &[u8]) {
    if let Ok(page) = Page::new(crate::base::path::RepoPath::new("page.md"), bytes.to_vec()) {
        page.with_value("status", "done").with_item("Findings", "A fact.").statements("Findings");
    }
}
