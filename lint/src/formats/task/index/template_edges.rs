//! The dependencies of templates. Their tasks get their ids at run time, so only a slip shows.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{Playbook, Task};
use crate::formats::task::model::paths::{self, PathPattern};
use crate::near::{self, Guesses};
use crate::syntax::Text;
use crate::text::{holds, runs};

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
        let ids = ids.unique_by(|(shape, _)| shape.clone()).collect_vec();
        let shapes: FxHashSet<&str> = ids.iter().map(|(shape, _)| shape.as_str()).collect();
        let guesses = Guesses::default();
        let mut misspelled = Vec::new();
        for (template, name) in edges {
            let written = shape(name);
            if shapes.contains(&*written) {
                continue;
            }
            let meant = guesses.attempt(|| {
                let near = ids.iter().filter(|(shape, _)| is_slip(&written, shape));
                let (_, meant) = near.exactly_one().ok()?;
                (!self.may_spawn(name, template)).then_some(*meant)
            });
            misspelled.extend(meant.map(|meant| MisspelledEdge { template, name, meant }));
        }
        misspelled
    }

    /// Whether a computed id could be `name`, or a spawner has it in a form that we do not read.
    fn may_spawn(&self, name: &str, waiter: &Task<'p>) -> bool {
        let path = PathPattern::parse(name);
        let is_narrow = |id: &&str| shape(id).contains(char::is_alphabetic);
        let mut computed =
            self.spawned_ids().filter(|id| paths::has_variable(id)).filter(is_narrow);
        let mut spawners = self.tasks.iter().filter(|it| it.is_spawner() && it.id != waiter.id);
        let has_name =
            |text: &str| holds(text, name) && paths::occurrences(text, name).next().is_some();
        (!path.has_variable && computed.any(|id| PathPattern::parse(id).overlaps(&path)))
            || spawners.any(|it| has_name(it.own.file.text()))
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

/// `step-1` and `step-2`, or `part-a` and `part-b`, differ on purpose.
fn is_slip(written: &str, id: &str) -> bool {
    let unlettered = |it: &str| it.replace(|c: char| c.is_alphabetic() || "-_".contains(c), "");
    let mut words = runs(written, char::is_alphabetic).zip(runs(id, char::is_alphabetic));
    near::is_near_miss(written, id)
        && unlettered(written) == unlettered(id)
        && words.find(|(a, b)| a != b).is_none_or(|(a, b)| a.len().max(b.len()) > 2)
}
