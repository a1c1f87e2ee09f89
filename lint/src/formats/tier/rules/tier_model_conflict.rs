use crate::engine::prelude::*;
use crate::formats::agent::model::tiers::Tier;
use crate::formats::tier::index::{Level, Mode, Tiers, Written};

pub static RULE: Rule = Rule {
    id: "model/tier-model-conflict",
    severity: Some(Severity::Warning),
    fixes: Fixes::None,
    summary: "`model` and `model_tier` lead to different model families.",
    why: "Claude Code reads only `model` and bassclef routes by `model_tier`, so the model \
          depends on which of them starts the agent.",
    silent: "Nothing shows that the project uses bassclef. \
          Only the versions differ, or either family is unknown, as with `inherit` or another \
          vendor's model.",
    bad: "\
-- substrate.config.md --
model_provider: anthropic
-- .claude/agents/scout.md --
---
name: scout
description: Finds new trails.
model_tier: capable
model: haiku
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
    if tiers.mode != Mode::Signalled {
        return;
    }
    for spec in tiers.linted() {
        let Some(used) = tiers.tier_of(spec).filter(|it| it.level != Level::TierMap) else {
            continue;
        };
        let Some(written) = Written::in_frontmatter(spec, "model") else { continue };
        let (Some(tier), Some(model)) = (used.tier.literal(), written.literal()) else { continue };
        let resolution = tiers.resolve(tier, None);
        let Some(routed) =
            resolution.like.filter(|it| Tier::of_model(model).is_some_and(|own| own != *it))
        else {
            continue;
        };
        let family = routed.family.unwrap_or_default();
        let message = format!(
            "Claude Code uses {}, but bassclef routes the tier {} to {}",
            code(model),
            code(tier),
            code(resolution.model.unwrap_or(family))
        );
        report.add(written.place(), message).related(used.tier.place(), "the tier").help(format!(
            "set `model` to {}, or choose the tier that fits this model",
            code(family)
        ));
    }
}
