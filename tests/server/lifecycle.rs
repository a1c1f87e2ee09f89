//! Starting, stopping, and messages that make no sense.

use serde_json::{Value, json};

use crate::client::{Client, each};
use crate::sandbox::Sandbox;
use crate::{BAD_MODEL, PROJECT, SCOUT};

#[test]
fn exit_after_shutdown_is_a_success() {
    let mut client = Client::on(PROJECT);
    assert_eq!(client.request("shutdown", Value::Null), Value::Null);
    let late = client.try_request("workspace/symbol", json!({"query": ""}));
    assert_eq!(late.unwrap_err()["code"], -32600);
    client.notify("exit", Value::Null);
    assert_eq!(client.connection.exit_status(), 0);
}

#[test]
fn leaving_without_shutdown_is_a_failure() {
    let mut client = Client::on(PROJECT);
    client.notify("exit", Value::Null);
    assert_eq!(client.connection.exit_status(), 1);

    let mut client = Client::on(PROJECT);
    client.connection.write(b"Content-Length: 90\r\n\r\n{");
    client.connection.close_input();
    assert_eq!(client.connection.exit_status(), 1);
}

#[test]
fn a_client_need_not_wait_for_any_reply() {
    let mut client = Client::new(Sandbox::new(PROJECT));
    let params = json!({"capabilities": {}, "rootUri": client.uri("")});
    client.connection.send(json!({"id": "first", "method": "initialize", "params": params}));
    client.notify("initialized", json!({}));
    assert_eq!(client.next_response()["result"]["serverInfo"]["name"], "spec-lint");
    client.settle();
    assert!(client.has(SCOUT, BAD_MODEL));
    client.connection.send(json!({"id": "last", "method": "shutdown"}));
    client.notify("exit", Value::Null);
    assert_eq!(client.connection.exit_status(), 0);
}

#[test]
fn a_request_before_initialize_is_refused() {
    let mut client = Client::new(Sandbox::new(PROJECT));
    let early = client.try_request("workspace/symbol", json!({"query": ""}));
    assert_eq!(early.unwrap_err()["code"], -32002);
    assert!(client.started(&[""], json!({})).has(SCOUT, BAD_MODEL));
}

#[test]
fn a_malformed_message_gets_an_error_and_the_server_goes_on() {
    let mut client = Client::on(PROJECT);
    let deep = "[".repeat(100_000);
    let bodies: [(&[u8], i32); 8] = [
        (b"{not json", -32700),
        (b"", -32700),
        (b"\xff\xfe", -32700),
        (deep.as_bytes(), -32700),
        (b"[1]", -32600),
        (br#"{"jsonrpc": "1.0", "id": 70, "method": "shutdown"}"#, -32600),
        (br#"{"jsonrpc": "2.0", "id": 71, "method": "$/unknown"}"#, -32601),
        (br#"{"jsonrpc": "2.0", "id": 72, "method": "textDocument/hover", "params": {}}"#, -32602),
    ];
    for (body, code) in bodies {
        client.connection.write_body(body);
        assert_eq!(client.next_response()["error"]["code"], code);
    }
    for frame in ["Content-Length: many\r\n\r\n{}", "Content-Length: 1\r\n\r\n{}"] {
        client.connection.write(frame.as_bytes());
        assert_eq!(client.next_response()["error"]["code"], -32700);
    }
    client.notify("textDocument/didChange", json!({"textDocument": {"uri": client.uri("unopened.md"), "version": 2}, "contentChanges": []}));
    client.notify("textDocument/didOpen", json!({"textDocument": 4}));
    client.replace(SCOUT, "sonet", "sonnet");
    assert!(!client.has(SCOUT, BAD_MODEL));
}

#[test]
fn a_buffer_that_is_not_unicode_stays_in_step() {
    for stray in [&b"\xe9"[..], br"\ud83d"] {
        let mut client = Client::on(PROJECT);
        let text = crate::agent("scout", "model: sonet # @").replace("Walk.", r"\ud83d");
        let item = json!({"uri": client.uri(SCOUT), "languageId": "", "version": 1, "text": text});
        let message = json!({"jsonrpc": "2.0", "method": "textDocument/didOpen", "params": {"textDocument": item}}).to_string();
        let (before, after) = message.split_once('@').unwrap();
        client.connection.write_body(&[before.as_bytes(), stray, after.as_bytes()].concat());
        client.buffers.insert(SCOUT.into(), (text, 1));
        client.replace(SCOUT, "sonet # @", "sonnet");
        assert!(client.diagnostics().all(|(path, _)| path != SCOUT), "{:?}", client.findings());
    }
}

#[test]
fn loading_shows_progress_and_logs_what_was_found() {
    let mut client = Client::on(PROJECT);
    client.until(|it| it.heard.iter().any(|message| message["params"]["value"]["kind"] == "end"));
    let token = client.take("window/workDoneProgress/create").remove(0)["token"].take();
    let reports = client.take("$/progress");
    assert!(reports.iter().all(|it| it["token"] == token));
    assert_eq!(
        each(&reports.iter().map(|it| it["value"].clone()).collect(), "kind"),
        ["begin", "end"]
    );
    assert!(client.take("window/logMessage")[0]["message"].to_string().contains("4 spec files"));
}

#[test]
fn a_client_without_capabilities_is_asked_nothing() {
    let mut client = Client::new(Sandbox::new(PROJECT)).started(&[""], json!({}));
    client.open(SCOUT);
    client.report(&["spec-lint.toml"]);
    assert!(client.heard.iter().all(|it| it.get("id").is_none() && it["method"] != "$/progress"));
}

#[test]
fn a_root_is_found_however_it_is_given_and_whatever_comes_with_it() {
    const FOLDER: &str = "100% C#";
    let ways: [fn(&str, &str) -> Value; 4] = [
        |path, _| json!({"rootUri": "", "rootPath": path, "capabilities": []}),
        |_, uri| json!({"rootUri": uri, "trace": "compact", "capabilities": {"workspace": []}}),
        |_, uri| json!({"workspaceFolders": [{"uri": uri}]}),
        |_, uri| json!({"rootUri": uri.replace("100%25%20C%23", FOLDER), "workspaceFolders": []}),
    ];
    for way in ways {
        let (mut client, scout) = (Client::new(Sandbox::new("")), format!("{FOLDER}/{SCOUT}"));
        client.sandbox.write(&scout, crate::agent("scout", "model: sonet"));
        let params = way(client.sandbox.path(FOLDER).to_str().unwrap(), &client.uri(FOLDER));
        client.request("initialize", params.clone());
        client.notify("initialized", json!({}));
        client.settle();
        assert!(client.has(&scout, BAD_MODEL), "{params}");
    }
}

#[test]
fn a_client_that_shows_no_markdown_gets_plain_text() {
    let capabilities = json!({"textDocument": {"hover": {"contentFormat": ["plaintext"]}}});
    let mut client = Client::new(Sandbox::new(crate::OTHERS)).started(&[""], capabilities);
    let hover = client.request("textDocument/hover", client.at(crate::HIKER, "van|ishes"));
    let value = "Verbatim in `docs/research/walks.md`\n\n> One said: the path vanishes in the bracken every summer.";
    assert_eq!(hover["contents"], json!({"kind": "plaintext", "value": value}));
}
