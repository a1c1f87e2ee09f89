//! Where the cursor is in YAML that need not parse, read from lines and indentation, and what a
//! schema offers there.

use super::{Completion, CompletionKind, Hover};
use crate::prose;
use crate::span::Span;
use crate::syntax::frontmatter;
use crate::syntax::schema::Shape;

#[derive(Debug, PartialEq, Eq)]
pub struct Cursor<'t> {
    /// The keys that lead to the cursor, outermost first. List items add none.
    pub keys: Vec<&'t str>,
    pub slot: Slot,
    /// The key, value or list item being typed, without quotes. It may be empty.
    pub word: Span,
    /// The keys that the mapping at the cursor already has on other lines.
    pub siblings: Vec<&'t str>,
    has_colon: bool,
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

/// A line, less its indentation and list markers.
struct Line<'t> {
    content: &'t str,
    column: usize,
    is_item: bool,
}

impl<'t> Line<'t> {
    fn new(line: &'t str) -> Self {
        let mut content = line.trim_start();
        let is_item = content.starts_with("- ");
        while let Some(rest) = content.strip_prefix("- ") {
            content = rest.trim_start();
        }
        Self { content, column: line.len() - content.len(), is_item }
    }

    /// The key, and the text after its colon.
    fn entry(&self) -> Option<(&'t str, &'t str)> {
        let (key, rest) = self.content.split_once(':')?;
        let is_key =
            !key.starts_with(['#', '[', '{']) && (rest.is_empty() || rest.starts_with([' ', '\t']));
        is_key.then(|| (key.trim_end().trim_matches(['"', '\'']), rest))
    }

    fn is_blank(&self) -> bool {
        !self.is_item && (self.content.is_empty() || self.content.starts_with('#'))
    }
}

impl<'t> Cursor<'t> {
    /// The cursor in the frontmatter of a Markdown file, closed or not.
    pub fn in_frontmatter(text: &'t str, offset: usize) -> Option<Self> {
        let block = match frontmatter::find(text) {
            Ok(block) => block?.inner,
            Err(unclosed) => Span::new(unclosed.span.end + 1, text.len() + 1),
        };
        block
            .contains(offset)
            .then(|| Self::within(text, Span::new(block.start, block.end - 1), offset))?
    }

    pub fn in_document(text: &'t str, offset: usize) -> Option<Self> {
        Self::within(text, Span::new(0, text.len()), offset)
    }

    /// `None` in a comment, in a line's indentation, or in the later lines of a long text.
    fn within(text: &'t str, block: Span, offset: usize) -> Option<Self> {
        let span = Span::line_at(text, offset);
        let line = Line::new(&text[span]);
        let content_start = span.start + line.column;
        let typed = if line.content.is_empty() { "" } else { text.get(content_start..offset)? };
        if typed.starts_with('#') || typed.contains(" #") {
            return None;
        }
        let column = line.column.min(offset - span.start);
        let above =
            text[block.start..span.start].lines().rev().map(Line::new).filter(|it| !it.is_blank());
        let (mut keys, in_brackets) = parents(above.clone(), column)?;
        let below = text[span.end..block.end].lines().map(Line::new).filter(|it| !it.is_blank());
        let siblings = siblings(above, below, &line, column);

        let entry = line.entry().filter(|_| !in_brackets);
        let value = entry
            .map(|(key, rest)| (key, Span::of(rest, text)))
            .filter(|(_, rest)| rest.start <= offset);
        let (slot, area) = match (value, entry) {
            (Some((key, rest)), _) => {
                keys.push(key);
                (Slot::Value, rest)
            }
            (None, Some((key, _))) => (Slot::Key, Span::of(key, text).join(Span::empty(offset))),
            (None, None) => {
                let slot = if in_brackets {
                    Slot::Value
                } else if line.is_item {
                    Slot::Item
                } else {
                    Slot::Key
                };
                (slot, Span::new(content_start.min(offset), span.end))
            }
        };
        Some(Self {
            keys,
            slot,
            word: word_around(text, area, offset),
            siblings,
            has_colon: entry.is_some(),
        })
    }

    /// Whether a value or list item of exactly these keys is being typed.
    pub fn is_value_of(&self, keys: &[&str]) -> bool {
        self.slot != Slot::Key && self.keys == keys
    }

    /// The keys, enum values and booleans that `root`, the schema of the whole YAML, allows here.
    pub fn schema_completions(&self, root: Shape) -> Vec<Completion> {
        let Some(shape) = root.descend(self.keys.iter().copied()) else { return Vec::new() };
        let keys = shape
            .keys()
            .filter(|(key, _)| self.slot != Slot::Value && !self.siblings.contains(key));
        let keys = keys.map(|(key, shape)| Completion {
            documentation: shape.description().map(str::to_owned),
            ..Completion::new(CompletionKind::Key, key, self.word).writing(if self.has_colon {
                key.to_owned()
            } else {
                format!("{key}: ")
            })
        });
        let mut values = shape.allowed();
        let types = shape.types();
        if values.is_empty() && types.contains(&"boolean") && !types.contains(&"string") {
            values = vec!["true", "false"];
        }
        let values = values.into_iter().filter(|_| self.slot != Slot::Key);
        keys.chain(values.map(|value| self.value(CompletionKind::Value, value))).collect()
    }

    /// A completion that writes `value` in place of the word.
    pub fn value(&self, kind: CompletionKind, value: &str) -> Completion {
        Completion::new(kind, value, self.word)
    }

    /// The meaning of the key under the cursor.
    pub fn schema_hover(&self, text: &str, root: Shape) -> Option<Hover> {
        let key = &text[self.word];
        let shape = root
            .descend(self.keys.iter().copied().chain([key]))
            .filter(|_| self.slot == Slot::Key)?;
        let mut markdown = format!("{}\n\n{}", prose::markdown_code(key), shape.description()?);
        if !shape.allowed().is_empty() {
            markdown += &format!("\n\nOne of {}.", prose::one_of(shape.allowed()));
        }
        if let Some(default) = shape.keyword("default") {
            markdown += &format!("\n\nDefault: `{}`.", default.to_string().trim_matches('"'));
        }
        Some(Hover { span: self.word, markdown })
    }
}

/// The keys above a line at `column`, and whether the innermost left a `[` open.
fn parents<'t>(
    above: impl Iterator<Item = Line<'t>>,
    mut column: usize,
) -> Option<(Vec<&'t str>, bool)> {
    let (mut keys, mut in_brackets) = (Vec::new(), false);
    for line in above {
        let Some((key, rest)) = line.entry().filter(|_| line.column < column) else { continue };
        let rest = rest.trim();
        if rest.starts_with('[') && !rest.contains(']') && keys.is_empty() {
            in_brackets = true;
        } else if !rest.is_empty() && !rest.starts_with(['#', '&']) {
            return None;
        }
        keys.insert(0, key);
        column = line.column;
    }
    Some((keys, in_brackets))
}

fn siblings<'t>(
    above: impl Iterator<Item = Line<'t>>,
    below: impl Iterator<Item = Line<'t>>,
    line: &Line<'t>,
    column: usize,
) -> Vec<&'t str> {
    use itertools::Itertools;
    let starts_item = |it: &Line<'_>| it.column == column && it.is_item;
    let above = above
        .take_while(|it| it.column >= column && !line.is_item)
        .take_while_inclusive(|it| !starts_item(it));
    let below = below.take_while(|it| it.column >= column && !starts_item(it));
    above
        .chain(below)
        .filter(|it| it.column == column)
        .filter_map(|it| Some(it.entry()?.0))
        .collect()
}

/// The part of `area` around `offset` that no comma, bracket, quote or comment interrupts.
fn word_around(text: &str, area: Span, offset: usize) -> Span {
    let is_list = text[area].trim_start().starts_with('[');
    let is_break = |c: char| matches!(c, ',' | '"' | '\'') || (is_list && matches!(c, '[' | ']'));
    let before = text[area.start..offset].rsplit(is_break).next().unwrap_or_default().trim_start();
    let after = text[offset..area.end].split(is_break).next().unwrap_or_default();
    let after = after.split(" #").next().unwrap_or_default().trim_end();
    Span::new(offset - before.len(), offset + after.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(marked: &str) -> Option<(String, Slot, String, String)> {
        let text = marked.replace('^', "");
        let it = Cursor::in_frontmatter(&text, marked.find('^').unwrap())?;
        Some((it.keys.join("."), it.slot, text.as_str()[it.word].to_owned(), it.siblings.join(" ")))
    }

    #[test]
    fn half_typed_yaml_still_has_a_cursor() {
        for (text, keys, slot, word, siblings) in [
            ("---\na: 1\nout^\nb: 2\n---\n", "", Slot::Key, "out", "a b"),
            ("---\n^", "", Slot::Key, "", ""),
            ("---\nmo^de: x\n---\n", "", Slot::Key, "mode", ""),
            ("---\nmode: sp^a # c\n---\n", "mode", Slot::Value, "spa", ""),
            ("---\ntools: Read, Gr^\n---\n", "tools", Slot::Value, "Gr", ""),
            ("---\ninputs: [a, \"b^\n---\n", "inputs", Slot::Value, "b", ""),
            ("---\ninputs: [\n  a,\n  b^\n---\n", "inputs", Slot::Value, "b", ""),
            ("---\ninputs:\n- a\n- b/^\n---\n", "inputs", Slot::Item, "b/", ""),
            ("---\ndepends_on:\n  - tag:x^\n---\n", "depends_on", Slot::Item, "tag:x", ""),
            ("---\nchecks:\n  - cmd: x\n  - id: a\n    ^\n---\n", "checks", Slot::Key, "", "id"),
        ] {
            assert_eq!(at(text), Some((keys.into(), slot, word.into(), siblings.into())), "{text}");
        }
    }

    #[test]
    fn prose_has_none() {
        for text in ["---\na: |\n  te^\n---\n", "---\n# c^\n---\n", "---\n---\nbo^", "^---\n---\n"]
        {
            assert_eq!(at(text), None, "{text}");
        }
    }
}
