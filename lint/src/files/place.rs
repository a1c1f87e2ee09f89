//! A span in a file.

use super::FilePath;
use crate::span::Span;

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Place {
    pub path: FilePath,
    pub span: Span,
}

impl Place {
    /// The very start of a file.
    pub(crate) fn top_of(path: &str) -> Self {
        Self { path: path.into(), span: Span::empty(0) }
    }
}
