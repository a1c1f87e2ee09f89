//! Changes that the client does not report, and the files that configure a project.

use std::fs;

use serde_json::json;

use crate::client::{Client, text};
use crate::sandbox::Sandbox;
use crate::{BAD_MODEL, ORPHAN, PROJECT, SCOUT, SURVEY, WRITE, agent};

const CONFIG: &str = "spec-lint.toml";

#[test]
fn files_are_followed_as_they_appear_change_move_and_go() {
    let mut client = Client::on(PROJECT);
    let [new, moved] = ["deep/er/.claude/agents/a.md", "moved/er/.claude/agents/a.md"];
    client.sandbox.write(new, agent("a", "model: sonet"));
    client.until(|it| it.has(new, BAD_MODEL));
    fs::rename(client.sandbox.path("deep"), client.sandbox.path("moved")).unwrap();
    client.until(|it| it.has(moved, BAD_MODEL) && !it.has(new, BAD_MODEL));
    client.sandbox.write(moved, agent("a", "model: sonnet"));
    client.until(|it| !it.has(moved, BAD_MODEL));
    fs::remove_file(client.sandbox.path(SCOUT)).unwrap();
    client.until(|it| !it.has(SCOUT, BAD_MODEL));
}

#[test]
fn a_folder_that_a_checkout_replaces_is_still_watched() {
    let mut client = Client::on(PROJECT);
    fs::remove_dir_all(client.sandbox.path(".claude")).unwrap();
    client.sandbox.write(SCOUT, agent("scout", "model: sonnet"));
    client.until(|it| !it.has(SCOUT, BAD_MODEL));
    client.sandbox.write(SCOUT, agent("scout", "model: sonet"));
    client.until(|it| it.has(SCOUT, BAD_MODEL));
}

#[test]
fn gitignore_hides_and_uncovers() {
    let (mut client, kit) = (Client::on(PROJECT), "kit/.claude/agents/a.md");
    client.sandbox.write(kit, agent("a", "model: sonet"));
    client.until(|it| it.has(kit, BAD_MODEL));
    client.sandbox.write(".gitignore", "kit/\n");
    client.until(|it| !it.has(kit, BAD_MODEL));
    client.sandbox.write(".gitignore", "");
    client.until(|it| it.has(kit, BAD_MODEL));
    client.sandbox.write(kit, agent("a", "model: sonnet"));
    client.until(|it| !it.has(kit, BAD_MODEL));
}

#[test]
fn a_runtimes_folder_is_followed_although_git_ignores_it() {
    let mut client = Client::on(&format!("{PROJECT}-- .gitignore --\n.claude/\n"));
    assert!(client.has(SCOUT, BAD_MODEL));
    let skill = ".claude/skills/map/SKILL.md";
    client.sandbox.write(skill, agent("map", "model: sonet"));
    client.until(|it| it.has(skill, BAD_MODEL));
}

#[cfg(unix)]
#[test]
fn a_link_is_reported_while_it_leads_nowhere() {
    let (mut client, link) = (Client::on(PROJECT), ".claude/agents/a.md");
    std::os::unix::fs::symlink("../../a.md", client.sandbox.path(link)).unwrap();
    client.until(|it| it.has(link, "syntax/unreadable-file"));
    client.sandbox.write("a.md", agent("a", "model: sonet"));
    client.until(|it| it.has(link, BAD_MODEL) && !it.has(link, "syntax/unreadable-file"));
}

#[test]
fn a_linked_worktree_and_test_data_count_only_while_a_file_in_them_is_open() {
    let sandbox = Sandbox::new(PROJECT);
    let copies = [format!(".claude/worktrees/trial/{SCOUT}"), format!("tests/fixtures/{SCOUT}")];
    sandbox.write(".git/worktrees/trial/commondir", "../..\n");
    sandbox.write(".claude/worktrees/trial/.git", "gitdir: ../../../.git/worktrees/trial\n");
    copies.iter().for_each(|copy| sandbox.write(copy, agent("scout", "model: sonet")));
    let mut client = Client::new(sandbox).started(&[""], json!({}));
    for copy in &copies {
        assert!(client.has(SCOUT, BAD_MODEL) && !client.has(copy, BAD_MODEL));
        client.open(copy);
        assert!(client.has(copy, BAD_MODEL));
        client.close(copy);
        assert!(!client.has(copy, BAD_MODEL));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn ignored_folders_are_not_watched() {
    let files = "-- .gitignore --\nbuild/\n-- build/a/b --\n-- node_modules/a/b --\n-- .git/a/b --\n-- docs/a --\n";
    assert_eq!(Client::on(files).connection.watches(), 2);
}

#[test]
fn a_configuration_takes_effect_and_a_bad_one_leaves_the_last_good_in_force() {
    let mut client = Client::on(PROJECT);
    client.sandbox.write(CONFIG, "[rules]\nagent = 'off'\n");
    client.until(|it| !it.has(SCOUT, BAD_MODEL));

    client.replace(CONFIG, "agent", "agnet");
    assert_eq!(client.findings(), [format!("{SURVEY} {ORPHAN}"), format!("{CONFIG} -")]);
    let (_, mistake) = client.diagnostics().last().unwrap();
    assert_eq!(client.text_at(CONFIG, &mistake["range"]), "agnet");
    assert!(text(&mistake["message"]).contains("`agent`"), "{mistake}");

    client.replace(CONFIG, "agnet", "task");
    assert_eq!(client.findings(), [format!("{SCOUT} {BAD_MODEL}")]);
    client.close(CONFIG);
    assert_eq!(client.findings(), [format!("{SURVEY} {ORPHAN}")]);
    fs::remove_file(client.sandbox.path(CONFIG)).unwrap();
    client.until(|it| it.has(SCOUT, BAD_MODEL));
}

#[test]
fn a_folder_becomes_a_project_of_its_own_and_ceases_to_be_one() {
    let inner = "inner/.claude/agents/a.md";
    let sandbox = Sandbox::new("-- spec-lint.toml --\n[rules]\nagent = 'off'\n");
    sandbox.write(inner, agent("a", "model: sonet"));
    let mut client = Client::new(sandbox).started(&[""], json!({}));
    client.open(inner);
    assert!(!client.has(inner, BAD_MODEL));
    fs::create_dir(client.sandbox.path("inner/.git")).unwrap();
    client.until(|it| it.has(inner, BAD_MODEL));
    fs::remove_dir(client.sandbox.path("inner/.git")).unwrap();
    client.until(|it| !it.has(inner, BAD_MODEL));
}

#[test]
fn a_baseline_hides_what_it_records_also_in_a_nested_project() {
    let (sandbox, inner) = (Sandbox::new(PROJECT), "inner/.claude/agents/a.md");
    sandbox.write(CONFIG, "baseline = 'known.json'\n");
    sandbox.write("inner/spec-lint.toml", "");
    sandbox.write(inner, agent("a", "model: sonet"));
    let mut client = Client::new(sandbox).started(&[""], json!({}));
    let (_, missing) = client.diagnostics().find(|(path, _)| *path == CONFIG).unwrap();
    assert_eq!(client.text_at(CONFIG, &missing["range"]), "baseline = 'known.json'");
    assert!(client.has(inner, BAD_MODEL));

    assert_eq!(client.sandbox.run(&["--write-baseline", "known.json"]).status, 0);
    client.until(|it| it.findings().is_empty());
    client.replace(SCOUT, "name:", "# Moved down.\nname:");
    client.replace(WRITE, "  - work/trails.json", "  - work/hazards.md");
    assert_eq!(client.findings(), [format!("{SURVEY} {ORPHAN}")]);

    client.sandbox.write("known.json", r#"{"version": 1, "findings": []}"#);
    client.until(|it| it.has(SCOUT, BAD_MODEL) && it.has(inner, BAD_MODEL));
}

#[cfg(target_os = "linux")]
#[test]
fn a_workspace_folder_may_go_and_come_back_without_its_neighbours_being_read() {
    let (sandbox, scout) = (Sandbox::new("-- other/a/b/note.md --\n"), format!("own/{SCOUT}"));
    sandbox.write(&scout, agent("scout", "model: sonet"));
    let mut client = Client::new(sandbox).started(&["own"], json!({}));
    let [own, away] = ["own", "away"].map(|it| client.sandbox.path(it));
    fs::rename(&own, &away).unwrap();
    client.until(|it| it.findings().is_empty());
    assert_eq!(client.connection.watches(), 1);
    fs::rename(&away, &own).unwrap();
    client.until(|it| it.has(&scout, BAD_MODEL));
}

/// A watch on a folder sees no write through a file's name in another one.
#[cfg(target_os = "linux")]
#[test]
fn a_save_makes_up_for_events_that_never_came() {
    let (sandbox, elsewhere) = (Sandbox::new(PROJECT), Sandbox::new(""));
    for (file, other_name) in [(SCOUT, "scout"), (CONFIG, "config")] {
        fs::hard_link(sandbox.path(file), elsewhere.path(other_name)).unwrap();
    }
    let mut client = Client::new(sandbox).started(&[""], json!({}));
    client.open(WRITE);
    let mut findings_after = |file: &str, text: &str| {
        let before = client.findings();
        elsewhere.write(file, text);
        client.settle();
        assert_eq!(client.findings(), before);
        client.notify("textDocument/didSave", client.document(WRITE));
        client.settle();
        client.findings()
    };
    let mended = agent("scout", "model: sonnet");
    assert_eq!(findings_after("scout", &mended), [format!("{SURVEY} {ORPHAN}")]);
    assert_eq!(findings_after("config", "[rules]\ntask = 'off'\n"), [""; 0]);
}
