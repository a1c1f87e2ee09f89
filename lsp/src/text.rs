//! Between the protocol's positions and the analysis's byte offsets. A rope makes each
//! conversion logarithmic, however long the line.

use std::sync::Arc;

use ropey::Rope;
use spec_lint_core::files::Source;
use spec_lint_core::span::Span;
use tower_lsp_server::ls_types::{Position, Range};

pub const BOM: char = '\u{feff}';

/// What a position's `character` counts.
#[derive(Clone, Copy, Debug)]
pub enum Encoding {
    Utf8,
    Utf16,
}

impl Encoding {
    /// The index of the character at `position`. One past its line or the text means their end.
    pub fn char_at(self, rope: &Rope, position: Position) -> usize {
        let index = position.line as usize;
        let Some(line) = rope.get_line(index) else { return rope.len_chars() };
        let line_break =
            line.chars_at(line.len_chars()).reversed().take_while(|c| matches!(c, '\r' | '\n'));
        let line = line.slice(..line.len_chars() - line_break.count());
        let units = position.character as usize;
        let column = match self {
            Self::Utf8 => line.byte_to_char(units.min(line.len_bytes())),
            Self::Utf16 => line.utf16_cu_to_char(units.min(line.len_utf16_cu())),
        };
        rope.line_to_char(index) + column
    }

    fn position_of(self, rope: &Rope, char: usize) -> Position {
        let units = |char: usize| match self {
            Self::Utf8 => rope.char_to_byte(char),
            Self::Utf16 => rope.char_to_utf16_cu(char),
        };
        let line = rope.char_to_line(char);
        Position::new(line as u32, (units(char) - units(rope.line_to_char(line))) as u32)
    }
}

/// A file's analysed text.
pub struct Text {
    pub source: Arc<Source>,
    /// The text as the client counts it, but for the kind of line break.
    rope: Rope,
    /// The bytes of `rope` that come before the analysed text.
    lead: usize,
    encoding: Encoding,
}

impl Text {
    /// Editors drop a byte order mark as they load a file, so it counts only if the client sent it.
    pub fn new(source: Arc<Source>, is_from_client: bool, encoding: Encoding) -> Self {
        let mut rope = Rope::from_str(source.text());
        if is_from_client && source.stored().starts_with(BOM) {
            rope.insert_char(0, BOM);
        }
        Self { lead: rope.len_bytes() - source.text().len(), source, rope, encoding }
    }

    pub fn offset(&self, position: Position) -> usize {
        let char = self.encoding.char_at(&self.rope, position);
        self.rope.char_to_byte(char).saturating_sub(self.lead)
    }

    pub fn span(&self, range: Range) -> Span {
        Span::empty(self.offset(range.start)).join(Span::empty(self.offset(range.end)))
    }

    pub fn position(&self, offset: usize) -> Position {
        let char = self.rope.byte_to_char((offset + self.lead).min(self.rope.len_bytes()));
        self.encoding.position_of(&self.rope, char)
    }

    pub fn range(&self, span: Span) -> Range {
        Range::new(self.position(span.start), self.position(span.end))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn text(stored: &str, is_from_client: bool, encoding: Encoding) -> Text {
        Text::new(Arc::new(Source::new(stored.into())), is_from_client, encoding)
    }

    #[test]
    fn only_the_protocols_line_breaks_end_a_line() {
        for (encoding, column) in [(Encoding::Utf16, 5), (Encoding::Utf8, 10)] {
            let text = text("a\r\nb\r😀é\u{2028}\u{c}x\n", true, encoding);
            let offset = text.source.text().find('x').unwrap();
            assert_eq!(text.position(offset), Position::new(2, column));
            assert_eq!(text.offset(Position::new(2, column)), offset);
        }
    }

    #[test]
    fn a_position_outside_the_text_or_inside_a_character_is_moved_back() {
        for encoding in [Encoding::Utf8, Encoding::Utf16] {
            let text = text("ab\n😀", true, encoding);
            assert_eq!(text.offset(Position::new(0, 99)), 2);
            assert_eq!(text.offset(Position::new(1, 1)), 3);
            assert_eq!(text.offset(Position::new(9, 0)), 7);
        }
    }

    #[test]
    fn a_byte_order_mark_counts_only_if_the_client_has_it() {
        assert_eq!(text("\u{feff}ab", true, Encoding::Utf16).position(1), Position::new(0, 2));
        assert_eq!(text("\u{feff}ab", false, Encoding::Utf16).position(1), Position::new(0, 1));
    }
}
