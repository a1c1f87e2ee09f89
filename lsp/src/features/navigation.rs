//! Definition and references.

use itertools::Itertools;
use spec_lint_core::files::Place;
use tower_lsp_server::ls_types::{GotoDefinitionResponse, Location, ReferenceContext};

use super::File;

pub fn definition(file: &File<'_>, offset: usize) -> Option<GotoDefinitionResponse> {
    let usage = file.view.project.workspace.usage(&file.path, offset)?;
    locations(file, usage.target.map_or(usage.definitions, |it| vec![it])).map(Into::into)
}

pub fn references(
    file: &File<'_>,
    offset: usize,
    context: ReferenceContext,
) -> Option<Vec<Location>> {
    let mut usage = file.view.project.workspace.usage(&file.path, offset)?;
    if context.include_declaration {
        usage.references.extend(usage.definitions);
    }
    locations(file, usage.references)
}

fn locations(file: &File<'_>, places: Vec<Place>) -> Option<Vec<Location>> {
    let places = places.iter().map(|it| (file.view.spelling(&it.path), it.span)).sorted().dedup();
    let locations = places.filter_map(|(path, span)| file.view.location(&path, span)).collect_vec();
    (!locations.is_empty()).then_some(locations)
}
