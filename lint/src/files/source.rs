//! A file's text. Parsers see it without a byte order mark and with `\n` for every line break;
//! only this type knows how it was stored.

use std::sync::OnceLock;

use serde::Serialize;

use crate::span::Span;

const BOM: &str = "\u{feff}";
/// Positions are counted from checkpoints this far apart, so a huge line stays cheap.
const CHECKPOINT_BYTES: usize = 1024;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Position {
    /// From 1.
    pub line: usize,
    /// From 1, in characters.
    pub column: usize,
    /// In bytes of the file as stored.
    pub offset: usize,
}

#[derive(Debug, Default)]
pub struct Source {
    text: String,
    /// Kept only when it differs from `text`.
    stored: Option<String>,
    /// Offsets in `text` of the line breaks that were stored as two bytes.
    wide_breaks: Vec<usize>,
    /// The line and the column at each.
    checkpoints: OnceLock<Box<[(usize, usize)]>>,
    line_starts: OnceLock<Box<[usize]>>,
}

impl Source {
    pub fn new(stored: String) -> Self {
        let mut rest = stored.strip_prefix(BOM).unwrap_or(&stored);
        if rest.len() == stored.len() && memchr::memchr(b'\r', rest.as_bytes()).is_none() {
            return Self { text: stored, ..Self::default() };
        }
        let mut text = String::with_capacity(rest.len());
        let mut wide_breaks = Vec::new();
        while let Some((line, after)) = rest.split_once('\r') {
            text.push_str(line);
            if after.starts_with('\n') {
                wide_breaks.push(text.len());
            } else {
                text.push('\n');
            }
            rest = after;
        }
        text.push_str(rest);
        Self { text, stored: Some(stored), wide_breaks, ..Self::default() }
    }

    /// The text that spans point into.
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn stored(&self) -> &str {
        self.stored.as_deref().unwrap_or(&self.text)
    }

    /// Tells whether a second read gave the same bytes.
    pub(crate) fn digest(&self) -> u64 {
        twox_hash::XxHash3_64::oneshot(self.stored().as_bytes())
    }

    pub(crate) fn has_byte_order_mark(&self) -> bool {
        self.stored().starts_with(BOM)
    }

    /// The first `length` bytes of the text. Positions in it are those of the whole.
    pub(crate) fn head(&self, length: usize) -> Self {
        Self::new(self.stored()[..self.stored_offset(length)].to_owned())
    }

    /// `text` with this file's line breaks.
    pub fn with_line_breaks(&self, text: &str) -> String {
        let stored = self.stored.as_ref();
        match stored.and_then(|it| Some(&it[self.stored_offset(self.line(0)?.end)..])) {
            Some(rest) if rest.starts_with("\r\n") => text.replace('\n', "\r\n"),
            Some(rest) if rest.starts_with('\r') => text.replace('\n', "\r"),
            _ => text.to_owned(),
        }
    }

    pub fn position(&self, offset: usize) -> Position {
        let (bytes, start) = (self.text.as_bytes(), (1, 1));
        let checkpoints = self.checkpoints.get_or_init(|| {
            let later = bytes.chunks(CHECKPOINT_BYTES).scan(start, |place, chunk| {
                *place = after(*place, chunk);
                Some(*place)
            });
            std::iter::once(start).chain(later).collect()
        });
        let nearest = offset / CHECKPOINT_BYTES;
        let rest = &bytes[nearest * CHECKPOINT_BYTES..offset];
        let (line, column) = after(checkpoints[nearest], rest);
        Position { line, column, offset: self.stored_offset(offset) }
    }

    pub fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            let after_breaks = memchr::memchr_iter(b'\n', self.text.as_bytes()).map(|at| at + 1);
            std::iter::once(0).chain(after_breaks).collect()
        })
    }

    /// The line with this index, counted from 0, without its line break.
    pub fn line(&self, index: usize) -> Option<Span> {
        let starts = self.line_starts();
        let end = starts.get(index + 1).map_or(self.text.len(), |next| next - 1);
        Some(Span::new(*starts.get(index)?, end))
    }

    fn stored_offset(&self, offset: usize) -> usize {
        let bom = if self.has_byte_order_mark() { BOM.len() } else { 0 };
        bom + offset + self.wide_breaks.partition_point(|at| *at < offset)
    }
}

/// The line and the column that `bytes` lead to.
fn after((line, column): (usize, usize), bytes: &[u8]) -> (usize, usize) {
    match memchr::memrchr(b'\n', bytes) {
        Some(last) => (line + bytecount::count(bytes, b'\n'), bytecount::num_chars(&bytes[last..])),
        None => (line, column + bytecount::num_chars(bytes)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_count_characters_and_stored_bytes() {
        let source = Source::new("\u{feff}a\r\n😀é x\nb\rc".into());
        assert_eq!(source.text(), "a\n😀é x\nb\nc");
        let at = |needle| source.position(source.text().find(needle).unwrap());
        assert_eq!(at('a'), Position { line: 1, column: 1, offset: 3 });
        assert_eq!(at('\n'), Position { line: 1, column: 2, offset: 4 });
        assert_eq!(at('x'), Position { line: 2, column: 4, offset: 13 });
        assert_eq!(at('c'), Position { line: 4, column: 1, offset: 17 });
    }

    #[test]
    fn positions_are_right_across_checkpoints() {
        let text = format!("{}{}\n", "é\n".repeat(1000), "€".repeat(2000));
        let source = Source::new(text.clone());
        for offset in (0..=text.len()).filter(|it| text.is_char_boundary(*it)) {
            let before = &text[..offset];
            let column = before.rsplit('\n').next().unwrap().chars().count() + 1;
            let line = bytecount::count(before.as_bytes(), b'\n') + 1;
            assert_eq!(source.position(offset), Position { line, column, offset });
        }
    }
}
