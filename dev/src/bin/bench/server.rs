//! The language server, beside agnix-lsp.

use std::fs;
use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use serde_json::json;

use crate::client::{self, Client};
use crate::inputs::{self, Inputs, Shape};
use crate::process::{milliseconds, percentile};
use crate::table::{Table, figure};

const STARTS: usize = 5;
const EDITS: usize = 300;
/// Each edit brings or clears a finding that quotes this, so a stale reply cannot count.
const MISTAKE: &str = "sonet";

pub fn beside_agnix(ours: &Path, agnix: &Path, inputs: &Inputs) -> Result<Table> {
    let (small, large) = (inputs.mixed()?, inputs.get(Shape::Workspace, 10_000)?);
    let agents = fs::read_dir(small.join(".claude/agents"))?.flatten().map(|entry| entry.path());
    let has_model =
        |file: &Path| fs::read_to_string(file).is_ok_and(|text| text.contains("\nmodel: sonnet"));
    let agent =
        agents.sorted().find(|file| has_model(file)).context("no agent has `model: sonnet`")?;
    let bad_model = ("\nmodel: sonnet", "\nmodel: sonet");
    let task = large.join(inputs::task_path(250));

    let mut theirs = Session::open(agnix, &[], &small, &agent, bad_model)?;
    let mut on_agent = Session::open(ours, &["server"], &small, &agent, bad_model)?;
    let mut on_task =
        Session::open(ours, &["server"], &large, &task, ("inputs: [", "inputs: [work/sonet.md, "))?;
    let mut times: [Vec<f64>; 3] = Default::default();
    for _ in 0..EDITS {
        for (session, times) in
            [&mut theirs, &mut on_agent, &mut on_task].into_iter().zip(&mut times)
        {
            times.push(session.edit()?);
        }
    }

    let mut table =
        Table::new(&["Work", "Start, ms", "Median, ms", "p99, ms", "Median ÷ agnix-lsp"]);
    let their_median = percentile(times[0].iter().copied(), 50);
    let mut row = |work: &str, start: Option<f64>, times: &[f64], target: Option<f64>| {
        let [median, p99] = [50, 99].map(|percent| percentile(times.iter().copied(), percent));
        let ratio =
            target.map(|target| table.against(median / their_median, target)).unwrap_or_default();
        table.row(&[
            work,
            &start.map(figure).unwrap_or_default(),
            &figure(median),
            &figure(p99),
            &ratio,
        ]);
    };
    row("agnix-lsp: edit an agent, 200 files", Some(theirs.start_ms), &times[0], None);
    row("Edit an agent, 200 files", Some(on_agent.start_ms), &times[1], Some(1.0 / 3.0));
    row("Edit a task of 500, 10,000 files", Some(on_task.start_ms), &times[2], Some(3.0));
    row("Complete a model, 200 files", None, &on_agent.ask("completion", "\nmodel: ")?, None);
    row(
        "Complete a dependency, 500 tasks",
        None,
        &on_task.ask("completion", "depends_on: [")?,
        None,
    );
    row("Rename a task of 500", None, &on_task.ask("rename", "depends_on: [")?, None);

    let before = on_agent.client.resident_mib()?;
    (0..10_000).try_for_each(|_| on_agent.edit().map(drop))?;
    let growth = table.against(on_agent.client.resident_mib()? / before, 1.1);
    table.row(&[
        &format!("Memory after 10,000 more edits ÷ before ({} MiB)", figure(before)),
        "",
        "",
        "",
        &growth,
    ]);
    Ok(table)
}

struct Session {
    client: Client,
    uri: String,
    good: String,
    bad: String,
    is_bad: bool,
    /// From launch to the first diagnostics of the open file.
    start_ms: f64,
}

impl Session {
    fn open(
        program: &Path,
        args: &[&str],
        folder: &Path,
        file: &Path,
        (right, wrong): (&str, &str),
    ) -> Result<Self> {
        let (uri, good) = (client::uri(file), fs::read_to_string(file)?);
        let bad = good.replacen(right, wrong, 1);
        let mut starts = Vec::new();
        loop {
            let start = Instant::now();
            let mut client = Client::start(program, args, folder)?;
            client.open(&uri, &bad)?;
            client.await_diagnostics(&uri, MISTAKE, true)?;
            starts.push(milliseconds(start.elapsed()));
            if starts.len() == STARTS {
                return Ok(Self {
                    client,
                    uri,
                    good,
                    bad,
                    is_bad: true,
                    start_ms: percentile(starts, 50),
                });
            }
        }
    }

    fn edit(&mut self) -> Result<f64> {
        self.is_bad = !self.is_bad;
        let start = Instant::now();
        self.client.change(&self.uri, if self.is_bad { &self.bad } else { &self.good })?;
        self.client.await_diagnostics(&self.uri, MISTAKE, self.is_bad)?;
        Ok(milliseconds(start.elapsed()))
    }

    /// Times a request with the cursor just after `before`.
    fn ask(&mut self, method: &str, before: &str) -> Result<Vec<f64>> {
        let above = &self.good[..self.good.find(before).context("no such place")? + before.len()];
        let position = json!({"line": above.matches('\n').count(), "character": above.lines().last().map(str::len)});
        let params = json!({"textDocument": {"uri": self.uri}, "position": position, "newName": "00249-renamed"});
        let timed = (0..100).map(|_| {
            let start = Instant::now();
            let answer = self.client.request(&format!("textDocument/{method}"), params.clone())?;
            let time = milliseconds(start.elapsed());
            let text = answer.to_string();
            ensure!(text.contains("newText"), "{method} gave no edits: {text}");
            Ok(time)
        });
        timed.collect()
    }
}
