//! The tables of `spec-lint.toml` that tell a format about the project.
//! `schemas/spec-lint.json` describes each key.

use serde::Deserialize;

use super::Globs;

#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub task: TaskSettings,
    pub agent: AgentSettings,
    pub model: ModelSettings,
    pub persona: PersonaSettings,
    pub adapter: AdapterSettings,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TaskSettings {
    pub dialect: Option<TaskDialect>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TaskDialect {
    Wbs,
    Listed,
    Chained,
    Plain,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct AgentSettings {
    pub models: Vec<String>,
    pub tools: Vec<String>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ModelSettings {
    pub enabled: Option<bool>,
    pub tiers: Vec<String>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PersonaSettings {
    pub enabled: Option<bool>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct AdapterSettings {
    pub dialect: Option<AdapterDialect>,
    pub include: Globs,
    pub critics: Vec<String>,
    pub not_critics: Vec<String>,
    pub known_slugs: Vec<String>,
    pub max_lines: Option<std::num::NonZeroUsize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum AdapterDialect {
    Squadrules,
    Kairos,
}
