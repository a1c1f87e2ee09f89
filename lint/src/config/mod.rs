//! `spec-lint.toml`.

mod file;
mod levels;
mod mistake;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use serde::Deserialize;
use toml::Spanned;

pub use file::BadConfig;
pub(crate) use levels::Levels;
pub use levels::{Level, Selection};
pub use mistake::Mistake;

use crate::engine::Severity;
use crate::prose::code;
use crate::rules::{Catalog, Selector};
use crate::schema::Schema;
use crate::settings::{
    AdapterSettings, AgentSettings, Globs, ModelSettings, PersonaSettings, Settings, TaskSettings,
};

pub static SCHEMA: Schema = Schema::embedded(include_str!("../../../schemas/spec-lint.json"));

#[derive(Clone, Debug, Default)]
pub struct Config {
    pub exclude: Globs,
    pub fail_on: Option<FailOn>,
    pub baseline: Option<PathBuf>,
    pub settings: Arc<Settings>,
    rules: RuleLevels,
    overrides: Vec<(Globs, RuleLevels)>,
}

/// Groups come first, so that an id overrules its group.
type RuleLevels = Vec<(Selector, Level)>;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FailOn {
    #[default]
    Error,
    Warning,
    Info,
    Never,
}

impl FailOn {
    pub fn is_failed_by(self, severity: Severity) -> bool {
        match self {
            Self::Error => severity >= Severity::Error,
            Self::Warning => severity >= Severity::Warning,
            Self::Info => true,
            Self::Never => false,
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct Written {
    exclude: Globs,
    fail_on: Option<FailOn>,
    baseline: Option<PathBuf>,
    rules: BTreeMap<Spanned<String>, Level>,
    overrides: Vec<WrittenOverride>,
    task: TaskSettings,
    agent: AgentSettings,
    model: ModelSettings,
    persona: PersonaSettings,
    adapter: AdapterSettings,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenOverride {
    files: Globs,
    rules: BTreeMap<Spanned<String>, Level>,
}

impl Config {
    /// Parses the text of a [`crate::files::Source`].
    pub fn parse(text: &str) -> Result<Self, Mistake> {
        let written: Written =
            toml::from_str(text).map_err(|error| Mistake::explain(text, &error))?;
        let Written { task, agent, model, persona, adapter, .. } = written;
        let settings = Settings { task, agent, model, persona, adapter };
        let catalog = Catalog::of(&settings);
        let overrides =
            written.overrides.into_iter().map(|it| Ok((it.files, rule_levels(it.rules, catalog)?)));
        Ok(Self {
            exclude: written.exclude,
            fail_on: written.fail_on,
            baseline: written.baseline,
            rules: rule_levels(written.rules, catalog)?,
            overrides: overrides.collect::<Result<_, Mistake>>()?,
            settings: Arc::new(settings),
        })
    }
}

fn rule_levels(
    written: BTreeMap<Spanned<String>, Level>,
    catalog: Catalog<'_>,
) -> Result<RuleLevels, Mistake> {
    let parsed = written.into_iter().map(|(name, level)| match catalog.selector(name.get_ref()) {
        Ok(selector) => Ok((selector, level)),
        Err(unknown) => Err(Mistake {
            span: name.span().into(),
            message: format!("{} is not a rule or group", code(name.get_ref())),
            help: Some(unknown.hint()),
        }),
    });
    let mut levels = parsed.collect::<Result<RuleLevels, Mistake>>()?;
    levels.sort_by_key(|(selector, _)| !selector.is_group());
    Ok(levels)
}
