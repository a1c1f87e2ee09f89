//! A group's `matcher`, as Claude Code reads it.

/// The parser recurses, so a longer pattern is not judged.
const LONGEST_PATTERN: usize = 500;
/// Matching backtracks, so a pattern with more repeats is taken to match.
const MOST_REPEATS: usize = 6;

pub enum Matcher<'t> {
    /// It matches everything, or cannot be judged.
    Any,
    /// Slices of the text.
    Names(Vec<&'t str>),
    Pattern(regress::Regex),
    Invalid,
}

impl<'t> Matcher<'t> {
    pub fn new(text: &'t str) -> Self {
        if matches!(text.trim(), "" | "*" | ".*") {
            return Self::Any;
        }
        if text.chars().all(|c| c.is_ascii_alphanumeric() || "_-,| ".contains(c)) {
            let names = text.split(['|', ',']).map(str::trim);
            return Self::Names(names.filter(|it| !it.is_empty()).collect());
        }
        if text.len() > LONGEST_PATTERN {
            return Self::Any;
        }
        let is_costly = [")*", ")+", "){"].iter().any(|it| text.contains(it))
            || text.matches(['*', '+', '{', '?']).count() > MOST_REPEATS;
        match regress::Regex::new(text) {
            Ok(_) if is_costly => Self::Any,
            Ok(pattern) => Self::Pattern(pattern),
            Err(_) => Self::Invalid,
        }
    }

    pub fn matches(&self, name: &str) -> bool {
        match self {
            Self::Any => true,
            Self::Names(names) => names.contains(&name),
            Self::Pattern(pattern) => pattern.find(name).is_some(),
            Self::Invalid => false,
        }
    }
}
