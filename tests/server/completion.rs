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

/// Opens `path` with `marked` as its text, and completes at the `|` in it.
fn in_file(client: &mut Client, path: &str, marked: &str) -> Value {
    client.open_with(path, &marked.replace('|', ""));
    let offered = client.completions(path, marked);
    client.close(path);
    offered
}

#[test]
fn a_file_that_is_only_begun_offers_its_skeleton() {
    let mut client = Client::on(PROJECT);
    for (path, marked, label) in [
        (".claude/agents/guide.md", "|", Some("agent")),
        (".claude/agents/guide.md", "\u{feff}|\r\n", Some("agent")),
        (".claude/agents/guide.md", "---|\n", Some("agent")),
        (".codex/agents/guide.toml", "co|", Some("Codex agent")),
        (".claude-plugin/plugin.json", "{|}", Some("plugin")),
        (".claude/agents/guide.md", "Lead the |", None),
        (".claude/agents/guide.md", "|\nLead.\n", None),
        ("docs/guide.md", "|", None),
    ] {
        let offered = in_file(&mut client, path, marked);
        assert_eq!(each(&offered, "label").first().copied(), label, "{path}: {marked:?}");
    }
}

#[test]
fn a_snippet_leaves_line_breaks_to_a_client_that_expands_it() {
    let plain = Client::new(Sandbox::new(PROJECT)).started(&[""], json!({}));
    for (mut client, start) in [
        (Client::on(PROJECT), "---\nname: guide\ndescription: ${1:«TODO"),
        (plain, "---\r\nname: guide\r\ndescription: «TODO"),
    ] {
        let offered = in_file(&mut client, ".claude/agents/guide.md", "|\r\n");
        assert!(text(&offered[0]["textEdit"]["newText"]).starts_with(start), "{offered}");
    }
}

#[test]
fn names_paths_rules_and_settings_are_completed() {
    const DRAW: &str = ".claude/skills/draw/SKILL.md";
    const CONFIG: &str = "spec-lint.toml";
    let mut client = Client::on(&format!(
        "{PROJECT}-- {DRAW} --\n-- .claude/skills/draw/notes/map key.md --\n-- data/peaks.csv --\n\
         -- house.toml --\n"
    ));
    client.sandbox.write(CONFIG, "packs = ['house.toml']\n");
    client.report(&[CONFIG]);
    for (path, marked, written) in [
        (SCOUT, "---\nname: |\n---\n", "scout"),
        (DRAW, "---\nname: d|\n", "draw"),
        (".codex/agents/map.toml", "name = |", "\"map\""),
        (".github/agents/map.agent.md", "---\nname: |\n---\n", "map"),
        (".converge/playbooks/guide/playbook.yml", "name: |\n", "guide"),
        (DRAW, "See [the key](|).", "notes/map%20key.md"),
        (DRAW, "[key]: ./notes/m|", "./notes/map%20key.md"),
        (".claude/skills/draw/page.md", "See [it](../../ag|", "../../agents/"),
        ("CLAUDE.md", "Read @da|", "data/peaks.csv"),
        (SURVEY, "---\ninputs:\n  - data/|\n---\n", "data/peaks.csv"),
        (WRITE, "---\ninputs: [|]\n---\n", "work/hazards.md"),
        (SCOUT, "---\n# spec-lint: |\n---\n", "ignore-file"),
        (SCOUT, "---\n# spec-lint: ignore task, ag|\n---\n", "agent/unknown-tool"),
        (DRAW, "<!-- spec-lint: ignore-file | -->", "skill"),
        ("house.toml", "[kind.a]\nfi|", "files = "),
        (CONFIG, "fa|", "fail-on = "),
        (CONFIG, "fail-on = |", "\"never\""),
        (CONFIG, "ru|", "[rules]"),
        (CONFIG, "[[ov|]]", "overrides"),
        (CONFIG, "[rules]\ntask/or|", "\"task/orphan-output\" = "),
        (CONFIG, "[rules]\n\"task/orphan-output\" = \"|\"", "off"),
        (CONFIG, "[[overrides]]\nrules = { \"sk|\" }", "skill/broken-link"),
        (CONFIG, "[adapter]\nd|", "dialect = "),
        (CONFIG, "packs = [|]", "\"backlog\""),
    ] {
        let offered = in_file(&mut client, path, marked);
        let all: Vec<_> = items(&offered).iter().map(|it| &it["textEdit"]["newText"]).collect();
        assert!(all.contains(&&json!(written)), "{marked:?}: {all:?}");
    }
}

#[test]
fn a_suppression_offers_the_rule_below_it_first_and_nothing_in_its_reason() {
    let mut client = Client::on(PROJECT);
    let offered = after_typing(&mut client, SCOUT, "model:", "# spec-lint: ignore |\nmodel:");
    assert_eq!(offered[0]["label"], BAD_MODEL);
    assert_eq!(after_typing(&mut client, SCOUT, "ignore ", "ignore agent |"), json!([]));
}

#[test]
fn the_configuration_explains_its_keys_and_rules() {
    let summary = spec_lint_core::rules::all().find(|it| it.id == ORPHAN).unwrap().summary;
    let mut client = Client::on(PROJECT);
    client.open_with("spec-lint.toml", "fail-on = 'info'\n[rules]\n'task/orphan-output' = 'off'\n");
    assert!(client.hover("spec-lint.toml", "fail-|on").contains("lowest severity"));
    assert!(client.hover("spec-lint.toml", "orphan-|output").contains(summary));
}
