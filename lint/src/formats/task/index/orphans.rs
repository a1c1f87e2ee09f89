//! Outputs that are handed on to nobody.

use std::cell::{OnceCell, RefCell};

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Flow, Playbook, Playbooks, Port, Task, TaskId, naming};
use crate::files::path;
use crate::formats::task::model::paths::{Change, PathPattern};

const PRODUCT_FOLDERS: [&str; 15] = [
    "doc", "docs", "src", "lib", "app", "apps", "packages", "public", "assets", "dist", "test",
    "tests", "config", ".github", ".claude",
];
const PRODUCT_NAMES: [&str; 14] = [
    ".",
    "README",
    "LICENSE",
    "CHANGELOG",
    "CONTRIBUTING",
    "SECURITY",
    "AGENTS",
    "CLAUDE",
    "package",
    "tsconfig",
    "pubspec",
    "requirements.txt",
    "compose",
    "docker-compose",
];
const HAND_OFF_EXTENSIONS: [&str; 9] =
    ["md", "json", "jsonl", "yaml", "yml", "csv", "tsv", "txt", "parquet"];

pub struct Orphan<'p> {
    pub output: Port<'p>,
    /// A task that reads what this output's siblings hand it, and not this.
    pub gatherer: Option<TaskId>,
    /// The task that is best placed to read it.
    pub next_reader: Option<TaskId>,
    /// It was surely meant to be read, and is not just a part of the product.
    pub is_hand_off: bool,
}

impl<'p> Playbooks<'p> {
    /// In path order within a playbook. It has none while one of its files does not parse, since
    /// that may read them.
    pub(crate) fn orphans(&self) -> Vec<Orphan<'p>> {
        let gatherers = self.playbooks.iter().map(|it| Gatherers::new(it, self.flow(it)));
        let gatherers = gatherers.collect_vec();
        let complete = gatherers.iter().filter(|it| it.playbook.is_complete());
        let unnamed =
            naming::unnamed(self, &gatherers, complete.flat_map(|it| it.unread()).collect());
        unnamed.into_iter().map(|it| gatherers[it.task.playbook].orphan(it)).collect()
    }
}

impl<'p> Gatherers<'_, 'p> {
    /// The outputs of the playbook that no task lists.
    fn unread(&self) -> Vec<Port<'p>> {
        let Self { playbook, flow, .. } = self;
        let tasks =
            playbook.tasks.iter().filter(|it| it.is_ordered() && !it.own.contract.has_handoff);
        let is_shared_with_another_playbook = |path| {
            flow.playbooks.len() > 1 && flow.producers(path).any(|it| !playbook.holds(it.task))
        };
        let unread = tasks.flat_map(Task::outputs).filter(|output| {
            let path = output.path();
            path.change == Change::New
                && !path.globs().is_empty()
                && flow.readers(path).next().is_none()
                && !lineage(playbook, output.task).any(|it| flow.writes(&playbook[it], path))
                && !self.is_final(*output)
                && !is_shared_with_another_playbook(path)
        });
        unread.unique_by(|it| (it.task, it.path().text())).collect()
    }

    fn orphan(&self, output: Port<'p>) -> Orphan<'p> {
        let (playbook, path, gatherer) = (self.playbook, output.path(), self.first(output));
        let is_later =
            |it: &TaskId| Some(*it) == playbook.root || playbook.is_upstream(output.task, *it);
        let next_reader = (gatherer.filter(is_later).or(playbook[output.task].parent))
            .or_else(|| playbook.first_downstream(output.task))
            .or(playbook.root);
        let is_hand_off_file =
            HAND_OFF_EXTENSIONS.contains(&path::extension(path.text())) && !is_product(path);
        let is_hand_off = !path.has_variable && (gatherer.is_some() || is_hand_off_file);
        Orphan { output, gatherer, next_reader, is_hand_off }
    }
}

/// The ancestors of `task`, with the root task as the last.
fn lineage(playbook: &Playbook<'_>, task: TaskId) -> impl Iterator<Item = TaskId> {
    playbook.ancestors(task).chain(playbook.root)
}

/// Whether `path` is a part of what the project ships, which no task need read.
fn is_product(path: &PathPattern) -> bool {
    let text = path.text().trim_end_matches('/');
    text.split('/').next().is_some_and(|top| PRODUCT_FOLDERS.contains(&top))
        || PRODUCT_NAMES.iter().any(|it| path::name(text).starts_with(it))
        || ["config", "lock"].iter().any(|it| path::stem(text).ends_with(it))
}

/// Which tasks collect the results of others through their `inputs`.
pub(super) struct Gatherers<'s, 'p> {
    playbook: &'s Playbook<'p>,
    flow: &'s Flow<'p>,
    parents: RefCell<FxHashMap<TaskId, bool>>,
    /// The tasks that some edge leads to.
    awaited: OnceCell<FxHashSet<TaskId>>,
    dependents: OnceCell<Dependents<'s>>,
}

/// The tasks that read an output of a task that they have a declared edge to.
#[derive(Default)]
struct Dependents<'s> {
    /// Up to two such sources of each: one is enough unless it is the task asked about.
    sources: FxHashMap<TaskId, Vec<TaskId>>,
    /// Those with an edge to each task, and to each tag, sorted.
    of_task: FxHashMap<TaskId, Vec<TaskId>>,
    of_tag: FxHashMap<&'s str, Vec<TaskId>>,
}

impl<'s, 'p> Gatherers<'s, 'p> {
    fn new(playbook: &'s Playbook<'p>, flow: &'s Flow<'p>) -> Self {
        Self {
            playbook,
            flow,
            parents: RefCell::default(),
            awaited: OnceCell::new(),
            dependents: OnceCell::new(),
        }
    }

    fn is_final(&self, output: Port<'p>) -> bool {
        let declares_paths = |it: TaskId| {
            let task = &self.playbook[it];
            task.inputs().chain(task.outputs()).next().is_some()
        };
        self.playbook.first_downstream(output.task).is_none()
            && !lineage(self.playbook, output.task).any(declares_paths)
            && self.first(output).is_none()
    }

    fn first(&self, output: Port<'p>) -> Option<TaskId> {
        let parent = lineage(self.playbook, output.task).next();
        let dependents = self
            .dependents_of(output.task)
            .take_while(|_| !is_product(output.path()))
            .flatten()
            .copied();
        parent.into_iter().chain(dependents).find(|it| self.gathers(*it, output))
    }

    pub fn gathers(&self, task: TaskId, output: Port<'p>) -> bool {
        if lineage(self.playbook, output.task).next() == Some(task) {
            return self.reads_a_child(task);
        }
        task != output.task
            && self.dependents_of(output.task).any(|it| it.binary_search(&task).is_ok())
            && self.dependents().sources[&task].iter().any(|it| *it != output.task)
            && !is_product(output.path())
            && !self.playbook.is_ancestor(task, output.task)
    }

    fn reads_a_child(&self, parent: TaskId) -> bool {
        let is_child = |it: TaskId| {
            self.playbook[it].is_static() && lineage(self.playbook, it).next() == Some(parent)
        };
        *self
            .parents
            .borrow_mut()
            .entry(parent)
            .or_insert_with(|| self.sources(parent).any(is_child))
    }

    /// The tasks of the playbook whose outputs overlap the inputs of `task`.
    fn sources(&self, task: TaskId) -> impl Iterator<Item = TaskId> {
        self.playbook[task]
            .inputs()
            .flat_map(|input| self.flow.own_sources(input))
            .map(|it| it.task)
    }

    /// Sorted lists of the tasks that have an edge to `task` and read from one of their edges.
    fn dependents_of(&self, task: TaskId) -> impl Iterator<Item = &[TaskId]> {
        let awaited = self.awaited.get_or_init(|| {
            let lists = self.playbook.dependencies.iter().map(|it| &it.targets);
            lists.unique_by(|it| it.as_ptr()).flat_map(|it| it.iter().copied()).collect()
        });
        // A last task is often the only one asked about, and needs no search.
        let dependents = awaited.contains(&task).then(|| self.dependents());
        dependents.into_iter().flat_map(move |dependents| {
            let tags = self.playbook[task].own.contract.tags.iter();
            let by_tag = tags.filter_map(|tag| dependents.of_tag.get(&**tag));
            dependents.of_task.get(&task).into_iter().chain(by_tag).map(Vec::as_slice)
        })
    }

    fn dependents(&self) -> &Dependents<'s> {
        self.dependents.get_or_init(|| {
            let mut dependents = Dependents::default();
            for task in self.playbook.tasks.iter().filter(|it| it.is_ordered()).map(|it| it.id) {
                let edges = self.playbook.dependencies_of(task);
                if edges.iter().flat_map(|it| it.targets()).nth(1).is_none() {
                    continue;
                }
                let (tags, named): (Vec<_>, Vec<_>) =
                    edges.iter().partition(|it| it.tag().is_some());
                let named: FxHashSet<TaskId> = named.iter().flat_map(|it| it.targets()).collect();
                let is_target = |it: &TaskId| {
                    *it != task
                        && (named.contains(it)
                            || tags.iter().any(|tag| tag.targets.binary_search(it).is_ok()))
                };
                let sources = self.sources(task).filter(is_target).unique().take(2).collect_vec();
                if !sources.is_empty() {
                    dependents.sources.insert(task, sources);
                    named
                        .iter()
                        .for_each(|it| dependents.of_task.entry(*it).or_default().push(task));
                    tags.iter()
                        .filter_map(|it| it.tag())
                        .for_each(|it| dependents.of_tag.entry(it).or_default().push(task));
                }
            }
            dependents
        })
    }
}
