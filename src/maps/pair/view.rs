//! Turns a directory's model into the escaped lines that a template lays out.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::fit::Fit;
use super::markdown::{code, prose};
use super::{FORMAT, Half, MARKER_START};
use crate::base::path::{RepoPath, quote};
use crate::base::{mask, text};
use crate::lang::surface::Exposed;
use crate::maps::model::{Child, Directory, FileModel, shell_word};
use crate::repo::config::Workflow;
use crate::repo::source::INDEX_FILE;

/// Fewer similar names than these are clearer on lines of their own.
const MIN_FAMILY: usize = 5;

#[derive(Default, Serialize)]
pub struct View {
    title: String,
    marker: String,
    format: u32,
    dir: String,
    index: String,
    map: String,
    parent: Option<String>,
    role: String,
    child_pattern: Option<String>,
    is_lean: bool,
    children: Vec<ChildLine>,
    files: Vec<String>,
    arch: Vec<String>,
    tags: Vec<String>,
    symbols: Vec<SymbolGroup>,
    workflows: Vec<String>,
    dirty: Option<String>,
}

#[derive(Default, Serialize)]
struct ChildLine {
    line: String,
    index: Option<String>,
    map: Option<String>,
}

#[derive(Serialize)]
struct SymbolGroup {
    line: String,
    symbols: Vec<String>,
}

impl View {
    pub fn new(directory: &Directory, half: Half, fit: &Fit, dirty: Option<&RepoPath>) -> Self {
        let (dir, lines) = (&directory.path, Lines { directory, fit });
        let shared = Self {
            title: prose(&text::one_line(&dir.to_string())),
            marker: format!("{MARKER_START}{FORMAT}: generated, do not edit -->"),
            format: FORMAT,
            dir: dir.to_string(),
            index: Half::Index.path(dir).to_string(),
            map: Half::Map.path(dir).to_string(),
            parent: directory.parent.as_ref().map(|parent| Half::Index.path(parent).to_string()),
            role: directory.role.as_deref().filter(|role| !role.is_empty()).map_or("-".into(), prose),
            workflows: lines.cut(directory.workflows.iter().map(workflow)),
            dirty: dirty.map(code),
            ..Self::default()
        };
        match half {
            Half::Index => Self {
                child_pattern: lines.child_pattern(),
                is_lean: directory.is_lean(),
                children: lines.children(),
                files: lines
                    .files(directory.files.iter().filter(|file| file.routed).map(|file| (file, None))),
                ..shared
            },
            Half::Map => Self {
                files: lines.described_files(),
                arch: lines.arch(),
                tags: lines.cut(directory.tags.iter().map(|tag| prose(tag))),
                symbols: lines.symbols(),
                ..shared
            },
        }
    }
}

struct Lines<'a> {
    directory: &'a Directory,
    fit: &'a Fit,
}

impl Lines<'_> {
    fn child_pattern(&self) -> Option<String> {
        let has_pairs = self.directory.children.iter().any(|child| child.folded.is_none());
        // The template puts this in single backticks.
        let pattern = self.directory.path.join("NAME").join(INDEX_FILE).to_string().replace('`', "\\140");
        (has_pairs && !self.fit.child_links && !self.directory.is_lean()).then_some(pattern)
    }

    fn children(&self) -> Vec<ChildLine> {
        let link = |child: &Child, half: Half| child.has_pair.then(|| half.path(&child.path).to_string());
        let links_index = self.fit.child_links || self.directory.is_lean();
        let direct = self.directory.children.iter().take(self.fit.names).map(|child| ChildLine {
            line: self.child(child),
            index: link(child, Half::Index).filter(|_| links_index),
            map: link(child, Half::Map).filter(|_| self.fit.child_links),
        });
        let mut routes: Vec<&Child> =
            self.directory.routes.iter().take(self.fit.routes.min(self.fit.names)).collect();
        routes.sort_by_key(|route| &route.path);
        let deep = routes.into_iter().map(|route| ChildLine {
            line: self.child(route),
            index: link(route, Half::Index),
            map: None,
        });

        let lost_roles =
            self.fit.sentence == 0 && self.directory.children.iter().any(|child| child.role.is_some());
        let cut = if self.directory.children.len() > self.fit.names {
            Some(self.cut_note("more"))
        } else {
            lost_roles.then(|| self.cut_note("roles"))
        };
        direct.chain(deep).chain(cut.map(|line| ChildLine { line, ..ChildLine::default() })).collect()
    }

    fn child(&self, child: &Child) -> String {
        let name = format!("{}/", child.path.relative_to(&self.directory.path).unwrap_or_default());
        let about = child
            .folded
            .map(|rule| format!("folded: {}", rule.name()))
            .or_else(|| self.sentence(&child.role));
        entry(&name, about)
    }

    fn described_files(&self) -> Vec<String> {
        let files = &self.directory.files;
        let mut lines = self.files(files.iter().map(|file| (file, self.sentence(&file.summary))));
        let lost_summaries = self.fit.sentence == 0 && files.iter().any(|file| file.summary.is_some());
        lines.extend(lost_summaries.then(|| self.cut_note("summaries")));
        lines
    }

    fn files<'f>(&self, files: impl Iterator<Item = (&'f FileModel, Option<String>)>) -> Vec<String> {
        let files: Vec<(&FileModel, Option<String>)> = files.collect();
        let shown = &files[..files.len().min(self.fit.names)];
        let plain = shown
            .iter()
            .filter(|(_, about)| about.is_none() && self.fit.families)
            .map(|(file, _)| &file.path);
        let mut families = families(plain.collect());
        let mut lines = Vec::new();
        for (file, about) in shown {
            match families.remove(&file.path) {
                Some(line) => lines.extend(line),
                None => lines.push(entry(file.path.name(), about.clone())),
            }
        }
        lines.extend((shown.len() < files.len()).then(|| self.cut_note("more")));
        lines
    }

    fn arch(&self) -> Vec<String> {
        let (arch, dir) = (&self.directory.arch, &self.directory.path);
        let entries = arch
            .programs
            .union(&arch.libraries)
            .map(|path| if path.dir() == *dir { code(quote(path.name())) } else { code(path) });
        let entries = self.cut(entries.map(|entry| format!("entry: {entry}")));
        let uses = self.cut(arch.uses.iter().map(|path| format!("uses: {}", code(path))));
        let external = self.cut(
            arch.external.iter().map(|package| format!("external: {}", code(quote(&mask::secrets(package))))),
        );
        let label = if arch.are_notes_stale { "note, written before large changes" } else { "note" };
        let notes = arch.notes.iter().map(|note| format!("{label}: {}", prose(note))).collect();
        [notes, entries, self.packages(), uses, external].concat()
    }

    fn packages(&self) -> Vec<String> {
        let packages = &self.directory.arch.packages;
        let lines = |(package, used): (&RepoPath, &BTreeSet<RepoPath>)| {
            let used = used
                .iter()
                .filter(|_| self.fit.package_uses)
                .map(|path| format!("\n  - uses: {}", code(path)));
            format!("package: {}{}", code(package), used.collect::<String>())
        };
        let mut lines = self.cut(packages.iter().map(lines));
        if !self.fit.package_uses && packages.values().any(|used| !used.is_empty()) {
            lines.push(self.cut_note("what each package uses"));
        }
        lines
    }

    fn symbols(&self) -> Vec<SymbolGroup> {
        let limit = self.fit.symbols_per_file;
        let is_cut =
            |file: &FileModel| file.symbols.len() > limit || file.exposed.len() > self.fit.exposed_per_file;
        let group = |file: &FileModel| {
            let mut shown: Vec<_> = file.symbols.iter().take(limit).collect();
            // By name, so that moving code changes nothing and two new symbols seldom meet in a merge.
            shown.sort_by_key(|symbol| (symbol.kind, &symbol.name));
            let lines = shown
                .iter()
                .map(|symbol| format!("{} {}", symbol.kind.label(), code(text::one_line(&symbol.name))));
            let exposed = file.exposed.iter().take(self.fit.exposed_per_file).map(|it| self.exposed(it));
            let lines: Vec<String> = exposed.chain(lines).collect();
            let more = if is_cut(file) { " …" } else { "" };
            (!lines.is_empty())
                .then(|| SymbolGroup { line: code(quote(file.path.name())) + more, symbols: lines })
        };
        let mut files: Vec<&FileModel> = self.directory.files.iter().collect();
        files.sort_by_key(|file| file.exposed.is_empty());
        let note = SymbolGroup { line: self.cut_note("more symbols"), symbols: Vec::new() };
        let note = files.iter().any(|file| is_cut(file)).then_some(note);
        files.into_iter().filter_map(group).chain(note).collect()
    }

    /// ``route `GET /users` → `list_users` Lists the users.``
    fn exposed(&self, exposed: &Exposed) -> String {
        let span = |name: &str| code(text::clip(&text::one_line(name), text::SENTENCE_LIMIT));
        let handler = exposed.handler.as_deref().filter(|handler| *handler != exposed.name);
        let handler = handler.map(|handler| format!(" → {}", span(handler)));
        let doc = self.sentence(&exposed.doc).filter(|_| self.fit.handler_docs).map(|doc| format!(" {doc}"));
        let (kind, name) = (exposed.kind.label(), span(&exposed.name));
        format!("{kind} {name}{}{}", handler.unwrap_or_default(), doc.unwrap_or_default())
    }

    fn sentence(&self, sentence: &Option<String>) -> Option<String> {
        sentence
            .as_deref()
            .filter(|text| self.fit.sentence > 0 && !text.is_empty())
            .map(|text| prose(&text::clip(text, self.fit.sentence)))
    }

    fn cut(&self, mut lines: impl Iterator<Item = String>) -> Vec<String> {
        let mut kept: Vec<String> = lines.by_ref().take(self.fit.names).collect();
        kept.extend(lines.next().map(|_| self.cut_note("more")));
        kept
    }

    fn cut_note(&self, what: &str) -> String {
        let dir = text::one_line(&shell_word(self.directory.path.as_str()));
        format!("… {what}: {}", code(format!("pimap explain {dir}")))
    }
}

fn entry(name: &str, about: Option<String>) -> String {
    let name = code(quote(name));
    about.map_or(name.clone(), |about| format!("{name} {about}"))
}

/// Groups names by prefix and extension, then by extension alone. A family's first member maps
/// to its line, such as `` `t_*.c` hash, list ``, and the others to nothing.
fn families(mut paths: Vec<&RepoPath>) -> BTreeMap<&RepoPath, Option<String>> {
    let prefixes: [fn(&str) -> &str; 2] =
        [|stem| stem.find(['_', '-']).map_or("", |at| &stem[..=at]), |_| ""];
    let mut lines = BTreeMap::new();
    for prefix in prefixes {
        let mut groups: BTreeMap<(&str, &str), Vec<&RepoPath>> = BTreeMap::new();
        for path in paths.drain(..).filter(|path| !path.extension().is_empty() && !path.name().contains(','))
        {
            groups.entry((prefix(path.stem()), path.extension())).or_default().push(path);
        }
        for ((prefix, extension), members) in groups {
            if members.len() < MIN_FAMILY {
                paths.extend(members);
                continue;
            }
            let stems: Vec<_> = members.iter().map(|path| quote(&path.stem()[prefix.len()..])).collect();
            let mut line = Some(entry(&format!("{prefix}*.{extension}"), Some(prose(&stems.join(", ")))));
            lines.extend(members.into_iter().map(|path| (path, line.take())));
        }
        paths.sort();
    }
    lines
}

/// ``task → run `command`, read `a`, `b` ``.
fn workflow(hint: &Workflow) -> String {
    let paths = [("read", &hint.read), ("index", &hint.index), ("map", &hint.map), ("files", &hint.files)];
    let routes = paths
        .into_iter()
        .filter(|(_, paths)| !paths.is_empty())
        .map(|(verb, paths)| format!("{verb} {}", paths.iter().map(code).collect::<Vec<_>>().join(", ")));
    let steps: Vec<String> = hint
        .run
        .iter()
        .map(|command| format!("run {}", code(mask::secrets(command))))
        .chain(routes)
        .collect();
    format!("{} → {}", prose(&hint.task), steps.join(", "))
}
