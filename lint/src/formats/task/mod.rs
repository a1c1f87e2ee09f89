//! Converge playbooks.

mod ide;
pub mod index;
pub mod model;
mod rules;

pub(super) use model::Layout;

use crate::engine::{Check, Coverage, Format, Input, NewFile, Project, Skeleton};
use crate::files::FilePath;

impl Format for Layout {
    type Role = model::Role;
    type Model = model::ConvergeFile;
    type Index<'p> = index::Playbooks<'p>;

    const CHECKS: &[Check<Self>] = rules::CHECKS;
    const READS_EXCLUDED: bool = true;
    const FILE_NAMES: &[&str] = &[model::TASK_FILE];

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
        ide::skeleton(role, file.path)
    }

    fn index<'p>(project: &'p Project<'p>) -> Self::Index<'p> {
        index::Playbooks::new(project)
    }

    fn active_index<'p>(project: &'p Project<'p>) -> Option<Self::Index<'p>> {
        project.has_any::<Self::Model>().then(|| Self::index(project))
    }

    fn cover(index: &Self::Index<'_>, coverage: &mut Coverage) {
        index.cover(coverage);
    }
}
