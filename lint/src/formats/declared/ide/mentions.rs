//! Items and links as mentions of symbols.

use super::Spot;
use crate::engine::ide_prelude::*;
use crate::files::Place;
use crate::formats::declared::index::{Graph, Graphs, Incoming, Target, written_path};
use crate::formats::declared::model::Origin;

/// More duplicates than these are not offered as the definitions of one link.
const MOST_TARGETS: usize = 20;

pub(super) fn all<'a>(graphs: &Graphs<'_>, search: Search<'_>) -> Vec<Mention<'a>> {
    match search {
        Search::At(path, offset) => match graphs.spot(path, offset) {
            Some((graph, spot, span)) => at(graph, spot, Place { path: path.into(), span }),
            None => Vec::new(),
        },
        Search::Listed => graphs.all().flat_map(definitions).collect(),
        Search::Of(symbol) if symbol.kind != SymbolKind::FILE => {
            items_of(graphs, symbol).map_or_else(Vec::new, |(graph, items)| of_items(graph, &items))
        }
        Search::Of(_) | Search::Files(_) => graphs
            .all()
            .flat_map(|graph| (0..graph.links.len()).filter_map(|it| of_path(graph, it)))
            .collect(),
    }
}

/// The items that `symbol` stands for: several, if a file repeats a name.
pub(super) fn items_of<'g, 'p>(
    graphs: &'g Graphs<'p>,
    symbol: &Symbol,
) -> Option<(&'g Graph<'p>, Vec<usize>)> {
    let (pack, noun) = symbol.kind.0.split_once('/')?;
    let graph = graphs.of(pack)?;
    let items = graph.file_at(&symbol.owner)?.items.clone();
    Some((
        graph,
        items.filter(|it| graph.name(*it) == symbol.name && graph.noun(*it) == noun).collect(),
    ))
}

/// The rename rewrites the name itself, since a child's is not written whole.
fn mention<'a>(graph: &Graph<'_>, item: usize, at: Place) -> Mention<'a> {
    let kind = SymbolKind(format!("{}/{}", graph.pack.name, graph.noun(item)).into());
    let symbol = kind.symbol(&graph.file_of(item).spec.file.real, graph.name(item));
    Mention { spelling: None, can_rename: true, ..Mention::new(symbol, at) }
}

fn at<'a>(graph: &Graph<'_>, spot: Spot, place: Place) -> Vec<Mention<'a>> {
    match spot {
        Spot::Item(item) => vec![mention(graph, item, place).defining()],
        Spot::Link(link) => {
            let items = graph.reached_by(link).iter().take(MOST_TARGETS);
            items.map(|it| mention(graph, *it, place.clone())).chain(of_path(graph, link)).collect()
        }
    }
}

fn definitions<'a>(graph: &Graph<'_>) -> impl Iterator<Item = Mention<'a>> {
    let distinct = (0..graph.items.len()).unique_by(|it| graph.item_place(*it));
    distinct.map(|item| {
        let label = format!("{} {}", graph.noun(item), graph.name(item));
        mention(graph, item, graph.item_place(item)).listed_as(Icon::Section, &label)
    })
}

fn of_items<'a>(graph: &Graph<'_>, items: &[usize]) -> Vec<Mention<'a>> {
    let incoming = Incoming::new(graph, |_| true);
    let defined = items.iter().map(|it| mention(graph, *it, graph.item_place(*it)).defining());
    let linked = items.iter().take(MOST_TARGETS).flat_map(|item| {
        incoming.places(graph, *item).into_iter().map(|place| mention(graph, *item, place))
    });
    defined.chain(linked).collect()
}

fn of_path<'a>(graph: &Graph<'_>, link: usize) -> Option<Mention<'a>> {
    let Target::Path(file) = &graph.targets[link] else { return None };
    let (name, place) = (&graph.links[link].found.name, graph.link_place(link));
    let is_literal =
        !matches!(name.origin, Origin::BrokenLine) && place.span.len() == name.text.len();
    let end =
        if is_literal { place.span.start + written_path(&name.text).len() } else { place.span.end };
    let at = Place { span: Span::new(place.span.start, end), ..place };
    Some(Mention { reach: Some(name.span), ..Mention::of_file(graph.tree, file, at) })
}
