//! `links`: a claim has no trace.

use super::{Voice, trials};
use crate::formats::declared::index::{File, Graph, Target};
use crate::prose::one_of;

pub(super) fn check(graph: &Graph<'_>, check: usize, sorts: &[usize], voice: &mut Voice<'_>) {
    let predicate = format!("has no {} link", one_of(graph.pack.link_names(sorts)));
    for (file, trial) in trials(graph, check) {
        if sorts.iter().any(|it| file.hides(&graph.pack.links[*it].finder)) {
            continue;
        }
        for subject in &trial.subjects {
            if !sorts.iter().any(|sort| has_link(graph, file, *subject, *sort)) {
                voice.say_of(file.spec.file, file.reading, *subject, &predicate);
            }
        }
    }
}

fn has_link<'p>(graph: &Graph<'p>, file: &File<'p>, subject: Option<usize>, sort: usize) -> bool {
    let (links, extent) = (graph.links_in(file, sort), file.reading.extent(subject));
    let from = |offset: usize| {
        links.start
            + graph.links[links.clone()].partition_point(|it| it.found.name.span.start < offset)
    };
    (from(extent.start)..from(extent.end)).any(|link| !leads_to_itself(graph, file, subject, link))
}

fn leads_to_itself(
    graph: &Graph<'_>,
    file: &File<'_>,
    subject: Option<usize>,
    link: usize,
) -> bool {
    let is_whole_file = subject.is_none_or(|it| file.reading.items[it].name.is_of_whole_file());
    match (&graph.targets[link], subject) {
        (Target::Path(path), _) => is_whole_file && **path == *file.spec.file.path,
        (_, Some(item)) => graph.reached_by(link).binary_search(&(file.items.start + item)).is_ok(),
        (Target::Item { first, .. }, None) => {
            file.items.contains(first) && graph.items[*first].found.name.is_of_whole_file()
        }
        _ => false,
    }
}
