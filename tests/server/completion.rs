//! Completion.

use serde_json::{Value, json};

use crate::client::{Client, each, items, text};
use crate::sandbox::Sandbox;
use crate::*;

/// Types `new` over `old`, and completes at the `|` in it.
fn after_typing(client: &mut Client, path: &str, old: &str, new: &str) -> Value {
    client.replace(path, old, &new.replace('|', ""));
    client.completions(path, new)
}

#[test]
fn every_format_completes_what_is_half_typed() {
    let mut client = every_format();
    for (path, old, new, label) in [
        (WRITE, "depends_on: [survey]", "depe|", "depends_on"),
        (WRITE, "[survey]", "[su|", "survey"),
        (WRITE, "  - work/trails.json", "  - work/h|", "work/hazards.md"),
        (WRITE, "outputs:", "skills: [con|\noutputs:", "contours"),
        (WRITE, "[survey]", "[tag:|", "tag:print"),
        (CARDS, "template: card", "template: c|", "card"),
        (
            CARDS,
            "id: ridge\n    template: card\n    vars: {trail: ridge}",
            "{template: c|}",
            "card",
        ),
        (CARDS, "id: printed\n    cmd: sh scripts/count.sh", "{id: a, c|}", "cmd"),
        (WRITE, " [survey]", "\n  - tag:|", "tag:print"),
        (CARD, "{{trail}}.", "{{t|", "trail"),
        (TIER_MAP, "\"scout\": \"cheap-fast\" } }", "\"ma|", "mapper"),
        (SCOUT, "model: sonet", "permi|", "permissionMode"),
        (SCOUT, "model: sonet\n---", "model: |", "sonnet"),
        (RANGER, "Agent(mapper)", "Gr|", "Grep"),
        (MAPPER, "[contours]", "[c|", "contours"),
        (MAPPER, "tier: capable", "tier: |", "cheap-fast"),
        (ROUTING, "provider: anthropic", "provider: h|", "homelab"),
        (HIKER, "Cannot see the cairns.", "> *Source trace: do|*", "docs/research/walks.md"),
        (HIKER, "Cannot see the cairns.", "> *Source trace: docs/research/walks.md |*", "§2"),
        (DRAW, "map-judge\"}}}", "m|", "map-judge"),
        (DRAW, "\"forward\",", "\"sh|", "shell"),
        (PHASE, "kind=checkpoint", "kind=f|", "final"),
        (PHASE, "\"mapper\", prompt", "\"m|", "mapper"),
    ] {
        let offered = after_typing(&mut client, path, old, new);
        let labels = each(&offered, "label");
        assert_eq!(labels.iter().filter(|it| **it == label).count(), 1, "{new:?}: {labels:?}");
        client.close(path);
    }
}

#[test]
fn the_keys_of_two_formats_are_offered_together_and_replace_what_was_typed() {
    let mut client = every_format();
    let offered = after_typing(&mut client, SCOUT, "model: sonet", "color: '😀'\nmo|");
    assert!(each(&offered, "sortText").is_sorted());
    assert!(each(&offered, "label").contains(&"model"));
    let tier = items(&offered).iter().find(|it| it["label"] == "model_tier").unwrap();
    assert_eq!(tier["documentation"]["kind"], "markdown");
    client.apply_edits(SCOUT, &[tier["textEdit"].clone()]);
    assert!(client.text(SCOUT).contains("'😀'\nmodel_tier: \n---"));
}

#[test]
fn a_snippet_has_tab_stops_only_for_a_client_that_knows_them() {
    let plain = Client::new(Sandbox::new(OTHERS)).started(&[""], json!({}));
    for (mut client, format, start) in [
        (every_format(), json!(2), "::GATE:: id=${1:ranger"),
        (plain, Value::Null, "::GATE:: id=ranger"),
    ] {
        let snippet = &after_typing(&mut client, PHASE, "# Phase 1\n", "::GA|\n")[0];
        let written = text(&snippet["textEdit"]["newText"]);
        assert_eq!(snippet["insertTextFormat"], format);
        assert!(
            written.starts_with(start) && written.contains('$') != format.is_null(),
            "{written}"
        );
    }
}

#[test]
fn a_space_in_prose_offers_nothing() {
    let mut client = every_format();
    for (path, around) in [
        (WRITE, "Write |one"),
        (SCOUT, "Walk |the"),
        (HIKER, "Cannot |see"),
        (PHASE, "Confirm |the"),
        (DRAW, "# |Draw"),
    ] {
        let mut params = client.at(path, around);
        params["context"] = json!({"triggerKind": 2, "triggerCharacter": " "});
        assert_eq!(client.request("textDocument/completion", params), json!([]), "{path}");
    }
}

#[test]
fn no_value_is_glued_to_the_colon_of_its_key() {
    let mut client = every_format();
    for (path, old, new) in [
        (SCOUT, "model: sonet", "model:|"),
        (MAPPER, "tier: capable", "tier:|"),
        (CARDS, "template: card", "template:|"),
        (ROUTING, "provider: anthropic", "provider:|"),
        (HIKER, "slug: hiker", "slug:|"),
        (DRAW, "slug: draw", "chain_root:|"),
    ] {
        assert_eq!(after_typing(&mut client, path, old, new), json!([]), "{new}");
    }
}
