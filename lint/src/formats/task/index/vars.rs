//! Which vars pass from a spawner to a template.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Playbook, ResolvedSpawn, Task, TaskId};
use crate::engine::Document;
use crate::formats::task::model::Var;

/// What the runtime fills in by itself.
pub(crate) const BUILT_IN_VARS: [&str; 3] = ["taskId", "wave", "projectDir"];

type Declared<'p> = (&'p Document, &'p Var);

/// Each part is worked out once, however many spawns ask for it.
#[derive(Default)]
pub(super) struct Vars<'p> {
    everywhere: OnceCell<Rc<FxHashSet<&'p str>>>,
    by_spawner: RefCell<FxHashMap<TaskId, Rc<Inherited<'p>>>>,
    by_template: RefCell<FxHashMap<TaskId, Rc<Required<'p>>>>,
    /// For a spawner and a template, how many required vars are inherited.
    met: RefCell<FxHashMap<(TaskId, TaskId), usize>>,
}

/// The names that have a value in a spawner's children without being passed.
pub(crate) struct Inherited<'p> {
    everywhere: Rc<FxHashSet<&'p str>>,
    from_lineage: FxHashSet<&'p str>,
}

/// A template's required vars, but for those that the whole playbook has.
struct Required<'p> {
    vars: Vec<Declared<'p>>,
    times: FxHashMap<&'p str, usize>,
}

/// The required vars that a spawn gives no value.
#[derive(Default)]
pub(crate) struct MissingVars<'p> {
    pub count: usize,
    pub first: Vec<Declared<'p>>,
}

impl Inherited<'_> {
    pub fn contains(&self, name: &str) -> bool {
        self.everywhere.contains(name) || self.from_lineage.contains(name)
    }
}

impl Required<'_> {
    fn count_among<'n>(&self, distinct: impl Iterator<Item = &'n str>) -> usize {
        distinct.filter_map(|name| self.times.get(name)).sum()
    }
}

impl<'p> Task<'p> {
    /// Those of its PARAMS.yml, then those of its `vars`.
    pub(crate) fn vars(&self) -> impl Iterator<Item = Declared<'p>> + use<'p> {
        let params =
            self.params.into_iter().flat_map(|(file, it)| it.vars.iter().map(move |it| (file, it)));
        let file = self.own.file;
        params.chain(self.own.contract.vars.iter().map(move |it| (file, it)))
    }

    /// Its vars, and the keys that the runtime keeps as vars.
    pub(crate) fn var_names(&self) -> impl Iterator<Item = &'p str> + use<'p> {
        let names = self.vars().map(|(_, it)| &it.name).chain(&self.own.contract.other_keys);
        names.map(|it| &**it)
    }

    fn required_vars(&self) -> impl Iterator<Item = Declared<'p>> + use<'p> {
        let (file, vars) = self
            .params
            .map_or((self.own.file, &self.own.contract.vars), |(file, it)| (file, &it.vars));
        vars.iter().filter(|it| it.is_required).map(move |it| (file, it))
    }
}

impl<'p> Playbook<'p> {
    pub(crate) fn inherited_vars(&self, spawner: &Task<'p>) -> Rc<Inherited<'p>> {
        let inherited = || {
            let lineage = self.ancestors(spawner.id).chain([spawner.id]);
            let declared = lineage.flat_map(|it| self[it].var_names());
            // A template that uses a var was given it, and hands it on.
            let used = spawner.model.into_iter().flat_map(|it| &it.placeholders);
            let from_lineage = declared.chain(used.map(|it| it.as_str())).collect();
            Rc::new(Inherited { everywhere: self.vars_everywhere().clone(), from_lineage })
        };
        self.passing.by_spawner.borrow_mut().entry(spawner.id).or_insert_with(inherited).clone()
    }

    fn vars_everywhere(&self) -> &Rc<FxHashSet<&'p str>> {
        self.passing.everywhere.get_or_init(|| {
            let of_root = self.root.into_iter().flat_map(|it| self[it].var_names());
            Rc::new(of_root.chain(self.vars()).chain(BUILT_IN_VARS).collect())
        })
    }

    fn required_by(&self, template: &Task<'p>) -> Rc<Required<'p>> {
        let required = || {
            let everywhere = self.vars_everywhere();
            let vars: Vec<_> = template
                .required_vars()
                .filter(|(_, it)| !everywhere.contains(&*it.name))
                .collect();
            let mut times = FxHashMap::default();
            for (_, var) in &vars {
                *times.entry(&*var.name).or_default() += 1;
            }
            Rc::new(Required { vars, times })
        };
        self.passing.by_template.borrow_mut().entry(template.id).or_insert_with(required).clone()
    }
}

impl<'p> ResolvedSpawn<'_, 'p> {
    /// Lists at most `most`. None are missing if what is passed cannot be known.
    pub fn missing_vars(&self, playbook: &Playbook<'p>, most: usize) -> MissingVars<'p> {
        let (Some(template), Some(passed)) = (self.template, &self.spawn.vars) else {
            return MissingVars::default();
        };
        let (required, inherited) =
            (playbook.required_by(template), playbook.inherited_vars(self.spawner));
        let passed: FxHashSet<&str> =
            passed.iter().map(|it| it.as_str()).filter(|it| !inherited.contains(it)).collect();
        let mut met = playbook.passing.met.borrow_mut();
        let met = met
            .entry((self.spawner.id, template.id))
            .or_insert_with(|| required.count_among(inherited.from_lineage.iter().copied()));
        let count = required.vars.len() - *met - required.count_among(passed.iter().copied());
        let is_missing =
            |(_, it): &Declared<'p>| !passed.contains(&*it.name) && !inherited.contains(&it.name);
        let first = required.vars.iter().copied().filter(is_missing).take(count.min(most));
        MissingVars { count, first: first.collect() }
    }
}
