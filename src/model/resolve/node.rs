//! JavaScript and TypeScript specifiers: relative paths, aliases and workspace packages.

use super::{Resolver, Target};
use crate::extract::manifest::Format;
use crate::model::{Dir, Entry};
use crate::path::RepoPath;

const BUILT_IN: &str = "assert async_hooks buffer child_process cluster console constants crypto dgram diagnostics_channel dns domain events fs http http2 https \
inspector module net os path perf_hooks process punycode querystring readline repl stream string_decoder timers tls tty url util v8 vm worker_threads zlib";

const EXTENSIONS: &[&str] =
    &[".ts", ".tsx", ".d.ts", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".json", ".vue", ".svelte"];

/// TypeScript imports a source file by the name of its output.
const SOURCES_OF: &[(&str, &[&str])] =
    &[(".js", &[".ts", ".tsx", ".d.ts"]), (".jsx", &[".tsx"]), (".mjs", &[".mts"]), (".cjs", &[".cts"])];

impl<'a> Resolver<'a> {
    pub(super) fn node(&self, dir: &'a Dir, spec: &str) -> Target<'a> {
        let spec = spec.split('?').next().unwrap_or_default();
        if spec.starts_with('.') {
            return dir.path.resolve(spec).and_then(|path| self.node_file(&path)).into();
        }
        if let Some(file) = self.aliased(dir, spec) {
            return Target::File(file);
        }
        let name_parts = if spec.starts_with('@') { 2 } else { 1 };
        let name = spec.split('/').take(name_parts).collect::<Vec<_>>().join("/");
        if spec.starts_with("node:") || BUILT_IN.split(' ').any(|module| module == name) {
            return Target::Standard;
        }
        let declared = |above: &Dir| {
            above.manifest(Format::Npm).is_some_and(|manifest| manifest.dependencies.contains(&name))
        };
        match self.package(Format::Npm, &name, dir) {
            Some(package) => Target::Dir(package),
            None if self.layout.ancestors(dir).any(declared) => Target::External(name),
            None => Target::Unresolved,
        }
    }

    fn node_file(&self, path: &RepoPath) -> Option<&'a Entry> {
        let path = path.as_str();
        let with = |stem: &str, endings: &[&str]| {
            endings
                .iter()
                .find_map(|ending| self.layout.entry(format!("{stem}{ending}").trim_start_matches('/')))
        };
        let source =
            SOURCES_OF.iter().find_map(|(output, sources)| with(path.strip_suffix(output)?, sources));
        source
            .or_else(|| self.layout.entry(path))
            .or_else(|| with(path, EXTENSIONS))
            .or_else(|| with(&format!("{path}/index"), EXTENSIONS))
    }

    /// Through `paths` in a tsconfig or `imports` in a package.json, the nearest first.
    fn aliased(&self, dir: &'a Dir, spec: &str) -> Option<&'a Entry> {
        self.layout.ancestors(dir).find_map(|above| {
            above.manifests.iter().flat_map(|manifest| &manifest.content.aliases).find_map(
                |(pattern, paths)| {
                    let matched = match pattern.split_once('*') {
                        Some((start, end)) => spec.strip_prefix(start)?.strip_suffix(end)?,
                        None => (pattern == spec).then_some("")?,
                    };
                    paths
                        .iter()
                        .find_map(|path| self.node_file(&above.path.resolve(&path.replace('*', matched))?))
                },
            )
        })
    }
}
