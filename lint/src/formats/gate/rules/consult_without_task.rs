use crate::engine::prelude::*;
use crate::formats::gate::index::Gates;

pub static RULE: Rule = Rule {
    id: "gate/consult-without-task",
    severity: Some(Severity::Warning),
    fixes: Fixes::Unsafe,
    summary: "An agent consults others, but its `tools` has neither `Task` nor `Agent`.",
    why: "Run as a subagent, it cannot make the call, so the review is skipped. It is no \
        error, since `tools` has no effect when a slash command starts the \
        agent. The fix adds `Task`, which widens what the agent may do.",
    silent: "The agent has no `tools` key, or `*`. It names only itself, to show how it is \
        called.",
    bad: "\
-- .claude/agents/scout.md --
---
name: scout
description: Walks trails.
tools: Read
---
-- .claude/agents/specific_instructions/scout/review.md --
Call `Task(subagent_type=\"Explore\")`.
",
    good: "\
-- .claude/agents/scout.md --
---
name: scout
description: Walks trails.
tools: Read, Task
---
",
};

pub fn check(index: &Gates<'_>, report: &mut Report<'_>) {
    for root in &index.roots {
        let limited = root.agents().filter(|agent| agent.profile.lacks_task.is_some());
        for (agent, consultation) in root.consulting(limited) {
            let (file, Some(tools)) = (agent.file.document, &agent.profile.lacks_task) else {
                continue;
            };
            let message = format!(
                "{} consults other agents, but without `Task` it cannot do so as a subagent",
                code(agent.name())
            );
            report
                .add(file.at(tools.key), message)
                .related(consultation, "it consults here")
                .help("add `Task` to `tools`, or remove the consultation")
                .fix(Fix::new("Add `Task` to `tools`", file, tools.add_task.clone()));
        }
    }
}
