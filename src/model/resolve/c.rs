//! C and C++ includes. The compiler's search path is unknown, so the usual places stand in for it.

use super::{Resolver, Target};
use crate::extract::{Import, ImportKind};
use crate::model::Dir;

impl<'a> Resolver<'a> {
    pub(super) fn c(&self, dir: &'a Dir, import: &Import) -> Target<'a> {
        let header = import.spec.as_str();
        let in_include_dir =
            || self.layout.ancestors(dir).find_map(|above| self.file(&above.path.join("include"), header));
        if import.kind != ImportKind::File {
            return in_include_dir().map_or(Target::Standard, Target::File);
        }
        let nearby = self.layout.ancestors(dir).find_map(|above| self.file(&above.path, header));
        let only_one = || match self.files_ending(header)[..] {
            [file] => Some(file),
            _ => None,
        };
        nearby.or_else(in_include_dir).or_else(only_one).into()
    }
}
