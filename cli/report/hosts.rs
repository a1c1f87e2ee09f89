//! `spec-lint report hosts`: which programs load each agent and skill, and what each loses.

use serde::Serialize;
use serde_json::json;
use spec_lint_core::config::Selection;
use spec_lint_core::formats::agent::hosts::{self, Client, Host};
use spec_lint_core::formats::agent::index::{Agents, Loading, Status};
use spec_lint_core::prose::{self, code};

use super::{Scope, VERSION, write_table};
use crate::failure::Failure;
use crate::output::{TextOrJson, write_json};
use crate::projects::Opener;
use crate::terminal::Terminal;
use crate::text::one_line;

type Column = (&'static Host, &'static Client);

#[derive(Serialize)]
struct Row {
    path: String,
    kind: &'static str,
    name: String,
    hosts: Vec<Cell>,
}

#[derive(Serialize)]
struct Cell {
    host: &'static str,
    version: Option<&'static str>,
    #[serde(flatten)]
    loading: Loading,
}

pub fn run(
    scope: &Scope,
    named: &[String],
    if_copied: bool,
    terminal: Terminal,
) -> Result<(), Failure> {
    let every = || hosts::all().flat_map(|host| host.clients.iter().map(move |it| (host, it)));
    let is_called = |(host, client): &Column, name: &str| {
        client.id.eq_ignore_ascii_case(name) || host.name.eq_ignore_ascii_case(name)
    };
    if let Some(name) = named.iter().find(|name| !every().any(|it| is_called(&it, name))) {
        let help = format!("use {}", prose::one_of(every().map(|(_, client)| &client.id)));
        return Err(Failure::new(format!("there is no host {}", code(name))).help(help));
    }
    let projects =
        Opener::new(scope.config.as_deref(), Selection::default())?.open(&scope.paths)?;
    let views: Vec<_> = projects.iter().map(|it| it.workspace.project()).collect();
    let indexes: Vec<_> = views.iter().map(Agents::new).collect();
    let is_wanted = |column: &Column| {
        named.iter().any(|name| is_called(column, name))
            || indexes.iter().any(|agents| agents.is_in_use(column.0))
    };
    let mut columns: Vec<Column> = every().filter(is_wanted).collect();
    if columns.is_empty() {
        columns.extend(every());
    }
    let mut rows = Vec::new();
    for (project, agents) in projects.iter().zip(&indexes) {
        for item in agents.loadable().filter(|it| project.workspace.reports_on(&it.file.path)) {
            let cell = |&(host, client): &Column| Cell {
                host: &client.id,
                version: Some(host.version_of(client)).filter(|it| !it.is_empty()),
                loading: agents.loading(item, (host, client), if_copied),
            };
            rows.push(Row {
                path: project.shown(&item.file.path),
                kind: item.kind.noun(),
                name: item.identity(),
                hosts: columns.iter().map(cell).collect(),
            });
        }
    }
    rows.sort_by(|a, b| a.path.cmp(&b.path));
    let names = columns.iter().map(|(_, client)| client.name.to_uppercase());
    let header = ["FILE".to_owned()].into_iter().chain(names).collect();
    terminal.print(|out| match scope.format {
        TextOrJson::Text => write_table(header, rows.iter().map(Row::cells).collect(), out),
        TextOrJson::Json => write_json(&json!({"version": VERSION, "files": rows}), out),
    })?;
    terminal.say(rows.is_empty().then(|| "No agents or skills were found.".to_owned()));
    Ok(())
}

impl Row {
    fn cells(&self) -> Vec<String> {
        let cells = self.hosts.iter().map(|Cell { loading, .. }| {
            let reason = loading.reason.as_deref().unwrap_or_default();
            match loading.status {
                Status::Yes => "yes".to_owned(),
                Status::NotLookedFor => "-".to_owned(),
                Status::Loses => format!("loses {}", loading.loses.join(", ")),
                Status::Dropped => format!("dropped: {reason}"),
                Status::WillNotStart => format!("will not start: {reason}"),
            }
        });
        [self.path.clone()].into_iter().chain(cells).map(|it| one_line(&it)).collect()
    }
}
