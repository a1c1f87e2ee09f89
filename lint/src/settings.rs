//! The tables of `spec-lint.toml` that tell a format about the project.
//! `schemas/spec-lint.json` describes each key.

use globset::{Glob, GlobBuilder, GlobSet};
use serde::Deserialize;

use crate::files::path;
use crate::prose::code;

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

/// Patterns from the project root. As in `.gitignore`, one without a `/` matches at any depth,
/// and one that matches a folder matches all that is in it.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(try_from = "Vec<String>")]
pub struct Globs(GlobSet);

impl Globs {
    pub fn matches(&self, path: &str) -> bool {
        !self.0.is_empty() && path::prefixes(path).any(|prefix| self.0.is_match(prefix))
    }
}

impl TryFrom<Vec<String>> for Globs {
    type Error = Box<dyn std::error::Error>;

    fn try_from(patterns: Vec<String>) -> Result<Self, Self::Error> {
        if patterns.iter().any(String::is_empty) {
            return Err("a pattern is empty".into());
        } else if let Some(negated) = patterns.iter().find(|it| it.starts_with('!')) {
            return Err(
                format!("{} cannot take files back: `!` is not supported", code(negated)).into()
            );
        }
        let globs = patterns.iter().map(|pattern| {
            let pattern = pattern.trim_end_matches('/');
            let depth = if pattern.contains('/') { "" } else { "**/" };
            let pattern =
                format!("{depth}{}", pattern.trim_start_matches("./").trim_start_matches('/'));
            GlobBuilder::new(&pattern).literal_separator(true).build()
        });
        Ok(Self(GlobSet::new(globs.collect::<Result<Vec<Glob>, _>>()?)?))
    }
}
