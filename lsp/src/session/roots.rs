//! Which project a workspace folder or an open file belongs to.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use spec_lint_core::files::{Disk, FilePath, Overlay, ROOT_MARKERS, Root, path};
use spec_lint_core::workspace::{Options, Workspace};

/// What is wanted of one project.
#[derive(Default)]
pub struct Wanted {
    pub folders: BTreeSet<FilePath>,
    pub open: BTreeSet<FilePath>,
}

impl Wanted {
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
        Some(folder) if folder == path => of_folder(folder),
        Some(folder) => {
            let (outer, own) = (of_folder(folder), Root::of(path, folder));
            if own.folder != outer.folder && is_marked(&own) { own } else { outer }
        }
        None => of_lone_file(path),
    };
    let inside = FilePath::under(&root.folder, path).unwrap_or_default();
    (root, inside)
}

/// A folder that is gone, or is really a file, must not make a project of the one above it.
fn of_folder(folder: &Path) -> Root {
    match folder.metadata() {
        Ok(it) if it.is_dir() => Root::of(folder, folder),
        Ok(_) => of_lone_file(folder),
        Err(_) => Root::at(folder),
    }
}

/// Opening a stray file must not walk and watch all that happens to lie around it.
fn of_lone_file(file: &Path) -> Root {
    let folder = file.parent().unwrap_or(file);
    let root = Root::of(file, folder);
    let path = FilePath::under(&root.folder, file).unwrap_or_default();
    let is_catch_all = root.is_catch_all();
    let is_spec = || {
        let options = Options { walked: path.clone(), ..Options::default() };
        Workspace::new(Overlay::over(Disk::new(&root.folder)), options).document(&path).is_some()
    };
    let is_no_project = is_catch_all || root.folder == folder && !is_marked(&root);
    let walked = match path::prefixes(&path).next() {
        _ if !root.walked.is_empty() => root.walked.clone(),
        _ if is_no_project && !is_spec() => path.clone(),
        Some(outermost) if is_catch_all => outermost.into(),
        _ => FilePath::default(),
    };
    Root { walked, ..root }
}

fn is_marked(root: &Root) -> bool {
    ROOT_MARKERS.iter().any(|marker| root.folder.join(marker).exists())
}
