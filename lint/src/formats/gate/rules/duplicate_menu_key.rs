use crate::engine::prelude::*;
use crate::formats::gate::index::Gates;

pub static RULE: Rule = Rule {
    id: "gate/duplicate-menu-key",
    severity: Some(Severity::Warning),
    fixes: Fixes::None,
    summary: "Two entries of an agent's menu have the same key.",
    why: "The user can reach only one of the two modes by that key, and the model decides \
        which.",
    silent: "The key comes again in another menu or in the routing list. `[X]` task boxes and \
        log labels such as `[OK]` are no keys.",
    bad: "\
-- .claude/agents/scout.md --
---
name: scout
description: Walks trails.
---
[R] Review
[R] Research
-- .claude/agents/specific_instructions/scout/review.md --
Check the route.
",
    good: "\
-- .claude/agents/scout.md --
---
name: scout
description: Walks trails.
---
[R] Review
[RS] Research
",
};

pub fn check(index: &Gates<'_>, report: &mut Report<'_>) {
    for root in &index.roots {
        for file in root.agents().map(|agent| agent.file) {
            for repeat in &file.repeated_keys {
                let message = format!(
                    "{} is in this menu twice, so one of its modes cannot be chosen",
                    code(&*repeat.key)
                );
                report
                    .add(file.document.at(repeat.key.span), message)
                    .related(file.document.at(repeat.first), "first used here")
                    .help("give this entry a key of its own");
            }
        }
    }
}
