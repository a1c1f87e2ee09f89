//! A GitLab Code Quality report.

use std::io::{self, Write};

use serde_json::json;
use spec_lint_core::engine::Severity;
use spec_lint_core::prose::printable;

use super::{OneByOne, Results, write_json};

pub fn write(results: &Results<'_>, out: &mut dyn Write) -> io::Result<()> {
    let issues = results.found.iter().map(|found| {
        let it = &found.diagnostic;
        let severity = match it.severity {
            Severity::Error => "major",
            Severity::Warning => "minor",
            Severity::Info => "info",
        };
        json!({
            "description": printable(&it.message),
            "check_name": it.rule.id(),
            "fingerprint": results.fingerprint(found).to_string(),
            "severity": severity,
            "location": {
                "path": results.in_repository(found.project, &it.location.path),
                "lines": {"begin": it.location.range.start.line},
            },
        })
    });
    write_json(&OneByOne(issues), out)
}
