//! The few things that are read from English.

use memchr::memmem;

use crate::text::{holds, is_any, tail};

/// No sentence that an agent can follow is longer.
const LONGEST_SENTENCE: usize = 1000;

pub(super) fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    let is_apostrophe = |c: char| matches!(c, '\'' | '’');
    let parts = text.split(move |c: char| !c.is_alphanumeric() && !is_apostrophe(c));
    parts.map(move |part| part.trim_matches(is_apostrophe)).filter(|word| !word.is_empty())
}

/// Each sentence of `text`, with its closing mark.
pub(super) fn sentences(text: &str) -> impl Iterator<Item = &str> {
    let mut previous = ' ';
    let parts = text.split(move |c: char| {
        matches!(std::mem::replace(&mut previous, c), '.' | '!' | '?') && c.is_whitespace()
    });
    parts.map(str::trim).filter(|it| !it.is_empty())
}

/// Whether `text` has one of these words, or phrases, in any case.
pub fn has_any(text: &str, phrases: &[&str]) -> bool {
    let words: Vec<&str> = words(text).collect();
    phrases.iter().any(|phrase| {
        let mut runs = words.windows(phrase.split(' ').count());
        runs.any(|run| run.iter().zip(phrase.split(' ')).all(|(a, b)| a.eq_ignore_ascii_case(b)))
    })
}

/// Whether the sentence that `before` ends in is turned into a ban.
pub fn is_negated(before: &str) -> bool {
    let before = tail(before, LONGEST_SENTENCE);
    let ends_sentence = |at: &usize| {
        before[at + 1..].trim_start_matches(['*', '_', '"', ')']).starts_with(char::is_whitespace)
    };
    let start = before.rmatch_indices(['.', '!', '?']).map(|(at, _)| at).find(ends_sentence);
    let sentence = &before[start.unwrap_or(0)..];
    words(sentence).any(is_not) || has_any(sentence, &["without", "instead of", "rather than"])
}

fn is_not(word: &str) -> bool {
    let contraction = word.rsplit_once(['\'', '’']);
    is_any(word, &["never", "not", "cannot"])
        || contraction.is_some_and(|(verb, end)| verb.ends_with(['n', 'N']) && is_any(end, &["t"]))
}

/// Whether a paragraph such as `**Must never:**` makes each item of the next list a ban.
pub fn introduces_bans(paragraph: &str) -> bool {
    words(paragraph).next_back().is_some_and(is_not)
}

/// The word after each "run", "call the" and the like: it may be an adapter's slug.
pub fn objects_of_running(text: &str) -> impl Iterator<Item = &str> {
    let bare = |word| str::trim_matches(word, |c: char| !c.is_alphanumeric());
    let mut words = text.split_whitespace().map(bare).filter(|word| !is_any(word, &["the"]));
    let mut previous = words.next().unwrap_or_default();
    words.filter(move |word| {
        is_any(
            std::mem::replace(&mut previous, word),
            &["run", "invoke", "call", "start", "follow"],
        )
    })
}

pub fn states_ceiling(text: &str) -> bool {
    let text = text.to_ascii_lowercase();
    let mut mosts = memmem::find_iter(text.as_bytes(), "most");
    let mut up_tos = memmem::find_iter(text.as_bytes(), "up to");
    let is_number = |rest: &str| {
        let spelled =
            ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];
        let first = words(rest).next().unwrap_or_default();
        first.starts_with(char::is_numeric) || spelled.contains(&first)
    };
    ["iteration", "ceiling", "attempts", "rounds", "retries"].iter().any(|it| holds(&text, it))
        || mosts.any(|at| text[..at].trim_end().ends_with("at"))
        || up_tos.any(|at| is_number(&text[at + "up to".len()..]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn negation_ends_with_its_sentence() {
        for before in [
            "Do NOT call ",
            "Don’t use v1.2 of ",
            "Ask, rather\nthan call ",
            "_Never_ ",
            "You cannot ",
            "You MUSTN'T ",
        ] {
            assert!(is_negated(before), "{before}");
        }
        for before in ["Do not wait. Call ", "**Never skip it.** Call ", "Note the knot, then "] {
            assert!(!is_negated(before), "{before}");
        }
    }

    #[test]
    fn a_ceiling_needs_a_number_after_up_to() {
        for text in ["max_iterations", "At\nmost twice", "up to 3 times", "Up to **three** times"] {
            assert!(states_ceiling(text), "{text}");
        }
        assert!(!states_ceiling("Keep it up to date."));
    }
}
