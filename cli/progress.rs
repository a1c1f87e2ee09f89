//! A line on the terminal that shows that a long run is alive.

use std::io::{self, Write};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use spec_lint_core::files::Disk;
use spec_lint_core::prose::count;

const PATIENCE: Duration = Duration::from_secs(1);
const TICK: Duration = Duration::from_millis(100);
const CLEAR_LINE: &str = "\r\x1b[K";

static TICKER: Mutex<Option<(Sender<()>, JoinHandle<()>)>> = Mutex::new(None);

pub fn start() {
    let (stop, stopped) = mpsc::channel();
    let started = Instant::now();
    let ticker = thread::spawn(move || {
        let mut wait = PATIENCE;
        while stopped.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
            let (files, seconds) = (count(Disk::files_read(), "file"), started.elapsed().as_secs());
            _ = write!(io::stderr(), "{CLEAR_LINE}Working: {files} read in {seconds} s");
            wait = TICK;
        }
        if wait == TICK {
            _ = write!(io::stderr(), "{CLEAR_LINE}");
        }
    });
    *TICKER.lock() = Some((stop, ticker));
}

/// Takes the line away for good, before anything else is printed.
pub fn stop() {
    if let Some((stop, ticker)) = TICKER.lock().take() {
        drop(stop);
        _ = ticker.join();
    }
}
