//! Small questions about plain text that several formats ask.

use std::sync::OnceLock;

use memchr::memmem::Finder;

use crate::span::Span;

/// A text that is sought in so many files that its searcher is worth keeping.
pub struct Needle {
    pub text: &'static str,
    finder: OnceLock<Finder<'static>>,
}

impl Needle {
    pub const fn new(text: &'static str) -> Self {
        Self { text, finder: OnceLock::new() }
    }

    pub fn starts_in(&'static self, text: &str) -> impl Iterator<Item = usize> {
        self.finder.get_or_init(|| Finder::new(self.text)).find_iter(text.as_bytes())
    }

    pub fn is_in(&'static self, text: &str) -> bool {
        self.starts_in(text).next().is_some()
    }
}

/// Like [`str::contains`], but faster on a whole file.
pub fn holds(text: &str, needle: &str) -> bool {
    memchr::memmem::find(text.as_bytes(), needle.as_bytes()).is_some()
}

/// Whether `word` is one of `known`, whatever the case of its ASCII letters.
pub fn is_any(word: &str, known: &[&str]) -> bool {
    known.iter().any(|it| word.eq_ignore_ascii_case(it))
}

pub fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|it| it.is_ascii_digit())
}

/// Whether `text` is words of `a-z` and `0-9`, joined by single hyphens.
pub fn is_slug(text: &str) -> bool {
    let is_word = |word: &str| {
        !word.is_empty() && word.bytes().all(|it| it.is_ascii_lowercase() || it.is_ascii_digit())
    };
    text.split('-').all(is_word)
}

/// A letter, a digit or `_`.
pub fn is_name_character(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// The longest runs of characters that `is_part`.
pub fn runs(text: &str, is_part: impl Fn(char) -> bool) -> impl Iterator<Item = &str> {
    text.split(move |c| !is_part(c)).filter(|run| !run.is_empty())
}

/// What stands between `open` at the very start and `close` at the very end.
pub fn enclosed(text: &str, open: char, close: char) -> Option<&str> {
    text.strip_prefix(open)?.strip_suffix(close)
}

/// The whole characters in the first `bytes` of `text`.
pub fn head(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}

/// The whole characters in the last `bytes` of `text`.
pub fn tail(text: &str, bytes: usize) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(bytes))..]
}

/// `text` with one space for each run of white space, and none at its ends.
pub fn on_one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// What stands before and after `part`, which must be a slice of `text`.
pub fn around<'t>(text: &'t str, part: &str) -> (&'t str, &'t str) {
    let Span { start, end } = Span::of(part, text);
    (&text[..start], &text[end..])
}
