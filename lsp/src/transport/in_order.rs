//! Starting each handler as its message arrives.

use std::future;
use std::task::{Context, Poll, Waker};

use tower_lsp_server::LspService;
use tower_lsp_server::jsonrpc::{Error, Request, Response};
use tower_service::Service;

use super::message::{NOT_A_MESSAGE, NOT_JSON};
use crate::backend::Backend;

type Inner = LspService<Backend>;

/// Runs each handler up to its first `await` before the next message is read.
pub struct InOrder(pub Inner);

impl Service<Request> for InOrder {
    type Response = Option<Response>;
    type Error = <Inner as Service<Request>>::Error;
    type Future = <Inner as Service<Request>>::Future;

    fn poll_ready(&mut self, context: &mut Context<'_>) -> Poll<Result<(), Self::Error>> {
        self.0.poll_ready(context)
    }

    fn call(&mut self, request: Request) -> Self::Future {
        if let Some(refusal) = refusal(&request) {
            return Box::pin(future::ready(Ok(Some(refusal))));
        }
        let mut handler = self.0.call(request);
        match handler.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(response) => Box::pin(future::ready(response)),
            Poll::Pending => handler,
        }
    }
}

fn refusal(request: &Request) -> Option<Response> {
    let id = request.id()?;
    let error = match request.method() {
        NOT_JSON => Error::parse_error(),
        NOT_A_MESSAGE => Error::invalid_request(),
        // The library would leave these unanswered.
        method if method.starts_with("$/") => Error::method_not_found(),
        _ => return None,
    };
    Some(Response::from_error(id.clone(), error))
}
