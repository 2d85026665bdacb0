//! What `install` or `uninstall` did, whatever the target.

use std::fmt;

use serde::Serialize;

/// Paths are from the top of the work tree, or absolute if they lie outside it.
#[derive(Debug, Default, Serialize)]
pub struct Setup {
    pub written: Vec<String>,
    pub removed: Vec<String>,
    /// Everything that the user should be told on the side.
    pub notes: Vec<String>,
}

impl fmt::Display for Setup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.written.is_empty() && self.removed.is_empty() {
            return writeln!(f, "nothing needed to change");
        }
        self.written.iter().try_for_each(|path| writeln!(f, "wrote {path}"))?;
        self.removed.iter().try_for_each(|path| writeln!(f, "removed {path}"))
    }
}
