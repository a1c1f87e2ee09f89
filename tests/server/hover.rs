//! Hover and inlay hints.

use serde_json::{Value, json};

use crate::client::{Client, each};
use crate::*;

fn hints(client: &mut Client, lines: [u32; 2]) -> Value {
    let (mut params, [start, end]) =
        (client.document(MAPPER), lines.map(|it| json!({"line": it, "character": 0})));
    params["range"] = json!({"start": start, "end": end});
    client.request("textDocument/inlayHint", params)
}

#[test]
fn every_format_explains_what_is_under_the_cursor() {
    let mut client = every_format();
    for (path, around, expected) in [
        (WRITE, "- work/tra|ils", "`survey`"),
        (SURVEY, "- work/tra|ils", "`write`"),
        (WRITE, "depen|ds_on", "depends_on"),
        (".converge/playbooks/guide/playbook.yml", "na|me", "Dialect `plain`"),
        (RANGER, "to|ols", "`Read`"),
        (MAPPER, "capa|ble", "`capable` → `anthropic` → `claude-opus-4-7`"),
        (HIKER, "path van|ishes", "**Verbatim**"),
        (DRAW, "`|``json", "layer"),
        (DRAW, "map-ju|dge", "Map judge"),
        (PHASE, "check|point", "does not advance the phase"),
        (SCOUT, "so|net", "**`agent/invalid-model`**: "),
    ] {
        let hover = client.hover(path, around);
        assert!(hover.contains(expected), "{around}: {hover}");
    }
    assert_eq!(client.request("textDocument/hover", client.at(SCOUT, "Walk |the")), Value::Null);
}

#[test]
fn a_hint_shows_the_model_and_follows_an_edit_in_another_file() {
    let mut client = every_format();
    client.open(MAPPER);
    let shown = hints(&mut client, [0, 9]);
    assert_eq!(each(&shown, "label"), ["→ claude-opus-4-7"]);
    assert_eq!(shown[0]["position"], client.at(MAPPER, "capable|")["position"]);
    assert_eq!(hints(&mut client, [4, 9]), json!([]));

    client.replace("substrate.config.md", "anthropic", "homelab");
    client.until(|it| it.heard.iter().any(|it| it["method"] == "workspace/inlayHint/refresh"));
    assert_eq!(each(&hints(&mut client, [0, 9]), "label"), ["→ pebble-70b"]);
}
