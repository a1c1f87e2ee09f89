use crate::engine::prelude::*;
use crate::formats::agent::model::tiers::{KEY, Tier};
use crate::formats::tier::index::{Level, Tiers, Written};

pub static RULE: Rule = Rule {
    id: "model/tier-not-applied",
    severity: None,
    fixes: Fixes::Unsafe,
    summary: "An agent has a tier but no `model`.",
    why: "Claude Code ignores `model_tier`, so without bassclef's resolver the agent runs on \
          the session's model. Turn this on if agents are also started that way. The fix adds \
          the alias of the tier's family.",
    silent: "The agent has a `model`.",
    bad: "\
-- .claude/agents/scout.md --
---
name: scout
description: Finds new trails.
model_tier: capable
---
",
    good: "\
-- .claude/agents/scout.md --
---
name: scout
description: Finds new trails.
model_tier: capable
model: opus
---
",
};

pub fn check(tiers: &Tiers<'_>, report: &mut Report<'_>) {
    for agent in tiers.linted_agents().filter(|it| it.entry("model").is_none()) {
        let Some(used) = tiers.tier_of(agent).filter(|it| !it.cannot_converse()) else { continue };
        let Some(tier) = used.tier.literal().filter(|it| tiers.is_known(it)) else { continue };
        let key = if used.level == Level::TierMap { "name" } else { KEY };
        let place = Written::in_frontmatter(agent, key)
            .map_or_else(|| agent.file.first_line(), |it| it.place());
        let family = tiers.resolve(tier, None).like.or(Tier::named(tier)).and_then(|it| it.family);
        let entry = family.map(|family| format!("model: {family}"));
        let message = format!(
            "Claude Code ignores the tier {}, and runs {} on the session's model",
            code(tier),
            code(agent.name())
        );
        report
            .add(place, message)
            .help("give it a `model` as well, which is the key that Claude Code reads")
            .fix(entry.and_then(|entry| super::add_after(agent, key, &entry)));
    }
}
