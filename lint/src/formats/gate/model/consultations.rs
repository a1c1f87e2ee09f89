//! Calls of one agent by another: `subagent_type="NAME"`.

use super::body::Body;
use crate::span::Spanned;

const KEY: &str = "subagent_type";
const QUOTES: [char; 2] = ['"', '\''];

pub fn read(body: &Body<'_>) -> Vec<Spanned<String>> {
    let names = body.find(KEY).filter(|at| !body.in_comment(*at)).filter_map(|at| {
        let (quote, value) = quoted(&body.text[at + KEY.len()..])?;
        let (name, after) = value.split_at(value.find([quote, '\n'])?);
        let is_whole = after.starts_with(quote) && !name.is_empty();
        is_whole.then(|| Spanned::new(name.to_owned(), body.span(name)))
    });
    names.collect()
}

/// Where the name starts, if `line` ends within the quotes of a consultation.
pub fn value_start(line: &str) -> Option<usize> {
    let (quote, value) = quoted(line.rsplit_once(KEY)?.1)?;
    (!value.contains(quote)).then_some(line.len() - value.len())
}

/// The opening quote after the key, and all that follows it.
fn quoted(after_key: &str) -> Option<(char, &str)> {
    let assigned = after_key.trim_start_matches(QUOTES).trim_start_matches(' ');
    let mut value = assigned.strip_prefix(['=', ':'])?.trim_start_matches(' ').chars();
    Some((value.next().filter(|c| QUOTES.contains(c))?, value.as_str()))
}
