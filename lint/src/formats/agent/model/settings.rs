//! A `settings.json`, with its spans. It is here because it changes how agents are read.

use crate::engine::Project;
use crate::files::path;
use crate::syntax::{Fault, Node, Text, json};

pub struct ProjectSettings {
    /// Null if there is a fault.
    pub root: Node,
    pub fault: Option<Fault>,
}

impl ProjectSettings {
    /// The shared and the local one.
    pub const FILES: [&str; 2] = ["settings.json", "settings.local.json"];

    pub fn parse(text: &str) -> Self {
        let parsed = json::parse(text, 0);
        Self { fault: parsed.as_ref().err().cloned(), root: parsed.unwrap_or(Node::null(0)) }
    }

    pub fn env(&self, name: &str) -> Option<&str> {
        self.root.get("env")?.get(name)?.as_text()
    }

    /// Whether requests go to another API, which may take any model name.
    pub fn has_gateway(&self) -> bool {
        self.env("ANTHROPIC_BASE_URL").is_some_and(|url| !url.is_empty())
    }

    /// The agent that runs the conversation itself.
    pub fn main_agent(&self) -> Option<&str> {
        self.root.get("agent")?.as_str()
    }
}

/// The `permissions.allow` of the settings in the folder `claude`.
pub fn allow_rules(project: &Project<'_>, claude: &str) -> Vec<String> {
    let mut rules = Vec::new();
    for file in ProjectSettings::FILES.map(|it| path::join(claude, it)) {
        let Some(settings) = project.derive(&file, ProjectSettings::parse) else { continue };
        let allowed = settings.root.get("permissions").and_then(|it| it.get("allow"));
        rules.extend(Text::all(allowed).map(|it| it.to_string()));
    }
    rules
}
