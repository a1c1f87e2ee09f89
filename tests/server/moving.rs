//! Files and folders that the user moves in the editor.

use serde_json::{Value, json};

use crate::client::{Client, every_capability};
use crate::positions::Encoding;
use crate::sandbox::Sandbox;
use crate::{ORPHAN, PROJECT, SURVEY, WRITE};

const OLD: &str = ".converge/playbooks/guide/tasks/survey";
const NEW: &str = ".converge/playbooks/guide/tasks/scan";

#[test]
fn moving_a_tasks_folder_mends_its_dependants() {
    let mut client = Client::on(PROJECT);
    client.explore(&[(OLD, NEW)]);
    assert!(client.text(WRITE).contains("depends_on: [scan]"));
    assert!(client.has(&SURVEY.replace(OLD, NEW), ORPHAN) && client.findings().len() == 2);
}

#[test]
fn files_of_several_projects_move_at_once() {
    for capabilities in [every_capability(Encoding::Utf16), json!({})] {
        let sandbox = Sandbox::new("");
        for project in ["a", "b é"] {
            sandbox.write(format!("{project}/spec-lint.toml"), "");
            sandbox.write(format!("{project}/CLAUDE.md"), "Follow @docs/style.md closely.\n");
            sandbox.write(format!("{project}/docs/style.md"), "Be brief.\n");
        }
        let mut client = Client::new(sandbox).started(&[""], capabilities);
        client.explore(&[("a/docs/style.md", "a/tone.md"), ("b é/docs", "b é/notes")]);
        assert_eq!(client.text("a/CLAUDE.md"), "Follow @tone.md closely.\n");
        assert_eq!(client.text("b é/CLAUDE.md"), "Follow @notes/style.md closely.\n");
    }
}

#[test]
fn a_move_that_needs_no_edit_gets_none() {
    let mut client = Client::on(&format!("{PROJECT}-- src/main.c --\n"));
    for step in [("src/main.c", "src/start.c"), ("gone", "back"), ("", "../other")] {
        assert_eq!(client.will_move(&[step]), Value::Null);
    }
    assert_eq!(client.take("window/showMessage"), [Value::Null; 0]);
}

#[test]
fn a_rename_that_the_user_turned_down_does_not_stand_for_the_same_move_by_hand() {
    let mut client = Client::on(PROJECT);
    client.open(WRITE);
    let mut params = client.at(WRITE, "[sur|vey]");
    params["newName"] = json!("scan");
    assert!(client.request("textDocument/rename", params).is_object());
    client.explore(&[(OLD, NEW)]);
    assert!(client.text(WRITE).contains("depends_on: [scan]"));
}

#[test]
fn the_move_in_a_rename_is_not_mended_again_before_the_server_hears_of_every_edit() {
    let mut client = Client::on(&format!("{PROJECT}-- CLAUDE.md --\nRead @{SURVEY} first.\n"));
    client.open(WRITE);
    let mut params = client.at(WRITE, "[sur|vey]");
    params["newName"] = json!("scan");
    assert!(client.request("textDocument/rename", params).to_string().contains("CLAUDE.md"));
    client.replace(WRITE, "[survey]", "[scan]");
    assert_eq!(client.will_move(&[(OLD, NEW)]), Value::Null);
    assert!(client.will_move(&[(OLD, NEW)]).to_string().contains("CLAUDE.md"));
}
