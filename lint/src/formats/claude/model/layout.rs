//! Which JSON files Claude Code reads, as far as paths and manifests tell.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::engine::Project;
use crate::files::samples::{self, Samples};
use crate::files::{FilePath, path};
use crate::formats::agent::model::{Plugin, Plugins, component_paths};
use crate::text::runs;

const SERVERS_FILE: &str = ".mcp.json";
const NAMES: [&str; 5] =
    ["settings.json", "settings.local.json", "mcp.json", SERVERS_FILE, "hooks.json"];

#[derive(Clone, Debug, PartialEq)]
pub enum Role {
    Settings,
    Hooks {
        plugin: FilePath,
    },
    Servers {
        plugin: Option<FilePath>,
        /// It serves the project in its folder, which may be a plugin as well.
        is_at_root: bool,
    },
    /// A `plugin.json` or `marketplace.json`, which may hold hooks and servers.
    Manifest,
    /// It looks like a place for this key, and Claude Code does not read it.
    Stray(&'static str),
    /// A hook may run it.
    Script,
}

#[derive(Default)]
pub struct Layout {
    roles: FxHashMap<FilePath, Role>,
    among_samples: FxHashSet<FilePath>,
    script_names: FxHashSet<String>,
}

/// The last segment of each path in a text. It only narrows which scripts are read.
struct FileNames(BTreeSet<String>);

impl FileNames {
    fn read(text: &str) -> Self {
        let words = runs(text, |c| !c.is_whitespace() && !"\"'\\;&|()<>".contains(c));
        let paths = words.filter(|it| super::script::is_file(it));
        Self(paths.map(|it| path::name(it).to_owned()).collect())
    }
}

impl Layout {
    pub fn of(project: &Project<'_>) -> Self {
        let (tree, plugins) = (project.tree(), Plugins::of(project));
        let samples = Plugins::samples(project);
        let mut layout = Self::default();
        // A Codex plugin has an `.mcp.json` too, in a form of its own.
        let is_project = |folder: &str| {
            tree.is_folder(&path::join(folder, ".claude"))
                || folder.is_empty() && !tree.is_folder(".codex-plugin")
        };
        for file in tree.files_where(|it| it.ends_with(".json") && NAMES.contains(&path::name(it)))
        {
            let (folder, name) = (path::parent(file), path::name(file));
            let in_claude = path::name(folder) == ".claude";
            let role = match name {
                "settings.json" | "settings.local.json" if in_claude => Role::Settings,
                "mcp.json" | SERVERS_FILE if in_claude => Role::Stray("mcpServers"),
                "hooks.json" if in_claude || folder.ends_with(".claude/hooks") => {
                    Role::Stray("hooks")
                }
                SERVERS_FILE if is_project(folder) => {
                    Role::Servers { plugin: None, is_at_root: true }
                }
                _ => continue,
            };
            let claude = path::ancestors(file).find(|it| path::name(it) == ".claude");
            if matches!(role, Role::Stray(_)) && claude.is_none_or(|it| plugins.is_plugin(it)) {
                continue;
            }
            layout.add(&samples, claude.map_or(folder, path::parent), file.clone(), role);
        }
        for plugin in plugins.iter() {
            layout.add_plugin(&samples, plugin);
        }
        for (file, role) in &layout.roles {
            if matches!(role, Role::Settings | Role::Hooks { .. } | Role::Manifest)
                && tree.entry(file).is_some()
                && let Some(names) = project.derive(file, FileNames::read)
            {
                layout.script_names.extend(names.0.iter().cloned());
            }
        }
        layout
    }

    fn add_plugin(&mut self, samples: &Samples, plugin: &Plugin) {
        let folder = &plugin.folder;
        let files = |key, default: &str| {
            let listed = plugin.declarations.iter().flat_map(|it| component_paths(it.node(), key));
            let listed = listed.filter_map(|it| path::resolve(folder, it.as_str()?));
            let json = listed.filter(|it| path::extension(it) == "json");
            json.chain([path::join(folder, default)]).map(FilePath::from).collect::<Vec<_>>()
        };
        for file in files("hooks", "hooks/hooks.json") {
            self.add(samples, folder, file, Role::Hooks { plugin: folder.clone() });
        }
        for file in files("mcpServers", SERVERS_FILE) {
            let is_at_root =
                matches!(self.roles.get(&file), Some(Role::Servers { is_at_root: true, .. }));
            let role = Role::Servers { plugin: Some(folder.clone()), is_at_root };
            self.add(samples, folder, file, role);
        }
        for declaration in &plugin.declarations {
            let owner = path::parent(path::parent(&declaration.file));
            self.add(samples, owner, declaration.file.clone(), Role::Manifest);
        }
    }

    /// `owner` is the project or plugin that reads `file`.
    fn add(&mut self, samples: &Samples, owner: &str, file: FilePath, role: Role) {
        if samples.hide(&file, owner) {
            self.among_samples.insert(file);
        } else {
            self.roles.insert(file, role);
        }
    }

    pub fn role_of(&self, file: &str) -> Option<Role> {
        if file.ends_with(".json") {
            return self.roles.get(file).cloned();
        }
        let is_script = self.script_names.contains(path::name(file))
            || path::parent(file).ends_with(".claude/hooks");
        (is_script && !path::is_markdown(file)).then_some(Role::Script)
    }

    pub fn why_not_read(&self, file: &str) -> Option<&'static str> {
        let is_sample = self.among_samples.contains(file);
        is_sample.then_some(samples::WHY_NOT_READ)
    }
}
