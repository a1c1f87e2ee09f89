use crate::engine::prelude::*;
use crate::files::path;
use crate::formats::agent::index::{Agents, Item};
use crate::formats::agent::model::{Origin, SpecKind, agent_name_objection, is_about_folder};

pub static RULE: Rule = Rule {
    id: "agent/missing-field",
    severity: Some(Severity::Error),
    fixes: Fixes::Unsafe,
    summary: "An agent has no `name` or no `description`.",
    why: "Claude Code drops a project's agent that lacks either, without a word. A plugin's \
          agent loads with a placeholder description, so Claude has no reason to choose it. \
          The fix takes the name from the file's.",
    silent: "The file looks like documentation: it has neither key, lies in a subfolder and has \
          no other agent key, or is a README, CHANGELOG, CLAUDE or AGENTS file. A plugin's \
          agents need no `name`.",
    bad: "\
-- .claude/agents/archivist.md --
---
description: Files finished reports.
---
",
    good: "\
-- .claude/agents/archivist.md --
---
name: archivist
description: Files finished reports.
---
",
};

const NOT_LOADED: &str = "Claude Code does not load it";

pub fn check(agents: &Agents<'_>, report: &mut Report<'_>) {
    for agent in agents.read_by_claude_code().filter(|it| it.kind == SpecKind::Agent) {
        let (keys, outcome): (&[&str], _) = match agent.origin {
            Origin::Plugin => (&["description"], "Claude has no reason ever to choose it"),
            _ if agent.advice_on_colons().is_some() => (&["name"], NOT_LOADED),
            _ => (&["name", "description"], NOT_LOADED),
        };
        for &key in
            keys.iter().filter(|key| agent.string(key).is_none() && is_meant_as_agent(agent))
        {
            let cause = match agent.entry(key).map(|entry| &entry.value) {
                None => format!("this agent has no {}", code(key)),
                Some(value) if value.is_null() || value.as_str().is_some() => {
                    format!("this agent's {} is empty", code(key))
                }
                Some(value) => {
                    format!("this agent's {} is {}, not text", code(key), value.describe())
                }
            };
            let finding = report.add(agent.place_of(key), format!("{cause}, so {outcome}"));
            finding.subject(key);
            let is_written = agent
                .entry(key)
                .is_some_and(|it| !it.value.is_null() && it.value.as_str().is_none());
            match agent.advice_on_missing(key) {
                Some(advice) => finding.help(advice),
                None if is_written => finding.help("put the value in quotes"),
                None if key == "name" => finding
                    .help("give it the name by which it is to be called")
                    .fix(name_after_file(agents, agent)),
                None => {
                    finding.help("say in `description` when work should be handed to this agent")
                }
            };
        }
    }
}

pub(super) fn is_meant_as_agent(agent: Item<'_>) -> bool {
    let is_direct = agent.subfolder().is_empty();
    let is_setting = |key: &str| {
        !matches!(key, "name" | "description" | "tier") && SpecKind::Agent.field(key).is_some()
    };
    !is_about_folder(&agent.file.path)
        && match agent.origin {
            Origin::Plugin => is_direct,
            _ if agent.advice_on_colons().is_some() => true,
            _ => {
                agent.entry("name").or(agent.entry("description")).is_some()
                    && (is_direct || agent.entries().any(|it| is_setting(it.name())))
            }
        }
}

fn name_after_file<'p>(agents: &Agents<'p>, agent: Item<'p>) -> Option<Fix> {
    let name = path::stem(&agent.file.path);
    let is_usable = agent_name_objection(name).is_none() && agents.is_free_for(agent, name);
    let edit = agent.set_name(name).filter(|_| is_usable)?;
    Some(Fix::new(Safety::Unsafe, format!("Name it {}", code(name)), agent.file, [edit]))
}
