//! Hover: what the formats say about a place, then why a finding there matters.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;
use tower_lsp_server::ls_types::{Hover, HoverContents, MarkedString, MarkupContent, MarkupKind};

use super::File;

/// An escape, a code span (which is kept whole), or the edge of bold text.
static DECORATION: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\\([[:punct:]])|(`[^`]*`)|\*\*").unwrap());

pub fn hover(file: &File<'_>, offset: usize) -> Option<Hover> {
    let mut answers = file.ask(|format, document| format.hover(document, offset));
    answers.extend(file.view.project.workspace.config_hover(&file.path, offset));
    let findings = file.view.project.diagnostics(&file.path).into_iter();
    let reasons = findings
        .filter(|it| it.location.span.contains(offset))
        .unique_by(|it| it.rule.id().to_owned());
    let reasons =
        reasons.map(|it| (it.location.span, format!("**`{}`**: {}", it.rule.id(), it.rule.why())));
    let (spans, parts): (Vec<_>, Vec<_>) =
        answers.into_iter().map(|it| (it.span, it.markdown)).chain(reasons).unzip();
    let span = spans.into_iter().filter(|span| span.touches(offset)).min_by_key(|span| span.len());
    let contents = parts.iter().unique().join("\n\n---\n\n");
    let abilities = file.view.session.editor.abilities;
    let contents = match abilities.marked_up_hover {
        true => HoverContents::Markup(markup(&contents, abilities.markdown_hover)),
        false => HoverContents::Scalar(MarkedString::String(contents)),
    };
    (!parts.is_empty()).then(|| Hover { contents, range: span.map(|span| file.text.range(span)) })
}

pub fn markup(markdown: &str, is_rendered: bool) -> MarkupContent {
    let (kind, value) = match is_rendered {
        true => (MarkupKind::Markdown, markdown.into()),
        false => (MarkupKind::PlainText, DECORATION.replace_all(markdown, "$1$2").into()),
    };
    MarkupContent { kind, value }
}
