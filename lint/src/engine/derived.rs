//! What was made from the text of files that specs refer to, kept until that text changes.

use std::any::{Any, TypeId};
use std::sync::Arc;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::document::decode;
use crate::files::{Changes, FilePath, Source, Tree, is_within_any};

#[derive(Default)]
pub(super) struct Derived(Mutex<FxHashMap<FilePath, Made>>);

struct Made {
    /// Of the text. `None` if there was none to be had.
    digest: Option<u64>,
    values: FxHashMap<TypeId, Arc<dyn Any + Send + Sync>>,
}

impl Derived {
    pub fn get<T: Send + Sync + 'static>(
        &self,
        tree: &Tree,
        path: &str,
        parse: impl FnOnce(&str) -> T,
    ) -> Option<Arc<T>> {
        if let Some(made) = self.0.lock().get(path) {
            made.digest?;
            if let Some(known) = made.values.get(&TypeId::of::<T>()) {
                return known.clone().downcast().ok();
            }
        }
        let source = read(tree, path);
        let value = source.as_ref().map(|it| Arc::new(parse(it.text())));
        let mut files = self.0.lock();
        let made = files.entry(path.into()).or_insert_with(|| Made {
            digest: source.as_ref().map(Source::digest),
            values: FxHashMap::default(),
        });
        made.values.insert(TypeId::of::<T>(), value.clone()?);
        value
    }

    /// What was made from `path` already, if it had this very text.
    pub fn known<T: Send + Sync + 'static>(&self, path: &str, source: &Source) -> Option<Arc<T>> {
        let files = self.0.lock();
        let made = files.get(path).filter(|it| it.digest == Some(source.digest()))?;
        made.values.get(&TypeId::of::<T>())?.clone().downcast().ok()
    }

    pub fn forget(&mut self, path: &str) {
        self.0.lock().remove(path);
    }

    /// Drops what `changes` may alter outside the walk, where no change names a file.
    pub fn forget_unwalked(&mut self, tree: &Tree, changes: &Changes) {
        let mut files = self.0.lock();
        if changes.is_everything {
            files.retain(|path, made| tree.entry(path).is_some() && made.digest.is_some());
        } else if !changes.places.is_empty() {
            files.retain(|it, _| !is_within_any(it, &changes.places) || tree.entry(it).is_some());
        }
    }

    /// The files that the walk does not reach, and whose text is no longer what it was.
    pub fn outdated(&self, tree: &Tree) -> Vec<FilePath> {
        let files = self.0.lock();
        let outdated = files.iter().filter(|(path, made)| {
            tree.entry(path).is_none()
                && read(tree, path).as_ref().map(Source::digest) != made.digest
        });
        outdated.map(|(path, _)| path.clone()).collect()
    }
}

/// A file's text as it is now, unless a spec with the same bytes would be unreadable.
pub(super) fn read(tree: &Tree, path: &str) -> Option<Source> {
    let (source, unreadable) = decode(path, tree.read(path));
    unreadable.is_none().then_some(source)
}
