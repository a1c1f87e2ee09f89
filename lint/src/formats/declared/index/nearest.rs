//! The name that an unknown one was meant to be. A number is never guessed at.

use itertools::Itertools;

use super::Graph;
use crate::engine::{Names, Safety};
use crate::formats::declared::pack::without_leading_zeros;
use crate::near;
use crate::text::runs;

/// The one of `known` that `word` is a typo for, and whether it is safe to write that unread.
pub fn nearest<'k>(
    word: &str,
    known: impl IntoIterator<Item = &'k str>,
) -> Option<(&'k str, Safety)> {
    let (bare, own_numbers) = (bare(word), numbers(word));
    let alike = known.into_iter().filter(|it| *it != word && numbers(it) == own_numbers);
    let (respelled, others): (Vec<&str>, Vec<&str>) = alike.partition(|it| self::bare(it) == bare);
    if respelled.is_empty() {
        return Some((near::near_miss(word, others)?, Safety::Unsafe));
    }
    // A separator at either end is how people turn a thing off.
    let meant = near::only(respelled)?;
    Some((meant, Safety::safe_if(word.trim_matches(['-', '_']) == word)))
}

/// Without case, leading zeros and separators.
fn bare(name: &str) -> String {
    near::squashed(&without_leading_zeros(name))
}

fn numbers(name: &str) -> Vec<&str> {
    runs(name, char::is_numeric).map(|it| it.trim_start_matches('0')).collect()
}

/// The names in one folder.
pub struct Neighbours {
    names: Names<'static, ()>,
    by_bare_name: Names<'static, String>,
}

impl Neighbours {
    pub fn new(names: Vec<String>) -> Self {
        let by_bare_name = names.iter().map(|it| (bare(it), it.clone())).collect();
        Self { names: Names::of(names), by_bare_name }
    }

    /// Those that [`nearest`] could choose.
    pub fn candidates(&self, word: &str) -> impl Iterator<Item = &str> {
        let respelled = self.by_bare_name.get(&bare(word)).iter().map(String::as_str);
        respelled.chain(self.names.near_misses(word))
    }
}

impl<'p> Graph<'p> {
    /// [`nearest`] among the items of `scopes`, without comparing every one.
    pub fn nearest_in(&self, scopes: &[usize], word: &str) -> Option<(&'p str, Safety)> {
        let mut candidates = Vec::new();
        for scope in scopes.iter().map(|it| &self.scopes[*it]) {
            let respellings = scope.respellings.get_or_init(|| {
                let distinct = scope.members.iter().copied().unique_by(|it| self.name(*it));
                distinct.into_group_map_by(|it| bare(self.name(*it))).into_iter().collect()
            });
            candidates.extend(respellings.get(&bare(word)).into_iter().flatten());
            let misses = scope.names.near_misses(&self.pack.items[scope.sort].key(word));
            candidates.extend(misses.into_iter().map(|key| scope.names.get(key)[0]));
        }
        nearest(word, candidates.into_iter().map(|it| self.name(it)))
    }
}
