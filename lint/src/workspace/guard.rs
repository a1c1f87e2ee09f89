//! The text that no safe fix may edit, whichever rule offers it.

use crate::engine::Document;
use crate::span::{self, Span};
use crate::syntax::edit::Edit;
use crate::syntax::suppression::Commented;

pub(super) struct Guard {
    /// The suppressions, and the values that an alias repeats. Sorted, and none inside another.
    spans: Vec<Span>,
}

impl Guard {
    pub fn of(file: &Document) -> Self {
        let mut spans = Commented::new(&file.path, file.text(), &file.reading).repeated_values();
        spans.extend(file.suppressions.iter().map(|it| it.comment));
        Self { spans: span::merged(spans) }
    }

    /// An edit right beside a span counts, as it may add to the value or move the comment.
    pub fn forbids(&self, edit: &Edit) -> bool {
        let next = self.spans.partition_point(|it| it.end < edit.span.start);
        self.spans.get(next).is_some_and(|it| it.start <= edit.span.end)
    }
}
