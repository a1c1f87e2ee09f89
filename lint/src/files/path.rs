//! Paths inside a project: relative to its root, with `/`, ordered by their bytes.

use std::borrow::Borrow;
use std::collections::BTreeMap;
use std::fmt;
use std::ops::Bound::{Included, Unbounded};
use std::ops::Deref;
use std::path::Path;
use std::sync::Arc;

#[derive(Clone, Default, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize)]
pub struct FilePath(Arc<str>);

impl FilePath {
    /// `path` as seen from `root`, if it lies inside.
    pub fn under(root: &Path, path: &Path) -> Option<Self> {
        Some(slashed(path.strip_prefix(root).ok()?).into())
    }
}

impl<T: Into<Arc<str>>> From<T> for FilePath {
    fn from(path: T) -> Self {
        Self(path.into())
    }
}

impl Deref for FilePath {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl Borrow<str> for FilePath {
    fn borrow(&self) -> &str {
        self
    }
}

impl AsRef<str> for FilePath {
    fn as_ref(&self) -> &str {
        self
    }
}

impl fmt::Display for FilePath {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self)
    }
}

impl fmt::Debug for FilePath {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// An operating system path, written with `/`.
pub fn slashed(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// The last segment.
pub fn name(path: &str) -> &str {
    memchr::memrchr(b'/', path.as_bytes()).map_or(path, |slash| &path[slash + 1..])
}

/// The folder that holds `path`; empty for the root.
pub fn parent(path: &str) -> &str {
    &path[..memchr::memrchr(b'/', path.as_bytes()).unwrap_or(0)]
}

/// The name without its extension.
pub(crate) fn stem(path: &str) -> &str {
    split_name(path).0
}

/// What follows the name's last dot; empty if there is none, as in `.gitignore`.
pub fn extension(path: &str) -> &str {
    split_name(path).1
}

fn split_name(path: &str) -> (&str, &str) {
    let name = name(path);
    name.rsplit_once('.').filter(|(stem, _)| !stem.is_empty()).unwrap_or((name, ""))
}

/// Whether the name ends in `.md`, in any case.
pub fn is_markdown(path: &str) -> bool {
    path.as_bytes().last_chunk::<3>().is_some_and(|end| end.eq_ignore_ascii_case(b".md"))
}

/// Whether the name of a folder on the way starts with a dot, as those of runtimes do.
pub(crate) fn has_dot_folder(path: &str) -> bool {
    dot_folders(path).next().is_some()
}

/// The folders that hold `path` and whose names start with a dot, nearest first.
pub(crate) fn dot_folders(path: &str) -> impl Iterator<Item = &str> {
    let folder = parent(path);
    let dots = memchr::memrchr_iter(b'.', folder.as_bytes());
    let starts = dots.filter(move |at| *at == 0 || folder[..*at].ends_with('/'));
    starts.map(move |at| folder[at..].find('/').map_or(folder, |length| &folder[..at + length]))
}

/// The folders that hold `path`, nearest first, ending with the root.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    upwards(path).skip(1)
}

/// `path`, then its [`ancestors`].
pub fn upwards(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| (!path.is_empty()).then(|| parent(path)))
}

/// The folders that hold `path`, outermost first and without the root, then `path` itself.
pub fn prefixes(path: &str) -> impl Iterator<Item = &str> + Clone {
    path.match_indices('/').map(|(slash, _)| &path[..slash]).chain([path])
}

/// `path`, then what is left of it without each of its folders in turn.
pub(crate) fn tails(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |it| Some(it.split_once('/')?.1))
}

pub fn join(folder: &str, rest: &str) -> String {
    let slash = if folder.is_empty() || rest.is_empty() { "" } else { "/" };
    [folder, slash, rest].concat()
}

/// `path` as seen from `folder`, if it lies below it.
pub fn below<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    if folder.is_empty() { Some(path) } else { path.strip_prefix(folder)?.strip_prefix('/') }
}

/// The names in `folder`: each with its own entry, if `map` has that, and with `None`, if `map` has
/// paths below it. The cost does not grow with what lies deeper.
pub fn nearest_below<'m, K: Borrow<str> + Ord, V>(
    map: &'m BTreeMap<K, V>,
    folder: &str,
) -> impl Iterator<Item = (&'m str, Option<(&'m K, &'m V)>)> {
    let from = |start: &str| map.range::<str, _>((Included(start), Unbounded));
    // No name sorts before this one, and the root itself does.
    let mut rest = from(&join(folder, "\0"));
    std::iter::from_fn(move || {
        let (path, value) = rest.next()?;
        let inside = below(path.borrow(), folder)?;
        let Some((name, _)) = inside.split_once('/') else {
            return Some((inside, Some((path, value))));
        };
        // `0` is the character after `/`.
        rest = from(&(join(folder, name) + "0"));
        Some((name, None))
    })
}

/// Whether `path` is `folder` or lies below it.
pub fn is_within(path: &str, folder: &str) -> bool {
    path == folder || below(path, folder).is_some()
}

/// Where `reference` leads from `folder`, or `None` if it is absolute or leaves the project.
pub fn resolve(folder: &str, reference: &str) -> Option<String> {
    if reference.starts_with('/') {
        return None;
    }
    let mut segments: Vec<&str> = Vec::new();
    for segment in folder.split('/').chain(reference.split('/')) {
        match segment {
            "" | "." => {}
            ".." => _ = segments.pop()?,
            _ => segments.push(segment),
        }
    }
    Some(segments.join("/"))
}
