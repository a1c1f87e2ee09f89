//! Patches and changes as workspace edits.

use std::collections::BTreeMap;

use itertools::Itertools;
use spec_lint_core::engine::Change;
use spec_lint_core::files::FilePath;
use spec_lint_core::prose::code;
use spec_lint_core::syntax::edit::Edit;
use spec_lint_core::workspace::{Override, Patch};
use tower_lsp_server::ls_types::*;

use super::View;

pub fn of_patch(view: &View<'_>, patch: &Patch) -> Option<WorkspaceEdit> {
    let path = view.spelling(&patch.edits.first()?.location.path);
    let text = view.text(&path)?;
    let edits =
        patch.edits.iter().map(|it| TextEdit::new(text.range(it.location.span), it.text.clone()));
    assemble(view, vec![(path, edits.collect())], Vec::new())
}

/// `None` if the configuration file is yet to be made, and the editor cannot make one.
pub fn of_override(view: &View<'_>, addition: &Override) -> Option<WorkspaceEdit> {
    let Override { config, edit, .. } = addition;
    if !addition.is_new {
        let edits = text_edits(view, config, vec![edit]).ok()?;
        return assemble(view, vec![(config.clone(), edits)], Vec::new());
    }
    if !view.session.editor.abilities.creates {
        return None;
    }
    let uri = view.uri(config)?;
    let create = CreateFile { uri: uri.clone(), options: None, annotation_id: None };
    let write = TextDocumentEdit {
        text_document: OptionalVersionedTextDocumentIdentifier { uri, version: None },
        edits: vec![OneOf::Left(TextEdit::new(Range::default(), edit.text.clone()))],
    };
    let operations = DocumentChanges::Operations(vec![
        DocumentChangeOperation::Op(ResourceOp::Create(create)),
        DocumentChangeOperation::Edit(write),
    ]);
    Some(WorkspaceEdit { document_changes: Some(operations), ..Default::default() })
}

/// `change` as one edit, or why it cannot be made, as a sentence for the user.
pub fn of_change(view: &View<'_>, change: &Change) -> Result<WorkspaceEdit, String> {
    let mut by_file: BTreeMap<FilePath, Vec<&Edit>> = BTreeMap::new();
    for (path, edit) in &change.edits {
        by_file.entry(view.spelling(path)).or_default().push(edit);
    }
    let files = by_file
        .into_iter()
        .map(|(path, edits)| text_edits(view, &path, edits).map(|edits| (path, edits)));
    let files = files.try_collect()?;
    let moves = change.moves.iter().map(|(from, to)| file_move(view, from, to)).try_collect()?;
    assemble(view, files, moves).ok_or_else(|| "A path cannot be written as a URI.".into())
}

fn text_edits(
    view: &View<'_>,
    path: &FilePath,
    edits: Vec<&Edit>,
) -> Result<Vec<TextEdit>, String> {
    let workspace = &view.project.workspace;
    let is_outside = workspace.tree().entry(path).is_some_and(|it| it.outside);
    let is_unreadable = workspace.document(path).is_some_and(|it| it.is_unreadable());
    let text = view.text(path).filter(|_| !is_outside && !is_unreadable);
    let text = text.ok_or_else(|| format!("{} cannot be edited.", code(path)))?;
    Ok(edits
        .iter()
        .map(|it| TextEdit::new(text.range(it.span), text.source.with_line_breaks(&it.text)))
        .collect())
}

fn file_move(view: &View<'_>, from: &FilePath, to: &FilePath) -> Result<RenameFile, String> {
    if !view.session.editor.abilities.moves {
        return Err(format!("This editor cannot move {} to {}.", code(from), code(to)));
    }
    let uris =
        view.uri(from).zip(view.uri(to)).filter(|_| !view.project.workspace.tree().exists(to));
    let (old_uri, new_uri) = uris.ok_or_else(|| format!("{} already exists.", code(to)))?;
    Ok(RenameFile { old_uri, new_uri, options: None, annotation_id: None })
}

pub fn assemble(
    view: &View<'_>,
    files: Vec<(FilePath, Vec<TextEdit>)>,
    moves: Vec<RenameFile>,
) -> Option<WorkspaceEdit> {
    if !view.session.editor.abilities.versioned_edits {
        let files = files.into_iter().map(|(path, edits)| Some((view.uri(&path)?, edits)));
        return files.collect::<Option<_>>().map(WorkspaceEdit::new);
    }
    let files = files.into_iter().map(|(path, edits)| {
        let version = view.session.buffers.get(&view.project.absolute(&path)).map(|it| it.version);
        Some(DocumentChangeOperation::Edit(TextDocumentEdit {
            text_document: OptionalVersionedTextDocumentIdentifier {
                uri: view.uri(&path)?,
                version,
            },
            edits: edits.into_iter().map(OneOf::Left).collect(),
        }))
    });
    let moves =
        moves.into_iter().map(|it| Some(DocumentChangeOperation::Op(ResourceOp::Rename(it))));
    let operations = DocumentChanges::Operations(files.chain(moves).collect::<Option<_>>()?);
    Some(WorkspaceEdit { document_changes: Some(operations), ..Default::default() })
}
