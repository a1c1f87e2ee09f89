//! The little that must be known of a git repository. Git itself is not run.

use std::path::{Path, PathBuf};
use std::{fs, io};

use gix_index::hash::Kind as HashKind;

use super::IsTracked;
use super::path::{self, FilePath};

/// Answers for the paths below `folder`, from the index of the nearest repository at or above it.
pub(super) fn tracked(folder: &Path) -> Option<IsTracked> {
    let top = folder.ancestors().find(|it| it.join(".git").exists())?;
    let inside = FilePath::under(top, folder)?;
    let index = git_index(top, None).ok()?;
    Some(Box::new(move |below| {
        let path = path::join(&inside, below);
        let path = path.as_str().into();
        index.entry_index_by_path(path).is_ok() || index.path_is_directory(path)
    }))
}

/// The index of the work tree at `top`, or the `other` file that stands in for it.
pub fn git_index(top: &Path, other: Option<&Path>) -> io::Result<gix_index::File> {
    let own = git_folder(top).filter(|it| it.is_dir()).ok_or(io::ErrorKind::NotFound)?;
    let file = other.map_or_else(|| own.join("index"), |it| top.join(it));
    let options = gix_index::decode::Options { thread_limit: Some(1), ..Default::default() };
    gix_index::File::at_or_default(file, hash_kind(&own), true, options).map_err(io::Error::other)
}

/// Whether `git worktree add` made `folder`. A submodule has a `.git` file too, but no `commondir`.
pub(super) fn is_linked_worktree(folder: &Path) -> bool {
    git_folder(folder).is_some_and(|it| it.join("commondir").exists())
}

/// The `.git` folder of a work tree, or the one that its `.git` file names.
fn git_folder(top: &Path) -> Option<PathBuf> {
    let marker = top.join(".git");
    if !marker.is_file() {
        return Some(marker);
    }
    Some(top.join(fs::read_to_string(marker).ok()?.trim_end().strip_prefix("gitdir: ")?))
}

fn hash_kind(git_folder: &Path) -> HashKind {
    let common = fs::read_to_string(git_folder.join("commondir")).unwrap_or_default();
    let config = fs::read_to_string(git_folder.join(common.trim_end()).join("config"));
    let format = config.ok().and_then(|it| setting(&it, "extensions.objectformat"));
    format.and_then(|it| it.parse().ok()).unwrap_or(HashKind::Sha1)
}

/// The value of `key` in the text of a git configuration.
pub(crate) fn setting(config: &str, key: &str) -> Option<String> {
    Some(gix_config::File::try_from(config).ok()?.string(key)?.to_string())
}
