//! Finding the word that someone meant to type.

use std::cell::Cell;

use itertools::Itertools;

/// Longer words are never compared: edit distance is quadratic, and no name is this long.
const LONGEST_WORD: usize = 512;
const SEPARATORS: [char; 3] = ['-', '_', ' '];

/// Whether `word` differs from `known` only in case or, when `known` has four or more letters,
/// by one edit or one swap of neighbours.
pub(crate) fn is_near_miss(word: &str, known: &str) -> bool {
    word != known
        && (same_but_for_case(word, known)
            || (within_edits(word, known, 1) && known.chars().count() >= 4))
}

/// The one candidate that `word` is a near miss of.
pub(crate) fn near_miss<'a>(
    word: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    only(known.into_iter().filter(|known| is_near_miss(word, known)))
}

/// The one candidate, other than `word` itself, within `edits` edits of it.
pub(crate) fn only_within<'a>(
    edits: usize,
    word: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    only(known.into_iter().filter(|known| *known != word && within_edits(word, known, edits)))
}

/// The most similar candidate, however far: for hints, never for fixes.
pub fn nearest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word: String = word.to_lowercase().chars().take(LONGEST_WORD).collect();
    let likeness = |known: &str| strsim::normalized_damerau_levenshtein(&word, known);
    known.into_iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
}

/// A swap of neighbours counts as one edit.
pub(crate) fn within_edits(a: &str, b: &str, edits: usize) -> bool {
    // Most pairs are told apart here, before the quadratic part.
    let shared_start: usize =
        a.chars().zip(b.chars()).take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum();
    let (a, b) = (&a[shared_start..], &b[shared_start..]);
    let missing_from = |word: &str, other: &str| {
        word.chars().filter(|letter| !other.contains(*letter)).nth(edits).is_some()
    };
    a.len().max(b.len()) <= LONGEST_WORD
        && a.chars().count().abs_diff(b.chars().count()) <= edits
        && !missing_from(a, b)
        && strsim::osa_distance(a, b) <= edits
}

pub(crate) fn same_but_for_case(a: &str, b: &str) -> bool {
    a.chars().flat_map(char::to_lowercase).eq(b.chars().flat_map(char::to_lowercase))
}

/// `word` in lower case, without `-`, `_` and spaces.
pub fn squashed(word: &str) -> String {
    word.chars().filter(|c| !SEPARATORS.contains(c)).flat_map(char::to_lowercase).collect()
}

/// Whether `word` is `known` in another case, or with other separators between its parts. One
/// before or after them, as in `_hooks`, is how people turn a key off.
pub(crate) fn is_respelling(word: &str, known: &str) -> bool {
    word.trim_matches(SEPARATORS) == word && squashed(word) == squashed(known)
}

/// Whether `word` can only be a slip for `known`. A change at either end, as in `input`, `inputs2`
/// or `xinputs`, may be a word of the author's own.
pub(crate) fn is_sure_typo(word: &str, known: &str) -> bool {
    let ends = |word: &str| (word.chars().next(), word.chars().next_back());
    let (letters, known_letters) = (squashed(word), squashed(known));
    word.trim_matches(SEPARATORS) == word
        && ends(&letters) == ends(&known_letters)
        && within_edits(&letters, &known_letters, 1)
}

/// The item that every one of `items` equals.
pub fn only<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Option<T> {
    items.into_iter().all_equal_value().ok()
}

/// A budget of searches that each read every candidate. Once it is spent, names are still
/// reported, but without a guess.
pub(crate) struct Guesses {
    left: Cell<usize>,
}

/// Enough for any project written by hand.
impl Default for Guesses {
    fn default() -> Self {
        Self::at_most(100)
    }
}

impl Guesses {
    pub fn at_most(guesses: usize) -> Self {
        Self { left: guesses.into() }
    }

    pub fn attempt<T>(&self, guess: impl FnOnce() -> Option<T>) -> Option<T> {
        self.left.set(self.left.get().checked_sub(1)?);
        guess()
    }

    pub fn near<'a>(
        &self,
        word: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Option<&'a str> {
        self.attempt(|| near_miss(word, known))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_near_miss_is_one_slip_in_a_word_of_four_letters() {
        for (word, known) in [("ls", "LS"), ("Raed", "Read"), ("Bas", "Bash"), ("мапа", "папа")]
        {
            assert!(is_near_miss(word, known), "{word}");
        }
        for (word, known) in [("Read", "Read"), ("LP", "LSP"), ("Rd", "Read"), ("raed", "Read")] {
            assert!(!is_near_miss(word, known), "{word}");
        }
    }

    #[test]
    fn two_candidates_give_no_suggestion() {
        assert_eq!(near_miss("task-1", ["task-2", "task-3"]), None);
        assert_eq!(near_miss("task-1", ["task-2", "task-2", "other"]), Some("task-2"));
    }
}
