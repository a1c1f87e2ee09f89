//! bassclef's personas.

mod ide;
pub mod index;
pub mod model;
mod rules;

use crate::engine::{Check, Coverage, Format, Input, NewFile, Project, Skeleton};
use crate::files::FilePath;

pub(super) struct Layout;

impl Format for Layout {
    type Role = model::Role;
    type Model = model::Persona;
    type Index<'p> = index::Personas<'p>;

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

    fn skeleton(_role: &Self::Role, file: &NewFile<'_>) -> Option<Skeleton> {
        Some(ide::skeleton(file.path))
    }

    fn index<'p>(project: &'p Project<'p>) -> Self::Index<'p> {
        index::Personas::new(project)
    }

    fn active_index<'p>(project: &'p Project<'p>) -> Option<Self::Index<'p>> {
        project.has_any::<Self::Model>().then(|| Self::index(project))
    }

    fn cover(index: &Self::Index<'_>, coverage: &mut Coverage) {
        index.cover(coverage);
    }
}
