//! One playbook and its tree of tasks.

use std::cell::OnceCell;
use std::ops::Index;

use rustc_hash::FxHashMap;

use super::dependencies::Names;
use super::order::Order;
use super::skills::Skills;
use super::vars::Vars;
use super::{Dependency, Dialect, Evidence, Task, TaskId};
use crate::engine::{Document, Spec};
use crate::formats::task::model::{ConvergeFile, Home, Manifest, TaskKind};
use crate::prose::code;

pub struct Playbook<'p> {
    pub(super) id: usize,
    /// The manifest's `name`, or else the folder's.
    pub name: &'p str,
    /// Its folder and project root.
    pub home: Home,
    pub dialect: Dialect,
    pub evidence: Evidence<'p>,
    pub(crate) manifest: Option<(&'p Document, &'p Manifest)>,
    /// Tasks and templates in path order, then the tasks that only the manifest has.
    pub tasks: Vec<Task<'p>>,
    /// The static tasks with no parent, in folder order.
    pub(crate) top_level: Vec<TaskId>,
    /// Every item of `depends_on` and `dependencies`, in the order of their tasks.
    pub dependencies: Vec<Dependency<'p>>,
    pub(crate) files: Vec<Spec<'p, ConvergeFile>>,
    pub(super) by_folder: FxHashMap<&'p str, TaskId>,
    pub(super) names: Names<'p>,
    pub(super) order: Order,
    /// The tasks whose frontmatter is missing or broken.
    pub(super) unread: Vec<TaskId>,
    pub(super) root: Option<TaskId>,
    pub(super) skills: OnceCell<Skills>,
    pub(super) passing: Vars<'p>,
    pub(super) scripts: OnceCell<FxHashMap<&'p str, Vec<&'p str>>>,
}

impl<'p> Playbook<'p> {
    pub fn folder(&self) -> &str {
        &self.home.folder
    }

    pub fn statics(&self) -> impl Iterator<Item = &Task<'p>> {
        self.tasks.iter().filter(|it| it.is_static())
    }

    pub fn templates(&self) -> impl Iterator<Item = &Task<'p>> {
        self.tasks.iter().filter(|it| it.kind == TaskKind::Template)
    }

    /// Nearest first.
    pub fn ancestors(&self, task: TaskId) -> impl Iterator<Item = TaskId> {
        std::iter::successors(self[task].parent, |it| self[*it].parent)
    }

    pub(crate) fn is_ancestor(&self, ancestor: TaskId, of: TaskId) -> bool {
        self.ancestors(of).any(|it| it == ancestor)
    }

    /// Whether one of the two holds the other.
    pub(crate) fn are_kin(&self, a: TaskId, b: TaskId) -> bool {
        self.is_ancestor(a, b) || self.is_ancestor(b, a)
    }

    /// The top-level tasks, then the children of each container.
    pub(crate) fn sibling_groups(&self) -> impl Iterator<Item = &[TaskId]> {
        std::iter::once(&*self.top_level).chain(self.statics().map(|it| &*it.children))
    }

    pub(crate) fn holds(&self, task: TaskId) -> bool {
        task.playbook == self.id
    }

    pub(crate) fn task_in(&self, folder: &str) -> Option<&Task<'p>> {
        self.by_folder.get(folder).map(|id| &self[*id])
    }

    /// False if it has a manifest that does not parse, which leaves even its dialect in doubt.
    pub(crate) fn has_sound_manifest(&self) -> bool {
        self.manifest.is_none_or(|(_, it)| it.is_read)
    }

    /// Whether all that its files declare is known.
    pub(crate) fn is_complete(&self) -> bool {
        self.unread.is_empty() && self.has_sound_manifest()
    }

    /// The playbook vars.
    pub(crate) fn vars(&self) -> impl Iterator<Item = &'p str> + use<'p> {
        self.manifest.into_iter().flat_map(|(_, it)| &it.vars).map(|it| &**it)
    }

    /// "this playbook is read as `chained`, because …", for help texts.
    pub(crate) fn dialect_remark(&self) -> String {
        let evidence = self.evidence.describe(|it| code(it));
        format!("this playbook is read as `{}`, because {evidence}", self.dialect.name())
    }
}

impl<'p> Index<TaskId> for Playbook<'p> {
    type Output = Task<'p>;

    fn index(&self, id: TaskId) -> &Task<'p> {
        debug_assert!(self.holds(id));
        &self.tasks[id.task]
    }
}
