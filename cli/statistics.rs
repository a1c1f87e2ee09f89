//! `--statistics`: how many findings each rule has.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, Write};

use itertools::Itertools;
use serde::Serialize;
use spec_lint_core::engine::{Safety, Severity};

use crate::output::{Format, Results, write_json};

#[derive(Serialize)]
struct Row<'a> {
    rule: &'a str,
    /// The highest among its findings.
    severity: Severity,
    count: usize,
    /// How many of them `--fix` would mend.
    fixable: usize,
}

/// `allowed` is the least safe fix that counts.
pub fn write(
    results: &Results<'_>,
    format: Format,
    allowed: Safety,
    out: &mut dyn Write,
) -> io::Result<()> {
    let rows = rows(results, allowed);
    if format == Format::Json {
        return write_json(&rows, out);
    }
    let count_width = rows.first().map_or(0, |it| it.count.to_string().len());
    let rule_width = rows.iter().map(|it| it.rule.len()).max().unwrap_or(0);
    for Row { rule, severity, count, fixable } in rows {
        write!(out, "{count:>count_width$}  {:<7}  ", severity.to_string())?;
        match fixable {
            0 => writeln!(out, "{rule}")?,
            _ => writeln!(out, "{rule:<rule_width$}  {fixable} fixable")?,
        }
    }
    Ok(())
}

/// The most frequent first.
fn rows<'a>(results: &'a Results<'_>, allowed: Safety) -> Vec<Row<'a>> {
    let mut rows = BTreeMap::new();
    for diagnostic in results.found.iter().map(|it| &it.diagnostic) {
        let (rule, severity) = (diagnostic.rule.id(), diagnostic.severity);
        let row = rows.entry(rule).or_insert(Row { rule, severity, count: 0, fixable: 0 });
        row.severity = row.severity.max(severity);
        row.count += 1;
        row.fixable += usize::from(diagnostic.fix(allowed).is_some());
    }
    rows.into_values().sorted_by_key(|it| Reverse(it.count)).collect()
}
