//! Finding the slug that a link was meant to name.

use rustc_hash::FxHashMap;

use crate::near;
use crate::text::around;

/// Short words are too often one letter apart: `test` and `text`, `push` and `pull`.
const SHORTEST_WORD: usize = 5;
/// In a larger family of look-alikes, no one of them is the obvious candidate.
const LARGEST_FAMILY: usize = 256;

/// Slugs, by what stands before and after each of their words.
pub struct NearSlugs<'p>(FxHashMap<(&'p str, &'p str), Vec<(&'p str, &'p str)>>);

impl<'p> NearSlugs<'p> {
    pub fn new(known: impl Iterator<Item = &'p str>) -> Self {
        let mut families: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for slug in known {
            for (around, word) in long_words(slug) {
                families.entry(around).or_default().push((word, slug));
            }
        }
        Self(families)
    }

    /// The one slug that differs from `slug` by a typo in one word. A different number is no typo.
    pub fn of(&self, slug: &'p str) -> Option<&'p str> {
        let letters = |word| str::chars(word).filter(|c| !c.is_ascii_digit());
        let candidates = long_words(slug).flat_map(|(around, word)| {
            let family = self.0.get(&around).filter(|it| it.len() <= LARGEST_FAMILY);
            let is_typo =
                move |known| near::is_near_miss(word, known) && !letters(word).eq(letters(known));
            family.into_iter().flatten().filter(move |(known, _)| is_typo(known))
        });
        near::only(candidates.map(|(_, slug)| *slug))
    }
}

fn long_words(slug: &str) -> impl Iterator<Item = ((&str, &str), &str)> {
    slug.split('-')
        .filter(|word| word.len() >= SHORTEST_WORD)
        .map(move |word| (around(slug, word), word))
}
