//! Renaming a name, and following the files that the user moves.

use tower_lsp_server::jsonrpc::{Error, ErrorCode, Result};
use tower_lsp_server::ls_types::{FileRename, PrepareRenameResponse, WorkspaceEdit};

use super::{File, View, edits};
use crate::session::{Session, path_of};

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

/// The edits that mend the references to `files`, which are about to move.
pub fn follow(session: &Session, files: &[FileRename]) -> Option<WorkspaceEdit> {
    let path = |uri: &str| path_of(&uri.parse().ok()?);
    let mut moves: Vec<_> =
        files.iter().filter_map(|it| path(&it.old_uri).zip(path(&it.new_uri))).collect();
    moves.retain(|(from, to)| !session.offered_moves.take(from, to, &session.buffers));
    let mut all = Vec::new();
    for project in session.projects.values() {
        let inside =
            moves.iter().filter_map(|(from, to)| project.inside(from).zip(project.inside(to)));
        let inside: Vec<_> = inside.collect();
        if inside.is_empty() {
            continue;
        }
        let mut change = project.workspace.mend_moves(&inside);
        match edits::of_change(&View::new(session, project), &change) {
            Ok(edit) if !change.edits.is_empty() => all.push(edit),
            Ok(_) => {}
            Err(reason) => change.warnings = vec![format!("No reference was mended: {reason}")],
        }
        if !change.warnings.is_empty() {
            session.editor.warn(&change.warnings.join(" "));
        }
    }
    all.into_iter().reduce(edits::joined)
}
