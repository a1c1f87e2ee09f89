//! The verb and the rules of a `spec-lint: ignore` comment.

use itertools::Itertools;

use crate::engine::{Completion, CompletionKind};
use crate::span::Span;
use crate::workspace::Workspace;

const OPENERS: [&str; 3] = ["#", "//", "<!--"];
const VERBS: [(&str, &str); 2] =
    [("ignore", "on this line or in what follows"), ("ignore-file", "in the whole file")];

/// `None` outside such a comment.
pub(super) fn at(
    workspace: &Workspace,
    path: &str,
    text: &str,
    offset: usize,
) -> Option<Vec<Completion>> {
    let word = Span::word_at(text, offset, |c| c.is_alphanumeric() || "/-".contains(c));
    let (opening, said) =
        text[Span::line_at(text, offset).start..word.start].rsplit_once("spec-lint: ")?;
    if !OPENERS.iter().any(|it| opening.trim_end().ends_with(it)) || said.contains("-->") {
        return None;
    }
    // The dashes of a `-->` are no part of the word.
    let word = Span::new(word.start, offset + text[offset..word.end].trim_end_matches('-').len());
    let Some((verb, list)) = said.trim_start().split_once(' ') else {
        let verb =
            |(verb, reach)| Completion::new(CompletionKind::Value, verb, word).with_detail(reach);
        return Some(VERBS.map(verb).into());
    };
    // After a name with no comma comes the reason.
    let is_in_list = list.trim().is_empty() || list.trim_end().ends_with(',');
    if !is_in_list || VERBS.iter().all(|(known, _)| *known != verb) {
        return Some(Vec::new());
    }
    let findings = workspace.diagnostics(path);
    let line = Span::line_at(text, offset);
    let nearest_first = findings.iter().map(|it| (it.location.span.start, it.rule.id()));
    let found = nearest_first.sorted_by_key(|(at, _)| (*at < line.start, *at));
    let found = found.map(|(_, id)| id).filter(|id| !id.ends_with("unused-suppression"));
    let found = found.collect_vec();
    let mut rules = workspace.rule_completions(word);
    rules.retain(|it| list.split(',').all(|listed| listed.trim() != it.label));
    rules.sort_by_key(|it| found.iter().position(|id| *id == it.label).unwrap_or(usize::MAX));
    Some(rules)
}
