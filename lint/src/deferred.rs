//! An index that is built only once searching without it has cost as much as building it would.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

/// A few searches then cost no more than their scans, and many cost no more than the index.
pub struct Deferred<T> {
    scans: AtomicUsize,
    index: OnceLock<T>,
}

impl<T> Default for Deferred<T> {
    fn default() -> Self {
        Self { scans: AtomicUsize::new(0), index: OnceLock::new() }
    }
}

impl<T> Deferred<T> {
    /// `None` the first `scans` times, when the caller is to search without it.
    pub fn after(&self, scans: usize, build: impl FnOnce() -> T) -> Option<&T> {
        if self.scans.fetch_add(1, Ordering::Relaxed) < scans {
            return None;
        }
        Some(self.index.get_or_init(build))
    }
}
