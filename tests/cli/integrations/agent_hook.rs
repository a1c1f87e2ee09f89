//! The plugin in `editors/claude-code`, with its hooks run as Claude Code runs them.
#![cfg(unix)]

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};

use super::support::*;
use crate::sandbox::{BINARY, Run, Sandbox};

const PLUGIN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/editors/claude-code");
const ORPHAN: &str = "warning[task/orphan-output]";
const INPUT: &str = "  - work/hazards.md\n";

struct Session {
    project: PathBuf,
    /// The agent's current folder.
    folder: PathBuf,
    programs: PathBuf,
    home: Sandbox,
}

impl Session {
    fn new(project: &Sandbox) -> Self {
        let programs = Path::new(BINARY).parent().unwrap().into();
        let home = Sandbox::new("-- data/.keep --\n");
        Self { project: project.path(""), folder: project.path(""), programs, home }
    }

    fn run(&self, event: &str, tool_input: &Value) -> Run {
        let hooks = fs::read(format!("{PLUGIN}/hooks/hooks.json")).unwrap();
        let hooks: Value = serde_json::from_slice(&hooks).unwrap();
        let hook = hooks["hooks"][event][0]["hooks"][0]["command"].as_str().unwrap();
        let mut shell = Command::new("sh");
        shell.args(["-c", hook]).current_dir(&self.folder).env("HOME", self.home.path(""));
        shell.env("PATH", format!("{}:/usr/bin:/bin", self.programs.display()));
        shell.env("CLAUDE_PLUGIN_ROOT", PLUGIN).env("CLAUDE_PLUGIN_DATA", self.home.path("data"));
        let event = json!({
            "hook_event_name": event,
            "session_id": "../one",
            "cwd": self.folder,
            "tool_input": tool_input,
        });
        Run::of(shell.env("CLAUDE_PROJECT_DIR", &self.project), event.to_string().as_bytes())
    }

    /// What the agent hears of `event`.
    fn hears(&self, event: &str, tool_input: &Value) -> String {
        let run = self.run(event, tool_input);
        assert_eq!((run.status, run.stderr.as_str()), (0, ""));
        if run.stdout.is_empty() {
            return run.stdout;
        }
        let output = &run.json()["hookSpecificOutput"];
        assert_eq!(output["hookEventName"], event);
        output["additionalContext"].as_str().unwrap().into()
    }

    fn call(&self, tool_input: Value, work: impl FnOnce()) -> String {
        assert_eq!(self.hears("PreToolUse", &tool_input), "");
        work();
        self.hears("PostToolUse", &tool_input)
    }

    fn edit(&self, file: &Path, old: &str, new: &str) -> String {
        self.call(json!({"file_path": file}), || {
            let text = fs::read_to_string(file).unwrap_or_default();
            assert!(text.contains(old), "no {old:?} in {text}");
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, text.replacen(old, new, 1)).unwrap();
        })
    }

    fn command(&self, work: impl FnOnce()) -> String {
        self.call(json!({"command": "true"}), work)
    }
}

#[test]
fn without_git_the_agent_hears_once_of_what_its_edit_broke_and_of_nothing_else() {
    let project = Sandbox::new(PLAYBOOK);
    let (session, file) = (Session::new(&project), project.path(WRITE));
    assert_eq!(session.edit(&project.path(SURVEY), "---\n", "---\n# Moved down.\n"), "");
    let news = session.edit(&file, INPUT, "");
    assert!(news.starts_with("spec-lint has 1 new finding "), "{news}");
    assert!(
        news.contains(&format!("\n{SURVEY}:7:5: {ORPHAN}")) && news.contains("help:"),
        "{news}"
    );
    assert_eq!(session.edit(&file, "a guide", "a short guide"), "");
    assert_eq!(session.edit(&file, "outputs:", &format!("{INPUT}outputs:")), "");
    assert_eq!(session.edit(&file, INPUT, ""), news);

    project.add_agent("by-the-user");
    assert_eq!(session.command(|| {}), "");
    assert_eq!(session.hears("SessionEnd", &json!({})), "");
    assert_eq!(fs::read_dir(session.home.path("data")).unwrap().count(), 1);
}

#[test]
fn a_command_is_judged_by_what_it_deletes_and_not_by_what_it_moves() {
    let project = Sandbox::new(PLAYBOOK);
    project.add_agent("scout");
    let mut session = Session::new(&project);
    session.folder = project.path(".converge");
    let moved = ".claude/agents/field/scout.md";
    assert_eq!(session.command(|| project.rename(&agent_path("scout"), moved)), "");
    let news = session.command(|| project.remove(SURVEY));
    assert!(news.contains("\nplaybooks/guide/tasks/02-write/TASK.md:"), "{news}");
    assert_eq!(session.hears("PostToolUseFailure", &json!({})), news);
}

#[test]
fn mending_a_file_does_not_make_the_findings_that_it_hid_new() {
    let project =
        Sandbox::new(&PLAYBOOK.replace("md\n  - work/hazards.md\noutputs", "md\noutputs"));
    let (session, file) = (Session::new(&project), project.path(WRITE));
    assert!(project.run(&["--format", "concise"]).stdout.contains(ORPHAN));
    assert!(session.edit(&file, "inputs:", "inputs: [").contains("syntax/invalid-yaml"));
    assert_eq!(session.command(|| {}), "");
    assert_eq!(session.edit(&file, "inputs: [", "inputs:"), "");
}

#[test]
fn a_broken_configuration_is_named_once_and_stops_no_call() {
    let project = Sandbox::new(PLAYBOOK);
    let (session, config) = (Session::new(&project), project.path("spec-lint.toml"));
    let news = session.edit(&config, "", "[rulez]\n");
    assert!(news.contains("cannot check any change") && news.contains("rulez"), "{news}");
    assert_eq!(session.edit(&project.path(WRITE), INPUT, ""), "");
    assert!(session.edit(&config, "rulez", "rules").contains(ORPHAN));
}

#[test]
fn an_agent_in_a_worktree_hears_of_that_worktree_alone() {
    let (project, outside) = (Sandbox::committed(PLAYBOOK), Sandbox::new(""));
    let mut session = Session::new(&project);
    for worktree in [project.path(".claude/worktrees/trial"), outside.path("é side")] {
        project.git(&["worktree", "add", "--detach", worktree.to_str().unwrap()]);
        assert!(session.edit(&worktree.join(WRITE), INPUT, "").contains(ORPHAN));
        session.folder = worktree;
        let name = session.folder.file_name().unwrap().len().to_string();
        assert_eq!(session.command(|| project.add_agent(&format!("unfinished-{name}"))), "");
    }
}

#[test]
fn outside_the_project_only_a_runtimes_folders_are_checked() {
    let (project, outside) = (Sandbox::new(PLAYBOOK), Sandbox::new(""));
    let mut session = Session::new(&project);
    for agent in [outside.path("new").join(agent_path("a")), session.home.path(agent_path("a"))] {
        assert!(session.edit(&agent, "", &flawed("a")).contains("syntax/duplicate-key"));
    }
    assert_eq!(
        session.call(json!({"file_path": outside.path("plan.md")}), || outside.add_agent("b")),
        ""
    );
    (session.project, session.folder) = (session.home.path(""), session.home.path(""));
    assert_eq!(session.command(|| session.home.add_agent("b")), "");
}

#[test]
fn a_flood_of_findings_is_cut_short() {
    let project = Sandbox::new("");
    let add_agents = || (0..25).for_each(|number| project.add_agent(&format!("a{number}")));
    let news = Session::new(&project).command(add_agents);
    assert_eq!(news.matches("syntax/duplicate-key").count(), 20);
    assert!(news.ends_with("Run `spec-lint` for the other 5."), "{news}");
}

#[test]
fn a_missing_program_is_named_once_and_a_failing_one_stops_no_call() {
    let project = Sandbox::new(PLAYBOOK);
    let mut session = Session::new(&project);
    fs::remove_dir_all(session.home.path("data")).unwrap();
    session.home.write("data", "not a folder");
    let run = session.run("PreToolUse", &json!({}));
    assert!(run.status == 1 && run.stderr.contains("cannot write to"), "{}", run.stderr);

    session = Session { programs: project.path("empty"), ..Session::new(&project) };
    for first in ["SessionStart", "PreToolUse"] {
        let message = &session.run(first, &json!({})).json()["systemMessage"];
        assert!(message.as_str().unwrap().contains("is not on PATH"));
        assert_eq!(session.command(|| {}), "");
        assert_eq!(session.hears("SessionEnd", &json!({})), "");
    }
}

#[test]
fn the_plugin_and_its_marketplace_lint_clean_and_have_the_programs_version() {
    let copy = Sandbox::new("");
    let files = [".claude-plugin/plugin.json", "hooks/hooks.json", "hooks/run.sh"];
    let files = files.map(|it| format!("editors/claude-code/{it}"));
    for file in files.iter().map(String::as_str).chain([".claude-plugin/marketplace.json"]) {
        copy.write(file, fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join(file)).unwrap());
    }
    let run = copy.run(&["--fail-on", "info"]);
    run.ends(0, "no findings");
    assert!(run.stderr.contains("Checked 3 files"), "{}", run.stderr);
    let manifest: Value = serde_json::from_str(&copy.read(&files[0])).unwrap();
    assert_eq!(manifest["version"], env!("CARGO_PKG_VERSION"));
}
