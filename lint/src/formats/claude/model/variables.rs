//! The `$NAME` and `${…}` in a string.

use crate::span::Span;

pub const PROJECT_DIR: &str = "CLAUDE_PROJECT_DIR";
pub const PLUGIN_ROOT: &str = "CLAUDE_PLUGIN_ROOT";

#[derive(Clone, Copy)]
pub struct Variable<'t> {
    /// From the `$` on, as a slice of the string.
    pub written: &'t str,
    pub name: &'t str,
    /// What follows the name inside the braces, as `:-x` does. `None` without braces.
    pub modifier: Option<&'t str>,
    /// The character before the `$`.
    pub after: Option<char>,
}

impl Variable<'_> {
    /// Whether its name is in capitals, which a stray `$` is seldom followed by.
    pub fn is_upper(&self) -> bool {
        self.name.len() > 1 && !self.name.contains(char::is_lowercase)
    }

    pub fn has_default(&self) -> bool {
        self.modifier.is_some_and(|it| it.trim_start_matches(':').starts_with(['-', '=', '+']))
    }
}

pub fn variables(text: &str) -> impl Iterator<Item = Variable<'_>> {
    text.match_indices('$').filter_map(move |(at, _)| {
        let braced = text[at + 1..].strip_prefix('{');
        let rest = braced.unwrap_or(&text[at + 1..]);
        let name = rest.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next()?;
        if !name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') {
            return None;
        }
        let mut end = Span::of(name, text).end;
        let mut modifier = None;
        if braced.is_some() {
            // One with another inside it ends where that starts.
            let length = text[end..].find(['}', '$'])?;
            modifier = Some(&text[end..end + length]);
            end += length + usize::from(text[end + length..].starts_with('}'));
        }
        let after = text[..at].chars().next_back();
        Some(Variable { written: &text[at..end], name, modifier, after })
    })
}
