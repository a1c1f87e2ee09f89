//! `--since`, `--staged` and the agent hook, beside a plain run on the same files.

use std::env;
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
        let [cost, plain] = side_by_side([job, check(&[], ABSENT)])?.map(|it| it.cpu_ms);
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
    fs::write(&skill, &edited)?;
    compare("`--since HEAD` after one edit", check(&["--since", "HEAD"], &news))?;
    compare("The agent hook after that edit", agent_hook(ours, folder, &skill, &news)?)?;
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

/// The script of the manual, called as Claude Code calls it after an edit to `file`.
fn agent_hook(ours: &Path, folder: &Path, file: &Path, proof: &str) -> Result<Job<'static>> {
    let script = include_str!("../../../../docs/adopting.md")
        .split("```")
        .find_map(|block| block.strip_prefix("sh").filter(|it| it.contains("CLAUDE_PROJECT_DIR")))
        .context("the manual has no hook script")?;
    // The script calls `spec-lint`, whatever the binary under test is named.
    let programs = folder.join(".git/programs");
    fs::create_dir_all(&programs)?;
    fs::copy(ours, programs.join("spec-lint"))?;
    let usual = env::var_os("PATH").unwrap_or_default();
    let search_path = env::join_paths([programs].into_iter().chain(env::split_paths(&usual)))?;
    Ok(Job {
        variables: vec![("PATH", search_path), ("CLAUDE_PROJECT_DIR", folder.into())],
        input: json!({"tool_input": {"file_path": file}}).to_string(),
        status_with_findings: 2,
        ..Job::new(Path::new("sh"), &["-c", script], folder, proof)
    })
}
