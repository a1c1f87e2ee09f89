//! Mapping a part of a scalar's decoded text back to the file.

use std::ops::Range;

use super::{Node, Style};
use crate::span::Span;

impl Node {
    /// Where `range` of this scalar's decoded text stands in `text`, the file. White space at
    /// either end of the range stands for that whole run of white space, which quoting and
    /// folding may have written differently.
    pub(crate) fn span_of(&self, text: &str, range: Range<usize>) -> Option<Span> {
        let decoded = self.as_text().filter(|_| self.style != Style::Borrowed)?;
        let quote = usize::from(self.style.is_quoted());
        let inner = Span::new(self.span.start + quote, self.span.end.checked_sub(quote)?);
        let written = text.get(inner.range())?;
        if written == decoded {
            return Some(Span::from(range).shifted(inner.start));
        }
        let visible = visible_characters(written, self.style);
        let count = |part: &str| part.chars().filter(|c| !c.is_whitespace()).count();
        if visible.len() != count(decoded) {
            return None;
        }
        let (before, part) = (count(decoded.get(..range.start)?), decoded.get(range)?);
        let start_of = |index: usize| visible.get(index).map_or(written.len(), |it| it.start);
        let end_before = |index: usize| index.checked_sub(1).map_or(0, |it| visible[it].end);
        let is_visible = |c: char| !c.is_whitespace();
        let after = before + count(part);
        let start =
            if part.starts_with(is_visible) { start_of(before) } else { end_before(before) };
        let end =
            if part.ends_with(char::is_whitespace) { start_of(after) } else { end_before(after) };
        Some(Span::new(start, end).shifted(inner.start))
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
