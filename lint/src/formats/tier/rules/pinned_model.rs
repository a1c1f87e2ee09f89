use crate::engine::Spec;
use crate::engine::prelude::*;
use crate::formats::agent::model::AgentFile;
use crate::formats::agent::model::tiers::{KEY, Tier};
use crate::formats::tier::index::{Tiers, Unresolved, Written, misplaced_tier};

pub static RULE: Rule = Rule {
    id: "model/pinned-model",
    severity: Some(Severity::Warning),
    fixes: Fixes::Unsafe,
    summary: "In a project that routes by tier, an agent has a vendor's model id and no tier.",
    why: "It stays on that model when the provider changes. The fix adds the tier of the \
          model's family and keeps `model`, the only one of the two that Claude Code reads.",
    silent: "The value is an alias such as `inherit` or `sonnet[1m]`; the agent has a tier, if \
          only in the tier map; or the project does not route by tier.",
    bad: "\
-- .claude/agents/scout.md --
---
name: scout
description: Finds new trails.
model: claude-haiku-4-5
---
-- config/model-routing.yaml --
default_provider: anthropic
providers:
  anthropic:
    cheap-fast: claude-haiku-4-5
",
    good: "\
-- .claude/agents/scout.md --
---
name: scout
description: Finds new trails.
model: claude-haiku-4-5
model_tier: cheap-fast
---
",
};

pub fn check(tiers: &Tiers<'_>, report: &mut Report<'_>) {
    if !tiers.routes_by_tier() || tiers.is_map_lost() {
        return;
    }
    for agent in tiers.linted_agents() {
        let Some(written) = Written::in_frontmatter(agent, "model") else { continue };
        let is_id = |model: &&str| {
            model.split('[').next().is_some_and(|it| it.contains(|c: char| c.is_ascii_digit()))
        };
        let Some(model) = written.literal().filter(is_id) else { continue };
        if tiers.tier_of(agent).is_none() && misplaced_tier(agent).is_none() {
            let message = format!(
                "{} is pinned to {} and has no tier, so it will not follow a change of provider",
                code(agent.name()),
                code(model)
            );
            let tier = Tier::of_model(model);
            let key = tier.map_or(KEY.to_owned(), |tier| format!("{KEY}: {}", tier.name));
            let finding = report.add(written.place(), message);
            if let Some(host) = agent.strict_host(tiers.project.tree()) {
                finding.help(format!(
                    "give it a tier in the tier map: {host} loads this file too, and would drop it for a `{KEY}`"
                ));
                continue;
            }
            finding
                .help(format!(
                    "add {}, and keep `model` for Claude Code, which ignores tiers",
                    code(key)
                ))
                .fix(tier.and_then(|tier| add_tier(tiers, agent, tier)));
        }
    }
}

/// `None` if the tier would lead to no model, or to one of another family.
fn add_tier(tiers: &Tiers<'_>, agent: Spec<'_, AgentFile>, tier: Tier) -> Option<Fix> {
    let resolution = tiers.resolve(tier.name, None);
    let is_faithful = resolution.model != Err(Unresolved::UnmappedTier)
        && resolution.like.is_none_or(|it| it == tier);
    is_faithful.then(|| super::add_after(agent, "model", &format!("{KEY}: {}", tier.name)))?
}
