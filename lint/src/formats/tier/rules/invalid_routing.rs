use crate::engine::prelude::*;
use crate::formats::agent::model::tiers::{EMBEDDING, Tier, is_template};
use crate::formats::agent::model::{ModelDoubt, doubt_about_claude_id};
use crate::formats::tier::index::Tiers;
use crate::formats::tier::model::{DEFAULT_PROVIDER, MODEL_PROVIDER, Route, Typo};
use crate::span::Spanned;

pub static RULE: Rule = Rule {
    id: "model/invalid-routing",
    severity: Some(Severity::Warning),
    fixes: Fixes::Unsafe,
    summary: "The routing has a misspelled key, chooses no provider, or gives a tier a model that cannot work.",
    why: "A misspelled `providers`, `default_provider`, `model_provider` or tier is not read. With \
          no provider, no tier has a model. Anthropic's API knows no id such as `opus-4.7`, and an \
          embedding model cannot hold a conversation. The fix writes the key or id that was meant.",
    silent: "The right key is there too. No tier is in use, so no provider is needed. The id is \
          merely new, is listed in `[agent] models`, or belongs to another provider than \
          `anthropic` or to one with an address of its own.",
    bad: "\
-- config/model-routing.yaml --
default_provider: anthropic
providers:
  anthropic:
    cheap-fast: haiku-4.5
",
    good: "\
-- config/model-routing.yaml --
default_provider: anthropic
providers:
  anthropic:
    cheap-fast: claude-haiku-4-5
",
};

pub fn check(tiers: &Tiers<'_>, report: &mut Report<'_>) {
    if !tiers.runs() {
        return;
    }
    let setting = tiers.misspelled_provider_key();
    if let Some((file, key)) = setting {
        let edit = Edit::replace(key, MODEL_PROVIDER);
        misspelled(file, Spanned::new(&file.text()[key], key), MODEL_PROVIDER, Some(edit), report);
    }
    let Some((routing_file, routing)) = tiers.routing() else { return };
    let Some(file) = routing_file.file else { return };
    let of_tiers = routing.providers.values().flat_map(|it| &it.typos);
    for Typo { key, meant } in
        routing.typos.iter().chain(of_tiers.filter(|it| !super::is_own_tier(tiers, it)))
    {
        let written = Spanned::new(key.as_str().unwrap_or_default(), key.span);
        misspelled(file, written, meant, edit::set_string(key, meant), report);
    }

    let is_chosen = tiers.provider_settings().next().is_some();
    let is_attempted = setting.is_some() || routing.has_typo_for(DEFAULT_PROVIDER);
    if !is_chosen && !is_attempted && !tiers.tiers_in_use().is_empty() {
        report
            .add(file.first_line(), "no provider is chosen, so no tier has a model")
            .subject(DEFAULT_PROVIDER)
            .help("set `default_provider` here, or `model_provider` in substrate.config.md");
    }

    // An alias repeats a route, which is still written once.
    let mut seen = rustc_hash::FxHashSet::default();
    for (name, provider) in &routing.providers {
        let is_anthropic = near::same_but_for_case(name, "anthropic") && !provider.has_address;
        for (tier, route) in provider.routes.iter().filter(|(it, _)| Tier::named(it).is_some()) {
            let Some((message, id)) = fault(file, tier, route, is_anthropic) else { continue };
            if !seen.insert(route.value.span) {
                continue;
            }
            let finding = report.add(file.at(route.value.span), message);
            match id {
                Some(id) => {
                    let edit = edit::set_string(&route.value, &id);
                    finding.help(did_you_mean(&id)).fix(Fix::writing(&id, file, edit))
                }
                None => finding.help(format!("write the id of a model that suits {}", code(tier))),
            };
        }
    }
}

fn misspelled(
    file: &Document,
    key: Spanned<&str>,
    meant: &str,
    edit: Option<Edit>,
    report: &mut Report<'_>,
) {
    let message = format!("{} is not read, so {} is not set", code(key.value), code(meant));
    let fix = Fix::new(format!("Rename the key to {}", code(meant)), file, edit);
    report.add(file.at(key.span), message).help(did_you_mean(meant)).fix(fix);
}

/// Why the route's model cannot work, and the id that was meant.
fn fault(
    file: &Document,
    tier: &str,
    route: &Route,
    is_anthropic: bool,
) -> Option<(String, Option<String>)> {
    let model = route.model.as_deref().filter(|it| !is_template(it))?;
    let (written, tier_name) = (code(model), code(tier));
    if tier != EMBEDDING && model.to_lowercase().contains("embed") {
        return Some((
            format!("{written} makes embeddings, so no {tier_name} agent can run on it"),
            None,
        ));
    }
    if !is_anthropic || tier == EMBEDDING {
        return None;
    }
    let id = match doubt_about_claude_id(file.text(), &route.value, &file.settings)? {
        ModelDoubt::NotAnId { id } => id,
        ModelDoubt::NearAlias(alias) => Some(alias),
        ModelDoubt::TierName => None,
        ModelDoubt::Unknown => return None,
    };
    Some((format!("{written} is not a Claude model id, so every {tier_name} request fails"), id))
}
