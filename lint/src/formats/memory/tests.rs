use crate::engine::AnyFormat;
use crate::workspace::editor::Editor;

const FORMAT: &AnyFormat = &AnyFormat::of::<super::Layout>();

const SKILL: &str = ".claude/skills/honey/SKILL.md";
const PROJECT: [(&str, &str); 3] = [
    ("CLAUDE.md", "Follow @docs/bees.md.\n"),
    ("docs/bees.md", "And @../.claude/skills/honey/SKILL.md\n"),
    (SKILL, "---\nname: honey\n---\n"),
];

#[test]
fn an_import_leads_to_its_file_and_to_the_other_imports_of_that() {
    let editor = Editor::typing(FORMAT, PROJECT, ".claude/rules/a.md", "@../../docs/be‸es.md\n");
    let usage = editor.usage();
    assert_eq!(&*usage.definitions[0].path, "docs/bees.md");
    assert_eq!(
        editor.shown(&usage.references),
        [".claude/rules/a.md:1 ../../docs/bees.md", "CLAUDE.md:1 docs/bees.md"]
    );
}

#[test]
fn an_import_follows_a_renamed_skill() {
    let editor = Editor::typing(FORMAT, PROJECT, SKILL, "---\nname: ho‸ney\n---\n");
    let change = editor.rename("wax").unwrap();
    let (_, edit) = change.edits.iter().find(|(path, _)| **path == *"docs/bees.md").unwrap();
    assert_eq!((&PROJECT[1].1[edit.span], &*edit.text), ("honey", "wax"));
}
