//! The YAML that most frontmatter is: a `key: value` on each line.
//! Reading it here costs a tenth of what the parser does, and gives the same tree.

use std::borrow::Cow;

use super::{Entry, Node, ScalarKind, Style, Value, yaml};
use crate::span::Span;
use crate::text::{Needle, enclosed};

const LONGEST_KEY: usize = 128;
const MOST_ENTRIES: usize = 1000;

/// `None` if `text`, which starts at `offset` in its file, has any other form.
pub(super) fn parse(text: &str, offset: usize) -> Option<Node> {
    let node = |written: &str, value: &str, style| {
        let kind = if style == Style::Plain { yaml::resolve(value) } else { ScalarKind::String };
        let span = Span::of(written, text).shifted(offset);
        Node { value: Value::Scalar(kind, value.into()), span, style }
    };
    let lines = bytecount::count(text.as_bytes(), b'\n');
    let mut entries = Vec::with_capacity(Some(lines).filter(|it| *it < MOST_ENTRIES)?);
    let mut rest = text;
    while !rest.is_empty() {
        let line = &rest[Span::line_at(rest, 0)];
        rest = rest.get(line.len() + 1..).unwrap_or_default();
        let (key, after) = line.split_at(line.bytes().position(|it| it == b':')?);
        let written = after.strip_prefix(": ")?.trim_matches(' ');
        let (value, style) = scalar(written).filter(|_| is_key(key))?;
        entries
            .push(Entry { key: node(key, key, Style::Plain), value: node(written, &value, style) });
    }
    let span = entries.first()?.key.span.join(entries.last()?.value.span);
    entries.shrink_to_fit();
    Some(Node { value: Value::Map(entries), span, style: Style::Block })
}

fn is_key(key: &str) -> bool {
    key.len() <= LONGEST_KEY
        && key.starts_with(|c: char| c.is_ascii_alphabetic())
        && key.bytes().all(|it| it.is_ascii_alphanumeric() || matches!(it, b'-' | b'_'))
}

fn scalar(written: &str) -> Option<(Cow<'_, str>, Style)> {
    static NEXT_KEY: Needle = Needle::new(": ");
    static CODE_UNIT: Needle = Needle::new("\\u");
    let scalar = match written.chars().next()? {
        // YAML has all of JSON's escapes, but does not pair surrogates.
        '"' if CODE_UNIT.is_in(written) => return None,
        '"' => (serde_json::from_str(written).ok()?, Style::DoubleQuoted),
        '\'' => {
            let value = enclosed(written, '\'', '\'').filter(|it| !it.contains('\''))?;
            (value.into(), Style::SingleQuoted)
        }
        first => {
            let may_end_early =
                written.contains('#') || written.ends_with(':') || NEXT_KEY.is_in(written);
            let is_plain = first.is_alphanumeric() || first == '<';
            (is_plain && !may_end_early).then_some((written.into(), Style::Plain))?
        }
    };
    is_printable(written).then_some(scalar)
}

fn is_printable(text: &str) -> bool {
    // Without an early exit, this is compiled to test many bytes at once.
    let is_ascii = text.bytes().fold(true, |all, it| all & matches!(it, b' '..=b'~'));
    let is_special = |c: char| {
        c.is_control()
            || matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
    };
    is_ascii || !text.contains(is_special)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_it_reads_the_parser_reads_the_same() {
        let keys = ["name", "a-b_1", "true", "null", "-a", "a b", " a", "? a", "#a", ""];
        let pieces = "a|word|Yes|null|true|1|0x1f|1.5|1e3|é|語|—| | |\"|'|:|,|-|[|]|{|}|#|\\|\\n|\\\"|\\\\|\\/|\\b|\\f|\\t|\\r|\\u00e9|\\x41|&|*|!|%|~|.|<|>|\t|\u{85}|\u{a0}|\u{2028}|\u{feff}|\u{7f}";
        let (pieces, mut random) =
            (pieces.split('|').collect::<Vec<_>>(), fastrand::Rng::with_seed(7));
        let mut flat = 0;
        for _ in 0..30_000 {
            let mut text = String::new();
            for _ in 0..random.usize(1..3) {
                let known = if random.u8(..4) > 0 { 4 } else { keys.len() };
                let quote = random.choice(["", "", "\"", "'"]).unwrap();
                let value: String =
                    (0..random.usize(..4)).map(|_| *random.choice(&pieces).unwrap()).collect();
                text += &format!("{}: {quote}{value}{quote}\n", keys[random.usize(..known)]);
            }
            text.truncate(text.len() - random.usize(..2));
            if let Some(node) = parse(&text, 4) {
                assert_eq!(yaml::read(&text, 4).ok().map(|it| it.0), Some(node), "{text:?}");
                flat += 1;
            }
        }
        assert!(flat > 3000, "{flat}");
    }
}
