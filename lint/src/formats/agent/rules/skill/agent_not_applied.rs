use crate::engine::prelude::*;
use crate::formats::agent::index::{Agents, Item, Lookup};
use crate::formats::agent::model::{SpecKind, Word};

pub static RULE: Rule = Rule {
    id: "skill/agent-not-applied",
    severity: Some(Severity::Warning),
    fixes: Fixes::Unsafe,
    summary: "A skill's or command's `agent` has no effect.",
    why: "`agent` counts only with `context: fork`, and must be the agent's exact name, with \
          its plugin's prefix. Otherwise the skill runs in the conversation or in \
          `general-purpose`, free of the agent's limits on tools. A Copilot prompt and an OpenCode \
          command need the exact name too, and not the file's. The fix writes the real name.",
    silent: "The name is like none in its host's folder or plugin: the agent may be \
          installed elsewhere. Without `context: fork` such a name gets `info`, since Copilot and \
          OpenCode read the same key.",
    bad: "\
-- .claude/skills/proofread/SKILL.md --
---
description: Proofreads a chapter.
agent: Explore
---
",
    good: "\
-- .claude/skills/proofread/SKILL.md --
---
description: Proofreads a chapter.
context: fork
agent: Explore
---
",
};

pub fn check(agents: &Agents<'_>, report: &mut Report<'_>) {
    report_mistaken_agents(agents, SpecKind::Command, report);
    for skill in agents.read_by_claude_code() {
        let Some(agent) = agents.runner(skill) else { continue };
        let (file, name) = (skill.file, code(agent.text));
        let found = agents.look_up_agent(skill, agent.text);
        if !is_forked(skill) {
            let message = format!(
                "`agent` has no effect without `context: fork`, so this runs in the conversation and not in {name}"
            );
            let finding = report.add(file.at(agent.span), message);
            finding.help("add `context: fork`, or remove `agent`");
            if matches!(found, Lookup::Unknown) {
                finding.severity(Severity::Info);
            }
        } else if let Lookup::Mistaken(meant) = found {
            report_name(
                file,
                agent,
                &meant,
                "`general-purpose` runs instead, with every tool",
                report,
            );
        }
    }
}

/// Reports the names that other hosts' files of this `kind` get wrong.
pub(crate) fn report_mistaken_agents(agents: &Agents<'_>, kind: SpecKind, report: &mut Report<'_>) {
    for (item, fields) in agents.in_other_hosts().filter(|(it, _)| it.kind == kind) {
        let Some(cost) = &fields.owner.costs().bad_agent else { continue };
        for agent in fields.agents() {
            if let Lookup::Mistaken(meant) = agents.look_up_agent(item, agent.text) {
                report_name(item.file, agent, &meant, &fields.owner.outcome(cost), report);
            }
        }
    }
}

fn report_name(
    file: &Document,
    agent: Word<'_>,
    meant: &[String],
    outcome: &str,
    report: &mut Report<'_>,
) {
    let edit = near::only(meant).and_then(|meant| agent.replace(file.text(), meant));
    let meant = prose::one_of(meant);
    report
        .add(file.at(agent.span), format!("no agent is called {}, so {outcome}", code(agent.text)))
        .help(format!("did you mean {meant}?"))
        .fix(Fix::new(format!("Write {meant}"), file, edit));
}

/// A misspelt `fork` counts, since `agent/invalid-value` reports that.
pub(crate) fn is_forked(skill: Item<'_>) -> bool {
    skill
        .string("context")
        .map(str::trim)
        .is_some_and(|it| it == "fork" || near::is_near_miss(it, "fork"))
}
