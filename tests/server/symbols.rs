//! Outlines, folding and workspace symbols.

use serde_json::{Value, json};

use crate::client::{Client, each};
use crate::sandbox::Sandbox;
use crate::*;

#[test]
fn every_format_has_an_outline() {
    let mut client = every_format();
    for (path, name) in [
        (WRITE, "write"),
        (MAPPER, "mapper"),
        (ROUTING, "homelab"),
        (HIKER, "Fog"),
        (JUDGE, "Decide"),
        (PHASE, "ranger-phase-1"),
    ] {
        let outline = client.request("textDocument/documentSymbol", client.document(path));
        assert!(
            outline.to_string().contains(name) && outline[0]["selectionRange"].is_object(),
            "{path}: {outline}"
        );
    }
}

#[test]
fn an_outline_is_flat_for_a_client_that_cannot_nest() {
    let mut client = Client::new(Sandbox::new(PROJECT)).started(&[""], json!({}));
    let outline = client.request("textDocument/documentSymbol", client.document(SCOUT));
    assert_eq!(each(&outline, "name"), ["scout", "name", "description", "model"]);
    assert_eq!(client.text_at(SCOUT, &outline[3]["location"]["range"]), "model: sonet");
}

#[test]
fn gates_fold_and_other_files_are_left_to_the_editor() {
    let mut client = every_format();
    let mut folds = |path| client.request("textDocument/foldingRange", client.document(path));
    assert_eq!(folds(PHASE), json!([{"startLine": 4, "endLine": 6}]));
    assert_eq!(folds("docs/research/walks.md"), Value::Null);
}

#[test]
fn names_are_found_by_their_letters_in_any_case() {
    let mut client = every_format();
    for (query, name, path) in [
        ("SRVY", "survey", SURVEY),
        ("mppr", "mapper", MAPPER),
        ("homel", "homelab", ROUTING),
        ("hiker", "hiker", HIKER),
        ("judge", "map-judge", JUDGE),
        ("phase", "ranger-phase-1", PHASE),
    ] {
        let found = client.request("workspace/symbol", json!({"query": query}));
        assert_eq!(each(&found, "name"), [name]);
        assert_eq!(client.path(&found[0]["location"]["uri"]), path);
    }
}
