//! What a file is, and which program reads it, as far as its path tells.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::places::{self, Spot};
use super::settings::ProjectSettings;
use super::{CLAUDE_CODE, Origin, Plugins, SpecKind, Stray};
use crate::engine::Project;
use crate::files::samples::{self, Samples, around_plugin, is_archive, is_set_aside};
use crate::files::{FilePath, path};
use crate::formats::agent::hosts::{self, Host, Owner};
use crate::near;
use crate::text::is_any;

pub const SKILL_FILE: &str = "SKILL.md";

#[derive(Clone, PartialEq)]
pub struct Role {
    pub(super) kind: SpecKind,
    /// `Library` is only a candidate here: the text decides.
    pub(super) origin: Origin,
    pub(super) owner: Option<Owner>,
    /// How much of the path is the host's folder or the plugin's folder.
    pub(super) scope_length: usize,
    /// How much of the path is the folder in which the runtime found the file.
    pub(super) base_length: usize,
    pub(super) plugin: Option<Arc<str>>,
    /// How much of the path is the folder of a plugin that loads the file, as a project may too.
    pub(super) plugin_length: Option<usize>,
    pub(super) has_gateway: bool,
    /// The agent that the scope's settings make the main one.
    pub(super) main_agent: Option<Box<str>>,
}

impl Role {
    pub(super) fn new(kind: SpecKind, origin: Origin) -> Self {
        Self {
            kind,
            origin,
            owner: None,
            scope_length: 0,
            base_length: 0,
            plugin: None,
            plugin_length: None,
            has_gateway: false,
            main_agent: None,
        }
    }

    fn stray(kind: SpecKind, stray: Stray, scope: &str) -> Self {
        Self { scope_length: scope.len(), ..Self::new(kind, Origin::Undiscovered(stray)) }
    }
}

/// Each collection is keyed by folder.
#[derive(Default)]
pub(crate) struct Layout {
    pub(super) plugins: Arc<Plugins>,
    pub(super) extensions: FxHashMap<Box<str>, &'static Host>,
    skills: FxHashSet<Box<str>>,
    playbooks: FxHashSet<Box<str>>,
    /// Of each `.claude` folder and plugin that has a `settings.json`.
    settings: FxHashMap<Box<str>, Arc<ProjectSettings>>,
    samples: Arc<Samples>,
}

impl Layout {
    pub fn of(project: &Project<'_>) -> Self {
        let (plugins, samples) = (Plugins::of(project), Plugins::samples(project));
        let mut layout = Self { plugins, samples, ..Self::default() };
        let is_landmark = |file: &str| match path::name(file) {
            SKILL_FILE | "playbook.yml" | "playbook.yaml" | "settings.json" => true,
            name => hosts::with_manifest(name).is_some(),
        };
        for file in project.tree().files_where(is_landmark) {
            let folder = path::parent(file);
            match path::name(file) {
                SKILL_FILE if !folder.is_empty() && path::name(folder) != "skills" => {
                    layout.skills.insert(folder.into());
                }
                "playbook.yml" | "playbook.yaml" => _ = layout.playbooks.insert(folder.into()),
                "settings.json"
                    if path::name(folder) == ".claude" || layout.plugins.is_plugin(folder) =>
                {
                    let settings = project.derive(file, ProjectSettings::parse);
                    layout.settings.extend(settings.map(|it| (folder.into(), it)));
                }
                name => layout
                    .extensions
                    .extend(hosts::with_manifest(name).map(|it| (folder.into(), it))),
            }
        }
        layout
    }

    pub(crate) fn role_of(&self, file: &FilePath) -> Option<Role> {
        let role = self.role_by_place(file)?;
        (!self.is_sample(file, &role)).then_some(role)
    }

    /// Why a file that looks like an agent or a skill has no role.
    pub(crate) fn why_not_read(&self, file: &str) -> Option<&'static str> {
        if self.role_by_place(file).is_some_and(|role| self.is_sample(file, &role)) {
            Some(samples::WHY_NOT_READ)
        } else if path::name(file) == SKILL_FILE && self.is_inside_skill(path::parent(file)) {
            Some("it is a part of another skill")
        } else {
            None
        }
    }

    /// What a runtime loads may be called anything, so only the folders above that count.
    fn is_sample(&self, file: &str, role: &Role) -> bool {
        let folder = path::parent(file);
        let above = match role.origin {
            Origin::Undiscovered(Stray::WrongSuffix | Stray::InsideSkill) => folder,
            Origin::Project | Origin::Hosted | Origin::Undiscovered(_) => {
                path::parent(&file[..role.scope_length])
            }
            Origin::Plugin => around_plugin(&file[..role.scope_length]),
            Origin::Converge => path::parent(folder),
            Origin::Portable
                if path::name(path::parent(folder)) == "skills"
                    || is_archive(path::name(folder)) =>
            {
                path::parent(folder)
            }
            _ => folder,
        };
        self.samples.hide(file, above)
    }

    fn role_by_place(&self, file: &str) -> Option<Role> {
        if !path::is_markdown(file) {
            return self.role_unless_markdown(file);
        }
        let is_skill = path::name(file) == SKILL_FILE;
        if is_skill && self.is_inside_skill(path::parent(file)) {
            return places::inner_skill(file);
        }
        if is_skill && self.holds_converge_skills(path::parent(path::parent(file))) {
            return Some(Role::new(SpecKind::Skill, Origin::Converge));
        }
        let mut claude = None;
        for folder in path::dot_folders(file) {
            match path::name(folder) {
                ".converge" => return None,
                ".claude" => claude = claude.or(Some(folder)),
                _ => {}
            }
        }
        let loaded = claude.and_then(|claude| in_project(file, claude));
        let shipped = self.in_plugin(file);
        let plugin_length = shipped.as_ref().map(|it| it.scope_length);
        let role = match (loaded.or(shipped), claude) {
            (Some(role), _) => role,
            (None, Some(claude)) if inside(file, claude).starts_with("skills/") => Role::stray(
                SpecKind::Skill,
                self.stray(file, claude, inside(inside(file, claude), "skills"))?,
                claude,
            ),
            (None, _) => match Spot::of(file).filter(|it| !it.is_claude_codes()) {
                Some(spot) => self.in_host_folder(file, spot)?,
                None => self
                    .near_a_place(file, claude)
                    .or_else(|| places::in_miscased_folder(file))
                    .or_else(|| self.in_extension(file))
                    .unwrap_or_else(|| elsewhere(file, is_skill && claude.is_none())),
            },
        };
        let project = self.settings.get(claude.unwrap_or(".claude"));
        let own = self.settings.get(&file[..role.scope_length]);
        Some(Role {
            plugin_length,
            has_gateway: project.is_some_and(|it| it.has_gateway()),
            main_agent: own.and_then(|it| it.main_agent().map(Box::from)),
            ..role
        })
    }

    fn role_unless_markdown(&self, file: &str) -> Option<Role> {
        if !is_any(path::extension(file), &["toml", "mdc"]) {
            return None;
        }
        match Spot::of(file) {
            Some(spot) => spot.is_loaded().then(|| spot.role(file, Origin::Hosted)),
            None => places::in_miscased_folder(file).or_else(|| self.in_extension(file)),
        }
    }

    /// Whether a skill's folder holds `path`. A plugin or a host's folder in it starts afresh.
    fn is_inside_skill(&self, path: &str) -> bool {
        let is_start = |folder: &str| {
            let holds_skills =
                path::below(path, folder).is_some_and(|it| it.starts_with("skills/"));
            self.plugins.is_plugin(folder) || path::name(folder).starts_with('.') && holds_skills
        };
        path::ancestors(path).take_while(|it| !is_start(it)).any(|it| self.skills.contains(it))
    }

    /// A file that Claude Code would load if a name in its path were spelled right.
    fn near_a_place(&self, file: &str, claude: Option<&str>) -> Option<Role> {
        let (folder, name) = (path::parent(file), path::name(file));
        let plugin = path::parent(path::parent(folder));
        if name.eq_ignore_ascii_case(SKILL_FILE)
            && path::name(path::parent(folder)) == "skills"
            && self.plugins.is_plugin(plugin)
            && !self.skills.contains(folder)
        {
            return Some(Role::stray(SpecKind::Skill, Stray::Miscased, plugin));
        }
        let claude = claude?;
        let (place, rest) = inside(file, claude).split_once('/')?;
        let kind = match near::near_miss(place, ["agents", "commands", "skills"]) {
            Some("agents") => SpecKind::Agent,
            Some("commands") => SpecKind::Command,
            Some(_) if rest.split_once('/')?.1 == SKILL_FILE => SpecKind::Skill,
            None if matches!(place, "subagents" | "sub-agents") => SpecKind::Agent,
            _ => return None,
        };
        Some(Role::stray(kind, Stray::MisnamedFolder, claude))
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
        self.plugins.around(file).find_map(|plugin| {
            let (kind, below_base) = plugin.loads(file)?;
            Some(Role {
                owner: CLAUDE_CODE.owner_in_plugin(kind),
                scope_length: plugin.folder.len(),
                base_length: file.len() - below_base.len(),
                plugin: Some(plugin.name.clone()),
                ..Role::new(kind, Origin::Plugin)
            })
        })
    }

    /// Why a file that looks like a skill is none. `rest` is its path from the skills of `scope`.
    pub(super) fn stray(&self, file: &str, scope: &str, rest: &str) -> Option<Stray> {
        let outer = path::ancestors(file).skip(usize::from(path::name(file) == SKILL_FILE));
        let mut own_folders = outer.take_while(|it| it.len() > scope.len());
        if folders(rest).any(|it| is_set_aside(it) || it == "synced")
            || own_folders.any(|it| self.skills.contains(it) || self.plugins.is_plugin(it))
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
    let spot = Spot::inside(&CLAUDE_CODE, claude, file).filter(|it| it.is_loaded())?;
    Some(spot.role(file, Origin::Project))
}

pub(super) fn elsewhere(file: &str, is_portable_skill: bool) -> Role {
    match hosts::by_suffix(file) {
        Some(owner) => Role { owner: Some(owner), ..Role::new(owner.kind, Origin::Suffixed) },
        None if is_portable_skill => Role::new(SpecKind::Skill, Origin::Portable),
        None => Role::new(SpecKind::Agent, Origin::Library),
    }
}

/// The names of the folders on the way to `file`.
pub(super) fn folders(file: &str) -> impl Iterator<Item = &str> {
    path::parent(file).split_terminator('/')
}

fn inside<'a>(file: &'a str, folder: &str) -> &'a str {
    path::below(file, folder).unwrap_or(file)
}
