//! The files of a commit or of the index, by their paths from the top of the repository.

use std::collections::BTreeMap;
use std::ops::Bound::{Included, Unbounded};

use spec_lint_core::files::Kind;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    File,
    /// A staged file that git stores in another form, as with LFS or git-crypt.
    Filtered,
    Link,
    Submodule,
}

impl Mode {
    pub fn parse(octal: &str) -> Self {
        match octal {
            "120000" => Self::Link,
            "160000" => Self::Submodule,
            _ => Self::File,
        }
    }

    fn kind(self) -> Kind {
        match self {
            Self::File | Self::Filtered => Kind::File,
            Self::Link => Kind::Link,
            Self::Submodule => Kind::Folder,
        }
    }
}

pub(super) struct Entry {
    pub mode: Mode,
    #[cfg_attr(not(unix), allow(dead_code))]
    pub is_executable: bool,
    pub id: String,
}

impl Entry {
    pub fn new(octal_mode: &str, id: &str) -> Self {
        Self { mode: Mode::parse(octal_mode), is_executable: octal_mode == "100755", id: id.into() }
    }
}

#[derive(Default)]
pub(super) struct Entries(pub BTreeMap<String, Entry>);

impl Entries {
    /// The entries below `folder`, with their paths from there.
    pub fn below<'e>(
        &'e self,
        folder: &str,
    ) -> impl Iterator<Item = (&'e str, &'e Entry)> + use<'e> {
        let prefix = prefix_of(folder);
        let from = self.0.range::<str, _>((Included(&*prefix), Unbounded));
        from.map_while(move |(path, entry)| Some((path.strip_prefix(&prefix)?, entry)))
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
        let (prefix, mut names) = (prefix_of(folder), Vec::new());
        let mut from = prefix.clone();
        while let Some((path, entry)) = self.0.range(from..).next()
            && let Some(rest) = path.strip_prefix(&prefix)
        {
            let (name, kind, past) = match rest.split_once('/') {
                // `0` is the character after `/`.
                Some((name, _)) => (name, Kind::Folder, '0'),
                None => (rest, entry.mode.kind(), '\0'),
            };
            from = format!("{prefix}{name}{past}");
            names.push((name.to_owned(), kind));
        }
        names
    }

    /// The submodules below `folder`, with their commits.
    pub fn submodules<'e>(&'e self, folder: &str) -> impl Iterator<Item = (&'e str, &'e str)> {
        let links = self.below(folder).filter(|(_, entry)| entry.mode == Mode::Submodule);
        links.map(|(path, entry)| (path, &*entry.id))
    }
}

fn prefix_of(folder: &str) -> String {
    if folder.is_empty() { String::new() } else { format!("{folder}/") }
}
