//! The files that Claude Code loads as memory, by themselves or through imports.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::model::{MemoryFile, Role};
use crate::engine::{Coverage, Project, Spec};
use crate::files::{Kind, path};

/// Claude Code follows no import in a file that is this many imports away.
pub const MOST_HOPS: usize = 4;

pub type File<'p> = Spec<'p, MemoryFile>;

pub struct Memory<'p> {
    pub project: &'p Project<'p>,
    /// Imported files without imports are left out.
    pub loaded: Vec<File<'p>>,
    /// Each `AGENTS.md` that a `CLAUDE.md` hides, and that nothing imports.
    pub hidden: Vec<File<'p>>,
    /// The real path of every file that is loaded.
    reached: FxHashSet<String>,
}

impl<'p> Memory<'p> {
    pub fn new(project: &'p Project<'p>) -> Self {
        let (mut pending, mut hidden) = (VecDeque::new(), Vec::new());
        for file in project.all::<MemoryFile>() {
            match file.role {
                Role::Other => {}
                Role::Agents { is_hidden: true } => hidden.push(file),
                _ => pending.push_back((file, 0)),
            }
        }
        let reached = pending.iter().map(|(it, _)| it.file.real.to_string()).collect();
        let mut memory = Self { project, loaded: Vec::new(), hidden, reached };
        while let Some((file, hops)) = pending.pop_front() {
            memory.loaded.push(file);
            for import in &file.imports {
                if hops == MOST_HOPS || file.hindrances.contains_key(&import.span.start) {
                    continue;
                }
                let Some(target) = memory.target(file, import) else { continue };
                if memory.reached.insert(project.tree().real(&target).to_owned()) {
                    pending.extend(project.get(&target).map(|it| (it, hops + 1)));
                }
            }
        }
        memory.hidden.retain(|it| !memory.reached.contains(&*it.file.real));
        memory
    }

    /// The file that `written` imports into `from`.
    pub fn target(&self, from: File<'_>, written: &str) -> Option<String> {
        let paths = [&from.file.real, &from.file.path];
        paths.into_iter().find_map(|it| self.file_at(path::parent(it), written))
    }

    pub fn file_at(&self, folder: &str, written: &str) -> Option<String> {
        path::resolve(folder, written).filter(|it| self.project.tree().kind(it) == Some(Kind::File))
    }

    pub fn is_loaded(&self, file: &str) -> bool {
        self.reached.contains(self.project.tree().real(file))
    }

    pub(crate) fn cover(&self, coverage: &mut Coverage) {
        for file in self.loaded.iter().chain(&self.hidden) {
            coverage.claim(file.file, "memory file");
        }
    }
}
