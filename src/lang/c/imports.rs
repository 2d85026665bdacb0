//! C and C++ includes. The compiler's search path is unknown, so the usual places stand in for it.

use crate::lang::imports::{Importer, Resolved, Target};
use crate::lang::layout::{Entry, FILE_NAMES, folded};
use crate::lang::{Import, ImportKind};

pub fn resolve<'a>(from: &Importer<'a, '_>, import: &Import) -> Vec<Resolved<'a>> {
    let is_system = import.kind != ImportKind::File;
    vec![if is_system { system_header(from, &import.spec) } else { local_header(from, &import.spec) }]
}

/// `#include <header>`.
pub fn system_header<'a>(from: &Importer<'a, '_>, header: &str) -> Resolved<'a> {
    Resolved::assumed(below(from, "include", header).map_or(Target::Standard, Target::File))
}

/// `#include "header"`.
pub fn local_header<'a>(from: &Importer<'a, '_>, header: &str) -> Resolved<'a> {
    if let Some(beside) = from.beside(header) {
        return Target::File(beside).into();
    }
    let only_one = || {
        let (name, tail) = (header.rsplit('/').next()?, format!("/{}", folded(header)));
        let has_tail = |file: &&Entry| format!("/{}", folded(file.path().as_str())).ends_with(&tail);
        let mut files = from.layout.listed(&FILE_NAMES, &folded(name), from.layout.root()).filter(has_tail);
        files.next().filter(|file| file.path().as_str().ends_with(header) && files.next().is_none())
    };
    Resolved::assumed(
        below(from, "", header).or_else(|| below(from, "include", header)).or_else(only_one).into(),
    )
}

fn below<'a>(from: &Importer<'a, '_>, root: &str, header: &str) -> Option<&'a Entry> {
    from.below_roots(&[root], &[header.to_owned()])
}
