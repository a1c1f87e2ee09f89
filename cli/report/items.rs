//! `spec-lint report items`

use std::collections::HashMap;
use std::io::{self, Write};
use std::sync::Arc;

use serde::Serialize;
use serde_json::json;
use spec_lint_core::config::Selection;
use spec_lint_core::files::{FilePath, Place, Source};
use spec_lint_core::formats::declared::index::Graphs;

use super::{Scope, VERSION};
use crate::failure::Failure;
use crate::output::{TextOrJson, write_json};
use crate::projects::{Opener, Project};
use crate::terminal::Terminal;
use crate::text::one_line;

#[derive(Serialize)]
struct Row {
    pack: String,
    item: String,
    name: String,
    #[serde(flatten)]
    at: At,
    links: Vec<At>,
}

#[derive(Serialize)]
struct At {
    path: String,
    line: usize,
    column: usize,
}

pub fn run(scope: &Scope, terminal: Terminal) -> Result<(), Failure> {
    let projects =
        Opener::new(scope.config.as_deref(), Selection::default())?.open(&scope.paths)?;
    let rows: Vec<Row> = projects.iter().flat_map(rows).collect();
    terminal.print(|out| match scope.format {
        TextOrJson::Text => write_text(&rows, out),
        TextOrJson::Json => write_json(&json!({"version": VERSION, "items": rows}), out),
    })?;
    terminal.say(rows.is_empty().then(|| "No declared items were found.".to_owned()));
    Ok(())
}

fn rows(project: &Project) -> Vec<Row> {
    let (workspace, view) = (&project.workspace, project.workspace.project());
    let mut sources: HashMap<FilePath, Option<Arc<Source>>> = HashMap::new();
    let mut at = |Place { path, span }: &Place| {
        let source = sources.entry(path.clone()).or_insert_with(|| workspace.source(path));
        let start = source.as_ref()?.position(span.start);
        Some(At { path: project.shown(path), line: start.line, column: start.column })
    };
    let listed = Graphs::new(&view).listing(|path| workspace.reports_on(path));
    let rows = listed.into_iter().filter_map(|it| {
        let (at, links) = (at(&it.place)?, it.links.iter().filter_map(&mut at).collect());
        Some(Row { pack: it.pack, item: it.sort, name: it.name, at, links })
    });
    rows.collect()
}

fn write_text(rows: &[Row], out: &mut dyn Write) -> io::Result<()> {
    for Row { pack, item, name, at, links } in rows {
        writeln!(out, "{}:{}: {pack}/{item} {}", one_line(&at.path), at.line, one_line(name))?;
        for link in links {
            writeln!(out, "    from {}:{}:{}", one_line(&link.path), link.line, link.column)?;
        }
    }
    Ok(())
}
