//! Renaming a task, a path or a var, wherever it is written.

use itertools::Itertools;

use super::Site;
use super::names::{self, Name};
use crate::engine::{Change, Symbol, rewrite};
use crate::files::{Place, path};
use crate::formats::task::index::{Dialect, Port, Task, is_numbered, unprefixed};
use crate::formats::task::model::is_reserved_folder;
use crate::formats::task::model::paths::{self, PathPattern};
use crate::prose::{self, code};
use crate::span::{Span, Spanned};
use crate::syntax::edit;

impl<'p> Site<'_, 'p> {
    pub(super) fn rename(&self, name: &Spanned<Name<'p>>, new: &str) -> Result<Change, String> {
        let symbol = self.symbol(name, name.span);
        if symbol.can_rename && symbol.name == new {
            return Ok(Change::default());
        }
        // Such a name needs no quotes in YAML or the shell, so it fits wherever the old one stands.
        if symbol.can_rename
            && (!paths::needs_no_quotes(new) || edit::yaml_string(new, true) != new)
        {
            return Err(format!(
                "{} would need quotes. Use letters, digits, `-`, `_` and `.`.",
                code(new)
            ));
        }
        let mut change = match name.value {
            Name::Task(id) if symbol.can_rename => self.rename_task(&self.index[id], new)?,
            Name::Path(port) if symbol.can_rename => self.rename_path(port, new)?,
            Name::Var(owner, _) if symbol.can_rename => {
                self.rename_var(&self.index[owner], &symbol, new)?
            }
            _ => return Err(symbol.cannot_be_renamed()),
        };
        change.edits.sort_by_key(|(file, edit)| (file.clone(), edit.span));
        change.edits.dedup_by(|later, earlier| {
            later.0 == earlier.0 && later.1.span.start < earlier.1.span.end
        });
        Ok(change)
    }

    fn rename_task(&self, task: &Task<'p>, new: &str) -> Result<Change, String> {
        let playbook = self.index.playbook_of(task.id);
        let folder = path::join(path::parent(task.folder()), new);
        let may_repeat = !task.is_static() || playbook.dialect == Dialect::Wbs;
        if new.contains('/') || new.starts_with('.') || is_reserved_folder(new) {
            return Err(format!("{} cannot be the name of a task's folder.", code(new)));
        } else if self.index.project.tree().exists(&folder)
            || (!may_repeat && playbook.statics().any(|it| it.name == new))
        {
            return Err(format!("There is already a task or folder named {}.", code(new)));
        } else if !playbook.is_complete() {
            return Err(
                "A file of this playbook does not parse, so its edges would be missed.".into()
            );
        }
        // Where the number was left out, it stays out.
        let renamed = |written: &str| match written {
            _ if written == task.name => Some(new),
            _ => (written == unprefixed(task.name)).then(|| unprefixed(new)),
        };
        let mut change = Change::default();
        let ids = task.parts().filter_map(|it| Some((it.file, it.contract.id.as_ref()?)));
        let ids = ids.map(|(file, id)| (file, id, Span::new(0, id.len())));
        let references = names::task_references(playbook).filter(|it| it.task == task.id);
        for (file, written, step) in references.map(|it| (it.file, it.written, it.step)).chain(ids)
        {
            let edit = renamed(&written[step])
                .and_then(|new| written.replace(file.text(), step.range(), new));
            change.edits.extend(edit.map(|edit| (file.path.clone(), edit)));
        }
        for it in self.spawns_of(task) {
            let file = it.spawner.own.file;
            change.edits.extend(
                it.spawn
                    .retarget(file.text(), task.name, new)
                    .map(|edit| (file.path.clone(), edit)),
            );
        }
        if task.model.is_some() {
            change.edits.extend(self.paths_through(task).into_iter().map(|it| rewrite(&it, new)));
            change.moves.push((task.folder().into(), folder.into()));
        }
        change.warning = self.reordering(task, new);
        Ok(change)
    }

    /// The task's name in each path that leads into its folder, as those of its scripts do.
    fn paths_through(&self, task: &Task<'p>) -> Vec<Place> {
        let playbook = self.index.playbook_of(task.id);
        let inside = path::below(task.folder(), playbook.folder()).filter(|it| it.contains('/'));
        let from_root = path::below(task.folder(), &playbook.home.root);
        let mut places = Vec::new();
        for folder in inside.into_iter().chain(from_root) {
            for spec in &playbook.files {
                let ends = paths::occurrences(spec.file.text(), &format!("{folder}/"))
                    .map(|it| it.end - 1)
                    .collect_vec();
                places.extend(
                    ends.into_iter().map(|end| spec.file.at(Span::new(end - task.name.len(), end))),
                );
            }
        }
        places
    }

    fn reordering(&self, task: &Task<'p>, new: &str) -> Option<String> {
        let playbook = self.index.playbook_of(task.id);
        let siblings = task.parent.map_or(&playbook.top_level, |it| &playbook[it].children);
        let others = siblings.iter().filter(|it| **it != task.id).map(|it| playbook[*it].name);
        let passed = others.filter(|other| (*other < task.name) != (*other < new)).collect_vec();
        let needs_number = task.parent.is_some()
            && task.listing.is_none()
            && playbook.dialect != Dialect::Wbs
            && (playbook.dialect == Dialect::Listed
                || path::name(path::parent(task.folder())) != "tasks");
        if !task.is_static() {
            None
        } else if needs_number && is_numbered(task.name) && !is_numbered(new) {
            Some(
                "Without a number such as `01-` at the start, the runtime will not find this task."
                    .into(),
            )
        } else {
            (playbook.follows_folders() && !passed.is_empty()).then(|| {
                format!(
                    "Folder names give the run order here, so {} changes places with {}.",
                    code(new),
                    prose::all_of(passed)
                )
            })
        }
    }

    fn rename_path(&self, port: Port<'p>, new: &str) -> Result<Change, String> {
        let (old, pattern) = (port.path().text(), PathPattern::parse(new));
        if !self.index.flow(self.playbook).writers_of_file(pattern.text()).is_empty() {
            return Err(format!("A task already produces {}.", code(new)));
        }
        let mut edits = self.spellings(old).into_iter().map(|it| rewrite(&it, new)).collect_vec();
        let ports = self.ends_of(port).concat();
        let (same, wider): (Vec<Port<'p>>, Vec<_>) =
            ports.iter().partition(|it| it.path().text() == old);
        // An entry may be spelled otherwise, as with a doubled slash.
        let respelled =
            same.iter().filter(|it| !it.file.text()[it.entry.written.span()].contains(old));
        edits.extend(
            respelled.filter_map(|it| Some((it.file.path.clone(), it.entry.written.set(new)?))),
        );
        let lost = wider
            .iter()
            .map(Port::path)
            .filter(|it| !it.overlaps(&pattern))
            .map(|it| it.text())
            .unique()
            .collect_vec();
        let warnings = [
            (!lost.is_empty()).then(|| format!("{} will no longer cover it.", prose::all_of(lost))),
            self.file_of(port).map(|_| format!("The file {} itself is not moved.", code(old))),
        ];
        let warning = warnings.into_iter().flatten().reduce(|a, b| format!("{a} {b}"));
        Ok(Change { edits, moves: Vec::new(), warning })
    }

    fn rename_var(
        &self,
        template: &Task<'p>,
        symbol: &Symbol,
        new: &str,
    ) -> Result<Change, String> {
        if !new.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') {
            return Err("A var's name may hold only letters, digits and `_`.".into());
        }
        let mut used = template.model.iter().flat_map(|it| &it.placeholders);
        if template.vars().any(|(_, it)| *it.name == *new) || used.any(|it| *it.name == *new) {
            return Err(format!("{} already has a var named {}.", code(template.name), code(new)));
        } else if !template.is_read() {
            return Err("The template does not parse, so its uses would be missed.".into());
        }
        let spawns = self.spawns_of(template);
        let unseen = spawns.iter().filter(|it| {
            it.spawn.vars.as_ref().is_none_or(|passed| {
                passed.iter().all(|var| var.value != symbol.name)
                    && self
                        .index
                        .playbook_of(it.spawner.id)
                        .inherited_vars(it.spawner)
                        .contains(&*symbol.name)
            })
        });
        let unseen = unseen.map(|it| it.spawner.name).unique().collect_vec();
        let places = symbol.definitions.iter().chain(&symbol.references);
        Ok(Change {
            edits: places.map(|it| rewrite(it, new)).collect(),
            moves: Vec::new(),
            warning: (!unseen.is_empty()).then(|| {
                format!(
                    "Check {}, which may pass the var in a way that was not changed.",
                    prose::all_of(unseen)
                )
            }),
        })
    }
}
