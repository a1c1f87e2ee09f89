//! The questions that a result put to the tree, which tell whether a change can alter it.

use std::collections::BTreeSet;
use std::hash::{BuildHasher, Hash};
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::path::upwards;
use super::{FilePath, Reach, path};

/// How the tree differs from what it was.
#[derive(Default)]
pub(crate) struct Changes {
    /// The walked files and folders that came, went or became something else, and what the links
    /// among them lead to.
    pub entries: BTreeSet<FilePath>,
    /// Those, and the other paths at or below which an answer may differ.
    pub places: BTreeSet<FilePath>,
    /// A path was named or withdrawn, and may be read as something else for that.
    pub has_named: bool,
    pub is_everything: bool,
}

/// What only the disk can say, and no walk or watch keeps up with.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Probe {
    Target,
    Names,
    RunBit,
    Tracked,
}

pub(crate) type Filter = Arc<dyn Fn(&str) -> bool + Send + Sync>;

/// Paths are kept as hashes, since a collision costs only a needless rebuild.
#[derive(Default)]
pub(crate) struct Asked {
    /// The paths that were asked about, and the folders that hold them.
    places: FxHashSet<u64>,
    /// The folders whose files were listed, at any depth.
    subtrees: FxHashSet<u64>,
    /// The folders whose own names were listed.
    listings: FxHashSet<u64>,
    /// Each picked paths from the whole tree.
    pub(super) filters: Vec<Filter>,
    /// With a hash of each answer.
    pub(super) probes: FxHashMap<(FilePath, Probe), u64>,
    pub(super) has_named: bool,
    /// What a narrow walk had put off, so that the answers about it cannot be trusted.
    pub unreached: Reach,
}

impl Asked {
    pub(super) fn about(&mut self, path: &str) {
        for place in upwards(path) {
            if !self.places.insert(hash(place)) {
                break;
            }
        }
    }

    pub(super) fn for_files_below(&mut self, folder: &str) {
        self.subtrees.insert(hash(folder));
    }

    pub(super) fn for_names_in(&mut self, folder: &str) {
        self.listings.insert(hash(folder));
    }

    pub fn has_searched_everywhere(&self) -> bool {
        !self.filters.is_empty()
    }

    pub fn is_changed_by(&self, changes: &Changes) -> bool {
        let was_asked = |path: &FilePath| {
            self.places.contains(&hash(&**path))
                || self.listings.contains(&hash(path::parent(path)))
        };
        let was_listed = |path: &FilePath| {
            self.filters.iter().any(|picks| picks(path))
                || !self.subtrees.is_empty()
                    && path::ancestors(path).any(|it| self.subtrees.contains(&hash(it)))
        };
        changes.is_everything
            || changes.has_named && self.has_named
            || changes.places.iter().any(was_asked)
            || changes.entries.iter().any(was_listed)
    }
}

pub(crate) fn hash(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}
