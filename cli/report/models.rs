//! `spec-lint report models`: the model that each agent and skill resolves to, and why.

use std::collections::BTreeSet;

use itertools::Itertools;
use serde::Serialize;
use serde_json::json;
use spec_lint_core::config::Selection;
use spec_lint_core::engine::Spec;
use spec_lint_core::formats::agent::index::Agents;
use spec_lint_core::formats::agent::model::AgentFile;
use spec_lint_core::formats::tier::index::{Choice, Level, Tiers, Unresolved, Written};
use spec_lint_core::prose::{self, code};

use super::{Scope, VERSION, write_table};
use crate::failure::Failure;
use crate::output::{TextOrJson, write_json};
use crate::projects::{Opener, Project};
use crate::terminal::Terminal;
use crate::text::one_line;

const HEADER: [&str; 7] = ["FILE", "KIND", "NAME", "TIER", "PROVIDER", "MODEL", "DECIDED BY"];

#[derive(Serialize)]
struct Row {
    path: String,
    kind: &'static str,
    name: String,
    tier: Option<String>,
    tier_from: Option<Origin>,
    provider: Option<String>,
    provider_from: Option<Origin>,
    /// What the tier resolves to.
    model: Option<String>,
    /// Why there is no `model`.
    unresolved: Option<Unresolved>,
    /// The `model` key.
    claude_code_model: Option<String>,
}

#[derive(Serialize)]
struct Origin {
    source: Level,
    level: Option<u8>,
    path: Option<String>,
}

pub fn run(scope: &Scope, provider: Option<&str>, terminal: Terminal) -> Result<(), Failure> {
    let projects =
        Opener::new(scope.config.as_deref(), Selection::default())?.open(&scope.paths)?;
    let (mut rows, mut providers) = (Vec::new(), BTreeSet::new());
    for project in &projects {
        let view = project.workspace.project();
        let tiers = Tiers::new(&view);
        providers
            .extend(tiers.routing().into_iter().flat_map(|(_, it)| it.providers.keys().cloned()));
        let listed = Agents::new(&view)
            .items
            .into_iter()
            .filter(|it| it.origin.reads_tiers() && project.workspace.reports_on(&it.file.path));
        let listed =
            listed.sorted_by_key(|it| it.file.path != it.file.real).unique_by(|it| &it.file.real);
        rows.extend(listed.map(|spec| Row::new(project, &tiers, spec, provider)));
    }
    if let Some(name) = provider.filter(|name| !providers.contains(*name)) {
        let help = match providers.is_empty() {
            true => "providers are defined in config/model-routing.yaml, which is missing, \
                     broken or not bassclef's"
                .to_owned(),
            false => format!("use {}", prose::one_of(&providers)),
        };
        return Err(Failure::new(format!("there is no provider {}", code(name))).help(help));
    }
    rows.sort_by(|a, b| a.path.cmp(&b.path));
    terminal.print(|out| match scope.format {
        TextOrJson::Text => write_table(
            HEADER.map(str::to_owned).into(),
            rows.iter().map(|it| it.cells().into()).collect(),
            out,
        ),
        TextOrJson::Json => write_json(&json!({"version": VERSION, "models": rows}), out),
    })?;
    terminal.say(rows.is_empty().then(|| "No agents, skills or commands were found.".to_owned()));
    let reminder =
        "At run time, CLAUDE_MODEL_OVERRIDE (level 1) and --model (level 2) outrank every tier.";
    terminal.say(rows.iter().any(|row| row.tier.is_some()).then(|| reminder.to_owned()));
    Ok(())
}

impl Row {
    fn new(
        project: &Project,
        tiers: &Tiers<'_>,
        spec: Spec<'_, AgentFile>,
        provider: Option<&str>,
    ) -> Self {
        let resolution = tiers.resolve_for(spec, provider);
        let tier = tiers.tier_of(spec).and_then(|it| it.choice());
        let name = |choice: &Option<Choice<'_>>| choice.as_ref().map(|it| it.name.to_owned());
        let origin = |choice: &Option<Choice<'_>>| {
            let Choice { level, place, .. } = choice.as_ref()?;
            Some(Origin {
                source: *level,
                level: level.rank(),
                path: place.as_ref().map(|it| project.shown(&it.path)),
            })
        };
        Self {
            path: project.shown(&spec.file.path),
            kind: spec.kind.noun(),
            name: spec.name().to_owned(),
            tier: name(&tier),
            tier_from: origin(&tier),
            provider: name(&resolution.provider),
            provider_from: origin(&resolution.provider),
            model: resolution.model.ok().map(str::to_owned),
            unresolved: resolution.model.err(),
            claude_code_model: Written::in_frontmatter(spec, "model")
                .and_then(|it| it.text)
                .map(str::to_owned),
        }
    }

    fn cells(&self) -> [String; 7] {
        let (model, why) = match (self.unresolved, &self.claude_code_model) {
            (Some(Unresolved::NoTier), Some(_)) => {
                (&self.claude_code_model, "`model`, as there is no tier".to_owned())
            }
            (Some(Unresolved::NoTier), None) => {
                (&None, "the caller, as there is no tier or `model`".to_owned())
            }
            (unresolved, _) => {
                let sources = [&self.tier_from, &self.provider_from]
                    .into_iter()
                    .flatten()
                    .map(|it| it.source)
                    .join(", ");
                let parts = std::iter::once(sources).chain(unresolved.map(|it| it.to_string()));
                (&self.model, parts.filter(|it| !it.is_empty()).join("; "))
            }
        };
        let [tier, provider, model] =
            [&self.tier, &self.provider, model].map(|it| it.as_deref().unwrap_or("-"));
        [&self.path, self.kind, &self.name, tier, provider, model, &why].map(one_line)
    }
}
