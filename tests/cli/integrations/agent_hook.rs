//! The recipe in `docs/adopting.md`, run as Claude Code runs a hook.
#![cfg(unix)]

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use super::support::*;
use crate::sandbox::{BINARY, Run, Sandbox};

/// The manual's code block in `language` that holds `words`.
fn block(language: &str, words: &str) -> &'static str {
    let mut blocks = include_str!("../../../docs/adopting.md").split("```");
    blocks.find_map(|it| it.strip_prefix(language).filter(|it| it.contains(words))).unwrap()
}

fn project() -> Sandbox {
    let script = block("sh", "CLAUDE_PROJECT_DIR");
    Sandbox::committed(&format!("{PLAYBOOK}-- .claude/hooks/spec-lint.sh --{script}"))
}

/// A hook runs in the agent's `folder`, while `CLAUDE_PROJECT_DIR` stays where the session began.
fn run_hook(sandbox: &Sandbox, folder: &Path, tool_input: Value) -> Run {
    let settings: Value = serde_json::from_str(block("json", "\"PostToolUse\":")).unwrap();
    let hook = settings["hooks"]["PostToolUse"][0]["hooks"][0]["command"].as_str().unwrap();
    let programs = Path::new(BINARY).parent().unwrap().display();
    let mut shell = Command::new("sh");
    shell.args(["-c", hook]).current_dir(folder);
    shell.env("PATH", format!("{programs}:{}", std::env::var("PATH").unwrap()));
    let event = json!({"cwd": folder, "tool_input": tool_input});
    Run::of(shell.env("CLAUDE_PROJECT_DIR", sandbox.path("")), event.to_string().as_bytes())
}

fn edit_of(file: &Path) -> Value {
    json!({"file_path": file, "new_string": "{\"file_path\": \"/elsewhere/a.md\"}"})
}

#[test]
fn the_agent_hears_of_what_its_edit_broke_and_of_nothing_else() {
    let (sandbox, outside) = (project(), Sandbox::new("-- plan.md --\n"));
    let file = sandbox.path(WRITE);
    run_hook(&sandbox, file.parent().unwrap(), edit_of(&file)).ends(0, "");
    run_hook(&sandbox, &outside.path(""), edit_of(&outside.path("plan.md"))).ends(0, "");
    sandbox.edit(WRITE, "  - work/hazards.md\n", "");
    for folder in [file.parent().unwrap(), &outside.path("")] {
        let run = run_hook(&sandbox, folder, edit_of(&file));
        run.ends(2, "warning[task/orphan-output]");
        assert!(!run.stderr.contains("duplicate-key") && run.stdout.is_empty(), "{}", run.stderr);
    }
}

#[test]
fn an_agent_in_a_worktree_hears_of_that_worktree_alone() {
    let (sandbox, outside) = (project(), Sandbox::new(""));
    sandbox.add_agent("unfinished");
    for worktree in [sandbox.path(".claude/worktrees/trial"), outside.path("é side")] {
        sandbox.git(&["worktree", "add", "--detach", worktree.to_str().unwrap()]);
        let file = worktree.join(WRITE);
        run_hook(&sandbox, &worktree, edit_of(&file)).ends(0, "");
        sandbox.edit(file.to_str().unwrap(), "  - work/hazards.md\n", "");
        for (folder, tool_input) in [
            (&*worktree, edit_of(&file)),
            (&sandbox.path(""), edit_of(&file)),
            (file.parent().unwrap(), json!({"command": "true"})),
        ] {
            let run = run_hook(&sandbox, folder, tool_input);
            run.ends(2, "warning[task/orphan-output]");
            assert!(!run.stderr.contains("unfinished"), "{}", run.stderr);
        }
    }
}
