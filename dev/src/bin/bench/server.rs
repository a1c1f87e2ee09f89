//! The language server, beside agnix-lsp.

use std::fs;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use serde_json::json;

use crate::client::{self, Client, FileEvent};
use crate::inputs::{self, Inputs, Shape};
use crate::process::{Job, milliseconds, percentile, side_by_side};
use crate::table::{Table, figure};

const STARTS: usize = 5;
const TURNS: usize = 10;
const EDITS_IN_A_TURN: usize = 30;
/// A server that is far too slow gets fewer edits.
const LONGEST_TURN: Duration = Duration::from_secs(1);
/// Between keystrokes a server falls asleep, and waking it is part of the wait.
const PAUSE: Duration = Duration::from_millis(5);
/// Each edit brings or clears a finding that quotes this, so a stale reply cannot count.
const MISTAKE: &str = "sonet";

pub fn beside_agnix(ours: &Path, agnix: &Path, inputs: &Inputs) -> Result<Vec<Table>> {
    let (small, large) = (inputs.mixed()?, inputs.get(Shape::Workspace, 10_000)?);
    let agents = fs::read_dir(small.join(".claude/agents"))?.flatten().map(|entry| entry.path());
    let has_model =
        |file: &Path| fs::read_to_string(file).is_ok_and(|text| text.contains("\nmodel: sonnet"));
    let agent =
        agents.sorted().find(|file| has_model(file)).context("no agent has `model: sonnet`")?;
    let bad_model = ("\nmodel: sonnet", "\nmodel: sonet");

    let mut theirs = Session::open(agnix, &[], &small, &agent, bad_model)?;
    let mut on_agent = Session::open(ours, &["server"], &small, &agent, bad_model)?;
    let mut on_task = Session::on_task(ours, &large, 250)?;
    let mut on_glob = Session::on_task(ours, &inputs.get(Shape::UnmatchedGlobs, 50_000)?, 25)?;
    let mut sessions = [&mut theirs, &mut on_agent, &mut on_task, &mut on_glob];
    let works = [
        ("agnix-lsp: edit an agent, 200 files", None),
        ("Edit an agent, 200 files", Some(1.0 / 3.0)),
        ("Edit a task of 500, 10,000 files", Some(3.0)),
        ("Edit a task, with 50 unmatched globs among 50,000 files", Some(5.0)),
    ];
    let headings = ["Work", "Median, ms", "99th percentile, ms", "Median ÷ agnix-lsp's"];
    let cells = |times: &[f64]| {
        [50, 99].map(|percent| figure(percentile(times.iter().copied(), percent))).join(" | ")
    };

    let mut steady = Table::with_targets("Edits sent back to back", &headings);
    let times = in_turns(&mut sessions, Duration::ZERO)?;
    for ((work, target), own) in works.iter().zip(&times) {
        steady.judge(&[work, &cells(own)], &[median(own) / median(&times[0])], *target);
    }
    let mut paused = Table::new("Edits after a pause", &headings);
    let times = in_turns(&mut sessions, PAUSE)?;
    for ((work, _), own) in works.iter().zip(&times) {
        paused.row(&[work, &cells(own), &figure(median(own) / median(&times[0]))]);
    }
    let mut starts = Table::new("From launch to the first diagnostics", &["Work", "Median, ms"]);
    for ((work, _), session) in works.iter().zip(sessions) {
        starts.row(&[work, &figure(session.start_ms)]);
    }
    let mut requests = Table::new("Requests", &headings[..3]);
    for (work, times) in [
        ("Complete a model, 200 files", on_agent.ask("completion", "\nmodel: ")?),
        ("Complete a dependency, 500 tasks", on_task.ask("completion", "depends_on: [")?),
        ("Rename a task of 500", on_task.ask("rename", "depends_on: [")?),
    ] {
        requests.row(&[work, &cells(&times)]);
    }

    let headings = ["Work", "Before, MiB", "After, MiB", "After ÷ before"];
    let mut memory = Table::with_targets("The server's memory", &headings);
    let before = on_agent.client.resident_mib()?;
    (0..10_000).try_for_each(|_| on_agent.edit().map(drop))?;
    let after = on_agent.client.resident_mib()?;
    let cells = ["10,000 more edits of an agent", &figure(before), &figure(after)];
    memory.judge(&cells, &[after / before], Some(1.1));
    Ok(vec![steady, paused, starts, requests, memory])
}

/// No program lists a workspace in a tenth of ripgrep's time, so a server that does has not walked it.
pub fn disk_changes(ours: &Path, ripgrep: &Path, inputs: &Inputs) -> Result<Table> {
    let mut table = Table::with_targets(
        "A change on disk, in a workspace of 60,000 files",
        &["Work", "Median, ms", "ripgrep lists the files, wall ms", "Share of that listing"],
    );
    let mut session = Session::on_task(ours, &inputs.get(Shape::Application, 60_000)?, 25)?;
    let listing = Job::new(ripgrep, &["--files", "--hidden", "."], &session.folder, "TASK.md");
    let [listing] = side_by_side([listing])?.map(|it| it.wall_ms);
    let saves: Vec<f64> = (0..EDITS_IN_A_TURN).map(|_| session.save()).try_collect()?;
    for (work, times) in [("Save a task", saves), ("A build writes a new file", session.build()?)] {
        let time = median(&times);
        table.judge(&[work, &figure(time), &figure(listing)], &[time / listing], Some(0.1));
    }
    Ok(table)
}

fn median(times: &[f64]) -> f64 {
    percentile(times.iter().copied(), 50)
}

/// The edit times of each session. They take turns, so that a busy moment hits them all.
fn in_turns(sessions: &mut [&mut Session], pause: Duration) -> Result<Vec<Vec<f64>>> {
    let mut times = vec![Vec::new(); sessions.len()];
    for _ in 0..TURNS {
        for (session, times) in sessions.iter_mut().zip(&mut times) {
            let start = Instant::now();
            for _ in (0..EDITS_IN_A_TURN).take_while(|_| start.elapsed() < LONGEST_TURN) {
                thread::sleep(pause);
                times.push(session.edit()?);
            }
        }
    }
    Ok(times)
}

struct Session {
    client: Client,
    folder: PathBuf,
    file: PathBuf,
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
                    folder: folder.to_owned(),
                    file: file.to_owned(),
                    uri,
                    good,
                    bad,
                    is_bad: true,
                    start_ms: percentile(starts, 50),
                });
            }
        }
    }

    fn on_task(ours: &Path, folder: &Path, number: usize) -> Result<Self> {
        let bad_input = ("inputs: [", "inputs: [work/sonet.md, ");
        Self::open(ours, &["server"], folder, &folder.join(inputs::task_path(number)), bad_input)
    }

    /// Saves as careful editors do, through a second file that then takes the place of the first.
    fn save(&mut self) -> Result<f64> {
        self.edit()?;
        let draft = self.file.with_extension("md.tmp");
        fs::write(&draft, if self.is_bad { &self.bad } else { &self.good })?;
        fs::rename(&draft, &self.file)?;
        let start = Instant::now();
        self.client.saved(&self.uri)?;
        self.client.watched(&[
            (&draft, FileEvent::Created),
            (&draft, FileEvent::Deleted),
            (&self.file, FileEvent::Changed),
        ])?;
        let time = self.time_until_idle(start);
        fs::write(&self.file, &self.good)?;
        time
    }

    /// The time for each of some new files that git does not ignore.
    fn build(&mut self) -> Result<Vec<f64>> {
        let (work, mut times) = (self.folder.join("work"), Vec::new());
        fs::create_dir_all(&work)?;
        for number in 0..EDITS_IN_A_TURN {
            let file = work.join(format!("chunk-{number}.js"));
            fs::write(&file, "")?;
            let start = Instant::now();
            self.client.watched(&[(&file, FileEvent::Created)])?;
            times.push(self.time_until_idle(start)?);
        }
        // The server is not merely deaf to new files: the one that the task lacks clears its finding.
        if !self.is_bad {
            self.edit()?;
        }
        let wanted = work.join(format!("{MISTAKE}.md"));
        fs::write(&wanted, "")?;
        self.client.watched(&[(&wanted, FileEvent::Created)])?;
        self.client.await_diagnostics(&self.uri, MISTAKE, false)?;
        fs::remove_dir_all(work)?;
        Ok(times)
    }

    /// A request is answered only when all changes before it have been analysed.
    fn time_until_idle(&mut self, start: Instant) -> Result<f64> {
        let position = json!({"line": 0, "character": 0});
        let params = json!({"textDocument": {"uri": self.uri}, "position": position});
        self.client.request("textDocument/hover", params)?;
        Ok(milliseconds(start.elapsed()))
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
