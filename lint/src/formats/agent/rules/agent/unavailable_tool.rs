use crate::engine::prelude::*;
use crate::formats::agent::model::ToolDoubt;

pub static RULE: Rule = Rule {
    id: "agent/unavailable-tool",
    severity: Some(Severity::Info),
    fixes: Fixes::Unsafe,
    summary: "An agent lists a tool that it does not get.",
    why: "No subagent gets `AskUserQuestion`, `EnterPlanMode`, `ScheduleWakeup` or `Workflow`. \
          `MultiEdit` is gone, so an agent that lists it without `Edit` cannot edit. The fix \
          writes `Edit` in its place.",
    silent: "The agent is the `agent` of its settings, and so runs the conversation itself. \
          `agent/no-usable-tools` covers the list.",
    bad: "\
-- .claude/agents/archivist.md --
---
name: archivist
description: Files finished reports.
tools: Read, MultiEdit
---
",
    good: "\
-- .claude/agents/archivist.md --
---
name: archivist
description: Files finished reports.
tools: Read, Edit
---
",
};

pub fn check(file: &Document, report: &mut Report<'_>) {
    let Some(agent) = super::agent_in(file).filter(|it| !it.tool_review.grants_nothing) else {
        return;
    };
    for tool in &agent.tool_review.doubtful {
        if tool.doubt == ToolDoubt::MainThreadOnly {
            let message =
                format!("no subagent gets {}, so this entry gives nothing", code(&tool.text));
            report
                .add(file.at(tool.span), message)
                .help("take it out, and let the agent leave that step to the main conversation");
        }
    }
    let retired = agent.tool_review.doubtful.iter().filter(|it| it.doubt == ToolDoubt::Retired);
    let retired: FxHashSet<_> = retired.map(|it| it.span).collect();
    if retired.is_empty() {
        return;
    }
    let Some(list) = agent.tools().filter(|it| !it.has("Edit")) else { return };
    for word in list.words.iter().filter(|it| it.text == "MultiEdit" && retired.contains(&it.span))
    {
        let edit = word.replace(file.text(), "Edit");
        report
            .add(file.at(word.span), "`MultiEdit` is no longer a tool, so the agent cannot edit")
            .help("write `Edit`")
            .fix(Fix::new("Write `Edit`", file, edit));
    }
}
