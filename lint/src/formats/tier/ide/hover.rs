//! `tier → provider → model`, and why.

use itertools::Itertools;

use super::Target;
use crate::engine::{Document, Hover};
use crate::formats::agent::model::AgentFile;
use crate::formats::tier::index::{Choice, Holder, Tiers, Use, Written};
use crate::formats::tier::model::purpose;
use crate::prose::{self, markdown_code};

const OVERRIDES: &str =
    "At run time, `CLAUDE_MODEL_OVERRIDE` (level 1) and `--model` (level 2) outrank this.";

pub(super) fn about(tiers: &Tiers<'_>, file: &Document, target: &Target<'_>) -> Option<Hover> {
    let (span, paragraphs) = match *target {
        Target::Use(used) => (used.tier.span, about_use(tiers, file, &used)?),
        Target::Route { tier, key } => {
            let users =
                tiers.uses().filter(|it| it.tier.text == Some(tier)).map(|it| it.name).unique();
            let users = prose::series(users.map(markdown_code), "and");
            let users = if users.is_empty() {
                "Nothing uses it.".to_owned()
            } else {
                format!("Used by {users}.")
            };
            (key, vec![heading(tier), users])
        }
        Target::Provider(name, span) => (span, about_provider(tiers, name)?),
    };
    Some(Hover { span, markdown: paragraphs.join("\n\n") })
}

fn heading(tier: &str) -> String {
    format!(
        "Tier {}. {}",
        markdown_code(tier),
        purpose(tier).unwrap_or("One of this project's own.")
    )
}

fn about_use(tiers: &Tiers<'_>, file: &Document, used: &Use<'_>) -> Option<Vec<String>> {
    let tier = used.tier.literal().filter(|it| tiers.is_known(it))?;
    let resolution = tiers.resolve(tier, None);
    let steps = [Some(tier), resolution.provider.as_ref().map(|it| it.name), resolution.model.ok()];
    let mut chain = steps.into_iter().flatten().map(markdown_code).join(" → ");
    if let Err(why) = resolution.model {
        chain += &format!(" → no model, as {why}");
    }
    let reason = |what: &str, choice: Choice<'_>| {
        Some(format!("- {what}: {} in {}", choice.level, markdown_code(&choice.place?.path)))
    };
    let reasons = [
        used.choice().and_then(|it| reason("Tier", it)),
        resolution.provider.and_then(|it| reason("Provider", it)),
    ];
    let route = resolution.route.map(|it| format!("- Model: {}", markdown_code(&it.path)));
    let mut paragraphs = vec![
        heading(tier),
        chain,
        reasons.into_iter().chain([route]).flatten().join("\n"),
        OVERRIDES.to_owned(),
    ];

    if let Some(spec) = file.spec::<AgentFile>() {
        let mapped = tiers.map_entry_of(spec).and_then(|it| it.tier.text).filter(|it| *it != tier);
        paragraphs.extend(mapped.map(|it| {
            format!(
                "The tier map says {}. Which of the two wins is not documented.",
                markdown_code(it)
            )
        }));
        let model = Written::in_frontmatter(spec, "model").and_then(|it| it.text);
        let model = model.map_or("the session's model".to_owned(), markdown_code);
        paragraphs.push(format!("Claude Code by itself ignores the tier and uses {model}."));
    } else if used.holder == Holder::TierMap {
        let agent = tiers
            .agents()
            .find(|it| tiers.map_entry_of(*it).is_some_and(|it| it.name == used.name));
        let own = agent.and_then(|it| tiers.tier_of(it)?.tier.text).filter(|it| *it != tier);
        paragraphs.extend(
            own.map(|it| format!("The agent's own `model_tier` is {}.", markdown_code(it))),
        );
    }
    Some(paragraphs)
}

fn about_provider(tiers: &Tiers<'_>, name: &str) -> Option<Vec<String>> {
    tiers.routing()?.1.providers.get(name)?;
    let standing = match tiers.provider_settings().next() {
        Some((level, active)) if active.text == Some(name) => format!("active by {level}"),
        _ => "not active".to_owned(),
    };
    let routes = tiers.known_tiers().filter_map(|tier| {
        let model = tiers.resolve(tier, Some(name)).model.ok()?;
        Some(format!("- {} → {}", markdown_code(tier), markdown_code(model)))
    });
    Some(vec![
        format!("Provider {}, {standing}.", markdown_code(name)),
        routes.collect_vec().join("\n"),
    ])
}
