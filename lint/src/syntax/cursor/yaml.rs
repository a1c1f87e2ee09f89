//! The cursor in YAML, read from lines and indentation.

use itertools::Itertools;

use super::{Cursor, Slot, Syntax, flow, unquoted};
use crate::span::Span;
use crate::syntax::frontmatter;

/// A line, less its indentation and list markers.
struct Line<'t> {
    content: &'t str,
    /// Where the list markers start.
    indent: usize,
    column: usize,
    is_item: bool,
}

impl<'t> Line<'t> {
    fn new(line: &'t str) -> Self {
        let mut content = line.trim_start();
        let (indent, is_item) = (line.len() - content.len(), content.starts_with("- "));
        while let Some(rest) = content.strip_prefix("- ") {
            content = rest.trim_start();
        }
        Self { content, indent, column: line.len() - content.len(), is_item }
    }

    /// The key, and the text after its colon.
    fn entry(&self) -> Option<(&'t str, &'t str)> {
        let (key, rest) = self.content.split_once(':')?;
        let is_key =
            !key.starts_with(['#', '[', '{']) && (rest.is_empty() || rest.starts_with([' ', '\t']));
        is_key.then(|| (unquoted(key), rest))
    }

    /// The lines that continue this one's value are indented further than this.
    fn margin(&self) -> usize {
        if self.entry().is_some() { self.column } else { self.indent }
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

    pub fn in_yaml(text: &'t str, offset: usize) -> Option<Self> {
        Self::within(text, Span::new(0, text.len()), offset)
    }

    /// The cursor in a line that is read by itself, as a `key: value` among prose is.
    pub fn in_yaml_line(text: &'t str, offset: usize) -> Option<Self> {
        Self::within(text, Span::line_at(text, offset), offset)
    }

    /// `None` in a comment, in a line's indentation, in the later lines of a long text, and where
    /// a value would be glued to its key's colon or its item's dash.
    fn within(text: &'t str, block: Span, offset: usize) -> Option<Self> {
        let span = Span::line_at(text, offset);
        let line = Line::new(&text[span]);
        let content_start = span.start + line.column;
        let typed = if line.content.is_empty() { "" } else { text.get(content_start..offset)? };
        if typed.starts_with('#') || typed.contains(" #") {
            return None;
        }
        if let Some(cursor) = Self::in_brackets(text, block, offset) {
            let is_glued = cursor.slot == Slot::Key && typed.ends_with(':');
            return (!is_glued).then_some(cursor);
        }
        let column = line.column.min(offset - span.start);
        let above = lines(&text[block.start..span.start]).rev();
        let mut keys = parents(above.clone(), column)?;
        let siblings = siblings(above, lines(&text[span.end..block.end]), &line, column);

        let ends_key = line.entry().is_some_and(|(_, rest)| Span::of(rest, text).start == offset);
        if typed == "-" || ends_key && !line.is_item {
            return None;
        }
        // An item such as `tag:` is a word that is yet to go on.
        let entry = line.entry().filter(|_| !ends_key);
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
                let slot = if line.is_item { Slot::Item } else { Slot::Key };
                (slot, Span::new(content_start.min(offset), span.end))
            }
        };
        // Here the cursor is before or after the brackets.
        if text[area].trim_start().starts_with('[') {
            return None;
        }
        let cursor = Self::in_scalar(text, area, offset, slot, Syntax::Yaml)?;
        Some(Self { keys, siblings, has_separator: entry.is_some(), ..cursor })
    }

    /// The cursor in a `[` or `{` that starts a value on its line, or on one that it continues.
    fn in_brackets(text: &'t str, block: Span, offset: usize) -> Option<Self> {
        let span = Span::line_at(text, offset);
        let mut outer = vec![Line::new(&text[span])];
        for line in lines(&text[block.start..span.start]).rev() {
            if line.margin() < outer.last()?.indent {
                outer.push(line);
            }
        }
        outer.iter().rev().find_map(|line| {
            let value = line.entry().map_or(line.content, |(_, rest)| rest.trim_start());
            let start = value.starts_with(['[', '{']).then(|| Span::of(value, text).start)?;
            let later =
                lines(&text[span.end..block.end]).take_while(|it| it.indent > line.margin());
            let end = later.last().map_or(span.end, |it| Span::of(it.content, text).end);
            let mut cursor = flow::cursor(text, Span::new(start, end), offset, Syntax::Yaml)?;
            let above = lines(&text[block.start..Span::line_at(text, start).start]).rev();
            let own = line.entry().map(|(key, _)| key);
            cursor.keys.splice(..0, parents(above, line.column)?.into_iter().chain(own));
            Some(cursor)
        })
    }
}

fn lines(text: &str) -> impl DoubleEndedIterator<Item = Line<'_>> + Clone {
    text.lines().map(Line::new).filter(|it| !it.is_blank())
}

/// The keys above a line at `column`. `None` if it continues a text.
fn parents<'t>(above: impl Iterator<Item = Line<'t>>, mut column: usize) -> Option<Vec<&'t str>> {
    let mut keys = Vec::new();
    for line in above {
        let Some((key, rest)) = line.entry().filter(|_| line.column < column) else { continue };
        let rest = rest.trim();
        if !rest.is_empty() && !rest.starts_with(['#', '&']) {
            return None;
        }
        keys.insert(0, key);
        column = line.column;
    }
    Some(keys)
}

fn siblings<'t>(
    above: impl Iterator<Item = Line<'t>>,
    below: impl Iterator<Item = Line<'t>>,
    line: &Line<'t>,
    column: usize,
) -> Vec<&'t str> {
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
            ("---\ndepends_on:\n  - tag:^\n---\n", "depends_on", Slot::Item, "tag:", ""),
            ("---\na: [x\nb^\n---\n", "", Slot::Key, "b", "a"),
            ("---\na: [{id: x, b: c^, v: {}}]\n---\n", "a.b", Slot::Value, "c", "id b v"),
            ("---\na:\n  - {id: x, c^}\n  - {d: y}\n---\n", "a", Slot::Key, "c", "id"),
            ("---\na:\n- {id: x, ^\n- {d: y}\n---\n", "a", Slot::Key, "", "id"),
            ("---\na:\n- {id: x\n- c^\n---\n", "a", Slot::Item, "c", ""),
            (
                "---\na:\n- {b: 'é, }: x', # ]\n  i^d: x,\n  c: {d: 1}}\n",
                "a",
                Slot::Key,
                "id",
                "b c",
            ),
            ("---\na: {b: {x: 1}, c: [d, tag:e^]}\n---\n", "a.c", Slot::Value, "tag:e", ""),
            ("---\na: [\n  {\"b\":\"c^\"},\n]\n---\n", "a.b", Slot::Value, "c", "b"),
            ("---\na:\n  [b, ^]\n---\n", "a", Slot::Value, "", ""),
            ("---\na:\n  - {{x}}/b^\n---\n", "a", Slot::Item, "{{x}}/b", ""),
        ] {
            assert_eq!(at(text), Some((keys.into(), slot, word.into(), siblings.into())), "{text}");
        }
    }

    #[test]
    fn there_is_none_where_a_value_would_break_the_yaml() {
        for line in ["a:^", "a:^ b", "a: {b:^}", "a:\n  -^", "a: [b]^", "a: |\n  {b^}"] {
            assert_eq!(at(&format!("---\n{line}\n---\n")), None, "{line}");
        }
    }

    #[test]
    fn any_text_has_its_word_at_the_cursor() {
        let mut random = fastrand::Rng::with_seed(1);
        let parts = ["a: ", ":", "é", " ", "\n", "\n  ", "- ", "[", "]", "{", "}", ",", "'", " #"];
        for _ in 0..5000 {
            let text: String = (0..12).map(|_| random.choice(parts).unwrap()).collect();
            for offset in (0..=text.len()).filter(|it| text.is_char_boundary(*it)) {
                let Some(it) = Cursor::in_yaml(&text, offset) else { continue };
                assert!(
                    it.word.touches(offset) && !text.as_str()[it.word].contains('\n'),
                    "{text}"
                );
            }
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
