//! `duplicate-ITEM`: two items of one scope have one name.

use rustc_hash::FxHashSet;

use super::Voice;
use crate::formats::declared::index::Graph;
use crate::prose::code;

pub(super) fn check(graph: &Graph<'_>, sort: usize, voice: &mut Voice<'_>) {
    let parent_sort = graph.pack.items[sort].under;
    let repeated_parents: FxHashSet<usize> =
        parent_sort.into_iter().flat_map(|it| repeats(graph, it)).map(|(_, later)| later).collect();
    for (first, later) in repeats(graph, sort) {
        if graph.parent(later).is_some_and(|it| repeated_parents.contains(&it)) {
            continue;
        }
        let name = graph.name(later);
        let message = format!(
            "{} {} is defined twice, so a link may mean either",
            graph.noun(later),
            code(name)
        );
        voice
            .say(graph.item_place(later), name, message, None)
            .related(graph.item_place(first), "first defined here");
    }
}

/// Each item that repeats a name, after the first that has it.
fn repeats(graph: &Graph<'_>, sort: usize) -> impl Iterator<Item = (usize, usize)> {
    let equals = graph.own_scopes(sort).flat_map(|scope| scope.names.duplicates());
    equals.flat_map(|items| items[1..].iter().map(|later| (items[0], *later)))
}
