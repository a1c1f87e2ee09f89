//! Pairing files that are gone with the files they became.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::sample::Sample;
use crate::files::{FilePath, path};

/// The share of its lines that a renamed file must keep. Files that kept all are paired first,
/// so that a newcomer that is merely similar cannot take their place.
const LEAST_SHARES: [usize; 2] = [100, 50];
const MOST_CANDIDATES: usize = 32;

/// What a file that is gone is looked up by.
#[derive(PartialEq, Eq, Hash)]
enum Clue<'a> {
    Place { folder: &'a str, name: &'a str },
    Line(u16),
    Blank,
}

fn clues<'a>(path: &'a str, sample: &'a Sample) -> impl Iterator<Item = Clue<'a>> {
    let place = Clue::Place { folder: path::name(path::parent(path)), name: path::name(path) };
    let blank = sample.lines().is_empty().then_some(Clue::Blank);
    sample.lines().iter().map(|line| Clue::Line(*line)).chain(blank).chain([place])
}

/// The old path of each of `arrived` that has one. `findings_kept(old, new)` counts the findings
/// that two files share.
pub(super) fn pair<'a>(
    gone: &[(&'a FilePath, &'a Sample)],
    arrived: &'a [(FilePath, Sample)],
    findings_kept: impl Fn(&FilePath, &FilePath) -> usize,
) -> BTreeMap<FilePath, FilePath> {
    let mut unpaired: FxHashMap<Clue<'a>, BTreeSet<usize>> = FxHashMap::default();
    for (at, (old, sample)) in gone.iter().enumerate() {
        clues(old, sample).for_each(|clue| _ = unpaired.entry(clue).or_default().insert(at));
    }
    let mut renames = BTreeMap::new();
    for (least, (new, whole)) in LEAST_SHARES.into_iter().cartesian_product(arrived) {
        if renames.contains_key(new) {
            continue;
        }
        let rarest_first =
            clues(new, whole).filter_map(|clue| unpaired.get(&clue)).sorted_by_key(|it| it.len());
        let candidates = rarest_first.flatten().unique().take(MOST_CANDIDATES);
        let scored = candidates.filter_map(|at| {
            let (old, sample) = gone[*at];
            let share = Some(sample.share_in(whole)).filter(|share| *share >= least)?;
            Some((Some(findings_kept(old, new)).filter(|kept| *kept > 0)?, share, *at))
        });
        if let Some((.., at)) = scored.max() {
            let (old, sample) = gone[at];
            for clue in clues(old, sample) {
                unpaired.entry(clue).or_default().remove(&at);
            }
            renames.insert(new.clone(), old.clone());
        }
    }
    renames
}
