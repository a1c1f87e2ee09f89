//! Paths as the user gives and sees them.

use std::collections::BTreeSet;
use std::env;
use std::path::{Path, PathBuf};

use spec_lint_core::files::{FilePath, Root, path};

use crate::failure::Failure;

/// The deepest path that is, or holds, each of `paths`.
pub fn common_folder(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> PathBuf {
    let paths = paths.into_iter().map(|path| path.as_ref().components().collect::<PathBuf>());
    let common = paths.reduce(|common, path| {
        common.ancestors().find(|it| path.starts_with(it)).unwrap_or(Path::new("")).to_owned()
    });
    common.unwrap_or_default()
}

/// The deepest path that holds all that was `named` of a project.
pub fn named_folder(root: &Root, named: &BTreeSet<FilePath>) -> PathBuf {
    common_folder(named.iter().map(|path| root.folder.join(&**path)))
}

pub fn current_folder() -> Result<PathBuf, Failure> {
    env::current_dir().map_err(|error| Failure::because("cannot find the current folder", error))
}

pub fn shown(path: &Path, current_folder: &Path) -> String {
    match path.strip_prefix(current_folder) {
        Ok(inside) => path::slashed(inside),
        Err(_) => {
            path::slashed(pathdiff::diff_paths(path, current_folder).as_deref().unwrap_or(path))
        }
    }
}
