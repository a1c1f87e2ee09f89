use crate::engine::prelude::*;
use crate::formats::agent::index::{Agents, Item, Lookup};
use crate::formats::agent::model::{
    CLAUDE_CODE, Fields, KeyDoubt, ModelDoubt, ToolCause, ToolDoubt,
};
use crate::formats::agent::rules::skill::agent_not_applied::is_forked;

pub static RULE: Rule = Rule {
    id: "agent/unknown-value",
    severity: Some(Severity::Info),
    fixes: Fixes::None,
    summary: "A model, tool, key, preloaded skill or agent that is not known.",
    why: "It may be newer than this linter, or installed outside the project. If it is \
          neither, Claude Code drops the tool or skill, falls back to `general-purpose`, or \
          fails on the model. This also checks skills and commands. Gemini CLI drops an agent \
          for an unknown key or tool.",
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
    for (item, fields) in agents.in_other_hosts() {
        in_other_host(agents, item, fields, report);
    }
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

fn in_other_host<'p>(
    agents: &Agents<'p>,
    item: Item<'p>,
    fields: Fields<'p>,
    report: &mut Report<'_>,
) {
    let (file, owner) = (item.file, fields.owner);
    let outcome = |cost: &Option<_>| cost.as_ref().map(|it| owner.outcome(it)).unwrap_or_default();
    for (entry, _) in fields.doubtful_keys().filter(|it| matches!(it.1, KeyDoubt::Unknown)) {
        let (key, outcome) = (code(entry.name()), outcome(&owner.costs().unknown_key));
        report
            .add(file.at(entry.key.span), format!("{key} is not a known key, and {outcome}"))
            .help("unless a newer release reads it, delete it");
    }
    for tool in fields.bad_tools().into_iter().filter(|it| it.cause == ToolCause::Unknown) {
        let (name, outcome) = (code(tool.word.text), outcome(&owner.costs().bad_tool));
        report
            .add(file.at(tool.word.span), format!("{name} is not a known tool, and {outcome}"))
            .help("if it is a newer tool, add it to `[agent] tools` in `spec-lint.toml`");
    }
    for agent in fields.agents() {
        if let Lookup::Unknown = agents.look_up_agent(item, agent.text) {
            let (name, outcome) = (code(agent.text), outcome(&owner.costs().bad_agent));
            let message = format!(
                "no agent here is named {name}; unless it is installed elsewhere, {outcome}"
            );
            report.add(file.at(agent.span), message);
        }
    }
}
