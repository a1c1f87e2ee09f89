//! The files that a project's settings come from. When one changes, it must be opened again.

use std::path::PathBuf;

use spec_lint_core::files::Root;

use super::stamps::{Stamp, stamp};

#[derive(Clone, Default)]
pub struct SettingsFiles {
    own_config: Option<PathBuf>,
    files: Vec<(PathBuf, Stamp)>,
}

impl SettingsFiles {
    /// `others` are those besides the project's own configuration, such as packs and a baseline.
    pub fn new(root: &Root, others: impl IntoIterator<Item = PathBuf>) -> Self {
        let own_config = root.config_file();
        let files = own_config.clone().into_iter().chain(others);
        Self { own_config, files: files.map(|it| (it.clone(), stamp(&it))).collect() }
    }

    pub(super) fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.files.iter().map(|(file, _)| file)
    }

    /// Whether the configuration has come, gone or moved.
    pub(super) fn has_other_config(&self, root: &Root) -> bool {
        self.own_config != root.config_file()
    }

    pub(super) fn changed(&self) -> impl Iterator<Item = &PathBuf> {
        self.files.iter().filter(|(file, then)| stamp(file) != *then).map(|(file, _)| file)
    }
}
