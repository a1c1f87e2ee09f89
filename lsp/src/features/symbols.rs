//! Document symbols, folding and workspace symbols.

use itertools::Itertools;
use spec_lint_core::engine::{Icon, Outline};
use spec_lint_core::prose::printable;
use tower_lsp_server::ls_types::*;

use super::{File, View};
use crate::session::Session;

/// Each costs a read of its file, and clients ask again as the query grows.
const MOST_MATCHES: usize = 1000;

pub fn in_file(file: &File<'_>) -> Option<DocumentSymbolResponse> {
    let outline = outline(file);
    if file.view.session.editor.abilities.nested_symbols {
        return Some(outline.iter().map(|part| nested(file, part)).collect_vec().into());
    }
    let flat = flattened(&outline).into_iter().map(|part| {
        let kind = kind(part.kind, file.view.session.editor.abilities.all_outline_kinds);
        Some(listed(&part.name, kind, file.view.location(&file.path, part.span)?))
    });
    flat.collect::<Option<Vec<_>>>().map(Into::into)
}

/// `None` leaves an editor's own folding in place, where an empty list would replace it.
pub fn folds(file: &File<'_>) -> Option<Vec<FoldingRange>> {
    let outline = outline(file);
    let ranges = flattened(&outline)
        .into_iter()
        .map(|it| file.text.range(it.span.trimmed(file.text.source.text())));
    let lines =
        ranges.map(|it| (it.start.line, it.end.line)).filter(|(start, end)| start < end).unique();
    let folds = lines.map(|(start_line, end_line)| FoldingRange {
        start_line,
        end_line,
        ..Default::default()
    });
    let folds = folds.take(file.view.session.editor.abilities.most_folds);
    Some(folds.collect_vec()).filter(|folds| !folds.is_empty())
}

/// The names that hold the letters of `query` in order, shortest first. Clients rank them further.
pub fn search(session: &Session, query: &str) -> WorkspaceSymbolResponse {
    let query = query.to_lowercase();
    let is_match = |name: &str| {
        let mut letters = name.chars().flat_map(char::to_lowercase);
        query.chars().all(|wanted| letters.any(|letter| letter == wanted))
    };
    let mut found = Vec::new();
    for project in session.projects.values() {
        let view = View::new(session, project);
        let declared = project.workspace.declarations().into_iter();
        let matches = declared
            .filter(|(_, name, at)| is_match(name) && project.workspace.reports_on(&at.path))
            .unique_by(|(icon, name, at)| (view.spelling(&at.path), *icon, name.clone()))
            .k_smallest_by_key(MOST_MATCHES, |(_, name, at)| (name.len(), at.clone()));
        found.extend(matches.filter_map(|(icon, name, at)| {
            let kind = kind(icon, session.editor.abilities.all_search_kinds);
            Some(listed(&name, kind, view.location(&at.path, at.span)?))
        }));
    }
    WorkspaceSymbolResponse::Flat(found)
}

fn outline(file: &File<'_>) -> Vec<Outline> {
    let parts = file.ask(|format, document| format.outline(document)).into_iter();
    parts.unique_by(|it| (it.span, it.name_span)).sorted_by_key(|it| it.span.start).collect()
}

fn flattened(outline: &[Outline]) -> Vec<&Outline> {
    outline.iter().flat_map(|part| std::iter::once(part).chain(flattened(&part.children))).collect()
}

#[expect(deprecated, reason = "the field must be filled in")]
fn nested(file: &File<'_>, part: &Outline) -> DocumentSymbol {
    DocumentSymbol {
        name: shown(&part.name),
        detail: part.detail.as_deref().map(printable),
        kind: kind(part.kind, file.view.session.editor.abilities.all_outline_kinds),
        tags: None,
        deprecated: None,
        range: file.text.range(part.span.join(part.name_span)),
        selection_range: file.text.range(part.name_span),
        children: Some(part.children.iter().map(|child| nested(file, child)).collect()),
    }
}

#[expect(deprecated, reason = "the field must be filled in")]
fn listed(name: &str, kind: SymbolKind, location: Location) -> SymbolInformation {
    SymbolInformation {
        name: shown(name),
        kind,
        tags: None,
        deprecated: None,
        location,
        container_name: None,
    }
}

/// VS Code refuses a whole outline if one name in it is blank.
fn shown(name: &str) -> String {
    if name.trim().is_empty() { "(unnamed)".into() } else { printable(name) }
}

/// A client that lists no kinds knows only those of the protocol's first version.
fn kind(icon: Icon, knows_all: bool) -> SymbolKind {
    match icon {
        Icon::Event if !knows_all => SymbolKind::METHOD,
        Icon::Choice if !knows_all => SymbolKind::CONSTANT,
        Icon::Function => SymbolKind::FUNCTION,
        Icon::Interface => SymbolKind::INTERFACE,
        Icon::Class => SymbolKind::CLASS,
        Icon::Module => SymbolKind::MODULE,
        Icon::Event => SymbolKind::EVENT,
        Icon::Choice => SymbolKind::ENUM_MEMBER,
        Icon::Variable => SymbolKind::VARIABLE,
        Icon::File => SymbolKind::FILE,
        Icon::Section => SymbolKind::NAMESPACE,
        Icon::Field => SymbolKind::FIELD,
    }
}
