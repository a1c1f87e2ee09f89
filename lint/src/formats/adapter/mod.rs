//! SquadRules and KAIROS adapters.

mod ide;
mod index;
mod model;
mod rules;

use crate::engine::{Check, Coverage, Format, Input, NewFile, Project, Skeleton};
use crate::files::{FilePath, path};

pub(super) struct Layout;

impl Format for Layout {
    type Role = ();
    type Model = model::Adapter;
    type Index<'p> = index::Adapters<'p>;

    const CHECKS: &[Check<Self>] = rules::CHECKS;

    fn survey(_project: &Project<'_>) -> Self {
        Self
    }

    /// Batch training passes over every `README.md`.
    fn role(&self, path: &FilePath) -> Option<Self::Role> {
        (path::is_markdown(path) && !path::name(path).eq_ignore_ascii_case("README.md"))
            .then_some(())
    }

    fn parse(input: &mut Input<'_>, _role: &()) -> Option<Self::Model> {
        model::parse(input)
    }

    fn skeleton(_role: &Self::Role, file: &NewFile<'_>) -> Option<Skeleton> {
        ide::skeleton(file)
    }

    fn index<'p>(project: &'p Project<'p>) -> Self::Index<'p> {
        index::Adapters::new(project)
    }

    fn active_index<'p>(project: &'p Project<'p>) -> Option<Self::Index<'p>> {
        project.has_any::<Self::Model>().then(|| Self::index(project))
    }

    fn cover(index: &Self::Index<'_>, coverage: &mut Coverage) {
        for entry in &index.files {
            coverage.claim(entry.adapter.file, "adapter");
        }
    }
}
