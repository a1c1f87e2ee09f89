//! `«TODO what to write»`: the blanks that an editor's skeletons and quick fixes leave. The marks
//! need no quotes or escapes in YAML, JSON, TOML or Markdown, and nobody types them by chance.

use crate::span::Span;
use crate::text::Needle;

static OPENING: Needle = Needle::new("«TODO");
const CLOSING: char = '»';

/// A placeholder that asks for `hint`, less the characters that mean something in YAML.
pub fn asking(hint: &str) -> String {
    let words = crate::text::runs(hint, |c| c.is_alphanumeric() || "-_./|".contains(c));
    format!("{} {}{CLOSING}", OPENING.text, words.collect::<Vec<_>>().join(" "))
}

/// Each placeholder, in order. One that has lost its closing mark ends with its first word.
pub fn all(text: &str) -> impl Iterator<Item = Span> {
    OPENING.starts_in(text).map(|start| {
        let hint = start + OPENING.text.len();
        let end = text[hint..].find([CLOSING, '«', '\n']).map(|at| hint + at);
        let closed = end.filter(|end| text[*end..].starts_with(CLOSING));
        Span::new(start, closed.map_or(hint, |end| end + CLOSING.len_utf8()))
    })
}

pub fn is_whole(text: &str) -> bool {
    all(text).next() == Some(Span::new(0, text.len()))
}

pub fn is_in(text: &str) -> bool {
    OPENING.is_in(text)
}
