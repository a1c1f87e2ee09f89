//! What a Markdown file is, and which program reads it, as far as its path tells.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::manifest::{Manifest, ProjectSettings};
use super::{Host, Kind, Stray};
use crate::files::{FilePath, path};
use crate::index::Project;

const SKILL_FILE: &str = "SKILL.md";

#[derive(Clone, PartialEq)]
pub struct Role {
    pub(super) kind: Kind,
    /// `Library` and `Tiered` are only candidates here: the text decides.
    pub(super) host: Host,
    /// How much of the path is the `.claude` folder or the plugin's folder.
    pub(super) scope_length: usize,
    /// How much of the path is the folder in which the runtime found the file.
    pub(super) base_length: usize,
    pub(super) plugin: Option<Arc<str>>,
    pub(super) has_gateway: bool,
}

impl Role {
    fn new(kind: Kind, host: Host) -> Self {
        Self { kind, host, scope_length: 0, base_length: 0, plugin: None, has_gateway: false }
    }
}

struct Plugin {
    name: Arc<str>,
    manifest: Arc<Manifest>,
}

/// Each collection is keyed by folder.
#[derive(Default)]
pub(crate) struct Layout {
    plugins: FxHashMap<Box<str>, Plugin>,
    skills: FxHashSet<Box<str>>,
    playbooks: FxHashSet<Box<str>>,
    /// The folders whose `.claude` sends requests through a gateway.
    gateways: FxHashSet<Box<str>>,
}

impl Layout {
    pub fn survey(project: &Project<'_>) -> Self {
        let mut layout = Self::default();
        for file in project.tree().files() {
            let folder = path::parent(file);
            let owner = path::parent(folder);
            let is = |known: &str| path::below(file, owner) == Some(known);
            match path::name(file) {
                SKILL_FILE if !folder.is_empty() && path::name(folder) != "skills" => {
                    layout.skills.insert(folder.into());
                }
                "playbook.yml" | "playbook.yaml" => _ = layout.playbooks.insert(folder.into()),
                "plugin.json" if is(Manifest::PATH) => {
                    let manifest = project.derive(file, Manifest::parse);
                    let manifest = manifest.unwrap_or_else(|| Manifest::parse("").into());
                    let name = manifest.name.as_deref().unwrap_or(path::name(owner)).into();
                    layout.plugins.insert(owner.into(), Plugin { name, manifest });
                }
                "settings.json" if is(ProjectSettings::PATH) => {
                    let settings = project.derive(file, ProjectSettings::parse);
                    layout
                        .gateways
                        .extend(settings.filter(|it| it.has_gateway).map(|_| owner.into()));
                }
                _ => {}
            }
        }
        layout
    }

    pub(crate) fn role(&self, file: &FilePath) -> Option<Role> {
        if !path::is_markdown(file) || is_left_alone(file) {
            return None;
        }
        let is_skill = path::name(file) == SKILL_FILE;
        if is_skill && self.is_inside_skill(path::parent(file)) {
            return None;
        }
        if is_skill && self.holds_converge_skills(path::parent(path::parent(file))) {
            return Some(Role::new(Kind::Skill, Host::Converge));
        }
        if folders(file).any(|folder| folder == ".converge") {
            return None;
        }
        let claude = path::ancestors(file).find(|folder| path::name(folder) == ".claude");
        let loaded = claude.and_then(|claude| in_project(file, claude));
        let role = match (loaded.or_else(|| self.in_plugin(file)), claude) {
            (Some(role), _) => role,
            (None, Some(claude)) if inside(file, claude).starts_with("skills/") => {
                Role::new(Kind::Skill, Host::Undiscovered(self.stray(file, claude)?))
            }
            (None, _) => elsewhere(file, is_skill && claude.is_none()),
        };
        let has_gateway = self.gateways.contains(claude.map_or("", path::parent));
        Some(Role { has_gateway, ..role })
    }

    /// Whether a skill's folder holds `path`. A plugin within a skill starts afresh.
    fn is_inside_skill(&self, path: &str) -> bool {
        let mut folders = path::ancestors(path).take_while(|it| !self.plugins.contains_key(*it));
        folders.any(|folder| self.skills.contains(folder))
    }

    fn holds_converge_skills(&self, folder: &str) -> bool {
        let owner = path::parent(folder);
        let is_playbook = || {
            self.playbooks.contains(owner) && path::name(path::parent(owner)) == "playbooks"
                || path::parent(owner).ends_with(".converge/playbooks")
        };
        match path::name(folder) {
            "skills" => path::name(owner) == ".converge" || is_playbook(),
            name => name == ".skill",
        }
    }

    fn in_plugin(&self, file: &str) -> Option<Role> {
        path::ancestors(file).find_map(|root| {
            let Plugin { name, manifest } = self.plugins.get(root)?;
            let (kind, below_base) = in_manifest(manifest, inside(file, root))?;
            Some(Role {
                scope_length: root.len(),
                base_length: file.len() - below_base.len(),
                plugin: Some(name.clone()),
                ..Role::new(kind, Host::Plugin)
            })
        })
    }

    /// Why a file in `.claude/skills` that looks like a skill is none.
    fn stray(&self, file: &str, claude: &str) -> Option<Stray> {
        let rest = inside(inside(file, claude), "skills");
        let is_set_aside =
            |name: &str| name.starts_with(['_', '.']) || matches!(name, "archive" | "synced");
        let outer = path::ancestors(file).skip(usize::from(path::name(file) == SKILL_FILE));
        let mut own_folders = outer.take_while(|it| it.len() > claude.len());
        if folders(rest).any(is_set_aside)
            || own_folders.any(|it| self.skills.contains(it) || self.plugins.contains_key(it))
        {
            return None;
        }
        let is_named_so = path::name(rest).eq_ignore_ascii_case(SKILL_FILE);
        match (folders(rest).count(), is_named_so) {
            (0, _) => (!super::is_about_folder(rest)).then_some(Stray::Loose),
            (1, true) => Some(Stray::Miscased),
            (1, false) => (path::stem(rest) == path::parent(rest)).then_some(Stray::Loose),
            (_, true) => Some(Stray::TooDeep),
            (_, false) => None,
        }
    }
}

fn in_project(file: &str, claude: &str) -> Option<Role> {
    let (kind, below_base) = match inside(file, claude).split_once('/')? {
        ("agents", rest) => (Kind::Agent, rest),
        ("commands", rest) => (Kind::Command, rest),
        ("skills", rest) if rest.split_once('/')?.1 == SKILL_FILE => (Kind::Skill, rest),
        _ => return None,
    };
    let (scope_length, base_length) = (claude.len(), file.len() - below_base.len());
    Some(Role { scope_length, base_length, ..Role::new(kind, Host::Project) })
}

/// The kind of a plugin's file, and its path from the folder that the manifest names.
fn in_manifest<'a>(manifest: &Manifest, file: &'a str) -> Option<(Kind, &'a str)> {
    if path::name(file) == SKILL_FILE {
        let folder = path::parent(file);
        let is_listed =
            |it: &String| it == folder || (it == path::parent(folder) && !folder.is_empty());
        if manifest.skills.iter().any(is_listed) {
            return Some((Kind::Skill, inside(file, path::parent(folder))));
        }
    }
    let below = |listed: &[String]| {
        listed.iter().find_map(|it| match it == file {
            true => Some(path::name(file)),
            false => path::below(file, it),
        })
    };
    let agent = below(&manifest.agents).map(|rest| (Kind::Agent, rest));
    agent.or_else(|| Some((Kind::Command, below(&manifest.commands)?)))
}

fn elsewhere(file: &str, is_portable_skill: bool) -> Role {
    let is_copilot = file.ends_with(".agent.md") || path::parent(file).ends_with(".github/agents");
    match is_portable_skill {
        _ if is_copilot => Role::new(Kind::Agent, Host::Copilot),
        true => Role::new(Kind::Skill, Host::Portable),
        false if folders(file).any(|it| it == "agents") => Role::new(Kind::Agent, Host::Library),
        false => Role::new(Kind::Agent, Host::Tiered),
    }
}

/// The agents of other hosts, and samples.
pub(crate) fn is_left_alone(file: &str) -> bool {
    let (mut before, mut in_claude) = ("", false);
    folders(file).any(|folder| {
        in_claude |= folder == ".claude";
        match (std::mem::replace(&mut before, folder), folder) {
            (".opencode", "agent") | (".opencode" | ".gemini" | ".cursor" | ".codex", "agents") => {
                true
            }
            (_, "fixtures" | "testdata" | "test-data" | "template" | "templates") => !in_claude,
            _ => false,
        }
    })
}

/// The names of the folders on the way to `file`.
fn folders(file: &str) -> impl Iterator<Item = &str> {
    path::parent(file).split_terminator('/')
}

fn inside<'a>(file: &'a str, folder: &str) -> &'a str {
    path::below(file, folder).unwrap_or(file)
}
