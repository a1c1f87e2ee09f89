//! The names that a host refuses.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

const LONGEST_AGENT_NAME: usize = 256;
const LONGEST_PORTABLE_NAME: usize = 64;

/// Why Claude Code drops an agent with this name, and what to do.
pub fn agent_name_objection(name: &str) -> Option<(&'static str, &'static str)> {
    if name.contains(':') {
        Some(("has a `:`", "use `-` instead; `:` is kept for the agents of plugins"))
    } else if name.starts_with('-') {
        Some(("starts with `-`", "start it with a letter or digit"))
    } else {
        (name.chars().count() > LONGEST_AGENT_NAME)
            .then_some(("is longer than 256 characters", "shorten it"))
    }
}

/// How the name breaks the Agent Skills specification.
pub fn portable_name_objection(name: &str) -> Option<&'static str> {
    let name: Cow<'_, str> = if name.is_ascii() { name.into() } else { name.nfkc().collect() };
    if name.chars().count() > LONGEST_PORTABLE_NAME {
        Some("is longer than 64 characters")
    } else if name.contains(char::is_uppercase) {
        Some("has capitals")
    } else if !name.chars().all(|c| c.is_alphanumeric() || is_combining_mark(c) || c == '-') {
        Some("has characters other than letters, digits and hyphens")
    } else {
        name.split('-').any(str::is_empty).then_some("has a hyphen first, last or doubled")
    }
}

/// Whether `name` needs no quotes in a list, and could be a file's name.
pub fn is_plain_name(name: &str) -> bool {
    name.starts_with(char::is_alphanumeric)
        && name.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c))
}
