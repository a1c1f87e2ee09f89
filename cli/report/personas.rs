//! `spec-lint report personas`: the table that the persona standard prescribes, in Markdown.

use std::io::{self, Write};
use std::sync::Arc;

use itertools::Itertools;
use serde::Serialize;
use serde_json::json;
use spec_lint_core::config::Selection;
use spec_lint_core::engine::{Severity, Spec};
use spec_lint_core::files::{Disk, Overlay};
use spec_lint_core::formats::persona::model::{LEGACY_FOLDER, PREFERRED_FOLDER, Persona};
use spec_lint_core::prose::markdown_text;
use spec_lint_core::rules::{self, Selector};
use spec_lint_core::workspace::{Diagnostic, Workspace};

use super::{Scope, VERSION};
use crate::failure::Failure;
use crate::output::{TextOrJson, write_json};
use crate::projects::{Opener, Project};
use crate::terminal::Terminal;

const EVIDENCE_RULES: [&str; 5] = [
    "persona/missing-evidence-trace",
    "persona/unacceptable-source",
    "persona/source-not-found",
    "persona/wrong-source-section",
    "persona/quote-not-found",
];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
enum Status {
    Pass,
    Warn,
    Fail,
}

/// A column is `None` for a file that could not be read.
#[derive(Serialize)]
struct Row {
    path: String,
    slug: Option<String>,
    legacy: bool,
    required: Option<Status>,
    pichler: Option<Status>,
    evidence: Option<Status>,
    slug_match: Option<Status>,
    status: Status,
    /// The failures that have no column.
    errors: Vec<String>,
    inferred_goal: Option<String>,
    operator_default_only: bool,
}

pub fn run(scope: &Scope, terminal: Terminal) -> Result<(), Failure> {
    // The table is the standard's, so rules that the project has turned off still count.
    let needed = rules::all().filter(|rule| ["persona", "syntax"].contains(&rule.group()));
    let selection = Selection {
        select: needed.map(|rule| Selector::from(rule.id)).collect(),
        ignore: Vec::new(),
    };
    let projects = Opener::new(scope.config.as_deref(), selection)?.open(&scope.paths)?;
    let mut rows = projects.iter().flat_map(rows).collect_vec();
    rows.sort_by(|a, b| (a.legacy, &a.path).cmp(&(b.legacy, &b.path)));
    terminal.print(|out| match scope.format {
        TextOrJson::Text => write_table(&rows, out),
        TextOrJson::Json => {
            let [pass, warn, fail] = totals(&rows);
            let totals = json!({"pass": pass, "warn": warn, "fail": fail});
            write_json(&json!({"version": VERSION, "personas": rows, "totals": totals}), out)
        }
    })?;
    terminal
        .say(rows.is_empty().then(|| {
            format!("No personas were found in {PREFERRED_FOLDER}/ or {LEGACY_FOLDER}/.")
        }));
    Ok(())
}

/// Whoever asks for the table wants every persona in it, whether or not the schema is adopted.
fn rows(project: &Project) -> Vec<Row> {
    let mut options = project.options.clone();
    Arc::make_mut(&mut options.config.settings).persona.enabled = Some(true);
    let mut workspace = Workspace::new(Overlay::over(Disk::new(&project.root.folder)), options);
    workspace.refresh();
    let personas = workspace
        .specs()
        .into_iter()
        .filter_map(|(path, _)| workspace.document(path)?.spec::<Persona>());
    personas
        .map(|it| Row::new(project.shown(&it.file.path), it, &workspace.diagnostics(&it.file.path)))
        .collect()
}

impl Row {
    fn new(path: String, persona: Spec<'_, Persona>, found: &[Diagnostic]) -> Self {
        let has = |rule: &str| found.iter().any(|it| it.rule.id() == rule);
        let is_read = !persona.file.is_broken();
        let column =
            |fails: bool, status| is_read.then_some(if fails { status } else { Status::Pass });
        let fields = &persona.fields;
        let columns = [
            column(has("persona/missing-required-field"), Status::Fail),
            column(has("persona/missing-recommended-field"), Status::Warn),
            column(EVIDENCE_RULES.into_iter().any(has), Status::Warn),
            column(has("persona/slug-mismatch") || fields.slug.is_none(), Status::Fail),
        ];
        let errors = found.iter().filter(|it| {
            it.rule.id() == "persona/duplicate-slug"
                || (it.rule.group() == "syntax" && it.rule.severity() == Some(Severity::Error))
        });
        let errors = errors.map(|it| it.message.clone()).collect_vec();
        let worst = columns.into_iter().flatten().max().filter(|_| errors.is_empty());
        let [required, pichler, evidence, slug_match] = columns;
        Self {
            path,
            slug: fields.slug.as_ref().map(|it| it.value.clone()),
            legacy: persona.is_legacy,
            required,
            pichler,
            evidence,
            slug_match,
            status: worst.unwrap_or(Status::Fail),
            errors,
            inferred_goal: fields.inferable_goal().filter(|_| is_read).map(|job| job.goal.clone()),
            operator_default_only: has("persona/operator-default-only"),
        }
    }
}

fn totals(rows: &[Row]) -> [usize; 3] {
    [Status::Pass, Status::Warn, Status::Fail]
        .map(|status| rows.iter().filter(|it| it.status == status).count())
}

fn write_table(rows: &[Row], out: &mut dyn Write) -> io::Result<()> {
    let legacy = rows.iter().filter(|row| row.legacy).count();
    let preferred = rows.len() - legacy;
    writeln!(out, "## Persona validation\n")?;
    writeln!(
        out,
        "**Files scanned**: {preferred} in {PREFERRED_FOLDER}/, {legacy} in {LEGACY_FOLDER}/\n"
    )?;
    writeln!(out, "| File | Required | Pichler | Evidence | Slug-match | Status |")?;
    writeln!(out, "|------|----------|---------|----------|-----------|--------|")?;
    for row in rows {
        let marks = [row.required, row.pichler, row.evidence, row.slug_match]
            .map(|it| it.map_or("—", |it| it.shown().0));
        writeln!(
            out,
            "| {} | {} | {} |",
            markdown_text(&row.path),
            marks.join(" | "),
            row.status.shown().1
        )?;
    }
    let [pass, warn, fail] = totals(rows);
    writeln!(out, "\n**Pass**: {pass} | **Warn**: {warn} | **Fail**: {fail}")?;
    let remarks = remarks(rows).join("\n");
    if remarks.is_empty() { Ok(()) } else { writeln!(out, "\n{remarks}") }
}

fn remarks(rows: &[Row]) -> impl Iterator<Item = String> {
    let line = |kind: &str, row: &Row, text: &str| {
        format!("- {kind} {}: {}", markdown_text(&row.path), markdown_text(text))
    };
    let errors = rows.iter().flat_map(move |row| {
        row.errors.iter().map(move |it| line("FAIL", row, &it.replace('`', "\"")))
    });
    let goals = rows.iter().filter_map(move |row| {
        Some(line("INFER", row, &format!("the goal could be \"{}\"", row.inferred_goal.as_ref()?)))
    });
    let stand_ins = rows.iter().filter(|row| row.operator_default_only);
    let note = "Only operator-default is here, so tests against it say nothing about real users.";
    errors.chain(goals).chain(stand_ins.map(move |row| line("NOTE", row, note)))
}

impl Status {
    /// In a column, and as a verdict.
    fn shown(self) -> (&'static str, &'static str) {
        match self {
            Self::Pass => ("✅", "PASS"),
            Self::Warn => ("⚠️", "WARN"),
            Self::Fail => ("❌", "FAIL"),
        }
    }
}
