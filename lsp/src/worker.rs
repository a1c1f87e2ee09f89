//! The thread that owns the session. Edits wait for no timer: those that queue up while it is
//! busy are analysed together.

use std::collections::VecDeque;
use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Instant;

use crate::editor::Editor;
use crate::session::{Change, Session};
use crate::watch::{BATCH, DiskChanges, Watcher};

/// As much as the command line has.
const STACK_BYTES: usize = 8 << 20;

pub enum Event {
    Change(Change),
    Request(Box<dyn FnOnce(&mut Session) + Send>),
    Watched(notify::Event),
    Stop,
}

/// Returns the way into its queue.
pub fn start(editor: Editor) -> Sender<Event> {
    let (sender, receiver) = mpsc::channel();
    let watched = sender.clone();
    let watcher = Watcher::new(move |event| _ = watched.send(Event::Watched(event)));
    let queue = Queue { receiver, ready: VecDeque::new(), batch: None };
    let thread = thread::Builder::new().name("analysis".into()).stack_size(STACK_BYTES);
    thread
        .spawn(move || run(queue, Session::new(editor, watcher)))
        .expect("no thread can be started");
    sender
}

fn run(mut queue: Queue, mut session: Session) {
    while let Some(event) = queue.next() {
        match event {
            Event::Change(change) => guarded(&mut session, |session| session.apply(change)),
            Event::Request(answer) => guarded(&mut session, |session| {
                settle(session, &mut queue);
                answer(session);
            }),
            Event::Watched(_) => unreachable!("the queue turns these into changes"),
            Event::Stop => return,
        }
        if !queue.has_changes() {
            guarded(&mut session, |session| settle(session, &mut queue));
        }
    }
}

/// Analyses, and publishes for as long as no newer text is known.
fn settle(session: &mut Session, queue: &mut Queue) {
    session.analyse();
    while !queue.has_changes() && session.publish_next() {}
}

fn guarded(session: &mut Session, work: impl FnOnce(&mut Session)) {
    if panic::catch_unwind(AssertUnwindSafe(|| work(session))).is_err() {
        session.recover();
    }
}

struct Queue {
    receiver: Receiver<Event>,
    ready: VecDeque<Event>,
    /// What the watcher has seen, and when to act on it.
    batch: Option<(Instant, DiskChanges)>,
}

impl Queue {
    fn next(&mut self) -> Option<Event> {
        loop {
            if self.batch.as_ref().is_some_and(|(due, _)| *due <= Instant::now()) {
                self.end_batch();
            }
            if let Some(event) = self.ready.pop_front() {
                return Some(event);
            }
            let received = match &self.batch {
                Some((due, _)) => self.receiver.recv_timeout(*due - Instant::now()).ok(),
                None => Some(self.receiver.recv().ok()?),
            };
            received.into_iter().for_each(|event| self.accept(event));
        }
    }

    fn has_changes(&mut self) -> bool {
        while let Ok(event) = self.receiver.try_recv() {
            self.accept(event);
        }
        self.ready.iter().any(|event| matches!(event, Event::Change(_)))
    }

    fn accept(&mut self, event: Event) {
        let new_batch = || (Instant::now() + BATCH, DiskChanges::default());
        match event {
            Event::Watched(event) => self.batch.get_or_insert_with(new_batch).1.add(event),
            event => {
                // An answer, such as a rename, must not rest on a text that is known to be old.
                if matches!(event, Event::Request(_)) {
                    self.end_batch();
                }
                self.ready.push_back(event);
            }
        }
    }

    fn end_batch(&mut self) {
        let changes = self.batch.take().map(|(_, changes)| Event::Change(Change::Disk(changes)));
        self.ready.extend(changes);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_request_comes_after_what_the_watcher_saw_before_it() {
        let (sender, receiver) = mpsc::channel();
        let mut queue = Queue { receiver, ready: VecDeque::new(), batch: None };
        sender.send(Event::Watched(notify::Event::default())).unwrap();
        sender.send(Event::Request(Box::new(|_| {}))).unwrap();
        assert!(matches!(queue.next(), Some(Event::Change(Change::Disk(_)))));
        assert!(matches!(queue.next(), Some(Event::Request(_))));
    }
}
