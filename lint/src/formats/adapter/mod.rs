//! SquadRules and KAIROS adapters.

mod ide;
mod index;
mod model;
mod rules;

use crate::engine::{Check, Coverage, Format, Input, Project};
use crate::files::FilePath;

pub(super) struct Layout;

impl Format for Layout {
    type Role = model::Role;
    type Model = model::Adapter;
    type Index<'p> = index::Adapters<'p>;

    const CHECKS: &[Check<Self>] = rules::CHECKS;

    fn survey(_project: &Project<'_>) -> Self {
        Self
    }

    fn role(&self, path: &FilePath) -> Option<Self::Role> {
        model::role_of(path)
    }

    fn parse(input: &mut Input<'_>, role: &Self::Role) -> Option<Self::Model> {
        model::parse(input, role)
    }

    fn index<'p>(project: &'p Project<'p>) -> Self::Index<'p> {
        index::Adapters::new(project)
    }

    fn cover(index: &Self::Index<'_>, coverage: &mut Coverage) {
        index.cover(coverage);
    }
}
