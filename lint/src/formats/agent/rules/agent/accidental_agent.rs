use crate::engine::prelude::*;
use crate::formats::agent::model::{AgentFile, Origin, SpecKind};

pub static RULE: Rule = Rule {
    id: "agent/accidental-agent",
    severity: Some(Severity::Info),
    fixes: Fixes::None,
    summary: "Documentation that a host registers as an agent.",
    why: "Every Markdown file in a plugin's `agents` folder becomes an agent, and so does any \
          file below `.claude/agents` that has a `name` and a `description`. Each is offered \
          to the model in every session. OpenCode makes an agent of every Markdown file in its \
          agents folder, a README too.",
    silent: "A plugin's file has a `description`. A project's file is not in a subfolder, or is \
          not marked `type: reference`. OpenCode's has frontmatter.",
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
    if let Some(agent) = file.spec::<AgentFile>().filter(|it| it.kind == SpecKind::Agent)
        && let Some(owner) =
            agent.other_host().filter(|it| it.takes_notes && agent.header.block.is_none())
    {
        let (host, name) = (owner.host.title(None), code(agent.identity()));
        report
            .add(
                file.first_line(),
                format!("{host} registers this document as the agent {name}, with every tool"),
            )
            .subject("agent")
            .help(
                "move it out of the agents folder or, if it is an agent, give it a `description`",
            );
    }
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
