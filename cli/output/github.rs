//! GitHub Actions: workflow commands that annotate files, and the job summary.

use std::cmp::Reverse;
use std::fs::OpenOptions;
use std::io::{self, Write};
use std::path::Path;

use codespan_reporting::term::termcolor::WriteColor;
use itertools::Itertools;
use spec_lint_core::engine::Severity;
use spec_lint_core::prose::{self, count, markdown_text};
use spec_lint_core::workspace::Range;

use super::{Found, Results, pretty};
use crate::text::one_line;

/// GitHub drops a step's whole summary if it is over 1 MiB.
const SUMMARY_BYTES: usize = 256 << 10;

/// GitHub shows only a few annotations for each step, so the log repeats every finding.
pub fn write(results: &Results<'_>, out: &mut dyn WriteColor) -> io::Result<()> {
    for found in worst_first(results) {
        writeln!(out, "{}", annotation(found, results))?;
    }
    pretty::write(results, out)
}

fn worst_first<'r, 'p>(results: &'r Results<'p>) -> impl Iterator<Item = &'r Found<'p>> {
    results.found.iter().sorted_by_key(|found| Reverse(found.diagnostic.severity))
}

fn annotation(found: &Found<'_>, results: &Results<'_>) -> String {
    let it = &found.diagnostic;
    let command = match it.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Info => "notice",
    };
    let place = |path: &str| results.in_repository(found.project, path);
    let related = it.related.iter().map(|related| {
        let at = &related.location;
        format!("{}:{}: {}", place(&at.path), at.range.start.line, related.message)
    });
    let help = it.help.iter().map(|help| format!("help: {help}"));
    let lines = [it.message.clone()].into_iter().chain(related).chain(help);
    format!(
        "::{command} file={},{},title={}::{}",
        property(&place(&it.location.path)),
        position(it.location.range),
        property(&format!("spec-lint ({})", it.rule.id())),
        data(&lines.map(|line| one_line(&line)).join("\n")),
    )
}

/// Columns are allowed only within one line.
fn position(Range { start, end }: Range) -> String {
    if start.line == end.line {
        format!("line={0},endLine={0},col={1},endColumn={2}", start.line, start.column, end.column)
    } else {
        format!("line={},endLine={}", start.line, end.line - usize::from(end.column == 1))
    }
}

fn data(text: &str) -> String {
    prose::printable(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A"))
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}

/// Adds the run's `summary` lines and a table of its findings to the job summary in `file`.
pub fn append_summary(file: &Path, results: &Results<'_>, summary: &[String]) -> io::Result<()> {
    let mut page = "## spec-lint\n\n".to_owned();
    page.extend(summary.iter().map(|line| format!("{}\n\n", markdown_text(line))));
    if !results.found.is_empty() {
        page += "| Severity | Place | Rule | Finding |\n|---|---|---|---|\n";
    }
    for (listed, Found { project, diagnostic: it, .. }) in worst_first(results).enumerate() {
        let path = markdown_text(&results.in_repository(project, &it.location.path));
        let (line, message) = (it.location.range.start.line, markdown_text(&it.message));
        let row = format!("| {} | {path}:{line} | `{}` | {message} |\n", it.severity, it.rule.id());
        if page.len() + row.len() > SUMMARY_BYTES {
            page += &format!(
                "\nThe log has {}.\n",
                count(results.found.len() - listed, "more finding")
            );
            break;
        }
        page += &row;
    }
    writeln!(OpenOptions::new().create(true).append(true).open(file)?, "{page}")
}
