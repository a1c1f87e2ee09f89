//! What the word under the cursor stands for.

use super::Site;
use crate::engine::Document;
use crate::files::path;
use crate::formats::task::index::{Playbook, Port, Task, TaskId};
use crate::formats::task::model::paths;
use crate::span::{Span, Spanned};
use crate::syntax::Text;

pub(super) enum Name<'p> {
    /// A template too.
    Task(TaskId),
    Tag(&'p str),
    Path(Port<'p>),
    Skill(&'p str),
    /// The file that it resolves to.
    Script(String),
    /// With the template or task that it is a var of.
    Var(TaskId, &'p str),
}

/// A task's name in an edge or a `tasks` entry, where it may be one step of a path.
pub(super) struct TaskReference<'p> {
    pub task: TaskId,
    pub file: &'p Document,
    pub written: &'p Text,
    /// In `written`.
    pub step: Span,
}

impl TaskReference<'_> {
    pub fn span(&self) -> Span {
        self.written.span_of(self.file.text(), self.step.range()).unwrap_or(self.written.span())
    }
}

pub(super) fn task_references<'p>(
    playbook: &Playbook<'p>,
) -> impl Iterator<Item = TaskReference<'p>> {
    let edges = playbook.dependencies.iter().filter(|it| it.tag().is_none());
    let edges = edges.filter_map(|it| Some((it.targets().next()?, it.file, it.name)));
    let entries = playbook
        .tasks
        .iter()
        .filter_map(|it| it.listing.map(|(file, entry)| (it.id, file, &entry.name)));
    edges.chain(entries).flat_map(|(task, file, written)| {
        let mut steps = playbook.follow(written);
        if steps.last().is_none_or(|(_, last)| *last != task) {
            steps = vec![(Span::new(0, written.len()), task)];
        }
        steps.into_iter().map(move |(step, task)| TaskReference { task, file, written, step })
    })
}

impl<'p> Site<'_, 'p> {
    pub(super) fn name_at(&self, offset: usize) -> Option<Spanned<Name<'p>>> {
        let file = self.spec.file;
        let references = task_references(self.playbook).filter(|it| it.file.path == file.path);
        let mut names =
            references.map(|it| Spanned::new(Name::Task(it.task), it.span())).collect::<Vec<_>>();
        for task in self.playbook.tasks.iter().filter(|it| self.declares(it)) {
            self.add_names_of(task, &mut names);
        }
        self.add_scripts(&mut names);
        let named = names.into_iter().find(|it| it.span.touches(offset));
        named.or_else(|| self.mentioned_path(offset))
    }

    fn declares(&self, task: &Task<'p>) -> bool {
        let mut files = task.parts().map(|it| it.file).chain(task.params.map(|(file, _)| file));
        files.any(|it| it.path == self.spec.file.path)
    }

    fn add_names_of(&self, task: &Task<'p>, names: &mut Vec<Spanned<Name<'p>>>) {
        let file = self.spec.file;
        let is_here = |other: &Document| other.path == file.path;
        let mut add = |name, span| names.push(Spanned::new(name, span));
        // A placeholder comes before the path or command around it.
        if is_here(task.own.file) {
            for it in task.model.into_iter().flat_map(|it| &it.placeholders) {
                add(Name::Var(task.id, &it.name), it.span);
            }
            for spawn in task.spawns() {
                let Some(template) = self.index.template(task, &spawn.template) else { continue };
                let span = spawn.span_of(file.text(), template.name).unwrap_or(spawn.template.span);
                add(Name::Task(template.id), span);
                for var in spawn.vars.iter().flat_map(|it| &it.value) {
                    add(Name::Var(template.id, var), var.span);
                }
            }
        }
        for (_, var) in task.vars().filter(|(file, _)| is_here(file)) {
            add(Name::Var(task.id, &var.name), var.name.inner_span(file.text()));
        }
        for port in task.readings().chain(task.products()).filter(|it| is_here(it.file)) {
            add(Name::Path(port), port.entry.written.inner_span(file.text()));
        }
        for contract in task.parts().filter(|it| is_here(it.file)).map(|it| it.contract) {
            contract.id.iter().for_each(|id| add(Name::Task(task.id), id.inner_span(file.text())));
            contract.tags.iter().for_each(|tag| add(Name::Tag(tag), tag.inner_span(file.text())));
            contract.skills.iter().for_each(|it| add(Name::Skill(it), it.inner_span(file.text())));
        }
        for it in self.playbook.dependencies_of(task.id).iter().filter(|it| is_here(it.file)) {
            let name: &'p Text = it.name;
            name.strip_prefix("tag:")
                .into_iter()
                .for_each(|tag| add(Name::Tag(tag), name.inner_span(file.text())));
        }
    }

    fn add_scripts(&self, names: &mut Vec<Spanned<Name<'p>>>) {
        let file = self.spec.file;
        let checks = self.spec.model.checks().flat_map(|it| &it.commands);
        let run = checks.flat_map(|check| {
            check.scripts.iter().filter_map(|it| {
                Some((&*it.path, check.cmd.span_of(file.text(), it.range.clone())?))
            })
        });
        let declared = self.spec.model.task().into_iter().flat_map(|it| &it.contract.scripts);
        for (written, span) in run.chain(declared.map(|it| (&**it, it.inner_span(file.text())))) {
            let script = self.index.script(self.playbook, path::parent(&file.path), written);
            names.extend(script.map(|it| Spanned::new(Name::Script(it), span)));
        }
    }

    /// An output's whole path in a check or a prompt.
    fn mentioned_path(&self, offset: usize) -> Option<Spanned<Name<'p>>> {
        let word = paths::word_at(self.text(), offset).filter(|_| self.is_in_playbook())?;
        let word = self.text()[word].trim_start_matches("./");
        let output = self.index.flow(self.playbook).writers_of_file(word).first()?;
        Some(Spanned::new(Name::Path(*output), Span::of(word, self.text())))
    }
}
