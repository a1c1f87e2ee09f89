//! What stands between the client and tower-lsp-server, whose own loop stops at the first message
//! that it cannot decode and may run handlers out of order.

mod frames;
mod initialize;
mod input;
mod message;
pub mod output;

use std::thread;

use futures::channel::mpsc;
use futures::{StreamExt, future, stream};
use tokio::runtime::Handle;
use tower_lsp_server::{ClientSocket, LspService};

use crate::backend::Backend;

/// Serves standard input until it ends or says `exit`, and every request has its answer.
pub async fn serve(service: LspService<Backend>, client: ClientSocket) {
    let (requests, replies) = client.split();
    // Unbounded, or a client that writes before it reads would wait for us while we wait for it.
    let (sender, answers) = mpsc::unbounded();
    let runtime = Handle::current();
    thread::spawn(move || {
        let _inside = runtime.enter();
        input::read(service, replies, &sender);
    });
    let answers = answers.buffer_unordered(usize::MAX).filter_map(future::ready);
    // These end at `exit`, which must not cut the last answers short.
    let requests = requests.chain(stream::pending());
    tokio::select! {
        // The answer to `initialize` must come before any request of ours.
        biased;
        () = answers.for_each(async |it| output::send(&it)) => {}
        () = requests.for_each(async |it| output::send(&it)) => {}
    }
}
