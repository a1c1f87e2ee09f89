//! What changes on disk mean for the projects.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use notify::EventKind;
use notify::event::ModifyKind;
use spec_lint_core::files::{FilePath, ROOT_MARKERS, Tree, path};
use tower_lsp_server::ls_types::{FileChangeType, FileEvent};

use super::project::Project;
use super::{Session, path_of};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Touch {
    Written,
    /// Created, deleted or moved.
    Replaced,
}

#[derive(Default)]
pub struct DiskChanges {
    paths: BTreeMap<PathBuf, Touch>,
    /// The system dropped events, so anything may have changed.
    is_incomplete: bool,
}

impl DiskChanges {
    pub fn add(&mut self, event: notify::Event) {
        self.is_incomplete |= event.need_rescan();
        let is_write =
            matches!(event.kind, EventKind::Modify(kind) if !matches!(kind, ModifyKind::Name(_)));
        event.paths.into_iter().for_each(|path| self.note(path, is_write));
    }

    fn note(&mut self, path: PathBuf, is_write: bool) {
        let touch = if is_write { Touch::Written } else { Touch::Replaced };
        let known = self.paths.entry(path).or_insert(touch);
        *known = touch.max(*known);
    }
}

impl From<Vec<FileEvent>> for DiskChanges {
    fn from(events: Vec<FileEvent>) -> Self {
        let mut changes = Self::default();
        for event in events {
            if let Some(path) = path_of(&event.uri) {
                changes.note(path, event.typ == FileChangeType::CHANGED);
            }
        }
        changes
    }
}

impl Session {
    pub(super) fn disk_changed(&mut self, changes: &DiskChanges) {
        if changes.is_incomplete {
            self.watcher.forget(Path::new(""));
        }
        for (path, _) in changes.paths.iter().filter(|(_, touch)| **touch == Touch::Replaced) {
            self.watcher.forget(path);
        }
        for project in self.projects.values_mut() {
            project.is_outdated |= changes.is_incomplete || changes_settings(project, changes);
            let paths: Vec<FilePath> = (changes.paths.iter())
                .filter_map(|(path, touch)| {
                    project.inside(path).filter(|it| matters(project.workspace.tree(), it, *touch))
                })
                .collect();
            if project.is_outdated || !paths.is_empty() {
                (self.is_arranged, self.are_hints_stale) = (false, true);
            }
            if !project.is_outdated && !paths.is_empty() {
                let had_specs = project.settings.has_baseline() && holds_specs(project, &paths);
                project.changing().files_changed(paths.clone());
                // A file inherits the recorded findings of one that is gone and had its text.
                if had_specs || project.settings.has_baseline() && holds_specs(project, &paths) {
                    let specs = project.workspace.specs().into_iter();
                    self.outbox.review(specs.map(|(path, _)| project.absolute(path)));
                }
            }
        }
    }

    /// Saving also makes up for what no watch reports, such as changes in ignored folders.
    pub(super) fn saved(&mut self, file: &Path) {
        for project in self.projects.values_mut() {
            if let Some(path) = project.inside(file) {
                project.changing().files_changed([path]);
                if self.watcher.is_blind() {
                    project.changing().rescan();
                } else {
                    project.changing().recheck_unwalked();
                }
                self.is_arranged = false;
            }
        }
    }

    /// Sets up the watches, and looks again at what may have changed before they stood. True if
    /// there was any such thing.
    pub(super) fn watch(&mut self) -> bool {
        let update = self.watcher.update(self.projects.values());
        if let Some(failure) = update.failure {
            self.warn_once(format!(
                "spec-lint cannot watch for changes on disk ({failure}). It looks for new and deleted files whenever you save."
            ));
        }
        for project in self.projects.values_mut() {
            let added: Vec<FilePath> =
                update.added.iter().filter_map(|it| project.inside(it)).collect();
            let holds_root = update.added.iter().any(|it| project.root.folder.starts_with(it));
            if holds_root {
                project.changing().rescan();
            }
            if !added.is_empty() {
                // The files of a project that was just opened are yet to be read.
                project.changing().files_changed(added.into_iter().filter(|it| !it.is_empty()));
            }
        }
        !update.added.is_empty()
    }
}

fn holds_specs(project: &Project, paths: &[FilePath]) -> bool {
    let workspace = &project.workspace;
    let mut files = paths.iter().flat_map(|it| workspace.tree().files_below(it).chain([it]));
    files.any(|it| workspace.document(it).is_some())
}

/// Whether the configuration changed, or the project's own bounds or those of one inside it.
fn changes_settings(project: &Project, changes: &DiskChanges) -> bool {
    let is_marker = |file: &Path| {
        let is_in_reach =
            |path: FilePath| !project.workspace.tree().is_out_of_reach(path::parent(&path));
        ROOT_MARKERS.iter().any(|it| file.ends_with(it))
            && project.inside(file).is_some_and(is_in_reach)
    };
    project.settings.file != project.root.config_file()
        || changes.paths.iter().any(|(file, touch)| match touch {
            Touch::Written => project.settings.files().any(|it| it == file),
            Touch::Replaced => {
                is_marker(file)
                    || project.root.folder.starts_with(file)
                    || project.settings.files().any(|it| it.starts_with(file))
            }
        })
}

/// Everything in an ignored folder is dropped, and so are writes to an ignored file, such as a log.
fn matters(tree: &Tree, path: &str, touch: Touch) -> bool {
    let is_walked = |path: &str| tree.spellings(path).iter().any(|it| tree.entry(it).is_some());
    if is_walked(path) {
        return touch == Touch::Replaced || !tree.is_folder(path);
    }
    // A client may report a new file without the new folders that lead to it.
    let is_in_reach = is_walked(path::parent(path)) || !tree.is_out_of_reach(path);
    let is_shaping = touch == Touch::Replaced || path::name(path) == ".gitignore";
    is_in_reach && (is_shaping || !tree.is_out_of_reach(path))
}
