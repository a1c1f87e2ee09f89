use crate::engine::prelude::*;
use crate::formats::agent::index::{Agents, Item, Lookup};
use crate::formats::agent::model::SpecKind;
use crate::formats::agent::rules::skill::agent_not_applied::report_mistaken_agents;
use crate::span::Spanned;

pub static RULE: Rule = Rule {
    id: "agent/unknown-agent",
    severity: Some(Severity::Warning),
    fixes: Fixes::Unsafe,
    summary: "A file hands work to an agent by a name that no agent has.",
    why: "The call fails in the middle of a run. This finds a `subagent_type` that is a near miss \
          or the file name of an agent beside it, that has `::`, or that names one of the plugin's \
          own agents without the prefix `plugin:`. In a Copilot agent it checks `agents` and \
          each handoff, which need an agent's `name` and not its file's. The fix writes the real name.",
    silent: "The name differs only in case or separators, which Claude Code's Agent tool ignores. It is like \
          none here, and may be installed elsewhere. `gate/unknown-agent` covers it.",
    bad: "\
-- .claude/agents/archivist.md --
---
name: archivist
description: Files finished reports.
---
-- .claude/commands/file.md --
Start an agent with `subagent_type: \"archivst\"`.
",
    good: "\
-- .claude/commands/file.md --
Start an agent with `subagent_type: \"archivist\"`.
",
};

pub fn check(agents: &Agents<'_>, report: &mut Report<'_>) {
    report_mistaken_agents(agents, SpecKind::Agent, report);
    for &item in agents.items.iter().filter(|it| !it.body.dispatches.is_empty()) {
        agents.project.check_once_as_of(
            &[item.file],
            || agents.names_stamp(),
            report,
            |report| {
                for name in &item.model.body.dispatches {
                    check_dispatch(agents, item, name, report);
                }
            },
        );
    }
}

fn check_dispatch<'p>(
    agents: &Agents<'p>,
    from: Item<'p>,
    name: &Spanned<String>,
    report: &mut Report<'_>,
) {
    let single = name.replace("::", ":");
    let meant = match agents.look_up_subagent(from, &single) {
        Lookup::Mistaken(meant) => meant,
        _ if single != **name => vec![single],
        _ => return,
    };
    let lacks_prefix = meant.iter().any(|it| it.ends_with(&format!(":{}", **name)));
    if !lacks_prefix && !name.contains(':') && is_in_workflow(agents, from) {
        return;
    }
    let edit = near::only(&meant).map(|it| Edit::replace(name.span, it));
    let meant = prose::one_of(meant);
    let help = match lacks_prefix {
        true => format!("a plugin's agent needs its prefix, even within the plugin: write {meant}"),
        false => format!("did you mean {meant}?"),
    };
    let message = format!("no agent is called {}, so starting it fails", code(&**name));
    report.add(from.file.at(name.span), message).help(help).fix(Fix::new(
        format!("Write {meant}"),
        from.file,
        edit,
    ));
}

/// Whether the file is a part of a workflow with gates.
fn is_in_workflow(agents: &Agents<'_>, item: Item<'_>) -> bool {
    let phases = path::join(item.scope().unwrap_or_default(), "agents/specific_instructions");
    item.body.has_gates || agents.project.tree().is_folder(&phases)
}
