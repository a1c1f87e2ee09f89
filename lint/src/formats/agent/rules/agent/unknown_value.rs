use crate::engine::prelude::*;
use crate::formats::agent::index::{Agents, Lookup};
use crate::formats::agent::model::{CLAUDE_CODE, ModelDoubt, ToolDoubt};
use crate::formats::agent::rules::skill::agent_not_applied::is_forked;

pub static RULE: Rule = Rule {
    id: "agent/unknown-value",
    severity: Some(Severity::Info),
    fixes: Fixes::None,
    summary: "A model, tool, preloaded skill or agent that is not known.",
    why: "It may be newer than this linter, or installed outside the project. If it is \
          neither, Claude Code drops the tool or skill, falls back to `general-purpose`, or \
          fails on the model. This also checks skills and commands.",
    silent: "Another rule reports it. It is a `claude-…` or provider's id, an MCP tool, or \
          another plugin's. It is listed in `[agent] models` or `[agent] tools`.",
    bad: "\
-- .claude/agents/archivist.md --
---
name: archivist
description: Files finished reports.
tools: Read, Telescope
---
",
    good: "\
-- spec-lint.toml --
[agent]
tools = [\"Telescope\"]
",
};

pub fn check(agents: &Agents<'_>, report: &mut Report<'_>) {
    for spec in agents.read_by_claude_code() {
        let file = spec.file;
        let unlisted = |text: &str, what: &str| {
            format!("{} is not {what} of Claude Code {}", code(text), CLAUDE_CODE.version)
        };
        if let Some(entry) =
            spec.entry("model").filter(|_| spec.model_doubt == Some(ModelDoubt::Unknown))
        {
            let model = entry.value.as_text().unwrap_or(&file.text()[entry.value.span]);
            report
                .add(
                    spec.place_of("model"),
                    unlisted(model, "a model alias") + ", so it goes to the API unchanged",
                )
                .help("if your provider has it, add it to `[agent] models` in `spec-lint.toml`");
        }
        for tool in spec.tool_review.doubtful.iter().filter(|it| it.doubt == ToolDoubt::Unknown) {
            if spec.tool_review.grants_nothing && tool.key == "tools" {
                continue;
            }
            report
                .add(file.at(tool.span), unlisted(&tool.text, "a tool") + ", which drops the entry")
                .help("if it is a newer tool, add it to `[agent] tools` in `spec-lint.toml`");
        }
        for skill in agents.preloaded(spec) {
            if let Lookup::Unknown = agents.look_up_skill(spec, skill.text) {
                let message = format!(
                    "no skill here is named {}; unless it is installed elsewhere, the agent starts without it",
                    code(skill.text)
                );
                report.add(file.at(skill.span), message);
            }
        }
        if let Some(agent) = agents.runner(spec).filter(|_| is_forked(spec))
            && let Lookup::Unknown | Lookup::NotInPlugin = agents.look_up_agent(spec, agent.text)
        {
            let message = format!(
                "no agent here is named {}; unless it is installed elsewhere, `general-purpose` runs instead",
                code(agent.text)
            );
            report.add(file.at(agent.span), message);
        }
    }
}
