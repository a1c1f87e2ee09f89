//! Putting a playbook together from its files, as its runtime's loader would.

use std::cell::LazyCell;

use itertools::Itertools;

use super::dependencies::Spellings;
use super::{Dialect, Evidence, Part, Playbook, Task, TaskId, is_numbered};
use crate::engine::{Document, Spec};
use crate::files::{Tree, path};
use crate::formats::task::model::{Content, ConvergeFile, Home, Listing, TASK_FILE, TaskKind};
use crate::near;

impl<'p> Playbook<'p> {
    pub(super) fn new(
        id: usize,
        home: &'p Home,
        files: Vec<Spec<'p, ConvergeFile>>,
        pinned: Option<Dialect>,
    ) -> Self {
        let mut playbook = Self::unlinked(id, home.clone(), files);
        let name = playbook.manifest.and_then(|(_, it)| it.name.as_deref());
        playbook.name = name.unwrap_or(path::name(&home.folder));
        (playbook.dialect, playbook.evidence) = match pinned {
            Some(dialect) => (dialect, Evidence::Setting),
            None => Dialect::detect(&playbook.tasks, playbook.manifest.map(|(_, it)| it)),
        };
        playbook.attach_listings();
        playbook.build_tree();
        playbook.resolve_dependencies();
        playbook.discover();
        playbook.build_order();
        playbook
    }

    pub(super) fn of_lone_tasks(id: usize, files: Vec<Spec<'p, ConvergeFile>>) -> Self {
        let (folder, root, tasks) = Default::default();
        Self::unlinked(
            id,
            Home { folder, root, tasks, is_in_converge: false, workflow: None },
            files,
        )
    }

    fn unlinked(id: usize, home: Home, files: Vec<Spec<'p, ConvergeFile>>) -> Self {
        let task_files = files.iter().filter_map(|spec| Some((spec.file, spec.model.task()?)));
        let tasks = task_files.enumerate().map(|(task, (file, model))| {
            let (name, own) =
                (path::name(path::parent(&file.path)), Part { file, contract: &model.contract });
            let name = if name.is_empty() { TASK_FILE } else { name };
            Task {
                model: Some(model),
                ..Task::new(TaskId { playbook: id, task }, name, model.kind, own)
            }
        });
        let tasks = tasks.collect_vec();
        let mut playbook = Self {
            id,
            name: "",
            home,
            dialect: Dialect::Plain,
            evidence: Evidence::Nothing,
            manifest: None,
            by_folder: tasks.iter().map(|it| (it.folder(), it.id)).collect(),
            unread: tasks.iter().filter(|it| !it.is_read()).map(|it| it.id).collect(),
            root: tasks.iter().find(|it| it.kind == TaskKind::Root).map(|it| it.id),
            tasks,
            files: Vec::new(),
            top_level: Vec::new(),
            dependencies: Vec::new(),
            names: Default::default(),
            order: Default::default(),
            skills: Default::default(),
            passing: Default::default(),
            scripts: Default::default(),
        };
        for Spec { file, model } in &files {
            match &model.content {
                // Of `playbook.yaml` and `playbook.yml`, the second is read.
                Content::Manifest(manifest) => playbook.manifest = Some((file, manifest)),
                Content::Params(params) => {
                    if let Some(id) = playbook.by_folder.get(path::parent(&file.path)) {
                        playbook.tasks[id.task].params = Some((file, params));
                    }
                }
                _ => {}
            }
        }
        Self { files, ..playbook }
    }

    fn attach_listings(&mut self) {
        let Some((file, manifest)) = self.manifest else { return };
        for listing in manifest.listings.iter().flatten() {
            let id = self.listed_by(listing).unwrap_or_else(|| self.add_entry_task(file, listing));
            self.tasks[id.task].listing.get_or_insert((file, listing));
        }
    }

    fn add_entry_task(&mut self, file: &'p Document, listing: &'p Listing) -> TaskId {
        let id = TaskId { playbook: self.id, task: self.tasks.len() };
        let (name, own) = (
            path::name(listing.name.trim_end_matches('/')),
            Part { file, contract: &listing.contract },
        );
        self.tasks.push(Task::new(id, name, TaskKind::Static, own));
        id
    }

    /// The task whose TASK.md an entry stands for.
    pub(crate) fn listed_by(&self, listing: &Listing) -> Option<TaskId> {
        let static_in =
            |folder: &str| self.task_in(folder).filter(|it| it.is_static()).map(|it| it.id);
        let mut names = listing.name.split('/').filter(|it| !matches!(*it, "" | "."));
        let top = path::join(&self.home.tasks, names.next()?);
        let folder = names.fold(top, |folder, name| {
            let wrapped = format!("{folder}/tasks/{name}");
            if self.by_folder.contains_key(&*wrapped) { wrapped } else { path::join(&folder, name) }
        });
        static_in(&folder).or_else(|| {
            let source = listing.source.as_ref()?.trim_end_matches(TASK_FILE);
            [&self.home.folder, &self.home.tasks]
                .iter()
                .find_map(|it| static_in(&path::resolve(it, source)?))
        })
    }

    fn build_tree(&mut self) {
        let by_name = self.tasks.iter().sorted_by_key(|it| it.name).map(|it| it.id).collect_vec();
        for id in by_name {
            let task = &self[id];
            let around =
                path::ancestors(task.folder()).take_while(|it| it.len() > self.home.folder.len());
            let parent = around
                .filter_map(|it| self.task_in(it))
                .find(|it| it.kind == task.kind)
                .map(|it| it.id);
            match parent {
                Some(parent) => self.tasks[parent.task].children.push(id),
                None if task.is_static() => self.top_level.push(id),
                None => {}
            }
            self.tasks[id.task].parent = parent;
        }
    }

    fn discover(&mut self) {
        let finds_all = self.dialect == Dialect::Wbs || self.home.workflow.is_some();
        if finds_all || !self.home.is_in_converge || !self.has_sound_manifest() {
            return;
        }
        // A parent's folder is the shorter, so it is decided first.
        let downwards =
            self.statics().sorted_by_key(|it| it.folder().len()).map(|it| it.id).collect_vec();
        for id in &downwards {
            self.tasks[id.task].is_found = self.loader_finds(&self[*id]);
        }
        if self.dialect == Dialect::Plain || self.top_level.iter().all(|it| self[*it].is_found) {
            return;
        }
        let top = |id: TaskId| self.ancestors(id).last().unwrap_or(id);
        let named = self.dependencies.iter().map(|it| &it.targets).unique_by(|it| it.as_ptr());
        let found = self.statics().filter(|it| it.is_found).map(|it| it.id);
        let mut is_active = vec![false; self.tasks.len()];
        named
            .flat_map(|it| it.iter().copied())
            .chain(found)
            .for_each(|id| is_active[top(id).task] = true);
        for id in downwards.into_iter().filter(|id| !is_active[top(*id).task]).collect_vec() {
            self.tasks[id.task].is_idle = true;
        }
    }

    fn loader_finds(&self, task: &Task<'p>) -> bool {
        let is_listed = self.dialect == Dialect::Listed;
        if task.model.is_none() || (is_listed && task.listing.is_some()) {
            return true;
        }
        let around = path::parent(task.folder());
        let Some(parent) = task.parent.map(|it| &self[it]) else {
            return around == &*self.home.tasks && !(is_listed && self.has_task_list());
        };
        let is_wrapped = path::below(around, parent.folder()) == Some("tasks");
        let is_numbered = is_numbered(task.name);
        parent.is_found
            && if is_wrapped {
                is_numbered || !is_listed
            } else {
                is_numbered && around == parent.folder()
            }
    }

    /// The entries that name no task, each with the unlisted task that it probably means.
    pub(crate) fn dangling_entries(
        &self,
        tree: &Tree,
    ) -> Vec<(&'p Document, &'p Listing, Option<&Task<'p>>)> {
        let is_on_disk = |listing: &Listing| {
            let spellings = [listing.name.to_string(), str::replace(&listing.name, '/', "/tasks/")];
            spellings.iter().any(|it| tree.exists(&format!("{}/{it}/{TASK_FILE}", self.home.tasks)))
        };
        let unlisted =
            LazyCell::new(|| Spellings::of(self.statics().filter(|it| it.listing.is_none())));
        let entries = self
            .statics()
            .filter(|it| it.model.is_none())
            .filter_map(|it| Some((it.name, it.listing?)));
        let dangling = entries.filter(|(_, (_, it))| !it.stands_alone() && !is_on_disk(it));
        let with_guess = dangling.map(|(name, (file, listing))| {
            let meant =
                near::only(unlisted.same_but_for_prefix(name).chain(unlisted.near_misses(name)));
            (file, listing, meant.map(|it| &self[it]))
        });
        with_guess.collect()
    }

    /// How a `tasks` entry names `task`.
    pub(crate) fn entry_path(&self, task: &Task<'_>) -> String {
        let inside = path::below(task.folder(), &self.home.tasks).unwrap_or(task.name);
        inside.replace("/tasks/", "/")
    }

    pub(crate) fn has_task_list(&self) -> bool {
        self.manifest.is_some_and(|(_, it)| it.listings.is_some())
    }
}
