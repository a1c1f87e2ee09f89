//! The language server, driven through the protocol against the real binary.

mod agreement;
mod anywhere;
#[cfg(unix)]
mod bad_input;
#[cfg(unix)]
#[path = "../cli/bad_inputs.rs"]
mod bad_inputs;
mod client;
mod clients;
mod completion;
mod connection;
mod corpus;
mod declared;
mod diagnostics;
mod disk;
mod fixes;
mod hover;
mod lifecycle;
mod mentions;
mod moving;
mod names;
mod positions;
mod questions;
#[expect(dead_code, reason = "the command line's tests use the rest")]
#[path = "../cli/sandbox.rs"]
mod sandbox;
mod selector;
mod symbols;

/// Two tasks with an orphan output, and an agent with a misspelt model.
const PROJECT: &str = include_str!("../../editors/project.txt");
const SURVEY: &str = ".converge/playbooks/guide/tasks/survey/TASK.md";
const WRITE: &str = ".converge/playbooks/guide/tasks/write/TASK.md";
const SCOUT: &str = ".claude/agents/scout.md";

/// Files of the other formats, to add to it.
const OTHERS: &str = include_str!("others.txt");
const CARDS: &str = ".converge/playbooks/guide/tasks/cards/TASK.md";
const CARD: &str = ".converge/playbooks/guide/templates/card/TASK.md";
const TIER_MAP: &str = ".claude/bassclef-configs.jsonc";
const MAPPER: &str = ".claude/agents/mapper.md";
const RANGER: &str = ".claude/agents/ranger.md";
const PHASE: &str = ".claude/agents/specific_instructions/ranger/phase-1.md";
const SKILL: &str = ".claude/skills/contours/SKILL.md";
const ROUTING: &str = "config/model-routing.yaml";
const HIKER: &str = "docs/personas/hiker.md";
const DRAW: &str = "adapters/draw.md";
const JUDGE: &str = "adapters/map-judge.md";

const ORPHAN: &str = "task/orphan-output";
const BAD_MODEL: &str = "agent/invalid-model";

/// An agent whose frontmatter ends with `lines`.
fn agent(name: &str, lines: &str) -> String {
    format!(
        "---\nname: {name}\ndescription: Walks a trail. Use for a survey.\n{lines}\n---\nWalk.\n"
    )
}

fn every_format() -> client::Client {
    client::Client::on(&[PROJECT, OTHERS].concat())
}
