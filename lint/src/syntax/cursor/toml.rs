//! The cursor in TOML, read from table headers and `key = value` statements.

use super::{Cursor, Slot, Syntax, flow, unquoted};
use crate::span::Span;

impl<'t> Cursor<'t> {
    pub fn in_toml(text: &'t str, offset: usize) -> Option<Self> {
        let statements = statements(text);
        let at = statements.iter().position(|it| it.touches(offset))?;
        let is_header = |statement: &&Span| text[**statement].trim_start().starts_with('[');
        let own = &text[statements[at]];
        if is_header(&&statements[at]) {
            let cursor = Self::in_dotted_key(text, table_name(own), offset)?;
            return Some(Self { has_separator: true, ..cursor });
        }
        let (key, value) = own.split_once('=').unzip();
        let key = key.unwrap_or(own);
        let mut cursor = match value.map(|it| Span::of(it, text)) {
            Some(value) if value.touches(offset) => {
                let mut cursor = match text[value].trim_start().starts_with(['[', '{']) {
                    true => flow::cursor(text, value, offset, Syntax::Toml)?,
                    false => Self::in_scalar(text, value, offset, Slot::Value, Syntax::Toml)?,
                };
                cursor.keys.splice(..0, key.split('.').map(unquoted));
                cursor
            }
            _ => Self { has_separator: value.is_some(), ..Self::in_dotted_key(text, key, offset)? },
        };
        let above = statements[..at].iter().rev();
        if cursor.keys.is_empty() {
            let below = statements[at + 1..].iter().take_while(|it| !is_header(it));
            let others = above.clone().take_while(|it| !is_header(it)).chain(below);
            cursor
                .siblings
                .extend(others.filter_map(|it| Some(unquoted(text[*it].split_once('=')?.0))));
        }
        if let Some(header) = above.clone().find(is_header) {
            cursor.keys.splice(..0, table_name(&text[*header]).split('.').map(unquoted));
        }
        Some(cursor)
    }

    /// `key` is a slice of `text`.
    fn in_dotted_key(text: &'t str, key: &'t str, offset: usize) -> Option<Self> {
        let at = key.split('.').position(|it| Span::of(it, text).touches(offset))?;
        let part = Span::of(key.split('.').nth(at)?, text);
        let cursor = Self::in_scalar(text, part, offset, Slot::Key, Syntax::Toml)?;
        Some(Self { keys: key.split('.').take(at).map(unquoted).collect(), ..cursor })
    }
}

fn table_name(header: &str) -> &str {
    header.trim_start().trim_start_matches('[').trim_end_matches([']', ' '])
}

/// Each ends with a line, or at a comment, outside brackets and strings.
fn statements(text: &str) -> Vec<Span> {
    let (mut statements, mut start, mut depth) = (Vec::new(), None, 0_usize);
    for (piece, sign) in flow::pieces(text, Span::new(0, text.len()), Syntax::Toml) {
        let first = *start.get_or_insert(piece.start);
        match sign {
            // A header ends with its line, closed or not.
            b'[' | b'{' if depth > 0 || text[..piece.start].ends_with('=') => depth += 1,
            b']' | b'}' => depth = depth.saturating_sub(1),
            b'\n' if depth == 0 || piece.end == text.len() => {
                statements.push(Span::new(first, piece.end));
                start = None;
            }
            _ => {}
        }
    }
    statements
}
