//! Code actions.

use serde_json::{Value, json};

use crate::client::{Client, each, every_capability, items, text};
use crate::positions::Encoding;
use crate::sandbox::Sandbox;
use crate::*;

#[test]
fn a_quick_fix_edits_another_file_and_keeps_its_line_breaks() {
    let plain = json!({"textDocument": {"codeAction": client::action_literals()}});
    for capabilities in [every_capability(Encoding::Utf8), plain] {
        let sandbox = Sandbox::new(PROJECT);
        sandbox.write(WRITE, format!("\u{feff}{}", sandbox.read(WRITE).replace('\n', "\r\n")));
        let mut client = Client::new(sandbox).started(&[""], capabilities);
        client.open(SURVEY);
        let actions = client.actions(SURVEY, "- work/haz|ards", Some("quickfix"));
        assert!(each(&actions, "title")[0].ends_with("(unsafe)"), "{actions}");
        assert_eq!(actions[0]["isPreferred"], false);
        assert_eq!(actions[0]["diagnostics"][0], *client.diagnostic(SURVEY, ORPHAN).unwrap());
        client.apply(&actions[0]["edit"]);
        assert!(client.text(WRITE).contains("trails.json\r\n  - work/hazards.md\r\noutputs"));
        assert!(!client.has(SURVEY, ORPHAN));
    }
}

#[test]
fn a_finding_can_be_ignored() {
    let mut client = Client::on(PROJECT);
    client.open(SCOUT);
    let actions = client.actions(SCOUT, "so|net", None);
    assert_eq!(each(&actions, "title")[1], "Ignore `agent/invalid-model` here");
    client.apply(&actions[1]["edit"]);
    assert!(client.text(SCOUT).contains("# spec-lint: ignore agent/invalid-model"));
    assert_eq!(client.findings(), [format!("{SURVEY} {ORPHAN}")]);
}

#[test]
fn a_finding_in_json_is_ignored_through_the_configuration() {
    const SETTINGS: &str = ".claude/settings.json";
    let mut client =
        Client::on(&format!("-- {SETTINGS} --\n{{\"allow\": [\"Read\"], \"model\": \"sonet\"}}\n"));
    client.open(SETTINGS);
    // The first creates `spec-lint.toml`, and the second adds to it.
    for (cursor, rule) in [("al|low", "settings/ignored-key"), ("so|net", BAD_MODEL)] {
        let actions = client.actions(SETTINGS, cursor, Some("quickfix"));
        let ignore = items(&actions).last().unwrap();
        assert_eq!(ignore["title"], format!("Ignore `{rule}` for this file, in `spec-lint.toml`"));
        client.apply(&ignore["edit"]);
        assert!(!client.has(SETTINGS, rule));
    }
    assert!(client.findings().is_empty());
}

#[test]
fn no_message_or_fix_shows_a_credential() {
    const TOKEN: &str = "q7Zk2mV9xR4tB8nL3wC6yH1d";
    let mut client = Client::on(PROJECT);
    let lines =
        format!("api_token: {TOKEN}\nmodel: my {TOKEN}\nnote: use: token={TOKEN}\nskills: [a]");
    client.open_with(SCOUT, &agent("scout", &lines));
    let fixes = client.actions(SCOUT, "us|e:", Some("quickfix"));
    let said = format!("{} {fixes}", client.diagnostic(SCOUT, BAD_MODEL).unwrap());
    assert!(said.contains("my ****") && !said.contains(TOKEN), "{said}");
}

#[test]
fn actions_are_those_of_the_cursor_and_of_the_diagnostics_named() {
    let mut client = Client::on(PROJECT);
    assert_eq!(client.actions(SCOUT, "|model", None), json!([]));
    assert_eq!(client.actions(SCOUT, "so|net", Some("refactor")), json!([]));
    let (mut params, start) = (client.document(SCOUT), json!({"line": 3, "character": 0}));
    params["range"] = json!({"start": start, "end": start});
    params["context"] = json!({"diagnostics": [client.diagnostic(SCOUT, BAD_MODEL)]});
    assert_eq!(each(&client.request("textDocument/codeAction", params), "kind"), ["quickfix"; 2]);
}

#[test]
fn fix_all_applies_the_safe_fixes_and_nothing_until_the_client_does() {
    let mut client = Client::on(PROJECT);
    let [before, after] = [("max_turns", "bash"), ("maxTurns", "Bash")].map(|(key, tool)| {
        let lines = format!("{key}: 3\nmodel: sonet\ncolor: red # 😀\ndisallowedTools: {tool}");
        format!("\u{feff}{}", agent("scout", &lines).replace('\n', "\r\n"))
    });
    client.open_with(SCOUT, &before);
    let findings = client.findings();
    let actions = client.actions(SCOUT, "|name", Some("source.fixAll"));
    assert_eq!(each(&actions, "kind"), ["source.fixAll.spec-lint"]);
    assert_eq!(client.actions(SCOUT, "|name", None), actions);
    assert_eq!(client.findings(), findings);

    assert_eq!(items(&actions[0]["edit"]["documentChanges"][0]["edits"]).len(), 2);
    client.apply(&actions[0]["edit"]);
    assert_eq!(client.text(SCOUT), after);
    assert_eq!(client.actions(SCOUT, "|name", Some("source")), Value::Array(Vec::new()));
}

#[test]
fn an_editor_only_action_inserts_a_trace_and_the_finding_stays() {
    let mut client = every_format();
    let actions = client.actions(HIKER, "P2 — F|og", Some("quickfix"));
    let trace =
        items(&actions).iter().find(|it| text(&it["title"]).contains("source trace")).unwrap();
    client.apply(&trace["edit"]);
    assert!(client.text(HIKER).contains("> *Source trace: TODO*"));
    assert!(client.has(HIKER, "persona/missing-evidence-trace"));
}

#[test]
fn an_editor_only_action_moves_a_file() {
    let mut client = every_format();
    client.replace(HIKER, "slug: hiker", "slug: walker");
    let actions = client.actions(HIKER, "wal|ker", None);
    let rename =
        items(&actions).iter().find(|it| text(&it["title"]).starts_with("Rename")).unwrap();
    client.apply(&rename["edit"]);
    assert!(client.text("docs/personas/walker.md").contains("slug: walker"));
    assert!(
        client
            .diagnostics()
            .all(|(path, it)| path != HIKER && it["code"] != "persona/slug-mismatch")
    );
}

/// Opens `path` as `marked`, and applies the quick fix at its `|` whose title starts so.
fn mend(client: &mut Client, path: &str, marked: &str, title: &str) -> String {
    client.open_with(path, &marked.replace('|', ""));
    let actions = client.actions(path, marked, Some("quickfix"));
    let action = items(&actions).iter().find(|it| text(&it["title"]).starts_with(title));
    client.apply(&action.unwrap_or_else(|| panic!("{marked:?}: {actions}"))["edit"]);
    client.text(path)
}

#[test]
fn what_is_left_to_fill_in_clears_no_finding_and_is_no_part_of_fix_all() {
    const UNFILLED: &str = "syntax/unfilled-placeholder";
    const NO_FIELD: &str = "agent/missing-field";
    const NO_CHECKS: &str = "task/missing-checks";
    const DRAW: &str = ".agents/skills/draw/SKILL.md";
    const MANIFEST: &str = ".converge/playbooks/guide/playbook.yml";
    let kind = "-- spec-lint.toml --\n[kind.a]\nfiles = 'a.md'\nsections = 'Why'\nfrontmatter.required = ['id']\n";
    let mut client = Client::on(&[PROJECT, kind].concat());
    for (path, marked, title, written, rule) in [
        (SCOUT, "|\n", "Write a new agent", "---\nname: scout\ndescription: «", UNFILLED),
        (SCOUT, "|Walk.\n", "Add frontmatter", "Glob\n---\nWalk.\n", UNFILLED),
        (WRITE, "|Write.\r\n", "Add frontmatter", "»\r\n---\r\nWrite.\r\n", UNFILLED),
        (DRAW, "|Draw.\n", "Add frontmatter", "---\nname: draw\n", UNFILLED),
        (
            SCOUT,
            "|---\nname: a\nmodel: opus\n---\n",
            "Add `desc",
            "a\ndescription: \nmodel",
            NO_FIELD,
        ),
        (DRAW, "|---\n---\n", "Add `desc", "---\ndescription: \n---", "skill/invalid-description"),
        (
            ".codex/agents/a.toml",
            "|name = 'a'\n[tools]\n",
            "Add `desc",
            "'a'\ndescription = \"\"\n[",
            NO_FIELD,
        ),
        (
            WRITE,
            "---\n|outputs: [a.md]\n---\nGo.\n",
            "Add a check",
            "]\nchecks:\n  - id: done\n    cmd: «",
            NO_CHECKS,
        ),
        (
            WRITE,
            "---\n|outputs: [a.md]\nchecks: []\n---\nGo.\n",
            "Add a check",
            "checks: [{id: done",
            NO_CHECKS,
        ),
        (
            MANIFEST,
            "goals:\n  - id: |a\n",
            "Add a check",
            "a\n    checks:\n      - id: done\n",
            NO_CHECKS,
        ),
        ("a.md", "|---\nb: 1\n---\n", "Add the missing keys", "1\nid: «TODO id»\n---", UNFILLED),
        ("a.md", "|# A\n", "Add the missing sections", "# A\n\n## Why\n\n«", UNFILLED),
    ] {
        client.open_with(path, &marked.replace('|', ""));
        assert_eq!(client.actions(path, marked, Some("source.fixAll")), json!([]), "{marked:?}");
        client.close(path);
        let mended = mend(&mut client, path, marked, title);
        assert!(mended.contains(written), "{mended:?}");
        assert!(client.has(path, rule), "{mended:?}: {:?}", client.findings());
        client.close(path);
    }
}

#[test]
fn either_entry_of_a_repeated_key_can_be_kept() {
    const SETTINGS: &str = ".claude/settings.json";
    const GEMINI: &str = ".gemini/agents/a.md";
    let mut client = Client::on(PROJECT);
    for (path, marked, this, first) in [
        (SCOUT, "a:\n  - 1\nb: 2\n|a: 3 # c\n", "b: 2\na: 3 # c\n", "a:\n  - 1\nb: 2\n# c\n"),
        (GEMINI, "a: >\n  x\n|a:\n", "a:\n", "a: >\n  x\n"),
        (WRITE, "l:\n  - a: 1\n    |a: 2\n", "l:\n  - a: 2\n", "l:\n  - a: 1\n"),
        (SETTINGS, "{\n \"a\": [1],\n |\"a\": 2\n}", "{\n \"a\": 2\n}", "{\n \"a\": [1]\n}"),
    ] {
        let whole = |it: &str| if path == SETTINGS { it.into() } else { format!("---\n{it}---\n") };
        for (title, kept) in [("Keep this", this), ("Keep the first", first)] {
            assert_eq!(mend(&mut client, path, &whole(marked), title), whole(kept));
            client.close(path);
        }
    }
}
