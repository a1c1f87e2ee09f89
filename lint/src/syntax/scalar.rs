//! Mapping a part of a scalar's decoded text back to the file.

use std::cell::RefCell;
use std::ops::Range;
use std::sync::Arc;

use super::{Node, Style, Value};
use crate::span::Span;

thread_local! {
    /// One long scalar may have a finding in each of its words.
    static LAST_ALIGNED: RefCell<Option<Alignment>> = const { RefCell::new(None) };
}

/// The characters of a scalar that are not white space, as decoded and as written.
struct Alignment {
    /// Its address tells the scalar, and no other can have that while it is held.
    of: Arc<str>,
    decoded: Vec<usize>,
    written: Vec<Span>,
}

impl Node {
    /// Where `range` of this scalar's decoded text stands in `text`, the file. White space at
    /// either end of the range stands for that whole run of white space, which quoting and
    /// folding may have written differently.
    pub(crate) fn span_of(&self, text: &str, range: Range<usize>) -> Option<Span> {
        let Value::Scalar(_, decoded) = &self.value else { return None };
        if self.is_null() || self.style == Style::Borrowed {
            return None;
        }
        let quote = usize::from(self.style.is_quoted());
        let inner = Span::new(self.span.start + quote, self.span.end.checked_sub(quote)?);
        let written = text.get(inner.range())?;
        let part = decoded.get(range.clone())?;
        if written.len() == decoded.len() && written.get(range.clone()) == Some(part) {
            return Some(Span::from(range).shifted(inner.start));
        }
        LAST_ALIGNED.with_borrow_mut(|last| {
            last.take_if(|it| !Arc::ptr_eq(&it.of, decoded));
            let alignment =
                last.get_or_insert_with(|| Alignment::new(decoded, written, self.style));
            Some(alignment.span_of(range, part, written.len())?.shifted(inner.start))
        })
    }
}

impl Alignment {
    fn new(decoded: &Arc<str>, written: &str, style: Style) -> Self {
        let visible = decoded.char_indices().filter(|(_, c)| !c.is_whitespace());
        Self {
            of: decoded.clone(),
            decoded: visible.map(|(at, _)| at).collect(),
            written: visible_characters(written, style),
        }
    }

    fn span_of(&self, range: Range<usize>, part: &str, length: usize) -> Option<Span> {
        let Self { decoded, written, .. } = self;
        if written.len() != decoded.len() {
            return None;
        }
        let [before, after] =
            [range.start, range.end].map(|at| decoded.partition_point(|it| *it < at));
        let start_of = |index: usize| written.get(index).map_or(length, |it| it.start);
        let end_before = |index: usize| index.checked_sub(1).map_or(0, |it| written[it].end);
        let is_visible = |c: char| !c.is_whitespace();
        let start =
            if part.starts_with(is_visible) { start_of(before) } else { end_before(before) };
        let end =
            if part.ends_with(char::is_whitespace) { start_of(after) } else { end_before(after) };
        Some(Span::new(start, end))
    }
}

/// Where each character that does not decode to white space is written.
fn visible_characters(written: &str, style: Style) -> Vec<Span> {
    let mut spans = Vec::new();
    let mut at = 0;
    while let Some(c) = written[at..].chars().next() {
        let (length, is_visible) = match (style, c) {
            (Style::SingleQuoted, '\'') => (2, true),
            (Style::DoubleQuoted, '\\') => escape(&written[at..]),
            _ => (c.len_utf8(), !c.is_whitespace()),
        };
        spans.extend(is_visible.then_some(Span::new(at, at + length)));
        at = written.ceil_char_boundary(at + length);
    }
    spans
}

/// The length of the escape that starts `written`, and whether it stands for a visible character.
fn escape(written: &str) -> (usize, bool) {
    let digits = match written.as_bytes().get(1) {
        Some(b'x') => 2,
        Some(b'u') => 4,
        Some(b'U') => 8,
        letter => return (2, letter.is_some_and(|it| !b"ntrvfN_LP \t\n".contains(it))),
    };
    match written.get(2..2 + digits).and_then(|hex| u32::from_str_radix(hex, 16).ok()) {
        Some(0xd800..=0xdbff) => (12, true),
        code => (2 + digits, !code.and_then(char::from_u32).is_some_and(char::is_whitespace)),
    }
}

#[cfg(test)]
mod tests {
    use crate::syntax::yaml;

    #[test]
    fn parts_map_back_through_quoting_and_folding() {
        for (text, part, written) in [
            ("k: a || true", " || true", " || true"),
            ("k: 'it''s; b'", "'s", "''s"),
            (r#"k: "\"a\"\n\u00e9 b""#, "\né", r"\n\u00e9"),
            ("k: |\n  a\n  b\n", "\n", "\n  "),
            ("k: >\n  a\n  b c\n", "b c", "b c"),
        ] {
            let root = yaml::parse(text, 0).unwrap();
            let node = root.get("k").unwrap();
            let start = node.as_text().unwrap().find(part).unwrap();
            assert_eq!(&text[node.span_of(text, start..start + part.len()).unwrap()], written);
        }
    }
}
