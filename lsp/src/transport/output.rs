//! Standard output, written on the spot by whichever thread has a message. Waking another for it
//! would be a large part of the time from an edit to its diagnostics.

use std::io::{self, Write};

use serde::Serialize;
use tower_lsp_server::ls_types::notification::Notification;

use super::frames;

#[derive(Serialize)]
struct Notice<P> {
    jsonrpc: &'static str,
    method: &'static str,
    params: P,
}

pub fn notify<N: Notification>(params: N::Params) {
    send(&Notice { jsonrpc: "2.0", method: N::METHOD, params });
}

pub(super) fn send(message: &impl Serialize) {
    let mut body = serde_json::to_string(message).expect("a message is JSON");
    // Standard output holds back what follows the last line break, and would write twice.
    body.push('\n');
    // If the client is gone, the end of its input ends the server.
    _ = io::stdout().write_all(frames::framed(&body).as_bytes());
}
