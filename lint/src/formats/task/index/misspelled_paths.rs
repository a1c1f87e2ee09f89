//! Paths that differ by a typo in one word from a path that the rest of the playbook agrees on.

use std::cell::OnceCell;
use std::collections::{BTreeMap, HashMap};

use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::disk::FilesOnDisk;
use super::task::PortKey;
use super::{Playbook, Playbooks, Port, Task};
use crate::files::{Place, path};
use crate::formats::task::model::{path_words, paths};
use crate::near;
use crate::span::Span;
use crate::text::{around, runs};

/// So many paths that differ in one word are a family, whose names may well be alike.
const FAMILY: usize = 8;
/// Real extensions that are one typo from another.
const EXTENSIONS: &str = "aac ai bak bat bib bin bson c cc cer cjs cpp crt cs cson csr css csv cts dat db \
    doc docx dot eps erb es ex exs fs geojson gif go gz h hh hpp hs htm html ini java jpeg jpg js \
    json jsonc jsonl jsx kt kts less lock log m map md mdc mdx mjs ml mli mm mmd mo mts ndjson odp \
    ods odt otf pb pdb pdf pem php pl png po pot ppt pptx ps psd pt pth py pyc pyi pyx qmd r rb \
    rbs rmd rs rst rtf sass scss sh so sql srt svg tar tex text tf tif tiff toml ts tsv tsx ttf \
    txt vtt webm webp xhtml xls xlsm xlsx xml xsd xsl xz yaml yml zsh";

pub(crate) struct MisspelledPath<'p> {
    pub port: Port<'p>,
    pub is_output: bool,
    /// The misspelled word of its path, and the word that belongs there.
    pub word: &'p str,
    pub meant: &'p str,
    /// Another entry with the right word. `None` if the task's own checks or prompt have it.
    pub evidence: Option<Place>,
}

impl MisspelledPath<'_> {
    pub fn meant_path(&self) -> String {
        let (before, after) = around(self.port.path().text(), self.word);
        [before, self.meant, after].concat()
    }
}

/// What comes before and after one word of a path.
type Slot<'p> = (&'p str, &'p str);

/// The distinct words that paths have in each slot, each with the first place that has it.
pub(super) struct Slots<'p, T>(FxHashMap<Slot<'p>, Words<'p, T>>);
type Words<'p, T> = SmallVec<[(&'p str, T); 1]>;

impl<'p, T: Copy> Slots<'p, T> {
    pub fn new(paths: impl Iterator<Item = (&'p str, T)>) -> Self {
        let mut slots: FxHashMap<Slot<'p>, Words<'p, T>> = FxHashMap::default();
        for (path, value) in paths.unique_by_with_hasher(|(path, _)| *path, FxBuildHasher) {
            for word in path_words(path) {
                slots.entry(around(path, word)).or_default().push((word, value));
            }
        }
        Self(slots)
    }

    /// The only other word that fits where `path` has `word`, and is one typo from it.
    pub fn near(&self, path: &'p str, word: &'p str) -> Option<(&'p str, T)> {
        let others = self.0.get(&around(path, word)).filter(|it| it.len() <= FAMILY)?;
        let is_near = |other: &str| {
            other != word
                && (near::same_but_for_case(word, other) || near::within_edits(word, other, 1))
        };
        others.iter().copied().filter(|(other, _)| is_near(other)).exactly_one().ok()
    }
}

/// What one task says, worked out only when it is asked for.
struct Own<'s, 'p> {
    task: &'s Task<'p>,
    /// Its paths and their folders before any glob, each with whether it is an output.
    sides: OnceCell<FxHashSet<(&'p str, bool)>>,
    named: OnceCell<Slots<'p, ()>>,
    words: OnceCell<HashMap<String, Vec<&'p str>>>,
}

impl<'p> Own<'_, 'p> {
    fn declares(&self, path: &'p str, as_output: bool) -> bool {
        let sides = self.sides.get_or_init(|| {
            let inputs = self.task.inputs().map(|it| (it.path().text(), false));
            let paths = inputs.chain(self.task.outputs().map(|it| (it.path().text(), true)));
            paths.flat_map(|(path, side)| [(path, side), (before_globs(path), side)]).collect()
        });
        sides.contains(&(path, as_output))
    }

    /// The word that its checks or prompt have where `path` has `word`.
    fn names_instead(&self, path: &'p str, word: &'p str) -> Option<&'p str> {
        let named = self.named.get_or_init(|| {
            let paths =
                self.task.mentions().map(|it| before_globs(it.word.trim_start_matches("./")));
            let others = paths.filter(|it| !self.declares(it, false) && !self.declares(it, true));
            Slots::new(others.map(|it| (it, ())))
        });
        let start = Some(before_globs(path)).filter(|it| Span::of(word, path).end <= it.len())?;
        Some(named.near(start, word)?.0)
    }

    /// Whether it has `word` a second time, in any letter case but that of `meant`.
    fn repeats(&self, word: &str, meant: &str) -> bool {
        let task = self.task;
        let all = self.words.get_or_init(|| {
            let entry = task.entry().map(|it| &it.file.text()[it.contract.span()]);
            let texts = [entry, task.model.map(|_| task.own.file.text()), Some(task.name)];
            texts.into_iter().flatten().flat_map(words).into_group_map_by(|it| it.to_lowercase())
        });
        all.get(&word.to_lowercase()).into_iter().flatten().filter(|it| **it != meant).count() != 1
    }
}

struct Search<'s, 'p> {
    index: &'s Playbooks<'p>,
    playbook: &'s Playbook<'p>,
    /// How often each word comes in the project's declared paths.
    uses: &'s FxHashMap<&'p str, usize>,
    declared: &'s dyn Fn() -> &'s Slots<'p, Port<'p>>,
    unproduced: &'s FxHashSet<PortKey<'p>>,
    disk: &'s FilesOnDisk<'s>,
}

impl<'p> Playbooks<'p> {
    pub(crate) fn misspelled_paths(&self) -> &BTreeMap<PortKey<'p>, MisspelledPath<'p>> {
        self.misspelled_paths.get_or_init(|| {
            let unproduced = &self.unproduced_inputs().iter().map(|it| it.input.key()).collect();
            let mut misspelled_paths = Vec::new();
            for (root, flow) in &self.flows {
                let playbooks = || self.sharing(flow);
                let uses = flow.word_uses();
                let slots = OnceCell::new();
                let declared = &|| {
                    slots.get_or_init(|| Slots::new(flow.ports().map(|it| (it.path().text(), it))))
                };
                let disk = &FilesOnDisk::new(self.project.tree(), root);
                for playbook in playbooks().filter(|it| it.is_complete()) {
                    let search = Search { index: self, playbook, uses, declared, unproduced, disk };
                    misspelled_paths
                        .extend(playbook.tasks.iter().flat_map(|it| search.in_task(it)));
                }
            }
            misspelled_paths.into_iter().map(|it| (it.port.key(), it)).collect()
        })
    }
}

impl<'p> Search<'_, 'p> {
    fn in_task(&self, task: &Task<'p>) -> Vec<MisspelledPath<'p>> {
        let own =
            Own { task, sides: OnceCell::new(), named: OnceCell::new(), words: OnceCell::new() };
        let read = task.inputs().chain(task.reviewed()).map(|it| (it, false));
        let ports = read.chain(task.outputs().map(|it| (it, true)));
        let misspelled_paths = ports.filter_map(|(port, is_output)| {
            let mut unique = port.entry.words().filter(|it| self.uses.get(it) == Some(&1));
            unique.find_map(|word| self.misspelled(&own, port, is_output, word))
        });
        misspelled_paths.collect()
    }

    fn misspelled(
        &self,
        own: &Own<'_, 'p>,
        port: Port<'p>,
        is_output: bool,
        word: &'p str,
    ) -> Option<MisspelledPath<'p>> {
        let path = port.path().text();
        let (meant, evidence) =
            own.names_instead(path, word).map(|it| (it, None)).or_else(|| {
                let (meant, other) = (self.declared)().near(path, word)?;
                self.vouches(own, other, (word, meant), is_output)
                    .then(|| (meant, Some(other.place())))
            })?;
        let is_typo = could_be_typo(path, word, meant)
            && !own.repeats(word, meant)
            && !self.is_accounted_for(port, is_output);
        is_typo.then_some(MisspelledPath { port, is_output, word, meant, evidence })
    }

    /// Whether `other`, which has `meant` where the task has `word`, shows the right spelling.
    fn vouches(
        &self,
        own: &Own<'_, 'p>,
        other: Port<'p>,
        (word, meant): (&str, &str),
        is_output: bool,
    ) -> bool {
        let (flow, path) = (self.index.flow(self.playbook), other.path().text());
        if own.declares(path, is_output) || flow.producers(other.path()).next().is_none() {
            return false;
        }
        let is_folder = around(path, meant).1.trim_end_matches('/').contains('/');
        let is_plural = word.trim_end_matches('s') == meant.trim_end_matches('s');
        // Two tasks may well write `result.json` and `results.json`, unless one restates the other.
        let is_below = |it: &Port<'p>| self.playbook.is_ancestor(own.task.id, it.task);
        let is_shared = is_extension(path, meant)
            || !is_output
            || flow.writers_in(self.playbook, path).iter().any(is_below);
        // A task that turns `a.json` into `a.bson`, or `maps/` into `map/`, declares both.
        (is_folder && !is_plural && meant.chars().count() > 4)
            || (is_shared && !own.declares(path, !is_output))
    }

    /// Whether the path may be right as it is, or is reported as an unproduced input.
    fn is_accounted_for(&self, port: Port<'p>, is_output: bool) -> bool {
        let (flow, path) = (self.index.flow(self.playbook), port.path());
        // `{{dir}}/**/*.md` overlaps nearly anything, however it is spelled.
        let is_specific = |it: Port<'p>| {
            it.task != port.task
                && paths::variables(it.path().text()).next().is_none_or(|it| it.start > 0)
        };
        path.is_outside
            || self.disk.has(path)
            || (!is_output
                && (self.unproduced.contains(&port.key())
                    || self.disk.ignores(path)
                    || flow.producers(path).any(is_specific)))
    }
}

/// `plan-a` and `plan-b`, `en` and `es`, and `.js` and `.ts` differ on purpose.
pub(super) fn could_be_typo(path: &str, word: &str, meant: &str) -> bool {
    let is_real = |word: &str| EXTENSIONS.split(' ').any(|it| it == word);
    // In other scripts, a short word has too many real neighbours.
    let shortest = if word.is_ascii() { 3 } else { 5 };
    if is_extension(path, word) {
        !is_real(word) && (is_real(meant) || meant.len() > 3)
    } else {
        meant.chars().count() >= shortest
    }
}

/// A check names `maps/**/*.svg` as `maps`.
pub(super) fn before_globs(path: &str) -> &str {
    path.find(['*', '?']).map_or(path.trim_end_matches('/'), |at| path::parent(&path[..at]))
}

pub(super) fn is_extension(path: &str, word: &str) -> bool {
    std::ptr::eq(path::extension(path), word)
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    runs(text, char::is_alphabetic)
}
