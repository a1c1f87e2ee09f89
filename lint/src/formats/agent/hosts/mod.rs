//! The programs that load agents and skills. Each is one data file, parsed when first needed.

mod loader;
#[cfg(test)]
mod tests;
mod translation;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

pub use loader::{Cost, Effect, Loader, Owner, Reader, ToolStyle};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SpecKind {
    Agent,
    Skill,
    /// A Copilot prompt too.
    Command,
    /// Instructions that apply to some files, or always.
    Rule,
}

impl SpecKind {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Agent => "agent",
            Self::Skill => "skill",
            Self::Command => "command",
            Self::Rule => "rule",
        }
    }
}

/// The host in the TOML file of this name, which `build.rs` has turned into JSON.
macro_rules! host {
    ($name:literal) => {
        LazyLock::new(|| parse(include_str!(concat!(env!("OUT_DIR"), "/", $name, ".json"))))
    };
}

pub static CLAUDE_CODE: LazyLock<Host> = host!("claude");
pub(super) static COPILOT: LazyLock<Host> = host!("copilot");
static GEMINI: LazyLock<Host> = host!("gemini");
static OPENCODE: LazyLock<Host> = host!("opencode");
static CODEX: LazyLock<Host> = host!("codex");
static CURSOR: LazyLock<Host> = host!("cursor");

/// Each host, after what shows in a path that its file is needed. The first sign is its folder.
static HOSTS: [(&[Sign], &LazyLock<Host>); 6] = [
    (&[Sign::Folder(".claude")], &CLAUDE_CODE),
    (
        &[Sign::Folder(".github"), Sign::Suffix(".agent.md"), Sign::Suffix(".instructions.md")],
        &COPILOT,
    ),
    (&[Sign::Folder(".gemini"), Sign::Manifest("gemini-extension.json")], &GEMINI),
    (&[Sign::Folder(".opencode")], &OPENCODE),
    (&[Sign::Folder(".codex")], &CODEX),
    (&[Sign::Folder(".cursor")], &CURSOR),
];

enum Sign {
    Folder(&'static str),
    /// A file that makes its folder like the host's own.
    Manifest(&'static str),
    /// The end of a name that marks a file as the host's, wherever it lies.
    Suffix(&'static str),
}

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "kebab-case", deny_unknown_fields)]
pub struct Host {
    pub name: String,
    /// The release that the file was checked against. Empty if each client has its own, or if
    /// the host was not run.
    pub version: String,
    pub folder: String,
    pub clients: Vec<Client>,

    agent: Option<Box<Loader>>,
    plugin_agent: Option<Box<Loader>>,
    skill: Option<Box<Loader>>,
    command: Option<Box<Loader>>,
    rule: Option<Box<Loader>>,

    pub(crate) model_aliases: Vec<String>,
    pub(crate) skill_model_aliases: Vec<String>,
    pub(crate) model_families: Vec<String>,

    pub(crate) tools: Vec<String>,
    former_tools: Vec<String>,
    pub(crate) removed_tools: Vec<String>,
    pub(crate) tool_aliases: BTreeMap<String, String>,
    /// Any name that starts with one of these is a tool's.
    pub(crate) tool_prefixes: Vec<String>,
    pub(crate) main_thread_tools: Vec<String>,
    mcp_tool: Option<translation::McpTool>,
    /// Its own name for each of Claude Code's tools, through which all hosts translate.
    counterparts: BTreeMap<String, String>,

    pub(crate) reserved_skills: Vec<String>,
    built_in_agents: Vec<String>,
    built_in_agents_in_any_case: bool,
    /// Its own name for a built-in agent of Claude Code.
    pub(crate) agent_counterparts: BTreeMap<String, String>,
    pub(crate) registry: Option<Registry>,
}

/// One program of a host, and a column of `report hosts`.
#[derive(Deserialize, Default)]
#[serde(default, rename_all = "kebab-case", deny_unknown_fields)]
pub struct Client {
    pub id: String,
    pub name: String,
    version: Option<String>,
    /// The folders whose agents it loads besides its host's, and all whose skills or commands it lists.
    pub(crate) agents: Vec<String>,
    pub(crate) skills: Vec<String>,
    pub(crate) commands: Vec<String>,
    /// It looks into no subfolder, although another client of its host does.
    pub(crate) is_shallow: bool,
    /// In place of its host's.
    pub(crate) reader: Option<Reader>,
    /// If set, the only tools and models that it keeps of another host's agent.
    pub(crate) borrowed_tools: Option<Vec<String>>,
    pub(crate) borrowed_models: Option<Vec<String>>,
    /// It takes a `SKILL.md` inside another skill for a skill too, and complains if it is none.
    pub(crate) warns_of_inner_skills: bool,
}

/// The settings that can declare agents too.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Registry {
    /// As seen from the host's folder.
    pub files: Vec<String>,
    /// Of the table of agents by name.
    pub key: String,
}

fn parse(text: &str) -> Host {
    serde_json::from_str(text).expect("a host's file is valid")
}

/// This parses every host's file.
pub fn all() -> impl Iterator<Item = &'static Host> + Clone {
    HOSTS.iter().map(|(_, host)| LazyLock::force(host))
}

fn by_sign(is_met: impl Fn(&Sign) -> bool) -> Option<&'static Host> {
    HOSTS.iter().find(|(signs, _)| signs.iter().any(&is_met)).map(|(_, host)| LazyLock::force(host))
}

pub(crate) fn with_folder(name: &str) -> Option<&'static Host> {
    by_sign(|sign| matches!(sign, Sign::Folder(folder) if *folder == name))
}

pub(crate) fn with_manifest(name: &str) -> Option<&'static Host> {
    by_sign(|sign| matches!(sign, Sign::Manifest(manifest) if *manifest == name))
}

/// The names that [`with_manifest`] knows.
pub(crate) fn manifests() -> impl Iterator<Item = &'static str> {
    HOSTS.iter().flat_map(|(signs, _)| *signs).filter_map(|sign| match sign {
        Sign::Manifest(name) => Some(*name),
        _ => None,
    })
}

/// The owner of a file that lies in no host's folder, by the end of its name.
pub(crate) fn by_suffix(file: &str) -> Option<Owner> {
    let host = by_sign(|sign| matches!(sign, Sign::Suffix(suffix) if file.ends_with(suffix)))?;
    host.owners().find(|it| it.kind != SpecKind::Skill && file.ends_with(&it.suffix))
}

impl Host {
    pub fn owner(&'static self, kind: SpecKind) -> Option<Owner> {
        let loader = match kind {
            SpecKind::Agent => &self.agent,
            SpecKind::Skill => &self.skill,
            SpecKind::Command => &self.command,
            SpecKind::Rule => &self.rule,
        };
        Some(Owner { host: self, kind, loader: loader.as_deref()? })
    }

    pub(crate) fn owner_in_plugin(&'static self, kind: SpecKind) -> Option<Owner> {
        match (kind, &self.plugin_agent) {
            (SpecKind::Agent, Some(loader)) => Some(Owner { host: self, kind, loader }),
            _ => self.owner(kind),
        }
    }

    pub(crate) fn owners(&'static self) -> impl Iterator<Item = Owner> {
        let kinds = [SpecKind::Agent, SpecKind::Skill, SpecKind::Command, SpecKind::Rule];
        kinds.into_iter().filter_map(|kind| self.owner(kind))
    }

    pub(crate) fn is(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }

    pub(crate) fn others(&self) -> impl Iterator<Item = &'static Self> {
        all().filter(|other| !other.is(self))
    }

    /// Its name and version, or those of one of its clients.
    pub(crate) fn title(&self, client: Option<&str>) -> String {
        let client = self.clients.iter().find(|it| Some(&*it.id) == client);
        let name = client.map_or(&self.name, |it| &it.name);
        let version = client.map_or(&*self.version, |it| self.version_of(it));
        format!("{name} {version}").trim_end().to_owned()
    }

    /// Empty if it was not run.
    pub fn version_of<'a>(&'a self, client: &'a Client) -> &'a str {
        client.version.as_deref().unwrap_or(&self.version)
    }

    /// Today's tools and the names they once had.
    pub(crate) fn known_tools(&self) -> impl Iterator<Item = &str> + Clone {
        self.tools.iter().chain(&self.former_tools).map(String::as_str)
    }

    /// Today's name of a tool that still answers to an older one; else `tool` itself.
    pub(crate) fn current_name<'a>(&'a self, tool: &'a str) -> &'a str {
        self.tool_aliases.get(tool).map_or(tool, String::as_str)
    }

    /// Whether `tool` was a tool's name, and gives nothing today.
    pub(crate) fn is_retired(&self, tool: &str) -> bool {
        self.former_tools.iter().any(|it| it == self.current_name(tool))
    }

    /// The family that is a word of `model`, as `opus` is of `claude-opus-4-8` and `Opus4`.
    pub(crate) fn family_in(&self, model: &str) -> Option<&str> {
        let mut families = model.split(|c: char| !c.is_alphabetic()).filter_map(|word| {
            self.model_families.iter().find(|family| family.eq_ignore_ascii_case(word))
        });
        families.next().map(String::as_str)
    }

    /// The agents that exist without a file.
    pub(crate) fn built_in_agents(&self) -> impl Iterator<Item = &str> + Clone {
        self.built_in_agents.iter().map(String::as_str)
    }

    pub(crate) fn has_built_in_agent(&self, name: &str) -> bool {
        let is_any_case = self.built_in_agents_in_any_case;
        self.built_in_agents().any(|it| it == name || is_any_case && it.eq_ignore_ascii_case(name))
    }
}
