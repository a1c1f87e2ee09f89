//! The files of a Converge playbook: TASK.md, playbook.yml, PARAMS.yml and goals.

mod body;
mod checks;
mod contract;
mod fields;
mod layout;
mod manifest;
pub(crate) mod paths;
mod spawn;
mod spawn_command;
mod spawn_file;
mod task;
mod validation;
mod words;

pub(crate) use body::Body;
pub use checks::Checks;
pub(crate) use checks::{CheckCommand, CheckFlaw, ScriptUse};
pub use contract::Mode;
pub(crate) use contract::{Contract, PathEntry, Sign};
pub(crate) use fields::Misspelling;
pub(crate) use layout::Layout;
pub use layout::TaskKind;
pub(crate) use layout::{Home, Role, TASK_FILE, is_reserved_folder};
pub use manifest::Goal;
pub(crate) use manifest::{Listing, Manifest, Params, UncheckedGoal, Var};
pub(crate) use spawn::Spawn;
pub(crate) use task::TaskFile;
pub(crate) use validation::{FieldFlaw, MANIFEST_SCHEMA, PARAMS_SCHEMA, TASK_SCHEMA};
pub(crate) use words::path_words;

use crate::engine::{Input, Model};

pub struct ConvergeFile {
    /// `None` outside any playbook.
    pub home: Option<Home>,
    pub content: Content,
    pub flaws: Vec<FieldFlaw>,
}

pub enum Content {
    Task(Box<TaskFile>),
    Manifest(Box<Manifest>),
    Params(Params),
    Goal(Goal),
    /// A file that no runtime would read.
    Skipped,
}

impl Model for ConvergeFile {}

impl ConvergeFile {
    pub fn task(&self) -> Option<&TaskFile> {
        if let Content::Task(task) = &self.content { Some(task) } else { None }
    }

    /// That of a TASK.md, or those of a manifest's `tasks` entries.
    pub fn contracts(&self) -> Vec<&Contract> {
        match &self.content {
            Content::Task(task) => vec![&task.contract],
            Content::Manifest(manifest) => {
                manifest.listings.iter().flatten().map(|it| &it.contract).collect()
            }
            _ => Vec::new(),
        }
    }

    pub(crate) fn unchecked_goals(&self) -> &[UncheckedGoal] {
        match &self.content {
            Content::Manifest(manifest) => &manifest.unchecked_goals,
            Content::Goal(goal) => goal.unchecked.as_slice(),
            _ => &[],
        }
    }

    /// The checks of the file's tasks and goals, and the playbook's own.
    pub fn checks(&self) -> impl Iterator<Item = &Checks> {
        let own = match &self.content {
            Content::Manifest(manifest) => Some(&manifest.checks),
            Content::Goal(goal) => Some(&goal.checks),
            _ => None,
        };
        let contracts = self.contracts().into_iter();
        contracts.flat_map(|it| [&it.checks, &it.halt_checks]).chain(own)
    }
}

pub(crate) fn parse(input: &mut Input<'_>, role: &Role) -> Option<ConvergeFile> {
    let mut flaws = Vec::new();
    let mut task = |input: &mut Input<'_>, kind| {
        Content::Task(Box::new(TaskFile::parse(input, kind, &mut flaws)))
    };
    let (home, content) = match role {
        Role::Task(home, kind) if task::is_meant_as_task(input) => (Some(home), task(input, *kind)),
        Role::Task(..) => return None,
        Role::Lone(kind) if task::has_contract_keys(input.text) => (None, task(input, *kind)),
        Role::Lone(_) => (None, Content::Skipped),
        Role::Unread(home) => (Some(home), Content::Skipped),
        Role::Manifest(home) => {
            (Some(home), Content::Manifest(Box::new(Manifest::parse(input, &mut flaws))))
        }
        Role::Params(home) => (Some(home), Content::Params(Params::parse(input, &mut flaws))),
        Role::Goal(home) => (Some(home), Content::Goal(Goal::parse(input))),
    };
    Some(ConvergeFile { home: home.cloned(), content, flaws })
}
