//! Hover: what the formats say about a place, then why a finding there matters.

use itertools::Itertools;
use tower_lsp_server::ls_types::{Hover, HoverContents, MarkupContent, MarkupKind};

use super::File;

pub fn hover(file: &File<'_>, offset: usize) -> Option<Hover> {
    let answers = file.ask(|format, document| format.hover(document, offset));
    let findings = file.view.project.diagnostics(&file.path).into_iter();
    let reasons =
        findings.filter(|it| it.location.span.contains(offset)).unique_by(|it| it.rule.id);
    let reasons =
        reasons.map(|it| (it.location.span, format!("**`{}`**: {}", it.rule.id, it.rule.why)));
    let (spans, parts): (Vec<_>, Vec<_>) =
        answers.into_iter().map(|it| (it.span, it.markdown)).chain(reasons).unzip();
    let span = spans.into_iter().filter(|span| span.touches(offset)).min_by_key(|span| span.len());
    let contents = HoverContents::Markup(markdown(parts.iter().unique().join("\n\n---\n\n")));
    (!parts.is_empty()).then(|| Hover { contents, range: span.map(|span| file.text.range(span)) })
}

pub fn markdown(value: String) -> MarkupContent {
    MarkupContent { kind: MarkupKind::Markdown, value }
}
