//! The view of a project that layouts and indexes are built from. It notes what each one looks at.

use std::any::TypeId;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::{Model, Reads, Spec, Store, TextFile};
use crate::files::Tree;
use crate::parallel;
use crate::settings::Settings;

pub struct Project<'w> {
    store: &'w Store,
    tree: Tree,
    reads: Mutex<Reads>,
}

impl<'w> Project<'w> {
    pub(crate) fn new(store: &'w Store) -> Self {
        Self { store, tree: store.tree.noting(), reads: Mutex::default() }
    }

    pub(crate) fn take_reads(&self) -> Reads {
        Reads { asked: self.tree.take_asked(), ..std::mem::take(&mut self.reads()) }
    }

    pub fn settings(&self) -> &'w Settings {
        &self.store.settings
    }

    pub fn tree(&self) -> &Tree {
        &self.tree
    }

    /// Every file that has a model of this type, in path order.
    pub fn all<M: Model>(&self) -> Vec<Spec<'w, M>> {
        self.reads().formats.insert(TypeId::of::<M>());
        self.store.all(TypeId::of::<M>()).filter_map(|parsed| parsed.document.spec()).collect()
    }

    /// One file's model. Unlike [`Self::all`], this parses and depends on that file alone.
    pub fn get<M: Model>(&self, path: &str) -> Option<Spec<'w, M>> {
        self.note_text(path);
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
        self.note_text(path);
        self.store.derived.get(&self.store.tree, path, parse)
    }

    /// The text files that may hold one of `names`, excluded ones too. It is for an editor's
    /// requests: a rule would not be run again when the answer changes.
    pub(crate) fn texts_with(&self, names: &[&str]) -> Vec<TextFile> {
        let tree = &self.store.tree;
        let files = self.store.words.files_with(tree, names);
        parallel::map(&files, |it| TextFile::read(tree, it)).into_iter().flatten().collect()
    }

    /// What `build` makes of the tree and of derived files, for any layout or index that asks. It
    /// is kept, by its type, until something that it read changes. It must not read models.
    pub(crate) fn shared<T: Send + Sync + 'static>(&self, build: fn(&Project<'_>) -> T) -> Arc<T> {
        let (value, reads) = self.store.shared(build);
        self.reads().shared.insert(TypeId::of::<T>(), reads);
        value
    }

    fn note_text(&self, path: &str) {
        self.tree.note_place(path);
        let texts = &mut self.reads().texts;
        if !texts.contains(path) {
            texts.insert(path.into());
        }
    }

    fn reads(&self) -> MutexGuard<'_, Reads> {
        self.reads.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
