//! No output shows a credential.

use crate::sandbox::Sandbox;

const TOKEN: &str = "q7Zk2mV9xR4tB8nL3wC6yH1d";
const AGENT: &str = ".claude/agents/scout.md";

fn leaky() -> Sandbox {
    let files = r#"-- .claude/settings.json --
{"env": {"API_TOKEN": "@"}, "allow": ["Read"], "cleanupPeriodDays": "@",
 "permissions": {"allow": ["bash(curl -H 'Authorization: Bearer @')", "Bash(ghp_@)"], "deny": ["Bash(ghp_@)"]}}
-- .mcp.json --
{"mcpServers": {"a": {"command": "serve --api-key @", "env": {"B": "$HOME", "DB_PASSWORD": "@"}}}}
-- .claude/agents/scout.md --
---
name: scout
description: Signs in with token: @ and looks around.
---
"#;
    Sandbox::new(&files.replace('@', TOKEN))
}

fn printed(sandbox: &Sandbox, args: &[&str]) -> String {
    let run = sandbox.run(args);
    let printed = run.stdout + &run.stderr;
    assert!(!printed.contains(&TOKEN[..12]), "{args:?}: {printed}");
    printed
}

#[test]
fn no_format_shows_one() {
    let sandbox = leaky();
    for format in ["pretty", "concise", "json", "github", "sarif", "gitlab"] {
        let printed = printed(&sandbox, &["--show", "info", "--format", format]);
        assert!(
            printed.contains("settings/committed-secret") && printed.contains("****"),
            "{printed}"
        );
    }
    printed(&sandbox, &["--write-baseline", "known.json"]);
    assert!(!sandbox.read("known.json").contains(TOKEN));
}

#[test]
fn a_mistake_in_the_configuration_does_not() {
    let sandbox =
        Sandbox::new(&format!("-- spec-lint.toml --\n# token = '{TOKEN}'\nfail-on = '{TOKEN}'\n"));
    assert!(printed(&sandbox, &[]).contains("`fail-on` must be"));
}

#[test]
fn a_fix_keeps_one_without_repeating_it() {
    let sandbox = leaky();
    assert!(
        printed(&sandbox, &["--diff", "--show", "info"]).contains("so it does not apply there")
    );
    printed(&sandbox, &["--fix", "--unsafe-fixes", "--show", "info"]);
    assert!(
        sandbox.read(AGENT).contains(&format!("'Signs in with token: {TOKEN} and looks around.'"))
    );
    assert!(
        sandbox
            .read(".claude/settings.json")
            .contains(&format!("\"Bash(curl -H 'Authorization: Bearer {TOKEN}')"))
    );
}

#[test]
fn a_patch_has_less_context_rather_than_show_one() {
    let sandbox = Sandbox::new("");
    sandbox
        .write(AGENT, format!("---\ntoken: {TOKEN}\nname: scout\ndescription: Looks: far\n---\n"));
    let printed = printed(&sandbox, &["--diff", "--show", "info"]);
    assert!(printed.contains("@@ -3,3 +3,3 @@") && !printed.contains("**"), "{printed}");
}
