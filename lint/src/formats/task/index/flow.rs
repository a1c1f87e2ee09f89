//! Who writes and who reads each path, across the playbooks of one project root.

use std::cell::{OnceCell, RefCell};

use itertools::{Either, Itertools};
use rustc_hash::FxHashMap;

use super::{Playbook, Port, Task, TaskId};
use crate::formats::task::model::paths::{PathPattern, PathSet};

/// A task with so few paths is quicker to search than the whole project.
const FEW: usize = 16;

pub(crate) struct Flow<'p> {
    pub(super) playbooks: Vec<usize>,
    pub(super) has_skills: OnceCell<bool>,
    products: Vec<Port<'p>>,
    readings: Vec<Port<'p>>,
    producers: PathSet<'p, Port<'p>>,
    readers: PathSet<'p, Port<'p>>,
    files: OnceCell<FxHashMap<&'p str, Vec<Port<'p>>>>,
    sources: RefCell<FxHashMap<&'p str, Sources<'p>>>,
    word_uses: OnceCell<FxHashMap<&'p str, usize>>,
}

/// The producers of one input.
#[derive(Clone, Copy)]
enum Sources<'p> {
    AtMostOne(Option<Port<'p>>),
    Several,
}

impl<'p> Flow<'p> {
    pub(super) fn new(playbooks: &[&Playbook<'p>]) -> Self {
        let tasks = || playbooks.iter().flat_map(|it| &it.tasks);
        let products: Vec<_> = tasks().flat_map(Task::products).collect();
        let readings: Vec<_> = tasks().flat_map(Task::readings).collect();
        Self {
            playbooks: playbooks.iter().map(|it| it.id).collect(),
            producers: PathSet::new(products.iter().map(|it| (it.path(), *it))),
            readers: PathSet::new(readings.iter().map(|it| (it.path(), *it))),
            products,
            readings,
            word_uses: OnceCell::new(),
            has_skills: OnceCell::new(),
            files: OnceCell::new(),
            sources: RefCell::default(),
        }
    }

    /// In path order of their tasks.
    pub fn products(&self) -> &[Port<'p>] {
        &self.products
    }

    /// What is written, then what is read.
    pub fn ports(&self) -> impl Iterator<Item = Port<'p>> {
        self.products.iter().chain(&self.readings).copied()
    }

    /// How often each word comes in the declared paths.
    pub fn word_uses(&self) -> &FxHashMap<&'p str, usize> {
        self.word_uses.get_or_init(|| {
            let mut uses = FxHashMap::default();
            for word in self.ports().flat_map(|it| it.entry.words()) {
                *uses.entry(word).or_default() += 1;
            }
            uses
        })
    }

    pub fn producers<'s>(&'s self, path: &'s PathPattern) -> impl Iterator<Item = Port<'p>> + 's {
        self.producers.overlapping(path)
    }

    /// The [`Self::producers`] of an input. Several rules ask, and there is mostly just one.
    pub fn sources(&self, input: Port<'p>) -> impl Iterator<Item = Port<'p>> + '_ {
        match self.summary(input) {
            Sources::AtMostOne(sole) => Either::Left(sole.into_iter()),
            Sources::Several => Either::Right(self.producers(input.path())),
        }
    }

    /// The [`Self::sources`] of an input that are in its own playbook.
    pub fn own_sources(&self, input: Port<'p>) -> impl Iterator<Item = Port<'p>> + '_ {
        let playbook = input.task.playbook;
        match self.summary(input) {
            Sources::AtMostOne(sole) => {
                Either::Left(sole.filter(|it| it.task.playbook == playbook).into_iter())
            }
            Sources::Several => {
                let runs = self.producers.runs(input.path());
                Either::Right(runs.flat_map(move |it| in_playbook(it, playbook)).copied())
            }
        }
    }

    fn summary(&self, input: Port<'p>) -> Sources<'p> {
        let find = || {
            self.producers(input.path()).at_most_one().map_or(Sources::Several, Sources::AtMostOne)
        };
        *self.sources.borrow_mut().entry(input.path().text()).or_insert_with(find)
    }

    pub fn readers<'s>(&'s self, path: &'s PathPattern) -> impl Iterator<Item = Port<'p>> + 's {
        self.readers.overlapping(path)
    }

    /// False if [`Self::producers`] may give outputs that do not overlap.
    pub fn is_exact(&self) -> bool {
        self.producers.is_exact()
    }

    pub fn writes(&self, task: &Task<'p>, path: &PathPattern) -> bool {
        match task.products().nth(FEW) {
            None => task.products().any(|it| it.path().overlaps(path)),
            Some(_) => self.producers.runs(path).any(|it| has_task(it, task.id)),
        }
    }

    pub fn reads(&self, task: &Task<'p>, path: &PathPattern) -> bool {
        match task.readings().nth(FEW) {
            None => task.readings().any(|it| it.path().overlaps(path)),
            Some(_) => self.readers.runs(path).any(|it| has_task(it, task.id)),
        }
    }

    /// The outputs that are exactly this one file, in path order of their tasks.
    pub fn writers_of_file(&self, file: &str) -> &[Port<'p>] {
        let files = self.files.get_or_init(|| {
            let mut files: FxHashMap<&str, Vec<Port<'p>>> = FxHashMap::default();
            for port in self.products.iter().filter(|it| it.path().is_literal_file()) {
                files.entry(port.path().text()).or_default().push(*port);
            }
            files
        });
        files.get(file).map_or(&[], Vec::as_slice)
    }

    /// The [`Self::writers_of_file`] that are in `playbook`.
    pub fn writers_in(&self, playbook: &Playbook<'_>, file: &str) -> &[Port<'p>] {
        in_playbook(self.writers_of_file(file), playbook.id)
    }
}

/// `ports` are in the order of their tasks.
fn in_playbook<'s, 'p>(ports: &'s [Port<'p>], playbook: usize) -> &'s [Port<'p>] {
    let rest = &ports[ports.partition_point(|it| it.task.playbook < playbook)..];
    &rest[..rest.partition_point(|it| it.task.playbook == playbook)]
}

fn has_task(ports: &[Port<'_>], task: TaskId) -> bool {
    ports.binary_search_by_key(&task, |it| it.task).is_ok()
}
