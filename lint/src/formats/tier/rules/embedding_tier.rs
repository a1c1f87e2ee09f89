use crate::engine::prelude::*;
use crate::formats::tier::index::Tiers;

pub static RULE: Rule = Rule {
    id: "model/embedding-tier",
    severity: Some(Severity::Error),
    fixes: Fixes::None,
    summary: "An agent is given the `embedding` tier.",
    why: "An embedding model returns vectors, not replies, so the agent cannot run.",
    silent: "A skill names it, as one that does retrieval may.",
    bad: "\
-- .claude/agents/scout.md --
---
name: scout
description: Finds new trails.
model_tier: embedding
---
",
    good: "\
-- .claude/agents/scout.md --
---
name: scout
description: Finds new trails.
model_tier: cheap-fast
---
",
};

pub fn check(tiers: &Tiers<'_>, report: &mut Report<'_>) {
    for used in tiers.uses().filter(|it| it.cannot_converse()) {
        let message = format!(
            "the `embedding` tier cannot hold a conversation, so {} cannot run on it",
            code(used.name)
        );
        report
            .add(used.tier.place(), message)
            .help("use `cheap-fast`, `balanced` or `capable`, and leave retrieval to a skill");
    }
}
