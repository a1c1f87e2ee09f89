//! Findings as diagnostics.

use std::sync::Arc;

use spec_lint_core::config::BadConfig;
use spec_lint_core::engine::Severity;
use spec_lint_core::files::Source;
use spec_lint_core::prose::printable;
use spec_lint_core::workspace;
use tower_lsp_server::ls_types::*;

use super::View;
use crate::NAME;
use crate::session::Session;
use crate::text::Text;

pub fn of_finding(view: &View<'_>, finding: &workspace::Diagnostic) -> Diagnostic {
    let related = finding.related.iter().filter_map(|it| {
        let location = view.location(&it.location.path, it.location.span)?;
        Some(DiagnosticRelatedInformation { location, message: printable(&it.message) })
    });
    let range = view.range(&finding.location.path, finding.location.span);
    Diagnostic {
        code: Some(NumberOrString::String(finding.rule.id().into())),
        related_information: (!finding.related.is_empty()).then(|| related.collect()),
        ..plain(range, finding.severity, &finding.message, finding.help.as_deref())
    }
}

pub fn of_config(session: &Session, bad: &BadConfig) -> Diagnostic {
    let source = Arc::new(Source::new(bad.source.stored().into()));
    let text = Text::new(
        source,
        session.buffers.contains_key(&bad.file),
        session.editor.abilities.encoding,
    );
    plain(
        text.range(bad.mistake.span),
        Severity::Error,
        &bad.mistake.message,
        bad.mistake.help.as_deref(),
    )
}

fn plain(range: Range, severity: Severity, message: &str, help: Option<&str>) -> Diagnostic {
    let help = help.map(|help| format!("\nhelp: {}", printable(help)));
    Diagnostic {
        range,
        severity: Some(match severity {
            Severity::Error => DiagnosticSeverity::ERROR,
            Severity::Warning => DiagnosticSeverity::WARNING,
            Severity::Info => DiagnosticSeverity::INFORMATION,
        }),
        source: Some(NAME.into()),
        message: printable(message) + &help.unwrap_or_default(),
        ..Default::default()
    }
}
