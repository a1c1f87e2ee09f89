//! What stands between the client and tower-lsp-server, which stops at the first message that it
//! cannot decode and may run handlers out of order.

mod frames;
mod in_order;
mod initialize;
mod message;
mod output;

use std::io;
use std::thread;

use tokio::io::{AsyncRead, AsyncWriteExt};
use tokio::runtime::Handle;

pub use in_order::InOrder;
pub use output::Output;

/// Standard input, with only well-formed messages in it, and `exit` at its end.
pub fn input() -> impl AsyncRead + Unpin {
    // Unbounded, or a client that writes before it reads would wait for us while we wait for it.
    let (reader, mut writer) = tokio::io::duplex(usize::MAX);
    let runtime = Handle::current();
    thread::spawn(move || {
        let mut stdin = io::stdin().lock();
        let messages = std::iter::from_fn(|| frames::read(&mut stdin)).map(message::decode);
        messages.chain([message::exit()]).try_for_each(|message| {
            runtime.block_on(writer.write_all(frames::framed(&message.to_string()).as_bytes()))
        })
    });
    reader
}
