//! Cycles that share tasks, and the fewest dependencies to remove so that none is left.

use std::collections::VecDeque;

use itertools::Itertools;
use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashMap;

use super::graph::Waits;
use super::{Dependency, Playbook, TaskId};

/// Each try costs one pass over the knot.
const MOST_TRIES: usize = 32;
const MOST_CUTS: usize = 8;

pub(crate) struct Knot<'s, 'p> {
    /// What to remove, in file order of their tasks. Mostly there is just one.
    pub cuts: Vec<&'s Dependency<'p>>,
    /// False if even those leave a cycle.
    pub is_undone: bool,
    /// The shortest cycle through the first cut: its tasks from that one on, and its other edges.
    pub tasks: Vec<TaskId>,
    pub others: Vec<&'s Dependency<'p>>,
}

/// A wait that is in a cycle.
#[derive(Clone, Copy)]
struct Strand {
    waiter: usize,
    awaited: usize,
    /// The task that waits, unless a tag does.
    task: Option<usize>,
    /// Its position, if the wait is declared.
    dependency: Option<usize>,
}

impl<'p> Playbook<'p> {
    pub(crate) fn knots(&self) -> Vec<Knot<'_, 'p>> {
        if !self.dependencies.iter().any(|it| it.is_in_cycle) {
            return Vec::new();
        }
        let strands = self.strands();
        // A cycle mostly shows in both graphs, where it has the same dependencies.
        let nodes = node_count(&strands);
        let mut joined = UnionFind::new(nodes + self.dependencies.len());
        for it in &strands {
            joined.union(it.waiter, it.awaited);
            if let Some(dependency) = it.dependency {
                joined.union(it.waiter, nodes + dependency);
            }
        }
        let knots = strands.into_iter().into_group_map_by(|it| joined.find_mut(it.waiter));
        let knots = knots.into_values().filter_map(|it| self.knot(&renumbered(it)));
        knots.sorted_by_key(|it| (it.cuts[0].task, it.cuts[0].name.span())).collect()
    }

    /// Of both graphs, with no node in common.
    fn strands(&self) -> Vec<Strand> {
        let (mut strands, mut first_node, tasks) = (Vec::new(), 0, self.tasks.len());
        for ((graph, declared), nodes_per_task) in self.declared_graphs().into_iter().zip([1, 2]) {
            let component = graph.components();
            let implied = std::iter::repeat_n(None, graph.count() - declared.len());
            let dependencies = implied.chain(declared.iter().map(|(at, _)| Some(*at)));
            for ((waiter, awaited), dependency) in graph.all().zip(dependencies) {
                if component[waiter] == component[awaited] {
                    strands.push(Strand {
                        waiter: first_node + waiter,
                        awaited: first_node + awaited,
                        task: (waiter < tasks * nodes_per_task).then_some(waiter % tasks),
                        dependency,
                    });
                }
            }
            first_node += component.len();
        }
        strands
    }

    fn knot(&self, strands: &[Strand]) -> Option<Knot<'_, 'p>> {
        let (mut cuts, mut left) = (Vec::new(), strands.to_vec());
        while !left.is_empty() && cuts.len() < MOST_CUTS {
            let (cut, rest) = self.best_cut(&left)?;
            cuts.push(cut);
            left = rest;
        }
        cuts.sort_unstable();
        let through = strands.iter().filter(|it| it.dependency == Some(cuts[0]));
        let cycle = shortest_cycle(strands, *through.min_by_key(|it| it.waiter)?);
        let tasks = cycle.iter().filter_map(|it| it.task).unique();
        let others = cycle.iter().skip(1).filter_map(|it| it.dependency);
        Some(Knot {
            cuts: cuts.iter().map(|at| &self.dependencies[*at]).collect(),
            is_undone: left.is_empty(),
            tasks: tasks.map(|task| self.tasks[task].id).collect(),
            others: others.map(|at| &self.dependencies[at]).collect(),
        })
    }

    /// The dependency whose removal leaves the least, and what it leaves. One that leaves
    /// nothing lies on every cycle, so those of a single cycle are enough to try.
    fn best_cut(&self, strands: &[Strand]) -> Option<(usize, Vec<Strand>)> {
        let declared = strands.iter().filter_map(|it| Some((it.dependency?, *it)));
        let (_, likeliest) = declared.min_by_key(|(at, _)| self.innocence(*at))?;
        let on_cycle =
            shortest_cycle(strands, likeliest).into_iter().filter_map(|it| it.dependency);
        let mut best: Option<(usize, Vec<Strand>)> = None;
        for cut in on_cycle.sorted_by_cached_key(|at| self.innocence(*at)).take(MOST_TRIES) {
            let left = still_in_cycles(strands, cut);
            if left.is_empty() {
                return Some((cut, left));
            }
            if best.as_ref().is_none_or(|(_, least)| left.len() < least.len()) {
                best = Some((cut, left));
            }
        }
        best
    }

    /// Lowest for the likeliest mistake: waiting for a task that is listed or numbered later.
    /// A parent that names its child only says what holds anyway.
    fn innocence(&self, at: usize) -> (bool, bool, usize) {
        let dependency = &self.dependencies[at];
        let position = |task: TaskId| {
            let top = &self[self.ancestors(task).last().unwrap_or(task)];
            (top.listing.map(|(_, it)| it.name.span()), self[task].folder())
        };
        let Some(target) = dependency.targets().next() else { return (true, true, at) };
        let names_child = self.is_ancestor(dependency.task, target);
        (names_child, position(target) < position(dependency.task), at)
    }
}

fn node_count(strands: &[Strand]) -> usize {
    strands.iter().map(|it| it.waiter + 1).max().unwrap_or_default()
}

/// With nodes that count up from 0, so that the work on a knot depends on its own size alone.
fn renumbered(mut strands: Vec<Strand>) -> Vec<Strand> {
    let nodes = strands.iter().map(|it| it.waiter).sorted().dedup();
    let numbers: FxHashMap<usize, usize> = nodes.zip(0..).collect();
    for it in &mut strands {
        (it.waiter, it.awaited) = (numbers[&it.waiter], numbers[&it.awaited]);
    }
    strands
}

fn still_in_cycles(strands: &[Strand], cut: usize) -> Vec<Strand> {
    let kept = || strands.iter().filter(|it| it.dependency != Some(cut));
    let mut graph = Waits::new(node_count(strands));
    kept().for_each(|it| graph.add((it.waiter, it.awaited)));
    let component = graph.components();
    kept().filter(|it| component[it.waiter] == component[it.awaited]).copied().collect()
}

/// `first`, then the fewest strands that lead back to its waiter.
fn shortest_cycle(strands: &[Strand], first: Strand) -> Vec<Strand> {
    let into = strands.iter().into_group_map_by(|it| it.awaited);
    // For each node, its next step towards that waiter.
    let mut steps: FxHashMap<usize, Strand> = FxHashMap::from_iter([(first.waiter, first)]);
    let mut pending = VecDeque::from([first.waiter]);
    while let Some(node) = pending.pop_front() {
        for strand in into.get(&node).into_iter().flatten() {
            steps.entry(strand.waiter).or_insert_with(|| {
                pending.push_back(strand.waiter);
                **strand
            });
        }
    }
    let next = |it: &Strand| steps.get(&it.awaited).copied().filter(|it| it.waiter != first.waiter);
    std::iter::successors(Some(first), next).collect()
}
