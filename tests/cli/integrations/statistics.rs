use serde_json::json;

use super::support::*;
use crate::sandbox::Sandbox;

/// Two repeated keys, and a model that only an unsafe fix mends.
fn project() -> Sandbox {
    let sandbox = Sandbox::with_agents(&["a", "b"]);
    sandbox.edit(&agent_path("a"), "---\nYou", "model: sonet\n---\nYou");
    sandbox
}

#[test]
fn rules_are_counted_with_the_most_frequent_first() {
    let run = project().run(&["--statistics", "--unsafe-fixes"]);
    run.ends(1, "1 error and 2 warnings");
    assert_eq!(
        run.stdout,
        "2  warning  syntax/duplicate-key\n1  error    agent/invalid-model   1 fixable\n"
    );
}

#[test]
fn only_what_would_be_shown_is_counted() {
    for narrowing in ["--since=HEAD", "--show=error"] {
        assert_eq!(
            project().run(&["--statistics", "--format=json", narrowing]).json(),
            json!([{"rule": "agent/invalid-model", "severity": "error", "count": 1, "fixable": 0}])
        );
    }
    assert_eq!(Sandbox::new("").run(&["--statistics", "--format=json"]).json(), json!([]));
}

#[test]
fn a_format_without_counts_is_refused() {
    project().run(&["--statistics", "--format=sarif"]).ends(2, "pretty, concise or json");
}
