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

pub fn of_file(view: &View<'_>, mut findings: Vec<workspace::Diagnostic>) -> Vec<Diagnostic> {
    let omitted = workspace::Diagnostic::cut_to_limit(&mut findings).into_iter();
    let count = omitted
        .map(|it| plain(Range::default(), Severity::Info, &format!("this file has {it}"), None));
    count.chain(findings.iter().map(|it| of_finding(view, it))).collect()
}

pub fn of_finding(view: &View<'_>, finding: &workspace::Diagnostic) -> Diagnostic {
    let range = view.range(&finding.location.path, finding.location.span);
    let mut diagnostic = plain(range, finding.severity, &finding.message, finding.help.as_deref());
    diagnostic.code = Some(NumberOrString::String(finding.rule.id().into()));
    for related in &finding.related {
        let (at, message) = (&related.location, printable(&related.message));
        if !view.session.editor.abilities.related_places {
            let (path, line) = (printable(&at.path), at.range.start.line);
            diagnostic.message += &format!("\n{path}:{line}: {message}");
        } else if let Some(location) = view.location(&at.path, at.span) {
            let places = diagnostic.related_information.get_or_insert_default();
            places.push(DiagnosticRelatedInformation { location, message });
        }
    }
    diagnostic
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
