//! What changes on disk mean for the session.

use std::path::Path;

use spec_lint_core::files::FilePath;
use tower_lsp_server::ls_types::{FileChangeType, FileEvent};

use super::project::Project;
use super::{Session, path_of};
use crate::watch::{DiskChanges, Effect, Touch};

/// What the client's watcher has seen.
pub fn reported(events: Vec<FileEvent>) -> DiskChanges {
    let mut changes = DiskChanges::default();
    for event in events {
        let Some(path) = path_of(&event.uri) else { continue };
        let is_write = event.typ == FileChangeType::CHANGED;
        changes.note(path, if is_write { Touch::Written } else { Touch::Replaced });
    }
    changes
}

impl Session {
    pub(super) fn disk_changed(&mut self, changes: &DiskChanges) {
        self.watcher.forget_replaced(changes);
        for project in self.projects.values_mut() {
            match changes.effect_on(project) {
                Effect::None => continue,
                Effect::Files(paths) if !project.is_outdated => {
                    let had_specs = project.settings.has_baseline() && holds_specs(project, &paths);
                    project.changing().files_changed(paths.clone());
                    // A file inherits the recorded findings of one that is gone and had its text.
                    if had_specs || project.settings.has_baseline() && holds_specs(project, &paths)
                    {
                        let specs = project.workspace.specs().into_iter();
                        self.outbox.review(specs.map(|(path, _)| project.absolute(path)));
                    }
                }
                Effect::Files(_) | Effect::Reopen => project.is_outdated = true,
            }
            (self.is_arranged, self.are_hints_stale) = (false, true);
        }
    }

    /// Saving also makes up for what no watch reports.
    pub(super) fn saved(&mut self, file: &Path) {
        let mut changes = DiskChanges::default();
        for project in self.projects.values_mut() {
            if let Some(path) = project.inside(file) {
                project.changing().files_changed([path]);
                self.is_arranged = false;
            }
            changes.look_again(project);
        }
        self.disk_changed(&changes);
    }

    /// Sets up the watches, and looks again at what may have changed before they stood. True if
    /// there was any such thing.
    pub(super) fn watch(&mut self) -> bool {
        let update = self.watcher.update(self.projects.values());
        if let Some(failure) = &update.failure {
            self.warn_once(format!(
                "spec-lint cannot watch for changes on disk ({failure}). It looks for them whenever you save."
            ));
        }
        self.projects.values_mut().for_each(|project| update.catch_up(project));
        !update.added.is_empty()
    }
}

fn holds_specs(project: &Project, paths: &[FilePath]) -> bool {
    let workspace = &project.workspace;
    let mut files = paths.iter().flat_map(|it| workspace.tree().files_below(it).chain([it]));
    files.any(|it| workspace.document(it).is_some())
}
