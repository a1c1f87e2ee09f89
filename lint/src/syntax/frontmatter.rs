//! Finding the block between two `---` lines at the top of a Markdown file.

use super::{Fault, FaultKind};
use crate::span::Span;
use crate::text::Needle;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Frontmatter {
    /// The lines between the fences.
    pub inner: Span,
    /// Where the text after the closing fence's line starts.
    pub body: usize,
}

/// `Ok(None)` if the file does not start with a fence.
pub fn find(text: &str) -> Result<Option<Frontmatter>, Fault> {
    if !text.starts_with("---") {
        return Ok(None);
    }
    let opening = Span::line_at(text, 0);
    if !is_fence(&text[opening]) {
        return Ok(None);
    }
    static CLOSING: Needle = Needle::new("\n---");
    let mut lines = CLOSING.starts_in(text).map(|at| Span::line_at(text, at + 1));
    match lines.find(|line| is_fence(&text[*line])) {
        Some(closing) => Ok(Some(Frontmatter {
            inner: Span::new(opening.end + 1, closing.start),
            body: closing.whole_lines(text).end,
        })),
        None => {
            Err(Fault::new(FaultKind::UnclosedFrontmatter, opening, "this `---` is never closed"))
        }
    }
}

/// Where the Markdown starts: after the frontmatter, or at the top if there is none.
pub fn body_start(text: &str) -> usize {
    find(text).ok().flatten().map_or(0, |frontmatter| frontmatter.body)
}

pub(crate) fn is_fence(line: &str) -> bool {
    line.trim_end() == "---"
}

/// The `key: value` lines of a block, each split at its first colon, for readers that do not
/// parse YAML. The key keeps its indentation; both parts are slices of `block`.
pub(crate) fn key_lines(block: &str) -> impl Iterator<Item = (&str, &str)> {
    let pairs = block.lines().filter_map(|line| line.split_once(':'));
    pairs.map(|(key, value)| (key.trim_end(), value.trim()))
}
