//! The four tiers of the standard, and the Claude family that each stands for.

use crate::formats::agent::model::CLAUDE_CODE;

pub const KEY: &str = "model_tier";
pub const EMBEDDING: &str = "embedding";

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Tier {
    pub name: &'static str,
    /// Claude Code's alias for the model that Anthropic's provider block gives it.
    pub family: Option<&'static str>,
}

const TIERS: [Tier; 4] = [
    Tier { name: "cheap-fast", family: Some("haiku") },
    Tier { name: "balanced", family: Some("sonnet") },
    Tier { name: "capable", family: Some("opus") },
    Tier { name: EMBEDDING, family: None },
];

pub fn standard_tiers() -> impl Iterator<Item = &'static str> + Clone {
    TIERS.into_iter().map(|tier| tier.name)
}

impl Tier {
    pub fn named(name: &str) -> Option<Self> {
        TIERS.into_iter().find(|tier| tier.name == name)
    }

    /// The tier that the family of `model` stands for.
    pub fn of_model(model: &str) -> Option<Self> {
        let family = CLAUDE_CODE.family_in(model)?;
        TIERS.into_iter().find(|tier| tier.family == Some(family))
    }
}

/// Whether something else fills the value in before it is read.
pub fn is_template(value: &str) -> bool {
    value.contains("{{") || value.contains("${") || value.contains('<')
}
