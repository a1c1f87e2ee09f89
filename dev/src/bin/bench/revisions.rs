//! `--since`, `--staged` and the agent hook, beside a plain run on the same files.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::json;

use crate::inputs::{Inputs, Shape, git};
use crate::process::{Job, side_by_side};
use crate::table::{Table, figure};

/// Each change links to this, so a run that misses the change cannot count.
const ABSENT: &str = "absent-notes.md";
const OLD_ARE_HIDDEN: &str = "hidden by `--since`";
const TIMES_A_PLAIN_RUN: f64 = 2.0;

pub fn beside_a_plain_run(ours: &Path, inputs: &Inputs) -> Result<Vec<Table>> {
    let mut repositories = vec![(
        "Only what is new, in a repository of 9,000 files and 1,200 specs",
        inputs.get(Shape::Repository, 9_000)?,
    )];
    let public = inputs.repository_to_edit()?;
    repositories.extend(public.map(|it| ("Only what is new, in the public repository", it)));
    repositories.iter().map(|(title, folder)| in_repository(title, ours, folder)).collect()
}

fn in_repository(title: &'static str, ours: &Path, folder: &Path) -> Result<Table> {
    let headings = ["Work", "CPU, ms", "CPU of a plain run, ms", "Times a plain run"];
    let mut table = Table::with_targets(title, &headings);
    let news = format!("{ABSENT}\n{OLD_ARE_HIDDEN}");
    let check = |args: &[&'static str], proof: &str| {
        Job::new(ours, &[&["--format", "concise"], args].concat(), folder, proof)
    };
    let mut compare = |work: &str, job: Job<'_>| -> Result<()> {
        let [cost, plain] = side_by_side([job, check(&[], "Checked ")])?.map(|it| it.cpu_ms);
        let cells = [work, &figure(cost), &figure(plain)];
        table.judge(&cells, &[cost / plain], Some(TIMES_A_PLAIN_RUN));
        Ok(())
    };
    let restore = || {
        git(folder, &["reset", "--quiet", "--hard"])?;
        git(folder, &["clean", "--quiet", "--force", "-d"])
    };

    restore()?;
    let skills = git(folder, &["ls-files", "-z", "*skills/*/SKILL.md"])?;
    let skill = folder.join(skills.split_once('\0').context("the repository has no skill")?.0);
    let edited = fs::read_to_string(&skill)? + &format!("\nSee [the notes]({ABSENT}).\n");
    let notes = tempfile::tempdir()?;
    let notes = notes.path().to_string_lossy();
    // The first call is silent. The second can tell of the edit only if the first took its notes.
    let hook = |event: &str, proof: &str| {
        let tool_input = json!({"file_path": skill});
        let event = json!({"hook_event_name": event, "session_id": "bench", "cwd": folder, "tool_input": tool_input});
        Job {
            variables: vec![("CLAUDE_PROJECT_DIR", folder.into())],
            input: event.to_string(),
            ..Job::new(ours, &["agent-hook", &notes], folder, proof)
        }
    };
    compare("The agent hook before an edit", hook("PreToolUse", ""))?;
    fs::write(&skill, &edited)?;
    compare("The agent hook after it", hook("PostToolUse", &format!("1 new finding\n{ABSENT}")))?;
    compare("`--since HEAD` after one edit", check(&["--since", "HEAD"], &news))?;
    git(folder, &["add", "--update"])?;
    compare("`--staged` with that edit staged", check(&["--staged"], ABSENT))?;
    compare("`--staged --since HEAD`", check(&["--staged", "--since", "HEAD"], &news))?;

    restore()?;
    let new_skill = folder.join(".claude/skills/newcomer");
    fs::create_dir_all(&new_skill)?;
    fs::write(new_skill.join("SKILL.md"), edited)?;
    compare("`--since HEAD` after one new skill", check(&["--since", "HEAD"], &news))?;
    Ok(table)
}
