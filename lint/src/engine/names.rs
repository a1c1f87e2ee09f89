//! A table of names that also finds near misses without comparing every pair.

use std::borrow::Cow;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use twox_hash::XxHash3_64;

use crate::deferred::Deferred;
use crate::near;

/// How far apart two names may be, and what it costs to find such pairs.
struct Reach {
    edits: usize,
    /// Nobody mistypes a longer name by so little, and it has too many variants.
    longest_name: usize,
    /// What listing the variants costs, in comparisons of a word with every name.
    scans: usize,
}

const ONE_EDIT: Reach = Reach { edits: 1, longest_name: 256, scans: 48 };
const TWO_EDITS: Reach = Reach { edits: 2, longest_name: 64, scans: 200 };
const MOST_CANDIDATES: usize = 200;
/// So few names are always quicker to compare.
const FEW: usize = 24;

pub struct Names<'p, T> {
    items: FxHashMap<Cow<'p, str>, SmallVec<[T; 1]>>,
    /// For one edit, and for two.
    variants: [Deferred<Variants<'p>>; 2],
}

/// The lists are sorted.
struct Variants<'p> {
    names: Vec<Cow<'p, str>>,
    /// Each variant, with the position of its name.
    known: Vec<(u64, usize)>,
    /// Where each [`bucket`] of `known` starts: a binary search would miss the cache at each step.
    starts: Vec<usize>,
}

impl<T> Default for Names<'_, T> {
    fn default() -> Self {
        Self { items: FxHashMap::default(), variants: Default::default() }
    }
}

impl<'p, N: Into<Cow<'p, str>>, T> FromIterator<(N, T)> for Names<'p, T> {
    fn from_iter<I: IntoIterator<Item = (N, T)>>(items: I) -> Self {
        let mut names = Self::default();
        items.into_iter().for_each(|(name, item)| names.add(name, item));
        names
    }
}

impl<'p> Names<'p, ()> {
    pub fn of(names: impl IntoIterator<Item = impl Into<Cow<'p, str>>>) -> Self {
        let items = names.into_iter().map(|name| (name.into(), [()].into()));
        Self { items: items.collect(), ..Self::default() }
    }
}

impl<'p, T> Names<'p, T> {
    pub fn add(&mut self, name: impl Into<Cow<'p, str>>, item: T) {
        self.items.entry(name.into()).or_default().push(item);
    }

    /// In the order in which they were added.
    pub fn get(&self, name: &str) -> &[T] {
        self.items.get(name).map_or(&[], SmallVec::as_slice)
    }

    /// The groups of items that share a name, sorted by it.
    pub fn duplicates(&self) -> impl Iterator<Item = &[T]> {
        let shared = self.items.iter().filter(|(_, items)| items.len() > 1);
        shared.sorted_by_key(|(name, _)| *name).map(|(_, items)| items.as_slice())
    }

    pub fn contains(&self, name: &str) -> bool {
        self.items.contains_key(name)
    }

    /// In no order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.items.keys().map(|it| &**it)
    }

    /// The one name that `word` is a near miss of.
    pub fn near_miss(&self, word: &str) -> Option<&str> {
        near::only(self.near_misses(word))
    }

    /// Sorted.
    pub fn near_misses(&self, word: &str) -> Vec<&str> {
        self.similar(word, &ONE_EDIT, |name| near::is_near_miss(word, name))
    }

    /// Sorted, and with those that differ only in case.
    pub fn within_two_edits(&self, word: &str) -> Vec<&str> {
        let is_near =
            |name: &str| near::same_but_for_case(word, name) || near::within_edits(word, name, 2);
        self.similar(word, &TWO_EDITS, is_near)
    }

    fn similar(&self, word: &str, reach: &Reach, is_near: impl Fn(&str) -> bool) -> Vec<&str> {
        if word.len() > reach.longest_name {
            return Vec::new();
        }
        let names = || self.items.keys().filter(|it| it.len() <= reach.longest_name);
        let build = || Variants::of(names().cloned().sorted().collect(), reach.edits);
        let scans = if self.items.len() > FEW { reach.scans } else { usize::MAX };
        match self.variants[reach.edits - 1].after(scans, build) {
            Some(variants) => {
                variants.candidates(word, reach.edits).filter(|it| is_near(it)).collect()
            }
            None => names().map(|it| &**it).filter(|it| is_near(it)).sorted().collect(),
        }
    }
}

impl<'p> Variants<'p> {
    fn of(names: Vec<Cow<'p, str>>, edits: usize) -> Self {
        let mut known = Vec::new();
        for (at, name) in names.iter().enumerate() {
            known.extend(variants(name, edits).into_iter().map(|it| (it, at)));
        }
        known.sort_unstable();
        let mut starts = Vec::new();
        for (at, (variant, _)) in known.iter().enumerate() {
            starts.resize(bucket(*variant, known.len()) + 1, at);
        }
        starts.resize(known.len() + 2, known.len());
        Self { names, known, starts }
    }

    fn candidates(&self, word: &str, edits: usize) -> impl Iterator<Item = &str> {
        let Self { names, known, starts } = self;
        let candidates = variants(word, edits).into_iter().flat_map(|variant| {
            let at = bucket(variant, known.len());
            let near = known[starts[at]..starts[at + 1]].iter();
            near.filter(move |(it, _)| *it == variant).map(|(_, at)| *at)
        });
        candidates.take(MOST_CANDIDATES).sorted().dedup().map(|at| &*names[at])
    }
}

/// One of `count` equal parts of all hashes, in their order.
fn bucket(variant: u64, count: usize) -> usize {
    ((u128::from(variant) * count as u128) >> u64::BITS) as usize
}

/// Hashes of the name in lower case, with up to `edits` letters left out in every way. Two names
/// that are so many typos apart have one in common.
fn variants(name: &str, edits: usize) -> Vec<u64> {
    let mut hashes = Vec::new();
    add_variants(&mut name.to_lowercase(), 0, edits, &mut hashes);
    hashes.sort_unstable();
    hashes.dedup();
    hashes
}

fn add_variants(name: &mut String, from: usize, edits: usize, hashes: &mut Vec<u64>) {
    hashes.push(XxHash3_64::oneshot(name.as_bytes()));
    let mut at = from;
    while edits > 0 && at < name.len() {
        let letter = name.remove(at);
        add_variants(name, at, edits - 1, hashes);
        name.insert(at, letter);
        at += letter.len_utf8();
    }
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
        let names = Names::of(&known);
        for word in (0..300).map(|_| word()) {
            let expected =
                known.iter().filter(|name| near::is_near_miss(&word, name)).collect_vec();
            assert_eq!(names.near_misses(&word), expected, "{word}");
        }
    }

    #[test]
    fn it_finds_two_edits_as_comparing_every_pair_does() {
        let mut random = fastrand::Rng::with_seed(4);
        let mut word = || -> String {
            (0..random.usize(5..8))
                .map(|_| random.choice(['a', 'b', 'c', 'é', '-']).unwrap())
                .collect()
        };
        let known = (0..100).map(|_| word()).sorted().dedup().collect_vec();
        let names = Names::of(&known);
        for word in (0..TWO_EDITS.scans * 2).map(|_| word()) {
            let expected = known.iter().filter(|it| near::within_edits(&word, it, 2)).collect_vec();
            assert_eq!(names.within_two_edits(&word), expected, "{word}");
        }
    }
}
