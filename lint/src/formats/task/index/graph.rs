//! A graph of who waits for whom. Nothing here recurses, however long a chain is.

use petgraph::Direction::Incoming;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

/// The nodes that [`Waits::admit`] may visit in all. After that it refuses what is in doubt.
const MOST_STEPS: usize = 1_000_000;

/// The node that waits, and the node that it waits for.
pub(super) type Wait = (usize, usize);

#[derive(Clone, Default)]
pub(super) struct Waits(DiGraph<(), ()>);

impl Waits {
    pub fn new(nodes: usize) -> Self {
        let mut graph = DiGraph::with_capacity(nodes, nodes * 2);
        (0..nodes).for_each(|_| _ = graph.add_node(()));
        Self(graph)
    }

    pub fn add_node(&mut self) -> usize {
        self.0.add_node(()).index()
    }

    pub fn add(&mut self, (waiter, awaited): Wait) {
        self.0.add_edge(NodeIndex::new(waiter), NodeIndex::new(awaited), ());
    }

    /// For each node, a number that it shares with those that it is in a cycle with. They
    /// count up from 0, and what is waited for has the lower.
    pub fn components(&self) -> Vec<usize> {
        let mut numbers = vec![0; self.0.node_count()];
        for (number, nodes) in kosaraju_scc(&self.0).iter().enumerate() {
            nodes.iter().for_each(|node| numbers[node.index()] = number);
        }
        numbers
    }

    pub fn count(&self) -> usize {
        self.0.edge_count()
    }

    /// In the order that they were added.
    pub fn all(&self) -> impl Iterator<Item = Wait> {
        self.0.raw_edges().iter().map(|it| (it.source().index(), it.target().index()))
    }

    pub fn awaited_by(&self, waiter: usize) -> impl Iterator<Item = usize> {
        self.0.neighbors(NodeIndex::new(waiter)).map(NodeIndex::index)
    }

    /// Adds each of `waits` in turn unless it would close a cycle, and tells which were added.
    pub fn admit(&mut self, waits: &[Wait]) -> Vec<bool> {
        if waits.is_empty() {
            return Vec::new();
        }
        let mut with_all = self.clone();
        waits.iter().for_each(|wait| with_all.add(*wait));
        let component = with_all.components();
        let (mut seen_by, mut steps) = (vec![usize::MAX; component.len()], 0);
        let mut admit = |(turn, &(waiter, awaited)): (usize, &Wait)| {
            // Only within a cycle of the whole can a part of it close one.
            let mut pending =
                Vec::from_iter((component[waiter] == component[awaited]).then_some(waiter));
            while let Some(node) = pending.pop() {
                if node == awaited || steps > MOST_STEPS {
                    return false;
                }
                for next in
                    self.0.neighbors_directed(NodeIndex::new(node), Incoming).map(NodeIndex::index)
                {
                    steps += 1;
                    if component[next] == component[waiter]
                        && std::mem::replace(&mut seen_by[next], turn) != turn
                    {
                        pending.push(next);
                    }
                }
            }
            self.add((waiter, awaited));
            true
        };
        waits.iter().enumerate().map(&mut admit).collect()
    }
}
