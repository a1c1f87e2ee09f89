//! The files of a commit or of the index, by their paths from the top of the repository.

use std::collections::BTreeMap;
use std::ops::Bound::{Included, Unbounded};

use gix_hash::ObjectId;
use spec_lint_core::files::{Kind, path};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    File,
    Link,
    Submodule,
}

impl Mode {
    fn of(bits: u32) -> Self {
        match bits {
            0o120000 => Self::Link,
            0o160000 => Self::Submodule,
            _ => Self::File,
        }
    }

    fn kind(self) -> Kind {
        match self {
            Self::File => Kind::File,
            Self::Link => Kind::Link,
            Self::Submodule => Kind::Folder,
        }
    }
}

pub(super) struct Entry {
    pub mode: Mode,
    #[cfg_attr(not(unix), allow(dead_code))]
    pub is_executable: bool,
    pub id: ObjectId,
}

impl Entry {
    pub fn new(mode: u32, id: ObjectId) -> Self {
        Self { mode: Mode::of(mode), is_executable: mode == 0o100755, id }
    }
}

#[derive(Default)]
pub(super) struct Entries(pub BTreeMap<String, Entry>);

impl Entries {
    /// The entries below `folder`, with their paths from there.
    pub fn below<'e>(&'e self, folder: &str) -> impl Iterator<Item = (&'e str, &'e Entry)> {
        let from = self.0.range::<str, _>((Included(&*prefix_of(folder)), Unbounded));
        from.map_while(move |(path, entry)| Some((path::below(path, folder)?, entry)))
    }

    pub fn has_below(&self, folder: &str) -> bool {
        self.below(folder).next().is_some()
    }

    pub fn kind(&self, path: &str) -> Option<Kind> {
        match self.0.get(path) {
            Some(entry) => Some(entry.mode.kind()),
            None if self.has_below(path) => Some(Kind::Folder),
            None => None,
        }
    }

    /// The names in `folder`, without a look at what lies deeper.
    pub fn list(&self, folder: &str) -> Vec<(String, Kind)> {
        let kind = |own: Option<(_, &Entry)>| own.map_or(Kind::Folder, |(_, it)| it.mode.kind());
        path::nearest_below(&self.0, folder).map(|(name, own)| (name.into(), kind(own))).collect()
    }

    /// The submodules below `folder`, with their commits.
    pub fn submodules<'e>(&'e self, folder: &str) -> impl Iterator<Item = (&'e str, ObjectId)> {
        let links = self.below(folder).filter(|(_, entry)| entry.mode == Mode::Submodule);
        links.map(|(path, entry)| (path, entry.id))
    }
}

pub(super) fn prefix_of(folder: &str) -> String {
    if folder.is_empty() { String::new() } else { [folder, "/"].concat() }
}
