//! Putting off Ctrl-C and `kill` for as long as a draft exists.

use std::sync::Once;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

static MAY_STOP: AtomicBool = AtomicBool::new(true);
/// The signal that has arrived, or 0.
static ARRIVED: AtomicUsize = AtomicUsize::new(0);

/// Runs `work` to its end. A signal that came meanwhile then ends the process as it would have.
pub fn held_during<T>(work: impl FnOnce() -> T) -> T {
    static LISTEN: Once = Once::new();
    LISTEN.call_once(|| {
        // Not SIGHUP: a handler would undo `nohup`.
        for signal in [SIGINT, SIGTERM] {
            _ = flag::register_usize(signal, &ARRIVED, signal as usize);
            _ = flag::register_conditional_default(signal, &MAY_STOP);
        }
    });
    MAY_STOP.store(false, SeqCst);
    // Another thread may be acting on a signal that came just before.
    stop_if_asked();
    let result = work();
    MAY_STOP.store(true, SeqCst);
    stop_if_asked();
    result
}

fn stop_if_asked() {
    let signal = ARRIVED.load(SeqCst);
    if signal != 0 {
        _ = low_level::emulate_default_handler(signal as i32);
    }
}
