//! Rename.

use itertools::Itertools;
use spec_lint_core::engine::Change;
use spec_lint_core::prose::code;
use tower_lsp_server::jsonrpc::{Error, ErrorCode, Result};
use tower_lsp_server::ls_types::{PrepareRenameResponse, WorkspaceEdit};

use super::{File, edits, navigation};

const REQUEST_FAILED: ErrorCode = ErrorCode::ServerError(-32803);

pub fn prepare(file: &File<'_>, offset: usize) -> Option<PrepareRenameResponse> {
    let symbols = file.ask(|format, document| format.symbol_at(document, offset));
    let symbol = symbols.into_iter().find(|it| it.can_rename)?;
    let range = file.text.range(symbol.at.span);
    Some(PrepareRenameResponse::RangeWithPlaceholder { range, placeholder: symbol.name })
}

pub fn rename(file: &File<'_>, offset: usize, new_name: &str) -> Option<Result<WorkspaceEdit>> {
    let views = navigation::for_each_view(file, offset, |format, symbol| {
        (symbol.name.clone(), symbol.can_rename.then(|| format.rename(symbol, new_name)))
    });
    let fixed_name = format!("{} cannot be renamed.", code(&views.first()?.0));
    // If one format refuses, the others' edits would leave its references broken.
    let changes: std::result::Result<Vec<Change>, String> =
        views.into_iter().filter_map(|it| it.1).collect();
    let edit = changes.and_then(|changes| {
        if changes.is_empty() {
            return Err(fixed_name);
        }
        let edit = edits::of_changes(&file.view, &changes)?;
        let warnings = changes.iter().filter_map(|it| it.warning.as_deref()).unique();
        warnings.for_each(|warning| file.view.session.editor.warn(warning));
        Ok(edit)
    });
    Some(edit.map_err(|reason| Error { code: REQUEST_FAILED, message: reason.into(), data: None }))
}
