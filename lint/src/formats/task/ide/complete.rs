//! Completion of keys, task names, paths, skills, templates and vars.

use super::Site;
use crate::engine::ide_prelude::*;
use crate::formats::task::index::{BUILT_IN_VARS, Dialect, Evidence, Task};
use crate::formats::task::model::{Content, TaskKind};
use crate::schema::Key;
use crate::syntax::frontmatter;
use crate::text::is_name_character;

impl<'s, 'p> Site<'s, 'p> {
    pub(super) fn complete(&self, offset: usize) -> Option<Vec<Completion>> {
        if let Some(vars) = self.placeholder(offset) {
            return Some(vars);
        }
        let (cursor, schema) = self.cursor(offset)?;
        let mut completions = cursor.schema_completions(schema, |key| self.dialect_reads(key));
        if cursor.slot != Slot::Key && self.is_in_playbook() {
            completions
                .extend(self.values(&cursor, offset).into_iter().unique_by(|it| it.label.clone()));
        }
        Some(completions)
    }

    /// A playbook that shows no dialect yet may still take up the newest.
    fn dialect_reads(&self, key: &Key) -> bool {
        let is_open = matches!(self.playbook.evidence, Evidence::Nothing);
        let is_own = |name| {
            name == self.playbook.dialect.name() || (is_open && name == Dialect::Chained.name())
        };
        !key.has("x-dialects") || key.strings("x-dialects").any(is_own)
    }

    fn values(&self, cursor: &Cursor<'_>, offset: usize) -> Vec<Completion> {
        let task = self.task.or_else(|| self.entry_at(offset));
        match (&cursor.keys[..], self.task) {
            (["depends_on" | "dependencies"], Some(_))
            | (["tasks", "depends_on" | "dependencies"], None) => self.dependencies(cursor, task),
            (["inputs" | "materials"], Some(_)) | (["tasks", "inputs"], None) => {
                self.outputs(cursor, task).into_iter().chain(self.on_disk(cursor, offset)).collect()
            }
            (["references"], Some(_)) => self.on_disk(cursor, offset),
            (["name"], None) if matches!(self.spec.content, Content::Manifest(_)) => {
                vec![cursor.name(Icon::Module, path::name(&self.playbook.home.folder))]
            }
            (["skills" | "skill"] | ["vars" | "handoff", "skill"], Some(_))
            | (["tasks", "skill"], None) => {
                let skills = self.index.skills(self.playbook).iter().sorted();
                skills
                    .map(|(name, folder)| cursor.name(Icon::Function, name).with_detail(folder))
                    .collect()
            }
            (["spawn" | "spawns", "template"], Some(task)) => {
                let reachable = self
                    .playbook
                    .templates()
                    .filter(|it| self.index.template(task, it.name).is_some());
                reachable.map(|it| offer(cursor, Icon::Interface, it.name, it)).collect()
            }
            (["tags"], Some(_)) => {
                self.playbook.tags().map(|(tag, _)| cursor.name(Icon::Field, tag)).collect()
            }
            (["id"], Some(task)) => vec![offer(cursor, Icon::Function, task.name, task)],
            (["tasks", "path" | "id" | "name"], None) => {
                let unlisted = self.playbook.statics().filter(|it| it.listing.is_none());
                unlisted
                    .map(|it| offer(cursor, Icon::Function, &self.playbook.entry_path(it), it))
                    .collect()
            }
            _ => Vec::new(),
        }
    }

    /// The task of the `tasks` entry that starts last before `offset`.
    fn entry_at(&self, offset: usize) -> Option<&'s Task<'p>> {
        let starts = self
            .playbook
            .tasks
            .iter()
            .filter_map(|it| Some((it.entry()?.contract.span().start, it)));
        starts
            .filter(|(start, _)| *start <= offset)
            .max_by_key(|(start, _)| *start)
            .map(|(_, task)| task)
    }

    fn dependencies(&self, cursor: &Cursor<'_>, of: Option<&Task<'p>>) -> Vec<Completion> {
        let can_wait_for = |task: &&Task<'p>| {
            // Only declared edges can close a cycle; folder order gives way to them.
            let closes_cycle = |of: &Task<'p>| {
                !self.playbook.follows_folders() && self.playbook.is_upstream(of.id, task.id)
            };
            of.is_none_or(|of| of.id != task.id && !closes_cycle(of))
        };
        let tasks = self.playbook.statics().filter(|it| it.model.is_some()).filter(can_wait_for);
        let tasks = tasks.sorted_by_key(|it| of.is_some_and(|of| of.parent != it.parent));
        let tags = self.playbook.tags().map(|(tag, bearers)| {
            cursor
                .name(Icon::Field, &format!("tag:{tag}"))
                .with_detail(prose::count(bearers.len(), "task"))
        });
        tasks.map(|it| offer(cursor, Icon::Function, it.name, it)).chain(tags).collect()
    }

    /// The outputs of the tasks that `reader` waits for, then of those that it could wait for.
    fn outputs(&self, cursor: &Cursor<'_>, reader: Option<&Task<'p>>) -> Vec<Completion> {
        let playbook = self.playbook;
        let mut offers = Vec::new();
        for producer in playbook.tasks.iter().filter(|it| reader.is_none_or(|of| of.id != it.id)) {
            let late_for = reader.filter(|reader| {
                reader.is_ordered()
                    && producer.is_static()
                    && !playbook.is_upstream(producer.id, reader.id)
            });
            if late_for.is_some_and(|reader| !self.can_wait(reader, producer)) {
                continue;
            }
            let remark = if late_for.is_some() { ", not waited for yet" } else { "" };
            for output in producer.products().filter(|it| !it.path().has_variable) {
                let offer = cursor.name(Icon::File, output.path().text());
                let detail = format!("from {}{remark}", producer.name);
                offers.push((late_for.is_some(), offer.with_detail(detail)));
            }
        }
        offers.into_iter().sorted_by_key(|(is_late, _)| *is_late).map(|(_, it)| it).collect()
    }

    /// Whether an edge could put `reader` after `producer`. Only in `plain` does the first edge
    /// end the order of the folders.
    fn can_wait(&self, reader: &Task<'p>, producer: &Task<'p>) -> bool {
        let playbook = self.playbook;
        match playbook.dialect {
            Dialect::Chained => false,
            Dialect::Plain if playbook.follows_folders() => true,
            _ => !playbook.is_upstream(reader.id, producer.id),
        }
    }

    fn on_disk(&self, cursor: &Cursor<'_>, offset: usize) -> Vec<Completion> {
        let typed = &self.text()[cursor.word.start..offset];
        let paths = self.index.project.paths_from(&self.playbook.home.root, typed);
        paths.iter().map(|it| cursor.name(Icon::File, it)).collect()
    }

    /// The vars that can follow an open `{{`.
    fn placeholder(&self, offset: usize) -> Option<Vec<Completion>> {
        let (text, task) = (self.text(), self.task?);
        let word = Span::word_at(text, offset, is_name_character);
        let (before, after) = (&text[..word.start], &text[word.end..]);
        if !before.ends_with("{{") || before.ends_with("${{") {
            return None;
        }

        let own = task.vars().map(|(_, it)| &*it.name).chain(self.var_lines(task));
        let built_in = BUILT_IN_VARS.into_iter().filter(|_| task.kind == TaskKind::Template);
        let names = own
            .map(|it| (it, "var"))
            .chain(self.playbook.vars().map(|it| (it, "playbook var")))
            .chain(built_in.map(|it| (it, "built in")));
        let closing = if after.starts_with("}}") { "" } else { "}}" };
        let completions = names.unique_by(|(name, _)| *name).map(|(name, detail)| {
            Completion::name(Icon::Variable, name, word)
                .writing(format!("{name}{closing}"))
                .with_detail(detail)
        });
        Some(completions.collect())
    }

    /// The keys below `vars:`, for when the `{{` being typed keeps the YAML from parsing.
    fn var_lines(&self, task: &Task<'p>) -> impl Iterator<Item = &'p str> {
        let keys = frontmatter::key_lines(if task.is_read() { "" } else { self.text() })
            .map(|(key, _)| key);
        keys.skip_while(|key| *key != "vars")
            .skip(1)
            .take_while(|key| key.starts_with(' '))
            .map(str::trim)
    }
}

fn offer(cursor: &Cursor<'_>, icon: Icon, name: &str, task: &Task<'_>) -> Completion {
    let title = task.own.contract.title.as_deref().unwrap_or_default();
    cursor.name(icon, name).with_detail(prose::printable(title))
}
