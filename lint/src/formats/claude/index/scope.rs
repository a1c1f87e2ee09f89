//! What must be read to judge the settings, hooks and servers of one file.

use super::{Site, State, Wiring};
use crate::engine::{Document, Project};
use crate::files::path;
use crate::formats::agent::index::scope::of_plugin;
use crate::formats::claude::model::{ClaudeFile, Role};

/// See [`crate::engine::Format::scope`].
pub(crate) fn of(project: &Project<'_>, file: &Document) -> Option<Vec<String>> {
    let site = match file.spec::<ClaudeFile>() {
        Some(spec) if matches!(spec.role, Role::Script | Role::Manifest) => return None,
        Some(spec) => Site::of_file(spec),
        None => Site::of_item(file.spec()?),
    };
    let mut scope = Vec::new();
    if let Some(root) = site.root {
        scope.extend([".claude", ".mcp.json"].map(|it| path::join(root, it)));
    }
    if let Some(plugin) = site.plugin {
        scope.extend([".claude-plugin", ".mcp.json"].map(|it| path::join(plugin, it)));
        scope.extend(of_plugin(project, plugin));
    }
    Some(scope)
}

impl Wiring<'_> {
    /// Names the files that something outside their scope may yet explain.
    pub(super) fn look_past_scopes(&self) {
        let project = self.project;
        // Any plugin may have the server, or the one that was meant.
        let directory = self.server_directory();
        for usage in self.server_uses() {
            if directory.as_ref().is_none_or(|it| it.resolve(&usage).is_none()) {
                project.needs_everything_for(usage.site.file);
            }
        }
        // Any hook may show that an installer fills the script's folder.
        for script in self.scripts.iter().filter(|it| matches!(it.state, State::Missing(_))) {
            project.needs_everything_for(script.site.file);
        }
        // Any marketplace may be the one that is named.
        for (site, _) in self.settings().filter(|it| it.1.root.get("enabledPlugins").is_some()) {
            project.needs_everything_for(site.file);
        }
    }
}
