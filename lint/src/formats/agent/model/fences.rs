//! Where the frontmatter is, also when it is not where a runtime looks for it.

use crate::span::Span;
use crate::syntax::Fault;
use crate::syntax::frontmatter::{self, Frontmatter};
use crate::text::Needle;

pub(super) enum Fences {
    None,
    Closed(Frontmatter),
    Unclosed(Fault),
    Misplaced(Misplaced),
}

/// Frontmatter that a runtime takes for a part of the body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Misplaced {
    /// The opening `---`. At offset 0, the first key follows it on the same line.
    pub opening: Span,
    pub block: Frontmatter,
}

pub(super) fn find(text: &str) -> Fences {
    match frontmatter::find(text) {
        Ok(Some(block)) => Fences::Closed(block),
        Ok(None) => misplaced(text).map_or(Fences::None, Fences::Misplaced),
        Err(fault) => Fences::Unclosed(fault),
    }
}

/// Claude Code ends the block at the next `---`, so any line of dashes closes it.
pub(super) fn find_as_claude_code(text: &str) -> Fences {
    let fences = find(text);
    let (start, end) = match &fences {
        Fences::Closed(block) => (block.inner.start, block.inner.end),
        Fences::Unclosed(fault) => (fault.span.end, text.len()),
        Fences::None | Fences::Misplaced(_) => return fences,
    };
    if first_dashes(text, Span::new(start, end)).is_none() {
        return fences;
    }
    let is_closed = matches!(fences, Fences::Closed(_));
    let is_closing = |line: &&str| is_dashes(line) && (!is_closed || line.starts_with('-'));
    match text[start..end].lines().find(is_closing) {
        Some(line) => Fences::Closed(closed_at(text, Span::of(line, text).start)),
        None => fences,
    }
}

/// The block of a file that starts with a fence, if it ended at `offset`.
pub(super) fn closed_at(text: &str, offset: usize) -> Frontmatter {
    let inner = Span::new(Span::line_at(text, 0).end + 1, offset);
    Frontmatter { inner, body: Span::empty(offset).whole_lines(text).end }
}

pub(super) fn first_dashes(text: &str, within: Span) -> Option<Span> {
    static DASHES: Needle = Needle::new("---");
    let at = within.start + DASHES.starts_in(&text[within]).next()?;
    Some(Span::new(at, at + 3))
}

pub(super) fn is_dashes(line: &str) -> bool {
    line.trim().strip_prefix("---").is_some_and(|rest| rest.bytes().all(|it| it == b'-'))
}

fn misplaced(text: &str) -> Option<Misplaced> {
    let mut rest = text.trim_start();
    while let Some(comment) = rest.strip_prefix("<!--") {
        rest = comment.split_once("-->")?.1.trim_start();
    }
    let opening = Span::of(rest.get(..3).filter(|it| *it == "---")?, text);
    let block = if opening.start == 0 {
        let (key, _) = rest[3..].lines().next()?.trim_start().split_once(':')?;
        let closing = rest.lines().find(|line| frontmatter::is_fence(line))?;
        let closing = super::repair::is_key(key).then(|| Span::of(closing, text))?;
        let inner = Span::new(Span::of(key, text).start, closing.start);
        Frontmatter { inner, body: closing.whole_lines(text).end }
    } else {
        let block = frontmatter::find(rest).ok()??;
        Frontmatter { inner: block.inner.shifted(opening.start), body: block.body + opening.start }
    };
    let mut keys = frontmatter::key_lines(&text[block.inner]).map(|(key, _)| key);
    let is_meant = opening.start == 0 || keys.any(|key| matches!(key, "name" | "description"));
    is_meant.then_some(Misplaced { opening, block })
}
