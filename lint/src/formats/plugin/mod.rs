//! Claude Code's plugins and marketplaces. The `agent` format reads their manifests too, to know
//! what a plugin loads.

mod ide;
mod index;
mod model;
mod rules;
mod shape;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use crate::engine::{Check, Coverage, Format, Input, NewFile, Project, Skeleton};
use crate::files::FilePath;
use crate::files::samples::Samples;
use crate::formats::agent::model::Plugins;

pub(super) struct Layout(Arc<Samples>);

impl Format for Layout {
    type Role = model::Role;
    type Model = model::PluginFile;
    type Index<'p> = index::Catalogue<'p>;

    const CHECKS: &[Check<Self>] = rules::CHECKS;

    fn survey(project: &Project<'_>) -> Self {
        Self(Plugins::samples(project))
    }

    fn role(&self, path: &FilePath) -> Option<Self::Role> {
        model::role_of(path, &self.0)
    }

    fn parse(input: &mut Input<'_>, role: &Self::Role) -> Option<Self::Model> {
        Some(model::parse(input, *role))
    }

    fn skeleton(role: &Self::Role, file: &NewFile<'_>) -> Option<Skeleton> {
        ide::skeleton(*role, file.path)
    }

    fn index<'p>(project: &'p Project<'p>) -> Self::Index<'p> {
        index::Catalogue::new(project)
    }

    fn active_index<'p>(project: &'p Project<'p>) -> Option<Self::Index<'p>> {
        project.has_any::<Self::Model>().then(|| Self::index(project))
    }

    fn cover(index: &Self::Index<'_>, coverage: &mut Coverage) {
        index.cover(coverage);
    }
}
