use super::Candidates;
use crate::engine::prelude::*;
use crate::formats::agent::model::tiers::Tier;
use crate::formats::tier::index::{Mode, Tiers, Use};

pub static RULE: Rule = Rule {
    id: "model/unknown-tier",
    severity: Some(Severity::Error),
    fixes: Fixes::Mixed,
    summary: "A `model_tier` is not `cheap-fast`, `balanced`, `capable`, `embedding` or a tier of \
          the project.",
    why: "No provider maps it, so no model can be chosen. Where nothing shows that the project \
          uses bassclef, it is a warning, and only for a near miss unless `[model] tiers` is set. \
          The fix writes the tier that was meant, and is \
          safe if only case or separators differ and the project is known to use bassclef.",
    silent: "The name is in `[model] tiers` or mapped in the routing file; the value is a \
          template; or the routing file is some other tool's.",
    bad: "\
-- .claude/agents/scout.md --
---
name: scout
description: Finds new trails.
model_tier: capabel
---
",
    good: "\
-- .claude/agents/scout.md --
---
name: scout
description: Finds new trails.
model_tier: capable
---
",
};

pub fn check(tiers: &Tiers<'_>, report: &mut Report<'_>) {
    let known = Candidates::new(tiers.known_tiers());
    for used in tiers.uses().filter(|it| !it.tier.is_template) {
        let name = used.tier.text;
        if name.is_some_and(|name| tiers.is_known(name)) {
            continue;
        }
        if tiers.has_open_vocabulary() && !name.is_some_and(|it| tiers.is_near_known(it)) {
            continue;
        }
        let cause = match name {
            Some(name) => format!("{} is not a model tier", code(name)),
            None if used.tier.node.is_list() || used.tier.node.is_map() => {
                format!("the model tier is {}, not a name", used.tier.node.describe())
            }
            None => "the model tier is empty".to_owned(),
        };
        let mut meant = name.and_then(|name| meant(&known, &used, name));
        let mut help = match (meant, name) {
            (Some((tier, _)), _) => did_you_mean(tier),
            (None, name) => {
                let allowed = known.names().filter(|it| used.allows(it));
                let aside = name.filter(|it| DISTRIBUTION_TIERS.contains(it));
                let aside = aside.map(|it| {
                    format!("{} belongs to `tier`, which says who receives the file; ", code(it))
                });
                format!("{}use {}", aside.unwrap_or_default(), prose::one_of(allowed))
            }
        };
        let message = format!("{cause}, so no model can be chosen for {}", code(used.name));
        let finding = report.add(used.tier.place(), message);
        if tiers.mode == Mode::Unsignalled {
            help += if meant.is_some() { " If" } else { "; if" };
            help +=
                " the project has tiers of its own, list them as `[model] tiers` in spec-lint.toml";
            finding.severity(Severity::Warning);
            meant = meant.map(|(tier, _)| (tier, Safety::Unsafe));
        }
        finding
            .help(help)
            .fix(meant.and_then(|(tier, safety)| super::respell(safety, &used.tier, tier)));
    }
}

/// The values of bassclef's other key, `tier`.
const DISTRIBUTION_TIERS: [&str; 3] = ["lite", "standard", "upstream"];

fn meant<'a>(known: &Candidates<'a>, used: &Use<'_>, name: &str) -> Option<(&'a str, Safety)> {
    let by_meaning = || match &*name.to_lowercase() {
        "cheap" | "fast" => Some("cheap-fast"),
        model => Tier::of_model(model).map(|tier| tier.name),
    };
    let by_spelling = known.meant_by(name);
    by_spelling
        .or_else(|| Some((by_meaning()?, Safety::Unsafe)))
        .filter(|(tier, _)| used.allows(tier))
}
