//! Rename.

use tower_lsp_server::jsonrpc::{Error, ErrorCode, Result};
use tower_lsp_server::ls_types::{PrepareRenameResponse, WorkspaceEdit};

use super::{File, edits};

const REQUEST_FAILED: ErrorCode = ErrorCode::ServerError(-32803);

pub fn prepare(file: &File<'_>, offset: usize) -> Option<PrepareRenameResponse> {
    let usage = file.view.project.workspace.usage(&file.path, offset).filter(|it| it.can_rename)?;
    let range = file.text.range(usage.at.span);
    Some(PrepareRenameResponse::RangeWithPlaceholder { range, placeholder: usage.name })
}

pub fn rename(file: &File<'_>, offset: usize, new_name: &str) -> Option<Result<WorkspaceEdit>> {
    let change = file.view.project.workspace.rename(&file.path, offset, new_name)?;
    let edit = change.and_then(|change| {
        let edit = edits::of_change(&file.view, &change)?;
        if !change.warnings.is_empty() {
            file.view.session.editor.warn(&change.warnings.join(" "));
        }
        Ok(edit)
    });
    Some(edit.map_err(|reason| Error { code: REQUEST_FAILED, message: reason.into(), data: None }))
}
