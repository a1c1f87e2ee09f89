//! Definition, references and rename.

use serde_json::{Value, json};

use crate::client::Client;
use crate::sandbox::Sandbox;
use crate::*;

#[test]
fn every_format_leads_to_a_definition() {
    let mut client = every_format();
    for (path, around, target, line) in [
        (WRITE, "[sur|vey]", SURVEY, 1),
        (WRITE, "- work/tra|ils", SURVEY, 4),
        (CARDS, "template: ca|rd", CARD, 1),
        (CARDS, "cou|nt.sh", "scripts/count.sh", 1),
        (CARD, "{{tr|ail", CARD, 3),
        (TIER_MAP, "sc|out", SCOUT, 2),
        (MAPPER, "[cont|ours]", SKILL, 2),
        (RANGER, "(map|per)", MAPPER, 2),
        (MAPPER, "capa|ble", ROUTING, 6),
        ("substrate.config.md", "anth|ropic", ROUTING, 3),
        (HIKER, "path van|ishes", "docs/research/walks.md", 5),
        (DRAW, "map-ju|dge", JUDGE, 2),
        (PHASE, "\"map|per", MAPPER, 2),
        (RANGER, "pha|se-1", PHASE, 1),
    ] {
        assert_eq!(client.definitions(path, around), [format!("{target}:{line}")], "{around}");
    }
}

#[test]
fn references_come_from_every_format_wherever_they_are_asked_for() {
    let mut client = every_format();
    let all = [format!("{MAPPER}:2"), format!("{RANGER}:5"), format!("{PHASE}:3")];
    for (path, around) in [(MAPPER, "\"map|per"), (RANGER, "(map|per"), (PHASE, "\"map|per")] {
        assert_eq!(client.references(path, around, true), all, "{path}");
        assert_eq!(client.references(path, around, false), all[1..], "{path}");
    }
    assert!(client.references(SURVEY, "- work/tra|ils", false).contains(&format!("{WRITE}:5")));
    assert_eq!(
        client.references(MAPPER, "capa|ble", false),
        [format!("{MAPPER}:4"), format!("{RANGER}:4")]
    );
}

#[test]
fn an_agent_is_renamed_once_in_every_format_from_any_of_them() {
    for (path, around) in [(MAPPER, "\"map|per"), (RANGER, "(map|per"), (PHASE, "\"map|per")] {
        let mut client = every_format();
        let before = [MAPPER, RANGER, PHASE].map(|it| client.text(it).replace("mapper", "drafter"));
        let prepared = client.request("textDocument/prepareRename", client.at(path, around));
        assert_eq!(prepared["placeholder"], "mapper");
        assert_eq!(client.text_at(path, &prepared["range"]), "mapper");
        client.rename(path, around, "drafter").unwrap();
        assert_eq!([MAPPER, RANGER, PHASE].map(|it| client.text(it)), before, "{path}");
    }
}

#[test]
fn a_rename_reaches_the_tier_map_and_the_spawns_of_a_template() {
    let mut client = every_format();
    client.rename(SCOUT, "name: sc|out", "tracker").unwrap();
    assert!(client.text(TIER_MAP).contains(r#"{ "tracker": "#));
    client.rename(CARD, "{{tr|ail", "walk").unwrap();
    assert!(
        client.text(CARDS).contains("{walk: ridge}") && client.text(CARD).contains("  walk:\n")
    );
}

#[test]
fn a_task_is_renamed_with_its_folder() {
    let mut client = Client::on(PROJECT);
    client.rename(WRITE, "[sur|vey]", "scan").unwrap();
    assert!(client.text(WRITE).contains("depends_on: [scan]"));
    assert_eq!(
        client.findings(),
        [format!("{SCOUT} {BAD_MODEL}"), format!("{} {ORPHAN}", SURVEY.replace("survey", "scan"))]
    );
}

#[test]
fn a_path_is_renamed_in_inputs_outputs_and_checks() {
    let mut client = Client::on(PROJECT);
    let expected = [SURVEY, WRITE].map(|it| client.text(it).replace("trails.json", "routes.json"));
    client.rename(WRITE, "work/tra|ils", "work/routes.json").unwrap();
    assert_eq!([SURVEY, WRITE].map(|it| client.text(it)), expected);
}

#[test]
fn a_skill_and_an_adapter_are_renamed_and_a_side_effect_is_told() {
    let mut client = every_format();
    client.rename(MAPPER, "[cont|ours]", "relief").unwrap();
    assert!(client.text(".claude/skills/relief/SKILL.md").contains("name: relief"));
    assert!(client.text(MAPPER).contains("[relief]"));
    client.take("window/showMessage");
    client.rename(DRAW, "map-ju|dge", "critic").unwrap();
    assert!(client.take("window/showMessage")[0]["message"].to_string().contains("trained again"));
    assert!(
        client.text(DRAW).contains("adapter/critic\"")
            && client.text(JUDGE).contains("slug: critic\n")
    );
}

#[test]
fn a_skill_is_renamed_in_the_tasks_that_load_it_and_no_others() {
    let mut client = every_format();
    let own = ".converge/playbooks/other/skills/contours/SKILL.md";
    let other = ".converge/playbooks/other/tasks/a/TASK.md";
    client.open_with(own, &client.text(SKILL));
    client.open_with(other, "---\nskills: [contours]\n---\nWork.\n");
    client.replace(WRITE, "outputs:", "skills: ['contours']\noutputs:");
    let references = client.references(SKILL, "name: con|tours", false);
    assert_eq!(references, [format!("{MAPPER}:5"), format!("{WRITE}:6")]);
    client.rename(SKILL, "name: con|tours", "relief").unwrap();
    assert!(client.text(WRITE).contains("['relief']") && client.text(other).contains("[contours]"));
}

#[test]
fn a_skill_has_the_same_references_and_rename_from_every_mention() {
    let places = [(SKILL, "name: con|tours"), (MAPPER, "[con|tours]"), (WRITE, "[con|tours]")];
    let all = [format!("{MAPPER}:5"), format!("{SKILL}:2"), format!("{WRITE}:6")];
    for (path, around) in places {
        let mut client = every_format();
        client.replace(WRITE, "outputs:", "skills: [contours]\noutputs:");
        assert_eq!(client.references(path, around, true), all, "{path}");
        let renamed = |text: &str| text.replace("contours", "relief");
        let expected = places.map(|(path, _)| renamed(&client.text(path)));
        client.rename(path, around, "relief").unwrap();
        assert_eq!(places.map(|(path, _)| client.text(&renamed(path))), expected, "{path}");
    }
}

#[test]
fn a_path_in_one_format_follows_a_file_that_another_moves() {
    let mut client = every_format();
    client.open_with(
        MAPPER,
        &agent("mapper", "").replace("Walk.", "See [it](../../docs/personas/hiker.md)."),
    );
    client.rename(HIKER, "hik|er\n", "walker").unwrap();
    assert!(client.text(MAPPER).contains("(../../docs/personas/walker.md)"));
}

#[test]
fn a_name_behind_an_alias_is_not_left_behind() {
    let mut client = Client::on(PROJECT);
    client.replace(WRITE, "depends_on: [survey]", "first: &first survey\ndepends_on: [*first]");
    assert!(client.rename(WRITE, "[*fir|st]", "scan").unwrap_err().contains("alias"));
}

#[test]
fn a_rename_that_cannot_be_done_says_why() {
    let mut client = every_format();
    assert!(client.rename(RANGER, "(map|per", "scout").unwrap_err().contains("scout"));
    assert_eq!(
        client.rename(MAPPER, "capa|ble", "big").unwrap_err(),
        "`capable` cannot be renamed."
    );
    assert_eq!(
        client.request("textDocument/prepareRename", client.at(MAPPER, "capa|ble")),
        Value::Null
    );

    let mut client = Client::new(Sandbox::new(PROJECT)).started(&[""], json!({}));
    assert!(
        client
            .rename(WRITE, "[sur|vey]", "scan")
            .unwrap_err()
            .starts_with("This editor cannot move")
    );
}
