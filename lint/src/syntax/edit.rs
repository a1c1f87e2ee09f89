//! Small edits to YAML, JSON and TOML that keep everything around them as it was written.
//!
//! Edits use `\n`; each file's own line breaks are put in when a fix is reported. A function
//! returns `None` where it cannot edit safely, as through an alias.

use std::ops::Range;

use super::{Entry, Node, ScalarKind, Style, Value, toml, yaml};
use crate::span::{self, Span};
use crate::text::{head, tail};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub span: Span,
    pub text: String,
    /// An insertion that stays right when other fixes insert at the same place, as list items do.
    pub stacks: bool,
    /// It starts before the byte order mark, which no span reaches.
    pub takes_byte_order_mark: bool,
}

impl Edit {
    pub fn replace(span: Span, text: impl Into<String>) -> Self {
        Self { span, text: text.into(), stacks: false, takes_byte_order_mark: false }
    }

    pub fn insert(at: usize, text: impl Into<String>) -> Self {
        Self::replace(Span::empty(at), text)
    }

    pub fn delete(span: Span) -> Self {
        Self::replace(span, "")
    }

    pub fn delete_byte_order_mark() -> Self {
        Self { takes_byte_order_mark: true, ..Self::delete(Span::empty(0)) }
    }

    /// The same change to `file` as edits that do not repeat the `kept` parts of the new text.
    /// `None` unless the old text has them all, in the same order.
    pub(crate) fn around(&self, file: &str, kept: &[Span]) -> Option<Vec<Self>> {
        if kept.is_empty() {
            return Some(vec![self.clone()]);
        }
        let (mut edits, mut old, mut written) = (Vec::new(), self.span, 0);
        for part in kept {
            let start = old.start + file.get(old.range())?.find(&self.text[part.range()])?;
            edits.push(Self::replace(Span::new(old.start, start), &self.text[written..part.start]));
            (old.start, written) = (start + part.len(), part.end);
        }
        edits.push(Self::replace(old, &self.text[written..]));
        edits.retain(|it| file[it.span] != it.text);
        Some(edits)
    }
}

/// `value` as a JSON string, which is also a double-quoted YAML scalar.
pub fn double_quoted(value: &str) -> String {
    serde_json::Value::from(value).to_string()
}

pub fn single_quoted(value: &str) -> String {
    format!("'{}'", value.replace('\'', "''"))
}

/// `value` as a YAML string: plain if that reads back the same, else quoted.
pub fn yaml_string(value: &str, in_flow: bool) -> String {
    let is_word_character = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_' | '.' | '/');
    let reads_back = || {
        if value.starts_with(char::is_alphabetic) && value.chars().all(is_word_character) {
            return yaml::resolve(value) == ScalarKind::String;
        }
        let root = yaml::parse(&format!("key: {value}"), 0).ok();
        root.is_some_and(|root| root.get("key").and_then(Node::as_str) == Some(value))
    };
    let ends_flow_item = in_flow && value.contains([',', '[', ']', '{', '}']);
    let is_plain = !ends_flow_item && !value.contains(char::is_control) && reads_back();
    if is_plain { value.to_owned() } else { double_quoted(value) }
}

/// Gives a scalar, or a key, another string value in the same quoting where that can hold it.
pub fn set_string(node: &Node, value: &str) -> Option<Edit> {
    let Value::Scalar(..) = node.value else { return None };
    let is_one_line = !value.contains(char::is_control);
    let written = match node.style {
        Style::Plain | Style::PlainInFlow => yaml_string(value, node.style == Style::PlainInFlow),
        Style::SingleQuoted if is_one_line => single_quoted(value),
        Style::Literal if is_one_line && !value.contains('\'') => single_quoted(value),
        Style::BareKey if toml::is_bare_key(value) => value.to_owned(),
        Style::SingleQuoted | Style::DoubleQuoted => double_quoted(value),
        Style::Literal | Style::BareKey | Style::Toml => double_quoted(value),
        Style::Block if is_one_line && !node.span.is_empty() => value.to_owned(),
        Style::Block | Style::Flow | Style::Borrowed => return None,
    };
    let space = if node.span.is_empty() { " " } else { "" };
    Some(Edit::replace(node.span, format!("{space}{written}")))
}

/// Gives an entry another key. A TOML table that several lines name is left alone.
pub fn rename_key(text: &str, entry: &Entry, name: &str) -> Option<Edit> {
    let is_table = entry.value.style == Style::Toml && entry.value.as_text().is_none();
    let names_it = |line: &&str| {
        let rest = line.trim_start_matches([' ', '\t', '[', '"', '\'']).strip_prefix(entry.name());
        rest.is_some_and(|it| it.trim_start_matches([' ', '"', '\'']).starts_with(['.', ']']))
    };
    if is_table && text.lines().filter(names_it).count() > 1 {
        return None;
    }
    set_string(&entry.key, name)
}

/// Replaces `range` of a scalar's decoded text with `part`, which has no line break.
pub fn replace_in_string(text: &str, node: &Node, range: Range<usize>, part: &str) -> Option<Edit> {
    let span = node.span_of(text, range.clone())?;
    let written = match node.style {
        Style::SingleQuoted => single_quoted(part),
        Style::DoubleQuoted => double_quoted(part),
        Style::Block => return Some(Edit::replace(span, part)),
        _ => {
            let value = node.as_text()?;
            let (before, after) = (&value[..range.start], &value[range.end..]);
            if stays_plain(node.style, before, part, after) {
                return Some(Edit::replace(span, part));
            }
            return set_string(node, &[before, part, after].concat());
        }
    };
    Some(Edit::replace(span, &written[1..written.len() - 1]))
}

/// Whether a plain scalar can hold `part` between the rest of its text, of which only the nearest
/// bytes can matter.
fn stays_plain(style: Style, before: &str, part: &str, after: &str) -> bool {
    const REACH: usize = 64;
    let rest = |text: &str| if text.len() > REACH { "x" } else { "" };
    let value = [rest(before), tail(before, REACH), part, head(after, REACH), rest(after)].concat();
    matches!(style, Style::Plain | Style::PlainInFlow)
        && yaml_string(&value, style == Style::PlainInFlow) == value
}

/// Adds `written`, an item or a `key: value` entry in the collection's own syntax, at its end.
/// In a block collection, its later lines are indented to match.
pub fn append(text: &str, collection: &Node, written: &str) -> Option<Edit> {
    let last = last_member(collection);
    let edit = match (collection.style, last) {
        (Style::Flow, None) => return Some(Edit::insert(collection.span.start + 1, written)),
        (Style::Flow, Some(last)) => {
            Edit::insert(last.end, format!(",{}{written}", gap_before(text, collection, last)))
        }
        (Style::Block, Some(last)) => {
            let (column, marker) = match collection.is_list() {
                true => (column(text, collection.span.start), "- "),
                false => (column(text, key_start(collection)?), ""),
            };
            let indent = " ".repeat(column);
            let later_lines = format!("\n{indent}{}", " ".repeat(marker.len()));
            let written = written.replace('\n', &later_lines);
            Edit::insert(Span::line_at(text, last.end).end, format!("\n{indent}{marker}{written}"))
        }
        _ => return None,
    };
    Some(Edit { stacks: collection.is_list(), ..edit })
}

/// Adds `written`, a `key: value` entry, to a YAML document that may still be empty.
pub fn add_entry(text: &str, root: &Node, written: &str) -> Option<Edit> {
    match root.value {
        Value::Map(_) => append(text, root, written),
        Value::Scalar(ScalarKind::Null, _) if root.span.is_empty() => {
            Some(Edit::insert(root.span.start, format!("{written}\n")))
        }
        _ => None,
    }
}

/// Adds `written`, a `key: value` entry on one line, right after `entry` of the YAML mapping `map`.
pub(crate) fn add_entry_after(
    text: &str,
    map: &Node,
    entry: &Entry,
    written: &str,
) -> Option<Edit> {
    match map.style {
        Style::Flow => Some(Edit::insert(entry.span().end, format!(", {written}"))),
        Style::Block => {
            let indent = " ".repeat(column(text, key_start(map)?));
            Some(Edit::insert(
                Span::line_at(text, entry.span().end).end,
                format!("\n{indent}{written}"),
            ))
        }
        _ => None,
    }
}

/// Adds the string `item` to the list under `key` of the YAML mapping `map`. It creates the key if
/// need be, and turns a lone string into a list.
pub fn add_to_list(text: &str, map: &Node, key: &str, item: &str) -> Option<Edit> {
    let (in_flow, in_block) = (yaml_string(item, true), yaml_string(item, false));
    let Some(entry) = map.entry(key) else {
        let written = match map.style {
            Style::Flow => format!("{key}: [{in_flow}]"),
            _ => format!("{key}:\n  - {in_block}"),
        };
        return add_entry(text, map, &written);
    };
    let list = &entry.value;
    match (&list.value, list.style) {
        (_, Style::Borrowed) | (Value::Map(_), _) | (Value::Scalar(..), Style::Block) => None,
        (Value::List(_), Style::Flow) => append(text, list, &in_flow),
        (Value::List(_), _) => append(text, list, &in_block),
        (_, Style::Plain) if list.span.is_empty() => {
            let indent = " ".repeat(column(text, entry.key.span.start));
            Some(Edit::insert(
                Span::line_at(text, list.span.end).end,
                format!("\n{indent}  - {in_block}"),
            ))
        }
        _ if is_anchored(text, entry) => None,
        _ => {
            let kept = list.as_text().map(|lone| match list.style {
                Style::Plain if list.as_str().is_some() => format!("{}, ", yaml_string(lone, true)),
                _ => format!("{}, ", &text[list.span]),
            });
            let space = if list.span.is_empty() { " " } else { "" };
            Some(Edit::replace(
                list.span,
                format!("{space}[{}{in_flow}]", kept.unwrap_or_default()),
            ))
        }
    }
}

/// Takes an entry that has its lines to itself out of `map`. A comment after it stays; one within
/// it, or an anchor, stands in the way.
pub fn remove_entry(text: &str, map: &Node, entry: &Entry) -> Option<Edit> {
    let span = entry.span();
    let lines = span.whole_lines(text);
    let is_table = entry.value.style == Style::Toml && entry.value.as_text().is_none();
    let after = text[span.end..lines.end].trim();
    if !matches!(map.style, Style::Block | Style::Toml)
        || is_table
        || !text[lines.start..span.start].trim().is_empty()
        || !(after.is_empty() || after.starts_with('#'))
        || is_anchored(text, entry)
        || holds_comment(text, entry)
    {
        return None;
    }
    let end = Span::of(after, text).start;
    Some(Edit::delete(if after.is_empty() { lines } else { Span::new(span.start, end) }))
}

/// Puts the entry at position `at` of the YAML mapping `map` before all the others.
pub fn move_entry_first(text: &str, map: &Node, at: usize) -> Option<[Edit; 2]> {
    let entries = map.entries();
    let (first, previous, moved) =
        (entries.first()?, entries.get(at.checked_sub(1)?)?, &entries[at]);
    if moved.value.descendants().any(|it| it.style == Style::Borrowed) {
        return None;
    }
    match map.style {
        Style::Block => {
            let lines = moved.span().whole_lines(text);
            let top = Span::line_at(text, first.key.span.start).start;
            Some([Edit::insert(top, &text[lines]), Edit::delete(lines)])
        }
        Style::Flow if !text[previous.span().end..moved.span().start].contains('#') => Some([
            Edit::insert(first.key.span.start, format!("{}, ", &text[moved.span()])),
            Edit::delete(Span::new(previous.span().end, moved.span().end)),
        ]),
        _ => None,
    }
}

/// Whether a comment stands between the entry's key and the end of its value.
pub fn holds_comment(text: &str, entry: &Entry) -> bool {
    let (scalars, start) = (entry.value.scalar_spans(), entry.key.span.end);
    let mut hashes = text.get(start..entry.value.span.end).unwrap_or_default().match_indices('#');
    hashes.any(|(at, _)| !span::any_contains(&scalars, start + at))
}

fn is_anchored(text: &str, entry: &Entry) -> bool {
    text.get(entry.key.span.end..entry.value.span.start).is_some_and(|it| it.contains(['&', '!']))
}

fn last_member(collection: &Node) -> Option<Span> {
    let item = collection.items().last().map(|item| item.span);
    item.or_else(|| collection.entries().last().map(Entry::span))
}

fn key_start(map: &Node) -> Option<usize> {
    map.entries().first().map(|entry| entry.key.span.start)
}

fn column(text: &str, offset: usize) -> usize {
    offset - Span::line_at(text, offset).start
}

/// The white space that a bracketed collection puts before its members.
fn gap_before<'a>(text: &'a str, collection: &Node, last: Span) -> &'a str {
    let before = &text[collection.span.start..last.start];
    let gap = &before[before.trim_end().len()..];
    let is_compact_json =
        || !text[collection.span].contains(": ") && text[collection.span].contains("\":");
    match gap.rfind('\n') {
        Some(line_break) => &gap[line_break..],
        None if gap.is_empty() && (before.contains(',') || is_compact_json()) => "",
        None => " ",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn applied(text: &str, edit: Option<Edit>) -> String {
        let edit = edit.unwrap();
        [&text[..edit.span.start], &edit.text, &text[edit.span.end..]].concat()
    }

    #[test]
    fn an_item_joins_a_list_however_it_is_written() {
        for (before, after) in [
            ("a: 1 # c\n", "a: 1 # c\nk:\n  - x\n"),
            ("", "k:\n  - x\n"),
            ("{a: 1}\n", "{a: 1, k: [x]}\n"),
            ("k:\nz: 1\n", "k:\n  - x\nz: 1\n"),
            ("k: # c\nz: 1\n", "k: # c\n  - x\nz: 1\n"),
            ("k: ~\n", "k: [x]\n"),
            ("k: []\n", "k: [x]\n"),
            ("k: [a, b] # c\n", "k: [a, b, x] # c\n"),
            ("k: [\n    a,\n  ]\n", "k: [\n    a,\n    x,\n  ]\n"),
            ("k: a, b\n", "k: [\"a, b\", x]\n"),
            ("k: 'a'\n", "k: ['a', x]\n"),
            ("k:\n- a # c\nz: 1\n", "k:\n- a # c\n- x\nz: 1\n"),
            ("k:\n    - id: a\n      b: c\n", "k:\n    - id: a\n      b: c\n    - x\n"),
            ("k:\n  - a\n  -\nz: 1\n", "k:\n  - a\n  -\n  - x\nz: 1\n"),
            ("a: |\n  text\n\n", "a: |\n  text\nk:\n  - x\n\n"),
            ("a: |\nb:\n", "a: |\nb:\nk:\n  - x\n"),
        ] {
            let root = yaml::parse(before, 0).unwrap();
            assert_eq!(applied(before, add_to_list(before, &root, "k", "x")), after);
        }
    }

    #[test]
    fn a_new_value_keeps_the_quoting_that_can_hold_it() {
        for (before, value, after) in [
            ("k: a # c", "b", "k: b # c"),
            ("k: a", "01", "k: \"01\""),
            ("k: a", "b: c", "k: \"b: c\""),
            ("k: &x 'a'", "it's", "k: &x 'it''s'"),
            ("k:\nz: 1", "b", "k: b\nz: 1"),
            ("k: >-\n  a\nz: 1", "b", "k: >-\n  b\nz: 1"),
        ] {
            let root = yaml::parse(before, 0).unwrap();
            assert_eq!(applied(before, set_string(root.get("k").unwrap(), value)), after);
        }
    }

    #[test]
    fn nothing_is_edited_through_an_alias() {
        let text = "a: &x [b]\nk: *x\n";
        let root = yaml::parse(text, 0).unwrap();
        assert_eq!(add_to_list(text, &root, "k", "c"), None);
        assert_eq!(set_string(&root.get("k").unwrap().items()[0], "c"), None);
    }
}
