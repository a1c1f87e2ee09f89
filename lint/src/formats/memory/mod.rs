//! Claude Code's memory: `CLAUDE.md`, the rules in `.claude/rules`, and what they import.

mod ide;
mod index;
mod model;
mod rules;
#[cfg(test)]
mod tests;

pub(super) use model::Layout;

use crate::engine::{Check, Coverage, Document, Format, Input, NewFile, Project, Skeleton};
use crate::files::{FilePath, path};

impl Format for Layout {
    type Role = model::Role;
    type Model = model::MemoryFile;
    type Index<'p> = index::Memory<'p>;

    const CHECKS: &[Check<Self>] = rules::CHECKS;

    fn survey(project: &Project<'_>) -> Self {
        Self::of(project)
    }

    fn role(&self, path: &FilePath) -> Option<Self::Role> {
        self.role_of(path)
    }

    fn parse(input: &mut Input<'_>, role: &Self::Role) -> Option<Self::Model> {
        model::parse(input, *role)
    }

    fn skeleton(role: &Self::Role, _file: &NewFile<'_>) -> Option<Skeleton> {
        ide::skeleton(*role)
    }

    fn index<'p>(project: &'p Project<'p>) -> Self::Index<'p> {
        index::Memory::new(project)
    }

    fn active_index<'p>(project: &'p Project<'p>) -> Option<Self::Index<'p>> {
        project.has_any::<Self::Model>().then(|| Self::index(project))
    }

    fn scope(project: &Project<'_>, file: &Document) -> Option<Vec<String>> {
        // The others are memory only if some file imports them, or hidden only if none does.
        let has_agents_file = |it: &str| project.tree().exists(&path::join(it, "AGENTS.md"));
        let stands_alone = match file.spec::<Self::Model>()?.role {
            model::Role::Rule => true,
            model::Role::Claude => !path::ancestors(&file.path).take(2).any(has_agents_file),
            model::Role::Agents { .. } | model::Role::Other => false,
        };
        stands_alone.then(Vec::new)
    }

    fn cover(index: &Self::Index<'_>, coverage: &mut Coverage) {
        index.cover(coverage);
    }
}
