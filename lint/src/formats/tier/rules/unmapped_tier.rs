use crate::engine::prelude::*;
use crate::formats::tier::index::{Tiers, Unresolved};

pub static RULE: Rule = Rule {
    id: "model/unmapped-tier",
    severity: Some(Severity::Warning),
    fixes: Fixes::None,
    summary: "The active provider has no model for a tier that is in use.",
    why: "The agent or skill has no model to run on until the provider or the tier changes.",
    silent: "There is no routing file; the provider is unset or unknown, or its block has an \
          unfamiliar shape; or only unused tiers or inactive providers are incomplete.",
    bad: "\
-- .claude/agents/scout.md --
---
name: scout
description: Finds new trails.
model_tier: capable
---
-- config/model-routing.yaml --
default_provider: anthropic
providers:
  anthropic:
    cheap-fast: claude-haiku-4-5
",
    good: "\
-- config/model-routing.yaml --
default_provider: anthropic
providers:
  anthropic:
    cheap-fast: claude-haiku-4-5
    capable: claude-opus-4-7
",
};

pub fn check(tiers: &Tiers<'_>, report: &mut Report<'_>) {
    let Some((routing_file, routing)) = tiers.routing() else { return };
    for used in tiers.uses().filter(|it| !it.cannot_converse()) {
        let Some(tier) = used.tier.literal() else { continue };
        let resolution = tiers.resolve(tier, None);
        let (Err(Unresolved::UnmappedTier), Some(provider)) =
            (resolution.model, resolution.provider)
        else {
            continue;
        };
        // `model/invalid-routing` names the misspelled key.
        let typos = &routing.providers[provider.name].typos;
        if typos.iter().any(|it| it.meant == tier && !super::is_own_tier(tiers, it)) {
            continue;
        }
        let (name, tier) = (code(provider.name), code(tier));
        let message = format!(
            "the provider {name} has no {tier} model, so none can be chosen for {}",
            code(used.name)
        );
        let finding = report
            .add(used.tier.place(), message)
            .help(format!(
                "map {tier} under {name} in {}, or use a tier that it maps",
                routing_file.path
            ))
            .related(routing_file.at(routing.providers[provider.name].key), "the provider's tiers");
        if let Some(place) = provider.place {
            finding.related(place, "the provider is chosen here");
        }
    }
}
