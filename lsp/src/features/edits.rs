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
use super::moves::{self, Move};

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
    let write = document_edit(uri, None, vec![TextEdit::new(Range::default(), edit.text.clone())]);
    Some(of_operations(vec![DocumentChangeOperation::Op(ResourceOp::Create(create)), write]))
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
    change.moves.iter().try_for_each(|step| check_move(view, step))?;
    assemble(view, files, change.moves.clone())
        .ok_or_else(|| "A path cannot be written as a URI.".into())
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

fn check_move(view: &View<'_>, (from, to): &Move) -> Result<(), String> {
    if !view.session.editor.abilities.moves {
        return Err(format!("This editor cannot move {} to {}.", code(from), code(to)));
    }
    if view.project.workspace.tree().exists(to) {
        return Err(format!("{} already exists.", code(to)));
    }
    Ok(())
}

pub fn assemble(
    view: &View<'_>,
    files: Vec<(FilePath, Vec<TextEdit>)>,
    mut steps: Vec<Move>,
) -> Option<WorkspaceEdit> {
    let View { session, project, .. } = view;
    let abilities = session.editor.abilities;
    if !abilities.versioned_edits {
        let files = files.into_iter().map(|(path, edits)| Some((view.uri(&path)?, edits)));
        return files.collect::<Option<_>>().map(WorkspaceEdit::new);
    }
    // Edits come first: if an open file has changed meanwhile, the editor stops before any move.
    let (mut operations, mut on_arrival, mut versions) = (Vec::new(), Vec::new(), Vec::new());
    for (path, edits) in files {
        let file = project.absolute(&path);
        if let Some(buffer) = session.buffers.get(&file) {
            operations.push(document_edit(buffer.uri.clone(), Some(buffer.version), edits));
            versions.push((file, buffer.version));
        } else if !abilities.follows_folders
            && let Some(new_path) = moves::carried_to(&steps, &path)
        {
            on_arrival.push(document_edit(view.uri(&new_path)?, None, edits));
        } else {
            operations.push(document_edit(view.uri(&path)?, None, edits));
        }
    }
    if !abilities.follows_folders && !steps.is_empty() {
        let open = session.buffers.keys().filter_map(|file| project.inside(file)).collect();
        steps = moves::carrying(&steps, open, |path| project.workspace.tree().exists(path));
    }
    for (from, to) in &steps {
        let (old_uri, new_uri) = (view.uri(from)?, view.uri(to)?);
        let step = RenameFile { old_uri, new_uri, options: None, annotation_id: None };
        operations.push(DocumentChangeOperation::Op(ResourceOp::Rename(step)));
        session.offered_moves.add(project.absolute(from), project.absolute(to), versions.clone());
    }
    operations.extend(on_arrival);
    Some(of_operations(operations))
}

/// Two edits of different files, as one.
pub fn joined(mut first: WorkspaceEdit, second: WorkspaceEdit) -> WorkspaceEdit {
    if let (Some(files), Some(more)) = (&mut first.changes, second.changes) {
        files.extend(more);
    }
    if let Some(DocumentChanges::Operations(operations)) = &mut first.document_changes
        && let Some(DocumentChanges::Operations(more)) = second.document_changes
    {
        operations.extend(more);
    }
    first
}

fn document_edit(uri: Uri, version: Option<i32>, edits: Vec<TextEdit>) -> DocumentChangeOperation {
    DocumentChangeOperation::Edit(TextDocumentEdit {
        text_document: OptionalVersionedTextDocumentIdentifier { uri, version },
        edits: edits.into_iter().map(OneOf::Left).collect(),
    })
}

fn of_operations(operations: Vec<DocumentChangeOperation>) -> WorkspaceEdit {
    let changes = DocumentChanges::Operations(operations);
    WorkspaceEdit { document_changes: Some(changes), ..Default::default() }
}
