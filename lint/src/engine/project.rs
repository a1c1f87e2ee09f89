//! The view of a project that indexes are built from. It notes what each one looks at.

use std::any::TypeId;
use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, MutexGuard};

use super::{FormatId, Model, Spec, Store, TextFile};
use crate::files::{FilePath, Tree};
use crate::parallel;
use crate::settings::Settings;

pub struct Project<'w> {
    store: &'w Store,
    reads: Mutex<Reads>,
}

/// What a result was computed from, besides the tree and the settings.
#[derive(Default)]
pub(crate) struct Reads {
    pub formats: BTreeSet<FormatId>,
    pub paths: BTreeSet<FilePath>,
}

impl<'w> Project<'w> {
    pub(crate) fn new(store: &'w Store) -> Self {
        Self { store, reads: Mutex::default() }
    }

    pub(crate) fn take_reads(&self) -> Reads {
        std::mem::take(&mut self.reads())
    }

    pub fn settings(&self) -> &'w Settings {
        &self.store.settings
    }

    pub fn tree(&self) -> &'w Tree {
        &self.store.tree
    }

    /// Every file that has a model of this type, in path order.
    pub fn all<M: Model>(&self) -> Vec<Spec<'w, M>> {
        self.reads().formats.insert(TypeId::of::<M>());
        self.store.all(TypeId::of::<M>()).filter_map(|parsed| parsed.document.spec()).collect()
    }

    /// One file's model. Unlike [`Self::all`], this parses and depends on that file alone.
    pub fn get<M: Model>(&self, path: &str) -> Option<Spec<'w, M>> {
        self.reads().paths.insert(path.into());
        self.store.get(path)?.document.spec()
    }

    /// What `parse` makes of a file that specs refer to, such as a script or a research note,
    /// walked or not. The result is kept, by path and type, until the file changes. `None` if the
    /// file is missing, outside the project, too large or not UTF-8.
    pub fn derive<T: Send + Sync + 'static>(
        &self,
        path: &str,
        parse: impl FnOnce(&str) -> T,
    ) -> Option<Arc<T>> {
        self.reads().paths.insert(path.into());
        let derived = self.store.derived(path, TypeId::of::<T>(), |text| Arc::new(parse(text)))?;
        derived.downcast().ok()
    }

    /// The text files that may hold one of `names`, excluded ones too. It is for an editor's
    /// requests: a rule would not be run again when the answer changes.
    pub(crate) fn texts_with(&self, names: &[&str]) -> Vec<TextFile> {
        let tree = self.tree();
        let files = self.store.words.files_with(tree, names);
        parallel::map(&files, |it| TextFile::read(tree, it)).into_iter().flatten().collect()
    }

    fn reads(&self) -> MutexGuard<'_, Reads> {
        self.reads.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
    }
}
