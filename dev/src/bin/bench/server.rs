//! The language server, beside agnix-lsp.

use std::fs;
use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use serde_json::json;

use crate::client::{self, Client};
use crate::inputs::{self, Inputs, Shape};
use crate::process::{milliseconds, percentile};
use crate::table::{Table, figure};

const STARTS: usize = 5;
const TURNS: usize = 10;
const EDITS_IN_A_TURN: usize = 30;
/// Between keystrokes a server falls asleep, and waking it is part of the wait.
const PAUSE: Duration = Duration::from_millis(5);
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
    let mut sessions = [&mut theirs, &mut on_agent, &mut on_task];
    let (steady, paused) =
        (in_turns(&mut sessions, Duration::ZERO)?, in_turns(&mut sessions, PAUSE)?);

    let mut table =
        Table::new(&["Work", "Start, ms", "Median, ms", "p99, ms", "Median ÷ agnix-lsp"]);
    let median = |times: &[f64]| percentile(times.iter().copied(), 50);
    let cells = |times: &[f64]| [median(times), percentile(times.iter().copied(), 99)].map(figure);
    let works = [
        ("agnix-lsp: edit an agent, 200 files", 1.0),
        ("Edit an agent, 200 files", 1.0 / 3.0),
        ("Edit a task of 500, 10,000 files", 3.0),
    ];
    for (at, (work, target)) in works.into_iter().enumerate() {
        let [steady_ratio, paused_ratio] =
            [&steady, &paused].map(|it| median(&it[at]) / median(&it[0]));
        let ratio =
            if at == 0 { figure(steady_ratio) } else { table.against(steady_ratio, target) };
        let [median, p99] = cells(&steady[at]);
        table.row(&[work, &figure(sessions[at].start_ms), &median, &p99, &ratio]);
        let [median, p99] = cells(&paused[at]);
        table.row(&["… after a pause", "", &median, &p99, &figure(paused_ratio)]);
    }
    for (work, times) in [
        ("Complete a model, 200 files", on_agent.ask("completion", "\nmodel: ")?),
        ("Complete a dependency, 500 tasks", on_task.ask("completion", "depends_on: [")?),
        ("Rename a task of 500", on_task.ask("rename", "depends_on: [")?),
    ] {
        let [median, p99] = cells(&times);
        table.row(&[work, "", &median, &p99, ""]);
    }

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

/// The edit times of each session. They take turns, so that a busy moment hits them all.
fn in_turns(sessions: &mut [&mut Session], pause: Duration) -> Result<Vec<Vec<f64>>> {
    let mut times = vec![Vec::new(); sessions.len()];
    for _ in 0..TURNS {
        for (session, times) in sessions.iter_mut().zip(&mut times) {
            for _ in 0..EDITS_IN_A_TURN {
                thread::sleep(pause);
                times.push(session.edit()?);
            }
        }
    }
    Ok(times)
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
