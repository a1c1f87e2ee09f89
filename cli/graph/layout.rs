//! Where each part of a picture goes. This is the only module that knows the layout library.

use dugong::add_border_segments::add_border_segments;
use dugong::graphlib::GraphOptions;
use dugong::order::{OrderOptions, order};
use dugong::parent_dummy_chains::parent_dummy_chains;
use dugong::position::bk::position_x;
use dugong::util::{Rect, intersect_rect};
use dugong::{CompoundNodeLabel, EdgeLabel, GraphLabel, NodeLabel, normalize};

use super::picture::{Arrow, Card, Picture, Step, widest};
use super::ranks::Ranks;

type Graph = dugong::graphlib::Graph<NodeLabel, EdgeLabel, GraphLabel>;

pub const FONT_SIZE: f64 = 12.0;
/// A little over the width of a character in the usual monospaced fonts.
pub const CELL: f64 = 0.61 * FONT_SIZE;
pub const LINE: f64 = 16.0;
pub const PADDING: f64 = 8.0;
const BETWEEN_CARDS: f64 = 24.0;
const BETWEEN_ARROWS: f64 = 16.0;
const BETWEEN_RANKS: f64 = 22.0;

pub type Point = (f64, f64);

#[derive(Clone, Copy, Default)]
pub struct Area {
    pub left: f64,
    pub top: f64,
    pub width: f64,
    pub height: f64,
}

pub struct Layout {
    pub size: Point,
    /// Outermost first, each with the index of its card.
    pub containers: Vec<(usize, Area)>,
    pub cards: Vec<Area>,
    /// The course of each arrow, and the place of its label.
    pub arrows: Vec<(Vec<Point>, Area)>,
}

impl Area {
    fn around(x: Option<f64>, y: Option<f64>, (width, height): Point) -> Self {
        let (left, top) = (x.unwrap_or(0.0) - width / 2.0, y.unwrap_or(0.0) - height / 2.0);
        Self { left, top, width, height }
    }

    fn of(node: &NodeLabel) -> Self {
        Self::around(node.x, node.y, (node.width, node.height))
    }

    /// Where a line from its middle to `outside` leaves it.
    fn exit(self, outside: Point) -> Point {
        let Self { left, top, width, height } = self;
        let area = Rect { x: left + width / 2.0, y: top + height / 2.0, width, height };
        let exit = intersect_rect(area, dugong::Point { x: outside.0, y: outside.1 });
        (exit.x, exit.y)
    }
}

impl Layout {
    /// These are the phases of `dugong::layout` after ranking, which there takes quadratic time.
    pub fn of(picture: &Picture, ranks: &Ranks) -> Self {
        let mut graph = ranked_graph(picture, ranks);
        normalize::run(&mut graph);
        parent_dummy_chains(&mut graph);
        add_border_segments(&mut graph);
        order(&mut graph, OrderOptions::default());
        let size = place(&mut graph, ranks.count());
        normalize::undo(&mut graph);

        let card = |at| graph.node(&card(at)).map(Area::of).unwrap_or_default();
        let cards: Vec<Area> = (0..picture.cards.len()).map(card).collect();
        let containers = picture.walk().into_iter().filter_map(|step| match step {
            Step::Enter(at) => Some((at, frame(&graph, at)?)),
            Step::Card(_) | Step::Leave => None,
        });
        let arrows = picture.arrows.iter().enumerate();
        let arrows = arrows.map(|(at, arrow)| course(&graph, ranks, &cards, at, arrow));
        let arrows = arrows.map(Option::unwrap_or_default).collect();
        Self { size, containers: containers.collect(), cards, arrows }
    }
}

fn ranked_graph(picture: &Picture, ranks: &Ranks) -> Graph {
    let mut graph = Graph::new(GraphOptions { directed: true, multigraph: true, compound: true });
    let (nodesep, edgesep) = (BETWEEN_CARDS, BETWEEN_ARROWS);
    graph.set_graph(GraphLabel { nodesep, edgesep, ..GraphLabel::default() });
    let mut open = Vec::new();
    for step in picture.walk() {
        let (name, node) = match step {
            Step::Enter(at) => {
                let (top, bottom) = ranks.of_frame(at);
                let (min_rank, max_rank) = (Some(top as i32), Some(bottom as i32));
                let span = CompoundNodeLabel { min_rank, max_rank, ..Default::default() };
                (container(at), NodeLabel { compound: Some(span.into()), ..Default::default() })
            }
            Step::Card(at) => {
                let (width, height) = card_size(&picture.cards[at]);
                let rank = Some(ranks.of_card(at) as i32);
                (card(at), NodeLabel { width, height, rank, ..Default::default() })
            }
            Step::Leave => {
                open.pop();
                continue;
            }
        };
        graph.set_node(&name, node);
        if let Some(parent) = open.last() {
            graph.set_parent(&name, parent);
        }
        if let Step::Enter(_) = step {
            open.push(name);
        }
    }
    for (at, arrow) in picture.arrows.iter().enumerate() {
        let ((width, height), (upper, lower)) = (label_size(arrow), ranks.downwards(arrow));
        let (weight, label_rank) = (arrow.kind.weight().into(), Some(ranks.of_label(arrow) as i32));
        let label = EdgeLabel { width, height, weight, label_rank, ..EdgeLabel::default() };
        graph.set_edge_named(card(upper), card(lower), Some(at.to_string()), Some(label));
    }
    graph
}

/// Gives each node of the ordered graph its place. Returns the room that they take.
fn place(graph: &mut Graph, ranks: usize) -> Point {
    let across = position_x(graph);
    let (mut heights, mut left, mut right) = (vec![0.0; ranks], f64::MAX, f64::MIN);
    graph.for_each_node(|name, node| {
        if let (Some(rank), Some(x)) = (node.rank, across.get(name)) {
            heights[rank as usize] = node.height.max(heights[rank as usize]);
            (left, right) = (left.min(x - node.width / 2.0), right.max(x + node.width / 2.0));
        }
    });
    let (mut middles, mut bottom) = (Vec::new(), -BETWEEN_RANKS);
    for height in heights {
        middles.push(bottom + BETWEEN_RANKS + height / 2.0);
        bottom += BETWEEN_RANKS + height;
    }
    graph.for_each_node_mut(|name, node| {
        node.x = across.get(name).map(|x| x - left);
        node.y = node.rank.map(|rank| middles[rank as usize]);
    });
    ((right - left).max(0.0), bottom.max(0.0))
}

/// The area between the nodes that mark a container's sides in each rank.
fn frame(graph: &Graph, at: usize) -> Option<Area> {
    let container = graph.node(&container(at))?.compound.as_ref()?;
    let first_rank = container.min_rank? as usize;
    let sides = [&container.border_left, &container.border_right];
    let marks = sides.into_iter().flat_map(|side| side.iter().skip(first_rank).flatten());
    let (mut left, mut top, mut right, mut bottom) = (f64::MAX, f64::MAX, f64::MIN, f64::MIN);
    for mark in marks {
        let (x, y) = graph.node(mark).and_then(|it| it.x.zip(it.y))?;
        (left, top, right, bottom) = (left.min(x), top.min(y), right.max(x), bottom.max(y));
    }
    Some(Area { left, top, width: right - left, height: bottom - top })
}

fn course(
    graph: &Graph,
    ranks: &Ranks,
    cards: &[Area],
    at: usize,
    arrow: &Arrow,
) -> Option<(Vec<Point>, Area)> {
    let (upper, lower) = ranks.downwards(arrow);
    let edge = graph.edge(&card(upper), &card(lower), Some(&at.to_string()))?;
    let mut points: Vec<Point> = edge.points.iter().map(|point| (point.x, point.y)).collect();
    points.insert(0, cards[upper].exit(*points.first()?));
    points.push(cards[lower].exit(*points.last()?));
    if upper != arrow.from {
        points.reverse();
    }
    Some((points, Area::around(edge.x, edge.y, label_size(arrow))))
}

fn card(at: usize) -> String {
    format!("t{at}")
}

fn container(at: usize) -> String {
    format!("c{at}")
}

fn card_size(card: &Card) -> Point {
    let cells = widest(card.rows.iter().map(|row| &row.text).chain([&card.name]));
    let lines = 1 + card.rows.len();
    ((cells as f64 * CELL + 2.0 * PADDING).ceil(), lines as f64 * LINE + 2.0 * PADDING)
}

fn label_size(arrow: &Arrow) -> Point {
    ((widest(&arrow.label) as f64 * CELL).ceil(), arrow.label.len() as f64 * LINE)
}
