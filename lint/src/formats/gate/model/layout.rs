//! Telling instruction files by their paths.

use rustc_hash::FxHashSet;

use super::SPECIFIC;
use crate::engine::Project;
use crate::files::{FilePath, Kind, path};

#[derive(Clone, Copy, PartialEq)]
pub struct Role {
    pub part: Part,
    /// The root has `specific_instructions/`, so no gate is needed to show what it is.
    pub is_shards: bool,
    home_len: usize,
}

/// The folder, of those side by side, that a file is below.
#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Agents,
    Commands,
    /// The `docs/` of a source tree. Only the paths in its tables are read.
    Guide,
}

impl Role {
    /// The folder that holds the agent root of `file`: `.claude` or, in a source tree, any other.
    pub fn home(self, file: &str) -> &str {
        &file[..self.home_len]
    }
}

pub(crate) struct Layout {
    /// The folders that hold `agents/specific_instructions/`.
    homes: FxHashSet<String>,
}

impl Layout {
    pub fn of(project: &Project<'_>) -> Self {
        let roots = project
            .tree()
            .entries_where(|it| path::name(it) == SPECIFIC)
            .filter(|(_, entry)| entry.kind == Kind::Folder)
            .map(|(it, _)| path::parent(it))
            .filter(|root| path::name(root) == "agents")
            .filter(|root| !root.split('/').any(|folder| folder == ".shards"));
        Self { homes: roots.map(|root| path::parent(root).to_owned()).collect() }
    }

    pub fn role_of(&self, file: &FilePath) -> Option<Role> {
        if !path::is_markdown(file) || path::name(file) == "project-specs.md" {
            return None;
        }
        path::ancestors(file).find_map(|folder| {
            let part = match path::name(folder) {
                "agents" => Part::Agents,
                "commands" => Part::Commands,
                "docs" => Part::Guide,
                _ => return None,
            };
            let home = path::parent(folder);
            let (is_shards, is_installed) =
                (self.homes.contains(home), path::name(home) == ".claude");
            let counts = if is_installed { part != Part::Guide } else { is_shards };
            counts.then_some(Role { part, is_shards, home_len: home.len() })
        })
    }
}
