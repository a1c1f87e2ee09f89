//! What renaming a task, a path or a var needs besides rewriting its mentions.

use super::Site;
use crate::engine::ide_prelude::*;
use crate::formats::task::index::{Dialect, Playbooks, Port, Task, is_numbered};
use crate::formats::task::model::is_reserved_folder;
use crate::formats::task::model::paths::{self, PathPattern};
use crate::span;
use crate::syntax::frontmatter;
use crate::syntax::paths::{self as written, Lead};

pub(super) fn rename(index: &Playbooks<'_>, rename: &mut Rename<'_>) -> Result<(), String> {
    if let Some((site, port)) = index.port(rename.symbol) {
        site.rename_path(port, rename)
    } else if let Some(task) = index.task(rename.symbol) {
        index.rename_task(task, rename)
    } else if let Some(template) = index.var_owner(rename.symbol) {
        index.rename_var(template, rename)
    } else {
        Ok(())
    }
}

/// A name that needs no quotes in YAML or the shell fits wherever the old one stands.
fn checked(new: &str) -> Result<&str, String> {
    if paths::needs_no_quotes(new) && edit::yaml_string(new, true) == new {
        return Ok(new);
    }
    Err(format!("{} would need quotes. Use letters, digits, `-`, `_` and `.`.", code(new)))
}

impl<'p> Playbooks<'p> {
    fn rename_task(&self, task: &Task<'p>, rename: &mut Rename<'_>) -> Result<(), String> {
        let new = checked(rename.new)?;
        let playbook = self.playbook_of(task.id);
        let folder = path::join(path::parent(task.folder()), new);
        let may_repeat = !task.is_static() || playbook.dialect == Dialect::Wbs;
        if new.contains('/') || new.starts_with('.') || is_reserved_folder(new) {
            return Err(format!("{} cannot be the name of a task's folder.", code(new)));
        } else if self.project.tree().exists(&folder)
            || (!may_repeat && playbook.statics().any(|it| it.name == new))
        {
            return Err(format!("There is already a task or folder named {}.", code(new)));
        } else if !playbook.is_complete() {
            return Err(
                "A file of this playbook does not parse, so its edges would be missed.".into()
            );
        }
        if task.model.is_some() {
            rename.change.moves.push((task.folder().into(), folder.into()));
        }
        rename.change.warnings.extend(self.reordering(task, new));
        Ok(())
    }

    fn reordering(&self, task: &Task<'p>, new: &str) -> Option<String> {
        let playbook = self.playbook_of(task.id);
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

    fn rename_var(&self, template: &Task<'p>, rename: &mut Rename<'_>) -> Result<(), String> {
        let (old, new) = (rename.old, checked(rename.new)?);
        if !new.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') {
            return Err("A var's name may hold only letters, digits and `_`.".into());
        }
        let mut used = template.model.iter().flat_map(|it| &it.placeholders);
        if template.vars().any(|(_, it)| *it.name == *new) || used.any(|it| it.value == new) {
            return Err(format!("{} already has a var named {}.", code(template.name), code(new)));
        } else if !template.is_read() {
            return Err("The template does not parse, so its uses would be missed.".into());
        }
        let spawns = self.spawns_of(template);
        let unseen = spawns.iter().filter(|it| {
            let inherited = || self.playbook_of(it.spawner.id).inherited_vars(it.spawner);
            it.spawn.vars.as_ref().is_none_or(|passed| {
                passed.iter().all(|var| var.value != old) && inherited().contains(old)
            })
        });
        let unseen = unseen.map(|it| it.spawner.name).unique().collect_vec();
        if !unseen.is_empty() {
            rename.warn(format!(
                "Check {}, which may pass the var in a way that was not changed.",
                prose::all_of(unseen)
            ));
        }
        Ok(())
    }
}

impl<'p> Site<'_, 'p> {
    fn rename_path(&self, port: Port<'p>, rename: &mut Rename<'_>) -> Result<(), String> {
        let new = checked(rename.new)?;
        let (old, pattern) = (port.path().text(), PathPattern::parse(new));
        if !self.index.flow(self.playbook).writers_of_file(pattern.text()).is_empty() {
            return Err(format!("A task already produces {}.", code(new)));
        }
        for spec in self.index.beside(self.playbook).flat_map(|it| &it.files) {
            for edit in path_edits(spec.file.text(), old, new, self.has_namesake(spec.file, old)) {
                rename.edit(&spec.file.path, edit);
            }
        }
        let ports = self.ends_of(port).concat();
        let (same, wider): (Vec<Port<'p>>, Vec<_>) =
            ports.iter().partition(|it| it.path().text() == old);
        // An entry may be spelled otherwise, as with a doubled slash.
        for Port { file, entry, .. } in same {
            if !file.text()[entry.written.span()].contains(old)
                && let Some(edit) = entry.written.set(new)
            {
                rename.edit(&file.path, edit);
            }
        }
        let lost = wider
            .iter()
            .map(Port::path)
            .filter(|it| !it.overlaps(&pattern))
            .map(|it| it.text())
            .unique()
            .collect_vec();
        if !lost.is_empty() {
            rename.warn(format!("{} will no longer cover it.", prose::all_of(lost)));
        }
        if self.file_of(port).is_some() {
            rename.warn(format!("The file {} itself is not moved.", code(old)));
        }
        Ok(())
    }

    /// Whether the task in `file` reads or writes another file that is called `name` in its folder.
    fn has_namesake(&self, file: &Document, name: &str) -> bool {
        let task =
            self.index.beside(self.playbook).find_map(|it| it.task_in(path::parent(&file.path)));
        let mut ports = task.into_iter().flat_map(|it| it.readings().chain(it.products()));
        ports.any(|it| path::tails(it.path().text()).skip(1).any(|it| it == name))
    }
}

/// Rewrites the path `old` in a playbook's file. After a `cd`, paths start at its folder. With a
/// namesake at hand, the prompt may mean either.
fn path_edits(text: &str, old: &str, new: &str, has_namesake: bool) -> Vec<Edit> {
    if !text.contains(path::name(old)) {
        return Vec::new();
    }
    let (mut edits, mut elsewhere) = (Vec::new(), Vec::new());
    for word in written::find(text, &[]) {
        let Some(folder) = word.after_cd.filter(|it| !matches!(*it, "" | ".")) else { continue };
        let span = Span::of(word.text, text);
        elsewhere.push(span);
        if word.lead == Lead::Plain && path::resolve(folder, word.text).as_deref() == Some(old) {
            edits.push(Edit::replace(span, written::between(folder, new)));
        }
    }
    let end = if has_namesake { frontmatter::body_start(text) } else { text.len() };
    let places = paths::occurrences(&text[..end], old);
    let places = places.filter(|it| !span::any_contains(&elsewhere, it.start));
    edits.extend(places.map(|it| Edit::replace(it, new)));
    edits
}
