//! The watcher, for a caller that has nothing else to wait for.

use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use super::{BATCH, DiskChanges, MOST_WATCH_ROUNDS, Watched, Watcher};

/// The least time between two looks for what no event has told of.
const SHORTEST_PAUSE: Duration = Duration::from_secs(2);
/// Looking takes no more than one part in this many of the time.
const PAUSE_PER_LOOK: u32 = 100;

pub struct Watch {
    watcher: Watcher,
    events: Receiver<notify::Event>,
    next_look: Instant,
}

impl Default for Watch {
    fn default() -> Self {
        let (sender, events) = mpsc::channel();
        let watcher = Watcher::new(move |event| _ = sender.send(event));
        Self { watcher, events, next_look: Instant::now() + SHORTEST_PAUSE }
    }
}

impl Watch {
    /// Watches what `projects` need, and tells them of what changed before the watches stood.
    /// Returns why the system refuses, if it does.
    pub fn cover(&mut self, projects: &mut [impl Watched]) -> Option<String> {
        let mut failure = None;
        for _ in 0..MOST_WATCH_ROUNDS {
            let update = self.watcher.update(projects.iter());
            projects.iter_mut().for_each(|project| update.catch_up(project));
            failure = update.failure;
            if update.added.is_empty() {
                break;
            }
        }
        failure
    }

    /// Waits for changes, of which there may be none.
    pub fn wait(&mut self, projects: &mut [impl Watched]) -> DiskChanges {
        let mut changes = DiskChanges::default();
        let pause = || self.next_look.saturating_duration_since(Instant::now());
        match self.events.recv_timeout(pause()) {
            Ok(first) => {
                thread::sleep(BATCH);
                changes.add(first);
                self.events.try_iter().for_each(|event| changes.add(event));
            }
            // A watcher that could not start has hung up at once.
            Err(_) => thread::sleep(pause()),
        }
        let start = Instant::now();
        if self.next_look <= start {
            projects.iter_mut().for_each(|project| changes.look_again(project));
            self.next_look = start + SHORTEST_PAUSE.max(start.elapsed() * PAUSE_PER_LOOK);
        }
        self.watcher.forget_replaced(&changes);
        changes
    }
}
