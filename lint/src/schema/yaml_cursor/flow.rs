//! The cursor between YAML's brackets and braces, which need not be closed.

use super::{Cursor, Slot, word_around};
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
pub(super) fn cursor(text: &str, area: Span, offset: usize) -> Option<Cursor<'_>> {
    let mut open: Vec<Level<'_>> = Vec::new();
    let mut pieces = pieces(text, area);
    let (piece, sign) = loop {
        let (piece, sign) = pieces.next()?;
        if piece.end >= offset {
            break (piece, sign);
        }
        step(&mut open, &text[piece], sign);
        open.last()?;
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
    Some(Cursor {
        keys,
        slot: if is_key { Slot::Key } else { Slot::Value },
        word: word_around(text, piece, offset),
        siblings,
        has_colon: sign == b':',
    })
}

/// Takes in a piece and the sign after it. Returns the piece if it is a key.
fn step<'t>(open: &mut Vec<Level<'t>>, piece: &'t str, sign: u8) -> Option<&'t str> {
    match sign {
        b'[' | b'{' => open.push(Level { is_mapping: sign == b'{', ..Level::default() }),
        b']' | b'}' => _ = open.pop_if(|it| it.is_mapping == (sign == b'}')),
        b',' => open.last_mut()?.key = None,
        b':' => {
            let level = open.last_mut().filter(|it| it.is_mapping && it.key.is_none())?;
            level.key = Some(piece.trim().trim_matches(['"', '\'']));
            level.keys.extend(level.key);
            return level.key;
        }
        _ => {}
    }
    None
}

/// `area` cut at each line end, and each sign outside quotes and comments, with that sign.
fn pieces(text: &str, area: Span) -> impl Iterator<Item = (Span, u8)> {
    text[area].split('\n').flat_map(move |line| {
        let mut rest = Some(line);
        std::iter::from_fn(move || {
            let piece = rest?;
            let end = first_sign(piece);
            rest = end.map(|end| &piece[end + 1..]);
            let sign = end.map_or(b'\n', |end| piece.as_bytes()[end]);
            Some((Span::of(&piece[..end.unwrap_or(piece.len())], text), sign))
        })
    })
}

fn first_sign(line: &str) -> Option<usize> {
    let (bytes, start) = (line.as_bytes(), line.len() - line.trim_start().len());
    let quote = bytes.get(start).filter(|it| b"\"'".contains(it));
    let closes = |at: &usize| Some(&bytes[*at]) == quote && bytes[at - 1] != b'\\';
    let quoted_end = quote.and_then(|_| (start + 1..bytes.len()).find(closes)).map(|at| at + 1);
    let is_comment = |at: usize| bytes[at] == b'#' && (at == start || bytes[at - 1] == b' ');
    let mut plain = (quoted_end.unwrap_or(start)..bytes.len()).take_while(|at| !is_comment(*at));
    plain.find(|&at| match bytes[at] {
        b'[' | b'{' => at == start,
        b':' => Some(at) == quoted_end || matches!(bytes.get(at + 1), Some(b' ' | b'\t')),
        other => b",]}".contains(&other),
    })
}
