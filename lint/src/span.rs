//! Byte ranges in a file's normalised text (see [`crate::files::Source`]).

use std::ops::{Deref, Index, Range};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub const fn new(start: usize, end: usize) -> Self {
        Self { start, end }
    }

    pub const fn empty(at: usize) -> Self {
        Self::new(at, at)
    }

    /// Where `part` lies in `text`, of which it must be a slice.
    pub fn of(part: &str, text: &str) -> Self {
        let start = part.as_ptr().addr() - text.as_ptr().addr();
        debug_assert!(start + part.len() <= text.len());
        Self::new(start, start + part.len())
    }

    /// The line around `offset`, without its line break.
    pub(crate) fn line_at(text: &str, offset: usize) -> Self {
        let bytes = text.as_bytes();
        let start = memchr::memrchr(b'\n', &bytes[..offset]).map_or(0, |at| at + 1);
        let end = memchr::memchr(b'\n', &bytes[offset..]).map_or(text.len(), |at| offset + at);
        Self::new(start, end)
    }

    /// The run of characters that `is_part` around `offset`. It may be empty.
    pub(crate) fn word_at(text: &str, offset: usize, is_part: impl Fn(char) -> bool) -> Self {
        let start = text[..offset].trim_end_matches(&is_part).len();
        Self::new(start, text.len() - text[offset..].trim_start_matches(&is_part).len())
    }

    pub const fn len(self) -> usize {
        self.end - self.start
    }

    pub const fn is_empty(self) -> bool {
        self.start == self.end
    }

    pub const fn range(self) -> Range<usize> {
        self.start..self.end
    }

    pub const fn contains(self, offset: usize) -> bool {
        self.start <= offset && offset < self.end
    }

    /// Like [`Self::contains`], but a cursor just past the end counts.
    pub const fn touches(self, offset: usize) -> bool {
        self.start <= offset && offset <= self.end
    }

    pub const fn shifted(self, by: usize) -> Self {
        Self::new(self.start + by, self.end + by)
    }

    /// The smallest span that holds both.
    pub fn join(self, other: Self) -> Self {
        Self::new(self.start.min(other.start), self.end.max(other.end))
    }

    pub fn trimmed(self, text: &str) -> Self {
        Self::of(text[self].trim(), text)
    }

    /// The whole lines that the span touches, with the last one's line break.
    pub fn whole_lines(self, text: &str) -> Self {
        let end = Self::line_at(text, self.end).end;
        Self::new(Self::line_at(text, self.start).start, text.len().min(end + 1))
    }
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Self {
        Self::new(range.start, range.end)
    }
}

impl Index<Span> for str {
    type Output = str;

    fn index(&self, span: Span) -> &str {
        &self[span.range()]
    }
}

/// A value and where it was written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Spanned<T> {
    pub value: T,
    pub span: Span,
}

impl<T> Spanned<T> {
    pub const fn new(value: T, span: Span) -> Self {
        Self { value, span }
    }
}

impl Spanned<String> {
    /// A copy of `part`, which must be a slice of `text`.
    pub fn of(part: &str, text: &str) -> Self {
        Self::new(part.to_owned(), Span::of(part, text))
    }
}

impl<T> Deref for Spanned<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

/// `spans` sorted, with those that overlap or touch joined.
pub(crate) fn merged(mut spans: Vec<Span>) -> Vec<Span> {
    spans.sort();
    spans.dedup_by(|later, first| {
        let overlaps = later.start <= first.end;
        if overlaps {
            *first = first.join(*later);
        }
        overlaps
    });
    spans
}

/// Whether one of `spans`, which are sorted and disjoint, holds `offset`.
pub(crate) fn any_contains(spans: &[Span], offset: usize) -> bool {
    containing(spans, offset, |span| *span).is_some()
}

/// The one of `items`, whose spans are sorted and disjoint, that holds `offset`.
pub(crate) fn containing<T>(items: &[T], offset: usize, span: impl Fn(&T) -> Span) -> Option<&T> {
    let next = items.partition_point(|it| span(it).end <= offset);
    items.get(next).filter(|it| span(it).contains(offset))
}

/// The part of `sorted` whose members start in `span`.
pub(crate) fn starting_in<T>(sorted: &[T], span: Span, start: impl Fn(&T) -> usize) -> &[T] {
    let from = |offset: usize| sorted.partition_point(|it| start(it) < offset);
    &sorted[from(span.start)..from(span.end)]
}
