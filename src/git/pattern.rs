//! Git's pattern languages over text that the caller supplies. Pure: no user or system file
//! is consulted, and letter case always counts.

use gix::attrs::StateRef;
use gix::glob::{Pattern, pattern::Case, wildmatch};
use rustc_hash::FxHashMap;

use crate::path::RepoPath;

/// Lines in gitignore syntax.
#[derive(Clone, Debug, Default)]
pub struct Patterns(Vec<Pattern>);

impl Patterns {
    pub fn parse(text: &str) -> Self {
        Self(gix::ignore::parse(text.as_bytes(), false).map(|(pattern, ..)| pattern).collect())
    }

    pub fn from_lines(lines: &[String]) -> Self {
        Self::parse(&lines.join("\n"))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The last line that speaks of this very path: whether it selects it, and its text.
    pub fn last_match(&self, relative: &str, is_dir: bool) -> Option<(bool, String)> {
        let pattern = self.0.iter().rev().find(|pattern| matches(pattern, relative, is_dir))?;
        Some((!pattern.is_negative(), pattern.to_string()))
    }

    /// The line that selects `path` itself or a directory above it.
    pub fn selecting(&self, path: &RepoPath, is_dir: bool) -> Option<String> {
        if self.is_empty() || path.is_root() {
            return None;
        }
        let text = path.as_str();
        let parents = text.match_indices('/').map(|(at, _)| (&text[..at], true));
        parents.chain([(text, is_dir)]).find_map(|(path, is_dir)| match self.last_match(path, is_dir)? {
            (true, line) => Some(line),
            (false, _) => None,
        })
    }
}

/// The attributes that pimap cares about, from the `.gitattributes` files of one tree.
#[derive(Default)]
pub struct Attributes {
    /// By attribute, the rules from the shallowest file to the deepest.
    rules: FxHashMap<&'static str, Vec<AttributeRule>>,
}

/// The directory of the file that has the line, its pattern, and the state that it gives.
type AttributeRule = (RepoPath, Pattern, Option<bool>);

impl Attributes {
    pub const FILTER: &str = "filter";
    pub const GENERATED: &str = "linguist-generated";
    pub const VENDORED: &str = "linguist-vendored";

    /// `files` are each directory and the text of its `.gitattributes`.
    pub fn new(mut files: Vec<(RepoPath, String)>) -> Self {
        files.sort_by_key(|(dir, _)| dir.depth());
        let mut attributes = Self::default();
        for (dir, text) in files {
            for (kind, assignments, _) in gix::attrs::parse(text.as_bytes()).flatten() {
                let gix::attrs::parse::Kind::Pattern(pattern) = kind else { continue };
                for assignment in assignments.flatten() {
                    let known = [Self::FILTER, Self::GENERATED, Self::VENDORED];
                    let Some(name) = known.into_iter().find(|&name| name == assignment.name.as_str()) else {
                        continue;
                    };
                    let state = match assignment.state {
                        StateRef::Set => Some(true),
                        StateRef::Unset => Some(false),
                        StateRef::Value(value) => Some(!matches!(&**value.as_bstr(), b"false" | b"")),
                        StateRef::Unspecified => None,
                    };
                    attributes.rules.entry(name).or_default().push((dir.clone(), pattern.clone(), state));
                }
            }
        }
        attributes
    }

    /// Whether a file has the attribute on or off; `None` if nothing says.
    pub fn get(&self, name: &str, path: &RepoPath) -> Option<bool> {
        let applies =
            |dir, pattern| path.relative_to(dir).is_some_and(|relative| matches(pattern, relative, false));
        self.rules.get(name)?.iter().rev().find(|(dir, pattern, _)| applies(dir, pattern))?.2
    }
}

fn matches(pattern: &Pattern, path: &str, is_dir: bool) -> bool {
    let name_start = path.rfind('/').map(|at| at + 1);
    pattern.matches_repo_relative_path(
        path.into(),
        name_start,
        Some(is_dir),
        Case::Sensitive,
        wildmatch::Mode::NO_MATCH_SLASH_LITERAL,
    )
}
