//! What a result was computed from, and so which changes call for computing it again.

use std::any::TypeId;
use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::FormatId;
use crate::files::{Asked, Changes, FilePath, Tree};

#[derive(Default)]
pub(crate) struct Reads {
    /// Those of which it read every model.
    pub formats: BTreeSet<FormatId>,
    pub(super) texts: FxHashSet<FilePath>,
    pub(super) asked: Asked,
    /// Those of each shared value that it used.
    pub(super) shared: FxHashMap<TypeId, Arc<Reads>>,
}

impl Reads {
    /// Whether it read something that `changes` to the tree, or new `texts`, can alter. Whether
    /// such a text is a model of one of its `formats` is known only once that is parsed.
    pub fn is_changed_by(&self, changes: &Changes, texts: &BTreeSet<FilePath>) -> bool {
        texts.iter().any(|it| self.texts.contains(it))
            || self.asked.is_changed_by(changes)
            || self.shared.values().any(|it| it.is_changed_by(changes, texts))
    }

    /// See [`Tree::outdated`]. It leaves out what shared values asked.
    pub fn outdated(&self, tree: &Tree, wanted: &dyn Fn(&str) -> bool) -> Vec<FilePath> {
        tree.outdated(&self.asked, wanted)
    }
}
