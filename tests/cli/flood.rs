//! A file with more findings than are listed.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const AGENT: &str = ".claude/agents/helper.md";

/// 1,200 warnings, and then what `last` adds.
fn agent(last: &str) -> String {
    let tools = ", grep".repeat(1200);
    format!(
        "---\nname: helper\ndescription: Use when asked.\ntools: Read{tools}\n{last}---\nHelp.\n"
    )
}

fn sandbox(last: &str) -> Sandbox {
    Sandbox::new(&format!("-- spec-lint.toml --\n-- {AGENT} --\n{}", agent(last)))
}

#[test]
fn the_most_severe_are_listed_and_the_rest_counted() {
    let run = sandbox("model: sonet\n").run(&["--format", "json"]);
    let output: Value = serde_json::from_str(&run.stdout).unwrap();
    let listed = output["diagnostics"].as_array().unwrap();
    assert_eq!((listed.len(), &listed[999]["rule"]), (1000, &json!("agent/invalid-model")));
    assert_eq!(output["omitted"], json!([{"path": AGENT, "count": 201}]));
    assert!(run.stderr.contains("1 error and 1200 warnings"), "{}", run.stderr);
    assert!(run.stderr.contains("has 201 more findings"), "{}", run.stderr);
}

#[test]
fn statistics_and_fixes_take_in_all() {
    let sandbox = sandbox("");
    assert!(sandbox.run(&["--statistics"]).stdout.starts_with("1200  warning"));
    sandbox.run(&["--fix", "--unsafe-fixes"]);
    assert!(!sandbox.read(AGENT).contains("grep"));
}

#[test]
fn a_new_finding_shows_behind_a_flood_of_accepted_ones() {
    let sandbox = sandbox("");
    sandbox.run(&["--write-baseline", "accepted.json"]);
    sandbox.write(AGENT, agent("disallowedTools: bash\n"));
    let found = sandbox.findings(&["--baseline", "accepted.json"]);
    assert_eq!(found, [format!("agent/unknown-tool {AGENT}:5")]);
}
