//! Results that outlive the index that asked for them, each until something that it read changes.

use std::any::{Any, TypeId};
use std::collections::BTreeSet;
use std::sync::Arc;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::reads::{Reads, is_too_much};
use crate::files::{Changes, FilePath};

type Values = FxHashMap<(TypeId, String), Value>;

#[derive(Clone)]
struct Value {
    made: Arc<dyn Any + Send + Sync>,
    reads: Arc<Reads>,
    stamp: u64,
}

#[derive(Default)]
pub(super) struct Kept(Mutex<Values>);

impl Kept {
    /// One that was made with another `stamp` is replaced.
    pub fn get<T: Send + Sync + 'static>(
        &self,
        name: String,
        stamp: u64,
        make: impl FnOnce() -> (T, Reads),
    ) -> (Arc<T>, Arc<Reads>) {
        let key = (TypeId::of::<T>(), name);
        let known = self.0.lock().get(&key).filter(|it| it.stamp == stamp).cloned();
        if let Some(known) = known.and_then(|it| Some((it.made.downcast().ok()?, it.reads))) {
            return known;
        }
        let (made, reads) = make();
        let (made, reads) = (Arc::new(made), Arc::new(reads));
        self.0.lock().insert(key, Value { made: made.clone(), reads: reads.clone(), stamp });
        (made, reads)
    }

    pub fn forget(&mut self, changes: &Changes, texts: &BTreeSet<FilePath>) {
        let mut values = self.0.lock();
        // Those without a name are few, and the layouts rely on them.
        let drops_parts = is_too_much(values.len(), changes, texts);
        values.retain(|(_, name), it| {
            (name.is_empty() || !drops_parts) && !it.reads.is_changed_by(changes, texts)
        });
    }

    pub fn reads(&self) -> Vec<Arc<Reads>> {
        self.0.lock().values().map(|it| it.reads.clone()).collect()
    }
}
