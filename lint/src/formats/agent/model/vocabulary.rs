//! The models, tools and agents that Claude Code knows, from `vocabulary.toml`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct Vocabulary {
    /// The Claude Code release that the lists were checked against.
    pub version: String,
    pub model_aliases: Vec<String>,
    pub skill_model_aliases: Vec<String>,
    pub model_families: Vec<String>,
    pub tools: Vec<String>,
    former_tools: Vec<String>,
    tool_aliases: BTreeMap<String, String>,
    pub main_thread_tools: Vec<String>,
    pub reserved_skills: Vec<String>,
    pub built_in_agents: Vec<String>,
}

pub static CLAUDE_CODE: LazyLock<Vocabulary> = LazyLock::new(|| {
    toml::from_str(include_str!("vocabulary.toml")).expect("the vocabulary is valid")
});

impl Vocabulary {
    /// Today's tools and the names they once had.
    pub fn known_tools(&self) -> impl Iterator<Item = &str> + Clone {
        self.tools.iter().chain(&self.former_tools).map(String::as_str)
    }

    /// Today's name of a tool that still answers to an older one; else `tool` itself.
    pub fn current_name<'a>(&'a self, tool: &'a str) -> &'a str {
        self.tool_aliases.get(tool).map_or(tool, String::as_str)
    }

    /// Whether `tool` was a tool's name, and gives nothing today.
    pub fn is_retired(&self, tool: &str) -> bool {
        self.former_tools.iter().any(|it| it == self.current_name(tool))
    }

    /// The family that is a word of `model`, as `opus` is of `claude-opus-4-8` and `Opus4`.
    pub fn family_in(&self, model: &str) -> Option<&str> {
        let mut families = model.split(|c: char| !c.is_alphabetic()).filter_map(|word| {
            self.model_families.iter().find(|family| family.eq_ignore_ascii_case(word))
        });
        families.next().map(String::as_str)
    }
}

/// The agents that exist without a file.
pub fn built_in_agents() -> impl Iterator<Item = &'static str> + Clone {
    CLAUDE_CODE.built_in_agents.iter().map(String::as_str)
}
