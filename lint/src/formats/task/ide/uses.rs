//! Where a name is defined and where it is used.

use itertools::Itertools;

use super::names::{self, Name};
use super::{Site, kind_of};
use crate::engine::{Icon, Symbol};
use crate::files::{Kind, Place, path};
use crate::formats::task::index::{Port, ResolvedSpawn, Task};
use crate::formats::task::model::{TaskKind, paths};
use crate::span::Span;

impl<'s, 'p> Site<'s, 'p> {
    pub(super) fn symbol(&self, name: &Name<'p>, span: Span) -> Symbol {
        let new = |kind, name: &str| Symbol::new(kind, name, self.spec.file.at(span));
        let mut symbol = match *name {
            Name::Task(id) => {
                let task = &self.index[id];
                let can_rename = self.is_in_playbook() && task.kind != TaskKind::Root;
                Symbol {
                    definitions: vec![task.place()],
                    references: self.task_uses(task),
                    can_rename,
                    ..new(kind_of(task), task.name)
                }
            }
            Name::Tag(tag) => {
                let tags =
                    self.playbook.tasks.iter().flat_map(|task| {
                        task.own.contract.tags.iter().map(|it| (task.own.file, it))
                    });
                let edges = self.playbook.dependencies.iter().filter(|it| it.tag() == Some(tag));
                Symbol {
                    definitions: tags
                        .filter(|(_, it)| ***it == *tag)
                        .map(|(file, it)| file.at(it.inner_span(file.text())))
                        .collect(),
                    references: edges.map(|it| it.place()).collect(),
                    ..new(Icon::Field, tag)
                }
            }
            Name::Path(port) => self.path_symbol(port, new(Icon::File, port.path().text())),
            Name::Skill(skill) => {
                let folder = self.index.skills(self.playbook).get(skill);
                let parts = self.index.tasks().flat_map(Task::parts);
                let uses = parts
                    .flat_map(|part| part.contract.skills.iter().map(move |it| (part.file, it)));
                Symbol {
                    definitions: folder
                        .map(|it| path::join(it, "SKILL.md"))
                        .filter(|it| self.index.project.tree().exists(it))
                        .map(|it| Place::top_of(&it))
                        .into_iter()
                        .collect(),
                    references: uses
                        .filter(|(_, it)| ***it == *skill)
                        .map(|(file, it)| file.at(it.inner_span(file.text())))
                        .collect(),
                    ..new(Icon::Function, skill)
                }
            }
            Name::Script(ref file) => {
                Symbol { definitions: vec![Place::top_of(file)], ..new(Icon::File, file) }
            }
            Name::Var(owner, var) => self.var_symbol(&self.index[owner], new(Icon::Variable, var)),
        };
        symbol.references.sort();
        symbol.references.dedup();
        symbol
    }

    pub(super) fn spawns_of(&self, template: &Task<'p>) -> Vec<ResolvedSpawn<'s, 'p>> {
        let spawns = self.index.playbooks.iter().flat_map(|it| self.index.spawns(it));
        spawns.filter(|it| it.template.is_some_and(|it| it.id == template.id)).collect()
    }

    fn task_uses(&self, task: &Task<'p>) -> Vec<Place> {
        let named =
            names::task_references(self.index.playbook_of(task.id)).filter(|it| it.task == task.id);
        let spawned = self
            .spawns_of(task)
            .into_iter()
            .map(|it| it.spawner.own.file.at(it.spawn.template.span));
        named.map(|it| it.file.at(it.span())).chain(spawned).collect()
    }

    /// All that write and all that read the path, the port's own task included.
    pub(super) fn ends_of(&self, port: Port<'p>) -> [Vec<Port<'p>>; 2] {
        if !self.is_in_playbook() {
            return Default::default();
        }
        let flow = self.index.flow(self.playbook);
        let sorted = |ports: Vec<Port<'p>>| {
            ports.into_iter().sorted_by_key(Port::key).dedup_by(|a, b| a.key() == b.key()).collect()
        };
        [sorted(flow.producers(port.path()).collect()), sorted(flow.readers(port.path()).collect())]
    }

    /// The file that a literal path is, if it is there already.
    pub(super) fn file_of(&self, port: Port<'p>) -> Option<String> {
        let file = path::resolve(&self.playbook.home.root, port.path().text())?;
        (port.path().is_literal() && self.index.project.tree().kind(&file) == Some(Kind::File))
            .then_some(file)
    }

    /// The whole-word uses of `text` in the playbooks of this project root.
    pub(super) fn spellings(&self, text: &str) -> Vec<Place> {
        let files = self.index.beside(self.playbook).flat_map(|it| &it.files);
        files
            .flat_map(|it| paths::occurrences(it.file.text(), text).map(|span| it.file.at(span)))
            .collect()
    }

    fn path_symbol(&self, port: Port<'p>, symbol: Symbol) -> Symbol {
        let [producers, readers] =
            self.ends_of(port).map(|ports| ports.iter().map(Port::place).collect_vec());
        let definitions = match self.file_of(port) {
            Some(file) if producers.is_empty() => vec![Place::top_of(&file)],
            _ => producers,
        };
        let can_rename = self.is_in_playbook() && port.path().is_literal_file();
        Symbol { definitions, references: readers, can_rename, ..symbol }
    }

    fn var_symbol(&self, owner: &Task<'p>, mut symbol: Symbol) -> Symbol {
        let name = symbol.name.as_str();
        let declared = owner.vars().filter(|(_, it)| *it.name == *name);
        symbol.definitions =
            declared.map(|(file, it)| file.at(it.name.inner_span(file.text()))).collect();
        symbol.can_rename = owner.kind == TaskKind::Template && !symbol.definitions.is_empty();
        if let Some((file, manifest)) =
            self.playbook.manifest.filter(|_| symbol.definitions.is_empty())
        {
            let declared = manifest.vars.iter().filter(|it| ***it == *name);
            symbol.definitions = declared.map(|it| file.at(it.inner_span(file.text()))).collect();
        }
        let placeholders =
            owner.model.iter().flat_map(|it| &it.placeholders).filter(|it| *it.name == *name);
        symbol.references = placeholders.map(|it| owner.own.file.at(it.span)).collect();
        for it in self.spawns_of(owner) {
            let passed =
                it.spawn.vars.iter().flat_map(|it| &it.value).filter(|var| var.value == name);
            symbol.references.extend(passed.map(|var| it.spawner.own.file.at(var.span)));
        }
        symbol
    }
}
