//! Agents, skills, commands and rules, of Claude Code and of other hosts.

pub mod hosts;
mod ide;
pub mod index;
pub mod model;
mod pages;
mod rules;

pub(super) use ide::{AGENT, SKILL, summary};
pub(super) use model::Layout;
pub(super) use pages::SkillFolders;
pub(super) use rules::invalid_model;

use crate::engine::{Check, Coverage, Document, Format, Input, NewFile, Project, Skeleton};
use crate::files::FilePath;

impl Format for Layout {
    type Role = model::Role;
    type Model = model::AgentFile;
    type Index<'p> = index::Agents<'p>;

    const CHECKS: &[Check<Self>] = rules::CHECKS;
    const FILE_NAMES: &[&str] = &[model::SKILL_FILE];

    fn survey(project: &Project<'_>) -> Self {
        Self::of(project)
    }

    fn role(&self, path: &FilePath) -> Option<Self::Role> {
        self.role_of(path)
    }

    fn parse(input: &mut Input<'_>, role: &Self::Role) -> Option<Self::Model> {
        model::parse(input, role)
    }

    fn skeleton(role: &Self::Role, file: &NewFile<'_>) -> Option<Skeleton> {
        model::skeleton(role, file.path)
    }

    fn index<'p>(project: &'p Project<'p>) -> Self::Index<'p> {
        index::Agents::new(project)
    }

    fn scope(project: &Project<'_>, file: &Document) -> Option<Vec<String>> {
        index::scope::of(project, file)
    }

    fn cover(index: &Self::Index<'_>, coverage: &mut Coverage) {
        index.cover(coverage);
    }

    fn concerns(file: &Document) -> bool {
        file.spec::<Self::Model>().is_some() || file.spec::<pages::Candidate>().is_some()
    }

    fn why_passed_over(&self, path: &str) -> Option<&'static str> {
        self.why_not_read(path)
    }
}
