//! `--watch`

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use crate::sandbox::Sandbox;

/// Only turns a hang into a failure.
const PATIENCE: Duration = Duration::from_secs(60);
const FINDINGS: &str = "findings.txt";
const SCOUT: &str = ".claude/agents/scout.md";
/// Its one finding is the repeated key.
const AGENT: &str =
    "---\nname: scout\ndescription: Use for a survey.\ncolor: red\ncolor: red\n---\nWalk.\n";

fn project() -> Sandbox {
    Sandbox::new(&format!("-- {SCOUT} --\n{AGENT}"))
}

fn mended() -> String {
    AGENT.replacen("color: red\n", "", 1)
}

struct Watching {
    process: Child,
    lines: Receiver<String>,
}

impl Watching {
    /// The findings go to a file in the project, which must not count as a change.
    fn new(sandbox: &Sandbox, args: &[&str]) -> Self {
        let mut command = sandbox.command(&[args, &["--format", "concise"]].concat());
        command.stdout(File::create(sandbox.path(FINDINGS)).unwrap()).stderr(Stdio::piped());
        let mut process = command.spawn().unwrap();
        let output = BufReader::new(process.stderr.take().unwrap());
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || {
            output.lines().map_while(Result::ok).try_for_each(|it| sender.send(it))
        });
        Self { process, lines }
    }

    /// What the next run says on standard error.
    fn next(&self) -> String {
        let lines = std::iter::repeat_with(|| self.lines.recv_timeout(PATIENCE).unwrap() + "\n");
        lines.take_while(|it| !it.starts_with("Watching for changes")).collect()
    }

    /// A file may be caught half written, so there can be runs before the one that says `words`.
    fn until(&self, words: &str) {
        while !self.next().contains(words) {}
    }
}

impl Drop for Watching {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

#[test]
fn it_reports_as_a_plain_run_would_after_each_change_that_matters_and_after_no_other() {
    let sandbox = project();
    sandbox.write("draft.txt", AGENT);
    let rename = |from, to| fs::rename(sandbox.path(from), sandbox.path(to)).unwrap();
    let watching = Watching::new(&sandbox, &["--watch"]);
    let plain = sandbox.run(&["--format", "concise"]);
    assert_eq!((watching.next(), sandbox.read(FINDINGS)), (plain.stderr, plain.stdout));

    sandbox.write("src/main.c", "");
    sandbox.run(&[]);
    fs::create_dir_all(sandbox.path("new/deep/.claude/agents")).unwrap();
    rename("draft.txt", "new/deep/.claude/agents/scout.md");
    assert!(watching.next().contains("Checked 2 files"));
    assert!(sandbox.read(FINDINGS).contains("new/deep/.claude/agents/scout.md:5"));
    sandbox.write(SCOUT, mended());
    watching.until("(2 agents): 1 warning.");
    rename("new", "node_modules");
    watching.until("(1 agent): no findings.");
}

#[test]
fn a_file_that_a_spec_refers_to_counts() {
    let sandbox = Sandbox::new("-- CLAUDE.md --\nFollow @docs/style.md here.\n-- docs/a.txt --\n");
    let watching = Watching::new(&sandbox, &["check", "CLAUDE.md", "--watch"]);
    assert!(!watching.next().contains("no findings"));
    sandbox.write("docs/style.md", "Be brief.\n");
    watching.until("no findings");
}

#[test]
fn it_outlasts_a_mistake_in_the_configuration_also_in_a_given_one() {
    let sandbox = project();
    for (file, args) in
        [("spec-lint.toml", &["--watch"][..]), ("ci.toml", &["--watch", "--config", "ci.toml"])]
    {
        sandbox.write(file, "");
        let watching = Watching::new(&sandbox, args);
        watching.until("1 warning");
        sandbox.write(file, "[rulez]\n");
        watching.until("rulez");
        sandbox.write(file, "[rules]\n'syntax/duplicate-key' = 'off'\n");
        watching.until("no findings");
    }
}

/// A watch on a folder sees no write through a file's name in another one.
#[cfg(unix)]
#[test]
fn a_change_that_sends_no_event_is_found_too() {
    let (sandbox, elsewhere) = (project(), Sandbox::new(""));
    fs::hard_link(sandbox.path(SCOUT), elsewhere.path("scout")).unwrap();
    let watching = Watching::new(&sandbox, &["--watch"]);
    watching.until("1 warning");
    elsewhere.write("scout", mended());
    watching.until("no findings");
}

#[test]
fn it_writes_no_file_and_needs_a_first_run() {
    let sandbox = project();
    let is_refused = |argument: &str, reason: &str| {
        let run = sandbox.run(&["--watch", argument]);
        run.status == 2 && run.stderr.contains(reason)
    };
    for flag in ["--fix", "--diff", "--staged", "--write-baseline=a", "--stdin-filename=a"] {
        assert!(is_refused(flag, "cannot be used with"), "{flag}");
    }
    assert!(is_refused("missing.md", "cannot read"));
}

#[test]
fn a_pack_counts_as_configuration() {
    let sandbox = project();
    sandbox.write("spec-lint.toml", "packs = ['packs/own.toml']\n");
    sandbox.write("packs/own.toml", "");
    let watching = Watching::new(&sandbox, &["--watch"]);
    watching.until("1 warning");
    sandbox.write("packs/own.toml", "[kindz]\n");
    watching.until("kindz");
}
