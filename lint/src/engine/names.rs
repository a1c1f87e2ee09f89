//! A table of names that also finds near misses without comparing every pair.

use std::borrow::Cow;
use std::sync::OnceLock;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use crate::near;

/// Nobody mistypes a longer name by just one letter, and its variants would cost its square.
const LONGEST_NAME: usize = 256;
const MOST_CANDIDATES: usize = 200;

pub struct Names<'p, T> {
    items: FxHashMap<Cow<'p, str>, Vec<T>>,
    variants: OnceLock<Variants<'p>>,
}

/// Both lists are sorted.
struct Variants<'p> {
    names: Vec<Cow<'p, str>>,
    /// Each variant, with the position of its name.
    known: Vec<(u64, usize)>,
}

impl<T> Default for Names<'_, T> {
    fn default() -> Self {
        Self { items: FxHashMap::default(), variants: OnceLock::new() }
    }
}

impl<'p, T> Names<'p, T> {
    pub fn add(&mut self, name: impl Into<Cow<'p, str>>, item: T) {
        self.items.entry(name.into()).or_insert_with(|| Vec::with_capacity(1)).push(item);
    }

    /// In the order in which they were added.
    pub fn get(&self, name: &str) -> &[T] {
        self.items.get(name).map_or(&[], Vec::as_slice)
    }

    /// The groups of items that share a name, sorted by it.
    pub fn duplicates(&self) -> impl Iterator<Item = &[T]> {
        let shared = self.items.iter().filter(|(_, items)| items.len() > 1);
        shared.sorted_by_key(|(name, _)| *name).map(|(_, items)| items.as_slice())
    }

    pub fn near_misses(&self, word: &str) -> Vec<&str> {
        let Variants { names, known } = self.variants.get_or_init(|| {
            let names = self.items.keys().cloned().sorted().collect_vec();
            let all = names
                .iter()
                .enumerate()
                .flat_map(|(at, name)| variants(name).into_iter().map(move |it| (it, at)));
            let known = all.sorted_unstable().collect();
            Variants { names, known }
        });
        let candidates = variants(word).into_iter().flat_map(|variant| {
            let first = known.partition_point(|(it, _)| *it < variant);
            known[first..].iter().take_while(move |(it, _)| *it == variant).map(|(_, at)| *at)
        });
        let candidates = candidates.take(MOST_CANDIDATES).sorted().dedup().map(|at| &*names[at]);
        candidates.filter(|name| near::is_near_miss(word, name)).collect()
    }
}

/// Hashes of the name in lower case, whole and with each letter left out in turn. Two names that
/// are one slip apart have one in common.
fn variants(name: &str) -> Vec<u64> {
    if name.len() > LONGEST_NAME {
        return Vec::new();
    }
    let name = name.to_lowercase();
    let mut shorter = String::new();
    let without = name.char_indices().map(|(at, letter)| {
        shorter.clear();
        shorter.extend([&name[..at], &name[at + letter.len_utf8()..]]);
        xxh3_64(shorter.as_bytes())
    });
    without.chain([xxh3_64(name.as_bytes())]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn duplicates_come_by_name_and_then_as_added() {
        let mut names = Names::default();
        for (at, name) in ["b", "a", "B", "b", "a"].into_iter().enumerate() {
            names.add(name, at);
        }
        assert_eq!(names.duplicates().collect_vec(), [[1, 4], [0, 3]]);
    }

    #[test]
    fn it_finds_what_comparing_every_pair_finds() {
        let mut random = fastrand::Rng::with_seed(3);
        let mut word = || {
            (0..random.usize(2..7))
                .map(|_| random.choice(['a', 'A', 'b', 'é', '-']).unwrap())
                .collect::<String>()
        };
        let known = (0..200).map(|_| word()).sorted().dedup().collect_vec();
        let items = known.iter().map(|name| (name.as_str().into(), Vec::new())).collect();
        let names = Names::<()> { items, ..Names::default() };
        for word in (0..300).map(|_| word()) {
            let expected =
                known.iter().filter(|name| near::is_near_miss(&word, name)).collect_vec();
            assert_eq!(names.near_misses(&word), expected, "{word}");
        }
    }
}
