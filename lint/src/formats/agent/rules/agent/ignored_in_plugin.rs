use crate::engine::prelude::*;

pub static RULE: Rule = Rule {
    id: "agent/ignored-in-plugin",
    severity: Some(Severity::Warning),
    fixes: Fixes::None,
    summary: "A plugin's agent sets `permissionMode`, `hooks` or `mcpServers`.",
    why: "Claude Code ignores these three in a plugin, so a guard or a server that the agent \
          counts on is not there.",
    silent: "The value is empty, or the agent is not in a plugin.",
    bad: "\
-- .claude-plugin/plugin.json --
{\"name\": \"press\"}
-- agents/archivist.md --
---
name: archivist
description: Files finished reports.
permissionMode: plan
---
",
    good: "\
-- agents/archivist.md --
---
name: archivist
description: Files finished reports.
tools: Read
---
",
};

/// Each key, with what a plugin can do instead.
const IGNORED: [(&str, &str); 3] = [
    ("permissionMode", "limit the agent with `tools`, or move it to `.claude/agents`"),
    ("hooks", "put the hooks in the plugin's `hooks/hooks.json`"),
    ("mcpServers", "put the servers in the plugin's `.mcp.json`"),
];

pub fn check(file: &Document, report: &mut Report<'_>) {
    let Some(agent) = super::agent_in(file) else { return };
    for (key, help) in IGNORED.into_iter().filter(|(key, _)| agent.is_ignored_in_plugin(key)) {
        let Some(entry) = agent.entry(key) else { continue };
        let value = &entry.value;
        if value.as_text().is_some_and(|it| !it.is_empty())
            || !value.items().is_empty()
            || !value.entries().is_empty()
        {
            report
                .add(
                    file.at(entry.key.span),
                    format!("Claude Code ignores {} in a plugin's agent", code(key)),
                )
                .help(help);
        }
    }
}
