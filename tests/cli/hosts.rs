//! `spec-lint report hosts`, and what a case cannot hold of other hosts.

use serde_json::json;

use crate::sandbox::Sandbox;

const FLEET: &str = "\
-- .claude/agents/pilot.md --
---
name: pilot
description: Use when: a ship waits
maxTurns: 3
---
-- .claude/agents/purser.md --
---
name: purser
description: Keeps the ledger.
tools: Read, Bash(git log:*)
---
-- .agents/skills/deck/log/SKILL.md --
---
name: log
description: Writes the log.
---
-- .claude/skills/moor/SKILL.md --
---
description: Moors a ship.
disable-model-invocation: true
---
-- .gemini/agents/tug.md --
---
name: tug
description: Tows ships.
tools: [Read]
---
-- .github/workflows/test.yml --
";

/// The cells of each line, joined by ` | `.
fn table(sandbox: &Sandbox, args: &[&str]) -> Vec<String> {
    let run = sandbox.run(&[&["report", "hosts"], args].concat());
    assert_eq!(run.status, 0);
    let cells = |line: &str| {
        line.split("  ").map(str::trim).filter(|it| !it.is_empty()).collect::<Vec<_>>().join(" | ")
    };
    run.stdout.lines().map(cells).collect()
}

#[test]
fn each_host_in_use_has_a_column() {
    assert_eq!(
        table(&Sandbox::new(FLEET), &[]),
        [
            "FILE | CLAUDE | VS CODE | COPILOT CLI | GEMINI",
            ".agents/skills/deck/log/SKILL.md | - | - | yes | -",
            ".claude/agents/pilot.md | yes | loses maxTurns | dropped: YAML | -",
            ".claude/agents/purser.md | yes | loses tool `Bash(git log:*)` | yes | -",
            ".claude/skills/moor/SKILL.md | yes | yes | yes | -",
            ".gemini/agents/tug.md | - | - | - | dropped: tool `Read`",
        ]
    );
}

#[test]
fn a_file_can_be_judged_as_if_it_were_copied() {
    let args = [".claude", "--if-copied", "--host", "opencode", "--host", "codex"];
    let rows = table(&Sandbox::new(FLEET), &args);
    let last_three = |row: &String| row.splitn(5, " | ").last().unwrap().to_owned();
    assert_eq!(
        rows.iter().map(last_three).collect::<Vec<_>>(),
        [
            "GEMINI | OPENCODE | CODEX",
            "dropped: YAML | loses maxTurns | dropped: not TOML",
            "dropped: value of `tools` | will not start: value of `tools` | dropped: not TOML",
            "dropped: no `name` | dropped: no `name` | loses disable-model-invocation",
        ]
    );
}

#[test]
fn a_cell_in_json_names_its_host_and_version() {
    let args = ["report", "hosts", ".claude/agents/purser.md", "--host=cursor", "--format=json"];
    let report = Sandbox::new(FLEET).run(&args).json();
    let cells = &report["files"][0]["hosts"];
    assert_eq!(
        [&cells[3], &cells[4]],
        [
            &json!({"host": "gemini", "version": "0.72.0", "status": "not-looked-for", "reason": null, "loses": []}),
            &json!({"host": "cursor", "version": null, "status": "loses", "reason": null, "loses": ["tools"]}),
        ]
    );
}

#[test]
fn an_unknown_host_is_refused_with_the_known_ones() {
    Sandbox::new(FLEET).run(&["report", "hosts", "--host", "gemeni"]).ends(2, "`gemini`");
}

#[test]
fn only_gemini_refuses_a_byte_order_mark_in_toml() {
    let sandbox = Sandbox::new("");
    let (command, text) = (".gemini/commands/moor.toml", "prompt = 'Moor.'\r\n");
    sandbox.write(command, format!("\u{feff}{text}"));
    let agent = "\u{feff}name = 'a'\ndescription = 'b'\ndeveloper_instructions = 'c'\n";
    sandbox.write(".codex/agents/a.toml", agent);
    let run = sandbox.run(&["--format", "concise"]);
    assert!(run.stdout.starts_with(command) && run.stdout.lines().count() == 1, "{}", run.stdout);
    assert_eq!(sandbox.run(&["--fix"]).status, 0);
    assert_eq!((&*sandbox.read(command), &*sandbox.read(".codex/agents/a.toml")), (text, agent));
}

#[test]
fn claude_code_refuses_a_byte_order_mark_only_in_a_plugins_hooks_and_servers() {
    let sandbox = Sandbox::new("");
    let (hooks, servers) = ("{\"hooks\": {}}\r\n", "{\"mcpServers\": {}}\r\n");
    let refused = [("dock/.mcp.json", servers), ("dock/hooks/hooks.json", hooks)];
    let taken = [
        (".claude/settings.json", hooks),
        (".mcp.json", servers),
        ("dock/.claude-plugin/plugin.json", "{\"name\": \"dock\"}"),
    ];
    for (path, text) in refused.iter().chain(&taken) {
        sandbox.write(path, format!("\u{feff}{text}"));
    }
    let run = sandbox.run(&["--format", "concise", "--fix"]);
    let reported: Vec<_> = run.stdout.lines().filter_map(|it| it.split(':').next()).collect();
    assert_eq!(reported, refused.map(|(path, _)| path));
    assert_eq!(sandbox.run(&["--fix", "--unsafe-fixes"]).status, 0);
    for (path, text) in refused {
        assert_eq!(sandbox.read(path), text);
    }
}

#[cfg(unix)]
#[test]
fn a_linked_file_is_one_row_and_gets_no_key_that_a_host_refuses() {
    let agent = "---\nname: scout\ndescription: Scouts.\nmodel: claude-haiku-4-5\n---\n";
    let sandbox = Sandbox::new(&format!(
        "-- .claude/agents/scout.md --\n{agent}-- .gemini/settings.json --\n\
         -- config/model-routing.yaml --\ndefault_provider: anthropic\nproviders:\n  anthropic: {{cheap-fast: claude-haiku-4-5}}\n"
    ));
    let fix = ["--select", "model/pinned-model", "--diff", "--unsafe-fixes"];
    assert!(sandbox.run(&fix).stdout.contains("+model_tier"));
    std::os::unix::fs::symlink("../.claude/agents", sandbox.path(".gemini/agents")).unwrap();
    assert!(!sandbox.run(&fix).stdout.contains("+model_tier"));
    assert_eq!(table(&sandbox, &[])[1..], [".claude/agents/scout.md | yes | loses model"]);
}

#[test]
fn a_copilot_agent_may_be_too_long_for_github() {
    let sandbox = Sandbox::new("");
    for (name, target, length) in [
        ("any", "", 30_001),
        ("cloud", "target: github-copilot\n", 30_001),
        ("editor", "target: vscode\n", 30_001),
        ("fits", "target: github-copilot\n", 30_000),
    ] {
        let text = format!("---\ndescription: Tows.\n{target}---\n{}\n", "é".repeat(length));
        sandbox.write(format!(".github/agents/{name}.agent.md"), text);
    }
    let run = sandbox.run(&["--format", "concise", "--show", "info"]);
    let says = "[agent/invalid-value] the body has 30001 characters, and GitHub.com refuses an agent with more than 30000";
    assert_eq!(
        Vec::from_iter(run.stdout.lines()),
        [
            format!(".github/agents/any.agent.md:1:1: info{says}"),
            format!(".github/agents/cloud.agent.md:1:1: warning{says}"),
        ]
    );
}
