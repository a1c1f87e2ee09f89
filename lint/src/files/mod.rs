//! Where text comes from. This is the only module of the library that touches the disk.

mod asked;
mod disk;
pub(crate) mod git;
mod ignores;
mod overlay;
pub mod path;
mod place;
mod reach;
mod root;
pub(crate) mod samples;
mod scan;
mod search;
mod source;
mod tree;
mod walk;
pub(crate) mod zone;

use std::io;

pub(crate) use asked::{Asked, Changes, Filter, hash};
pub use disk::Disk;
pub use git::git_index;
pub use ignores::gitignore;
pub use overlay::Overlay;
pub use path::FilePath;
pub use place::Place;
pub(crate) use reach::Reach;
pub(crate) use root::TOOL_FOLDERS;
pub use root::{CONFIG_FILE, ROOT_MARKERS, Root, absolute};
pub(crate) use scan::{below, is_within_any};
pub(crate) use search::Search;
pub use source::{Position, Source};
pub(crate) use tree::Entry;
pub use tree::Tree;
pub(crate) use walk::Skip;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    File,
    Folder,
    Link,
    /// A pipe, socket or device: opening one can block for ever.
    Special,
}

/// What a path leads to once every link in it is followed.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    pub kind: Kind,
    /// `None` outside the project.
    pub path: Option<FilePath>,
}

/// Whether git tracks a path, or anything below it.
pub type IsTracked = Box<dyn Fn(&str) -> bool + Send + Sync>;

/// The files of one project: on disk, in an editor, or at a git revision.
/// Paths are relative to the project root, which is the empty path.
pub trait Files: Send + Sync {
    /// The names in a folder, in any order. Links are not followed.
    fn list(&self, folder: &str) -> io::Result<Vec<(String, Kind)>>;

    /// A regular file's bytes. It may stop anywhere past [`crate::limits::FILE_BYTES`].
    fn read(&self, path: &str) -> io::Result<Vec<u8>>;

    fn resolve(&self, path: &str) -> Option<Target>;

    /// Whether a regular file has a run bit. `None` where there is no such thing, as on Windows.
    fn is_executable(&self, _path: &str) -> Option<bool> {
        None
    }

    /// What git tracks, by paths from `folder`. No `.gitignore` hides these.
    fn tracked(&self, _folder: &str) -> Option<IsTracked> {
        None
    }
}

pub(crate) fn read_inside(files: &dyn Files, path: &str) -> io::Result<Vec<u8>> {
    let target = files.resolve(path).ok_or(io::ErrorKind::NotFound)?;
    let real = target.path.ok_or_else(|| io::Error::other("it leads outside the project"))?;
    read_regular(files, &real, target.kind)
}

fn read_regular(files: &dyn Files, path: &str, kind: Kind) -> io::Result<Vec<u8>> {
    match kind {
        Kind::File => files.read(path),
        Kind::Folder => Err(io::Error::other("it is a folder")),
        Kind::Link | Kind::Special => Err(io::Error::other("it is a pipe, socket or device")),
    }
}
