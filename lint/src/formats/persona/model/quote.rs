//! A quotation, and the words that it and a research file are compared by.

use std::borrow::Cow;
use std::hash::BuildHasher;

use itertools::Itertools;
use rustc_hash::FxBuildHasher;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::span::Span;
use crate::text::on_one_line;

const SHORTEST_TELLING_WORD: usize = 4;
const STEM_LETTERS: usize = 5;
const APOSTROPHES: [char; 2] = ['\'', '’'];

#[derive(Clone)]
pub struct Quote {
    /// Between its quotation marks.
    pub span: Span,
    /// As written, on one line.
    pub text: String,
    /// The words between each `...` or `[insertion]` and the next, longest part first.
    pub(super) parts: Vec<Vec<String>>,
    /// The distinct stems of its longer words.
    pub(super) stems: Vec<String>,
}

impl Quote {
    /// `None` if it quotes no word.
    pub(super) fn new(written: &str, prose: &str) -> Option<Self> {
        let outside_brackets = written.split('[').enumerate().map(|(index, piece)| {
            piece.split_once(']').filter(|_| index > 0).map_or(piece, |(_, after)| after)
        });
        let parts = outside_brackets.flat_map(|it| it.split('…')).flat_map(|it| it.split("..."));
        let parts = parts
            .map(|part| spoken_words(part).map(|word| folded(word).into_owned()).collect_vec());
        let parts = parts
            .filter(|part| !part.is_empty())
            .sorted_by_key(|part| std::cmp::Reverse(part.len()))
            .collect_vec();
        let stems = parts
            .iter()
            .flatten()
            .filter_map(|word| stem(word))
            .unique()
            .map(str::to_owned)
            .collect();
        (!parts.is_empty()).then(|| Self {
            span: Span::of(written, prose),
            text: on_one_line(written),
            parts,
            stems,
        })
    }

    pub fn word_count(&self) -> usize {
        self.parts.iter().map(Vec::len).sum()
    }

    /// A file that has the quote word for word has all of these in [`super::Research::phrases`].
    pub fn phrases(&self) -> impl Iterator<Item = u64> {
        self.parts.iter().flat_map(|part| phrases(part.iter().map(|word| word_hash(word))))
    }
}

pub(super) fn word_hash(word: &str) -> u64 {
    FxBuildHasher.hash_one(word)
}

/// A hash of every three words in a row.
pub(super) fn phrases(word_hashes: impl Iterator<Item = u64>) -> impl Iterator<Item = u64> {
    word_hashes.tuple_windows().map(|phrase: (_, _, _)| FxBuildHasher.hash_one(phrase))
}

/// The words of `text`. In scripts that are written without spaces, each character is one.
pub(super) fn spoken_words(mut text: &str) -> impl Iterator<Item = &str> {
    let stands_alone = |c: char| matches!(c, '\u{e00}'..='\u{eff}' | '\u{3040}'..='\u{9fff}');
    let continues = move |c: char| {
        (c.is_alphanumeric() && !stands_alone(c))
            || APOSTROPHES.contains(&c)
            || (!c.is_ascii() && is_combining_mark(c))
    };
    std::iter::from_fn(move || {
        text = text.trim_start_matches(|c: char| !c.is_alphanumeric());
        let first = text.chars().next()?;
        let length = match stands_alone(first) {
            true => first.len_utf8(),
            false => text.find(|c| !continues(c)).unwrap_or(text.len()),
        };
        let word;
        (word, text) = text.split_at(length);
        Some(word)
    })
}

/// `word` in lower case and composed form, without apostrophes.
pub(super) fn folded(word: &str) -> Cow<'_, str> {
    if word.bytes().all(|it| it.is_ascii_lowercase() || it.is_ascii_digit()) {
        return word.into();
    }
    if word.bytes().all(|it| it.is_ascii_alphanumeric()) {
        return word.to_ascii_lowercase().into();
    }
    word.chars().filter(|c| !APOSTROPHES.contains(c)).flat_map(char::to_lowercase).nfc().collect()
}

/// The start of a word that is long enough to tell passages apart.
pub(super) fn stem(word: &str) -> Option<&str> {
    word.chars().nth(SHORTEST_TELLING_WORD - 1)?;
    Some(word.char_indices().nth(STEM_LETTERS).map_or(word, |(end, _)| &word[..end]))
}
