//! The language server, driven through the protocol against the real binary.

mod agreement;
mod client;
mod connection;
mod diagnostics;
mod disk;
mod fixes;
mod lifecycle;
mod positions;
#[expect(dead_code, reason = "the command line's tests use the rest")]
#[path = "../cli/sandbox.rs"]
mod sandbox;

/// Two tasks with an orphan output, and an agent with a misspelt model.
const PROJECT: &str = include_str!("../../editors/project.txt");
const SURVEY: &str = ".converge/playbooks/guide/tasks/survey/TASK.md";
const WRITE: &str = ".converge/playbooks/guide/tasks/write/TASK.md";
const SCOUT: &str = ".claude/agents/scout.md";

const ORPHAN: &str = "task/orphan-output";
const BAD_MODEL: &str = "agent/invalid-model";

/// An agent whose frontmatter ends with `lines`.
fn agent(name: &str, lines: &str) -> String {
    format!(
        "---\nname: {name}\ndescription: Walks a trail. Use for a survey.\n{lines}\n---\nWalk.\n"
    )
}
