//! Who writes and who reads each path, across the playbooks of one project root.

use std::cell::{OnceCell, RefCell};

use itertools::{Either, Itertools};
use rustc_hash::FxHashMap;

use super::task::PortKey;
use super::{Playbook, Port, Task};
use crate::formats::task::model::paths::{PathPattern, PathSet};

/// A task with so few paths is quicker to search than the whole project.
const FEW: usize = 16;

pub(crate) struct Flow<'p> {
    pub(super) playbooks: Vec<usize>,
    products: Vec<Port<'p>>,
    producers: PathSet<'p, Port<'p>>,
    readers: PathSet<'p, Port<'p>>,
    files: OnceCell<FxHashMap<&'p str, Vec<Port<'p>>>>,
    sources: RefCell<FxHashMap<PortKey<'p>, Sources<'p>>>,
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
        Self {
            playbooks: playbooks.iter().map(|it| it.id).collect(),
            producers: PathSet::new(products.iter().map(|it| (it.path(), *it))),
            readers: PathSet::new(tasks().flat_map(Task::readings).map(|it| (it.path(), it))),
            products,
            files: OnceCell::new(),
            sources: RefCell::default(),
        }
    }

    /// In path order of their tasks.
    pub fn products(&self) -> &[Port<'p>] {
        &self.products
    }

    pub fn producers<'s>(&'s self, path: &'s PathPattern) -> impl Iterator<Item = Port<'p>> + 's {
        self.producers.overlapping(path)
    }

    /// The [`Self::producers`] of an input. Several rules ask, and there is mostly just one.
    pub fn sources(&self, input: Port<'p>) -> impl Iterator<Item = Port<'p>> + '_ {
        let all = || self.producers(input.path());
        let find = || all().at_most_one().map_or(Sources::Several, Sources::AtMostOne);
        match *self.sources.borrow_mut().entry(input.key()).or_insert_with(find) {
            Sources::AtMostOne(sole) => Either::Left(sole.into_iter()),
            Sources::Several => Either::Right(all()),
        }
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
            Some(_) => self.producers(path).any(|it| it.task == task.id),
        }
    }

    pub fn reads(&self, task: &Task<'p>, path: &PathPattern) -> bool {
        match task.readings().nth(FEW) {
            None => task.readings().any(|it| it.path().overlaps(path)),
            Some(_) => self.readers(path).any(|it| it.task == task.id),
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
}
