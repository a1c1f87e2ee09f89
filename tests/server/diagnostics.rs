//! What is published, for which text, and where.

use std::fs;

use serde_json::{Value, json};

use crate::client::{Client, every_capability, items};
use crate::positions::Encoding;
use crate::sandbox::Sandbox;
use crate::{BAD_MODEL, ORPHAN, PROJECT, SCOUT, SURVEY, WRITE, agent};

const PUBLISH: &str = "textDocument/publishDiagnostics";

fn published(client: &mut Client) -> Vec<(String, Value)> {
    client.take(PUBLISH).iter().map(|it| (client.path(&it["uri"]), it["version"].clone())).collect()
}

fn with_bad_agents(paths: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new("");
    for (number, path) in paths.iter().enumerate() {
        sandbox.write(path, agent(&format!("walker-{number}"), "model: sonet"));
    }
    sandbox
}

#[test]
fn an_unsaved_edit_lights_up_another_file_until_it_is_dropped() {
    let mut client = Client::on(&PROJECT.replace("inputs:\n", "inputs:\n  - work/hazards.md\n"));
    client.open(WRITE);
    assert!(!client.has(SURVEY, ORPHAN));
    client.take(PUBLISH);

    client.replace(WRITE, "  - work/hazards.md\n", "");
    assert_eq!(published(&mut client), [(WRITE.into(), json!(2)), (SURVEY.into(), Value::Null)]);
    let orphan = client.diagnostic(SURVEY, ORPHAN).unwrap();
    assert_eq!(client.text_at(SURVEY, &orphan["range"]), "work/hazards.md");
    assert_eq!((&orphan["source"], &orphan["severity"]), (&json!("spec-lint"), &json!(2)));

    client.replace(WRITE, "one page", "two pages");
    assert_eq!(published(&mut client), [(WRITE.into(), json!(3))]);
    client.close(WRITE);
    assert!(!client.has(SURVEY, ORPHAN));
}

#[test]
fn a_related_place_follows_its_line() {
    let mut client = Client::on(PROJECT);
    let twin = ".claude/agents/twin.md";
    client.open_with(twin, &agent("scout", "model: haiku"));
    client.replace(SCOUT, "name:", "# The first.\nname:");
    let related = &client.diagnostic(twin, "agent/duplicate-name").unwrap()["relatedInformation"]
        [0]["location"];
    assert_eq!(client.path(&related["uri"]), SCOUT);
    assert_eq!(client.text_at(SCOUT, &related["range"]), "scout");
}

#[test]
fn columns_are_in_the_agreed_encoding() {
    for (encoding, column) in [(Encoding::Utf16, 42), (Encoding::Utf8, 45)] {
        let sandbox = Sandbox::new("");
        sandbox.write(
            SCOUT,
            "---\r\n{name: scout, description: 😀é ab, model: sonet}\r\n---\r\nGo.\r\n",
        );
        let mut client = Client::new(sandbox).started(&[""], every_capability(encoding));
        let start = &client.diagnostic(SCOUT, BAD_MODEL).unwrap()["range"]["start"];
        assert_eq!(*start, json!({"line": 1, "character": column}));
        client.replace(SCOUT, "et}", "net}");
        assert!(!client.has(SCOUT, BAD_MODEL));
    }
}

#[test]
fn a_burst_of_edits_is_applied_in_order_and_each_report_fits_its_version() {
    let mut client = Client::on(PROJECT);
    client.open(SCOUT);
    client.take(PUBLISH);
    let at = client.text(SCOUT).find("model").unwrap();
    (0..2000).for_each(|_| client.splice(SCOUT, at..at, "\n"));
    client.settle();
    let reports = client.take(PUBLISH);
    let versions: Vec<i64> = reports.iter().map(|it| it["version"].as_i64().unwrap()).collect();
    assert!(versions.is_sorted() && versions.last() == Some(&2001), "{versions:?}");
    for (report, version) in reports.iter().zip(versions) {
        let finding =
            items(&report["diagnostics"]).iter().find(|it| it["code"] == BAD_MODEL).unwrap();
        assert_eq!(finding["range"]["start"]["line"], version + 2);
    }
}

#[test]
fn a_change_may_replace_the_whole_text_or_overshoot_it() {
    let mut client = Client::on(PROJECT);
    client.open(SCOUT);
    let range = json!({"start": {"line": 3, "character": 7}, "end": {"line": 3, "character": 999}});
    let changes =
        json!([{"text": agent("scout", "model: hiaku")}, {"range": range, "text": "opus"}]);
    let document = json!({"uri": client.uri(SCOUT), "version": 2});
    client.notify(
        "textDocument/didChange",
        json!({"textDocument": document, "contentChanges": changes}),
    );
    client.settle();
    assert!(client.diagnostics().all(|(path, _)| path != SCOUT), "{:?}", client.findings());
}

#[test]
fn folders_come_and_go() {
    let [first, second] = ["a [é] {x}/.claude/agents/a.md", "b/.claude/agents/b.md"];
    let mut client =
        Client::new(with_bad_agents(&[first, second])).started(&["a [é] {x}"], json!({}));
    let mut change = |added: &[&str], removed: &[&str]| {
        let event = json!({"added": client.folders(added), "removed": client.folders(removed)});
        client.notify("workspace/didChangeWorkspaceFolders", json!({"event": event}));
        client.settle();
        [first, second].map(|path| client.has(path, BAD_MODEL))
    };
    assert_eq!(change(&["b"], &[]), [true, true]);
    assert_eq!(change(&[], &["a [é] {x}"]), [false, true]);
    assert_eq!(change(&[""], &[]), [true, true]);
}

#[test]
fn a_file_is_the_same_however_its_uri_is_escaped() {
    let path = "a [é] {x}/.claude/agents/a.md";
    let mut client = Client::new(with_bad_agents(&[path])).started(&[""], json!({}));
    client.open(path);
    let document = json!({"uri": format!("{}/{path}", client.uri("")), "version": 2});
    let changes = json!([{"text": agent("a", "model: haiku")}]);
    client.notify(
        "textDocument/didChange",
        json!({"textDocument": document, "contentChanges": changes}),
    );
    client.settle();
    assert!(!client.has(path, BAD_MODEL));
    assert_eq!(client.take(PUBLISH).last().unwrap()["uri"], client.uri(path));
}

#[test]
fn a_file_that_is_opened_under_another_uri_keeps_its_findings_without_a_flicker() {
    let mut client = Client::on(PROJECT);
    let new = client.uri(SCOUT).replace("scout", "%73cout");
    client.take(PUBLISH);
    let item = json!({"uri": new, "languageId": "", "version": 1, "text": client.text(SCOUT)});
    client.notify("textDocument/didOpen", json!({"textDocument": item}));
    client.settle();
    let counts = client
        .take(PUBLISH)
        .into_iter()
        .map(|it| (it["uri"].clone(), it["diagnostics"].as_array().unwrap().len()));
    assert_eq!(Vec::from_iter(counts), [(json!(new), 1)]);
}

#[test]
fn a_file_with_no_folder_is_linted_with_its_project_and_reported_alone() {
    let mut client = Client::new(Sandbox::new(PROJECT)).started(&[], json!({}));
    client.open(SURVEY);
    assert_eq!(client.findings(), [format!("{SURVEY} {ORPHAN}")]);
    client.open(SCOUT);
    assert!(client.has(SURVEY, ORPHAN) && client.has(SCOUT, BAD_MODEL));
    client.close(SURVEY);
    client.close(SCOUT);
    assert_eq!(client.findings(), [""; 0]);
}

#[test]
fn a_folder_inside_a_project_is_reported_alone() {
    let client = Client::new(Sandbox::new(PROJECT))
        .started(&[".converge/playbooks/guide/tasks/survey"], json!({}));
    assert_eq!(client.findings(), [format!("{SURVEY} {ORPHAN}")]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_stray_note_does_not_make_its_folder_a_project() {
    let sandbox = Sandbox::new(
        "-- home/TASK.md --\n-- home/work/note.md --\n-- home/work/.claude/agents/a.md --\n",
    );
    let mut client = Client::new(sandbox).started(&[], json!({}));
    client.open("home/TASK.md");
    client.open("home/work/note.md");
    assert_eq!(client.connection.watches(), 0);
    client.open("home/work/.claude/agents/a.md");
    assert_eq!(client.connection.watches(), 3);
}

#[test]
fn an_ignored_file_counts_while_it_is_open_and_an_excluded_one_never() {
    let [ignored, excluded] = ["build/.claude/agents/a.md", "vendor/.claude/agents/b.md"];
    let sandbox = with_bad_agents(&[ignored, excluded]);
    sandbox.write(".gitignore", "build/\n");
    sandbox.write("spec-lint.toml", "exclude = ['vendor']\n");
    let mut client = Client::new(sandbox).started(&[""], json!({}));
    client.open(ignored);
    client.open(excluded);
    assert_eq!(client.findings(), [format!("{ignored} {BAD_MODEL}")]);
    client.close(ignored);
    assert_eq!(client.findings(), [""; 0]);
}

#[cfg(unix)]
#[test]
fn a_linked_file_is_reported_once_under_the_name_that_is_open() {
    let (sandbox, link) = (Sandbox::new(PROJECT), ".claude/agents/zed.md");
    std::os::unix::fs::symlink("scout.md", sandbox.path(link)).unwrap();
    let mut client = Client::new(sandbox).started(&[""], json!({}));
    client.open(link);
    assert!(client.has(link, BAD_MODEL) && !client.has(SCOUT, BAD_MODEL));
    client.replace(link, "sonet", "sonnet");
    client.open(SCOUT);
    client.close(SCOUT);
    assert!(!client.has(link, BAD_MODEL) && !client.has(SCOUT, BAD_MODEL));
}

#[test]
fn an_open_file_outlives_its_copy_on_disk() {
    let mut client = Client::on(PROJECT);
    client.open(SCOUT);
    fs::remove_file(client.sandbox.path(SCOUT)).unwrap();
    client.report(&[SCOUT]);
    assert!(client.has(SCOUT, BAD_MODEL));
    client.close(SCOUT);
    assert!(!client.has(SCOUT, BAD_MODEL));
}

#[test]
fn a_flood_of_findings_on_one_huge_line_is_placed_up_to_the_limit() {
    let mut client = Client::on("");
    let entry = format!("k: {}, ", "😀".repeat(400));
    client.open_with(SCOUT, &agent("scout", &format!("metadata: {{{}}}", entry.repeat(1201))));
    let repeats: Vec<_> =
        client.diagnostics().filter(|(_, it)| it["code"] == "syntax/duplicate-key").collect();
    assert_eq!(repeats.len(), 1000);
    let column = "metadata: {".len() + 1000 * entry.encode_utf16().count();
    assert_eq!(repeats[999].1["range"]["start"], json!({"line": 3, "character": column}));
    let is_count = |it: &str| it.starts_with("this file has 200 more findings");
    assert!(client.diagnostics().any(|(_, it)| it["message"].as_str().is_some_and(is_count)));
}

#[cfg(target_os = "linux")]
#[test]
fn memory_stays_flat_while_typing() {
    let mut client = Client::on(PROJECT);
    client.open(SCOUT);
    let mut type_for = |edits: usize| {
        for edit in 0..edits {
            let [old, new] = [edit, edit + 1].map(|it| ["sonet", "hiaku"][it % 2]);
            client.replace(SCOUT, old, new);
            client.heard.clear();
        }
        client.connection.resident_kib()
    };
    let (warm, later) = (type_for(500), type_for(2500));
    assert!(later < warm + 512, "{warm} KiB grew to {later} KiB");
}
