//! Inputs that will not be there when their task starts.

use std::cell::LazyCell;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::disk::FilesOnDisk;
use super::{Flow, Playbook, Playbooks, Port, TaskId};
use crate::engine::Names;
use crate::files::path;
use crate::formats::task::model::paths::NamedPaths;

/// What the runtime writes by itself.
const RUNTIME_FOLDERS: [&str; 2] = [".converge/journal", ".converge/inventory"];
/// Among more outputs with one file name, none stands out as the one that was meant.
const MOST_NAMESAKES: usize = 100;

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

/// The outputs that overlap one path. Many tasks may read what many write.
struct Producers<'p> {
    /// In the order of their tasks.
    outputs: Vec<Port<'p>>,
    /// Their tasks' places in the run order, sorted.
    ranks: Vec<usize>,
}

impl<'p> Producers<'p> {
    /// `None` unless they are all known, and all have a place in the order of `playbook`.
    fn of(flow: &Flow<'p>, playbook: &Playbook<'p>, input: Port<'p>) -> Option<Self> {
        let is_ordered = |it: &Port<'p>| {
            it.path().is_exact && playbook.holds(it.task) && playbook[it.task].is_ordered()
        };
        let outputs = flow.sources(input).map(|it| Some(it).filter(is_ordered));
        let mut outputs: Vec<Port<'p>> = outputs.collect::<Option<_>>()?;
        outputs.sort_by_key(|it| it.task);
        let ranks = outputs.iter().map(|it| playbook.rank(it.task)).sorted().collect();
        (flow.is_exact() && input.path().is_exact).then_some(Self { outputs, ranks })
    }

    /// If none ends before `reader` starts, the first that could, or else the first.
    fn late_for(&self, playbook: &Playbook<'p>, reader: TaskId) -> Option<Port<'p>> {
        if playbook.is_any_upstream(&self.ranks, reader) {
            return None;
        }
        let is_other = |it: &&Port<'p>| it.task != reader && !playbook.is_ancestor(it.task, reader);
        let others = || self.outputs.iter().filter(is_other).copied();
        others().find(|it| !playbook.is_upstream(reader, it.task)).or_else(|| others().next())
    }
}

/// The outputs of one project root that an input could have meant.
struct Outputs<'p> {
    by_path: Names<'p, Port<'p>>,
    /// The distinct paths that end in each name.
    by_name: FxHashMap<&'p str, Vec<&'p str>>,
}

impl<'p> Outputs<'p> {
    fn of(flow: &Flow<'p>) -> Self {
        let (mut by_path, mut by_name) = (Names::default(), FxHashMap::<_, Vec<_>>::default());
        for output in flow.products().iter().filter(|it| !it.path().has_variable) {
            let text = output.path().text();
            if !by_path.contains(text) {
                by_name.entry(path::name(text)).or_default().push(text);
            }
            by_path.add(text, *output);
        }
        Self { by_path, by_name }
    }

    fn meant_by(&self, playbook: &Playbook<'p>, input: Port<'p>) -> Option<Port<'p>> {
        let written = input.path().text();
        let could_be_read =
            |it: &Port<'p>| it.task != input.task && !playbook.is_upstream(input.task, it.task);
        let output = |text: &str| self.by_path.get(text).iter().copied().find(could_be_read);
        let only = |texts: &[&str]| texts.iter().filter_map(|it| output(it)).exactly_one().ok();
        let namesakes = self.by_name.get(path::name(written));
        let namesakes =
            namesakes.filter(|it| input.path().is_literal_file() && it.len() <= MOST_NAMESAKES);
        only(&self.by_path.near_misses(written)).or_else(|| only(namesakes?))
    }
}

impl<'p> Playbooks<'p> {
    /// In the order of their keys.
    pub(crate) fn unproduced_inputs(&self) -> &[Unproduced<'p>] {
        self.unproduced.get_or_init(|| {
            let inputs = self.flows.iter().flat_map(|(root, flow)| self.unproduced_in(root, flow));
            let playbook = |it: &Port<'p>| self.playbook_of(it.task);
            let inputs = self.not_written_outside(inputs.collect(), |it| (playbook(it), it.path()));
            let mut unproduced = Vec::new();
            for inputs in inputs.chunk_by(|a, b| playbook(a).home.root == playbook(b).home.root) {
                let flow = self.flow(playbook(&inputs[0]));
                let outputs = LazyCell::new(|| Outputs::of(flow));
                for input in self.not_named_by_spawners(flow, inputs) {
                    let meant = outputs.meant_by(self.playbook_of(input.task), input);
                    unproduced.push(Unproduced { input, meant });
                }
            }
            unproduced.sort_by_key(|it| it.input.key());
            unproduced
        })
    }

    fn unproduced_in(&self, root: &str, flow: &Flow<'p>) -> Vec<Port<'p>> {
        let disk = FilesOnDisk::new(self.project.tree(), root);
        let is_unproduced = |input: &Port<'p>| {
            let path = input.path();
            !path.has_variable
                && !path.is_outside
                && !RUNTIME_FOLDERS.iter().any(|it| path::is_within(path.text(), it))
                && flow.sources(*input).all(|it| it.task == input.task)
                && !disk.has(path)
                && !disk.ignores(path)
        };
        let tasks = self.sharing(flow).filter(|it| it.is_complete()).flat_map(|it| &it.tasks);
        tasks.flat_map(|it| it.inputs()).filter(is_unproduced).collect()
    }

    /// What a spawner's children produce is often written only in its prompt.
    fn not_named_by_spawners(&self, flow: &Flow<'p>, inputs: &[Port<'p>]) -> Vec<Port<'p>> {
        let named = LazyCell::new(|| NamedPaths::new(inputs.iter().map(Port::path)));
        let mut is_named = vec![false; inputs.len()];
        let spawners = self.sharing(flow).flat_map(|it| &it.tasks).filter(|it| it.is_spawner());
        let mut seen: FxHashMap<&str, u8> = FxHashMap::default();
        for spawner in spawners {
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

    pub(crate) fn late_inputs(&self, playbook: &Playbook<'p>) -> Vec<LateInput<'p>> {
        let disk = FilesOnDisk::new(self.project.tree(), &playbook.home.root);
        let inputs = playbook.tasks.iter().filter(|it| it.is_ordered()).flat_map(|it| it.inputs());
        let (flow, mut producers) = (self.flow(playbook), FxHashMap::default());
        let late = inputs.filter(|it| !it.path().has_variable).filter_map(|input| {
            if playbook.is_upstream(flow.sources(input).next()?.task, input.task) {
                return None;
            }
            let producers = producers.entry(input.path().text());
            let producers = producers.or_insert_with(|| Producers::of(flow, playbook, input));
            let output = producers.as_ref()?.late_for(playbook, input.task)?;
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
}
