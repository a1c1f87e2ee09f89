//! The playbooks of a project: their tasks, the order they run in, and the files they hand on.
//!
//! To read it: [`Playbooks::playbooks`] holds each [`Playbook`] with its name, folder, dialect and
//! [`Task`]s. [`Playbook::edges`] gives the run order and its cycles. [`Playbooks::producers`]
//! connects a task's [`Task::inputs`] to the [`Task::outputs`] of others.

mod assemble;
mod automation;
mod closure;
mod dependencies;
mod dialect;
mod disk;
mod flow;
mod graph;
mod inputs;
mod knots;
mod misspelled_checks;
mod misspelled_paths;
mod naming;
mod order;
mod orphans;
mod playbook;
mod resources;
mod skills;
mod task;
mod template_edges;
mod templates;
#[cfg(test)]
mod tests;
mod vars;

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::ops::Index;

use itertools::Itertools;
use rustc_hash::FxHashMap;

pub(crate) use dependencies::Dependency;
pub use dialect::{Dialect, Evidence};
pub(crate) use flow::Flow;
pub(crate) use knots::Knot;
pub use order::{Edge, EdgeKind};
pub use playbook::Playbook;
pub use task::{Part, Port, Task, TaskId};
pub(crate) use task::{is_numbered, unprefixed};
pub(crate) use templates::ResolvedSpawn;
pub(crate) use vars::{BUILT_IN_VARS, Inherited};

use crate::engine::{Coverage, Project, Spec};
use crate::files::{FilePath, path};
use crate::formats::task::model::{Content, ConvergeFile, Home, TASK_FILE, TaskKind};

pub struct Playbooks<'p> {
    pub project: &'p Project<'p>,
    /// In path order.
    pub playbooks: Vec<Playbook<'p>>,
    /// The tasks outside any playbook. They know nothing of each other.
    pub(crate) lone: Playbook<'p>,
    /// By project root: playbooks with one root share their files.
    flows: BTreeMap<FilePath, Flow<'p>>,
    skipped: Vec<Spec<'p, ConvergeFile>>,
    /// By their folders.
    shelves: RefCell<FxHashMap<String, skills::Shelf>>,
    /// The tasks of all playbooks.
    by_folder: OnceCell<FxHashMap<&'p str, TaskId>>,
    unproduced: OnceCell<Vec<inputs::Unproduced<'p>>>,
    misspelled_paths: OnceCell<BTreeMap<task::PortKey<'p>, misspelled_paths::MisspelledPath<'p>>>,
}

impl<'p> Playbooks<'p> {
    pub fn new(project: &'p Project<'p>) -> Self {
        let mut homes: BTreeMap<&Home, Vec<Spec<'p, ConvergeFile>>> = BTreeMap::new();
        let (mut lone, mut skipped) = (Vec::new(), Vec::new());
        for spec in project.all::<ConvergeFile>() {
            match (&spec.model.content, &spec.model.home) {
                (Content::Skipped, _) => skipped.push(spec),
                (_, Some(home)) => homes.entry(home).or_default().push(spec),
                (_, None) => lone.push(spec),
            }
        }
        // A link to a playbook is no second playbook.
        let real = |home: &'p Home| project.tree().real(&home.folder);
        let homes = homes.into_iter().sorted_by_key(|(home, _)| real(home) != &*home.folder);
        let homes = homes.unique_by(|(home, _)| real(home)).sorted_by_key(|(home, _)| *home);
        let pinned = project.settings().task.dialect;
        let playbooks =
            homes.enumerate().map(|(id, (home, files))| Playbook::new(id, home, files, pinned));
        let playbooks = playbooks.collect_vec();
        let by_root = playbooks.iter().into_group_map_by(|it| it.home.root.clone());
        let flows =
            by_root.into_iter().map(|(root, playbooks)| (root, Flow::new(&playbooks))).collect();
        let lone = Playbook::of_lone_tasks(playbooks.len(), lone);
        Self {
            project,
            playbooks,
            lone,
            flows,
            skipped,
            shelves: RefCell::default(),
            by_folder: OnceCell::new(),
            unproduced: OnceCell::new(),
            misspelled_paths: OnceCell::new(),
        }
    }

    /// The outputs of other tasks and templates that overlap `input`, in any playbook of its project.
    pub fn producers(&self, input: Port<'p>) -> Vec<Port<'p>> {
        let flow = self.playbooks.get(input.task.playbook).map(|it| self.flow(it));
        let found = flow.into_iter().flat_map(|it| it.producers(input.path()));
        let others = found.filter(|it| it.task != input.task).sorted_by_key(Port::key);
        others.dedup_by(|a, b| a.key() == b.key()).collect()
    }

    pub(crate) fn flow(&self, playbook: &Playbook<'_>) -> &Flow<'p> {
        &self.flows[&playbook.home.root]
    }

    /// The playbooks that share a project root with `playbook`, itself included.
    pub(crate) fn beside<'s>(
        &'s self,
        playbook: &Playbook<'_>,
    ) -> impl Iterator<Item = &'s Playbook<'p>> + use<'s, 'p> {
        self.sharing(self.flow(playbook))
    }

    fn sharing<'s>(&'s self, flow: &'s Flow<'p>) -> impl Iterator<Item = &'s Playbook<'p>> + Clone {
        flow.playbooks.iter().map(|id| &self.playbooks[*id])
    }

    /// The playbooks, then the holder of the lone tasks.
    pub(crate) fn with_lone(&self) -> impl Iterator<Item = &Playbook<'p>> {
        self.playbooks.iter().chain([&self.lone])
    }

    /// Every task and template, lone ones included.
    pub fn tasks(&self) -> impl Iterator<Item = &Task<'p>> {
        self.with_lone().flat_map(|it| &it.tasks)
    }

    pub(crate) fn playbook_of(&self, task: TaskId) -> &Playbook<'p> {
        self.playbooks.get(task.playbook).unwrap_or(&self.lone)
    }

    pub(crate) fn cover(&self, coverage: &mut Coverage) {
        for playbook in self.with_lone() {
            for spec in &playbook.files {
                let kind = match &spec.content {
                    Content::Task(task) if task.kind == TaskKind::Template => "template",
                    Content::Manifest(_) => "playbook",
                    Content::Params(_) => "parameter file",
                    Content::Goal(_) => "goal",
                    _ => "task",
                };
                coverage.claim(spec.file, kind);
            }
        }
        for playbook in self.playbooks.iter().filter(|it| !it.is_complete()) {
            coverage.unsure.extend(playbook.files.iter().map(|it| it.file.path.clone()));
        }
        let tangled = self.playbooks.iter().filter(|it| it.is_too_tangled());
        coverage.note(
            tangled
                .flat_map(|it| &it.files)
                .filter(|it| it.task().is_some())
                .map(|it| &it.file.path),
            "task",
            "in a playbook with too many crossing dependencies to follow, so the run order was \
             checked only for cycles; split it into playbooks of under 5,000 tasks",
        );
        coverage.note(
            self.lone.files.iter().map(|it| &it.file.path),
            "task",
            "in no playbook, so dependencies and hand-offs were not checked; \
             add a `playbook.yml` in a folder above",
        );
        let (tasks, misnamed): (Vec<&Spec<'_, _>>, Vec<_>) =
            self.skipped.iter().partition(|it| path::name(&it.file.path) == TASK_FILE);
        coverage.note(
            misnamed.iter().map(|it| &it.file.path),
            "playbook file",
            "skipped, as Converge reads only the exact names `playbook.yml` and `PARAMS.yml`",
        );
        let (inside, outside): (Vec<&Spec<'_, _>>, Vec<_>) =
            tasks.into_iter().partition(|it| it.home.is_some());
        coverage.note(
            inside.iter().map(|it| &it.file.path),
            "TASK.md file",
            "skipped, as Converge looks only in a playbook's `tasks/` and `templates/`",
        );
        coverage.note(
            outside.iter().map(|it| &it.file.path),
            "TASK.md file",
            "skipped, being in no playbook and declaring no `inputs`, `outputs`, `checks` or \
             `depends_on`; for Converge tasks, add a `playbook.yml` in a folder above",
        );
    }
}

impl<'p> Index<TaskId> for Playbooks<'p> {
    type Output = Task<'p>;

    fn index(&self, task: TaskId) -> &Task<'p> {
        &self.playbook_of(task)[task]
    }
}
