use crate::engine::AnyFormat;
use crate::formats::claude::Layout;
use crate::rules::files_of;
use crate::workspace::editor::{Editor, type_out};

static FORMAT: AnyFormat = AnyFormat::of::<Layout>();

const SETTINGS: &str = ".claude/settings.json";
const PROJECT: &str = r#"-- .mcp.json --
{"mcpServers": {"tides": {"command": "tides-mcp"}}}
-- .claude/agents/pilot.md --
---
name: pilot
description: Guides ships in.
tools: Read, mcp__tides__height
---
-- .claude/skills/moor/SKILL.md --
---
description: Ties up.
---
-- .claude/hooks/log.sh --
date
-- .claude/settings.json --
{
  "agent": "pilot",
  "enabledMcpjsonServers": ["tides"],
  "permissions": {"deny": ["Agent(pilot)", "Skill(/moor *)", "mcp__tides__erase"]},
  "hooks": {
    "SubagentStop": [{"matcher": "Explore|pilot", "hooks": []}],
    "PreToolUse": [{"matcher": "Edit|mcp__tides__.*", "hooks": [
      {"type": "command", "command": "sh \"$CLAUDE_PROJECT_DIR\"/.claude/hooks/log.sh"}
    ]}]
  }
}
"#;

fn typing(path: &str, marked: &str) -> Editor {
    Editor::typing(&FORMAT, files_of(PROJECT), path, marked)
}

/// With the cursor where `marked` has it, in the project as it is.
fn at(marked: &str) -> Editor {
    Editor::new(&FORMAT, &PROJECT.replacen(&marked.replace('‸', ""), marked, 1))
}

/// The text that each edit of a rename replaces, and with what.
fn renamed(editor: &Editor, new: &str) -> Vec<String> {
    let edits = editor.rename(new).unwrap().edits.into_iter().map(|(path, edit)| {
        format!("{} {}", &editor.workspace.source(&path).unwrap().text()[edit.span], edit.text)
    });
    edits.collect()
}

#[test]
fn keys_events_tools_and_names_are_offered() {
    for (path, marked, label) in [
        (SETTINGS, r#"{"‸"#, "permissions"),
        (SETTINGS, r#"{"permissions": {"defaultMode": "‸"#, "acceptEdits"),
        (SETTINGS, r#"{"permissions": {"deny": ["‸"]}}"#, "mcp__tides"),
        (SETTINGS, r#"{"permissions": {"deny": ["Skill(‸)"]}}"#, "moor"),
        (SETTINGS, r#"{"agent": "‸"}"#, "pilot"),
        (SETTINGS, r#"{"model": "‸"}"#, "opus"),
        (SETTINGS, r#"{"disabledMcpjsonServers": ["‸"]}"#, "tides"),
        (SETTINGS, r#"{"hooks": {"‸"#, "PostCompact"),
        (SETTINGS, r#"{"hooks": {"SessionStart": [{"matcher": "‸"#, "resume"),
        (SETTINGS, r#"{"hooks": {"Stop": [{"hooks": [{"type": "‸"#, "prompt"),
        (".mcp.json", r#"{"‸"#, "mcpServers"),
        (".mcp.json", r#"{"mcpServers": {"a": {"type": "‸"#, "http"),
        (".claude/skills/moor/SKILL.md", "---\nhooks:\n  ‸\n---\n", "SessionEnd"),
        (".claude/agents/a.md", "---\nhooks:\n  PreToolUse:\n    - matcher: ‸\n---\n", "Bash"),
    ] {
        let labels = typing(path, marked).labels();
        assert!(labels.split(' ').any(|it| it == label), "{marked}: {labels}");
    }
}

#[test]
fn a_completion_replaces_only_its_part_of_a_matcher() {
    let editor = typing(SETTINGS, r#"{"hooks": {"PreToolUse": [{"matcher": "Edit|A‸|Read"}]}}"#);
    assert!(editor.accepted().contains(r#""Edit|Agent|Read""#));
}

#[test]
fn hover_explains_keys_names_and_matchers() {
    assert!(at("Pre‸ToolUse").hover().contains("Before a tool runs"));
    assert!(at("Agent(pi‸lot)").hover().contains("Guides ships in"));
    assert!(at("mcp__ti‸des__erase").hover().contains("`.mcp.json`"));
    assert!(at("Ed‸it|").hover().ends_with("`Edit` and `NotebookEdit`."));
}

#[test]
fn an_agent_is_renamed_in_settings_and_matchers() {
    let editor = at("name: pi‸lot");
    let rewritten = ["pilot guide", "\"pilot\" \"guide\"", "pilot guide", "pilot guide"];
    assert_eq!(renamed(&editor, "guide"), rewritten);
    assert_eq!(renamed(&at("/mo‸or *"), "dock"), ["moor dock"]);
}

#[test]
fn a_server_is_found_and_renamed_everywhere() {
    let editor = at("mcp__ti‸des__height");
    let usage = editor.usage();
    assert_eq!(editor.shown(&usage.definitions), [".mcp.json:1 tides"]);
    assert_eq!(usage.references.len(), 4);
    assert_eq!(renamed(&editor, "sea").len(), 5);
    assert!(editor.rename("a.b").is_err());
}

#[test]
fn a_plugins_server_keeps_its_prefix() {
    let editor = Editor::new(
        &FORMAT,
        "-- p/.claude-plugin/plugin.json --\n{\"name\": \"quay\", \"mcpServers\": {\"a.b\": {\"command\": \"c\"}}}\n\
         -- p/commands/c.md --\n---\nallowed-tools: mcp__plu‸gin_quay_a_b__x\n---\n",
    );
    assert_eq!(renamed(&editor, "sea"), ["\"a.b\" \"sea\"", "a_b sea"]);
}

#[test]
fn a_script_is_found_and_moved() {
    let editor = at("hooks/lo‸g.sh\"");
    assert_eq!(&*editor.usage().definitions[0].path, ".claude/hooks/log.sh");
    assert_eq!(renamed(&editor, ".claude/hooks/note.sh"), ["log.sh note.sh"]);
    assert_eq!(&*editor.rename("note.sh").unwrap().moves[0].1, ".claude/hooks/note.sh");
    assert!(editor.rename("elsewhere/note.sh").is_err());
}

#[test]
fn a_half_typed_file_gets_answers() {
    assert!(type_out(&FORMAT, PROJECT) > 0);
}
