//! Outputs that nobody lists as an input, but that a prompt, check, skill or script names.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::orphans::Gatherers;
use super::{Playbook, Playbooks, Port, Task};
use crate::files::path;
use crate::formats::task::model::paths::{self, NamedPaths, ProsePath, Voice};
use crate::formats::task::model::{Content, ScriptUse};

/// What `Project::derive` keeps of a skill or a script.
struct Words(Vec<ProsePath>);

/// Strikes outputs off as it meets texts that name them.
struct Search<'g, 's, 'p> {
    index: &'s Playbooks<'p>,
    /// Those of each playbook.
    gatherers: &'g [Gatherers<'s, 'p>],
    paths: NamedPaths<'p>,
    /// For each distinct path of each playbook, the outputs that are still unnamed.
    unnamed: Vec<Vec<Port<'p>>>,
    /// For each word or file met so far, the paths that it names and that still have such outputs.
    by_word: FxHashMap<&'p str, Vec<usize>>,
    by_file: FxHashMap<String, Vec<usize>>,
}

/// Those of `outputs` that no other reader names.
pub(super) fn unnamed<'s, 'p>(
    index: &'s Playbooks<'p>,
    gatherers: &[Gatherers<'s, 'p>],
    outputs: Vec<Port<'p>>,
) -> Vec<Port<'p>> {
    if outputs.is_empty() {
        return outputs;
    }
    let mut everywhere = Search::new(index, gatherers, outputs);
    everywhere.read_ci("");
    let by_root =
        everywhere.left().into_iter().into_group_map_by(|it| &index.playbook_of(it.task).home.root);
    let mut unnamed = Vec::new();
    for (root, outputs) in by_root {
        let mut search = Search::new(index, gatherers, outputs);
        if !root.is_empty() {
            search.read_ci(root);
        }
        index.sharing(&index.flows[root]).for_each(|it| search.read_playbook(it));
        unnamed.extend(search.left());
    }
    unnamed.sort_by_key(Port::key);
    unnamed
}

/// A text's playbook, and its task if it has one.
type Reader<'s, 'p> = (&'s Playbook<'p>, Option<&'s Task<'p>>);

impl<'g, 's, 'p> Search<'g, 's, 'p> {
    fn new(
        index: &'s Playbooks<'p>,
        gatherers: &'g [Gatherers<'s, 'p>],
        outputs: Vec<Port<'p>>,
    ) -> Self {
        let groups =
            outputs.into_iter().into_group_map_by(|it| (it.task.playbook, it.path().text()));
        let unnamed = groups.into_values().collect_vec();
        let paths = NamedPaths::new(unnamed.iter().map(|it| it[0].path()));
        let (by_word, by_file) = Default::default();
        Self { index, gatherers, paths, unnamed, by_word, by_file }
    }

    fn left(self) -> Vec<Port<'p>> {
        self.unnamed.concat()
    }

    fn read_ci(&mut self, root: &str) {
        let index = self.index;
        for file in index.ci_files(root) {
            self.read_file((&index.lone, None), &file);
        }
    }

    fn read_playbook(&mut self, playbook: &'s Playbook<'p>) {
        for spec in &playbook.files {
            let (mentions, checks) = match &spec.model.content {
                Content::Manifest(it) => (&it.mentions, &it.checks),
                Content::Goal(it) => (&it.mentions, &it.checks),
                _ => continue,
            };
            self.read_words((playbook, None), mentions.iter().chain(checks.mentions()));
        }
        if let Some(workflow) = &playbook.home.workflow {
            self.read_file((playbook, None), workflow);
        }
        for task in &playbook.tasks {
            let reader = (playbook, Some(task));
            self.read_words(reader, task.mentions());
            for script in &task.own.contract.scripts {
                self.read_script(reader, task.folder(), script);
            }
            for skill in task.parts().flat_map(|it| &it.contract.skills) {
                if let Some(folder) = self.index.skills(playbook).get(skill) {
                    self.read_skill(reader, folder);
                }
            }
        }
    }

    fn read_words(
        &mut self,
        reader: Reader<'s, 'p>,
        mentions: impl Iterator<Item = &'p ProsePath>,
    ) {
        for mention in mentions {
            let known = self.by_word.remove(&*mention.word);
            let mut named = known.unwrap_or_else(|| self.paths.named_by(mention).collect());
            self.strike(reader, &mut named);
            self.by_word.insert(&mention.word, named);
            if ScriptUse::has_script_extension(&mention.word) {
                let folder = reader.1.map_or(reader.0.folder(), |it| it.folder());
                self.read_script(reader, folder, &mention.word);
            }
        }
    }

    fn read_skill(&mut self, reader: Reader<'s, 'p>, folder: &str) {
        let file = path::join(folder, "SKILL.md");
        self.read_file(reader, &file);
        let Some(words) = self.words_of(&file) else { return };
        for mention in words.0.iter().filter(|it| ScriptUse::has_script_extension(&it.word)) {
            self.read_script(reader, folder, &mention.word);
        }
    }

    /// A path that does not resolve, as behind a variable, means the playbook's scripts of that name.
    fn read_script(&mut self, reader: Reader<'s, 'p>, folder: &str, written: &str) {
        let (index, playbook) = (self.index, reader.0);
        let mut places = playbook.places(folder, written);
        match places.find(|it| self.by_file.contains_key(it) || self.words_of(it).is_some()) {
            Some(file) => self.read_file(reader, &file),
            None => {
                if let [file] = index.scripts_named(playbook, path::name(written)) {
                    self.read_file(reader, file);
                }
            }
        }
    }

    fn read_file(&mut self, reader: Reader<'s, 'p>, file: &str) {
        let mut named = self.by_file.remove(file).unwrap_or_else(|| {
            let words = self.words_of(file);
            let mentions = words.iter().flat_map(|it| &it.0);
            mentions.flat_map(|it| self.paths.named_by(it)).unique().collect()
        });
        self.strike(reader, &mut named);
        self.by_file.insert(file.to_owned(), named);
    }

    fn words_of(&self, file: &str) -> Option<Arc<Words>> {
        self.index.project.derive(file, |text| Words(paths::mentions(text, Voice::Prose).collect()))
    }

    /// A task that writes an output, or should have listed it as an input, is no reader of it.
    fn strike(&mut self, (playbook, task): Reader<'s, 'p>, named: &mut Vec<usize>) {
        let (index, gatherers) = (self.index, self.gatherers);
        named.retain(|at| {
            let outputs = &mut self.unnamed[*at];
            let Some(first) = outputs.first() else { return false };
            match task.filter(|_| playbook.holds(first.task)) {
                None => outputs.clear(),
                Some(task) if index.flow(playbook).writes(task, first.path()) => {}
                Some(task) => {
                    outputs.retain(|output| gatherers[playbook.id].gathers(task.id, *output))
                }
            }
            !outputs.is_empty()
        });
    }
}
