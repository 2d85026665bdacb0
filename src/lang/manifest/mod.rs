//! What manifests and tool settings declare: names, descriptions, dependencies and tasks.
//!
//! Each toolchain reads its own formats into the one [`Manifest`] shape.

mod aliases;
pub(super) mod syntax;

pub use aliases::Aliases;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use self::syntax::{string, strings};
use super::TOOLCHAINS;
use super::layout::{Dir, Entry, View};
use super::toolchain::Toolchain;
use crate::base::path::RepoPath;

pub type Format = &'static ManifestFormat;

/// One kind of file whose content is part of the layout.
pub struct ManifestFormat {
    /// Unique among formats.
    pub name: &'static str,
    pub matches: fn(&RepoPath) -> bool,
    /// Reads such a file, or says what is wrong with its syntax.
    pub parse: fn(&RepoPath, &str) -> Result<Manifest, String>,
    pub purpose: Purpose,
}

/// Finds the file that settings in a directory mean by one of [`Manifest::extends`].
pub type FindBase = for<'a> fn(View<'a>, &'a Dir, &str) -> Option<&'a Entry>;

#[derive(Clone, Copy)]
pub enum Purpose {
    /// It declares a package or a build.
    Project,
    /// It lists tasks, and is read no deeper than this. Further down it is part of a recursive build.
    Tasks { max_depth: usize },
    /// It holds a tool's settings, which an index does not name. It may extend any file that has
    /// this extension.
    Settings { base: FindBase, extension: &'static str },
    /// It bears on the layout, but is listed as the source or data that it also is.
    Aside,
    /// It says what CI runs. It counts as an aside of the root, even from a folded directory.
    Pipeline,
}

impl ManifestFormat {
    pub fn of(path: &RepoPath) -> Option<Format> {
        Self::all().find(|format| (format.matches)(path))
    }

    /// `None` for a file too large to parse, whose tree could take a hundred times its size.
    pub fn read(&self, path: &RepoPath, text: &str) -> Option<Result<Manifest, String>> {
        (text.len() <= super::MAX_FILE_BYTES).then(|| (self.parse)(path, text))
    }

    /// Its place in the order of precedence.
    pub fn rank(&self) -> usize {
        Self::all().take_while(|format| *format != self).count()
    }

    pub fn toolchain(&self) -> Option<&'static Toolchain> {
        TOOLCHAINS.iter().copied().find(|toolchain| toolchain.packages.formats.contains(&self))
    }

    /// Whether some settings file could extend a file of this name.
    pub fn may_be_extended(path: &RepoPath) -> bool {
        Self::all().any(|format| matches!(format.purpose, Purpose::Settings { extension, .. } if extension == path.extension()))
    }

    /// Whether such a file keeps the class that it would have anyway.
    pub fn is_aside(&self) -> bool {
        matches!(self.purpose, Purpose::Aside | Purpose::Pipeline)
    }

    fn all() -> impl Iterator<Item = Format> {
        TOOLCHAINS.iter().flat_map(|toolchain| toolchain.packages.formats).copied()
    }
}

impl PartialEq for ManifestFormat {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

pub struct ManifestFile {
    pub path: RepoPath,
    pub format: Format,
    pub content: Manifest,
}

/// One shape for every format. Paths are relative to the manifest, as written.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Manifest {
    pub name: Option<String>,
    /// Maven's `groupId`. Others depend on the package as `group:name`.
    pub group: Option<String>,
    pub description: Option<String>,
    pub keywords: Vec<String>,
    pub dependencies: BTreeMap<String, Dependency>,
    /// Scripts and targets by name, with the command where the format has one.
    pub tasks: BTreeMap<String, String>,
    /// The commands that CI runs, as words, by their directory from the repository's root.
    pub steps: BTreeMap<RepoPath, Vec<Vec<String>>>,
    /// The tools that it configures or is built with, and the key (`files`, `include`) with which
    /// it lists what to publish.
    pub tools: BTreeSet<String>,
    pub targets: Vec<Target>,
    /// The member patterns of a workspace; `None` if it is not one.
    pub members: Option<Vec<String>>,
    /// The directories that a workspace leaves out.
    pub excluded: Vec<String>,
    /// Whether publishing the package as declared would ship the pairs inside it.
    pub ships_pairs: bool,
    /// Import aliases. `None` leaves those of an extended file in force.
    pub aliases: Option<Aliases>,
    /// The directory that bare imports and the paths of aliases start from.
    pub import_root: Option<String>,
    /// Each namespace that it owns, with the directory below which folders spell the rest.
    pub namespaces: Vec<(String, String)>,
    /// Words that may name dependencies, in a manifest that computes its lists.
    pub mentions: BTreeSet<String>,
    /// The settings files that this one extends.
    pub extends: Vec<String>,
    /// What a package offers to others, by subpath.
    pub exports: Aliases,
    /// Where dependencies come from, by the name that code uses.
    pub origins: BTreeMap<String, Origin>,
    /// The same for what a workspace declares or patches on behalf of its members.
    pub shared_origins: BTreeMap<String, Origin>,
}

/// How a package needs another.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Dependency {
    /// Whether only its tests and tools need it, and not the product.
    pub is_development: bool,
    /// The lists that hold it, where a tool must be told to install them.
    pub lists: BTreeSet<List>,
}

/// A list of dependencies in a manifest.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum List {
    /// One that is installed without asking.
    Default,
    /// A named group for developers.
    Group(String),
    /// A named option that users may ask for too.
    Extra(String),
}

/// What a manifest says of a dependency besides its name.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Origin {
    /// Its real name, if it is renamed.
    pub package: Option<String>,
    /// Its directory, if it is local.
    pub path: Option<String>,
}

/// Something a package builds or offers.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Target {
    pub kind: TargetKind,
    pub name: Option<String>,
    pub path: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum TargetKind {
    Library,
    Program,
    Test,
}

impl Manifest {
    /// Adds a dependency. One that is declared twice belongs to the product if either says so.
    pub(super) fn depend_on(&mut self, name: &str, is_development: bool) {
        let dependency = self
            .dependencies
            .entry(name.to_owned())
            .or_insert(Dependency { is_development, lists: BTreeSet::new() });
        dependency.is_development &= is_development;
    }

    /// Adds a dependency, and notes which list holds it.
    pub(super) fn depend_through(&mut self, list: &List, name: &str, is_development: bool) {
        self.depend_on(name, is_development);
        self.dependencies.entry(name.to_owned()).or_default().lists.insert(list.clone());
    }

    pub fn depends_on(&self, name: &str) -> bool {
        self.dependencies.contains_key(name)
    }

    /// Reads the three keys that most formats spell alike.
    pub(super) fn described_by(table: &Value) -> Self {
        Self {
            name: string(&table["name"]),
            description: string(&table["description"]),
            keywords: strings(&table["keywords"]),
            ..Self::default()
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const SAMPLES: &[(&str, &str)] = &[
        ("Cargo.toml", "[package]\nname = 'tea'\ndescription = 'Brews.'\n[[bin]]\npath = 'é.rs'\n"),
        ("package.json", r#"{"name": "tea", /* c */ "description": "Brews.", "exports": {".": ["./a"]},}"#),
        ("pyproject.toml", "[tool.poetry]\nname = 'tea'\ndescription = 'Brews.'\n"),
        ("setup.cfg", "[metadata]\nname = tea\ndescription = Brews.\n"),
        (
            "setup.py",
            "class A: description = 'Audits.'\nsetup(long_description='é', name='tea', description = \"Brews.\")",
        ),
        ("tea.gemspec", "s.name = 'tea'\ns.summary = 'Brews.'\n"),
        ("mix.exs", "[name: \"tea\", description: \"Brews.\"]"),
        ("composer.json", r#"{"name": "tea", "description": "Brews."}"#),
        ("Chart.yaml", "name: tea\ndescription: Brews.\n"),
        ("pom.xml", "<project><artifactId>tea</artifactId><description> Brews. </description></project>"),
        ("CMakeLists.txt", "# project(no)\nPROJECT(tea VERSION 1 DESCRIPTION \"Brews.\")\nif(T)\nendif()"),
        ("a.csproj", "<P><G><PackageId>tea</PackageId><Description>Brews.</Description></G></P>"),
    ];

    fn parse(name: &str, text: &str) -> Result<Manifest, String> {
        ManifestFormat::of(&RepoPath::new(name)).unwrap().read(&RepoPath::new(name), text).unwrap()
    }

    #[test]
    fn a_huge_manifest_is_not_parsed() {
        let path = RepoPath::new("Cargo.toml");
        let text = format!("a = [{}]", "1,".repeat(1 << 20));
        assert!(ManifestFormat::of(&path).unwrap().read(&path, &text).is_none());
    }

    #[test]
    fn formats_have_unique_names() {
        let names: BTreeSet<&str> = ManifestFormat::all().map(|format| format.name).collect();
        assert_eq!(names.len(), ManifestFormat::all().count());
    }

    #[test]
    fn each_format_gives_its_name_and_description() {
        for (file, text) in SAMPLES {
            let manifest = parse(file, text).unwrap();
            assert_eq!(
                (manifest.name.as_deref(), manifest.description.as_deref()),
                (Some("tea"), Some("Brews.")),
                "{file}"
            );
        }
    }

    #[test]
    fn development_dependencies_are_marked() {
        let cases = [
            (
                "Cargo.toml",
                "[dependencies]\nreal = '1'\n[target.x.dev-dependencies]\ndev = '1'\nreal = '1'\n",
            ),
            (
                "package.json",
                r#"{"peerDependencies": {"real": "1"}, "devDependencies": {"dev": "1", "real": "1"}}"#,
            ),
            (
                "pyproject.toml",
                "[project]\ndependencies = ['Real>1']\n[project.optional-dependencies]\ntest = ['dev']\n",
            ),
            (
                "pyproject.toml",
                "[tool.poetry]\ndependencies = {python = '3', real = '1'}\ngroup.a.dependencies.dev = '1'\n",
            ),
            ("composer.json", r#"{"require": {"php": "8", "a/real": "1"}, "require-dev": {"a/dev": "1"}}"#),
            ("build.gradle", "dependencies {\n  api project(':real')\n  testImplementation 'a:dev:1'\n}\n"),
            (
                "build.gradle.kts",
                "commonTest.dependencies { api(projects.dev) }\ndependencies { api(project(path = \":real\")) }\n",
            ),
            ("a.gemspec", "s.add_runtime_dependency 'real'\ns.add_development_dependency('dev', '1')\n"),
            ("Gemfile", "group :test do\n  gem 'dev'\nend\ngem \"real\", '1'\n"),
            ("mix.exs", "[{:real, \"~> 1.0\"}, {:dev, \">= 0.0.0\", only: [:dev, :test]}]"),
            (
                "a.csproj",
                r#"<P><PackageReference Include="dev" PrivateAssets="All"/><ProjectReference Include="..\real.csproj"/></P>"#,
            ),
            (
                "pom.xml",
                "<p><dependencies><d><groupId>a</groupId><artifactId>real</artifactId></d>\
             <d><groupId>a</groupId><artifactId>dev</artifactId><scope>test</scope></d></dependencies></p>",
            ),
        ];
        for (file, text) in cases {
            let dependencies = parse(file, text).unwrap().dependencies;
            let marks = dependencies
                .iter()
                .map(|(name, it)| (name.rsplit([':', '/', '.']).next().unwrap(), it.is_development));
            assert_eq!(marks.collect::<BTreeSet<_>>(), [("dev", true), ("real", false)].into(), "{file}");
        }
    }

    #[test]
    fn deep_nesting_is_refused_without_overflowing_the_stack() {
        for (file, start, open) in [
            ("Cargo.toml", "a = ", "["),
            ("package.json", "", "["),
            ("Chart.yaml", "a: ", "["),
            ("pom.xml", "", "<a>"),
            ("pom.xml", "", "<a b='/>'>"),
        ] {
            assert!(parse(file, &(start.to_owned() + &open.repeat(20_000))).is_err(), "{file}");
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(512))]

        #[test]
        fn a_damaged_manifest_never_gives_an_empty_name(
            (file, text) in prop::sample::select(SAMPLES),
            at in any::<prop::sample::Index>(),
            cut in 0..6usize,
            insert in r#"[é'"=:<>{}\[\]/\n ]{0,3}"#,
        ) {
            let mut chars: Vec<char> = text.chars().collect();
            let at = at.index(chars.len());
            chars.splice(at..chars.len().min(at + cut), insert.chars());
            let name = parse(file, &String::from_iter(chars)).ok().and_then(|manifest| manifest.name);
            prop_assert_ne!(name.as_deref(), Some(""));
        }
    }
}
