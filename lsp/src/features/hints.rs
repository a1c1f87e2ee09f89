//! Inlay hints.

use spec_lint_core::engine::Hint;
use spec_lint_core::prose::printable;
use tower_lsp_server::ls_types::{InlayHint, InlayHintParams};

use super::File;
use crate::session::{Session, path_of};

pub fn hints(session: &mut Session, params: &InlayHintParams) -> Option<Vec<InlayHint>> {
    let uri = &params.text_document.uri;
    let mut hints: Vec<InlayHint> = File::with(session, uri, |file| {
        let hints = file.ask(|format, document| format.hints(document));
        hints.iter().map(|hint| inlay(file, hint)).collect()
    })?;
    if let Some(buffer) = session.buffers.get_mut(&path_of(uri)?) {
        buffer.has_hints |= !hints.is_empty();
    }
    hints.retain(|hint| (params.range.start..=params.range.end).contains(&hint.position));
    Some(hints)
}

fn inlay(file: &File<'_>, hint: &Hint) -> InlayHint {
    InlayHint {
        position: file.text.position(hint.offset),
        label: printable(&hint.label).into(),
        kind: None,
        text_edits: None,
        tooltip: None,
        padding_left: Some(true),
        padding_right: None,
        data: None,
    }
}
