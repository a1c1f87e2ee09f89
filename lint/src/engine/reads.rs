//! What a result was computed from, and so which changes call for computing it again.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::FormatId;
use crate::files::{Asked, Changes, FilePath, Filter, Tree};

const MOST_ON_BOTH_SIDES: usize = 100;

#[derive(Default)]
pub(crate) struct Reads {
    /// Those of which it read every model.
    pub formats: BTreeSet<FormatId>,
    pub(super) texts: FxHashSet<FilePath>,
    /// Each picks paths of which it read the models, if they have any.
    pub(super) models: Vec<Filter>,
    pub asked: Asked,
    /// Those of each kept result that it used.
    pub(super) kept: Vec<Arc<Reads>>,
    /// What it says of a named file depends on files outside that one's scope.
    pub needs_everything: bool,
}

impl Reads {
    /// Whether it read something that `changes` to the tree, or new `texts`, can alter. Whether
    /// such a text is a model of one of its `formats` is known only once that is parsed.
    pub fn is_changed_by(&self, changes: &Changes, texts: &BTreeSet<FilePath>) -> bool {
        texts.iter().any(|it| self.texts.contains(it) || self.models.iter().any(|picks| picks(it)))
            || self.asked.is_changed_by(changes)
            || is_too_much(self.kept.len(), changes, texts)
            || self.kept.iter().any(|it| it.is_changed_by(changes, texts))
    }

    /// See [`Tree::outdated`].
    pub fn outdated(&self, tree: &Tree, wanted: &dyn Fn(&str) -> bool) -> Vec<FilePath> {
        let mut paths = tree.outdated(&self.asked, wanted);
        paths.extend(self.kept.iter().flat_map(|it| it.outdated(tree, wanted)));
        paths
    }
}

/// Whether to give up so many kept `results` unseen, as testing each against each change would
/// cost more than making them again.
pub(super) fn is_too_much(results: usize, changes: &Changes, texts: &BTreeSet<FilePath>) -> bool {
    results.min(changes.places.len() + texts.len()) > MOST_ON_BOTH_SIDES
}
