//! The repository-path type.

use std::borrow::{Borrow, Cow};
use std::fmt::{self, Write};
use std::hash::{Hash, Hasher};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// Git names are bytes. One that is not UTF-8 is held as this private-use character plus its
/// value, so the rest of the program works on `str` and still gets the exact bytes back.
const RAW_BYTE_BASE: u32 = 0x10_FE00;

/// A `/`-separated path from the repository root, which is the empty path.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct RepoPath {
    text: Arc<str>,
    /// Every language asks every file for its name and extension, so both are found once.
    name_bytes: u32,
    stem_bytes: u32,
}

impl RepoPath {
    pub fn root() -> Self {
        Self::default()
    }

    /// Wraps a path that is already normal: no `.`, `..` or empty components.
    pub fn new(path: &str) -> Self {
        let text = if path == "." { "" } else { path };
        let name = split_last(text, b'/').map_or(text, |(_, name)| name);
        let stem = split_last(name, b'.').map(|(stem, _)| stem).filter(|stem| !stem.is_empty());
        Self {
            text: text.into(),
            name_bytes: name.len() as u32,
            stem_bytes: stem.unwrap_or(name).len() as u32,
        }
    }

    pub fn from_bytes(bytes: &[u8]) -> Self {
        if let Ok(text) = str::from_utf8(bytes)
            && (text.is_ascii() || !text.chars().any(|c| raw_byte(c).is_some()))
        {
            return Self::new(text);
        }
        let raw = |byte: u8| char::from_u32(RAW_BYTE_BASE + u32::from(byte));
        let mut text = String::new();
        for chunk in bytes.utf8_chunks() {
            for c in chunk.valid().chars() {
                match raw_byte(c) {
                    Some(_) => text.extend(c.to_string().bytes().filter_map(raw)),
                    None => text.push(c),
                }
            }
            text.extend(chunk.invalid().iter().copied().filter_map(raw));
        }
        Self::new(&text)
    }

    /// An absolute path as a path below `root`, which is canonical. `None` if it lies outside.
    pub fn locate(root: &Path, path: &Path) -> Option<Self> {
        // Symlinks on the way to the repository are resolved; those inside it are never followed.
        let mut normal = PathBuf::new();
        for component in path.components() {
            match component {
                Component::ParentDir => {
                    normal.pop();
                }
                other => normal.push(other),
            }
            if !normal.starts_with(root) {
                normal = dunce::canonicalize(&normal).unwrap_or(normal);
            }
        }
        let names: Vec<&[u8]> =
            normal.strip_prefix(root).ok()?.iter().map(|name| name.as_encoded_bytes()).collect();
        Some(Self::from_bytes(&names.join(&b'/')))
    }

    pub fn to_bytes(&self) -> Cow<'_, [u8]> {
        to_bytes(&self.text)
    }

    /// The path on disk below `root`.
    pub fn under(&self, root: &Path) -> PathBuf {
        #[cfg(unix)]
        return root.join(<std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(&self.to_bytes()));
        #[cfg(not(unix))]
        return root.join(self.as_str());
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub fn is_root(&self) -> bool {
        self.text.is_empty()
    }

    pub fn name(&self) -> &str {
        &self.text[self.name_start()..]
    }

    /// The name without its last extension. A dotfile is all stem.
    pub fn stem(&self) -> &str {
        self.name().get(..self.stem_bytes as usize).unwrap_or_default()
    }

    /// The last extension as typed, or `""`.
    pub fn extension(&self) -> &str {
        self.name().get(self.stem_bytes as usize + 1..).unwrap_or_default()
    }

    /// The containing directory, without allocating. The root is its own.
    pub fn dir_str(&self) -> &str {
        &self.text[..self.name_start().saturating_sub(1)]
    }

    /// The containing directory. The root is its own.
    pub fn dir(&self) -> Self {
        Self::new(self.dir_str())
    }

    pub fn parent(&self) -> Option<Self> {
        (!self.is_root()).then(|| self.dir())
    }

    /// This path, then each directory above it, the root last.
    pub fn ancestors(&self) -> impl Iterator<Item = Self> + use<> {
        std::iter::successors(Some(self.clone()), Self::parent)
    }

    pub fn components(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.text.split('/').filter(|part| !part.is_empty())
    }

    pub fn depth(&self) -> usize {
        self.components().count()
    }

    /// Appends a normal relative path. See [`Self::resolve`] for one that someone typed.
    pub fn join(&self, tail: &str) -> Self {
        match (self.is_root(), tail.is_empty()) {
            (_, true) => self.clone(),
            (true, _) => Self::new(tail),
            _ => Self::new(&[&self.text, "/", tail].concat()),
        }
    }

    /// Follows `.` and `..` from this directory. `None` if that leaves the repository.
    pub fn resolve(&self, relative: &str) -> Option<Self> {
        let mut parts: Vec<&str> = self.components().collect();
        for part in relative.split('/') {
            match part {
                "" | "." => {}
                ".." => {
                    parts.pop()?;
                }
                _ => parts.push(part),
            }
        }
        Some(Self::new(&parts.join("/")))
    }

    /// What is left below `dir`; `""` for `dir` itself.
    pub fn relative_to(&self, dir: &Self) -> Option<&str> {
        if dir.is_root() {
            return Some(&self.text);
        }
        match self.text.strip_prefix(dir.as_str())? {
            "" => Some(""),
            rest => rest.strip_prefix('/'),
        }
    }

    /// Whether this is `dir` or lies below it.
    pub fn is_within(&self, dir: &Self) -> bool {
        self.relative_to(dir).is_some()
    }

    fn name_start(&self) -> usize {
        self.text.len() - self.name_bytes as usize
    }
}

/// As its text does, so that a map of paths can be asked with a `str`.
impl Hash for RepoPath {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.text.hash(state);
    }
}

impl fmt::Debug for RepoPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.text.fmt(f)
    }
}

/// One safe line: `.` for the root, and [`quote`] otherwise.
impl fmt::Display for RepoPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&quote(if self.is_root() { "." } else { &self.text }))
    }
}

impl Borrow<str> for RepoPath {
    fn borrow(&self) -> &str {
        &self.text
    }
}

impl From<String> for RepoPath {
    fn from(path: String) -> Self {
        Self::new(&path)
    }
}

impl From<RepoPath> for String {
    fn from(path: RepoPath) -> Self {
        if path.is_root() { "." } else { path.as_str() }.to_owned()
    }
}

/// A name or path as it is, or in git's C-style quotes if it could break a line, drive a
/// terminal, open an HTML tag or a Markdown link, or be a command in a GitHub Actions log.
pub fn quote(name: &str) -> Cow<'_, str> {
    let awkward = |c: char| {
        c.is_control() || matches!(c, '"' | '\\' | '<' | '\u{2028}' | '\u{2029}') || raw_byte(c).is_some()
    };
    let has_link = name.contains(']') && (name.contains("](") || name.contains("]:"));
    let has_command = name.starts_with("::") || name.contains('[') && name.contains("##[");
    if !name.contains(awkward) && name.trim() == name && !has_link && !has_command {
        return name.into();
    }
    let mut quoted = String::from('"');
    for c in name.chars() {
        match c {
            '"' | '\\' => quoted.extend(['\\', c]),
            '\n' => quoted.push_str("\\n"),
            '\t' => quoted.push_str("\\t"),
            c if awkward(c) || matches!(c, '[' | ']') && (has_link || has_command) => {
                for byte in to_bytes(&c.to_string()).iter() {
                    let _ = write!(quoted, "\\{byte:03o}");
                }
            }
            c => quoted.push(c),
        }
    }
    quoted.push('"');
    quoted.into()
}

/// Undoes [`quote`]. Text that is not quoted is taken as it is.
pub fn unquote(text: &str) -> RepoPath {
    let Some(inner) = text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) else {
        return RepoPath::new(text);
    };
    let mut bytes = Vec::new();
    let mut rest = inner.bytes();
    while let Some(byte) = rest.next() {
        bytes.push(match (byte == b'\\').then(|| rest.next()).flatten() {
            None => byte,
            Some(b'n') => b'\n',
            Some(b't') => b'\t',
            Some(first @ b'0'..=b'3') => {
                rest.by_ref().take(2).fold(first & 7, |value, digit| value << 3 | digit & 7)
            }
            Some(other) => other,
        });
    }
    RepoPath::from_bytes(&bytes)
}

/// `rsplit_once` for an ASCII mark. On texts as short as names it is several times faster.
fn split_last(text: &str, mark: u8) -> Option<(&str, &str)> {
    let at = text.bytes().rposition(|byte| byte == mark)?;
    Some((text.get(..at)?, text.get(at + 1..)?))
}

fn raw_byte(c: char) -> Option<u8> {
    u8::try_from(u32::from(c).checked_sub(RAW_BYTE_BASE)?).ok()
}

fn to_bytes(text: &str) -> Cow<'_, [u8]> {
    if text.is_ascii() {
        return text.as_bytes().into();
    }
    let mut bytes = Vec::with_capacity(text.len());
    for c in text.chars() {
        match raw_byte(c) {
            Some(byte) => bytes.push(byte),
            None => bytes.extend(c.encode_utf8(&mut [0; 4]).as_bytes()),
        }
    }
    bytes.into()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn resolve_stays_inside_the_repository() {
        let dir = RepoPath::new("a/b");
        assert_eq!(dir.resolve("../c/./d"), Some(RepoPath::new("a/c/d")));
        assert_eq!(dir.resolve("../../.."), None);
        assert!(!RepoPath::new("ab/c").is_within(&RepoPath::new("a")));
    }

    #[test]
    fn a_name_is_quoted_only_if_it_would_be_a_link_or_a_command() {
        let cases = [
            ("app/(site)/[id]", "app/(site)/[id]"),
            ("![x](t.png)", r#""!\133x\135(t.png)""#),
            ("::error::x", r#""::error::x""#),
            ("a##[error]", r#""a##\133error\135""#),
        ];
        for (name, shown) in cases {
            assert_eq!(quote(name), shown);
            assert_eq!(unquote(shown).as_str(), name);
        }
    }

    #[test]
    fn the_private_use_range_survives() {
        let name = "a\u{10FE41}b".as_bytes();
        assert_eq!(RepoPath::from_bytes(name).to_bytes(), name);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn any_name_survives_storage_and_quoting(bytes in prop::collection::vec(any::<u8>(), 2..12)) {
            let path = RepoPath::from_bytes(&bytes);
            prop_assert_eq!(path.to_bytes().into_owned(), bytes);
            prop_assert!(!path.to_string().contains(char::is_control));
            prop_assert_eq!(unquote(&path.to_string()), path);
        }
    }
}
