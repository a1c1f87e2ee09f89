//! The JSON files that change how agents and skills are read. None is linted.

use serde_json::Value as Json;

use crate::files::path;

/// A plugin's `.claude-plugin/plugin.json`. Paths are relative to the plugin's folder.
#[derive(Default)]
pub(super) struct Manifest {
    pub name: Option<String>,
    pub agents: Vec<String>,
    pub commands: Vec<String>,
    pub skills: Vec<String>,
}

impl Manifest {
    pub const PATH: &str = ".claude-plugin/plugin.json";

    pub fn parse(text: &str) -> Self {
        let json: Json = serde_json::from_str(text).unwrap_or_default();
        let instead_of = |folder: &str| match &json[folder] {
            Json::Null => vec![folder.to_owned()],
            listed => paths(listed),
        };
        Self {
            name: json["name"].as_str().filter(|name| !name.is_empty()).map(str::to_owned),
            agents: instead_of("agents"),
            commands: instead_of("commands"),
            skills: paths(&json["skills"]).into_iter().chain(["skills".to_owned()]).collect(),
        }
    }
}

/// One path, a list of them, or a mapping from names to entries with a `source`.
fn paths(listed: &Json) -> Vec<String> {
    let written = match listed {
        Json::Array(items) => items.iter().collect(),
        Json::Object(named) => named.values().map(|entry| &entry["source"]).collect(),
        lone => vec![lone],
    };
    written.into_iter().filter_map(|it| path::resolve("", it.as_str()?)).collect()
}

pub(super) const MARKETPLACE: &str = ".claude-plugin/marketplace.json";

/// The folders of the plugins that a marketplace holds itself.
pub(super) struct Sources(pub Vec<String>);

impl Sources {
    pub fn parse(text: &str) -> Self {
        let json: Json = serde_json::from_str(text).unwrap_or_default();
        let plugins = json["plugins"].as_array().into_iter().flatten();
        Self(plugins.flat_map(|it| paths(&it["source"])).collect())
    }
}

/// A `.claude/settings.json`.
pub(super) struct ProjectSettings {
    /// Requests go to another API, which may take any model name.
    pub has_gateway: bool,
}

impl ProjectSettings {
    pub const PATH: &str = ".claude/settings.json";

    pub fn parse(text: &str) -> Self {
        let json: Json = serde_json::from_str(text).unwrap_or_default();
        let url = json["env"]["ANTHROPIC_BASE_URL"].as_str();
        Self { has_gateway: url.is_some_and(|url| !url.is_empty()) }
    }
}
