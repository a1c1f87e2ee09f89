//! The JSON that scripts rely on: see `docs/command-line.md`.

use std::borrow::Cow;
use std::io::{self, Write};

use serde::Serialize;
use spec_lint_core::engine::{Safety, Severity};
use spec_lint_core::workspace::{Location, Range};

use super::{Found, OneByOne, Results, write_json};

#[derive(Serialize)]
struct Document<'a, D> {
    version: u32,
    files: usize,
    diagnostics: D,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    omitted: Vec<Omitted<'a>>,
}

#[derive(Serialize)]
struct Omitted<'a> {
    path: &'a str,
    count: usize,
}

#[derive(Serialize)]
struct Diagnostic<'a> {
    rule: &'a str,
    severity: Severity,
    #[serde(flatten)]
    place: Place<'a>,
    message: &'a str,
    help: Option<&'a str>,
    related: Vec<Related<'a>>,
    fixes: Vec<Fix<'a>>,
    fingerprint: String,
}

#[derive(Serialize)]
struct Place<'a> {
    path: Cow<'a, str>,
    range: Range,
}

#[derive(Serialize)]
struct Related<'a> {
    #[serde(flatten)]
    place: Place<'a>,
    message: &'a str,
}

#[derive(Serialize)]
struct Fix<'a> {
    title: &'a str,
    safety: Safety,
    edits: Vec<Edit<'a>>,
}

#[derive(Serialize)]
struct Edit<'a> {
    #[serde(flatten)]
    place: Place<'a>,
    text: &'a str,
}

pub fn write(results: &Results<'_>, out: &mut dyn Write) -> io::Result<()> {
    let diagnostics = OneByOne(results.found.iter().map(|found| diagnostic(found, results)));
    let omitted =
        results.omitted.iter().map(|(path, it)| Omitted { path, count: it.count }).collect();
    write_json(&Document { version: 1, files: results.files, diagnostics, omitted }, out)
}

fn diagnostic<'a>(found: &'a Found<'_>, results: &Results<'_>) -> Diagnostic<'a> {
    let it = &found.diagnostic;
    let place = |location: &Location| Place {
        path: match location.path == it.location.path {
            true => found.path.as_str().into(),
            false => found.project.shown(&location.path).into(),
        },
        range: location.range,
    };
    let related = it
        .related
        .iter()
        .map(|related| Related { place: place(&related.location), message: &related.message });
    let fixes = it.fixes.iter().map(|fix| Fix {
        title: &fix.title,
        safety: fix.safety,
        edits: fix
            .edits
            .iter()
            .map(|edit| Edit { place: place(&edit.location), text: &edit.text })
            .collect(),
    });
    Diagnostic {
        rule: it.rule.id(),
        severity: it.severity,
        place: place(&it.location),
        message: &it.message,
        help: it.help.as_deref(),
        related: related.collect(),
        fixes: fixes.collect(),
        fingerprint: results.fingerprint(found).to_string(),
    }
}
