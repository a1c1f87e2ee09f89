//! Where a cursor stands in JSON that is still being typed.

use crate::formats::adapter::model::slug::is_slug_character;
use crate::formats::adapter::model::vocabulary::{self, Key};
use crate::formats::adapter::model::{Adapter, BlockKind};
use crate::span::Span;

pub struct Cursor<'t> {
    /// The object whose key is being typed, or the key whose value is.
    pub parent: &'static Key,
    pub is_key: bool,
    /// The word under the cursor, without quotes.
    pub word: Span,
    pub is_quoted: bool,
    /// The earlier members of the same object, each with its value if that is a string.
    pub earlier: Vec<(&'t str, &'t str)>,
}

#[derive(Default)]
struct Level<'t> {
    is_list: bool,
    is_after_colon: bool,
    members: Vec<(&'t str, &'t str)>,
}

impl<'t> Cursor<'t> {
    /// `None` outside the blocks that are, or may become, contracts.
    pub fn at(adapter: &Adapter, text: &'t str, offset: usize) -> Option<Self> {
        let block = adapter.blocks.iter().find(|it| it.content.touches(offset))?;
        if block.kind == BlockKind::Code && block.info(text) != "json" {
            return None;
        }
        let mut levels: Vec<Level<'t>> = Vec::new();
        let mut at = block.content.start;
        let (word, is_quoted) = loop {
            let Some(next) = text[at..offset].chars().next() else {
                break (bare_word(text, offset), false);
            };
            at += next.len_utf8();
            match (next, levels.last_mut()) {
                ('{' | '[', _) => levels.push(Level { is_list: next == '[', ..Level::default() }),
                ('}' | ']', _) => _ = levels.pop(),
                (':' | ',', Some(level)) => level.is_after_colon = next == ':',
                ('"', Some(level)) => {
                    let string = Span::new(at, string_end(text, at));
                    if string.touches(offset) {
                        break (string, true);
                    }
                    match level.members.last_mut().filter(|_| level.is_after_colon) {
                        Some((_, value)) => *value = &text[string],
                        None => level.members.push((&text[string], "")),
                    }
                    at = string.end + 1;
                }
                _ => {}
            }
        };
        let open = levels.iter().filter(|it| !it.is_list && it.is_after_colon);
        let parent = open
            .into_iter()
            .try_fold(vocabulary::block(), |key, it| key.get(it.members.last()?.0))?;
        let level = levels.pop().filter(|it| !it.is_list)?;
        Some(Self {
            parent,
            is_key: !level.is_after_colon,
            word,
            is_quoted,
            earlier: level.members,
        })
    }
}

/// The closing quote or, in a string that has none yet, the end of the line.
fn string_end(text: &str, start: usize) -> usize {
    let mut is_escaped = false;
    let length = text[start..].bytes().position(|byte| {
        let ends = byte == b'\n' || (byte == b'"' && !is_escaped);
        is_escaped = byte == b'\\' && !is_escaped;
        ends
    });
    length.map_or(text.len(), |length| start + length)
}

/// The run of slug characters around `offset`.
pub fn bare_word(text: &str, offset: usize) -> Span {
    Span::word_at(text, offset, is_slug_character)
}
