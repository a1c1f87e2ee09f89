use crate::engine::AnyFormat;
use crate::workspace::editor::{Editor, type_out};

const FORMAT: &AnyFormat = &AnyFormat::of::<super::Layout>();

const MANIFEST: &str = "hive/.claude-plugin/plugin.json";
const MARKETPLACE: &str = ".claude-plugin/marketplace.json";
const PROJECT: [(&str, &str); 4] = [
    (
        MANIFEST,
        r#"{"name": "hive", "skills": "./extra/honey/", "commands": ["./commands/weigh.md"]}"#,
    ),
    ("hive/agents/guard.md", "---\ndescription: d\n---\n"),
    ("hive/commands/weigh.md", "Weigh it.\n"),
    ("hive/extra/honey/SKILL.md", "---\nname: honey\n---\n"),
];

fn open(path: &str, marked: &str) -> Editor {
    Editor::typing(FORMAT, PROJECT, path, marked)
}

#[test]
fn keys_and_paths_are_offered() {
    let keys = open(MANIFEST, r#"{"name": "hive", "‸"#).labels();
    assert!(keys.contains("version") && !keys.contains("name "), "{keys}");
    assert_eq!(open(MANIFEST, r#"{"agents": ["‸"]}"#).labels(), "./agents/guard.md");
    assert_eq!(open(MARKETPLACE, r#"{"plugins": [{"source": "‸"}]}"#).labels(), "./hive");
    let entry = r#"{"plugins": [{"source": "./hive", "skills": "‸"}]}"#;
    assert_eq!(open(MARKETPLACE, entry).labels(), "./extra/honey");
}

#[test]
fn a_key_is_explained() {
    assert!(open(MANIFEST, r#"{"age‸nts": []}"#).hover().contains("replace"));
    assert!(open(MARKETPLACE, r#"{"plugins": [{"str‸ict": true}]}"#).hover().contains("Default"));
}

#[test]
fn a_folder_leads_to_the_file_that_makes_it_what_it_is() {
    let source = open(MARKETPLACE, r#"{"plugins": [{"source": "./hi‸ve"}]}"#);
    assert_eq!(&*source.usage().target.unwrap().path, MANIFEST);
    let agent = open(MANIFEST, r#"{"agents": ["./agents/gu‸ard.md"]}"#);
    assert_eq!(&*agent.usage().definitions[0].path, "hive/agents/guard.md");
}

#[test]
fn a_path_follows_a_renamed_skill() {
    let change = open(PROJECT[3].0, "---\nname: ho‸ney\n---\n").rename("wax").unwrap();
    let (_, edit) = change.edits.iter().find(|(path, _)| **path == *MANIFEST).unwrap();
    assert_eq!((&PROJECT[0].1[edit.span], &*edit.text), ("honey", "wax"));
}

#[test]
fn a_half_typed_marketplace_is_answered() {
    let files = "-- .claude-plugin/marketplace.json --\n{\"plugins\": [{\"source\": \"./\", \"skills\": [\"./é\"]}]}\n";
    assert!(type_out(FORMAT, files) > 0);
}
