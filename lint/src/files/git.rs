//! The two things that the walk must know of a git repository. Git itself is not run.

use std::fs;
use std::path::{Path, PathBuf};

use gix_index::hash::Kind as HashKind;

use super::IsTracked;
use super::path::{self, FilePath};

/// Answers for the paths below `folder`, from the index of the nearest repository at or above it.
pub(super) fn tracked(folder: &Path) -> Option<IsTracked> {
    let top = folder.ancestors().find(|it| it.join(".git").exists())?;
    let inside = FilePath::under(top, folder)?;
    let own = git_folder(top)?;
    let options = gix_index::decode::Options { thread_limit: Some(1), ..Default::default() };
    let index = gix_index::File::at(own.join("index"), hash_kind(&own), true, options).ok()?;
    Some(Box::new(move |below| {
        let path = path::join(&inside, below);
        let path = path.as_str().into();
        index.entry_index_by_path(path).is_ok() || index.path_is_directory(path)
    }))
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
    if config.is_ok_and(|it| it.contains("objectformat = sha256")) {
        HashKind::Sha256
    } else {
        HashKind::Sha1
    }
}
