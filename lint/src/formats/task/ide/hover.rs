//! What a key means, who writes and reads a path, what a task waits for, and which dialect applies.

use super::{PATH, Site, TAG, TASK, names};
use crate::engine::ide_prelude::*;
use crate::formats::agent::SKILL;
use crate::formats::task::index::{Dialect, Port, Task, TaskId};
use crate::formats::task::model::{Content, TaskKind};
use crate::prose::{markdown_code, markdown_text};

impl<'p> Site<'_, 'p> {
    pub(super) fn hover(&self, offset: usize) -> Option<Hover> {
        let path = &self.spec.file.path;
        let names = names::in_playbook(self.index, self.playbook, Search::At(path, offset));
        if let Some(name) = Mention::innermost(names.into_iter(), path, offset).first() {
            return Some(Hover { span: name.at.span, markdown: self.describe(name)? });
        }
        let key = self.cursor(offset).and_then(|(cursor, schema)| cursor.schema_hover(schema));
        let line = Span::line_at(self.text(), offset);
        match (&self.spec.content, key) {
            (Content::Manifest(_), Some(key)) if key.span.start == line.start => Some(Hover {
                markdown: format!("{}\n\n{}", key.markdown, self.describe_dialect()),
                ..key
            }),
            (_, Some(key)) => Some(key),
            (Content::Manifest(_), None)
                if line.start == 0 || self.text()[line].starts_with("name:") =>
            {
                Some(Hover { span: line, markdown: self.describe_dialect() })
            }
            (Content::Task(_), None)
                if line.start == 0 || self.text()[line].starts_with("title:") =>
            {
                Some(Hover { span: line, markdown: self.describe_task(self.task?) })
            }
            _ => None,
        }
    }

    fn describe(&self, Mention { symbol, name, .. }: &Mention<'_>) -> Option<String> {
        Some(match &symbol.kind {
            kind if *kind == TASK => self.describe_task(self.index.task(symbol)?),
            kind if *kind == PATH && self.is_in_playbook() => {
                self.describe_path(self.index.port(symbol)?.1)
            }
            kind if *kind == TAG => {
                let (_, bearers) = self.playbook.tags().find(|(tag, _)| tag == name)?;
                format!(
                    "The tag {} of {}.",
                    markdown_code(name),
                    self.list(bearers.iter().copied())?
                )
            }
            kind if *kind == SKILL => {
                let folder = self.index.skills(self.playbook).get(name)?;
                format!("The skill in {}.", markdown_code(folder))
            }
            kind if *kind == SymbolKind::FILE => format!("Runs {}.", markdown_code(name)),
            _ => {
                let owner = self.index.var_owner(symbol)?;
                let (_, var) = owner.vars().find(|(_, it)| *it.name == **name)?;
                let need = if var.is_required { "a required" } else { "an optional" };
                let first = format!(
                    "{}: {need} var of {}.",
                    markdown_code(name),
                    markdown_code(owner.name)
                );
                [first]
                    .into_iter()
                    .chain(var.description.as_deref().map(markdown_text))
                    .join("\n\n")
            }
        })
    }

    fn describe_task(&self, task: &Task<'p>) -> String {
        let (playbook, contract) = (self.index.playbook_of(task.id), task.own.contract);
        let title = contract
            .title
            .as_deref()
            .map(|it| format!(": {}", markdown_text(it)))
            .unwrap_or_default();
        let standing = match task.kind {
            _ if !self.is_in_playbook() => "It is in no playbook.".to_owned(),
            TaskKind::Root => "The playbook's root task.".to_owned(),
            TaskKind::Template => {
                match self.list(self.index.spawns_of(task).iter().map(|it| it.spawner.id)) {
                    Some(spawners) => format!("A template, spawned by {spawners}."),
                    None => "A template.".to_owned(),
                }
            }
            TaskKind::Static if task.is_idle => {
                "The runtime does not find it, so it never runs.".to_owned()
            }
            TaskKind::Static => {
                let upstream = playbook
                    .statics()
                    .map(|it| it.id)
                    .filter(|it| playbook.is_upstream(*it, task.id));
                let nearest_first =
                    upstream.sorted_by_key(|it| std::cmp::Reverse(playbook.rank(*it)));
                self.list(nearest_first).map_or("Nothing is upstream of it.".to_owned(), |it| {
                    format!("Upstream: {it}.")
                })
            }
        };
        let heading = format!("{}{title}", markdown_code(task.name));
        [heading]
            .into_iter()
            .chain(contract.description.as_deref().map(markdown_text))
            .chain([standing])
            .join("\n\n")
    }

    fn describe_path(&self, port: Port<'p>) -> String {
        let [producers, readers] =
            self.ends_of(port).map(|ports| self.list(ports.iter().map(|it| it.task)));
        let producers = match (producers, self.file_of(port)) {
            (Some(producers), _) => format!("Produced by {producers}."),
            (None, Some(_)) => "It is in the project, and no task produces it.".to_owned(),
            (None, None) => "No task produces it.".to_owned(),
        };
        let readers = readers
            .map_or("No task lists it as an input.".to_owned(), |it| format!("Read by {it}."));
        format!("{}\n\n{producers}\n\n{readers}", markdown_code(port.path().text()))
    }

    fn describe_dialect(&self) -> String {
        let order = match self.playbook.dialect {
            Dialect::Wbs => "Tasks run by their declared edges, then in folder order.",
            Dialect::Chained => "Siblings run in folder order, and declared edges are ignored.",
            Dialect::Plain if self.playbook.follows_folders() => {
                "No edge is declared, so siblings run in folder order."
            }
            Dialect::Listed | Dialect::Plain => "Only declared edges give the order.",
        };
        format!(
            "Dialect `{}`, because {}. {order}",
            self.playbook.dialect.name(),
            self.playbook.evidence.describe(markdown_code)
        )
    }

    /// `None` if there are none.
    fn list(&self, tasks: impl Iterator<Item = TaskId>) -> Option<String> {
        let names = tasks.unique().map(|it| markdown_code(self.index[it].name));
        Some(prose::series(names, "and")).filter(|it| !it.is_empty())
    }
}
