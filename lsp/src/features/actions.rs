//! Code actions: fixes, editor-only actions, suppressions and fix-all.

use std::collections::HashSet;

use itertools::Itertools;
use spec_lint_core::engine::{Action, Safety};
use spec_lint_core::prose::printable;
use spec_lint_core::span::Span;
use spec_lint_core::workspace::{self, Patch};
use tower_lsp_server::ls_types::*;

use super::{File, diagnostics, edits, fix_all};
use crate::session::Session;

pub const FIX_ALL: CodeActionKind = CodeActionKind::new("source.fixAll.spec-lint");
/// No menu is read past this, and a selection can hold thousands.
const MOST_FINDINGS: usize = 30;

pub fn code_actions(
    session: &mut Session,
    params: &CodeActionParams,
) -> Option<CodeActionResponse> {
    let (uri, context) = (&params.text_document.uri, &params.context);
    let is_wanted = |kind: &CodeActionKind| {
        let covers = |only: &CodeActionKind| {
            let rest = kind.as_str().strip_prefix(only.as_str());
            only.as_str().is_empty()
                || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        };
        context.only.as_ref().is_none_or(|only| only.iter().any(covers))
    };
    let mut actions = File::with(session, uri, |file| at_selection(file, params))?;
    actions.retain(|action| action.kind.as_ref().is_some_and(is_wanted));
    // Editors ask whenever the cursor moves, and then show no source action.
    let is_idle_query =
        context.only.is_none() && context.trigger_kind == Some(CodeActionTriggerKind::AUTOMATIC);
    if is_wanted(&FIX_ALL) && !is_idle_query {
        let edit = fix_all::edit(session, uri);
        actions.extend(edit.map(|edit| action("Apply all safe spec-lint fixes", FIX_ALL, edit)));
    }
    Some(actions.into_iter().map(CodeActionOrCommand::CodeAction).collect())
}

fn at_selection(file: &File<'_>, params: &CodeActionParams) -> Vec<CodeAction> {
    let (view, selection) = (&file.view, file.text.span(params.range));
    // Some clients name the diagnostics of the whole line, wherever the cursor is in it.
    let named: HashSet<Span> =
        params.context.diagnostics.iter().map(|it| file.text.span(it.range)).collect();
    let is_selected = |span: Span| {
        span.start <= selection.end && selection.start <= span.end || named.contains(&span)
    };
    let mut findings = view.project.diagnostics(&file.path);
    findings.retain(|it| is_selected(it.location.span));
    findings.truncate(MOST_FINDINGS);

    let workspace = &view.project.workspace;
    let quick_fix = |finding: &workspace::Diagnostic, patch: &Patch| {
        let caveat = if patch.safety == Safety::Unsafe { " (unsafe)" } else { "" };
        Some(CodeAction {
            diagnostics: Some(vec![diagnostics::of_finding(view, finding)]),
            is_preferred: Some(finding.fix(Safety::Safe) == Some(patch)),
            ..action(
                &format!("{}{caveat}", patch.title),
                CodeActionKind::QUICKFIX,
                edits::of_patch(view, patch)?,
            )
        })
    };
    let fixes =
        findings.iter().flat_map(|it| it.fixes.iter().filter_map(move |fix| quick_fix(it, fix)));
    // One for each rule: each parses the file again, and their titles would be the same.
    let suppressions = findings.iter().unique_by(|it| it.rule.id()).filter_map(|it| {
        let Some(addition) = workspace.override_for(it) else {
            return quick_fix(it, &workspace.suppression_for(it)?);
        };
        let edit = edits::of_override(view, &addition)?;
        let diagnostics = Some(vec![diagnostics::of_finding(view, it)]);
        Some(CodeAction { diagnostics, ..action(&addition.title, CodeActionKind::QUICKFIX, edit) })
    });
    // Quick-fix menus leave out other kinds, and beside a finding these are ways to deal with it.
    let kind =
        if findings.is_empty() { CodeActionKind::REFACTOR } else { CodeActionKind::QUICKFIX };
    let editor_only =
        file.ask(|format, document| format.actions(document, selection)).into_iter().filter_map(
            |it| Some(action(&it.title, kind.clone(), edits::of_change(view, &it.change).ok()?)),
        );

    let as_quick_fix = |it: Action| {
        Some(action(&it.title, CodeActionKind::QUICKFIX, edits::of_change(view, &it.change).ok()?))
    };
    let opening = workspace.opening(&file.path, selection, &findings).and_then(as_quick_fix);
    let remedies =
        workspace.remedies(&file.path, &findings).into_iter().filter_map(|(finding, it)| {
            let diagnostics = Some(vec![diagnostics::of_finding(view, finding)]);
            Some(CodeAction { diagnostics, ..as_quick_fix(it)? })
        });

    let mut actions: Vec<CodeAction> = Vec::new();
    for new in fixes.chain(opening).chain(remedies).chain(editor_only).chain(suppressions) {
        if !actions.iter().any(|old| old.edit == new.edit) {
            actions.push(new);
        }
    }
    actions
}

fn action(title: &str, kind: CodeActionKind, edit: WorkspaceEdit) -> CodeAction {
    CodeAction { title: printable(title), kind: Some(kind), edit: Some(edit), ..Default::default() }
}
