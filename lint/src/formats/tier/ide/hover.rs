//! `tier → provider → model`, and why.

use crate::engine::ide_prelude::*;
use crate::formats::agent::model::AgentFile;
use crate::formats::tier::index::{Choice, Level, Tiers, Use, Written};
use crate::formats::tier::model::{RoutingFile, SCHEMA, TierFile, purpose};
use crate::prose::markdown_code;

const OVERRIDES: &str =
    "At run time, `CLAUDE_MODEL_OVERRIDE` (level 1) and `--model` (level 2) outrank this.";

pub(super) fn at(tiers: &Tiers<'_>, file: &Document, offset: usize) -> Option<Hover> {
    let hover =
        |span, paragraphs: Vec<String>| Some(Hover { span, markdown: paragraphs.join("\n\n") });
    if let Some(used) = tiers.uses_in(file).find(|it| it.tier.node.span.touches(offset)) {
        return hover(used.tier.span, about_use(tiers, file, &used)?);
    }
    let mut settings = tiers.provider_settings().map(|(_, it)| it);
    if let Some(it) = settings.find(|it| *it.path == *file.path && it.span.touches(offset))
        && let Some(name) = it.text
    {
        return hover(it.span, about_provider(tiers, name)?);
    }
    let TierFile::Routing(RoutingFile::Read(routing)) = file.spec::<TierFile>()?.model else {
        return None;
    };
    if tiers.assists()
        && let Some((name, block)) =
            routing.providers.iter().find(|(_, it)| it.span.touches(offset))
    {
        for (tier, route) in &block.routes {
            if route.key.touches(offset) && tiers.is_known(tier) {
                return hover(route.key, vec![heading(tier), users(tiers, tier)]);
            }
        }
        if block.key.touches(offset) {
            return hover(block.key, about_provider(tiers, name)?);
        }
    }
    tiers.routing().filter(|(it, _)| *it.path == *file.path)?;
    Cursor::in_yaml(file.text(), offset)?.schema_hover(SCHEMA.root())
}

fn users(tiers: &Tiers<'_>, tier: &str) -> String {
    let users = tiers.uses().filter(|it| it.tier.text == Some(tier)).map(|it| it.name).unique();
    let users = prose::series(users.map(markdown_code), "and");
    if users.is_empty() { "Nothing uses it.".to_owned() } else { format!("Used by {users}.") }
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
    } else if used.level == Level::TierMap {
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
