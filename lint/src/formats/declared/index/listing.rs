//! Every item with the links that reach it, for `spec-lint report items`.

use itertools::Itertools;

use super::{Graphs, Incoming};
use crate::files::Place;

pub struct Listed {
    pub pack: String,
    pub sort: String,
    pub name: String,
    pub place: Place,
    pub links: Vec<Place>,
}

impl Graphs<'_> {
    /// The items of the files that are `is_wanted`, by place.
    pub fn listing(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<Listed> {
        let mut listed = Vec::new();
        for graph in self.all() {
            let incoming = Incoming::new(graph, |_| true);
            let files = graph.files.iter().filter(|it| is_wanted(&it.spec.file.path));
            listed.extend(files.flat_map(|it| it.items.clone()).map(|item| Listed {
                pack: graph.pack.name.clone(),
                sort: graph.noun(item).to_owned(),
                name: graph.name(item).to_owned(),
                place: graph.item_place(item),
                links: incoming.places(graph, item),
            }));
        }
        listed.into_iter().sorted_by(|a, b| a.place.cmp(&b.place)).collect()
    }
}
