//! `no-cycle`: items reach themselves.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;

use itertools::Itertools;
use petgraph::algo::kosaraju_scc;
use petgraph::graphmap::DiGraphMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::{Voice, trials};
use crate::formats::declared::index::Graph;
use crate::formats::declared::model::innermost;

const MOST_RELATED: usize = 50;

/// From item to item, with the first link that leads there.
type Steps = DiGraphMap<usize, usize, FxBuildHasher>;

pub(super) fn check(graph: &Graph<'_>, check: usize, sorts: &[usize], voice: &mut Voice<'_>) {
    let steps = steps(graph, check, sorts);
    for knot in kosaraju_scc(&steps) {
        let Some(cycle) = shortest_cycle(&steps, &knot) else { continue };
        let name = cycle.iter().map(|it| graph.name(*it)).join(" → ");
        let mut links =
            cycle.iter().tuple_windows().map(|(from, to)| graph.link_place(steps[(*from, *to)]));
        let Some(first) = links.next() else { continue };
        let finding =
            voice.say(first, &name, format!("these links lead in a circle: {name}"), None);
        for place in links.take(MOST_RELATED) {
            finding.related(place, "the circle goes on here");
        }
    }
}

fn steps(graph: &Graph<'_>, check: usize, sorts: &[usize]) -> Steps {
    let each = &graph.pack.checks[check].each.items;
    let mut steps = Steps::default();
    for (file, trial) in trials(graph, check) {
        let links = sorts.iter().flat_map(|it| graph.links_in(file, *it)).collect_vec();
        let name = |item: usize| &graph.items[item].found.name;
        let items = file.items.clone().filter(|it| each.contains(&graph.items[*it].found.sort));
        let items = items.sorted_by_key(|it| name(*it).extent.start).collect_vec();
        let offsets = links.iter().map(|it| graph.links[*it].found.name.span.start);
        let owners = innermost(&items.iter().map(|it| name(*it)).collect_vec(), offsets);
        for (link, owner) in links.into_iter().zip(owners) {
            if let (Some(from), [to]) = (owner.map(|it| items[it]), graph.reached_by(link))
                && trial.subjects.binary_search(&Some(from - file.items.start)).is_ok()
                && !steps.contains_edge(from, *to)
            {
                steps.add_edge(from, *to, link);
            }
        }
    }
    steps
}

/// From the knot's first item back to it.
fn shortest_cycle(steps: &Steps, knot: &[usize]) -> Option<Vec<usize>> {
    let start = *knot.iter().min()?;
    if steps.contains_edge(start, start) {
        return Some(vec![start, start]);
    } else if knot.len() == 1 {
        return None;
    }
    let inside: FxHashSet<usize> = knot.iter().copied().collect();
    let (mut before, mut pending) = (FxHashMap::default(), VecDeque::from([start]));
    while let Some(item) = pending.pop_front() {
        for next in steps.neighbors(item).filter(|it| inside.contains(it)) {
            if next == start {
                let back = std::iter::successors(Some(item), |it| before.get(it).copied());
                let mut cycle = [start].into_iter().chain(back).collect_vec();
                cycle.reverse();
                return Some(cycle);
            } else if let Entry::Vacant(unseen) = before.entry(next) {
                unseen.insert(item);
                pending.push_back(next);
            }
        }
    }
    None
}
