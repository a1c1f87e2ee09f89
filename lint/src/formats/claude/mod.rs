//! What Claude Code is wired to: settings, hooks and MCP servers.

mod ide;
mod index;
mod miscased;
mod model;
mod rules;

pub(super) use miscased::MiscasedPaths;
pub(super) use model::Layout;

use crate::engine::{Check, Coverage, Document, Format, Input, Project};
use crate::files::FilePath;
use crate::formats::agent::model::AgentFile;

impl Format for Layout {
    type Role = model::Role;
    type Model = model::ClaudeFile;
    type Index<'p> = index::Wiring<'p>;

    const CHECKS: &[Check<Self>] = rules::CHECKS;

    fn survey(project: &Project<'_>) -> Self {
        Self::of(project)
    }

    fn role(&self, path: &FilePath) -> Option<Self::Role> {
        self.role_of(path)
    }

    fn why_passed_over(&self, path: &str) -> Option<&'static str> {
        self.why_not_read(path)
    }

    fn parse(input: &mut Input<'_>, role: &Self::Role) -> Option<Self::Model> {
        model::parse(input, role)
    }

    fn index<'p>(project: &'p Project<'p>) -> Self::Index<'p> {
        index::Wiring::new(project)
    }

    fn scope(project: &Project<'_>, file: &Document) -> Option<Vec<String>> {
        index::scope::of(project, file)
    }

    fn active_index<'p>(project: &'p Project<'p>) -> Option<Self::Index<'p>> {
        Some(Self::index(project)).filter(|it| !it.is_empty())
    }

    fn cover(index: &Self::Index<'_>, coverage: &mut Coverage) {
        index.cover(coverage);
    }

    fn concerns(file: &Document) -> bool {
        file.spec::<Self::Model>().is_some()
            || file.spec::<AgentFile>().is_some_and(|it| it.origin.is_claude_code())
    }
}
