//! Starting each handler as its message arrives, on the thread that reads. An edit then reaches
//! the worker without waking the runtime. This thread never writes, so it never waits for the client.

use std::future;
use std::io;

use futures::channel::mpsc::UnboundedSender;
use futures::future::BoxFuture;
use futures::{FutureExt, Sink, SinkExt};
use tower_lsp_server::LspService;
use tower_lsp_server::jsonrpc::{Request, Response};
use tower_service::Service;

use super::frames;
use super::message::{self, Message};
use crate::backend::Backend;

type Answer = BoxFuture<'static, Option<Response>>;

const EXIT: &str = "exit";

/// `replies` takes what the client answers to the server's own requests.
pub fn read(
    mut service: LspService<Backend>,
    mut replies: impl Sink<Response> + Unpin,
    answers: &UnboundedSender<Answer>,
) {
    let mut stdin = io::stdin().lock();
    while let Some(body) = frames::read(&mut stdin) {
        let answer = match message::decode(&body) {
            Message::Call(request) if request.method() == EXIT => break,
            Message::Call(request) => start(&mut service, request),
            Message::Refused(refusal) => Some(at_once(refusal)),
            Message::Reply(reply) => {
                replies.send(reply).now_or_never();
                None
            }
        };
        if let Some(answer) = answer {
            _ = answers.unbounded_send(answer);
        }
    }
    // This cancels the requests that are still open.
    start(&mut service, Request::build(EXIT).finish());
}

/// Runs the handler up to its first `await`. `None` if that is all of it and it has no answer.
/// The service is always ready, since `initialize` awaits nothing.
fn start(service: &mut LspService<Backend>, request: Request) -> Option<Answer> {
    let mut handler = service.call(request).map(Result::unwrap_or_default);
    match (&mut handler).now_or_never() {
        Some(response) => response.map(at_once),
        None => Some(handler.boxed()),
    }
}

fn at_once(response: Response) -> Answer {
    future::ready(Some(response)).boxed()
}
