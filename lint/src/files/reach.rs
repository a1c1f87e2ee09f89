//! How much of a project is walked for the sake of a few named files.

use std::collections::BTreeSet;

use super::path::upwards;
use super::scan::is_within_any;
use super::zone::Zone;
use super::{FilePath, path};

/// The walk also enters whatever a runtime or a plugin loads from a folder that it lists, since
/// that is where the links to a spec are.
#[derive(Clone, Default)]
pub(crate) struct Reach {
    listed: BTreeSet<FilePath>,
    whole: BTreeSet<FilePath>,
}

impl Reach {
    pub(super) fn add_way_to(&mut self, path: &str) {
        self.listed.extend(upwards(path).map(FilePath::from));
    }

    pub(super) fn add_whole(&mut self, folder: &str) {
        self.add_way_to(folder);
        self.whole.insert(folder.into());
    }

    /// True if that added anything.
    pub fn extend(&mut self, other: &Self) -> bool {
        let before = self.listed.len() + self.whole.len();
        self.listed.extend(other.listed.iter().cloned());
        self.whole.extend(other.whole.iter().cloned());
        self.listed.len() + self.whole.len() > before
    }

    pub(super) fn asks_for(&self, folder: &str) -> bool {
        self.listed.contains(folder) || is_within_any(folder, &self.whole)
    }

    /// Whether the walk enters `folder`, which is really at `real` and lies in the zone `outer`.
    pub(super) fn enters(&self, folder: &str, real: Option<&str>, outer: Zone) -> bool {
        outer.as_plugin().loads(path::name(folder))
            || self.asks_for(folder)
            || real.is_some_and(|it| self.listed.contains(it))
    }
}
