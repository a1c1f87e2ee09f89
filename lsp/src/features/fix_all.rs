//! What `--fix` would make of one file.

use std::time::Duration;

use similar::{DiffTag, TextDiff};
use spec_lint_core::engine::Safety;
use spec_lint_core::span::Span;
use spec_lint_core::workspace::Diagnostic;
use tower_lsp_server::ls_types::{TextEdit, Uri, WorkspaceEdit};

use super::{View, edits};
use crate::session::{Session, path_of};
use crate::text::{BOM, Text};

/// After this the edits are still right, but no longer the smallest.
const DIFF_TIME: Duration = Duration::from_millis(200);

/// Editors run this on save, so it edits no other file.
pub fn edit(session: &mut Session, uri: &Uri) -> Option<WorkspaceEdit> {
    let (project, path) = session.locate(&path_of(uri)?)?;
    let root = project.root.clone();
    let project = session.projects.get_mut(&root)?;
    let settings = project.settings.clone();
    let fixed = project.changing().fix(Safety::Safe, |workspace| {
        let mut findings = settings.new_findings(workspace, &path);
        findings.iter_mut().for_each(Diagnostic::keep_fixes_in_its_file);
        findings
    });
    project.changing().undo(&fixed.files);
    let after = &fixed.files.values().next()?.after;
    let view = View::new(session, &session.projects[&root]);
    let changed_lines = differences(&*view.text(&path)?, after);
    edits::assemble(&view, vec![(path, changed_lines)], Vec::new())
}

/// Line by line, so that the cursor and marks on other lines stay where they are.
fn differences(before: &Text, after: &str) -> Vec<TextEdit> {
    let source = &before.source;
    let [old, new] = [source.stored(), after].map(|it| it.strip_prefix(BOM).unwrap_or(it));
    let diff = TextDiff::configure().timeout(DIFF_TIME).diff_lines(old, new);
    let start_of =
        |line: usize| source.line_starts().get(line).copied().unwrap_or(source.text().len());
    let changes =
        diff.ops().iter().map(|it| it.as_tag_tuple()).filter(|(tag, ..)| *tag != DiffTag::Equal);
    let edits = changes.map(|(_, old, new)| {
        let range = before.range(Span::new(start_of(old.start), start_of(old.end)));
        TextEdit::new(range, new.filter_map(|line| diff.new_slice(line)).collect())
    });
    edits.collect()
}
