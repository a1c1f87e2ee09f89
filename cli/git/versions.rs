//! Which files of a run have the text that a revision had. Git's id of a text is its hash, so
//! this trusts no time stamp and needs no word from git.

use std::collections::HashMap;
use std::sync::Arc;

use gix_hash::{Kind, ObjectId};
use parking_lot::Mutex;
use spec_lint_core::files::{Disk, Overlay, Root};

use super::Snapshot;

/// The texts that a run has read.
pub enum Versions {
    /// The SHA-1 id of each file. In a SHA-256 repository all files therefore count as changed.
    OnDisk(Arc<Mutex<HashMap<String, ObjectId>>>),
    Staged(Snapshot),
}

impl Versions {
    /// The files on `disk`, and the versions that will have been read of them.
    pub fn on_disk(disk: Disk) -> (Overlay, Self) {
        let ids = Arc::new(Mutex::new(HashMap::new()));
        let versions = Self::OnDisk(ids.clone());
        let files = Overlay::over(disk).watched_by(move |path, bytes| {
            // A second read is only for showing a finding.
            let is_known = ids.lock().contains_key(path);
            if !is_known && let Some(id) = blob_id(Kind::Sha1, bytes) {
                ids.lock().insert(path.to_owned(), id);
            }
        });
        (files, versions)
    }

    /// Whether `earlier` has the text that was read at `path`, which leads through no link.
    pub fn is_same_in(&self, earlier: &Snapshot, path: &str) -> bool {
        let Some(then) = earlier.id(path) else {
            return matches!(self, Self::OnDisk(_)) && earlier.is_read_from_disk(path);
        };
        let now = match self {
            Self::OnDisk(ids) => ids.lock().get(path).copied(),
            Self::Staged(staged) => staged.id(path),
        };
        now == Some(then)
    }

    /// The path of the configuration that the project at `root` has today.
    pub fn config_of(&self, root: &Root) -> Option<String> {
        match self {
            Self::OnDisk(_) => root.config_in(&Disk::new(&root.folder)),
            Self::Staged(staged) => root.config_in(staged),
        }
    }
}

/// `None` for a text that was made to collide with another.
pub(super) fn blob_id(kind: Kind, bytes: &[u8]) -> Option<ObjectId> {
    let mut hasher = gix_hash::hasher(kind);
    hasher.update(format!("blob {}\0", bytes.len()).as_bytes());
    hasher.update(bytes);
    hasher.try_finalize().ok()
}
