//! Whether a `model` value can work.

use itertools::Itertools;

use super::{CLAUDE_CODE, SpecKind, is_placeholder};
use crate::formats::agent::model::tiers::Tier;
use crate::near;
use crate::settings::Settings;
use crate::syntax::Node;
use crate::text::runs;

const LONG_CONTEXT: &str = "[1m]";

#[derive(Debug, PartialEq)]
pub enum ModelDoubt {
    /// A display name, a family with a version, or an id with a dotted version.
    NotAnId {
        id: Option<String>,
    },
    NearAlias(String),
    TierName,
    /// It may be newer than the vocabulary, or another vendor's.
    Unknown,
}

impl SpecKind {
    pub(crate) fn model_aliases(self) -> impl Iterator<Item = &'static str> + Clone {
        let own = CLAUDE_CODE.skill_model_aliases.iter().filter(move |_| self != Self::Agent);
        CLAUDE_CODE.model_aliases.iter().chain(own).map(String::as_str)
    }
}

/// The same for an id that stands anywhere else than in an agent or skill.
pub fn doubt_about_claude_id(text: &str, value: &Node, settings: &Settings) -> Option<ModelDoubt> {
    doubt(text, value, SpecKind::Agent, settings, false)
}

pub(crate) fn doubt(
    text: &str,
    value: &Node,
    kind: SpecKind,
    settings: &Settings,
    has_gateway: bool,
) -> Option<ModelDoubt> {
    let written = value.as_text().unwrap_or(&text[value.span]).trim();
    if value.is_null() || written.is_empty() || is_placeholder(written) {
        return None;
    }
    let lower = written.to_lowercase();
    let model = lower.strip_suffix(LONG_CONTEXT).unwrap_or(&lower);
    let suffix = &lower[model.len()..];
    let is_configured = |known: &String| known == written || known.eq_ignore_ascii_case(model);
    if kind.model_aliases().any(|alias| alias == model)
        || settings.agent.models.iter().any(is_configured)
    {
        return None;
    }
    let is_checked = !has_gateway && value.as_text().is_some();
    let is_id = written.starts_with("claude-")
        || model.contains(['/', ':'])
        || model.contains("anthropic.");
    let mistake = is_checked.then(|| mistake(model, suffix, kind)).flatten();
    mistake.or((!is_id).then_some(ModelDoubt::Unknown))
}

/// `model` is in lower case.
fn mistake(model: &str, suffix: &str, kind: SpecKind) -> Option<ModelDoubt> {
    let is_dotted =
        model.as_bytes().windows(3).any(|it| matches!(it, [b'0'..=b'9', b'.', b'0'..=b'9']));
    let id = id_of(model);
    let is_bare_family =
        id.is_some() && CLAUDE_CODE.model_families.iter().any(|it| model.starts_with(it));
    let is_spaced = model.contains(char::is_whitespace);
    let is_dotted_id = model.starts_with("claude-") && is_dotted;
    if is_bare_family || is_spaced || is_dotted_id {
        let id = id.or_else(|| (!is_spaced).then(|| model.replace('.', "-")));
        return Some(ModelDoubt::NotAnId { id: id.map(|id| id + suffix) });
    }
    if Tier::named(model).is_some() {
        return Some(ModelDoubt::TierName);
    }
    let unquoted = model.trim_matches(['“', '”', '‘', '’', '`']);
    let quoted = kind.model_aliases().find(|alias| *alias == unquoted);
    let alias = quoted.or_else(|| near::only_within(1, model, kind.model_aliases()))?;
    Some(ModelDoubt::NearAlias(format!("{alias}{suffix}")))
}

/// The id for a name that holds a family and a version, and nothing else but `claude`.
fn id_of(name: &str) -> Option<String> {
    let parts = |is_part: fn(char) -> bool| runs(name, is_part);
    let family = parts(char::is_alphabetic).filter(|word| *word != "claude").exactly_one().ok()?;
    let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || " .-_".contains(c));
    let family = CLAUDE_CODE.family_in(family).filter(|_| is_plain)?;
    // Ids had the version first until version 4, which alone is written with a zero.
    match &*parts(char::is_numeric).collect_vec() {
        [] => None,
        ["4"] => Some(format!("claude-{family}-4-0")),
        version @ ["3", ..] if version.len() <= 2 => {
            Some(format!("claude-{}-{family}", version.join("-")))
        }
        ["3", minor, date] => Some(format!("claude-3-{minor}-{family}-{date}")),
        version => Some(format!("claude-{family}-{}", version.join("-"))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::yaml;

    fn judged(model: &str) -> Option<ModelDoubt> {
        doubt(model, &yaml::parse(model, 0).unwrap(), SpecKind::Agent, &Settings::default(), false)
    }

    #[test]
    fn a_name_that_is_no_id_leads_to_the_id() {
        for (name, id) in [
            ("opus-4.8", Some("claude-opus-4-8")),
            ("claude-opus-4.8", Some("claude-opus-4-8")),
            ("Claude Opus 4.8", Some("claude-opus-4-8")),
            ("opus4.8[1m]", Some("claude-opus-4-8[1m]")),
            ("Sonnet 4", Some("claude-sonnet-4-0")),
            ("claude-3.5-haiku-20241022", Some("claude-3-5-haiku-20241022")),
            ("claude-haiku-4.5-latest", Some("claude-haiku-4-5-latest")),
            ("Claude Sonnet 4.5 (copilot)", None),
            ("GPT 5", None),
        ] {
            assert_eq!(
                judged(name),
                Some(ModelDoubt::NotAnId { id: id.map(Into::into) }),
                "{name}"
            );
        }
    }

    #[test]
    fn aliases_ids_and_placeholders_pass() {
        for model in [
            "Opus[1M]",
            "claude-sonnet-9-1",
            "anthropic/claude-opus-4.8",
            "us.anthropic.claude-opus-4-8-v1:0",
            "$MODEL",
            "{{ model }}",
        ] {
            assert_eq!(judged(model), None, "{model}");
        }
        for model in ["gpt-5.1", "default", "sonnet-latest"] {
            assert_eq!(judged(model), Some(ModelDoubt::Unknown), "{model}");
        }
    }
}
