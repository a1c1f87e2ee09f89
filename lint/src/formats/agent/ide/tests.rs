use itertools::Itertools;

use crate::engine::{AnyFormat, Change};
use crate::workspace::editor::Editor;

const FORMAT: &AnyFormat = &AnyFormat::of::<crate::formats::agent::Layout>();

const AGENT: &str = ".claude/agents/new.md";
const SKILL: &str = ".claude/skills/new/SKILL.md";
const PROJECT: [(&str, &str); 8] = [
    (
        ".claude/agents/a.md",
        "---\nname: scout\ndescription: Finds *flowers*.\nskills: [honey, Jars]\n---\n",
    ),
    (
        ".claude/agents/b.md",
        "---\nname: keeper\ndescription: d\ntools: Agent(Plan, scout)\n---\n[h](../skills/honey/SKILL.md#top)\n",
    ),
    (".claude/skills/honey/SKILL.md", "---\nname: honey\ncontext: fork\nagent: 'scout'\n---\n"),
    (".claude/skills/jar/SKILL.md", "---\nname: Jars\n---\n"),
    (".claude/skills/sell/SKILL.md", "---\ndisable-model-invocation: true\n---\n"),
    (".claude/commands/ops/weigh.md", "Weigh it.\n"),
    ("hive/.claude-plugin/plugin.json", r#"{"name": "hive"}"#),
    ("hive/agents/yard/guard.md", "---\ndescription: d\n---\n"),
];

fn open(path: &str, marked: &str) -> Editor {
    Editor::typing(FORMAT, PROJECT, path, marked)
}

/// Each changed line, then each move.
fn changes(editor: &Editor, new: &str) -> Vec<String> {
    let Change { edits, moves, .. } = editor.rename(new).unwrap();
    let lines = edits.iter().map(|(path, edit)| {
        let mut text = editor.workspace.source(path).unwrap().text().to_owned();
        text.replace_range(edit.span.range(), &edit.text);
        text.as_str()[crate::span::Span::line_at(&text, edit.span.start)].to_owned()
    });
    lines.chain(moves.iter().map(|(from, to)| format!("{from} > {to}"))).collect()
}

#[test]
fn keys_are_those_of_the_kind_and_host() {
    let has = |path, key: &str| {
        open(path, "---\nname: x\nto‸").completions().iter().any(|it| it.label == key)
    };
    assert!(has(AGENT, "tools") && !has(AGENT, "allowed-tools") && !has(AGENT, "name"));
    assert!(has(SKILL, "context") && !has(SKILL, "tools"));
    assert!(has("skills/x/SKILL.md", "license") && !has("skills/x/SKILL.md", "context"));
    assert!(has(".github/agents/x.md", "handoffs") && !has(".github/agents/x.md", "maxTurns"));
    assert!(has(".github/skills/x/SKILL.md", "argument-hint"));
    assert!(has(".cursor/rules/x.mdc", "alwaysApply") && has(".gemini/agents/x.md", "max_turns"));
    assert!(!has(".opencode/agents/x.md", "permissions"));
}

#[test]
fn other_hosts_complete_from_their_own_data() {
    for (path, typed, written) in [
        (".gemini/agents/x.md", "---\ntools: [‸]\n---\n", "read_file"),
        (".opencode/agents/x.md", "---\ntools:\n  ‸\n---\n", "read: "),
        (".opencode/agents/x.md", "---\npermission:\n  bash:\n    git: ‸\n---\n", "allow"),
        (".opencode/commands/x.md", "---\nagent: ‸\n---\n", "build"),
        (".codex/agents/x.toml", "name = 'x'\nde‸", "description = "),
        (".codex/agents/x.toml", "sandbox_mode = ‸", "\"read-only\""),
        (".gemini/commands/x.toml", "‸", "description = "),
        (".cursor/rules/x.mdc", "---\nglobs: *.a\nalwaysApply: ‸\n---\n", "true"),
    ] {
        let offered = open(path, typed).completions();
        assert!(offered.iter().any(|it| it.text == written), "{typed}: {offered:?}");
    }
    let offered = open(".gemini/agents/x.md", "---\ntools: [read_file, ‸]\n---\n").completions();
    assert_eq!(offered[0].label, "read_many_files");
}

#[test]
fn a_hover_names_the_host_that_reads_the_key() {
    for (path, typed, words) in [
        (".codex/agents/x.toml", "sandbox_‸mode = 'read-only'", "Read by Codex 0.177.4."),
        (".github/agents/x.md", "---\nhand‸offs: []\n---\n", "Read by VS Code 1.148."),
        (".cursor/rules/x.mdc", "---\ngl‸obs: *.a\n---\n", "Read by Cursor."),
    ] {
        let markdown = open(path, typed).hover();
        assert!(markdown.ends_with(words), "{markdown}");
    }
}

#[test]
fn renaming_another_hosts_agent_keeps_its_folder_and_its_suffix() {
    for (agent, user, typed, expected) in [
        (
            ".github/agents/tug.agent.md",
            ".github/prompts/tow.prompt.md",
            "---\nagent: t‸ug\n---\n",
            ["agent: barge", ".github/agents/tug.agent.md > .github/agents/barge.agent.md"],
        ),
        (
            ".opencode/agent/crew/tug.md",
            ".opencode/command/tow.md",
            "---\nagent: crew/t‸ug\n---\n",
            ["agent: crew/barge", ".opencode/agent/crew/tug.md > .opencode/agent/crew/barge.md"],
        ),
    ] {
        let editor = Editor::typing(FORMAT, [(agent, "---\ndescription: d\n---\n")], user, typed);
        assert_eq!(changes(&editor, "barge"), expected);
    }
}

#[test]
fn values_complete_in_half_typed_frontmatter() {
    for (path, typed, first) in [
        (AGENT, "memory: ‸", &["user", "project", "local"][..]),
        (AGENT, "model: so‸", &["inherit", "sonnet"]),
        (AGENT, "color: ‸", &["red"]),
        (AGENT, "tools: [Agent, \"A‸", &["Artifact"]),
        (AGENT, "tools: Read, Agent(scout, ‸", &["scout", "keeper", "general-purpose"]),
        (AGENT, "skills:\n  - ‸", &["ops:weigh", "honey", "jar"]),
        (SKILL, "user-invocable: ‸", &["true", "false"]),
        ("hive/skills/x/SKILL.md", "agent: ‸", &["hive:yard:guard", "general-purpose"]),
    ] {
        let labels = open(path, &format!("---\n{typed}\n---\n")).labels();
        assert_eq!(labels.split(' ').take(first.len()).collect_vec(), first, "{typed}");
    }
    assert!(open(AGENT, "---\ntools: Bash(git ‸\n---\n").labels().is_empty());
}

#[test]
fn a_tool_replaces_only_its_own_entry() {
    let text = "---\ntools: Read Gr‸ep Edit\n---\n";
    let offered = open(AGENT, text).completions();
    assert_eq!(&text.replace('‸', "")[offered[0].replaces.range()], "Grep");
    assert!(offered.iter().all(|it| it.label != "Read" && it.label != "Task"));
}

#[test]
fn hover_tells_meaning_identity_and_effective_tools() {
    for (path, typed, said) in [
        (SKILL, "user-inv‸ocable: no", "Default: `true`."),
        (SKILL, "name: Ot‸her", "as `/new`, after its folder, and also as `Other`."),
        ("hive/agents/yard/x.md", "na‸me: smoker", "as `hive:yard:smoker`."),
        (SKILL, "agent: sc‸out", "in `.claude/agents/a.md`\n\nFinds \\*flowers\\*."),
        (AGENT, "disallowedTools: Bash(rm‸ *)", "every tool but `Bash`."),
        (
            AGENT,
            "tools: R‸ead, grep, mcp__hive__open\ndisallowedTools: mcp__hive",
            "has `Read`.\n\nTaken away by `disallowedTools`: `mcp__hive__open`.\n\nNot known, and so dropped: `grep`.",
        ),
    ] {
        let hover = open(path, &format!("---\n{typed}\n---\n")).hover();
        assert!(hover.ends_with(said), "{hover}");
    }
}

#[test]
fn names_and_links_lead_to_their_files() {
    let symbol = open(SKILL, "---\nagent: sc‸out\n---\n").usage();
    assert_eq!(&*symbol.definitions[0].path, ".claude/agents/a.md");
    let users = symbol.references.iter().map(|it| &*it.path).collect_vec();
    assert_eq!(users, [".claude/agents/b.md", ".claude/skills/honey/SKILL.md", SKILL]);

    let link = open(SKILL, "See [jars](../jar/SK‸ILL.md).\n").usage();
    assert_eq!(&*link.definitions[0].path, ".claude/skills/jar/SKILL.md");
}

#[test]
fn a_rename_reaches_every_reference() {
    let renamed = |path, typed: &str| changes(&open(path, &format!("---\n{typed}\n---\n")), "bee");
    assert_eq!(
        renamed(SKILL, "agent: sc‸out"),
        ["name: bee", "tools: Agent(Plan, bee)", "agent: 'bee'", "agent: bee"]
    );
    assert_eq!(
        renamed(AGENT, "skills: jar ho‸ney"),
        [
            "skills: [bee, Jars]",
            "[h](../skills/bee/SKILL.md#top)",
            "skills: jar bee",
            "name: bee",
            ".claude/skills/honey > .claude/skills/bee"
        ]
    );
    assert_eq!(
        renamed(AGENT, "skills: jar Ja‸rs"),
        ["skills: [honey, bee]", "skills: jar bee", "name: bee"]
    );
    assert_eq!(
        renamed(SKILL, "agent: hi‸ve:yard:guard"),
        ["agent: hive:yard:bee", "hive/agents/yard/guard.md > hive/agents/yard/bee.md"]
    );
}

#[test]
fn a_name_that_is_taken_or_unusable_is_refused() {
    let editor = open(SKILL, "---\nagent: sc‸out\n---\n");
    assert_eq!(
        editor.rename("keeper").unwrap_err(),
        "`.claude/agents/b.md` has that name already."
    );
    for name in ["", "a:b", "-a", "../a"] {
        assert!(editor.rename(name).is_err(), "{name}");
    }
}

#[test]
fn the_outline_holds_the_fields() {
    let outline = open(AGENT, "---\nname: x‸\ntools: []\n---\n").ask(|it, file| it.outline(file));
    assert_eq!(outline[0].name, "x");
    assert_eq!(outline[0].children.iter().map(|it| &it.name).collect_vec(), ["name", "tools"]);
}

#[test]
fn no_cursor_in_mangled_frontmatter_panics() {
    let pieces = [
        "name: ",
        "description: ",
        "tools: ",
        "skills: ",
        "agent: ",
        "model: ",
        "hooks:",
        "\n",
        "\n",
        "\n\t",
        "\n  - ",
        "---",
        ": ",
        " #",
        "é",
        "scout",
        "honey",
        "raed",
        "Agent(",
        ")",
        ", ",
        "[",
        "]",
        "'",
        "\"",
        "\\n",
        "|",
        "&a ",
        "*a",
        "{",
        "<!--",
        "-->",
        "[a](é.md)",
    ];
    let mut random = fastrand::Rng::with_seed(5);
    for round in 0..400 {
        let mut some =
            |most| (0..random.usize(..most)).map(|_| pieces[random.usize(..pieces.len())]).join("");
        let text = format!("---\n{}\n{}\n---\n{}", some(8), some(8), some(3));
        let mut editor = open([AGENT, SKILL][round % 2], &format!("‸{text}"));
        editor.workspace.refresh();
        editor.workspace.all_diagnostics();
        for offset in text.char_indices().map(|(at, _)| at).step_by(3) {
            editor.ask(|it, file| it.hover(file, offset));
            editor.workspace.rename([AGENT, SKILL][round % 2], offset, "bee");
            for completion in editor.ask(|it, file| it.complete(file, offset)) {
                assert!(completion.replaces.touches(offset), "{text:?} at {offset}");
            }
        }
    }
}

#[test]
fn a_rename_reaches_a_body_and_a_skill_in_a_tool_list() {
    let marked =
        "---\nallowed-tools: Skill(/honey *)\n---\nUse subagent_type: \"hive:yard:gu‸ard\".\n";
    let editor = open(SKILL, marked);
    let renamed = |change: Change| {
        let (_, edit) = change.edits.iter().find(|(path, _)| **path == *SKILL).unwrap();
        editor.edited(edit)
    };
    assert!(renamed(editor.rename("watch").unwrap()).contains("\"hive:yard:watch\""));
    let change = editor.workspace.rename(SKILL, marked.find("honey").unwrap(), "wax");
    assert!(renamed(change.unwrap().unwrap()).contains("Skill(/wax *)"));
}

#[test]
fn a_bundled_path_leads_to_its_file() {
    let editor = open("hive/commands/a.md", "Read ${CLAUDE_PLUGIN_ROOT}/agents/ya‸rd/guard.md.\n");
    assert_eq!(&*editor.usage().definitions[0].path, "hive/agents/yard/guard.md");
}
