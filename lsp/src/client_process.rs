//! Ending with the editor, also where another process has inherited its end of our input.

use std::future;
use std::thread;
use std::time::Duration;

use process_alive::{Pid, State};
use tokio::sync::oneshot;

const INTERVAL: Duration = Duration::from_secs(1);

/// Waits for the process `id` to end. One that cannot be seen now, as from a container, never does.
pub fn end(id: Option<u32>) -> impl Future<Output = ()> {
    let is_gone = |id: u32| process_alive::state(Pid::from(id)) == State::Dead;
    let (ended, end) = oneshot::channel();
    if let Some(id) = id.filter(|id| !is_gone(*id)) {
        thread::spawn(move || {
            while !is_gone(id) {
                thread::sleep(INTERVAL);
            }
            _ = ended.send(());
        });
    }
    async {
        if end.await.is_err() {
            future::pending().await
        }
    }
}
