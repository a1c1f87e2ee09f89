use crate::model::agent::Host;
use crate::rules::prelude::*;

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
    check: Check::File(check),
};

const LONGEST_NAME: usize = 256;

fn check(file: &Document, report: &mut Report<'_>) {
    let Some(agent) = super::agent_in(file) else { return };
    let Some(name) = agent.string("name").filter(|_| agent.host != Host::Plugin) else { return };
    if let Some((cause, help)) = objection(name) {
        let message =
            format!("the name {} {cause}, so Claude Code does not load the agent", code(name));
        report.add(agent.place_of("name"), message).help(help);
    }
}

/// What is wrong with `name`, and what to do.
pub(crate) fn objection(name: &str) -> Option<(&'static str, &'static str)> {
    if name.contains(':') {
        Some(("has a `:`", "use `-` instead; `:` is kept for the agents of plugins"))
    } else if name.starts_with('-') {
        Some(("starts with `-`", "start it with a letter or digit"))
    } else {
        (name.chars().count() > LONGEST_NAME)
            .then_some(("is longer than 256 characters", "shorten it"))
    }
}
