//! What real clients differ in: capabilities, ways to stop, URIs, and following a moved folder.

use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::client::{Client, each, every_capability, items, text};
use crate::positions::Encoding;
use crate::sandbox::Sandbox;
use crate::*;

fn declaring(capabilities: Value) -> Client {
    Client::new(Sandbox::new(&[PROJECT, OTHERS].concat())).started(&[""], capabilities)
}

/// Every value under `key`, at any depth.
fn all<'v>(value: &'v Value, key: &str) -> Vec<&'v Value> {
    let inner = items(value).iter().chain(value.as_object().into_iter().flat_map(|it| it.values()));
    value.get(key).into_iter().chain(inner.flat_map(|it| all(it, key))).collect()
}

/// All that the server says to a client that asks everything at the start of each value.
fn conversation(mut client: Client) -> Value {
    client.open_with(".claude/agents/twin.md", &agent("scout", "model: opus"));
    let mut answers = vec![client.request("workspace/symbol", json!({"query": ""}))];
    for path in [SURVEY, WRITE, SCOUT, PHASE, SKILL, ROUTING, TIER_MAP, DRAW] {
        client.open(path);
        for method in ["documentSymbol", "foldingRange"] {
            answers.push(client.request(&format!("textDocument/{method}"), client.document(path)));
        }
        let written = client.text(path);
        for (offset, _) in written.match_indices(": ").take(4) {
            let (mut params, at) =
                (client.document(path), client.encoding.position(&written, offset + 2));
            params["range"] = json!({"start": at, "end": at});
            params["position"] = at;
            params["newName"] = json!("renamed");
            params["context"] = json!({"diagnostics": [], "triggerKind": 1});
            for method in ["completion", "hover", "definition", "codeAction", "rename"] {
                answers
                    .extend(client.try_request(&format!("textDocument/{method}"), params.clone()));
            }
        }
    }
    json!([answers, client.heard])
}

#[test]
fn a_client_that_declares_nothing_gets_only_the_protocols_first_version() {
    let rich = conversation(declaring(every_capability(Encoding::Utf16)));
    let plain = conversation(declaring(json!({})));
    for key in [
        "relatedInformation",
        "version",
        "insertTextMode",
        "children",
        "documentChanges",
        "edit",
        "isPreferred",
        "token",
        "registrations",
    ] {
        assert!(!all(&rich, key).is_empty(), "nothing calls for {key}");
        assert_eq!(all(&plain, key), [&Value::Null; 0], "{key}");
    }
    let is_early = |kind: &&Value| kind.as_u64().is_some_and(|it| it <= 18);
    assert!(!all(&rich, "kind").iter().filter(|it| it.is_number()).all(is_early));
    assert!(all(&plain, "kind").iter().all(is_early));
    for key in ["contents", "documentation"] {
        let values = all(&plain, key);
        assert!(!values.is_empty() && values.iter().all(|it| it.is_string()), "{key}");
    }
    let methods = ["textDocument/publishDiagnostics", "window/logMessage", "window/showMessage"];
    assert!(each(&plain[1], "method").iter().all(|it| methods.contains(it)));
}

#[test]
fn a_client_that_declares_nothing_is_offered_nothing_that_it_cannot_use() {
    let mut client = Client::new(Sandbox::new(""));
    let offer = &client.request("initialize", json!({"capabilities": {}}))["capabilities"];
    assert_eq!(
        (&offer["renameProvider"], &offer["codeActionProvider"]),
        (&json!(true), &json!(false))
    );
}

#[test]
fn a_related_place_goes_into_the_message_where_the_client_has_no_field_for_it() {
    let (mut client, twin) = (declaring(json!({})), ".claude/agents/twin.md");
    client.open_with(twin, &agent("scout", "model: opus"));
    let message = text(&client.diagnostic(twin, "agent/duplicate-name").unwrap()["message"]);
    assert!(message.contains(&format!("\n{SCOUT}:2: ")), "{message}");
}

#[test]
fn a_quick_fix_is_a_command_for_a_client_that_knows_no_other_action() {
    let mut client = declaring(json!({"workspace": {"applyEdit": true}}));
    client.open(SCOUT);
    let command = client.actions(SCOUT, "son|et", None)[0].take();
    assert!(command["command"].is_string() && command["edit"].is_null(), "{command}");
    client.request("workspace/executeCommand", command);
    let asked = client.take("workspace/applyEdit").remove(0);
    client.apply(&asked["edit"]);
    assert!(!client.has(SCOUT, BAD_MODEL));
    let unknown = client.try_request("workspace/executeCommand", json!({"command": "other"}));
    assert_eq!(unknown.unwrap_err()["code"], -32602);
}

#[test]
fn parameters_may_be_empty_in_any_way() {
    for empty in [json!({}), json!([]), Value::Null] {
        let mut client = Client::new(Sandbox::new(PROJECT));
        client.request("initialize", json!({"capabilities": {}, "rootUri": client.uri("")}));
        client.notify("initialized", empty.clone());
        client.settle();
        assert!(client.has(SCOUT, BAD_MODEL));
        assert_eq!(client.request("shutdown", empty.clone()), Value::Null);
        client.notify("exit", empty);
        assert_eq!(client.connection.exit_status(), 0);
    }
}

#[test]
fn the_server_ends_with_the_clients_process_unless_it_never_saw_that() {
    let serve = |id: u32| {
        let sandbox = Sandbox::new(PROJECT);
        let command = sandbox.command(&["server", &format!("--clientProcessId={id}")]);
        Client::running(command, sandbox).started(&[""], json!({}))
    };
    let mut editor =
        Command::new(sandbox::BINARY).arg("server").stdin(Stdio::piped()).spawn().unwrap();
    let mut client = serve(editor.id());
    assert!(client.has(SCOUT, BAD_MODEL));
    editor.kill().unwrap();
    editor.wait().unwrap();
    assert_eq!(client.connection.exit_status(), 1);
    assert!(serve(editor.id()).has(SCOUT, BAD_MODEL));
}

#[cfg(unix)]
#[test]
fn files_out_of_reach_are_named_once_for_each_host() {
    let mut client = Client::new(Sandbox::new(""));
    let folders = ["file://wsl.localhost/Ubuntu/trails", "remote-fs://hut/trails"];
    let folders = folders.map(|uri| json!({"uri": uri, "name": ""}));
    client.request("initialize", json!({"capabilities": {}, "workspaceFolders": folders}));
    client.notify("initialized", json!({}));
    for uri in ["file://wsl.localhost/Ubuntu/a.md", "file://shed/share/a.md", "untitled:1"] {
        let item = json!({"uri": uri, "languageId": "", "version": 1, "text": ""});
        client.notify("textDocument/didOpen", json!({"textDocument": item}));
    }
    client.settle();
    let warnings = client.take("window/showMessage");
    let places: Vec<_> =
        warnings.iter().filter_map(|it| text(&it["message"]).split('`').nth(1)).collect();
    assert_eq!(places, ["file://wsl.localhost/", "remote-fs://hut/", "file://shed/"]);
}

#[test]
fn a_client_that_can_watch_is_asked_to() {
    let mut client = Client::on(PROJECT);
    client.until(|it| it.heard.iter().any(|it| it["method"] == "client/registerCapability"));
    let asked = &client.take("client/registerCapability")[0]["registrations"][0];
    assert_eq!(asked["method"], "workspace/didChangeWatchedFiles");
    assert_eq!(asked["registerOptions"]["watchers"], json!([{"globPattern": "**/*"}]));
}

#[test]
fn a_rename_is_whole_in_an_editor_whose_open_files_stay_behind_when_a_folder_moves() {
    let scan = SURVEY.replace("survey", "scan");
    for is_open in [true, false] {
        let edits = json!({"documentChanges": true, "resourceOperations": ["rename"]});
        let mut client = Client::new(Sandbox::new(PROJECT));
        let params = json!({
            "clientInfo": {"name": "helix"},
            "capabilities": {"workspace": {"workspaceEdit": edits}},
            "rootUri": client.uri(""),
        });
        client.request("initialize", params);
        client.notify("initialized", json!({}));
        client.follows_folders = false;
        client.sandbox.write(SURVEY, client.text(SURVEY).replace("title:", "id: survey\ntitle:"));
        client.report(&[SURVEY]);
        if is_open {
            client.replace(SURVEY, "Walk each trail.", "An unsaved line.\nWalk each trail.");
        }
        client.open(WRITE);
        client.rename(WRITE, "[sur|vey]", "scan").unwrap();
        assert_eq!(client.buffers.keys().filter(|it| it.contains("survey")).count(), 0);
        let (text, _) = &client.buffers[&scan];
        assert!(text.contains("id: scan\n") && text.contains("unsaved") == is_open, "{text}");
        assert!(client.has(&scan, ORPHAN) && client.text(WRITE).contains("[scan]"));
        assert!(client.findings().iter().all(|it| !it.contains("survey")));
    }
}

#[test]
fn a_client_that_gives_no_name_gets_no_detour() {
    let edits = json!({"documentChanges": true, "resourceOperations": ["rename"]});
    let mut client = declaring(json!({"workspace": {"workspaceEdit": edits}}));
    client.open(SURVEY);
    let mut params = client.at(WRITE, "[sur|vey]");
    params["newName"] = json!("scan");
    let edit = client.request("textDocument/rename", params);
    assert_eq!(all(&edit, "oldUri").len(), 1);
}
