//! One project, with its configuration and the editor's text laid over it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use spec_lint_core::files::{Disk, FilePath, Overlay, Root};
use spec_lint_core::prose;
use spec_lint_core::workspace::{Diagnostic, Options, Workspace};

use super::buffer::{Buffer, Buffers};
use super::settings::Settings;
use crate::watch::{self, SettingsFiles, Stamps, Watched};

pub struct Project {
    pub root: Root,
    pub named: BTreeSet<FilePath>,
    pub workspace: Workspace,
    pub settings: Settings,
    /// It must be opened again before it is used.
    pub is_outdated: bool,
    stamps: Stamps,
    open: BTreeSet<FilePath>,
    is_analysed: bool,
}

impl Project {
    pub fn open(root: Root, named: BTreeSet<FilePath>, settings: Settings) -> Self {
        let (config, walked) = (settings.config.clone(), root.walked.clone());
        let options = Options { config, walked, named: named.clone(), ..Options::default() };
        let stamps = Stamps::default();
        let workspace = Workspace::new(Overlay::over(Disk::new(&root.folder)), options);
        let open = BTreeSet::new();
        Self {
            root,
            named,
            settings,
            workspace,
            is_outdated: false,
            stamps,
            open,
            is_analysed: false,
        }
    }

    pub fn inside(&self, path: &Path) -> Option<FilePath> {
        watch::inside(self, path)
    }

    pub fn absolute(&self, path: &str) -> PathBuf {
        watch::absolute(self, path)
    }

    pub fn is_open(&self, path: &str) -> bool {
        self.open.contains(path)
    }

    /// The workspace, to be told of a change.
    pub fn changing(&mut self) -> &mut Workspace {
        self.is_analysed = false;
        &mut self.workspace
    }

    pub fn set_open(&mut self, open: BTreeSet<FilePath>, buffers: &Buffers) {
        let before = std::mem::replace(&mut self.open, open.clone());
        let mut uncovered = BTreeSet::new();
        for closed in before.difference(&open) {
            uncovered.extend(self.workspace.tree().spellings(closed));
            self.changing().set_buffer(closed, None);
        }
        // A file stays open while a link to it is.
        for path in open.iter().filter(|it| !before.contains(*it) || uncovered.contains(*it)) {
            let bytes = buffers.get(&self.absolute(path)).map(Buffer::bytes);
            self.changing().set_buffer(path, bytes);
        }
    }

    /// Returns the files whose diagnostics may now differ.
    pub fn analyse(&mut self) -> Vec<PathBuf> {
        if std::mem::replace(&mut self.is_analysed, true) {
            return Vec::new();
        }
        self.workspace.refresh().iter().map(|path| self.absolute(path)).collect()
    }

    pub fn diagnostics(&self, path: &str) -> Vec<Diagnostic> {
        self.settings.new_findings(&self.workspace, path)
    }

    /// What was recognised and what was passed over, for the log.
    pub fn summary(&self) -> String {
        let specs = prose::count(self.workspace.specs().len(), "spec file");
        let heading = format!("{}: {specs}", self.root.folder.display());
        std::iter::once(heading)
            .chain(self.workspace.notes())
            .map(|it| prose::printable(&it))
            .join("\n")
    }
}

impl Watched for Project {
    fn root(&self) -> &Root {
        &self.root
    }

    fn settings_files(&self) -> &SettingsFiles {
        &self.settings.files
    }

    fn stamps(&mut self) -> &mut Stamps {
        &mut self.stamps
    }

    fn workspace(&self) -> &Workspace {
        &self.workspace
    }

    fn changing(&mut self) -> &mut Workspace {
        Project::changing(self)
    }
}
