//! Finding the keys that start (or end) a text, or that it starts (or ends), without a scan.

use std::cmp::Ordering;
use std::ops::Range;

use itertools::Itertools;

#[derive(Clone, Copy)]
pub(super) enum End {
    Front,
    Back,
}

impl End {
    fn compare(self, a: &str, b: &str) -> Ordering {
        match self {
            Self::Front => a.cmp(b),
            Self::Back => a.bytes().rev().cmp(b.bytes().rev()),
        }
    }

    fn has(self, text: &str, affix: &str) -> bool {
        match self {
            Self::Front => text.starts_with(affix),
            Self::Back => text.ends_with(affix),
        }
    }
}

pub(super) struct Affixes<'k> {
    end: End,
    /// In the order of their keys.
    ids: Vec<usize>,
    groups: Vec<Group<'k>>,
}

struct Group<'k> {
    key: &'k str,
    ids: Range<usize>,
    /// The group with the longest key that is an affix of this one.
    shorter: Option<usize>,
}

impl<'k> Affixes<'k> {
    pub fn new(end: End, keys: impl Iterator<Item = (usize, &'k str)>) -> Self {
        let keys = keys.sorted_by(|a, b| end.compare(a.1, b.1)).collect_vec();
        let ids = keys.iter().map(|(id, _)| *id).collect();
        let mut affixes = Self { end, ids, groups: Vec::new() };
        for run in keys.chunk_by(|a, b| a.1 == b.1) {
            let (key, start) = (run[0].1, affixes.groups.last().map_or(0, |it| it.ids.end));
            let shorter = affixes.affixes_of(key, affixes.groups.len()).next();
            affixes.groups.push(Group { key, ids: start..start + run.len(), shorter });
        }
        affixes
    }

    /// The ids of the keys that are an affix of `text`, or that `text` is one of, in runs.
    pub fn compatible(&self, text: &str) -> Vec<&[usize]> {
        let start = self.groups.partition_point(|it| self.end.compare(it.key, text).is_lt());
        let rest = &self.groups[start..];
        let is_longer = |it: &Group<'_>| self.end.has(it.key, text);
        // There are seldom more than one, so the search starts at the near end.
        let mut reach = 1;
        while rest.get(reach).is_some_and(is_longer) {
            reach *= 2;
        }
        let longer = &rest[..rest[..reach.min(rest.len())].partition_point(is_longer)];
        let longer = longer.first().zip(longer.last()).map(|(a, b)| a.ids.start..b.ids.end);
        let shorter = self.affixes_of(text, start).map(|group| self.groups[group].ids.clone());
        longer.into_iter().chain(shorter).map(|ids| &self.ids[ids]).collect()
    }

    /// Whatever is an affix of `text` is also one of the group just before its `position`.
    fn affixes_of(&self, text: &str, position: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(position.checked_sub(1), |group| self.groups[*group].shorter)
            .skip_while(move |group| !self.end.has(text, self.groups[*group].key))
    }
}
