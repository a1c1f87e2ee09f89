//! Many path patterns, searchable by overlap.

use std::cell::{Cell, OnceCell};
use std::ops::Range;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use twox_hash::XxHash3_64;

use super::affixes::{Affixes, End};
use super::glob::WILDCARDS;
use super::{Glob, PathPattern};

/// So few candidates are quicker to test than to narrow further.
const FEW: usize = 4;
/// What a set may spend on candidates that do not overlap, and how much more for each glob.
const STEPS: usize = 10_000_000;
const STEPS_PER_GLOB: usize = 4_000;

/// A search narrows the candidates by their literal start, end or middle, and tests those exactly.
pub struct PathSet<'p, T> {
    /// In the order of their globs.
    values: Vec<T>,
    globs: Vec<(&'p Glob, Range<usize>)>,
    heads: Affixes<'p>,
    tails: OnceCell<Affixes<'p>>,
    middles: OnceCell<Middles>,
    wasted_steps: Cell<usize>,
}

impl<'p, T: Copy> PathSet<'p, T> {
    pub fn new(items: impl IntoIterator<Item = (&'p PathPattern, T)>) -> Self {
        let items = items.into_iter();
        let items = items.flat_map(|(path, value)| path.globs().iter().map(move |it| (it, value)));
        let items = items.sorted_by_key(|(glob, _)| *glob).collect_vec();
        let mut globs: Vec<(&Glob, Range<usize>)> = Vec::new();
        for run in items.chunk_by(|a, b| a.0 == b.0) {
            let start = globs.last().map_or(0, |(_, values)| values.end);
            globs.push((run[0].0, start..start + run.len()));
        }
        Self {
            values: items.into_iter().map(|(_, value)| value).collect(),
            heads: Affixes::new(End::Front, globs.iter().map(|(it, _)| it.head()).enumerate()),
            globs,
            tails: OnceCell::new(),
            middles: OnceCell::new(),
            wasted_steps: Cell::new(0),
        }
    }

    /// Lazy, so asking whether there is any costs little. With braces, a value may come twice.
    pub fn overlapping<'s>(&'s self, path: &'s PathPattern) -> impl Iterator<Item = T> + 's {
        self.runs(path).flatten().copied()
    }

    /// The values of each glob that overlaps, in the order in which they were given.
    pub fn runs<'s>(&'s self, path: &'s PathPattern) -> impl Iterator<Item = &'s [T]> {
        path.globs().iter().flat_map(move |glob| {
            let candidates = self.candidates(glob).into_iter().flatten().map(|id| &self.globs[*id]);
            let found = candidates.filter(move |(candidate, _)| self.overlap(candidate, glob));
            found.map(|(_, values)| &self.values[values.clone()])
        })
    }

    /// False once searches have cost too much. From then on every candidate counts as overlapping.
    pub fn is_exact(&self) -> bool {
        self.wasted_steps.get() <= STEPS + STEPS_PER_GLOB * self.globs.len()
    }

    fn overlap(&self, a: &Glob, b: &Glob) -> bool {
        let steps = Cell::new(self.wasted_steps.get());
        let overlap = !self.is_exact() || a.overlaps(b, &steps);
        if !overlap {
            self.wasted_steps.set(steps.get());
        }
        overlap
    }

    fn candidates(&self, glob: &Glob) -> Vec<&[usize]> {
        let size = |runs: &Vec<&[usize]>| runs.iter().map(|run| run.len()).sum::<usize>();
        let all = || self.globs.iter().map(|(glob, _)| *glob);
        let mut best = self.heads.compatible(glob.head());
        if size(&best) > FEW {
            let tails = || Affixes::new(End::Back, all().map(Glob::tail).enumerate());
            let by_tail = self.tails.get_or_init(tails).compatible(glob.tail());
            best = std::cmp::min_by_key(best, by_tail, size);
        }
        if size(&best) > FEW {
            let by_segment = self.middles.get_or_init(|| Middles::new(all())).compatible(glob);
            best = by_segment.fold(best, |best, runs| std::cmp::min_by_key(best, runs, size));
        }
        best
    }
}

/// The globs by what they have at each depth.
#[derive(Default)]
struct Middles {
    /// By the hash of a literal segment, and `None` for one with a wildcard.
    at_depth: FxHashMap<(usize, Option<u64>), Vec<usize>>,
    /// By the depth of their first `**`, from which on they may have anything.
    open: Vec<(usize, usize)>,
    open_ids: Vec<usize>,
}

impl Middles {
    fn new<'g>(globs: impl Iterator<Item = &'g Glob>) -> Self {
        let mut middles = Self::default();
        for (id, glob) in globs.enumerate() {
            for place in fixed_segments(glob) {
                middles.at_depth.entry(place).or_default().push(id);
            }
            middles.open.extend(glob.segments().position(|it| it == "**").map(|depth| (depth, id)));
        }
        middles.open.sort_unstable();
        middles.open_ids = middles.open.iter().map(|(_, id)| *id).collect();
        middles
    }

    /// For each literal segment of `glob`, the globs that could have it there.
    fn compatible<'s>(&'s self, glob: &Glob) -> impl Iterator<Item = Vec<&'s [usize]>> {
        fixed_segments(glob).filter(|(_, literal)| literal.is_some()).map(|(depth, literal)| {
            let open = &self.open_ids[..self.open.partition_point(|(from, _)| *from <= depth)];
            let at = |segment| self.at_depth.get(&(depth, segment)).map_or(&[][..], Vec::as_slice);
            vec![at(literal), at(None), open]
        })
    }
}

fn fixed_segments(glob: &Glob) -> impl Iterator<Item = (usize, Option<u64>)> {
    let segments = glob.segments().take_while(|it| *it != "**");
    segments
        .map(|it| (!it.contains(WILDCARDS)).then(|| XxHash3_64::oneshot(it.as_bytes())))
        .enumerate()
}
