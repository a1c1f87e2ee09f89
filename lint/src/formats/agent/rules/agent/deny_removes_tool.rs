use crate::engine::prelude::*;
use crate::formats::agent::model::is_known_tool;

pub static RULE: Rule = Rule {
    id: "agent/deny-removes-tool",
    severity: Some(Severity::Warning),
    fixes: Fixes::None,
    summary: "A `disallowedTools` entry has a specifier, but takes the whole tool away.",
    why: "Claude Code ignores the specifier here: `Bash(rm *)` leaves the agent with no `Bash` \
          at all.",
    silent: "The entry is `Agent(…)` or `Task(…)`, whose specifier does count, or its specifier \
          is `*`.",
    bad: "\
-- .claude/agents/archivist.md --
---
name: archivist
description: Files finished reports.
disallowedTools: Bash(rm *)
---
",
    good: "\
-- .claude/agents/archivist.md --
---
name: archivist
description: Files finished reports.
disallowedTools: Bash
---
",
};

pub fn check(file: &Document, report: &mut Report<'_>) {
    let Some(agent) = super::agent_in(file) else { return };
    let Some(denied) = agent.list("disallowedTools") else { return };
    for word in denied.words.iter().filter(|word| word.is_balanced() && !word.starts_agents()) {
        if word.specifier().is_some_and(|it| it != "*") && is_known_tool(word, &file.settings) {
            let message = format!(
                "{} takes all of {} from the agent, not only what matches",
                code(word.text),
                code(word.name())
            );
            report
                .add(file.at(word.span), message)
                .help("to block only these calls, use `permissions.deny` in `settings.json` or a `PreToolUse` hook");
        }
    }
}
