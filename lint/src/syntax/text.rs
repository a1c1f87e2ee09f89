//! Strings that know where they are written, and how to write another in their place.

use std::ops::{Deref, Range};

use super::edit::{self, Edit};
use super::{Node, Style};
use crate::span::Span;

/// A key or value that is not blank, for a model to keep.
#[derive(Clone, Debug)]
pub struct Text(Node);

impl Text {
    pub fn new(node: &Node) -> Option<Self> {
        node.as_text().filter(|it| !it.trim().is_empty()).map(|_| Self(node.clone()))
    }

    /// The items of a list or a lone value, less those of the wrong type.
    pub fn all(node: Option<&Node>) -> impl Iterator<Item = Self> {
        node.into_iter().flat_map(Node::one_or_many).filter_map(Self::new)
    }

    pub fn span(&self) -> Span {
        self.0.span
    }

    /// Where the value stands in `text`, its file, without quotes.
    pub(crate) fn inner_span(&self, text: &str) -> Span {
        self.span_of(text, 0..self.len()).unwrap_or(self.span())
    }

    /// Where `range` of the value stands in `text`, its file.
    pub(crate) fn span_of(&self, text: &str, range: Range<usize>) -> Option<Span> {
        self.0.span_of(text, range)
    }

    pub fn excerpt(&self) -> Excerpt<'_> {
        Excerpt::whole(&self.0).expect("a text is not blank")
    }

    pub fn set(&self, value: &str) -> Option<Edit> {
        edit::set_string(&self.0, value)
    }

    pub fn replace(&self, text: &str, range: Range<usize>, part: &str) -> Option<Edit> {
        edit::replace_in_string(text, &self.0, range, part)
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        self.0.as_text().unwrap_or_default()
    }
}

/// A part of a scalar's text, borrowed from its tree.
#[derive(Clone, Copy, Debug)]
pub struct Excerpt<'a> {
    pub text: &'a str,
    pub span: Span,
    /// The scalar that holds it.
    pub node: &'a Node,
}

impl<'a> Excerpt<'a> {
    pub fn whole(node: &'a Node) -> Option<Self> {
        let quote = usize::from(node.style.is_quoted());
        let text = node.as_text().map(str::trim).filter(|text| !text.is_empty())?;
        Some(Self { text, span: Span::new(node.span.start + quote, node.span.end - quote), node })
    }

    /// The excerpt that `part`, a slice of this one, makes by itself.
    pub fn part(&self, file: &str, part: &'a str) -> Self {
        let is_literal = file.get(self.span.range()) == Some(self.text);
        let span =
            if is_literal { Span::of(part, self.text).shifted(self.span.start) } else { self.span };
        Self { text: part, span, ..*self }
    }

    /// Writes `new` in its place. `None` if an alias or an escape stands in the way.
    pub fn replace(&self, file: &str, new: &str) -> Option<Edit> {
        if self.node.as_text() == Some(self.text) {
            return edit::set_string(self.node, new);
        }
        let is_literal = self.node.style != Style::Borrowed && file[self.span] == *self.text;
        let needs_no_quotes = new.chars().all(|c| c.is_alphanumeric() || "-_:.".contains(c));
        (is_literal && needs_no_quotes).then(|| Edit::replace(self.span, new))
    }
}
