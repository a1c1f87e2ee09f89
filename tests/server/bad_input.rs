//! Input that is damaged, huge or built to do harm. The server is capped, names the cause where
//! there is one, still checks the other files, and answers about the bad file itself.

use std::fs;
use std::time::Duration;

use serde_json::json;

use crate::bad_inputs::{self, BadInput};
use crate::client::{Client, every_capability, text};
use crate::positions::Encoding;
use crate::sandbox::Sandbox;
use crate::*;

const ODD_FILES: [&str; 6] = [
    ".claude/skills/odd/SKILL.md",
    ".claude/agents/odd.md",
    ".converge/playbooks/default/tasks/01-odd/TASK.md",
    ".converge/playbooks/default/tasks/t5000/TASK.md",
    "docs/personas/odd.md",
    "a.md",
];

fn capped(write: fn(&Sandbox)) -> Client {
    let sandbox = Sandbox::new("");
    sandbox.write(SCOUT, agent("scout", "model: sonet"));
    write(&sandbox);
    let mut command = bad_inputs::capped();
    command.arg("server");
    let mut client = Client::running(command, sandbox);
    client.connection.patience = Duration::from_secs(bad_inputs::CPU_SECONDS);
    client.started(&[""], every_capability(Encoding::Utf16))
}

fn says(client: &Client, words: &str) -> bool {
    let mut diagnostics = client.diagnostics();
    diagnostics.any(|(path, it)| {
        [path, it["code"].as_str().unwrap_or_default(), text(&it["message"])]
            .iter()
            .any(|it| it.contains(words))
    })
}

fn ask_about(client: &mut Client, path: &str) {
    let text = client.text(path);
    let mut params = client.document(path);
    params["context"] = json!({"diagnostics": [], "triggerKind": 2});
    for offset in [40, text.len() / 2].map(|it| text.floor_char_boundary(it)) {
        params["position"] = client.encoding.position(&text, offset);
        params["range"] = client.encoding.range(&text, offset..text.len());
        for method in ["hover", "completion", "definition", "codeAction"] {
            client.request(&format!("textDocument/{method}"), params.clone());
        }
    }
    params["context"]["only"] = json!(["source.fixAll"]);
    for method in ["codeAction", "documentSymbol", "inlayHint"] {
        client.request(&format!("textDocument/{method}"), params.clone());
    }
}

pub fn check(input: &BadInput) {
    println!("{}", input.name);
    let mut client = capped(input.write);
    assert!(client.has(SCOUT, BAD_MODEL) && says(&client, input.says));
    for path in ODD_FILES {
        let file = client.sandbox.path(path);
        if file.is_file() {
            client.open_with(path, &String::from_utf8_lossy(&fs::read(file).unwrap()));
            ask_about(&mut client, path);
        }
    }
    client.request("workspace/symbol", json!({"query": ""}));
    client.replace(SCOUT, "sonet", "sonnet");
    assert!(!client.has(SCOUT, BAD_MODEL));
    assert_eq!(client.take("window/showMessage"), [json!(null); 0]);
}

#[test]
fn a_buffer_may_outgrow_the_limit_and_come_back() {
    let mut client = capped(|_| {});
    client.open(SCOUT);
    let (end, padding) = (client.text(SCOUT).len(), "Some words.\n".repeat(400_000));
    client.splice(SCOUT, end..end, &padding);
    ask_about(&mut client, SCOUT);
    assert_eq!(client.findings(), [format!("{SCOUT} syntax/unreadable-file")]);
    assert!(says(&client, "limit of 4 MiB"));
    client.splice(SCOUT, end..end + padding.len(), "");
    client.settle();
    assert_eq!(client.findings(), [format!("{SCOUT} {BAD_MODEL}")]);
}

#[test]
fn a_file_may_vanish_while_it_is_asked_about() {
    let mut client = capped(|_| {});
    for _ in 0..20 {
        client.sandbox.write(MAPPER, agent("mapper", "model: sonet"));
        client.report(&[MAPPER]);
        let place = client.at(MAPPER, "mo|del");
        fs::remove_file(client.sandbox.path(MAPPER)).unwrap();
        client.request("textDocument/hover", place);
        client.request("workspace/symbol", json!({"query": ""}));
    }
    client.until(|it| it.findings() == [format!("{SCOUT} {BAD_MODEL}")]);
}
