//! Near-miss searches, bounded: each one reads every candidate.

use std::cell::Cell;

use crate::near;

/// Enough for any playbook written by hand. Later names are still reported, without a guess.
const MOST_GUESSES: usize = 100;

#[derive(Default)]
pub(crate) struct Guesses {
    made: Cell<usize>,
}

impl Guesses {
    pub fn attempt<T>(&self, guess: impl FnOnce() -> Option<T>) -> Option<T> {
        (self.made.replace(self.made.get() + 1) < MOST_GUESSES).then(guess)?
    }

    pub fn near<'a>(
        &self,
        word: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Option<&'a str> {
        self.attempt(|| near::near_miss(word, known))
    }
}
