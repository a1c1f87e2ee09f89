//! `linked-by`: nothing links to an item.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{Voice, trials};
use crate::formats::declared::index::{File, Graph, Incoming};
use crate::formats::declared::pack::Placeholders;
use crate::prose::one_of;

pub(super) fn check(graph: &Graph<'_>, check: usize, sorts: &[usize], voice: &mut Voice<'_>) {
    let predicate = format!("is reached by no {} link", one_of(graph.pack.link_names(sorts)));
    let incoming = Incoming::new(graph, |sort| sorts.contains(&sort));
    let linking =
        Agreement::of(graph, |file| sorts.iter().any(|it| !graph.links_in(file, *it).is_empty()));
    let hiding = Agreement::of(graph, |file| {
        sorts.iter().any(|it| file.hides(&graph.pack.links[*it].finder))
    });
    for (file, trial) in trials(graph, check) {
        // Until there is a link, the work of linking has not begun.
        if !linking.includes(file) || hiding.includes(file) || graph.is_cut_off(file) {
            continue;
        }
        let children =
            file.items.clone().filter_map(|it| Some((graph.parent(it)?, it))).into_group_map();
        for subject in trial.subjects.iter().flatten() {
            let (item, extent) = (file.items.start + subject, file.reading.extent(Some(*subject)));
            let is_outside = |link: usize| {
                !file.links.contains(&link)
                    || !extent.contains(graph.links[link].found.name.span.start)
            };
            let children = children.get(&item).into_iter().flatten().copied();
            let mut family = [item].into_iter().chain(graph.parent(item)).chain(children);
            if !family.any(|it| incoming.is_in_range(it) || incoming.naming(it).any(is_outside)) {
                voice.say_of(file.spec.file, file.reading, Some(*subject), &predicate);
            }
        }
    }
}

/// Some files, of which it can be asked at once whether any agrees with another.
struct Agreement<'p> {
    /// The sets of placeholders that those files have.
    shapes: Vec<Placeholders>,
    /// Each file's set, and what it holds in the part that it shares with some other set.
    held: FxHashSet<(Placeholders, Placeholders, Vec<&'p str>)>,
}

impl<'p> Agreement<'p> {
    fn of(graph: &Graph<'p>, is_member: impl Fn(&File<'p>) -> bool) -> Self {
        let others = graph
            .files
            .iter()
            .map(|it| it.reading.member.placeholders)
            .dedup()
            .unique()
            .collect_vec();
        let members = graph
            .files
            .iter()
            .filter(|it| is_member(it))
            .map(|it| &it.reading.member)
            .collect_vec();
        let held = members.iter().cartesian_product(&others).map(|(member, other)| {
            let shared = member.placeholders & other;
            (member.placeholders, shared, member.scope(shared))
        });
        Self {
            held: held.collect(),
            shapes: members.iter().map(|it| it.placeholders).dedup().unique().collect(),
        }
    }

    fn includes(&self, file: &File<'p>) -> bool {
        let member = &file.reading.member;
        self.shapes.iter().any(|shape| {
            let shared = member.placeholders & shape;
            self.held.contains(&(*shape, shared, member.scope(shared)))
        })
    }
}
