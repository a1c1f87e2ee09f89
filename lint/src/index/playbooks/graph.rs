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

    /// For each node, a number that it shares with those that it is in a cycle with.
    pub fn components(&self) -> Vec<usize> {
        numbered(&kosaraju_scc(&self.0), self.0.node_count())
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

    /// Which of the first `tracked` nodes each node waits for, directly or not.
    pub fn closure(&self, tracked: usize) -> Closure {
        let components = kosaraju_scc(&self.0);
        let (row_of, width) = (numbered(&components, self.0.node_count()), tracked.div_ceil(64));
        let mut bits = vec![0_u64; components.len() * width];
        // What is waited for comes first, so its row is ready.
        for (row, nodes) in components.iter().enumerate() {
            let (earlier, own) = bits.split_at_mut(row * width);
            for awaited in
                nodes.iter().flat_map(|node| self.0.neighbors(*node)).map(NodeIndex::index)
            {
                if awaited < tracked {
                    own[awaited / 64] |= 1 << (awaited % 64);
                }
                if row_of[awaited] != row {
                    let theirs = &earlier[row_of[awaited] * width..][..width];
                    own.iter_mut().zip(theirs).for_each(|(own, theirs)| *own |= theirs);
                }
            }
        }
        Closure { row_of, width, bits }
    }
}

fn numbered(components: &[Vec<NodeIndex>], nodes: usize) -> Vec<usize> {
    let mut numbers = vec![0; nodes];
    for (number, nodes) in components.iter().enumerate() {
        nodes.iter().for_each(|node| numbers[node.index()] = number);
    }
    numbers
}

pub(super) struct Closure {
    row_of: Vec<usize>,
    width: usize,
    bits: Vec<u64>,
}

impl Closure {
    pub fn holds(&self, (waiter, awaited): Wait) -> bool {
        self.row(waiter)[awaited / 64] & (1 << (awaited % 64)) != 0
    }

    /// Lower for a node that is waited for than for its waiter, unless they are in one cycle.
    pub fn rank(&self, node: usize) -> usize {
        self.row_of[node]
    }

    /// For each tracked node, the first of `waiters` that waits for it and that `counts`.
    pub fn first_waiters(
        &self,
        waiters: impl Iterator<Item = usize>,
        counts: impl Fn(Wait) -> bool,
    ) -> Vec<Option<usize>> {
        let (mut first, mut open) = (vec![None; self.width * 64], vec![u64::MAX; self.width]);
        for waiter in waiters {
            for (word, (row, open)) in self.row(waiter).iter().zip(&mut open).enumerate() {
                let mut fresh = row & *open;
                while fresh != 0 {
                    let bit = fresh.trailing_zeros() as usize;
                    fresh &= fresh - 1;
                    if counts((waiter, word * 64 + bit)) {
                        first[word * 64 + bit] = Some(waiter);
                        *open &= !(1 << bit);
                    }
                }
            }
        }
        first
    }

    fn row(&self, node: usize) -> &[u64] {
        &self.bits[self.row_of[node] * self.width..][..self.width]
    }
}
