//! A task as it runs: its TASK.md with its `tasks` entry laid over it.

use crate::engine::Document;
use crate::files::{Place, path};
use crate::formats::task::model::paths::{Change, PathPattern, ProsePath};
use crate::formats::task::model::{Contract, Listing, Mode, Params, PathEntry, TaskFile, TaskKind};
use crate::span::Span;
use crate::text::is_digits;

/// Indexes a [`super::Playbook`] or [`super::Playbooks`]. Ids sort in path order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TaskId {
    /// The position in [`super::Playbooks::playbooks`].
    pub playbook: usize,
    /// The position in [`super::Playbook::tasks`].
    pub task: usize,
}

/// A static task, a template or a playbook's root task.
pub struct Task<'p> {
    pub id: TaskId,
    /// The name of its folder, or of its `tasks` entry if it has none.
    pub name: &'p str,
    pub kind: TaskKind,
    /// The nearest task of the same kind around it.
    pub parent: Option<TaskId>,
    /// In folder order.
    pub children: Vec<TaskId>,
    /// Its TASK.md, or the manifest if it is only an entry there.
    pub own: Part<'p>,
    /// `None` if it has no TASK.md.
    pub model: Option<&'p TaskFile>,
    pub listing: Option<(&'p Document, &'p Listing)>,
    pub params: Option<(&'p Document, &'p Params)>,
    /// Whether the dialect's loader finds it.
    pub(crate) is_found: bool,
    /// Neither found nor depended on, so it takes no part in the order.
    pub is_idle: bool,
}

/// A contract with the file that it is written in.
#[derive(Clone, Copy)]
pub struct Part<'p> {
    pub file: &'p Document,
    pub contract: &'p Contract,
}

/// One input or output of one task.
#[derive(Clone, Copy)]
pub struct Port<'p> {
    pub task: TaskId,
    pub file: &'p Document,
    pub entry: &'p PathEntry,
}

/// Tells ports apart, and sorts them by task and position.
pub(crate) type PortKey<'p> = (TaskId, Span, &'p str);

impl<'p> Port<'p> {
    pub fn path(&self) -> &'p PathPattern {
        &self.entry.path
    }

    pub fn place(&self) -> Place {
        self.file.at(self.entry.written.span())
    }

    pub(crate) fn key(&self) -> PortKey<'p> {
        (self.task, self.entry.written.span(), self.entry.path.text())
    }
}

impl<'p> Task<'p> {
    pub(super) fn new(id: TaskId, name: &'p str, kind: TaskKind, own: Part<'p>) -> Self {
        Self {
            id,
            name,
            kind,
            own,
            parent: None,
            children: Vec::new(),
            model: None,
            listing: None,
            params: None,
            is_found: true,
            is_idle: false,
        }
    }

    /// The folder of its TASK.md, or the playbook's.
    pub fn folder(&self) -> &'p str {
        path::parent(&self.own.file.path)
    }

    /// The first line of its TASK.md, or its entry's name.
    pub fn place(&self) -> Place {
        match (self.model, self.listing) {
            (None, Some((file, listing))) => file.at(listing.name.span()),
            _ => self.own.file.first_line(),
        }
    }

    /// Stands for the task in a fingerprint, which must survive the renaming of its folder.
    pub(crate) fn subject(&self) -> &'p str {
        if self.model.is_some() { "task" } else { self.name }
    }

    pub fn inputs(&self) -> impl Iterator<Item = Port<'p>> + use<'p> {
        let part = self.inputs_part();
        self.ports(part.file, &part.contract.inputs.entries)
    }

    /// As declared: without a hand-off's artifact, and with those marked as deleted.
    pub fn outputs(&self) -> impl Iterator<Item = Port<'p>> + use<'p> {
        let part = self.outputs_part();
        self.ports(part.file, &part.contract.outputs.entries)
    }

    /// What exists once it is done.
    pub fn products(&self) -> impl Iterator<Item = Port<'p>> + use<'p> {
        let outputs = self.outputs().filter(|it| it.path().change != Change::Deleted);
        outputs.chain(self.ports(self.own.file, self.own.contract.artifact.as_slice()))
    }

    /// What a gateway shows to a person.
    pub(crate) fn reviewed(&self) -> impl Iterator<Item = Port<'p>> + use<'p> {
        self.ports(self.own.file, self.own.contract.reviewed.as_slice())
    }

    /// Its inputs, its materials, and what it has a person review.
    pub fn readings(&self) -> impl Iterator<Item = Port<'p>> + use<'p> {
        let materials = self.ports(self.own.file, &self.own.contract.materials.entries);
        self.inputs().chain(materials).chain(self.reviewed())
    }

    fn ports(
        &self,
        file: &'p Document,
        entries: &'p [PathEntry],
    ) -> impl Iterator<Item = Port<'p>> + use<'p> {
        let task = self.id;
        entries.iter().map(move |entry| Port { task, file, entry })
    }

    pub(crate) fn entry(&self) -> Option<Part<'p>> {
        self.listing.map(|(file, listing)| Part { file, contract: &listing.contract })
    }

    /// Its TASK.md and its entry, as far as it has them.
    pub(crate) fn parts(&self) -> impl Iterator<Item = Part<'p>> + use<'p> {
        self.model.map(|_| self.own).into_iter().chain(self.entry())
    }

    fn part_with(&self, declares: impl Fn(&Contract) -> bool) -> Part<'p> {
        self.entry().filter(|it| declares(it.contract)).unwrap_or(self.own)
    }

    pub(crate) fn inputs_part(&self) -> Part<'p> {
        self.part_with(|it| it.inputs.key.is_some())
    }

    pub(crate) fn outputs_part(&self) -> Part<'p> {
        self.part_with(|it| it.outputs.key.is_some())
    }

    pub(crate) fn checks_part(&self) -> Part<'p> {
        self.part_with(|it| it.checks.has_entries)
    }

    /// The `outputs` key, if it holds anything.
    pub(crate) fn outputs_key(&self) -> Option<Place> {
        let part = self.outputs_part();
        part.contract.outputs.key.map(|key| part.file.at(key))
    }

    pub(crate) fn has_checks(&self) -> bool {
        self.checks_part().contract.checks.has_entries
    }

    pub fn is_static(&self) -> bool {
        self.kind == TaskKind::Static
    }

    /// Whether it has a place in the run order.
    pub(crate) fn is_ordered(&self) -> bool {
        self.is_static() && !self.is_idle
    }

    pub fn is_spawner(&self) -> bool {
        self.own.contract.is_spawner || self.model.is_some_and(|it| it.body.is_spawner)
    }

    /// Whether all that it declares is known.
    pub(crate) fn is_read(&self) -> bool {
        self.model.map_or_else(
            || self.listing.is_some_and(|(_, it)| it.source.is_none()),
            |it| it.is_read,
        )
    }

    /// Whether it does its work itself, and so must have a whole contract.
    pub(crate) fn is_leaf(&self) -> bool {
        self.is_read()
            && self.children.is_empty()
            && self.kind != TaskKind::Root
            && !self.is_spawner()
            && !self.own.contract.is(Mode::Gateway)
    }

    pub(crate) fn has_work(&self) -> bool {
        self.parts().any(|it| it.contract.has_work) || self.model.is_some_and(|it| it.body.has_work)
    }

    pub(crate) fn body_mentions(&self) -> &'p [ProsePath] {
        self.model.map_or(&[], |it| &it.body.mentions)
    }

    /// The words of its body, vars and checks.
    pub(crate) fn mentions(&self) -> impl Iterator<Item = &'p ProsePath> + use<'p> {
        let contracts = self.parts().map(|it| it.contract);
        let declared = contracts.flat_map(|it| it.mentions.iter().chain(it.checks.mentions()));
        self.body_mentions().iter().chain(declared)
    }
}

/// `name` without a numeric prefix such as `01-` or `04b-`.
pub(crate) fn unprefixed(name: &str) -> &str {
    let is_number = |prefix: &str| {
        is_digits(prefix.strip_suffix(|c: char| c.is_ascii_lowercase()).unwrap_or(prefix))
    };
    name.split_once(['-', '_'])
        .filter(|(prefix, _)| is_number(prefix))
        .map_or(name, |(_, rest)| rest)
}

/// Whether a loader takes a child of this name for a task.
pub(crate) fn is_numbered(name: &str) -> bool {
    let digits = name.bytes().take_while(u8::is_ascii_digit).count();
    matches!(digits, 2 | 3) && name[digits..].starts_with('-')
}
