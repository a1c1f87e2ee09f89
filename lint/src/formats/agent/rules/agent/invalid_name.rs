use crate::engine::prelude::*;
use crate::formats::agent::index::{Agents, Item};
use crate::formats::agent::model::{Origin, SpecKind, agent_name_objection};
use crate::text::{is_name_character, runs};

pub static RULE: Rule = Rule {
    id: "agent/invalid-name",
    severity: Some(Severity::Error),
    fixes: Fixes::Unsafe,
    summary: "An agent's `name` is one that its host refuses.",
    why: "Claude Code drops the agent without a word if the name has a colon, starts with a \
          hyphen or has more than 256 characters. Gemini CLI takes only lower-case letters, digits, \
          `-` and `_`, and there the fix writes such a name.",
    silent: "The name differs from the file's name or, outside Gemini CLI, has capitals or spaces. \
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

pub fn check(agents: &Agents<'_>, report: &mut Report<'_>) {
    let own = |it: &Item<'_>| it.kind == SpecKind::Agent && it.origin != Origin::Plugin;
    for agent in agents.read_by_claude_code().filter(own) {
        let Some(name) = agent.string("name") else { continue };
        if let Some((cause, help)) = agent_name_objection(name) {
            let message =
                format!("the name {} {cause}, so Claude Code does not load the agent", code(name));
            report.add(agent.place_of("name"), message).help(help);
        }
    }
    for (agent, fields) in agents.in_other_hosts() {
        let Some((name, cost)) = fields.bad_name().zip(fields.owner.costs().bad_value.as_ref())
        else {
            continue;
        };
        let message =
            format!("the name {} is not a slug, so {}", code(name), fields.owner.outcome(cost));
        let finding = report.add(agent.place_of("name"), message);
        finding.severity(cost.severity()).help("use only lower-case letters, digits, `-` and `_`");
        let slug = slug(name);
        if !slug.is_empty() && fields.takes_name(&slug) && agents.is_free_for(agent, &slug) {
            let title = format!("Name it {}", code(&slug));
            finding.fix(Fix::new(title, agent.file, agent.set_name(&slug)));
        }
    }
}

fn slug(name: &str) -> String {
    runs(&name.to_lowercase(), is_name_character).join("-")
}
