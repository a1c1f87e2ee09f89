//! Where the paths in a baseline start.

use std::path::{Path, PathBuf};

use crate::files::{self, FilePath, Root, path};

#[derive(Debug)]
pub(super) struct Origin {
    /// The folder that the paths of this run start from.
    anchor: PathBuf,
    /// The baseline's folder, with links resolved.
    kept_in: PathBuf,
    /// The anchor as seen from there, if the baseline lies outside it, where others may share it.
    pub project: Option<String>,
    /// Whether the baseline lies in another project, whose entries name none.
    pub is_guest: bool,
}

impl Origin {
    /// Paths start at the root of the project that holds `file` or, if it is kept elsewhere, at
    /// `folder`, which holds the projects of the run.
    pub fn new(file: &Path, folder: &Path) -> Self {
        let file = files::absolute(file, folder);
        let holder = Root::of(&file, folder);
        let is_marked = holder.folder.join(".git").exists() || holder.config_file().is_some();
        let is_around = is_marked && folder.starts_with(&holder.folder);
        let anchor = if is_around { holder.folder } else { folder.to_owned() };
        let (real_anchor, kept_in) = (real(&anchor), real(&file.with_file_name("")));
        if is_around || kept_in.starts_with(&real_anchor) {
            return Self { anchor, kept_in, project: None, is_guest: false };
        }
        let project = pathdiff::diff_paths(&real_anchor, &kept_in).unwrap_or(real_anchor);
        Self { anchor, kept_in, project: Some(path::slashed(&project)), is_guest: is_marked }
    }

    /// What stands before the paths of the project in `folder`, in the entries of this run.
    pub fn prefix(&self, folder: &Path) -> String {
        FilePath::under(&self.anchor, folder).unwrap_or_default().to_string()
    }

    /// The same for entries that name `project`; `None` if `folder` is no part of that one.
    pub fn prefix_in(&self, project: &str, folder: &Path) -> Option<String> {
        let start = files::absolute(Path::new(project), &self.kept_in);
        Some(FilePath::under(&start, &real(folder))?.to_string())
    }
}

fn real(folder: &Path) -> PathBuf {
    dunce::canonicalize(folder).unwrap_or_else(|_| folder.to_owned())
}
