//! Results that outlive the index that asked for them, each until something that it read changes.

use std::any::{Any, TypeId};
use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use super::reads::{Reads, is_too_much};
use crate::files::{Changes, FilePath};

type Values = FxHashMap<(TypeId, String), (Arc<dyn Any + Send + Sync>, Arc<Reads>)>;

#[derive(Default)]
pub(super) struct Kept(Mutex<Values>);

impl Kept {
    pub fn get<T: Send + Sync + 'static>(
        &self,
        name: String,
        make: impl FnOnce() -> (T, Reads),
    ) -> (Arc<T>, Arc<Reads>) {
        let key = (TypeId::of::<T>(), name);
        let known = self.values().get(&key).cloned();
        if let Some(known) = known.and_then(|(it, reads)| Some((it.downcast().ok()?, reads))) {
            return known;
        }
        let (value, reads) = make();
        let (value, reads) = (Arc::new(value), Arc::new(reads));
        self.values().insert(key, (value.clone(), reads.clone()));
        (value, reads)
    }

    pub fn forget(&mut self, changes: &Changes, texts: &BTreeSet<FilePath>) {
        let mut values = self.values();
        // Those without a name are few, and the layouts rely on them.
        let drops_parts = is_too_much(values.len(), changes, texts);
        values.retain(|(_, name), (_, reads)| {
            (name.is_empty() || !drops_parts) && !reads.is_changed_by(changes, texts)
        });
    }

    pub fn reads(&self) -> Vec<Arc<Reads>> {
        self.values().values().map(|(_, reads)| reads.clone()).collect()
    }

    fn values(&self) -> MutexGuard<'_, Values> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
