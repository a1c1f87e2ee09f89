//! The agents that a body says to start: `subagent_type: "NAME"`.

use super::Scan;
use crate::span::Spanned;
use crate::text::Needle;

static KEY: Needle = Needle::new("subagent_type");
const MARKS: [char; 4] = ['"', '\'', '`', '*'];

pub(super) fn find(scan: &Scan<'_>) -> Vec<Spanned<String>> {
    let body = &scan.text[scan.start..];
    let names = KEY.starts_in(body).filter_map(|at| name(&body[at + KEY.text.len()..]));
    let names = names.map(|it| Spanned::of(it, scan.text));
    names.filter(|it| !scan.in_comment(it.span.start)).collect()
}

/// The name after the key, if all of it is written out.
fn name(after_key: &str) -> Option<&str> {
    let assigned = after_key.trim_start_matches(MARKS).trim_start_matches(' ');
    let value = assigned.strip_prefix([':', '='])?.trim_start_matches(['*', ' ']);
    let is_part = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_' | ':' | '.');
    let quoted = value.strip_prefix(MARKS);
    let start = quoted.map_or(value, |it| it.trim_start_matches(MARKS));
    let (name, after) = start.split_at(start.find(|c| !is_part(c)).unwrap_or(start.len()));
    let is_whole = match quoted {
        Some(_) => after.starts_with(MARKS) && !after.starts_with('*'),
        None => after.is_empty() || after.starts_with([' ', '\n', ',', ')', '`']),
    };
    let name = if quoted.is_some() { name } else { name.trim_end_matches(['.', ':']) };
    (is_whole && name.ends_with(char::is_alphanumeric)).then_some(name)
}
