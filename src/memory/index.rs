//! The three indexes, in the text and JSON forms of `mem-index`.

use std::fmt;

use serde::Serialize;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::Memory;
use super::page::link_target;
use super::records::{Component, Task, Topic};

#[derive(Debug, Serialize)]
pub struct Tasks {
    pub open: Vec<Task>,
    pub done: Vec<Task>,
}

#[derive(Debug, Serialize)]
pub struct Components(pub Vec<Component>);

#[derive(Debug, Serialize)]
pub struct Findings(pub Vec<Topic>);

#[derive(Debug, Serialize)]
pub struct All {
    pub tasks: Tasks,
    pub arch: Components,
    pub findings: Findings,
}

impl Memory {
    pub fn tasks(&self) -> Tasks {
        let (open, done) = self.tasks.iter().cloned().partition(Task::is_open);
        Tasks { open, done }
    }

    pub fn components(&self) -> Components {
        Components(self.components.clone())
    }

    pub fn findings(&self) -> Findings {
        Findings(self.topics.clone())
    }

    pub fn all(&self) -> All {
        All { tasks: self.tasks(), arch: self.components(), findings: self.findings() }
    }
}

/// Dictionary order on any machine: punctuation, digits, then letters without accents or case.
pub fn collation(name: &str) -> Vec<(u8, char)> {
    let rank = |c: char| match c {
        _ if c.is_alphanumeric() => 4,
        ' ' => 0,
        '_' => 1,
        '-' => 2,
        _ => 3,
    };
    name.nfd().filter(|&c| !is_combining_mark(c)).flat_map(char::to_lowercase).map(|c| (rank(c), c)).collect()
}

/// A task's line in the index.
impl fmt::Display for Task {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let summary = self.summary.as_deref().unwrap_or("(no summary)");
        write!(f, "- **{}** (`{}`) — {summary} · updated {}", self.title, self.slug, self.updated)?;
        if !self.topics.is_empty() {
            write!(f, " · topics: [{}]", self.topics.join(", "))?;
        }
        write!(f, " · [open]({})", link_target(&self.file))
    }
}

impl fmt::Display for Tasks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "# Tasks")?;
        if self.open.is_empty() && self.done.is_empty() {
            return writeln!(f, "\n_(no tasks)_");
        }
        for (heading, tasks) in [("Open", &self.open), ("Done", &self.done)] {
            if !tasks.is_empty() {
                writeln!(f, "\n\n## {heading}\n")?;
            }
            tasks.iter().try_for_each(|task| writeln!(f, "{task}"))?;
        }
        Ok(())
    }
}

impl fmt::Display for Components {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "# Components\n")?;
        if self.0.is_empty() {
            return writeln!(f, "_(none)_");
        }
        writeln!(f, "| Component | Responsibility | File |\n|-----------|----------------|------|")?;
        for Component { component, responsibility, file } in &self.0 {
            let cells = [component, responsibility, &format!("[{file}]({})", link_target(file))];
            writeln!(f, "| {} |", cells.map(|cell| cell.replace('|', "\\|")).join(" | "))?;
        }
        Ok(())
    }
}

impl fmt::Display for Findings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "# Findings\n")?;
        if self.0.is_empty() {
            return writeln!(f, "_(none)_");
        }
        self.0.iter().try_for_each(|Topic { topic, summary, file, .. }| {
            writeln!(f, "- **{topic}** — {summary} · [{file}]({})", link_target(file))
        })
    }
}

impl fmt::Display for All {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\n{}\n{}", self.tasks, self.arch, self.findings)
    }
}
