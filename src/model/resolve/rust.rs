//! Rust paths, followed through the files of the module tree.

use super::{Resolver, Target};
use crate::extract::manifest::{Format, TargetKind};
use crate::extract::{Import, ImportKind};
use crate::model::{Dir, Entry};
use crate::path::RepoPath;

impl<'a> Resolver<'a> {
    pub(super) fn rust(&self, from: &Entry, dir: &'a Dir, import: &Import) -> Target<'a> {
        if import.kind == ImportKind::File {
            return self.file(&dir.path, &import.spec).into();
        }
        let Some(here) = self.layout.entry(from.path().as_str()) else { return Target::Unresolved };
        let root = self.crate_root(dir).unwrap_or(here);
        let mut segments = import.spec.trim_start_matches("::").split("::");
        let mut module = match segments.next().unwrap_or_default() {
            "std" | "core" | "alloc" | "proc_macro" => return Target::Standard,
            "crate" => root,
            "self" => here,
            "super" => self.parent_module(here, root),
            name => match self.child_module(here, root, name) {
                Some(child) => child,
                None => return self.other_crate(dir, name, segments),
            },
        };
        for segment in segments {
            module = match segment {
                "super" => self.parent_module(module, root),
                name => match self.child_module(module, root, name) {
                    Some(child) => child,
                    None => break,
                },
            };
        }
        Target::File(module)
    }

    /// The file at the top of the crate that `dir` belongs to.
    pub fn crate_root(&self, dir: &'a Dir) -> Option<&'a Entry> {
        let package = self.layout.nearest(dir, Format::Cargo);
        let declared: Vec<&Entry> = package
            .iter()
            .flat_map(|(top, manifest)| {
                manifest.targets.iter().filter_map(|target| self.file(&top.path, &target.path))
            })
            .collect();
        self.layout
            .ancestors(dir)
            .take_while(|above| package.is_none_or(|(top, _)| above.path.is_within(&top.path)))
            .find_map(|above| {
                let declared =
                    declared.iter().copied().find(|root| root.path().dir_str() == above.path.as_str());
                declared
                    .or_else(|| ["lib.rs", "main.rs"].iter().find_map(|name| self.layout.file(above, name)))
            })
    }

    fn other_crate<'s>(
        &self,
        dir: &'a Dir,
        name: &str,
        segments: impl Iterator<Item = &'s str>,
    ) -> Target<'a> {
        let Some((_, manifest)) = self.layout.nearest(dir, Format::Cargo) else { return Target::Unresolved };
        let Some(package) = manifest
            .dependencies
            .iter()
            .chain(&manifest.name)
            .find(|package| package.replace('-', "_") == name)
        else {
            return Target::Unresolved;
        };
        let library = self.package(Format::Cargo, package, dir).and_then(|top| {
            let target = top
                .manifest(Format::Cargo)?
                .targets
                .iter()
                .find(|target| target.kind == TargetKind::Library)?;
            self.file(&top.path, &target.path)
        });
        let Some(root) = library else { return Target::External(package.clone()) };
        let deepest = segments
            .scan(root, |module, name| self.child_module(module, root, name).inspect(|child| *module = child))
            .last();
        Target::File(deepest.unwrap_or(root))
    }

    fn child_module(&self, module: &Entry, root: &Entry, name: &str) -> Option<&'a Entry> {
        let dir = children_dir(module, root);
        self.file(&dir, &format!("{name}.rs")).or_else(|| self.file(&dir, &format!("{name}/mod.rs")))
    }

    fn parent_module(&self, module: &Entry, root: &'a Entry) -> &'a Entry {
        let dir = children_dir(module, root).dir();
        let named =
            || self.file(&dir, "mod.rs").or_else(|| self.layout.entry(&format!("{}.rs", dir.as_str())));
        (dir != root.path().dir()).then(named).flatten().unwrap_or(root)
    }
}

/// Where the files of a module's submodules are.
fn children_dir(module: &Entry, root: &Entry) -> RepoPath {
    let path = module.path();
    if path == root.path() || matches!(path.name(), "mod.rs" | "main.rs" | "lib.rs") {
        path.dir()
    } else {
        path.dir().join(path.stem())
    }
}
