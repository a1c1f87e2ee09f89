//! Each manifest and marketplace entry, with the folder that it describes.

use std::sync::Arc;

use super::model::{self, PluginFile, Role};
use crate::engine::{Coverage, Document, Project, Spec};
use crate::files::path;
use crate::formats::agent::model::{ManifestKind, Plugins};
use crate::syntax::Node;

pub type File<'p> = Spec<'p, PluginFile>;

pub struct Catalogue<'p> {
    pub project: &'p Project<'p>,
    pub plugins: Arc<Plugins>,
    files: Vec<File<'p>>,
}

/// A `plugin.json`, or an entry of a marketplace.
pub struct Listing<'p> {
    pub file: &'p Document,
    pub node: &'p Node,
    /// The plugin's folder, which need not exist. `None` if it is not in the project.
    pub folder: Option<String>,
}

impl<'p> File<'p> {
    /// The folder that holds its `.claude-plugin`.
    pub fn folder(self) -> &'p str {
        model::split(&self.file.path).map_or("", |(folder, _)| folder)
    }

    pub fn listings(self) -> Vec<Listing<'p>> {
        let (file, manifest) = (self.file, &self.model.manifest);
        match self.role {
            Role::Manifest(ManifestKind::Plugin) => {
                vec![Listing { file, node: &manifest.root, folder: Some(self.folder().into()) }]
            }
            _ => {
                let folder = |entry| Some(path::join(self.folder(), &manifest.source_of(entry)?));
                let entries = manifest.entries().iter();
                entries.map(|node| Listing { file, node, folder: folder(node) }).collect()
            }
        }
    }
}

impl<'p> Catalogue<'p> {
    pub fn new(project: &'p Project<'p>) -> Self {
        Self { project, plugins: Plugins::of(project), files: project.all() }
    }

    /// Those that are JSON.
    pub fn manifests(&self, kind: ManifestKind) -> impl Iterator<Item = File<'p>> {
        let files = self.files.iter().copied();
        files.filter(move |it| it.role == Role::Manifest(kind) && it.manifest.fault.is_none())
    }

    pub fn listings(&self) -> impl Iterator<Item = Listing<'p>> {
        self.files.iter().flat_map(|file| file.listings())
    }

    /// The `plugin.json` in `folder`.
    pub fn manifest_in(&self, folder: &str) -> Option<File<'p>> {
        self.project.get(&path::join(folder, ManifestKind::Plugin.path()))
    }

    /// The components in a plugin's `.claude-plugin` that nothing leads to, each with its noun.
    pub fn misplaced(&self) -> impl Iterator<Item = (File<'p>, &'static str)> {
        self.files.iter().filter_map(|&file| match file.role {
            Role::Misplaced(noun)
                if self.plugins.is_plugin(file.folder()) && !self.is_loaded(&file.file.path) =>
            {
                Some((file, noun))
            }
            _ => None,
        })
    }

    /// Whether some plugin loads `file`, by any of its paths.
    pub fn is_loaded(&self, file: &str) -> bool {
        self.project.tree().spellings(file).iter().any(|file| {
            self.plugins
                .around(file)
                .any(|it| it.loads(file).is_some() || it.loads_hooks_from(file))
        })
    }

    pub(crate) fn cover(&self, coverage: &mut Coverage) {
        for file in &self.files {
            match file.role {
                Role::Manifest(ManifestKind::Plugin) => {
                    coverage.claim(file.file, "plugin manifest")
                }
                Role::Manifest(ManifestKind::Marketplace) => {
                    coverage.claim(file.file, "marketplace")
                }
                Role::Misplaced(_) => {}
            }
        }
        for (file, noun) in self.misplaced() {
            coverage.claim(file.file, noun);
        }
    }
}
