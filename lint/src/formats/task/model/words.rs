//! The words of a path, in which a typo may be made.

use super::paths;
use crate::text::runs;

const LONGEST_PATH: usize = 512;

/// Its words, other than the names of variables.
pub fn path_words(path: &str) -> impl Iterator<Item = &str> {
    let path = if path.len() > LONGEST_PATH { &path[..0] } else { path };
    let variables = paths::variables(path).chain(std::iter::once(path.len()..path.len()));
    variables
        .scan(0, |from, it| Some(&path[std::mem::replace(from, it.end)..it.start]))
        .flat_map(|it| runs(it, char::is_alphabetic))
}
