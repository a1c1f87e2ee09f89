//! Shards workflows and their gates.

mod ide;
mod index;
mod model;
mod rules;

pub(super) use model::Layout;

use crate::engine::{Check, Coverage, Document, Format, Input, Project};
use crate::files::{FilePath, path};

impl Format for Layout {
    type Role = model::Role;
    type Model = model::Instructions;
    type Index<'p> = index::Gates<'p>;

    const CHECKS: &[Check<Self>] = rules::CHECKS;
    const READS_EXCLUDED: bool = true;

    fn survey(project: &Project<'_>) -> Self {
        Self::of(project)
    }

    fn role(&self, path: &FilePath) -> Option<Self::Role> {
        self.role_of(path)
    }

    fn parse(input: &mut Input<'_>, role: &Self::Role) -> Option<Self::Model> {
        model::parse(input, role)
    }

    fn index<'p>(project: &'p Project<'p>) -> Self::Index<'p> {
        index::Gates::new(project)
    }

    fn scope(_project: &Project<'_>, file: &Document) -> Option<Vec<String>> {
        let home = file.spec::<Self::Model>()?.role.home(&file.path);
        Some(["agents", "commands", "docs"].map(|it| path::join(home, it)).into())
    }

    fn active_index<'p>(project: &'p Project<'p>) -> Option<Self::Index<'p>> {
        Some(Self::index(project)).filter(|it| !it.roots.is_empty())
    }

    fn cover(index: &Self::Index<'_>, coverage: &mut Coverage) {
        index.cover(coverage);
    }
}
