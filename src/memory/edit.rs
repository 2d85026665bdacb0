//! Changes a page and keeps every other byte: its encoding, its line ends and its comments. Pure.

use memchr::memmem;

use super::fields::typed_value;
use super::page::Page;

impl Page {
    /// The page with a front matter key set to a plain value. A key that is absent stays so.
    pub fn with_value(self, key: &str, value: &str) -> Self {
        let found =
            self.head().lines().enumerate().find_map(|(at, line)| Some((at, typed_value(line, key)?)));
        let Some((at, old)) = found.filter(|(_, old)| !old.is_empty()) else { return self };
        let mut lines = Lines::of(&self.bytes);
        lines.replace_value(at, old, value);
        lines.into_page(self)
    }

    /// The page with a list item at the end of a section, which is added if it is missing.
    pub fn with_item(self, heading: &str, item: &str) -> Self {
        let (end, addition) = match self.under(heading) {
            Some(range) => (range.end, format!("- {item}\n")),
            None => (self.text.len(), format!("\n## {heading}\n- {item}\n")),
        };
        let mut lines = Lines::of(&self.bytes);
        lines.insert(self.line_at(self.text[..end].trim_end().len()), &addition);
        lines.into_page(self)
    }
}

/// A file's lines as they are stored, numbered like those of its decoded text.
struct Lines {
    lines: Vec<Vec<u8>>,
    utf16: Option<fn(u16) -> [u8; 2]>,
    newline: &'static str,
}

impl Lines {
    fn of(bytes: &[u8]) -> Self {
        let utf16: Option<fn(u16) -> [u8; 2]> = match bytes {
            [0xFF, 0xFE, ..] | [_, 0, ..] => Some(u16::to_le_bytes),
            [0xFE, 0xFF, ..] | [0, _, ..] => Some(u16::to_be_bytes),
            _ => None,
        };
        let mut file = Self { lines: Vec::new(), utf16, newline: "\n" };
        let (cr, lf) = (file.spell("\r"), file.spell("\n"));
        let (mut line, mut units) = (Vec::new(), bytes.chunks(lf.len()).peekable());
        while let Some(unit) = units.next() {
            line.extend(unit);
            if unit == lf || unit == cr && units.peek() != Some(&&lf[..]) {
                file.lines.push(std::mem::take(&mut line));
            }
        }
        file.lines.push(line);
        let first_ends_with = |end: &&str| file.lines[0].ends_with(&file.spell(end));
        file.newline = ["\r\n", "\r"].into_iter().find(first_ends_with).unwrap_or("\n");
        file
    }

    fn spell(&self, text: &str) -> Vec<u8> {
        self.utf16.map_or_else(|| text.into(), |unit| text.encode_utf16().flat_map(unit).collect())
    }

    fn replace_value(&mut self, at: usize, old: &str, new: &str) {
        let (colon, old, new) = (self.spell(":"), self.spell(old), self.spell(new));
        let Some(line) = self.lines.get_mut(at) else { return };
        let after_key = memmem::find(line, &colon).unwrap_or_default();
        if let Some(start) = memmem::find(&line[after_key..], &old).map(|start| after_key + start) {
            line.splice(start..start + old.len(), new);
        }
    }

    /// Puts whole lines after the first `count`.
    fn insert(&mut self, count: usize, text: &str) {
        // The last line is the one with no line end.
        let opening = if count >= self.lines.len() { "\n" } else { "" };
        let bytes = self.spell(&format!("{opening}{text}").replace('\n', self.newline));
        self.lines.insert(count.min(self.lines.len()), bytes);
    }

    fn into_page(self, old: Page) -> Page {
        Page::new(old.file.clone(), self.lines.concat()).unwrap_or(old)
    }
}
