//! TOML as the same tree as YAML and JSON.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Entry, Fault, FaultKind, Node, ScalarKind, Style, Value};
use crate::span::Span;

pub fn parse(text: &str) -> Result<Node, Fault> {
    let table = DeTable::parse(text).map_err(|error| {
        let at = error.span().unwrap_or_default();
        let span = Span::new(text.floor_char_boundary(at.start), text.ceil_char_boundary(at.end));
        Fault::new(FaultKind::InvalidToml, span, error.message())
    })?;
    let entries = entries(text, table.get_ref());
    Ok(Node { value: Value::Map(entries), span: table.span().into(), style: Style::Toml })
}

fn entries(text: &str, table: &DeTable<'_>) -> Vec<Entry> {
    let mut entries = Vec::with_capacity(table.len());
    for (name, value) in table {
        let key = Node {
            value: Value::Scalar(ScalarKind::String, name.get_ref().as_ref().into()),
            span: name.span().into(),
            style: quoting(&text[name.span()]).unwrap_or(Style::BareKey),
        };
        entries.push(Entry { key, value: node(text, value) });
    }
    entries.sort_by_key(|entry| entry.key.span);
    entries
}

fn node(text: &str, toml: &Spanned<DeValue<'_>>) -> Node {
    let scalar = |kind: ScalarKind, text: &str| Value::Scalar(kind, text.into());
    let written = &text[toml.span()];
    let value = match toml.get_ref() {
        DeValue::String(text) => scalar(ScalarKind::String, text),
        DeValue::Integer(number) => scalar(ScalarKind::Integer, &number.to_string()),
        DeValue::Float(number) => scalar(ScalarKind::Float, number.as_str()),
        DeValue::Boolean(_) => scalar(ScalarKind::Boolean, written),
        DeValue::Datetime(_) => scalar(ScalarKind::Float, written),
        DeValue::Array(items) => Value::List(items.iter().map(|it| node(text, it)).collect()),
        DeValue::Table(table) => Value::Map(entries(text, table)),
    };
    // A header has brackets too, but follows no `=` and stands in no list.
    let follows_equals = text[..toml.span().start].trim_end_matches([' ', '\t']).ends_with('=');
    let style = match value {
        Value::Scalar(..) => quoting(written).unwrap_or(Style::Toml),
        Value::List(_) if follows_equals => Style::Flow,
        Value::Map(_) if written.starts_with('{') => Style::Flow,
        _ => Style::Toml,
    };
    Node { value, span: toml.span().into(), style }
}

/// The style of a string on one line.
fn quoting(written: &str) -> Option<Style> {
    match written.as_bytes() {
        [b'"', b'"', b'"', ..] | [b'\'', b'\'', b'\'', ..] => None,
        [b'"', ..] => Some(Style::DoubleQuoted),
        [b'\'', ..] => Some(Style::Literal),
        _ => None,
    }
}

pub(super) fn is_bare_key(name: &str) -> bool {
    !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '-' | '_'))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::edit::{self, Edit};

    fn edited(text: &str, edit: impl Fn(&Node, &Entry) -> Option<Edit>) -> Option<String> {
        let root = parse(text).unwrap();
        let edit = edit(&root, root.entry("k").unwrap())?;
        let after = [&text[..edit.span.start], &edit.text, &text[edit.span.end..]].concat();
        assert!(parse(&after).is_ok(), "{after}");
        Some(after)
    }

    #[test]
    fn a_new_value_keeps_the_quoting_that_can_hold_it() {
        for (before, value, after) in [
            ("k = \"a\" # c", "b\\", "k = \"b\\\\\" # c"),
            ("k = 'a'", "b\\", "k = 'b\\'"),
            ("k = 'a'", "it's", "k = \"it's\""),
            ("k = '''\na\n'''\nz = 1", "b", "k = \"b\"\nz = 1"),
            ("k = 1", "b", "k = \"b\""),
        ] {
            assert_eq!(edited(before, |_, it| edit::set_string(&it.value, value)).unwrap(), after);
        }
    }

    #[test]
    fn a_key_is_renamed_wherever_it_is_written_once() {
        for (before, name, after) in [
            ("k = 1", "j", "j = 1"),
            ("k = 1", "a.b", "\"a.b\" = 1"),
            ("[k]\na = 1", "j", "[j]\na = 1"),
        ] {
            assert_eq!(edited(before, |_, it| edit::rename_key(before, it, name)).unwrap(), after);
        }
        for before in ["[k.a]\n[k.b]\n", "k.a = 1\nk.b = 2\n", "[[k]]\n[[k]]\n"] {
            assert_eq!(edited(before, |_, it| edit::rename_key(before, it, "j")), None);
        }
    }

    #[test]
    fn an_entry_goes_without_its_comment_and_a_table_stays() {
        for (before, after) in [
            ("k = [\n  1,\n]\nz = 1\n", Some("z = 1\n")),
            ("k = '''\n# text\n''' # c\n", Some("# c\n")),
            ("k = [\n  1, # c\n]\n", None),
            ("[k]\na = 1\n", None),
            ("k.a = 1\nk.b = 2\n", None),
        ] {
            let removed = edited(before, |root, it| edit::remove_entry(before, root, it));
            assert_eq!(removed.as_deref(), after, "{before}");
        }
    }

    #[test]
    fn entries_come_in_file_order_and_numbers_keep_their_base() {
        let root = parse("z = 0x10\na = 1_000\n").unwrap();
        let read: Vec<_> =
            root.entries().iter().map(|it| (it.name(), it.value.as_integer())).collect();
        assert_eq!(read, [("z", Some(16)), ("a", Some(1000))]);
    }
}
