//! Inputs that will not be there when their task starts.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::disk::FilesOnDisk;
use super::{Playbook, Playbooks, Port};
use crate::files::path;
use crate::formats::task::model::paths::NamedPaths;
use crate::near::{self, Guesses};

/// What the runtime writes by itself.
const RUNTIME_FOLDERS: [&str; 2] = [".converge/journal", ".converge/inventory"];

pub(crate) struct Unproduced<'p> {
    pub input: Port<'p>,
    /// The output that was probably meant.
    pub meant: Option<Port<'p>>,
}

pub(crate) struct LateInput<'p> {
    pub input: Port<'p>,
    /// A producer that is not upstream: if there is one, one that could be.
    pub output: Port<'p>,
    /// Whether depending on it closes no cycle, even with all the others that say so.
    pub can_wait: bool,
}

impl<'p> Playbooks<'p> {
    pub(crate) fn unproduced_inputs(&self) -> &[Unproduced<'p>] {
        self.unproduced.get_or_init(|| {
            let guesses = Guesses::default();
            let playbooks = self.playbooks.iter().filter(|it| it.is_complete());
            let inputs = playbooks.flat_map(|it| self.unproduced_in(it));
            inputs
                .map(|input| Unproduced { input, meant: guesses.attempt(|| self.meant_by(input)) })
                .collect()
        })
    }

    fn unproduced_in(&self, playbook: &Playbook<'p>) -> Vec<Port<'p>> {
        let (flow, disk) =
            (self.flow(playbook), FilesOnDisk::new(self.project.tree(), &playbook.home.root));
        let is_unproduced = |input: &Port<'p>| {
            let path = input.path();
            !path.has_variable
                && !path.is_outside
                && !RUNTIME_FOLDERS.iter().any(|it| path::is_within(path.text(), it))
                && flow.sources(*input).all(|it| it.task == input.task)
                && !disk.has(path)
                && !disk.ignores(path)
        };
        let inputs =
            playbook.tasks.iter().flat_map(|it| it.inputs()).filter(is_unproduced).collect_vec();
        // What a spawner's children produce is often written only in its prompt.
        let named = NamedPaths::new(inputs.iter().map(Port::path));
        let mut is_named = self.written_outside(playbook, inputs.iter().map(Port::path));
        let spawners = self.beside(playbook).flat_map(|it| &it.tasks).filter(|it| it.is_spawner());
        let mut seen: FxHashMap<&str, u8> = FxHashMap::default();
        for spawner in spawners.take_while(|_| !inputs.is_empty()) {
            for mention in spawner.body_mentions() {
                // Of two spawners with the same word, one is not the input's own task.
                let times = seen.entry(&mention.word).or_default();
                if *times < 2 {
                    *times += 1;
                    named
                        .named_by(mention)
                        .for_each(|at| is_named[at] |= inputs[at].task != spawner.id);
                }
            }
        }
        inputs
            .iter()
            .zip(is_named)
            .filter(|(_, is_named)| !is_named)
            .map(|(input, _)| *input)
            .collect()
    }

    fn meant_by(&self, input: Port<'p>) -> Option<Port<'p>> {
        let (playbook, written) = (self.playbook_of(input.task), input.path().text());
        let could_be_read = |it: &&Port<'p>| {
            it.task != input.task
                && !it.path().has_variable
                && !playbook.is_upstream(input.task, it.task)
        };
        let outputs = || self.flow(playbook).products().iter().filter(could_be_read);
        let texts = || outputs().map(|it| it.path().text());
        let has_same_name =
            |it: &&str| input.path().is_literal_file() && path::name(it) == path::name(written);
        let meant = near::near_miss(written, texts())
            .or_else(|| near::only(texts().filter(has_same_name)))?;
        outputs().find(|it| it.path().text() == meant).copied()
    }

    pub(crate) fn late_inputs(&self, playbook: &Playbook<'p>) -> Vec<LateInput<'p>> {
        let disk = FilesOnDisk::new(self.project.tree(), &playbook.home.root);
        let inputs = playbook.tasks.iter().filter(|it| it.is_ordered()).flat_map(|it| it.inputs());
        let late = inputs.filter(|it| !it.path().has_variable).filter_map(|input| {
            let output = self.late_producer(playbook, input)?;
            let is_in_doubt = input.path().is_outside || playbook.may_wait_for_more(input.task);
            (!is_in_doubt && !disk.has(input.path())).then_some((input, output))
        });
        let late = late.collect_vec();
        let edges = late.iter().map(|(input, output)| (input.task, output.task)).collect_vec();
        let can_wait = playbook.admissible(&edges);
        late.into_iter()
            .zip(can_wait)
            .map(|((input, output), can_wait)| LateInput { input, output, can_wait })
            .collect()
    }

    fn late_producer(&self, playbook: &Playbook<'p>, input: Port<'p>) -> Option<Port<'p>> {
        let mut best: Option<(bool, Port<'p>)> = None;
        let flow = self.flow(playbook);
        for output in flow.sources(input) {
            let is_certain = flow.is_exact() && input.path().is_exact && output.path().is_exact;
            if !is_certain
                || !playbook.holds(output.task)
                || !playbook[output.task].is_ordered()
                || playbook.is_upstream(output.task, input.task)
            {
                return None;
            }
            let is_later = playbook.is_upstream(input.task, output.task);
            if output.task != input.task
                && !playbook.is_ancestor(output.task, input.task)
                && best.is_none_or(|(was_later, it)| (is_later, output.task) < (was_later, it.task))
            {
                best = Some((is_later, output));
            }
        }
        best.map(|(_, output)| output)
    }
}
