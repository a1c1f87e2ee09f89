//! Definition and references.

use std::cmp::min_by_key;

use itertools::Itertools;
use spec_lint_core::engine::{Assist, Symbol};
use spec_lint_core::files::Place;
use spec_lint_core::near::squashed;
use tower_lsp_server::ls_types::{GotoDefinitionResponse, Location, ReferenceContext};

use super::File;

pub fn definition(file: &File<'_>, offset: usize) -> Option<GotoDefinitionResponse> {
    let symbols = file.ask(|format, document| format.symbol_at(document, offset));
    locations(file, symbols.into_iter().flat_map(|it| it.definitions)).map(Into::into)
}

pub fn references(
    file: &File<'_>,
    offset: usize,
    context: ReferenceContext,
) -> Option<Vec<Location>> {
    let places = for_each_view(file, offset, |_, symbol| {
        let definitions = symbol.definitions.iter().filter(|_| context.include_declaration);
        definitions.chain(&symbol.references).cloned().collect_vec()
    });
    locations(file, places.into_iter().flatten())
}

/// Calls `each` with every format's view of the name at `offset`. An agent's name is used by
/// formats that do not know this file, so those of the file that defines it are asked too.
pub fn for_each_view<T>(
    file: &File<'_>,
    offset: usize,
    each: impl Fn(&dyn Assist, &Symbol) -> T,
) -> Vec<T> {
    let here = file.ask(|format, document| {
        format.symbol_at(document, offset).map(|symbol| (each(format, &symbol), symbol))
    });
    let (mut results, symbols): (Vec<T>, Vec<Symbol>) = here.into_iter().unzip();
    let defined =
        symbols.iter().filter_map(|it| Some((it, it.definitions.iter().exactly_one().ok()?)));
    let elsewhere =
        defined.filter(|(symbol, place)| symbol.at != **place).unique_by(|(_, place)| *place);
    for (symbol, place) in elsewhere {
        let there = file.view.project.workspace.ask(&place.path, |format, document| {
            // The ends of the place may be quotes.
            let written = document.text().get(place.span.range())?;
            let middle = place.span.start + written.floor_char_boundary(written.len() / 2);
            let other = format.symbol_at(document, middle)?;
            let is_same =
                other.kind == symbol.kind && squashed(&other.name) == squashed(&symbol.name);
            is_same.then(|| each(format, &other))
        });
        results.extend(there.into_iter().flatten());
    }
    results
}

fn locations(file: &File<'_>, places: impl Iterator<Item = Place>) -> Option<Vec<Location>> {
    let places = places.map(|it| (file.view.spelling(&it.path), it.span)).sorted();
    // One format's place may take in the quotes that another's leaves out.
    let distinct = places.coalesce(|first, next| {
        let overlaps = first.0 == next.0 && (first.1 == next.1 || next.1.start < first.1.end);
        if overlaps { Ok(min_by_key(first, next, |it| it.1.len())) } else { Err((first, next)) }
    });
    let locations =
        distinct.filter_map(|(path, span)| file.view.location(&path, span)).collect_vec();
    (!locations.is_empty()).then_some(locations)
}
