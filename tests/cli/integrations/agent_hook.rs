//! The recipe in `docs/adopting.md`, run as Claude Code runs a hook.
#![cfg(unix)]

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use super::support::*;
use crate::sandbox::{BINARY, Run, Sandbox};

fn run_hook(sandbox: &Sandbox) -> Run {
    let manual = include_str!("../../../docs/adopting.md");
    let block = manual.split("```json").find(|block| block.contains("\"PostToolUse\":")).unwrap();
    let settings: Value = serde_json::from_str(block.split("```").next().unwrap()).unwrap();
    let hook = settings["hooks"]["PostToolUse"][0]["hooks"][0]["command"].as_str().unwrap();
    let folder = Path::new(BINARY).parent().unwrap().display();
    let mut shell = Command::new("sh");
    shell.args(["-c", hook]).current_dir(sandbox.path(WRITE).parent().unwrap());
    shell.env("PATH", format!("{folder}:{}", std::env::var("PATH").unwrap()));
    let event = json!({"tool_name": "Edit", "tool_input": {"file_path": sandbox.path(WRITE)}});
    Run::of(shell.env("CLAUDE_PROJECT_DIR", sandbox.path("")), event.to_string().as_bytes())
}

#[test]
fn the_agent_hears_of_what_its_edit_broke_and_of_nothing_else() {
    let sandbox = Sandbox::committed(PLAYBOOK);
    run_hook(&sandbox).ends(0, "");
    sandbox.edit(WRITE, "  - work/hazards.md\n", "");
    let run = run_hook(&sandbox);
    run.ends(2, "warning[task/orphan-output]");
    assert!(!run.stderr.contains("duplicate-key") && run.stdout.is_empty(), "{}", run.stderr);
}
