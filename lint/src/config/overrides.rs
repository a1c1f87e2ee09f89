//! The `[[overrides]]` tables. An editor adds one for each finding that is ignored in JSON, so
//! there may be many.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::RuleLevels;
use crate::files::path;
use crate::settings::Globs;

#[derive(Clone, Debug, Default)]
pub(super) struct Overrides {
    tables: Vec<(Globs, RuleLevels)>,
    /// The positions of the tables, by each of their [`Globs::bases`].
    by_base: FxHashMap<String, Vec<usize>>,
    /// The distinct levels of the tables.
    pub levels: Vec<RuleLevels>,
}

impl Overrides {
    pub fn new(tables: Vec<(Globs, RuleLevels)>) -> Self {
        let mut by_base: FxHashMap<String, Vec<usize>> = FxHashMap::default();
        for (at, (files, _)) in tables.iter().enumerate() {
            files.bases.iter().for_each(|it| by_base.entry(it.clone()).or_default().push(at));
        }
        let levels = tables.iter().map(|(_, levels)| levels).unique().cloned().collect();
        Self { tables, by_base, levels }
    }

    /// The levels of the tables that match `file`, the last first.
    pub fn of(&self, file: &str) -> impl Iterator<Item = &RuleLevels> {
        let near = path::upwards(file).filter_map(|it| self.by_base.get(it));
        let tables =
            near.map(|it| it.iter().rev()).kmerge_by(|a, b| a > b).map(|at| &self.tables[*at]);
        tables.filter(|(files, _)| files.matches(file)).map(|(_, levels)| levels)
    }
}
