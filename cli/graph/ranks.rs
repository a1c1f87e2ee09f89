//! How far down the picture each part lies. Cards lie in layers. A rank is a layer, the room for
//! labels below one, or the top or bottom of some frames.

use std::collections::BTreeSet;

use super::picture::{Arrow, ArrowKind, Picture, Step};

pub struct Ranks {
    /// For each card.
    layers: Vec<usize>,
    /// The top and bottom of each container, by its card.
    frames: Vec<Option<(Rank, Rank)>>,
    /// From the top down.
    all: Vec<Rank>,
}

type Rank = (usize, InLayer);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum InLayer {
    Top { depth: usize },
    Cards,
    Bottom { depth: std::cmp::Reverse<usize> },
    Labels,
}

impl Ranks {
    pub fn of(picture: &Picture) -> Self {
        let layers = layers(picture);
        let mut frames = vec![None; layers.len()];
        // Each with its first and last layer so far.
        let mut open: Vec<(usize, usize, usize)> = Vec::new();
        for step in picture.walk() {
            match step {
                Step::Enter(at) => open.push((at, layers[at], layers[at])),
                Step::Card(at) => {
                    for (_, first, last) in &mut open {
                        (*first, *last) = (layers[at].min(*first), layers[at].max(*last));
                    }
                }
                Step::Leave => {
                    let Some((at, first, last)) = open.pop() else { continue };
                    let depth = open.len();
                    let bottom = InLayer::Bottom { depth: std::cmp::Reverse(depth) };
                    frames[at] = Some(((first, InLayer::Top { depth }), (last, bottom)));
                }
            }
        }
        let count = layers.iter().max().map_or(0, |last| last + 1);
        let mut all: BTreeSet<Rank> = (0..count).map(|layer| (layer, InLayer::Cards)).collect();
        all.extend((1..count).map(|below| (below - 1, InLayer::Labels)));
        all.extend(frames.iter().flatten().flat_map(|(top, bottom)| [top, bottom]));
        Self { layers, frames, all: all.into_iter().collect() }
    }

    pub fn count(&self) -> usize {
        self.all.len()
    }

    pub fn of_card(&self, at: usize) -> usize {
        self.number((self.layers[at], InLayer::Cards))
    }

    /// The top and bottom of the frame around the container at `at`.
    pub fn of_frame(&self, at: usize) -> (usize, usize) {
        self.frames[at].map_or((0, 0), |(top, bottom)| (self.number(top), self.number(bottom)))
    }

    pub fn of_label(&self, arrow: &Arrow) -> usize {
        let above_middle = (self.layers[arrow.from] + self.layers[arrow.to] - 1) / 2;
        self.number((above_middle, InLayer::Labels))
    }

    pub fn frame_heights(&self) -> impl Iterator<Item = usize> {
        self.frames.iter().flatten().map(|(top, bottom)| self.number(*bottom) - self.number(*top))
    }

    /// The two cards of `arrow`, the upper one first.
    pub fn downwards(&self, &Arrow { from, to, .. }: &Arrow) -> (usize, usize) {
        if self.layers[from] < self.layers[to] { (from, to) } else { (to, from) }
    }

    /// Whether `arrow` passes a layer of cards on its way.
    pub fn is_long(&self, arrow: &Arrow) -> bool {
        self.layers[arrow.from].abs_diff(self.layers[arrow.to]) > 1
    }

    fn number(&self, rank: Rank) -> usize {
        self.all.partition_point(|it| *it < rank)
    }
}

/// The cards at the other ends of some arrows, and how hard those pull together.
#[derive(Clone, Default)]
struct Neighbours {
    cards: Vec<usize>,
    pull: u32,
}

/// The layer of each card, such that no arrow stays within one and arrows are short.
fn layers(picture: &Picture) -> Vec<usize> {
    let order = from_the_top(picture);
    let mut places = vec![0; order.len()];
    order.iter().enumerate().for_each(|(place, card)| places[*card] = place);
    let mut above = vec![Neighbours::default(); order.len()];
    let mut below = above.clone();
    for &Arrow { from, to, kind, .. } in &picture.arrows {
        let (upper, lower) = if places[from] < places[to] { (from, to) } else { (to, from) };
        for (neighbours, other) in [(&mut above[lower], upper), (&mut below[upper], lower)] {
            neighbours.cards.push(other);
            neighbours.pull += kind.weight();
        }
    }

    let highest = |layers: &[usize], card: usize| {
        above[card].cards.iter().map(|it| layers[*it] + 1).max().unwrap_or(0)
    };
    let mut layers = vec![0; order.len()];
    for &card in &order {
        layers[card] = highest(&layers, card);
    }
    // A card that is pulled both ways alike makes room for those above it, then follows them back.
    for &card in order.iter().rev().filter(|it| below[**it].pull >= above[**it].pull) {
        layers[card] = below[card].cards.iter().map(|it| layers[*it] - 1).min().unwrap_or(0);
    }
    for &card in order.iter().filter(|it| above[**it].pull >= below[**it].pull) {
        layers[card] = highest(&layers, card);
    }
    layers
}

/// The cards, each after those whose arrows lead to it. Where arrows run in a circle, one that is
/// not of the run order leads back.
fn from_the_top(picture: &Picture) -> Vec<usize> {
    let kind_of = |arrow: &Arrow| usize::from(arrow.kind != ArrowKind::Order);
    // For each card, the arrows of the run order and the others whose start has no place yet.
    let mut awaited = vec![[0_usize; 2]; picture.cards.len()];
    let mut leaving = vec![Vec::new(); picture.cards.len()];
    for arrow in &picture.arrows {
        awaited[arrow.to][kind_of(arrow)] += 1;
        leaving[arrow.from].push(arrow);
    }
    let mut pending: BTreeSet<([usize; 2], usize)> = awaited.iter().copied().zip(0..).collect();
    let mut order = Vec::new();
    while let Some((_, card)) = pending.pop_first() {
        order.push(card);
        for arrow in &leaving[card] {
            if pending.remove(&(awaited[arrow.to], arrow.to)) {
                awaited[arrow.to][kind_of(arrow)] -= 1;
                pending.insert((awaited[arrow.to], arrow.to));
            }
        }
    }
    order
}
