//! The cursor between brackets and braces, which need not be closed: all of JSON, and a part of
//! YAML and TOML.

use super::{Cursor, Slot, Syntax, unquoted};
use crate::span::Span;

/// A list or mapping that is open.
#[derive(Default)]
struct Level<'t> {
    is_mapping: bool,
    /// The key whose value is being read.
    key: Option<&'t str>,
    keys: Vec<&'t str>,
}

/// The cursor in the collection that `area` starts with, with only the keys inside it. `None` if
/// the collection closes before `offset`.
pub(super) fn cursor(text: &str, area: Span, offset: usize, syntax: Syntax) -> Option<Cursor<'_>> {
    let mut open: Vec<Level<'_>> = Vec::new();
    let mut pieces = pieces(text, area, syntax);
    let (piece, sign) = loop {
        let (piece, sign) = pieces.next()?;
        if piece.end >= offset {
            break (piece, sign);
        }
        step(&mut open, &text[piece], sign);
        if open.is_empty() && sign != b'\n' {
            return None;
        }
    };
    let (keys, depth) = (open.iter().filter_map(|it| it.key).collect(), open.len());
    let is_key = open.last().map(|it| it.is_mapping && it.key.is_none())?;
    let mut siblings = open[depth - 1].keys.clone();
    for (later, sign) in [(piece, sign)].into_iter().chain(pieces) {
        let is_own = open.len() == depth && later != piece;
        siblings.extend(step(&mut open, &text[later], sign).filter(|_| is_own));
        if open.len() < depth {
            break;
        }
    }
    let slot = if is_key { Slot::Key } else { Slot::Value };
    let cursor = Cursor::in_scalar(text, piece, offset, slot, syntax)?;
    Some(Cursor { keys, siblings, has_separator: sign == b':', ..cursor })
}

/// Takes in a piece and the sign after it. Returns the piece if it is a key.
fn step<'t>(open: &mut Vec<Level<'t>>, piece: &'t str, sign: u8) -> Option<&'t str> {
    match sign {
        b'[' | b'{' => open.push(Level { is_mapping: sign == b'{', ..Level::default() }),
        b']' | b'}' => _ = open.pop_if(|it| it.is_mapping == (sign == b'}')),
        b',' => open.last_mut()?.key = None,
        b':' => {
            let level = open.last_mut().filter(|it| it.is_mapping && it.key.is_none())?;
            level.key = Some(unquoted(piece));
            level.keys.extend(level.key);
            return level.key;
        }
        _ => {}
    }
    None
}

/// `area` cut at each sign outside quotes, with that sign. TOML's `=` counts as `:`, and a comment
/// as a line end.
pub(super) fn pieces(text: &str, area: Span, syntax: Syntax) -> impl Iterator<Item = (Span, u8)> {
    let mut start = area.start;
    std::iter::from_fn(move || {
        let rest = text.get(start..area.end)?;
        let end = first_sign(rest, syntax);
        let skip_past =
            |closer: &str| rest[end..].find(closer).unwrap_or(rest.len()) + closer.len();
        let (sign, length) = match rest.as_bytes()[end..] {
            [b'/', b'*', ..] => (b'\n', skip_past("*/")),
            [] | [b'#' | b'/', ..] => (b'\n', skip_past("\n")),
            [b'=', ..] => (b':', 1),
            [sign, ..] => (sign, 1),
        };
        start += end + length;
        Some((Span::of(&rest[..end], text), sign))
    })
}

fn first_sign(rest: &str, syntax: Syntax) -> usize {
    let (bytes, start) = (rest.as_bytes(), rest.len() - rest.trim_start_matches([' ', '\t']).len());
    let quoted_end = string_length(&rest[start..], syntax).map(|length| start + length);
    let starts_word = |at: usize| at == start || Some(at) == quoted_end || bytes[at - 1] == b' ';
    let sign = (quoted_end.unwrap_or(start)..bytes.len()).find(|&at| match (bytes[at], syntax) {
        (b'[' | b'{', _) => at == start,
        (b'#', Syntax::Yaml | Syntax::Toml) => starts_word(at),
        (b'/', Syntax::Json) => starts_word(at) && matches!(bytes.get(at + 1), Some(b'/' | b'*')),
        (b'=', Syntax::Toml) => true,
        (b':', Syntax::Yaml | Syntax::Json) => {
            quoted_end.is_some() || matches!(bytes.get(at + 1), Some(b' ' | b'\t'))
        }
        (other, _) => b",]}\n".contains(&other),
    });
    sign.unwrap_or(bytes.len())
}

/// Of the closed string that `rest` starts with, which only in TOML's triple quotes spans lines.
fn string_length(rest: &str, syntax: Syntax) -> Option<usize> {
    let quotes = ["\"\"\"", "'''", "\"", "'"];
    let mut quotes = quotes.into_iter().filter(|it| it.len() == 1 || syntax == Syntax::Toml);
    let quote = quotes.find(|it| rest.starts_with(it))?.as_bytes();
    let mut at = quote.len();
    loop {
        at += match rest.as_bytes().get(at..)? {
            later if later.starts_with(quote) => return Some(at + quote.len()),
            [b'\n', ..] if quote.len() == 1 => return None,
            [b'\\', b'\\' | b'"', ..] if quote[0] == b'"' => 2,
            _ => 1,
        };
    }
}
