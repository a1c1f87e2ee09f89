//! Which project a workspace folder or an open file belongs to.

use std::collections::BTreeSet;
use std::env;
use std::path::{Path, PathBuf};

use spec_lint_core::files::{FilePath, ROOT_MARKERS, Root, path};

/// What is wanted of one project.
#[derive(Default)]
pub struct Wanted {
    folders: BTreeSet<FilePath>,
    pub open: BTreeSet<FilePath>,
}

impl Wanted {
    pub fn add_folder(&mut self, folder: FilePath) {
        self.folders.insert(folder);
    }

    /// What is reported on: the folders, and the open files outside them.
    pub fn named(&self) -> BTreeSet<FilePath> {
        let is_covered = |file: &str| path::ancestors(file).any(|it| self.folders.contains(it));
        self.folders.iter().chain(&self.open).filter(|it| !is_covered(it)).cloned().collect()
    }
}

/// The project that `spec-lint check` would lint `path` in, if it were run in the outermost of
/// `folders` that holds it.
pub fn locate(path: &Path, folders: &BTreeSet<PathBuf>) -> (Root, FilePath) {
    let root = match folders.iter().find(|folder| path.starts_with(folder)) {
        Some(folder) => {
            let (outer, own) = (Root::of(folder, folder), Root::of(path, folder));
            let is_marked = ROOT_MARKERS.iter().any(|marker| own.folder.join(marker).exists());
            if own.folder != outer.folder && is_marked { own } else { outer }
        }
        None => of_lone_file(path),
    };
    let inside = FilePath::under(&root.folder, path).unwrap_or_default();
    (root, inside)
}

/// Opening a note in the home or the temporary folder must not walk and watch all that is there.
fn of_lone_file(file: &Path) -> Root {
    let mut root = Root::of(file, file.parent().unwrap_or(file));
    let mut catch_alls = env::home_dir().into_iter().chain([env::temp_dir()]);
    if root.walked.is_empty() && catch_alls.any(|folder| folder.starts_with(&root.folder)) {
        root.walked = FilePath::under(&root.folder, file).unwrap_or_default();
    }
    root
}
