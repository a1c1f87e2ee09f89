//! Finding the word that someone meant to type.

use itertools::Itertools;

use crate::text::tail;

/// Longer words are never compared: edit distance is quadratic, and no name is this long.
const LONGEST_WORD: usize = 512;
const SEPARATORS: [char; 3] = ['-', '_', ' '];

/// Whether `word` differs from `known` only in case or, when `known` has four or more letters,
/// by one edit or one swap of neighbours.
pub(crate) fn is_near_miss(word: &str, known: &str) -> bool {
    // One edit leaves the start or the end alone, and most pairs are told apart by that.
    let are_alike = |a: Option<u8>, b: Option<u8>| {
        a.zip(b).is_some_and(|(a, b)| a.eq_ignore_ascii_case(&b) || !(a | b).is_ascii())
    };
    (are_alike(word.bytes().next(), known.bytes().next())
        || word.bytes().next_back() == known.bytes().next_back())
        && !are_apart_in_length(word, known, 1)
        && word != known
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
    let length = word.chars().count();
    let mut letters = [0u16; 64];
    word.chars().for_each(|c| letters[c as usize % 64] += 1);
    let mut best: Option<(f64, &str)> = None;
    for known in known {
        let longest = length.max(known.chars().count()).max(1);
        let likeness = |edits: usize| 1.0 - edits as f64 / longest as f64;
        let could_win = |edits: usize| best.is_none_or(|(best, _)| likeness(edits) >= best);
        // Each letter that only one of the two has takes an edit, and those are quick to count.
        if could_win(longest - shared_letters(letters, known)) {
            let edits = strsim::osa_distance(&word, known);
            if could_win(edits) {
                best = Some((likeness(edits), known));
            }
        }
    }
    best.map(|(_, known)| known)
}

/// No fewer than the letters that `word` shares with the one that is tallied in `left`.
fn shared_letters(mut left: [u16; 64], word: &str) -> usize {
    let mut shared = 0;
    for c in word.chars() {
        let left = &mut left[c as usize % 64];
        shared += usize::from(*left > 0);
        *left = left.saturating_sub(1);
    }
    shared
}

/// A swap of neighbours counts as one edit.
pub(crate) fn within_edits(a: &str, b: &str, edits: usize) -> bool {
    // Most pairs are told apart here, before the quadratic part.
    if are_apart_in_length(a, b, edits) {
        return false;
    }
    let (a, b) = without_shared_ends(a, b);
    let missing_from = |word: &str, other: &str| {
        word.chars().filter(|letter| !other.contains(*letter)).nth(edits).is_some()
    };
    a.len().max(b.len()) <= LONGEST_WORD
        && a.chars().count().abs_diff(b.chars().count()) <= edits
        && !missing_from(a, b)
        && strsim::osa_distance(a, b) <= edits
}

fn are_apart_in_length(a: &str, b: &str, edits: usize) -> bool {
    a.len().abs_diff(b.len()) > edits && a.is_ascii() && b.is_ascii()
}

fn without_shared_ends<'a>(a: &'a str, b: &'a str) -> (&'a str, &'a str) {
    let is_same = |(a, b): &(u8, u8)| a == b;
    let start = a.floor_char_boundary(a.bytes().zip(b.bytes()).take_while(is_same).count());
    let (a, b) = (&a[start..], &b[start..]);
    let end = tail(a, a.bytes().rev().zip(b.bytes().rev()).take_while(is_same).count()).len();
    (&a[..a.len() - end], &b[..b.len() - end])
}

pub(crate) fn same_but_for_case(a: &str, b: &str) -> bool {
    if a.is_ascii() && b.is_ascii() {
        return a.eq_ignore_ascii_case(b);
    }
    a.chars().flat_map(char::to_lowercase).eq(b.chars().flat_map(char::to_lowercase))
}

/// `word` in lower case, without `-`, `_` and spaces.
pub fn squashed(word: &str) -> String {
    if word.is_ascii() {
        let mut squashed = word.to_ascii_lowercase();
        squashed.retain(|c| !SEPARATORS.contains(&c));
        return squashed;
    }
    word.chars().filter(|c| !SEPARATORS.contains(c)).flat_map(char::to_lowercase).collect()
}

/// Whether `word` is `known` in another case, or with other separators between its parts. One
/// before or after them, as in `_hooks`, is how people turn a key off.
pub(crate) fn is_respelling(word: &str, known: &str) -> bool {
    word.trim_matches(SEPARATORS) == word && squashed(word) == squashed(known)
}

/// Whether `word` can only be a typo for `known`. A change at either end, as in `input`, `inputs2`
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_near_miss_is_one_typo_in_a_word_of_four_letters() {
        for (word, known) in [("ls", "LS"), ("Raed", "Read"), ("Bas", "Bash"), ("мапа", "папа")]
        {
            assert!(is_near_miss(word, known), "{word}");
        }
        for (word, known) in [("Read", "Read"), ("LP", "LSP"), ("Rd", "Read"), ("raed", "Read")] {
            assert!(!is_near_miss(word, known), "{word}");
        }
    }

    #[test]
    fn the_shortcuts_agree_with_measuring_every_pair() {
        let mut random = fastrand::Rng::with_seed(9);
        let mut word = || -> String {
            (0..random.usize(..7))
                .map(|_| random.choice("abéèĩ".chars().collect_vec()).unwrap())
                .collect()
        };
        let known = (0..60).map(|_| word()).collect_vec();
        for word in (0..60).map(|_| word()) {
            for (known, edits) in known.iter().cartesian_product([1, 2]) {
                let is_within = strsim::osa_distance(&word, known) <= edits;
                assert_eq!(within_edits(&word, known, edits), is_within, "{word} {known}");
            }
            let known = || known.iter().map(String::as_str);
            let likeness = |known: &str| {
                let longest = word.chars().count().max(known.chars().count()).max(1);
                1.0 - strsim::osa_distance(&word, known) as f64 / longest as f64
            };
            let likest = known().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
            assert_eq!(nearest(&word, known()), likest);
        }
    }

    #[test]
    fn two_candidates_give_no_suggestion() {
        assert_eq!(near_miss("task-1", ["task-2", "task-3"]), None);
        assert_eq!(near_miss("task-1", ["task-2", "task-2", "other"]), Some("task-2"));
    }
}
