use crate::engine::prelude::*;
use crate::formats::agent::model::Origin;

pub static RULE: Rule = Rule {
    id: "agent/accidental-agent",
    severity: Some(Severity::Info),
    fixes: Fixes::None,
    summary: "Documentation that Claude Code registers as an agent.",
    why: "Every Markdown file in a plugin's `agents` folder becomes an agent, and so does any \
          file below `.claude/agents` that has a `name` and a `description`. Each is offered \
          to the model in every session.",
    silent: "A plugin's file has a `description`. A project's file is not in a subfolder, or is \
          not marked `type: reference`.",
    bad: "\
-- .claude-plugin/plugin.json --
{\"name\": \"press\"}
-- agents/archivist.md --
---
name: archivist
description: Files finished reports.
---
-- agents/README.md --
# Our agents
",
    good: "\
-- agents/README.md --
-- README.md --
# Our agents
",
};

pub fn check(file: &Document, report: &mut Report<'_>) {
    let Some(agent) = super::agent_in(file) else { return };
    let is_described = agent.string("description").is_some();
    let (place, help) = match agent.origin {
        Origin::Plugin if !is_described && !super::missing_field::is_meant_as_agent(agent) => {
            (file.first_line(), "move it out of the plugin's agents folder")
        }
        Origin::Project
            if is_described
                && agent.string("name").is_some()
                && agent.string("type") == Some("reference")
                && !agent.subfolder().is_empty() =>
        {
            (
                agent.place_of("type"),
                "move it out of `.claude/agents`, or change its `name` key to `title`",
            )
        }
        _ => return,
    };
    let message =
        format!("Claude Code registers this document as the agent {}", code(agent.identity()));
    report.add(place, message).subject("agent").help(help);
}
