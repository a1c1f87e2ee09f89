//! The names in a playbook's files.

use super::{TAG, TASK, VAR, icon_of, path_symbol, symbol_of, var_symbol};
use crate::engine::ide_prelude::*;
use crate::formats::agent::{self, model::SKILL_FILE};
use crate::formats::task::index::{Playbook, Playbooks, Task, TaskId, unprefixed};
use crate::formats::task::model::{ConvergeFile, TaskKind, paths};
use crate::syntax::Text;

pub(super) fn in_playbook<'p>(
    index: &Playbooks<'p>,
    playbook: &Playbook<'p>,
    search: Search<'_>,
) -> Vec<Mention<'p>> {
    let mut scan = Scan { index, playbook, search, found: Vec::new() };
    for task in &playbook.tasks {
        let mut files = task.parts().map(|it| it.file).chain(task.params.map(|(file, _)| file));
        if !files.any(|it| search.covers(&it.path)) {
            continue;
        }
        if search.admits(task.name) {
            scan.definition(task);
        }
        if search.wants(&TASK) || search.wants(&TAG) {
            scan.edges(task);
        }
        if search.wants(&TASK) || search.wants(&VAR) {
            scan.spawns_and_vars(task);
        }
        if search.wants(&agent::SKILL) {
            scan.skills(task);
        }
        if let Search::At(..) = search {
            scan.paths(task);
        }
        if matches!(search, Search::Files(_)) && scan.is_playbook() {
            scan.files(task);
        }
    }
    for &spec in playbook.files.iter().filter(|it| search.covers(&it.file.path)) {
        if search.wants(&SymbolKind::FILE) {
            scan.scripts(spec);
        }
        if let Search::At(_, offset) = search {
            scan.output_at(spec, offset);
        }
    }
    scan.found
}

struct Scan<'s, 'p> {
    index: &'s Playbooks<'p>,
    playbook: &'s Playbook<'p>,
    search: Search<'s>,
    found: Vec<Mention<'p>>,
}

impl<'p> Scan<'_, 'p> {
    fn definition(&mut self, task: &Task<'p>) {
        let mut mention = Mention::unwritten(symbol_of(task), task.place());
        mention.can_rename = task.kind != TaskKind::Root && self.is_playbook();
        self.found.push(mention.listed_as(icon_of(task), task.name));
    }

    /// Its own names and tags, and those that it depends on.
    fn edges(&mut self, task: &Task<'p>) {
        let tag_symbol = |tag| TAG.symbol(self.playbook.folder(), tag);
        for part in task.parts() {
            if let Some(id) = &part.contract.id {
                self.task(task.id, part.file, id.excerpt(), MentionRole::Repeat);
            }
            for tag in &part.contract.tags {
                self.found.push(written(tag_symbol(tag), part.file, tag).defining());
            }
        }
        if let Some((file, entry)) = task.listing {
            self.steps(task.id, file, entry.name.excerpt());
        }
        for edge in self.playbook.dependencies_of(task.id) {
            if let Some(tag) = edge.name.strip_prefix("tag:") {
                self.found.push(written(tag_symbol(tag), edge.file, edge.name));
            } else if let Some(target) = edge.targets().next() {
                self.steps(target, edge.file, edge.name.excerpt());
            }
        }
    }

    /// A task may be named by a path, each step of which names a task.
    fn steps(&mut self, target: TaskId, file: &Document, whole: Excerpt<'p>) {
        let steps = self.playbook.follow(whole.text);
        if steps.last().is_none_or(|(_, last)| *last != target) {
            return self.task(target, file, whole, MentionRole::Reference);
        }
        for (step, id) in steps {
            self.task(id, file, whole.part(file.text(), &whole.text[step]), MentionRole::Reference);
        }
    }

    fn task(&mut self, id: TaskId, file: &Document, excerpt: Excerpt<'p>, role: MentionRole) {
        let task = &self.index[id];
        if !self.search.admits(task.name) {
            return;
        }
        let mut mention = Mention::in_scalar(symbol_of(task), &file.path, excerpt);
        if excerpt.text != task.name {
            // Where the number was left out, it stays out.
            mention.spelling = (excerpt.text == unprefixed(task.name)).then_some(unprefixed);
        }
        self.found.push(Mention { role, ..mention });
    }

    fn spawns_and_vars(&mut self, task: &Task<'p>) {
        let file = task.own.file;
        for it in task.model.into_iter().flat_map(|it| &it.placeholders) {
            self.found.push(Mention::new(var_symbol(task, it), file.at(it.span)));
        }
        for spawn in task.spawns() {
            let Some(template) = self.index.template(task, &spawn.template) else { continue };
            let name = spawn.span_of(file.text(), template.name);
            let at = file.at(name.unwrap_or(spawn.template.span));
            let mut mention = Mention::new(symbol_of(template), at);
            mention.spelling = name.and(mention.spelling);
            self.found.push(mention);
            for var in spawn.vars.iter().flat_map(|it| &it.value) {
                self.found.push(Mention::new(var_symbol(template, var), file.at(var.span)));
            }
        }
        for (file, var) in task.vars() {
            let mut mention = written(var_symbol(task, &var.name), file, &var.name);
            mention.can_rename = task.kind == TaskKind::Template;
            self.found.push(mention.defining());
        }
    }

    /// A task finds a skill by the name of its folder.
    fn skills(&mut self, task: &Task<'p>) {
        for part in task.parts() {
            for name in &part.contract.skills {
                let folder = self.index.skills(self.playbook).get(name);
                let file = folder.map(|it| path::join(it, SKILL_FILE)).unwrap_or_default();
                let symbol = agent::SKILL.symbol(self.index.project.tree().real(&file), name);
                self.found.push(written(symbol, part.file, name));
            }
        }
    }

    fn paths(&mut self, task: &Task<'p>) {
        for port in task.readings().chain(task.products()) {
            let symbol = path_symbol(self.playbook, port);
            self.found.push(written(symbol, port.file, &port.entry.written));
        }
    }

    /// Its inputs and outputs follow a folder that moves, whether they exist yet or not.
    fn files(&mut self, task: &Task<'p>) {
        for port in task.readings().chain(task.products()) {
            let Some(file) = path::resolve(&self.playbook.home.root, port.path().text()) else {
                continue;
            };
            let at = port.file.at(port.entry.written.excerpt().span);
            self.found.push(Mention::of_file(self.index.project.tree(), &file, at));
        }
    }

    fn scripts(&mut self, spec: Spec<'p, ConvergeFile>) {
        let file = spec.file;
        let checks = spec.model.checks().flat_map(|it| &it.commands);
        let run = checks.flat_map(|check| {
            check.scripts.iter().filter_map(|it| {
                Some((&*it.path, check.cmd.span_of(file.text(), it.range.clone())?))
            })
        });
        let declared = spec.model.task().into_iter().flat_map(|it| &it.contract.scripts);
        let folder = path::parent(&file.path);
        for (written, span) in run.chain(declared.map(|it| (&**it, it.inner_span(file.text())))) {
            let Some(script) = self.index.script(self.playbook, folder, written) else { continue };
            self.found.push(Mention::of_file(self.index.project.tree(), &script, file.at(span)));
        }
    }

    /// An output's whole path in a check or a prompt, where there is no other name.
    fn output_at(&mut self, spec: Spec<'p, ConvergeFile>, offset: usize) {
        let (file, text) = (spec.file, spec.file.text());
        if !self.is_playbook() || self.found.iter().any(|it| it.touches(&file.path, offset)) {
            return;
        }
        let Some(whole) = paths::word_at(text, offset) else { return };
        let word = text[whole].trim_start_matches("./");
        if let Some(&port) = self.index.flow(self.playbook).writers_of_file(word).first() {
            let at = file.at(Span::of(word, text));
            let mention = Mention::new(path_symbol(self.playbook, port), at);
            self.found.push(Mention { reach: Some(whole), ..mention });
        }
    }

    /// Rather than the holder of the lone tasks.
    fn is_playbook(&self) -> bool {
        !std::ptr::eq(self.playbook, &self.index.lone)
    }
}

fn written<'p>(symbol: Symbol, file: &Document, text: &'p Text) -> Mention<'p> {
    Mention::in_scalar(symbol, &file.path, text.excerpt())
}
