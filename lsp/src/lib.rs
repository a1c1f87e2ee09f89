//! The language server. Only this crate knows protocol types, UTF-16 and tokio.
//!
//! A message passes through `transport` to a handler in `backend`, which queues it for the
//! `worker`. That one thread owns the `session`, so every request sees exactly the edits that
//! were sent before it. The answers are in `features`.

mod backend;
mod capabilities;
mod client_process;
mod editor;
mod features;
mod session;
mod text;
mod transport;
mod uri;
pub mod watch;
mod worker;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use tower_lsp_server::LspService;

use backend::Backend;

const NAME: &str = "spec-lint";

/// Serves one client, for no longer than `client_process` runs. True if the client asked for
/// `shutdown` before it left.
pub fn serve(client_process: Option<u32>) -> bool {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .build()
        .expect("a runtime without drivers needs nothing from the system");
    let is_shut_down = Arc::new(AtomicBool::new(false));
    runtime.block_on(async {
        let (service, socket) =
            LspService::new(|client| Backend::new(client, is_shut_down.clone()));
        tokio::select! {
            () = client_process::end(client_process) => {}
            () = transport::serve(service, socket) => {}
        }
    });
    runtime.shutdown_background();
    is_shut_down.load(Ordering::Relaxed)
}
