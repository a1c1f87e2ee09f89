//! Finding the project that a path belongs to.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use path_clean::PathClean;

use super::git;
use super::path::{self, FilePath};
use super::{Disk, Files, Kind, zone};

pub const CONFIG_FILE: &str = "spec-lint.toml";
pub const ROOT_MARKERS: [&str; 2] = [CONFIG_FILE, ".git"];
pub(crate) const TOOL_FOLDERS: [&str; 2] = [".claude", ".converge"];
/// These too belong to the project around them, but hold no configuration of ours.
const HOST_FOLDERS: [&str; 5] = [".codex", ".cursor", ".gemini", ".github", ".opencode"];

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Root {
    pub folder: PathBuf,
    /// The only part that is walked. It is the whole project, except in the home folder.
    pub walked: FilePath,
}

impl Root {
    pub fn at(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into(), walked: FilePath::default() }
    }

    /// The project of `path`. Both paths are absolute.
    pub fn of(path: &Path, current_folder: &Path) -> Self {
        Self::marked_by(path, current_folder, Path::exists)
    }

    /// The same, where `exists` says which of the [`ROOT_MARKERS`] there are.
    pub fn marked_by(path: &Path, current_folder: &Path, exists: impl Fn(&Path) -> bool) -> Self {
        let start = if path.is_dir() { path } else { path.parent().unwrap_or(path) };
        let is_marked = |folder: &&Path| {
            ROOT_MARKERS.iter().any(|marker| exists(&folder.join(marker)))
                && can_be_root(&path::slashed(folder))
        };
        let is_tool_folder = |folder: &&Path| {
            TOOL_FOLDERS.iter().chain(&HOST_FOLDERS).any(|it| folder.ends_with(it))
        };
        let tool_folder = start.ancestors().find(is_tool_folder);
        let folder = (start.ancestors().find(is_marked))
            .or_else(|| tool_folder?.parent())
            .unwrap_or(if start.starts_with(current_folder) { current_folder } else { start });
        let walked = tool_folder
            .filter(|_| is_home(folder))
            .and_then(|tool_folder| FilePath::under(folder, tool_folder));
        Self { folder: folder.to_owned(), walked: walked.unwrap_or_default() }
    }

    /// The project at `folder` below this one, if it is checked along with it. A linked worktree
    /// is not: agents work in those, and each repeats the project on another branch.
    pub fn nested(&self, folder: &str) -> Option<Self> {
        let nested = Self::at(self.folder.join(folder));
        let is_copy = git::is_linked_worktree(&nested.folder)
            && self.folder.ancestors().any(|it| it.join(".git").exists());
        (!is_copy).then_some(nested)
    }

    /// Whether its folder holds all sorts of things, and is too large to walk unasked.
    pub fn is_catch_all(&self) -> bool {
        let folder = &self.folder;
        folder.parent().is_none() || *folder == std::env::temp_dir() || is_home(folder)
    }

    /// The configuration file, if the project has one.
    pub fn config_file(&self) -> Option<PathBuf> {
        Some(self.folder.join(self.config_in(&Disk::new(&self.folder))?))
    }

    /// The path of the configuration file among `files`, which are the project's.
    pub fn config_in(&self, files: &dyn Files) -> Option<String> {
        let folders = std::iter::once("").chain(TOOL_FOLDERS);
        let mut paths = folders.map(|it| path::join(it, CONFIG_FILE));
        paths.find(|path| files.resolve(path).is_some_and(|it| it.kind == Kind::File))
    }
}

/// `$HOME` may lead through a link, and the current folder never does.
fn is_home(folder: &Path) -> bool {
    let home = std::env::home_dir().and_then(|home| dunce::canonicalize(home).ok());
    home.is_some() && home == dunce::canonicalize(folder).ok()
}

/// A `.claude` folder, skill or playbook kept in a repository of its own is still read by its
/// runtime as part of the project around it.
pub(super) fn can_be_root(folder: &str) -> bool {
    let is_definitions = |pair: (&str, &str)| {
        matches!(
            pair,
            (".claude", "agents" | "commands" | "skills") | (".converge", "playbooks" | "skills")
        ) || HOST_FOLDERS.contains(&pair.0) && pair.1 != "skills" && zone::is_place(pair.0, pair.1)
    };
    !TOOL_FOLDERS.contains(&path::name(folder))
        && !folder.split('/').tuple_windows().any(is_definitions)
}

/// `path` made absolute without following links, which count where they stand.
pub fn absolute(path: &Path, current_folder: &Path) -> PathBuf {
    let path = current_folder.join(path).clean();
    if path.starts_with(current_folder) {
        return path;
    }
    // The system names the current folder with links resolved, and a shell's `$PWD` does not. Left
    // as it is, a path from there would be in a second project with the same files.
    let is_current =
        |folder: &&Path| dunce::canonicalize(folder).is_ok_and(|it| it == current_folder);
    let below =
        path.ancestors().filter(is_current).last().and_then(|it| path.strip_prefix(it).ok());
    below.map(|it| current_folder.join(it).clean()).unwrap_or(path)
}
