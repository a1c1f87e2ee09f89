//! From a body to a message that tower-lsp-server will take.

use percent_encoding::percent_encode_byte;
use regex::{Captures, Regex};
use serde::Deserialize;
use serde_json::{Value, json};
use tower_lsp_server::jsonrpc::{Error, Id, Request, Response};

use super::initialize;

pub enum Message {
    /// A request or a notification.
    Call(Request),
    Reply(Response),
    /// With the error that answers it.
    Refused(Response),
}

pub fn decode(body: &[u8]) -> Message {
    let refused = |id: Id, error: Error| Message::Refused(Response::from_error(id, error));
    let parsed = serde_json::from_slice(body).or_else(|_| serde_json::from_str(&as_unicode(body)));
    let Ok(mut message): Result<Value, _> = parsed else {
        return refused(Id::Null, Error::parse_error());
    };
    let id = Id::deserialize(&message["id"]).unwrap_or_default();
    let decoded = if message["method"].is_string() {
        mend_params(&mut message);
        serde_json::from_value(message).map(Message::Call)
    } else {
        serde_json::from_value(message).map(Message::Reply)
    };
    match decoded {
        // The library would leave these unanswered.
        Ok(Message::Call(it)) if it.method().starts_with("$/") && it.id().is_some() => {
            refused(id, Error::method_not_found())
        }
        Ok(message) => message,
        Err(_) => refused(id, Error::invalid_request()),
    }
}

fn mend_params(call: &mut Value) {
    // Clients write "no parameters" in every way, and the library takes one for each method.
    let takes_none = matches!(call["method"].as_str(), Some("shutdown" | "exit"));
    if let Some(fields) = call.as_object_mut() {
        fields.retain(|key, value| key != "params" || !(takes_none || value.is_null()));
    }
    escape_uris(call);
    match call["method"].as_str() {
        Some("initialize") => call["params"] = initialize::essentials(&call["params"]),
        Some("initialized") => call["params"] = json!({}),
        _ => {}
    }
}

/// Editors send stray bytes and halves of surrogate pairs as they find them in a buffer. Each
/// becomes a character of the same width, so that later edits still land in the right place.
fn as_unicode(body: &[u8]) -> String {
    let chunks = body.utf8_chunks();
    let text: String =
        chunks.map(|it| it.valid().to_owned() + &"?".repeat(it.invalid().len())).collect();
    let escapes = Regex::new(r"(?i)\\\\|\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)").unwrap();
    let whole = |found: &Captures<'_>| found.get(1).map_or(&found[0], |_| "\u{fffd}").to_owned();
    escapes.replace_all(&text, whole).into_owned()
}

/// Some clients put a path in a URI as it is, which its parser refuses or cuts short.
fn escape_uris(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(escape_uris),
        Value::Object(fields) => {
            for (key, value) in fields {
                match value {
                    Value::String(uri) if key == "uri" || key.ends_with("Uri") => {
                        *uri = escaped(uri);
                    }
                    _ => escape_uris(value),
                }
            }
        }
        _ => {}
    }
}

fn escaped(uri: &str) -> String {
    let mut spelled = String::with_capacity(uri.len());
    for (at, byte) in uri.bytes().enumerate() {
        let is_kept = match byte {
            b'%' => uri
                .get(at + 1..at + 3)
                .is_some_and(|it| it.bytes().all(|it| it.is_ascii_hexdigit())),
            b'#' | b'?' => !uri.starts_with("file:"),
            _ => byte.is_ascii_graphic() && !br#""<>[\]^`{|}"#.contains(&byte),
        };
        match is_kept {
            true => spelled.push(byte.into()),
            false => spelled.push_str(percent_encode_byte(byte)),
        }
    }
    spelled
}
