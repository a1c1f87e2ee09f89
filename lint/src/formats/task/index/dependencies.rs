//! Resolving the names in `depends_on` and `dependencies`.

use std::cell::OnceCell;
use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Dialect, Part, Playbook, Task, TaskId, unprefixed};
use crate::engine::{self, Document};
use crate::files::{Place, path};
use crate::formats::task::model::{TASK_FILE, TaskKind, paths};
use crate::near;
use crate::span::Span;
use crate::syntax::Text;
use crate::syntax::edit::Edit;

/// One declared edge, or for a tag, several.
pub struct Dependency<'p> {
    pub task: TaskId,
    pub file: &'p Document,
    pub name: &'p Text,
    /// Sorted. For a tag, `task` itself may be among them, and does not count.
    pub(super) targets: Rc<[TaskId]>,
    /// Whether the dialect takes it into account.
    pub is_read: bool,
    pub is_in_cycle: bool,
    pub(crate) is_unknown: bool,
    /// The task that an unknown name probably stands for, if depending on it closes no cycle.
    pub(crate) guess: Option<TaskId>,
}

impl Dependency<'_> {
    pub fn targets(&self) -> impl Iterator<Item = TaskId> {
        let is_tag = self.tag().is_some();
        self.targets.iter().copied().filter(move |it| !is_tag || *it != self.task)
    }

    pub fn tag(&self) -> Option<&str> {
        self.name.strip_prefix("tag:")
    }

    pub fn place(&self) -> Place {
        self.file.at(self.name.span())
    }
}

type Children<'p> = FxHashMap<(Option<TaskId>, &'p str), TaskId>;

/// The static tasks by the names that edges use.
#[derive(Default)]
pub(super) struct Names<'p> {
    anywhere: FxHashMap<&'p str, TaskId>,
    children: Children<'p>,
    unprefixed_children: OnceCell<Children<'p>>,
    by_frontmatter_id: OnceCell<FxHashMap<&'p str, Vec<TaskId>>>,
    spellings: OnceCell<Spellings<'p>>,
    tags: FxHashMap<&'p str, Rc<[TaskId]>>,
}

/// Tasks by the names of their folders, for finding the one that a wrong name means.
pub(super) struct Spellings<'p> {
    whole: engine::Names<'p, TaskId>,
    unprefixed: FxHashMap<&'p str, Vec<TaskId>>,
}

impl<'p> Spellings<'p> {
    pub fn of<'s>(tasks: impl Iterator<Item = &'s Task<'p>>) -> Self
    where
        'p: 's,
    {
        let (mut whole, mut bare) = (engine::Names::default(), FxHashMap::<_, Vec<_>>::default());
        for task in tasks {
            whole.add(task.name, task.id);
            bare.entry(unprefixed(task.name)).or_default().push(task.id);
        }
        Self { whole, unprefixed: bare }
    }

    pub fn same_but_for_prefix(&self, name: &str) -> impl Iterator<Item = TaskId> {
        self.unprefixed.get(unprefixed(name)).into_iter().flatten().copied()
    }

    pub fn near_misses(&self, name: &str) -> impl Iterator<Item = TaskId> {
        self.whole.near_misses(name).into_iter().flat_map(|it| self.whole.get(it)).copied()
    }
}

impl<'p> Playbook<'p> {
    pub(super) fn resolve_dependencies(&mut self) {
        self.names = self.names();
        let spawned: FxHashSet<&str> = self.spawned_ids().collect();
        let template_tags = self.templates().flat_map(|it| &it.own.contract.tags).map(|it| &**it);
        let template_tags: FxHashSet<&str> = template_tags.collect();
        let mut dependencies = Vec::new();
        for task in self.tasks.iter().filter(|it| it.kind != TaskKind::Template) {
            let read_part = self.edges_part(task);
            for part in task.parts() {
                for declared in &part.contract.dependencies {
                    let name = &declared.name;
                    let is_read = match self.dialect {
                        Dialect::Chained => false,
                        Dialect::Listed => {
                            !declared.has_old_key && std::ptr::eq(part.contract, read_part.contract)
                        }
                        Dialect::Wbs | Dialect::Plain => true,
                    };
                    let targets = match name.strip_prefix("tag:") {
                        Some(tag) => self.names.tags.get(tag).cloned().unwrap_or_default(),
                        None => self.resolve(task, name).as_slice().into(),
                    };
                    let mut it = Dependency {
                        task: task.id,
                        file: part.file,
                        name,
                        targets,
                        is_read,
                        is_in_cycle: false,
                        is_unknown: false,
                        guess: None,
                    };
                    let may_appear = match it.tag() {
                        Some(tag) => template_tags.contains(tag) || !self.unread.is_empty(),
                        None => spawned.contains(&**name) || !self.has_sound_manifest(),
                    };
                    it.is_unknown =
                        it.targets().next().is_none() && !may_appear && !paths::has_variable(name);
                    if it.is_unknown && it.tag().is_none() {
                        it.guess = self.guess(task, name);
                    }
                    dependencies.push(it);
                }
            }
        }
        self.dependencies = dependencies;
    }

    fn names(&self) -> Names<'p> {
        let mut names = Names::default();
        for task in self.statics() {
            names.anywhere.entry(task.name).or_insert(task.id);
            names.children.entry((task.parent, task.name)).or_insert(task.id);
        }
        for task in self.statics() {
            let Some(entry) = task.listing.map(|(_, it)| it) else { continue };
            for alias in entry.contract.id.iter().chain([&entry.name]) {
                names.anywhere.entry(alias).or_insert(task.id);
            }
        }
        let tags = self
            .statics()
            .flat_map(|task| task.own.contract.tags.iter().map(|tag| (&**tag, task.id)));
        names.tags = tags
            .unique()
            .into_group_map()
            .into_iter()
            .map(|(tag, tasks)| (tag, tasks.into()))
            .collect();
        names
    }

    /// The task that `name` means in the dependencies of `task`.
    pub(crate) fn resolve(&self, task: &Task<'p>, name: &str) -> Option<TaskId> {
        let child_of = |parent| self.names.children.get(&(parent, name)).copied();
        child_of(task.parent)
            .or_else(|| child_of(Some(task.id)))
            .or_else(|| self.names.anywhere.get(name).copied())
            .or_else(|| {
                self.follow(name).last().filter(|(part, _)| part.end == name.len()).map(|it| it.1)
            })
    }

    /// The tasks along `a.b` or `a/b`, as far as it leads, each with its part of `name`.
    pub(crate) fn follow(&self, name: &str) -> Vec<(Span, TaskId)> {
        let Some(separator) = ['/', '.'].into_iter().find(|it| name.contains(*it)) else {
            return Vec::new();
        };
        let unprefixed = self.names.unprefixed_children.get_or_init(|| {
            self.statics().map(|it| ((it.parent, unprefixed(it.name)), it.id)).collect()
        });
        let steps = name.split(separator).filter(|it| *it != "tasks").scan(None, |parent, step| {
            let key = (*parent, step);
            *parent = self.names.children.get(&key).or_else(|| unprefixed.get(&key)).copied();
            Some((Span::of(step, name), (*parent)?))
        });
        steps.collect()
    }

    /// The one task whose frontmatter `id` is `name`.
    pub(crate) fn with_frontmatter_id(&self, name: &str) -> Option<TaskId> {
        let ids = self.names.by_frontmatter_id.get_or_init(|| {
            let ids = self.statics().filter_map(|it| Some((it.own.contract.id.as_deref()?, it.id)));
            ids.into_group_map().into_iter().collect()
        });
        near::only(ids.get(name)?).copied()
    }

    fn guess(&self, task: &Task<'p>, name: &str) -> Option<TaskId> {
        // A task is often pointed at as a file would be: `../01-a` or `tasks/01-a/TASK.md`.
        let folder = path::name(name.trim_end_matches(TASK_FILE).trim_end_matches('/'));
        let respelled = || {
            let spellings = self.names.spellings.get_or_init(|| Spellings::of(self.statics()));
            let other = |id: TaskId| (id != task.id).then_some(self[id].name);
            let meant = near::only(spellings.same_but_for_prefix(name).filter_map(other))
                .or_else(|| near::only(spellings.near_misses(name).filter_map(other)))?;
            self.resolve(task, meant)
        };
        let guess = self.with_frontmatter_id(name).or_else(|| self.resolve(task, folder));
        let guess = guess.or_else(respelled)?;
        (guess != task.id && self.resolve(task, self[guess].name) == Some(guess)).then_some(guess)
    }

    pub(crate) fn tags(&self) -> impl Iterator<Item = (&'p str, &[TaskId])> {
        self.names.tags.iter().map(|(tag, tasks)| (*tag, &**tasks)).sorted()
    }

    pub(crate) fn dependencies_of(&self, task: TaskId) -> &[Dependency<'p>] {
        let rest = &self.dependencies[self.dependencies.partition_point(|it| it.task < task)..];
        &rest[..rest.partition_point(|it| it.task == task)]
    }

    /// Where the edges of `task` are kept. In `listed`, an entry's replace those of the TASK.md.
    fn edges_part(&self, task: &Task<'p>) -> Part<'p> {
        let has_edges =
            |part: &Part<'_>| part.contract.dependencies.iter().any(|it| !it.has_old_key);
        task.entry().filter(|entry| has_edges(entry) || !has_edges(&task.own)).unwrap_or(task.own)
    }

    /// The edit that makes `task` depend on `name`, where the dialect reads it.
    pub(crate) fn add_dependency(&self, task: TaskId, name: &str) -> Option<(&'p Document, Edit)> {
        let Part { file, contract } = self.edges_part(&self[task]);
        Some((file, contract.add_to(file.text(), "depends_on", name)?))
    }
}
