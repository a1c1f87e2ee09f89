//! Which folders are playbooks, and what each file in one is.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::engine::Project;
use crate::files::{FilePath, Tree, path};
use crate::syntax::yaml;
use crate::text::is_any;

pub const TASK_FILE: &str = "TASK.md";
const MANIFESTS: [&str; 2] = ["playbook.yml", "playbook.yaml"];
const WORKFLOWS: [&str; 3] = ["workflow.js", "workflow.mjs", "workflow.ts"];
const TEMPLATE_FOLDERS: [&str; 4] = ["templates", "seeds", "seed", "wbs"];

/// The playbook that a file belongs to.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Home {
    pub folder: FilePath,
    /// Where its tasks' paths start.
    pub root: FilePath,
    /// The folder of its top-level tasks.
    pub tasks: FilePath,
    pub is_in_converge: bool,
    /// The script that calls its tasks, in an order of its own.
    pub workflow: Option<FilePath>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TaskKind {
    Static,
    /// Copied by a spawner at run time, so it has no place in the run order.
    Template,
    /// Directly in the playbook's folder.
    Root,
}

#[derive(PartialEq)]
pub enum Role {
    Task(Home, TaskKind),
    /// A TASK.md in no playbook.
    Lone(TaskKind),
    /// A TASK.md of a playbook that keeps its tasks elsewhere, or a misnamed manifest or PARAMS.yml.
    Unread(Home),
    Manifest(Home),
    Params(Home),
    Goal(Home),
}

pub(crate) struct Layout {
    homes: FxHashMap<FilePath, Home>,
    task_folders: FxHashSet<FilePath>,
}

/// What `Project::derive` keeps of a manifest outside `.converge`.
struct IsAnsible(bool);

impl Layout {
    pub fn of(project: &Project<'_>) -> Self {
        let tree = project.tree();
        let (mut tasks, mut manifests) = (Vec::new(), FxHashMap::default());
        let is_task = |name: &str| name.eq_ignore_ascii_case(TASK_FILE);
        let is_landmark = move |name: &str| is_task(name) || MANIFESTS.contains(&name);
        for (file, _) in tree.entries_where(move |it| is_landmark(path::name(it))) {
            if is_task(path::name(file)) {
                tasks.push(file);
            } else {
                manifests.insert(path::parent(file), file);
            }
        }
        let is_playbook = |folder: &&str| {
            manifests.get(folder).is_some_and(|manifest| {
                let is_list = |text: &str| yaml::parse(text, 0).is_ok_and(|root| root.is_list());
                project.derive(manifest, |text| IsAnsible(is_list(text))).is_none_or(|it| !it.0)
            })
        };
        let mut homes: FxHashMap<FilePath, Home> = FxHashMap::default();
        for file in tasks.iter().chain(manifests.values()) {
            let folder = match converge_folder(file) {
                Some(converge) => {
                    playbook_in(converge, file, tree, |it| manifests.contains_key(it))
                }
                None if path::name(file) == TASK_FILE => path::ancestors(file).find(is_playbook),
                None => None,
            };
            if let Some(folder) = folder.filter(|it| !homes.contains_key(*it)) {
                homes.insert(folder.into(), Home::at(folder, tree));
            }
        }
        let tasks = tasks.into_iter().filter(|file| path::name(file) == TASK_FILE);
        Self { homes, task_folders: tasks.map(|file| path::parent(file).into()).collect() }
    }

    pub(crate) fn role_of(&self, file: &FilePath) -> Option<Role> {
        let (name, folder) = (path::name(file), path::parent(file));
        let is_task = name == TASK_FILE
            || (name.eq_ignore_ascii_case(TASK_FILE) && !self.task_folders.contains(folder));

        if MANIFESTS.contains(&name) {
            self.homes.get(folder).cloned().map(Role::Manifest)
        } else if is_task {
            self.task_role(file)
        } else if is_any(name, &MANIFESTS) {
            self.homes.get(folder).cloned().map(Role::Unread)
        } else if is_any(name, &["PARAMS.yml", "PARAMS.yaml"]) && self.task_folders.contains(folder)
        {
            let Role::Task(home, kind) = self.task_role(file)? else { return None };
            match name {
                "PARAMS.yml" => Some(Role::Params(home)),
                _ => (kind == TaskKind::Template).then_some(Role::Unread(home)),
            }
        } else if path::name(folder) == "goals" && path::is_markdown(file) {
            self.homes.get(path::parent(folder)).cloned().map(Role::Goal)
        } else {
            None
        }
    }

    fn task_role(&self, file: &str) -> Option<Role> {
        let (folder, is_in_converge) = (path::parent(file), converge_folder(file).is_some());
        let home = path::ancestors(file).find_map(|folder| self.homes.get(folder));
        let Some(home) = home.filter(|home| home.is_in_converge == is_in_converge) else {
            let kind = if holds_templates(folder) { TaskKind::Template } else { TaskKind::Static };
            return (!is_in_converge && path::name(file) == TASK_FILE).then_some(Role::Lone(kind));
        };
        let inside = path::parent(path::below(file, &home.folder)?);
        let on_the_way = path::prefixes(folder).filter(|it| it.len() > home.folder.len());
        let names = || on_the_way.clone().filter(|it| !self.is_task(it, home)).map(path::name);

        let kind = if names().any(is_passed_over) {
            return None;
        } else if names().any(holds_templates) {
            TaskKind::Template
        } else if inside.is_empty() || inside == "tasks" {
            TaskKind::Root
        } else if path::is_within(folder, &home.tasks) {
            TaskKind::Static
        } else {
            return (path::name(file) == TASK_FILE).then(|| Role::Unread(home.clone()));
        };
        Some(Role::Task(home.clone(), kind))
    }

    /// Whether `folder` is a task even if it is called `skills` or `seed`.
    fn is_task(&self, folder: &str, home: &Home) -> bool {
        let (holder, name) = (path::parent(folder), path::name(folder));
        let is_among_tasks = path::name(holder) == "tasks" && holder != &*home.folder;
        let is_set_aside = name == "spawned" || name.starts_with('_');
        is_among_tasks && !is_set_aside && self.task_folders.contains(folder)
    }
}

impl Home {
    fn at(folder: &str, tree: &Tree) -> Self {
        let (converge, tasks) = (converge_folder(folder), path::join(folder, "tasks"));
        let mut workflows = WORKFLOWS.iter().map(|name| path::join(folder, name));
        Self {
            workflow: workflows.find(|it| tree.entry(it).is_some()).map(FilePath::from),
            folder: folder.into(),
            root: converge.map_or("", path::parent).into(),
            tasks: if tree.entry(&tasks).is_some() { tasks.into() } else { folder.into() },
            is_in_converge: converge.is_some(),
        }
    }
}

/// Whether a folder of this name means something other than a task to the runtime.
pub fn is_reserved_folder(name: &str) -> bool {
    name == "tasks" || is_passed_over(name) || holds_templates(name)
}

fn is_passed_over(name: &str) -> bool {
    matches!(name, "spawned" | "skills") || name.starts_with('_')
}

fn holds_templates(folder: &str) -> bool {
    folder.split('/').any(|name| TEMPLATE_FOLDERS.contains(&name))
}

fn converge_folder(file: &str) -> Option<&str> {
    path::prefixes(file).find(|folder| path::name(folder) == ".converge")
}

/// The playbook of `file`, which lies in the `.converge` folder `converge`.
fn playbook_in<'f>(
    converge: &str,
    file: &'f str,
    tree: &Tree,
    has_manifest: impl Fn(&str) -> bool,
) -> Option<&'f str> {
    let mut folders = path::prefixes(path::parent(file)).filter(|it| it.len() > converge.len());
    let playbooks = folders.next().filter(|it| path::name(it) == "playbooks")?;
    let is_playbook = |named: &&str| {
        let has_own_tasks = || tree.entry(&path::join(named, "tasks")).is_some();
        !has_manifest(playbooks)
            || has_manifest(named)
            || (has_own_tasks() && tree.entry(&path::join(named, TASK_FILE)).is_none())
    };
    folders.next().filter(is_playbook).or(has_manifest(playbooks).then_some(playbooks))
}
