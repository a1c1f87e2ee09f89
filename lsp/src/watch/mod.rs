//! Following the disk, for the server and for `spec-lint --watch`. Nothing here knows the protocol.

mod changes;
mod settings_files;
mod stamps;
mod waiting;
mod watcher;

use std::path::{Path, PathBuf};
use std::time::Duration;

use spec_lint_core::files::{FilePath, Root};
use spec_lint_core::workspace::Workspace;

pub(crate) use changes::Touch;
pub use changes::{DiskChanges, Effect};
pub use settings_files::SettingsFiles;
pub use stamps::Stamps;
pub use waiting::Watch;
pub(crate) use watcher::Watcher;

/// A checkout or a build touches many files, which are best analysed together.
pub(crate) const BATCH: Duration = Duration::from_millis(50);
/// Folders that keep appearing faster than they are watched are caught by a later event.
pub(crate) const MOST_WATCH_ROUNDS: usize = 4;

/// A project that is kept up with the disk.
pub trait Watched {
    fn root(&self) -> &Root;

    fn settings_files(&self) -> &SettingsFiles;

    fn stamps(&mut self) -> &mut Stamps;

    fn workspace(&self) -> &Workspace;

    /// The workspace, to be told of a change.
    fn changing(&mut self) -> &mut Workspace;
}

pub(crate) fn inside(project: &impl Watched, path: &Path) -> Option<FilePath> {
    FilePath::under(&project.root().folder, path)
}

pub(crate) fn absolute(project: &impl Watched, path: &str) -> PathBuf {
    project.root().folder.join(path).components().collect()
}
