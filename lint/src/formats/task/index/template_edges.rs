//! The dependencies of templates. Their tasks get their ids at run time, so only a typo shows.

use std::cell::LazyCell;

use itertools::Itertools;

use super::{Playbook, Task};
use crate::engine::Names;
use crate::formats::task::model::paths::{self, PathPattern, PathSet};
use crate::syntax::Text;
use crate::text::{holds, runs};

/// Each reads the text of every spawner.
const MOST_SEARCHES: usize = 1000;

pub(crate) struct MisspelledEdge<'s, 'p> {
    pub template: &'s Task<'p>,
    pub name: &'p Text,
    pub meant: &'p str,
}

impl<'p> Playbook<'p> {
    pub(crate) fn misspelled_template_edges(&self) -> Vec<MisspelledEdge<'_, 'p>> {
        let edges = self.templates().flat_map(|template| {
            template.own.contract.dependencies.iter().map(move |it| (template, &it.name))
        });
        let edges = edges.filter(|(_, name)| !name.starts_with("tag:")).collect_vec();
        if edges.is_empty() || !self.is_complete() {
            return Vec::new();
        }
        let own = self.tasks.iter().flat_map(|it| [Some(it.name), it.own.contract.id.as_deref()]);
        let ids = self.spawned_ids().chain(own.flatten()).map(|id| (shape(id), id));
        let ids: Names<'_, &str> = ids.collect();
        let (computed, spawners) = (LazyCell::new(|| self.computed_ids()), self.spawners());
        let computed = LazyCell::new(|| PathSet::new(computed.iter().map(|it| (it, ()))));
        let mut searches = 0..MOST_SEARCHES;
        let mut misspelled = Vec::new();
        for (template, name) in edges {
            let written = shape(name);
            if ids.contains(&written) {
                continue;
            }
            let near = ids.near_misses(&written).into_iter().filter(|it| is_typo(&written, it));
            let Ok(meant) = near.exactly_one() else { continue };
            let path = PathPattern::parse(name);
            if !path.has_variable && computed.overlapping(&path).next().is_some() {
                continue;
            }
            if searches.next().is_none() {
                break;
            }
            // A spawner may have it in a form that we do not read.
            let has_name =
                |text: &str| holds(text, name) && paths::occurrences(text, name).next().is_some();
            if !spawners.iter().any(|it| it.id != template.id && has_name(it.own.file.text())) {
                misspelled.push(MisspelledEdge { template, name, meant: ids.get(meant)[0] });
            }
        }
        misspelled
    }

    fn computed_ids(&self) -> Vec<PathPattern> {
        let is_narrow = |id: &&str| shape(id).contains(char::is_alphabetic);
        let computed = self.spawned_ids().filter(|id| paths::has_variable(id)).filter(is_narrow);
        computed.map(PathPattern::parse).collect()
    }

    fn spawners(&self) -> Vec<&Task<'p>> {
        self.tasks.iter().filter(|it| it.is_spawner()).collect()
    }
}

/// `id` with a `*` for each variable, as a template and a shell write theirs differently.
fn shape(id: &str) -> String {
    let mut shape = id.to_owned();
    for variable in paths::variables(id).collect_vec().into_iter().rev() {
        shape.replace_range(variable, "*");
    }
    shape
}

/// Whether a near miss is a typo: `step-1` and `step-2`, or `part-a` and `part-b`, differ on purpose.
fn is_typo(written: &str, id: &str) -> bool {
    let unlettered = |it: &str| it.replace(|c: char| c.is_alphabetic() || "-_".contains(c), "");
    let mut words = runs(written, char::is_alphabetic).zip(runs(id, char::is_alphabetic));
    unlettered(written) == unlettered(id)
        && words.find(|(a, b)| a != b).is_none_or(|(a, b)| a.len().max(b.len()) > 2)
}
