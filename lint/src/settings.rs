//! The tables of `spec-lint.toml` that tell a format about the project.
//! `schemas/spec-lint.json` describes each key.

use std::any::Any;
use std::sync::Arc;

use globset::{Glob, GlobBuilder, GlobSet};
use serde::Deserialize;

use crate::files::path;
use crate::near;
use crate::prose::code;
use crate::span::Span;

#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub task: TaskSettings,
    pub agent: AgentSettings,
    pub model: ModelSettings,
    pub persona: PersonaSettings,
    pub adapter: AdapterSettings,
    /// What the project declares, in a type that only the format which reads it knows.
    pub declared: Option<Arc<dyn Any + Send + Sync>>,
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
pub struct Globs {
    set: GlobSet,
    /// What each pattern has before its first wildcard, in whole names. It matches only within that.
    pub(crate) bases: Vec<String>,
}

impl Globs {
    pub fn matches(&self, path: &str) -> bool {
        !self.set.is_empty() && path::prefixes(path).any(|prefix| self.set.is_match(prefix))
    }
}

impl TryFrom<Vec<String>> for Globs {
    type Error = String;

    fn try_from(patterns: Vec<String>) -> Result<Self, String> {
        let globs: Vec<Glob> = patterns.iter().map(|it| glob(it)).collect::<Result<_, _>>()?;
        let base = |pattern: &str| match pattern.find(['*', '?', '[', '{', '\\']) {
            Some(wildcard) => path::parent(&pattern[..wildcard]).to_owned(),
            None => pattern.to_owned(),
        };
        let bases = globs.iter().map(|it| base(it.glob())).collect();
        Ok(Self { set: GlobSet::new(globs).map_err(|error| error.to_string())?, bases })
    }
}

/// One pattern of [`Globs`].
pub(crate) fn glob(pattern: &str) -> Result<Glob, String> {
    if pattern.is_empty() {
        return Err("a pattern is empty".into());
    } else if pattern.starts_with('!') {
        return Err(format!("{} cannot take files back: `!` is not supported", code(pattern)));
    }
    let pattern = pattern.trim_end_matches('/');
    let depth = if pattern.contains('/') { "" } else { "**/" };
    let pattern = format!("{depth}{}", pattern.trim_start_matches("./").trim_start_matches('/'));
    GlobBuilder::new(&pattern).literal_separator(true).build().map_err(|error| error.to_string())
}

/// What is wrong with a configuration file or a pack.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mistake {
    pub span: Span,
    pub message: String,
    pub help: Option<String>,
}

impl Mistake {
    pub fn new(span: Span, message: impl Into<String>) -> Self {
        Self { span, message: message.into(), help: None }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Names the one of `known` that is most like `word`.
    pub fn nearest<'k>(self, word: &str, known: impl IntoIterator<Item = &'k str>) -> Self {
        match near::nearest(word, known) {
            Some(name) => self.help(format!("the nearest valid name is {}", code(name))),
            None => self,
        }
    }
}
