//! Finding the key that a word was meant to be.

use super::Key;
use crate::near;

/// How far a word may be from a key. The more keys of their own authors may keep beside the known
/// ones, the nearer it must be.
#[derive(Clone, Copy)]
pub enum Threshold {
    /// Other case or separators; in a key of eight or more letters, one typo besides.
    TypoInLongKey,
    /// A near miss, or one of the key's `x-aliases` that is not turned off, as `_deps` is.
    NearMiss,
    /// A near miss, or the key or one of its `x-aliases` with any case and separators.
    NearMissOrRespelling,
    /// Two typos; only one in a key as short as `id`.
    TwoTypos,
}

impl Key {
    pub fn is_meant_by(&self, word: &str, threshold: Threshold) -> bool {
        self.is_meant_by_either(word, &near::squashed(word), threshold)
    }

    fn is_meant_by_either(&self, word: &str, squashed: &str, threshold: Threshold) -> bool {
        let is_near_miss = || near::is_near_miss(word, &self.name);
        let is_alias = || self.strings("x-aliases").any(|it| it == squashed);
        match threshold {
            Threshold::TypoInLongKey if self.squashed.len() < 8 => squashed == self.squashed,
            Threshold::TypoInLongKey => near::within_edits(squashed, &self.squashed, 1),
            Threshold::NearMiss => {
                is_near_miss() || word.starts_with(char::is_alphabetic) && is_alias()
            }
            Threshold::NearMissOrRespelling => {
                is_near_miss() || squashed == self.squashed || is_alias()
            }
            Threshold::TwoTypos => {
                near::within_edits(word, &self.name, if self.name.len() > 2 { 2 } else { 1 })
            }
        }
    }
}

/// The one of `known` that `word` is in another letter case, or else the one within `threshold`.
pub fn meant_key<'k>(
    word: &str,
    known: impl Iterator<Item = &'k Key> + Clone,
    threshold: Threshold,
) -> Option<&'k str> {
    let miscased = known.clone().filter(|key| near::same_but_for_case(word, &key.name));
    let squashed = near::squashed(word);
    let similar = known.filter(|key| key.is_meant_by_either(word, &squashed, threshold));
    near::only(miscased.map(|key| &*key.name)).or_else(|| near::only(similar.map(|key| &*key.name)))
}
