//! `spec-lint.toml`.

mod file;
mod levels;
mod mistake;
mod overrides;
mod packs;

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;
use serde::de::IgnoredAny;
use toml::Spanned;

pub use file::{BadConfig, Read, read_near};
pub(crate) use levels::Levels;
pub use levels::{Level, Selection};

pub use crate::schema::CONFIG as SCHEMA;
pub use crate::settings::Mistake;

use crate::engine::Severity;
use crate::files::CONFIG_FILE;
use crate::formats::declared::pack::Packs;
use crate::prose::code;
use crate::rules::{Catalog, Selector};
use crate::settings::{
    AdapterSettings, AgentSettings, Globs, ModelSettings, PersonaSettings, Settings, TaskSettings,
};
use overrides::Overrides;
use packs::Declaring;

#[derive(Clone, Debug, Default)]
pub struct Config {
    pub exclude: Globs,
    pub fail_on: Option<FailOn>,
    pub baseline: Option<PathBuf>,
    pub settings: Arc<Settings>,
    rules: RuleLevels,
    overrides: Overrides,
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
    // These are read with their spans, by `packs`.
    packs: Option<IgnoredAny>,
    kind: Option<IgnoredAny>,
    item: Option<IgnoredAny>,
    link: Option<IgnoredAny>,
    check: Option<IgnoredAny>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenOverride {
    files: Globs,
    rules: BTreeMap<Spanned<String>, Level>,
}

impl Config {
    /// Parses a configuration that names no other file.
    pub fn parse(text: &str) -> Result<Self, Mistake> {
        let read = &|_: &Path| Err(io::ErrorKind::NotFound.into());
        Self::from_file(Path::new(CONFIG_FILE), Ok(text.into()), read).map_err(|bad| bad.mistake)
    }

    fn read(file: &Declaring<'_>) -> Result<Self, Box<BadConfig>> {
        let text = file.source.text();
        let written: Written =
            toml::from_str(text).map_err(|error| file.bad(Mistake::explain(text, &error)))?;
        let Written { task, agent, model, persona, adapter, .. } = written;
        let mut settings =
            Arc::new(Settings { task, agent, model, persona, adapter, declared: None });
        let declarations = [written.packs, written.kind, written.item, written.link, written.check];
        if declarations.iter().any(Option::is_some) {
            settings = file.packs()?.into_settings(&settings);
        }
        let levels = |rules| rule_levels(rules, Catalog::of(&settings)).map_err(|it| file.bad(it));
        let overrides = written.overrides.into_iter().map(|it| Ok((it.files, levels(it.rules)?)));
        Ok(Self {
            exclude: written.exclude,
            fail_on: written.fail_on,
            baseline: written.baseline.map(|it| file.file.with_file_name("").join(it)),
            rules: levels(written.rules)?,
            overrides: Overrides::new(overrides.collect::<Result<_, Box<BadConfig>>>()?),
            settings,
        })
    }

    /// The settings, less the packs that `[rules]` turns off and nothing turns on again.
    pub(crate) fn settings_for(&self, selection: &Selection) -> Arc<Settings> {
        let levels = self.rules.iter().chain(self.overrides.levels.iter().flatten());
        let turned_on = levels.filter(|(_, level)| *level != Level::Off).map(|(it, _)| it);
        let wanted: Vec<&str> = turned_on.chain(&selection.select).map(Selector::group).collect();
        let mut packs = Packs::of(&self.settings).clone();
        for (selector, level) in &self.rules {
            if *level == Level::Off && selector.is_group() && !wanted.contains(&selector.name()) {
                packs.off.push(selector.name().to_owned());
            }
        }
        packs.into_settings(&self.settings)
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
