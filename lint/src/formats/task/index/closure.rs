//! Which tasks each node of a graph waits for, directly or not.
//!
//! Each node has a row of bits, one for each task, in run order. In that order a row is mostly long
//! runs of equal words, so it is stored as those, and chains, trees and phases take linear room.

use std::collections::BTreeMap;
use std::ops::Range;

use itertools::Itertools;

use super::graph::{Wait, Waits};

/// The runs that may be written in all, and how many more for each wait.
const STEPS: usize = 8_000_000;
const STEPS_PER_WAIT: usize = 16;

pub(super) struct Closure {
    row_of: Vec<usize>,
    rows: Vec<Box<[Run]>>,
    /// The tasks in run order, and each one's place in it.
    tasks: Vec<usize>,
    column_of: Vec<usize>,
}

/// The words from `start` up to the next run's, which all hold `bits`. Before the first, all are 0.
#[derive(Clone, Copy)]
struct Run {
    start: usize,
    bits: u64,
}

impl Closure {
    /// The first `tasks` nodes are the tasks. `None` if the waits are too tangled for the limit.
    pub fn new(waits: &Waits, tasks: usize) -> Option<Self> {
        Self::within(STEPS + STEPS_PER_WAIT * waits.count(), waits, tasks)
    }

    fn within(mut steps: usize, waits: &Waits, tasks: usize) -> Option<Self> {
        let row_of = waits.components();
        let nodes = (0..row_of.len()).sorted_by_key(|it| row_of[*it]).collect_vec();
        let tasks = nodes.iter().copied().filter(|it| *it < tasks).collect_vec();
        let column_of = (0..tasks.len()).sorted_by_key(|it| tasks[*it]).collect_vec();
        let mut rows: Vec<Box<[Run]>> = Vec::new();
        // What is waited for comes first, so its row is ready. The nodes of a cycle share one.
        for cycle in nodes.chunk_by(|a, b| row_of[*a] == row_of[*b]) {
            let mut row = Vec::new();
            let awaited = cycle.iter().flat_map(|it| waits.awaited_by(*it));
            for awaited in awaited.sorted_by_key(|it| row_of[*it]) {
                if let Some(theirs) = rows.get(row_of[awaited]) {
                    row = union(&row, theirs);
                }
                if let Some(column) = column_of.get(awaited) {
                    row = union(&row, &only(*column));
                }
                steps = steps.checked_sub(row.len())?;
            }
            rows.push(row.into());
        }
        Some(Self { row_of, rows, tasks, column_of })
    }

    pub fn holds(&self, (waiter, awaited): Wait) -> bool {
        let (row, column) = (&self.rows[self.row_of[waiter]], self.column_of[awaited]);
        let begun = &row[..row.partition_point(|it| it.start <= column / 64)];
        begun.last().is_some_and(|it| it.bits & bit(column) != 0)
    }

    /// Whether `waiter` waits for another of the tasks with these [`Self::rank`]s, which are sorted.
    pub fn holds_any(&self, waiter: usize, ranks: &[usize]) -> bool {
        filled(&self.rows[self.row_of[waiter]]).any(|(words, bits)| {
            let rest = ranks[ranks.partition_point(|it| it / 64 < words.start)..].iter();
            let mut in_run = rest.take_while(|it| *it / 64 < words.end);
            in_run.any(|it| bits & bit(*it) != 0 && self.tasks[*it] != waiter)
        })
    }

    /// Lower for a task that is waited for than for its waiter, unless they are in one cycle.
    pub fn rank(&self, task: usize) -> usize {
        self.column_of[task]
    }

    /// For each task, the first of `waiters` that waits for it and that `counts`.
    pub fn first_waiters(
        &self,
        waiters: impl Iterator<Item = usize>,
        counts: impl Fn(Wait) -> bool,
    ) -> Vec<Option<usize>> {
        let mut first = vec![None; self.tasks.len()];
        // By word, the tasks that have no waiter yet.
        let mut open: BTreeMap<usize, u64> =
            (0..self.tasks.len().div_ceil(64)).map(|word| (word, u64::MAX)).collect();
        for waiter in waiters {
            for (words, bits) in filled(&self.rows[self.row_of[waiter]]) {
                let close = |word: &usize, open: &mut u64| {
                    let mut fresh = bits & *open;
                    while fresh != 0 {
                        let column = word * 64 + fresh.trailing_zeros() as usize;
                        fresh &= !bit(column);
                        if counts((waiter, self.tasks[column])) {
                            first[self.tasks[column]] = Some(waiter);
                            *open &= !bit(column);
                        }
                    }
                    *open == 0
                };
                open.extract_if(words, close).for_each(drop);
            }
        }
        first
    }
}

fn bit(column: usize) -> u64 {
    1 << (column % 64)
}

fn only(column: usize) -> [Run; 2] {
    [Run { start: column / 64, bits: bit(column) }, Run { start: column / 64 + 1, bits: 0 }]
}

/// The runs that are not 0, each with its words.
fn filled(row: &[Run]) -> impl Iterator<Item = (Range<usize>, u64)> {
    let runs = row.iter().tuple_windows().map(|(run, next)| (run.start..next.start, run.bits));
    runs.filter(|(_, bits)| *bits != 0)
}

fn union(a: &[Run], b: &[Run]) -> Vec<Run> {
    let mut runs: Vec<Run> = Vec::with_capacity(a.len().max(b.len()) + 2);
    let (mut of_a, mut of_b) = (0, 0);
    for change in a.iter().merge_join_by(b, |a, b| a.start.cmp(&b.start)) {
        of_a = change.as_ref().left().map_or(of_a, |it| it.bits);
        of_b = change.as_ref().right().map_or(of_b, |it| it.bits);
        if runs.last().map_or(0, |it| it.bits) != of_a | of_b {
            runs.push(Run { start: change.into_left().start, bits: of_a | of_b });
        }
    }
    runs
}

#[cfg(test)]
mod tests {
    use super::*;

    fn graph(nodes: usize, waits: impl IntoIterator<Item = Wait>) -> Waits {
        let mut graph = Waits::new(nodes);
        waits.into_iter().for_each(|it| graph.add(it));
        graph
    }

    #[test]
    fn it_agrees_with_a_plain_search() {
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..40 {
            let (nodes, tasks) = (random.usize(200..300), random.usize(1..200));
            let waits = 0..random.usize(..nodes * 2);
            let waits = graph(nodes, waits.map(|_| (random.usize(..nodes), random.usize(..nodes))));
            let closure = Closure::new(&waits, tasks).unwrap();
            let mut first = vec![None; tasks];
            for waiter in 0..tasks {
                let (mut seen, mut pending) = (vec![false; nodes], vec![waiter]);
                while let Some(node) = pending.pop() {
                    let awaited = waits.awaited_by(node);
                    pending.extend(awaited.filter(|it| !std::mem::replace(&mut seen[*it], true)));
                }
                let some = (0..tasks).filter(|it| it % 23 == waiter % 23).collect_vec();
                let ranks = some.iter().map(|it| closure.rank(*it)).sorted().collect_vec();
                let is_any = some.iter().any(|it| seen[*it] && *it != waiter);
                assert_eq!(closure.holds_any(waiter, &ranks), is_any);
                for awaited in 0..tasks {
                    assert_eq!(closure.holds((waiter, awaited)), seen[awaited]);
                    let counts = seen[awaited] && waiter != awaited;
                    first[awaited] = first[awaited].or(counts.then_some(waiter));
                }
            }
            assert_eq!(closure.first_waiters(0..tasks, |(a, b)| a != b), first);
        }
    }

    #[test]
    fn chains_trees_and_phases_take_a_few_runs_for_each_wait() {
        let tasks = 20_000;
        let shapes: [fn(usize) -> usize; 4] =
            [|it| it - 1, |it| it.saturating_sub(7), |it| it / 5, |it| (it - 1) / 100 * 100];
        for awaited in shapes {
            let waits = graph(tasks, (1..tasks).map(|it| (it, awaited(it))));
            assert!(Closure::within(tasks * STEPS_PER_WAIT, &waits, tasks).is_some());
            assert!(Closure::within(tasks, &waits, tasks).is_none());
        }
    }
}
