//! Standards that a project declares in TOML, and those that we ship in the same language.

mod ide;
pub mod index;
mod model;
pub mod pack;
mod rules;

use std::sync::Arc;

use crate::engine::{
    Check, Coverage, Document, Format, Input, NewFile, Project, Reports, Skeleton,
};
use crate::files::{FilePath, Tree, path};
use pack::{Pack, Packs};

pub(super) struct Layout {
    packs: Vec<Arc<Pack>>,
}

impl Format for Layout {
    type Role = Vec<model::Membership>;
    type Model = model::Declared;
    type Index<'p> = index::Graphs<'p>;

    const CHECKS: &[Check<Self>] = &[];
    const READS_EXCLUDED: bool = true;

    fn survey(project: &Project<'_>) -> Self {
        Self {
            packs: Packs::of(project.settings())
                .in_use(|it| exists_in_any_case(project.tree(), it)),
        }
    }

    fn role(&self, path: &FilePath) -> Option<Self::Role> {
        if self.packs.is_empty() || !path::is_markdown(path) {
            return None;
        }
        let memberships: Vec<_> =
            self.packs.iter().filter_map(|pack| model::Membership::of(pack, path)).collect();
        (!memberships.is_empty()).then_some(memberships)
    }

    fn parse(input: &mut Input<'_>, role: &Self::Role) -> Option<Self::Model> {
        Some(model::parse(input, role))
    }

    fn skeleton(role: &Self::Role, file: &NewFile<'_>) -> Option<Skeleton> {
        ide::skeleton(role, file)
    }

    fn index<'p>(project: &'p Project<'p>) -> Self::Index<'p> {
        index::Graphs::new(project)
    }

    fn cover(index: &Self::Index<'_>, coverage: &mut Coverage) {
        index.cover(coverage);
    }

    fn check_declared_file(file: &Document, reports: &mut Reports<'_>) {
        rules::check_file(file, reports);
    }

    fn check_declared_index(index: &Self::Index<'_>, reports: &mut Reports<'_>) {
        rules::check_index(index, reports);
    }
}

fn exists_in_any_case(tree: &Tree, wanted: &str) -> bool {
    let inside = |folder, step: &str| {
        let mut paths = tree.entries_in(folder).into_iter().map(|(path, _)| &**path);
        paths.find(|it| path::name(it).eq_ignore_ascii_case(step))
    };
    tree.exists(wanted) || wanted.split('/').try_fold("", inside).is_some()
}
