//! Where the cursor is in YAML, JSON or TOML that need not parse, and how to write a word there.

mod flow;
mod toml;
mod yaml;

use super::edit;
use crate::span::Span;

#[derive(Debug, PartialEq, Eq)]
pub struct Cursor<'t> {
    /// The keys that lead to the cursor, outermost first. List items add none.
    pub keys: Vec<&'t str>,
    pub slot: Slot,
    /// The key, value or list item being typed, without quotes. It may be empty.
    pub word: Span,
    /// The other keys of the mapping at the cursor, as slices of the text.
    pub siblings: Vec<&'t str>,
    /// Whether a key here needs no `:` or `=` added.
    has_separator: bool,
    text: &'t str,
    syntax: Syntax,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    /// A key of the mapping under `keys`.
    Key,
    /// The value of the last of `keys`, or one item of its bracketed or comma-separated list.
    Value,
    /// After `- ` with no colon yet: an item of the list under `keys`, or that item's first key.
    Item,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Syntax {
    Yaml,
    Json,
    Toml,
}

const QUOTES: [char; 2] = ['"', '\''];

impl<'t> Cursor<'t> {
    /// The cursor in the JSON, with or without comments, that fills `area` of `text`.
    pub fn in_json(text: &'t str, area: Span, offset: usize) -> Option<Self> {
        flow::cursor(text, area, offset, Syntax::Json)
    }

    /// Whether a value or list item of exactly these keys is being typed.
    pub fn is_value_of(&self, keys: &[&str]) -> bool {
        self.slot != Slot::Key && self.keys == keys
    }

    pub fn word_text(&self) -> &'t str {
        &self.text[self.word]
    }

    /// The scalar that follows the sibling `key` on its line.
    pub fn sibling_value(&self, key: &str) -> Option<&'t str> {
        let key = Span::of(self.siblings.iter().find(|it| **it == key)?, self.text);
        let (_, rest) = self.text[key.end..].split_once([':', '='])?;
        Some(unquoted(rest.split([',', '}', '\n']).next()?))
    }

    /// The quote that opens the word.
    pub fn quote(&self) -> Option<char> {
        self.text[..self.word.start].chars().next_back().filter(|it| QUOTES.contains(it))
    }

    /// `value` as it must be written in place of the word, with the quotes that are missing.
    pub fn written_string(&self, value: &str) -> String {
        let (quote, quoted) = match self.quote() {
            None if self.syntax == Syntax::Yaml => return edit::yaml_string(value, true),
            None => return edit::double_quoted(value),
            Some('"') => ('"', edit::double_quoted(value)),
            Some(quote) => (quote, edit::single_quoted(value)),
        };
        // In YAML the word may be the first of a comma-separated list in one string.
        let is_closed =
            self.syntax == Syntax::Yaml || self.text[self.word.end..].starts_with(quote);
        quoted[1..quoted.len() - usize::from(is_closed)].to_owned()
    }

    /// The key `name` as it must be written in place of the word.
    pub fn written_key(&self, name: &str) -> String {
        let is_bare = super::toml::is_bare_key(name);
        let separator = match self.syntax {
            _ if self.quote().is_some() => return self.written_string(name),
            Syntax::Json => return self.written_string(name),
            _ if self.has_separator => "",
            Syntax::Yaml => ": ",
            Syntax::Toml => " = ",
        };
        (if is_bare { name.to_owned() } else { self.written_string(name) }) + separator
    }

    /// A cursor in `area`, which holds one key or scalar. In JSON and TOML there is none unless
    /// the word is all of it.
    fn in_scalar(
        text: &'t str,
        area: Span,
        offset: usize,
        slot: Slot,
        syntax: Syntax,
    ) -> Option<Self> {
        let breaks = [',', '"', '\''];
        let before = text.get(area.start..offset)?.rsplit(breaks).next()?.trim_start();
        let after = text.get(offset..area.end)?.split(breaks).next()?.split(" #").next()?;
        let word = Span::new(offset - before.len(), offset + after.trim_end().len());
        let is_whole = match text[area.start..word.start].trim_start() {
            "" => text[word.end..area.end].trim().is_empty(),
            opening => matches!(opening, "\"" | "'"),
        };
        if (!is_whole || text[area].contains('\n')) && syntax != Syntax::Yaml {
            return None;
        }
        let (keys, siblings) = (Vec::new(), Vec::new());
        Some(Self { keys, slot, word, siblings, has_separator: false, text, syntax })
    }
}

fn unquoted(scalar: &str) -> &str {
    scalar.trim().trim_matches(QUOTES)
}
