use crate::engine::prelude::*;
use crate::formats::agent::index::{Agents, Lookup};

pub static RULE: Rule = Rule {
    id: "agent/unknown-skill",
    severity: Some(Severity::Warning),
    fixes: Fixes::Unsafe,
    summary: "An agent preloads a skill that Claude Code will not give it.",
    why: "The agent starts without the skill, and nothing says so. This finds near misses, \
          names that the agent's own plugin does not have, and skills with \
          `disable-model-invocation`. The fix mends a near miss, and is unsafe because the name \
          may be that of a skill installed elsewhere.",
    silent: "The name is like none in the agent's `.claude` folder or plugin: it may be installed \
          elsewhere.",
    bad: "\
-- .claude/agents/archivist.md --
---
name: archivist
description: Files finished reports.
skills: [profread]
---
-- .claude/skills/proofread/SKILL.md --
---
description: Proofreads a chapter.
---
",
    good: "\
-- .claude/agents/archivist.md --
---
name: archivist
description: Files finished reports.
skills: [proofread]
---
",
};

pub fn check(agents: &Agents<'_>, report: &mut Report<'_>) {
    for agent in agents.read_by_claude_code().filter(|it| it.scope().is_some()) {
        let file = agent.file;
        for word in agents.preloaded(agent) {
            let message = |cause: &str| {
                format!("{} {cause}, so the agent starts without it", code(word.text))
            };
            match agents.look_up_skill(agent, word.text) {
                Lookup::Found(skill) if skill.is_manual() => {
                    report
                        .add(file.at(word.span), message("may only be started by the user"))
                        .related(skill.place_of("disable-model-invocation"), "set here")
                        .help("take it out of `skills`, or take `disable-model-invocation` out of the skill");
                }
                Lookup::Mistaken(meant) => {
                    let can_load = |name: &&String| {
                        agents.skill(agent, name).is_some_and(|it| !it.is_manual())
                    };
                    let edit = near::only(&meant)
                        .filter(can_load)
                        .and_then(|name| word.replace(file.text(), name));
                    let meant = prose::one_of(meant);
                    report
                        .add(file.at(word.span), message("is not a skill"))
                        .help(format!("did you mean {meant}?"))
                        .fix(Fix::new(format!("Write {meant}"), file, edit));
                }
                Lookup::NotInPlugin => {
                    report
                        .add(file.at(word.span), message("is not a skill of this plugin"))
                        .help("add the skill, or take it out of `skills`");
                }
                _ => {}
            }
        }
    }
}
