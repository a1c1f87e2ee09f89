//! A file's text. Parsers see it without a byte order mark and with `\n` for every line break;
//! only this type knows how it was stored.

use std::sync::OnceLock;

use serde::Serialize;

use crate::span::Span;

const BOM: &str = "\u{feff}";
/// Columns are counted from checkpoints this far apart, so a huge line stays cheap.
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
    lines: OnceLock<Lines>,
}

#[derive(Debug)]
struct Lines {
    starts: Vec<usize>,
    characters_before_checkpoint: Vec<usize>,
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
        Self { text, stored: Some(stored), wide_breaks, lines: OnceLock::new() }
    }

    /// The text that spans point into.
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn stored(&self) -> &str {
        self.stored.as_deref().unwrap_or(&self.text)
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
        let first_break = self.line(0).map(|line| &self.stored()[self.stored_offset(line.end)..]);
        match first_break {
            Some(rest) if rest.starts_with("\r\n") => text.replace('\n', "\r\n"),
            Some(rest) if rest.starts_with('\r') => text.replace('\n', "\r"),
            _ => text.to_owned(),
        }
    }

    pub fn position(&self, offset: usize) -> Position {
        let starts = self.line_starts();
        let line = starts.partition_point(|start| *start <= offset);
        let column = self.characters_before(offset) - self.characters_before(starts[line - 1]) + 1;
        Position { line, column, offset: self.stored_offset(offset) }
    }

    pub fn line_starts(&self) -> &[usize] {
        &self.lines().starts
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

    fn characters_before(&self, offset: usize) -> usize {
        let checkpoint = offset / CHECKPOINT_BYTES;
        let rest = &self.text.as_bytes()[checkpoint * CHECKPOINT_BYTES..offset];
        self.lines().characters_before_checkpoint[checkpoint] + bytecount::num_chars(rest)
    }

    fn lines(&self) -> &Lines {
        self.lines.get_or_init(|| {
            let bytes = self.text.as_bytes();
            let after_breaks = memchr::memchr_iter(b'\n', bytes).map(|at| at + 1);
            let totals = bytes.chunks(CHECKPOINT_BYTES).scan(0, |total, chunk| {
                *total += bytecount::num_chars(chunk);
                Some(*total)
            });
            Lines {
                starts: std::iter::once(0).chain(after_breaks).collect(),
                characters_before_checkpoint: std::iter::once(0).chain(totals).collect(),
            }
        })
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
    fn columns_are_right_across_checkpoints() {
        let source = Source::new(format!("x\n{}", "€".repeat(2000)));
        assert_eq!(source.position(source.text().len()).column, 2001);
    }
}
