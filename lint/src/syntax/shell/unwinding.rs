//! The parser panics on some scripts, as on a number that overflows in `2>f` or `~2`.
//! To us, such a script merely does not parse.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

thread_local! {
    static IS_PARSING: Cell<bool> = const { Cell::new(false) };
}

/// `None`, with nothing printed, if `parse` panics. Panics elsewhere are printed as before.
pub(super) fn unwinding<T>(parse: impl FnOnce() -> Option<T>) -> Option<T> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let print = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !IS_PARSING.get() {
                print(panic);
            }
        }));
    });
    IS_PARSING.set(true);
    let parsed = panic::catch_unwind(AssertUnwindSafe(parse));
    IS_PARSING.set(false);
    parsed.ok()?
}
