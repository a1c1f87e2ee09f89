//! Standard output, written on the spot. tokio's own hands each write to another thread, and
//! waking that one is a large part of the time from an edit to its diagnostics.

use std::io::{self, Write};
use std::pin::Pin;
use std::task::{Context, Poll};

use serde_json::json;
use tokio::io::AsyncWrite;
use tower_lsp_server::ls_types::notification::Notification;

use super::frames;

/// Takes all the bytes that it is given, so the frames of two threads never mix.
pub struct Output;

impl Output {
    /// Sends a notification from the calling thread, without waking the runtime's.
    pub fn notify<N: Notification>(params: N::Params) {
        let message = json!({"jsonrpc": "2.0", "method": N::METHOD, "params": params});
        let mut out = io::stdout().lock();
        // If the client is gone, the end of its input ends the server.
        _ = out
            .write_all(frames::framed(&message.to_string()).as_bytes())
            .and_then(|()| out.flush());
    }
}

impl AsyncWrite for Output {
    fn poll_write(
        self: Pin<&mut Self>,
        _: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        Poll::Ready(io::stdout().write_all(bytes).map(|()| bytes.len()))
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(io::stdout().flush())
    }

    fn poll_shutdown(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.poll_flush(context)
    }
}
