//! Threads for large jobs only: starting the pool costs more than linting a small project.

use rayon::prelude::*;

const WORTH_A_POOL: usize = 256;

/// Maps `items`, keeping their order.
pub fn map<'a, T: Sync, R: Send>(
    items: &'a [T],
    each: impl Fn(&'a T) -> R + Sync + Send,
) -> Vec<R> {
    if items.len() < WORTH_A_POOL {
        items.iter().map(each).collect()
    } else {
        items.par_iter().map(each).collect()
    }
}
