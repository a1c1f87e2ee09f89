//! Completion.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;
use spec_lint_core::engine::{Completion, CompletionKind, Icon};
use spec_lint_core::prose::printable;
use tower_lsp_server::ls_types::*;

use super::File;
use super::hover::markup;

/// An escape, `${1:placeholder}`, `${1|first,second|}`, `${1}` or `$1`.
static SNIPPET_SYNTAX: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\\([$}\\])|\$\{\d+:([^}]*)\}|\$\{\d+\|([^,|]*)[^}]*\}|\$\{\d+\}|\$\d+").unwrap()
});

/// Unless the user asked, there is no snippet: one would pop up at each space typed in prose.
pub fn complete(file: &File<'_>, offset: usize, is_invoked: bool) -> Option<CompletionResponse> {
    let project = file.view.project;
    let is_pack = project.settings.editable_files().contains(&project.absolute(&file.path));
    let mut completions = project.workspace.complete(&file.path, offset, is_pack);
    completions.retain(|it| is_invoked || !it.is_on_request);
    let distinct = completions.iter().unique_by(|it| &it.label);
    let items = distinct.enumerate().map(|(rank, it)| item(file, offset, rank, it));
    Some(CompletionResponse::Array(items.collect()))
}

fn item(file: &File<'_>, offset: usize, rank: usize, completion: &Completion) -> CompletionItem {
    let is_snippet = completion.kind == CompletionKind::Snippet;
    let abilities = file.view.session.editor.abilities;
    let has_tab_stops = is_snippet && abilities.snippets;
    let text = match is_snippet && !has_tab_stops {
        true => &*SNIPPET_SYNTAX.replace_all(&completion.text, "$1$2$3"),
        false => &completion.text,
    };
    // Clients match what was typed against the label, which may lack its opening quote or fence.
    let typed = file.text.source.text().get(completion.replaces.start..offset).unwrap_or_default();
    let is_label_missed = text.starts_with(typed) && !completion.label.starts_with(typed);
    // An editor gives a snippet the file's line breaks itself, and Neovim would keep a `\r` too.
    let written =
        if has_tab_stops { text.to_owned() } else { file.text.source.with_line_breaks(text) };
    let edit = TextEdit::new(file.text.range(completion.replaces), written);
    CompletionItem {
        label: printable(&completion.label),
        kind: Some(kind(completion.kind)),
        detail: completion.detail.as_deref().map(printable),
        documentation: completion
            .documentation
            .as_deref()
            .map(|it| markup(it, abilities.markdown_completion))
            .map(Documentation::MarkupContent),
        sort_text: Some(format!("{rank:05}")),
        filter_text: text.lines().next().filter(|_| is_label_missed).map(String::from),
        insert_text_format: has_tab_stops.then_some(InsertTextFormat::SNIPPET),
        insert_text_mode: Some(InsertTextMode::AS_IS),
        text_edit: Some(edit.into()),
        ..Default::default()
    }
}

fn kind(kind: CompletionKind) -> CompletionItemKind {
    match kind {
        CompletionKind::Key => CompletionItemKind::PROPERTY,
        CompletionKind::Value | CompletionKind::Name(Icon::Choice) => {
            CompletionItemKind::ENUM_MEMBER
        }
        CompletionKind::Name(Icon::File) => CompletionItemKind::FILE,
        CompletionKind::Name(Icon::Variable) => CompletionItemKind::VARIABLE,
        CompletionKind::Name(_) => CompletionItemKind::REFERENCE,
        CompletionKind::Snippet => CompletionItemKind::SNIPPET,
    }
}
