//! The moves in the server's own edits. Editors ask about them as about the user's, although the
//! edit has mended their references already.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::buffer::Buffers;

/// Open files, each with a version.
type Versions = Vec<(PathBuf, i32)>;

/// For each move, the open files that are edited before it, as they were.
#[derive(Default)]
pub struct OfferedMoves(RefCell<BTreeMap<(PathBuf, PathBuf), Versions>>);

impl OfferedMoves {
    pub fn add(&self, from: PathBuf, to: PathBuf, edited: Versions) {
        self.0.borrow_mut().insert((from, to), edited);
    }

    /// Whether the editor makes this move as a part of an edit. If none of the edit's files has
    /// changed, the user turned it down, and now makes the same move by hand.
    pub fn take(&self, from: &Path, to: &Path, buffers: &Buffers) -> bool {
        let Some(edited) = self.0.borrow_mut().remove(&(from.into(), to.into())) else {
            return false;
        };
        let has_changed = |(file, version): &(PathBuf, i32)| {
            buffers.get(file).is_none_or(|it| it.version != *version)
        };
        edited.is_empty() || edited.iter().any(has_changed)
    }
}
