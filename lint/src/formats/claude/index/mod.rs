//! Every set of hooks and servers of a project, with the place from which each is read.

mod names;
pub(super) mod scope;
mod scripts;
mod servers;

use std::cell::RefCell;
use std::sync::{Arc, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};

pub use names::{NameKind, NameUse};
pub use scripts::{Runner, Script, State};
pub use servers::{Declared, ServerUse};

use super::model::{ClaudeFile, Event, Group, Handler, Hooks, Role, Server, Servers};
use crate::engine::{Coverage, Document, Project, Respeller, Spec};
use crate::files::path;
use crate::formats::agent::index::{Agents, Item};
use crate::formats::agent::model::{Origin, Plugins, ProjectSettings, SpecKind};
use crate::syntax::{Entry, Node};

pub struct Wiring<'p> {
    pub project: &'p Project<'p>,
    pub agents: Agents<'p>,
    pub plugins: Arc<Plugins>,
    /// In path order.
    pub files: Vec<Spec<'p, ClaudeFile>>,
    pub hooks: Vec<(Site<'p>, Arc<Hooks>)>,
    pub servers: Vec<(Site<'p>, Arc<Servers>)>,
    pub scripts: Vec<Script<'p>>,
    /// The skills and commands that grant permissions, each with its list of them.
    pub grants: Vec<(Item<'p>, &'p Entry)>,
    /// For those of `servers` that a manifest holds, by position, the name of its plugin.
    declared_by: FxHashMap<usize, Arc<str>>,
    /// An agent, skill or command of each scope, from which to look up names.
    viewpoints: OnceLock<FxHashMap<&'p str, Item<'p>>>,
    respeller: RefCell<Respeller<'p>>,
}

/// A file that holds hooks, servers or names, and the folders that its paths start from.
#[derive(Clone, Copy)]
pub struct Site<'p> {
    pub file: &'p Document,
    pub holder: Holder,
    /// The project that it serves. That is unknown in a plugin or a library.
    pub root: Option<&'p str>,
    pub plugin: Option<&'p str>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Holder {
    Settings,
    /// A manifest, or a file of hooks or servers.
    Json,
    Agent,
    /// A command too.
    Skill,
}

impl<'p> Site<'p> {
    pub fn of_item(item: Item<'p>) -> Self {
        Self {
            file: item.file,
            holder: if item.kind == SpecKind::Agent { Holder::Agent } else { Holder::Skill },
            root: item.scope().filter(|_| item.origin == Origin::Project).map(path::parent),
            plugin: item.scope().filter(|_| item.origin == Origin::Plugin),
        }
    }

    pub fn of_file(spec: Spec<'p, ClaudeFile>) -> Self {
        let folder = path::parent(&spec.file.path);
        let (holder, root, plugin) = match &spec.model.role {
            Role::Settings => (Holder::Settings, Some(path::parent(folder)), None),
            Role::Hooks { plugin } => (Holder::Json, None, Some(&**plugin)),
            Role::Servers { plugin, is_at_root } => {
                (Holder::Json, is_at_root.then_some(folder), plugin.as_deref())
            }
            Role::Manifest => (Holder::Json, None, Some(path::parent(folder))),
            Role::Stray(_) | Role::Script => (Holder::Json, None, None),
        };
        Self { file: spec.file, holder, root, plugin }
    }

    /// What `CLAUDE_PLUGIN_ROOT` stands for here.
    pub fn own_folder(self) -> Option<&'p str> {
        let skill = path::parent(&self.file.path);
        self.plugin.or((self.holder == Holder::Skill).then_some(skill))
    }
}

impl<'p> Wiring<'p> {
    pub fn new(project: &'p Project<'p>) -> Self {
        let files: Vec<Spec<'p, ClaudeFile>> = project.all();
        let has_plugins = files.iter().any(|it| Site::of_file(*it).plugin.is_some());
        let plugins = if has_plugins { Plugins::of(project) } else { Arc::default() };
        let (hooks, servers, scripts, grants, declared_by, viewpoints) = Default::default();
        let agents = Agents::new(project);
        let mut wiring = Self {
            project,
            agents,
            plugins,
            files,
            hooks,
            servers,
            scripts,
            grants,
            declared_by,
            viewpoints,
            respeller: Respeller::new(project.tree()).into(),
        };
        for &spec in &wiring.files {
            wiring.hooks.push((Site::of_file(spec), spec.hooks.clone()));
            wiring.servers.push((Site::of_file(spec), spec.servers.clone()));
        }
        wiring.add_manifests();
        wiring.add_frontmatter();
        wiring.scripts = scripts::find(&wiring);
        if project.tree().is_narrow() {
            wiring.look_past_scopes();
        }
        wiring
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
            && self.hooks.is_empty()
            && self.servers.is_empty()
            && self.grants.is_empty()
    }

    fn add_manifests(&mut self) {
        for plugin in self.plugins.iter() {
            for declaration in &plugin.declarations {
                let inline = |key| {
                    let values = declaration.node().get(key).map_or(&[][..], Node::one_or_many);
                    values.iter().filter(|it| it.is_map())
                };
                let at = self.files.binary_search_by_key(&&declaration.file, |it| &it.file.path);
                let Some((at, folder)) = at.ok().zip(self.project.tree().own(&plugin.folder))
                else {
                    continue;
                };
                let (manifest, folder) = (self.files[at], &**folder);
                let site = Site { plugin: Some(folder), ..Site::of_file(manifest) };
                let text = site.file.text();
                self.hooks
                    .extend(inline("hooks").map(|it| (site, Hooks::of_events(text, it).into())));
                self.declared_by.insert(self.servers.len(), plugin.name.clone());
                self.servers.push((site, Servers::in_maps(text, inline("mcpServers")).into()));
            }
        }
    }

    fn add_frontmatter(&mut self) {
        for item in self.agents.read_by_claude_code() {
            // Claude Code reads neither key of a plugin's agent.
            if (item.kind, item.origin) == (SpecKind::Agent, Origin::Plugin) {
                continue;
            }
            let (site, text, root) = (|| Site::of_item(item), item.file.text(), &item.header.root);
            if Hooks::may_be_in(root) {
                self.hooks.push((site(), Hooks::in_document(text, root).into()));
            }
            if let Some(listed) = root.get("mcpServers").filter(|_| item.kind == SpecKind::Agent) {
                self.servers.push((site(), Servers::in_maps(text, listed.items()).into()));
            }
            if item.kind != SpecKind::Agent {
                self.grants.extend(item.model.entry("allowed-tools").map(|it| (item, it)));
            }
        }
    }

    /// The settings files that parse.
    pub fn settings(&self) -> impl Iterator<Item = (Site<'p>, &'p ProjectSettings)> {
        self.files.iter().filter_map(|it| Some((Site::of_file(*it), it.model.settings()?)))
    }

    /// The shared and the local settings of a project.
    pub fn settings_of(&self, root: &str) -> impl Iterator<Item = &'p ProjectSettings> {
        let claude = path::join(root, ".claude");
        let paths = ProjectSettings::FILES.map(|it| path::join(&claude, it));
        paths.into_iter().filter_map(|it| self.project.get::<ClaudeFile>(&it)?.model.settings())
    }

    pub fn groups(&self) -> impl Iterator<Item = (Site<'p>, Event, &Group)> {
        self.hooks.iter().flat_map(|(site, hooks)| {
            let events = hooks.events.iter();
            events.flat_map(|(event, groups)| groups.iter().map(|group| (*site, *event, group)))
        })
    }

    pub fn handlers(&self) -> impl Iterator<Item = (Site<'p>, Event, &Handler)> {
        self.groups().flat_map(|(site, event, group)| {
            group.handlers.iter().map(move |handler| (site, event, handler))
        })
    }

    pub fn all_servers(&self) -> impl Iterator<Item = (Site<'p>, &Server)> {
        self.servers.iter().flat_map(|(site, servers)| servers.all.iter().map(|it| (*site, it)))
    }

    /// Whether others get `file` with the repository. Claude Code has git ignore the local
    /// settings from outside the project.
    pub fn is_shared(&self, file: &str) -> bool {
        let tree = self.project.tree();
        let is_ignored = tree.is_ignored(file);
        match is_ignored || path::name(file) == "settings.local.json" {
            true => tree.is_tracked(file).unwrap_or(!is_ignored),
            false => true,
        }
    }

    pub fn cover(&self, coverage: &mut Coverage) {
        let run: FxHashSet<&str> = self.scripts.iter().filter_map(Script::found).collect();
        for spec in &self.files {
            let kind = match spec.role {
                Role::Settings => "settings file",
                Role::Hooks { .. } | Role::Stray("hooks") => "hooks file",
                Role::Servers { .. } | Role::Stray(_) => "MCP server file",
                Role::Script if run.contains(&*spec.file.path) => "hook script",
                Role::Script | Role::Manifest => continue,
            };
            coverage.claim(spec.file, kind);
        }
    }
}
