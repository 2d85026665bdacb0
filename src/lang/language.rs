//! The record of one language: which files it claims, and who reads them.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::read::code::Code;
use super::read::template::Template;
use super::semantics::Rules;
use super::toolchain::Toolchain;
use super::{Analysis, LANGUAGES, Language, Tier, script};
use crate::base::path::RepoPath;

static BY_EXTENSION: LazyLock<FxHashMap<String, Language>> = LazyLock::new(|| {
    let claimed = |language: Language| {
        language.spec().extensions.iter().map(move |extension| (extension.to_ascii_lowercase(), language))
    };
    Language::all().flat_map(claimed).collect()
});

/// One language. What it shares with its relatives is in its folder's [`Toolchain`].
pub struct Spec {
    /// Unique and lower-case. Caches and snapshots store it.
    pub name: &'static str,
    /// As a sentence spells it: `C++`.
    pub title: &'static str,
    /// The name among a map's tags. A dialect takes its language's.
    pub tag: &'static str,
    pub extensions: &'static [&'static str],
    /// Claims a file whose extension belongs to no language.
    pub claims: Option<fn(&RepoPath) -> bool>,
    /// The programs that a shebang names to run it.
    pub interpreters: &'static [&'static str],
    pub reader: Reader,
    pub main_symbol: MainSymbol,
}

pub enum Reader {
    /// A programming language.
    Code(Code),
    /// Text with code of another language in it.
    Template(Template),
    /// A document for people.
    Prose(fn(&str) -> Analysis),
    /// An interface that programs are generated from or checked against.
    Contract(fn(&str) -> Analysis),
    /// Whatever language the shebang names.
    Script,
    /// Any other format.
    Other(fn(&str) -> Analysis),
}

/// Which symbol's documentation may stand for a file that has none. Each allows those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum MainSymbol {
    /// One that is named as the file is.
    Namesake,
    /// One of a few, whose name holds the file's: `LruCache` in `cache.ts`.
    OnTopic,
    /// The only public one, whatever its name.
    Only,
}

/// Declares [`Language`] and its tables together, so that a variant's number is always its row.
/// Each line is `folder: Variant = SPEC, …;`.
macro_rules! register {
    ($($folder:ident: $($variant:ident = $spec:ident),*;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Language { $($($variant,)*)* }

        static LANGUAGES: &[(Language, &language::Spec, &toolchain::Toolchain)] =
            &[$($((Language::$variant, &$folder::$spec, &$folder::TOOLCHAIN),)*)*];

        /// Every toolchain, in order of precedence.
        pub static TOOLCHAINS: &[&toolchain::Toolchain] = &[$(&$folder::TOOLCHAIN),*];
    };
}
pub(super) use register;

impl Language {
    /// The language of a path, in any letter case. Its content is not consulted.
    pub fn of(path: &RepoPath) -> Option<Self> {
        let with = |extension: &str| BY_EXTENSION.get(&*extension.to_ascii_lowercase()).copied();
        // A double extension, such as `blade.php`, says more than its last part.
        let double = path.stem().rfind('.').and_then(|dot| path.name().get(dot + 1..));
        let by_extension = double.and_then(with).or_else(|| with(path.extension()));
        let claims = |language: &Self| language.spec().claims.is_some_and(|claims| claims(path));
        // Almost any name may be a script's, so that claim, which is registered first, is heard last.
        by_extension.or_else(|| {
            let other = Self::all().filter(|language| *language != Self::Script).find(claims);
            other.or(Some(Self::Script).filter(claims))
        })
    }

    /// A unique lower-case name.
    pub fn name(self) -> &'static str {
        self.spec().name
    }

    /// The language with this [`Self::name`].
    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|language| language.name() == name)
    }

    /// The name in a sentence.
    pub fn title(self) -> &'static str {
        self.spec().title
    }

    /// The name among a map's tags.
    pub fn tag(self) -> &'static str {
        self.spec().tag
    }

    /// Whether this is a programming language. A script with no extension is not known to be one.
    pub fn is_code(self) -> bool {
        matches!(self.spec().reader, Reader::Code(_) | Reader::Template(Template { is_source: true, .. }))
    }

    pub fn is_template(self) -> bool {
        matches!(self.spec().reader, Reader::Template(_))
    }

    pub fn is_prose(self) -> bool {
        matches!(self.spec().reader, Reader::Prose(_))
    }

    /// Whether it describes an interface between programs.
    pub fn is_contract(self) -> bool {
        matches!(self.spec().reader, Reader::Contract(_))
    }

    /// Whether only a shebang can tell what such a file is written in.
    pub fn is_script(self) -> bool {
        self == Self::Script
    }

    /// Whether it is JavaScript, or is compiled to it.
    pub fn is_javascript(self) -> bool {
        self.shares_toolchain(Self::JavaScript)
    }

    /// Whether the two live in one folder, as Java and Kotlin do.
    pub fn shares_toolchain(self, other: Self) -> bool {
        std::ptr::eq(self.toolchain(), other.toolchain())
    }

    /// The first language of its folder, which stands for them all.
    pub fn family(self) -> Self {
        Self::all().find(|other| self.shares_toolchain(*other)).unwrap_or(self)
    }

    pub fn main_symbol(self) -> MainSymbol {
        self.spec().main_symbol
    }

    pub fn toolchain(self) -> &'static Toolchain {
        LANGUAGES[self as usize].2
    }

    /// How its names reach across files, if it is a programming language.
    pub fn rules(self) -> Option<&'static Rules> {
        match &self.spec().reader {
            Reader::Code(code) => Some(code.rules),
            Reader::Template(template) => template.host.rules(),
            Reader::Prose(_) | Reader::Contract(_) | Reader::Script | Reader::Other(_) => None,
        }
    }

    pub fn all() -> impl Iterator<Item = Self> {
        LANGUAGES.iter().map(|(language, ..)| *language)
    }

    pub(super) fn read(self, text: &str, tier: Tier) -> Analysis {
        match &self.spec().reader {
            Reader::Code(code) => code.analyze(text, tier),
            Reader::Template(template) => template.analyze(text, tier),
            Reader::Script => script::read(text, tier),
            Reader::Prose(read) | Reader::Contract(read) | Reader::Other(read) => read(text),
        }
    }

    pub(super) fn spec(self) -> &'static Spec {
        LANGUAGES[self as usize].1
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn a_path_gives_its_language() {
        let cases = [
            ("src/Main.RS", Some(Language::Rust)),
            ("types/index.d.ts", Some(Language::TypeScript)),
            ("views/cart.Blade.php", Some(Language::Blade)),
            ("shop/templates/cart.html", Some(Language::Jinja)),
            ("site/cart.html", None),
            ("docs/ref/signals.txt", Some(Language::Rst)),
            ("README", Some(Language::Rst)),
            ("docs/requirements.txt", None),
            ("docs/ref/constraints.txt", Some(Language::Rst)),
            ("tests/words.txt", None),
            ("Dockerfile.dev", Some(Language::Dockerfile)),
            ("dockerfile.go", Some(Language::Go)),
            (".github/workflows/ci.YML", Some(Language::CiWorkflow)),
            ("api/pets.openapi.json", Some(Language::OpenApi)),
            ("config.yml", None),
            ("bin/deploy", Some(Language::Script)),
            ("LICENSE-MIT", None),
            ("Makefile", None),
            (".gitignore", None),
        ];
        for (path, language) in cases {
            assert_eq!(Language::of(&RepoPath::new(path)), language, "{path}");
        }
    }

    #[test]
    fn names_and_extensions_are_unique() {
        let names: HashSet<_> = Language::all().map(Language::name).collect();
        assert_eq!(names.len(), LANGUAGES.len());
        let extensions: Vec<_> = Language::all().flat_map(|language| language.spec().extensions).collect();
        assert_eq!(extensions.iter().collect::<HashSet<_>>().len(), extensions.len());
    }
}
