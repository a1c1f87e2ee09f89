use crate::engine::prelude::*;
use crate::formats::agent::model::{Origin, agent_name_objection};

pub static RULE: Rule = Rule {
    id: "agent/invalid-name",
    severity: Some(Severity::Error),
    fixes: Fixes::None,
    summary: "An agent's `name` has a colon, starts with a hyphen, or is too long.",
    why: "Claude Code drops the agent without a word. The colon is kept for plugins, and the \
          limit is 256 characters.",
    silent: "The name has capitals or spaces, or differs from the file's name: all of those load. \
          The agent is in a plugin.",
    bad: "\
-- .claude/agents/archivist.md --
---
name: press:archivist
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

pub fn check(file: &Document, report: &mut Report<'_>) {
    let Some(agent) = super::agent_in(file) else { return };
    let Some(name) = agent.string("name").filter(|_| agent.origin != Origin::Plugin) else {
        return;
    };
    if let Some((cause, help)) = agent_name_objection(name) {
        let message =
            format!("the name {} {cause}, so Claude Code does not load the agent", code(name));
        report.add(agent.place_of("name"), message).help(help);
    }
}
