//! From a body to a message that tower-lsp-server will take.

use regex::{Captures, Regex};
use serde::Deserialize;
use serde_json::{Value, json};
use tower_lsp_server::jsonrpc::{Id, Request, Response};

use super::initialize;

/// The methods of the requests that stand in for malformed messages.
pub const NOT_JSON: &str = "$/spec-lint/notJson";
pub const NOT_A_MESSAGE: &str = "$/spec-lint/notAMessage";

pub fn decode(body: Vec<u8>) -> Value {
    let stand_in = |method: &str, id: Id| json!({"jsonrpc": "2.0", "method": method, "id": id});
    let parsed =
        serde_json::from_slice(&body).or_else(|_| serde_json::from_str(&as_unicode(&body)));
    let Ok(mut message): Result<Value, _> = parsed else { return stand_in(NOT_JSON, Id::Null) };
    let is_request = message["method"].is_string() && Request::deserialize(&message).is_ok();
    let Some(fields) = message.as_object_mut() else { return stand_in(NOT_A_MESSAGE, Id::Null) };
    if is_request {
        // Clients write "no parameters" in every way, and the library takes one for each method.
        let takes_none = matches!(fields["method"].as_str(), Some("shutdown" | "exit"));
        fields.retain(|key, value| key != "params" || !(takes_none || value.is_null()));
        escape_uris(&mut message);
        match message["method"].as_str() {
            Some("initialize") => message["params"] = initialize::essentials(&message["params"]),
            Some("initialized") => message["params"] = json!({}),
            _ => {}
        }
    } else if Response::deserialize(&message).is_err() {
        return stand_in(NOT_A_MESSAGE, Id::deserialize(&message["id"]).unwrap_or_default());
    }
    message
}

pub fn exit() -> Value {
    json!({"jsonrpc": "2.0", "method": "exit"})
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
    let spelled = uri.bytes().enumerate().map(|(at, byte)| {
        let is_kept = match byte {
            b'%' => uri
                .get(at + 1..at + 3)
                .is_some_and(|it| it.bytes().all(|it| it.is_ascii_hexdigit())),
            b'#' | b'?' => !uri.starts_with("file:"),
            _ => byte.is_ascii_graphic() && !br#""<>[\]^`{|}"#.contains(&byte),
        };
        match is_kept {
            true => char::from(byte).to_string(),
            false => format!("%{byte:02X}"),
        }
    });
    spelled.collect()
}
