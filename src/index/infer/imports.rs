//! Follows an import that names a namespace, which files may declare wherever they are.

use super::Consulted;
use super::modules::around;
use super::offer::Key;
use super::program::Program;
use crate::index::{Resolved, Target};
use crate::lang::semantics::Sharing;
use crate::lang::{ImportKind, ImportSite, Language};

impl<'a> Program<'a> {
    /// Where the layout says that an import leads, or else the files that declare what it names.
    pub fn follow_import(
        &self,
        file: usize,
        site: &ImportSite,
        consulted: &mut Consulted,
    ) -> Vec<Resolved<'a>> {
        let traced = self.trace(file, &site.import, &site.scope);
        let is_found =
            |end: &Resolved<'a>| matches!(end.target, Target::File(_) | Target::Dir(_) | Target::Standard);
        if site.import.kind != ImportKind::Module || traced.iter().any(is_found) {
            return traced;
        }
        let declared = self.declaring(file, &site.import.spec.replace('\\', "."), consulted);
        if declared.is_empty() { traced } else { declared.into_iter().map(Resolved::from).collect() }
    }

    fn declaring(&self, file: usize, dotted_name: &str, consulted: &mut Consulted) -> Vec<Target<'a>> {
        let rules = self.language(file).and_then(Language::rules);
        let Some(rules) =
            rules.filter(|rules| matches!(rules.sharing, Sharing::Package | Sharing::NestedNamespaces))
        else {
            return Vec::new();
        };
        let entries = self.entries;
        let (space, name) = dotted_name.rsplit_once('.').unwrap_or(("", dotted_name));
        let (declared, namespace) = (Key::declared(rules, space, name), Key::namespace(rules, dotted_name));
        consulted.keys.extend([declared, namespace]);
        if let Some(&home) = self.files_with(declared).first() {
            return vec![Target::File(&entries[home])];
        }
        // The key is also held by the files of inner namespaces.
        let holders = around(self.files_with(namespace), file);
        consulted.files.extend(holders.iter().filter_map(|&holder| u32::try_from(holder).ok()));
        let is_home = |&&holder: &&usize| {
            self.input.package(holder).is_some_and(|own| own.replace('\\', ".") == dotted_name)
        };
        let mut dirs: Vec<&str> =
            holders.iter().filter(is_home).map(|&home| entries[home].path().dir_str()).collect();
        dirs.sort_unstable();
        dirs.dedup();
        dirs.into_iter().filter_map(|dir| self.layout.dir(dir)).map(Target::Dir).collect()
    }
}
