//! Where each part of a picture goes. This is the only module that knows the layout library.

use dagre::graph::{Graph, GraphOptions};
use dagre::layout::types::LabelPos;
use dagre::{EdgeLabel, GraphLabel, LayoutOptions, NodeLabel};

use super::picture::{Arrow, ArrowKind, Card, Picture, Step, widest};

pub const FONT_SIZE: f64 = 12.0;
/// A little over the width of a character in the usual monospaced fonts.
pub const CELL: f64 = 0.61 * FONT_SIZE;
pub const LINE: f64 = 16.0;
pub const PADDING: f64 = 8.0;
/// Keeps the run order straighter than the arrows that only carry files.
const ORDER_WEIGHT: i32 = 8;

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
}

impl Layout {
    pub fn of(picture: &Picture) -> Self {
        let mut graph =
            Graph::with_options(GraphOptions { directed: true, multigraph: true, compound: true });
        let (mut open, mut containers) = (Vec::<String>::new(), Vec::new());
        for step in picture.walk() {
            match step {
                Step::Enter(at) => {
                    graph.set_node(container(at), Some(NodeLabel::default()));
                    graph.set_parent(&container(at), open.last().map(String::as_str));
                    open.push(container(at));
                    containers.push(at);
                }
                Step::Card(at) => {
                    let (width, height) = card_size(&picture.cards[at]);
                    graph.set_node(
                        card(at),
                        Some(NodeLabel { width, height, ..NodeLabel::default() }),
                    );
                    graph.set_parent(&card(at), open.last().map(String::as_str));
                }
                Step::Leave => _ = open.pop(),
            }
        }
        for arrow in &picture.arrows {
            let (width, height) = label_size(arrow);
            let weight = if arrow.kind == ArrowKind::Files { 1 } else { ORDER_WEIGHT };
            let label = EdgeLabel {
                width,
                height,
                weight,
                labelpos: LabelPos::Center,
                ..EdgeLabel::default()
            };
            graph.set_edge(card(arrow.from), card(arrow.to), Some(label), None);
        }
        let options = LayoutOptions {
            nodesep: 24.0,
            edgesep: 16.0,
            ranksep: 44.0,
            // Keeps siblings in folder order, unless another has fewer crossings.
            tie_keep_first: true,
            ..LayoutOptions::default()
        };
        dagre::layout(&mut graph, Some(options));

        let area = |name: String| {
            graph
                .node(&name)
                .map_or(Area::default(), |it| Area::around(it.x, it.y, (it.width, it.height)))
        };
        let course = |arrow: &Arrow| {
            let edge = graph.edge(&card(arrow.from), &card(arrow.to), None)?;
            let points = edge.points.iter().map(|point| (point.x, point.y)).collect();
            Some((points, Area::around(edge.x, edge.y, label_size(arrow))))
        };
        Self {
            size: graph.graph_label::<GraphLabel>().map_or((0.0, 0.0), |it| (it.width, it.height)),
            containers: containers.into_iter().map(|at| (at, area(container(at)))).collect(),
            cards: (0..picture.cards.len()).map(|at| area(card(at))).collect(),
            arrows: picture.arrows.iter().map(|it| course(it).unwrap_or_default()).collect(),
        }
    }
}

fn card(at: usize) -> String {
    format!("t{at:05}")
}

fn container(at: usize) -> String {
    format!("c{at:05}")
}

fn card_size(card: &Card) -> Point {
    let cells = widest(card.rows.iter().map(|row| &row.text).chain([&card.name]));
    let lines = 1 + card.rows.len();
    ((cells as f64 * CELL + 2.0 * PADDING).ceil(), lines as f64 * LINE + 2.0 * PADDING)
}

fn label_size(arrow: &Arrow) -> Point {
    ((widest(&arrow.label) as f64 * CELL).ceil(), arrow.label.len() as f64 * LINE)
}
