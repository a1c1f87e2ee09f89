use serde_json::Value;

use super::support::*;
use crate::sandbox::Sandbox;

/// Users keep these files for years. Never rewrite the fixture to make this pass.
#[test]
fn a_version_1_file_keeps_hiding_its_findings() {
    let sandbox = Sandbox::new(include_str!("baseline-v1.txt"));
    let run = |args: &[&str]| sandbox.run(&[args, &["--fail-on", "warning"]].concat());
    run(&["--no-baseline"]).ends(1, "Checked");
    run(&[]).ends(0, "hidden by the baseline");
    sandbox.rename(".claude/agents/scout.md", ".claude/agents/team/scout.md");
    let renamed = run(&[]);
    renamed.ends(0, "hidden by the baseline");
    assert!(!renamed.stderr.contains("no longer"), "{}", renamed.stderr);

    // Its entries have no severity, so they hide any.
    sandbox.write("spec-lint.toml", sandbox.read("spec-lint.toml") + "[rules]\nsyntax = 'error'\n");
    run(&[]).ends(0, "hidden by the baseline");
}

#[test]
fn the_file_is_sorted_with_one_entry_a_line_and_the_fingerprints_of_json() {
    let sandbox = Sandbox::with_agents(&["b", "a"]);
    sandbox.run(WRITE_IT).ends(0, "Recorded 2 findings in `old.json`");
    assert_eq!(sandbox.recorded("path"), [agent_path("a"), agent_path("b")]);
    assert_eq!(sandbox.read("old.json").lines().count(), 5 + 2);
    let json = sandbox.run(&["--format", "json"]).json();
    assert_eq!(json["diagnostics"][1]["fingerprint"], sandbox.recorded("fingerprint")[1]);

    let schema: Value =
        serde_json::from_str(include_str!("../../../schemas/baseline.json")).unwrap();
    let keys = schema["properties"]["findings"]["items"]["properties"].as_object().unwrap();
    let written: Value = serde_json::from_str(&sandbox.read("old.json")).unwrap();
    assert!(written["findings"][0].as_object().unwrap().keys().all(|it| keys.contains_key(it)));
    assert_eq!(sandbox.recorded("severity"), ["warning", "warning"]);

    let before = sandbox.read("old.json");
    sandbox.edit(&agent_path("a"), "---\n", "---\n# A comment.\n");
    sandbox.run(WRITE_IT).ends(0, "Recorded");
    assert_eq!(sandbox.read("old.json"), before);
}

#[test]
fn two_branches_that_each_mend_a_finding_merge() {
    let sandbox = Sandbox::with_agents(&["a", "b", "c", "d"]);
    sandbox.run(WRITE_IT);
    sandbox.commit();
    for name in ["a", "c"] {
        sandbox.git(&["switch", "--create", name, "main"]);
        sandbox.edit(&agent_path(name), "color: red\n", "");
        sandbox.run(WRITE_IT);
        sandbox.commit();
    }
    sandbox.git(&["merge", "--no-edit", "a"]);
    assert_eq!(sandbox.recorded("path"), [agent_path("b"), agent_path("d")]);
}

#[test]
fn stale_entries_are_counted_only_where_the_run_looked() {
    let sandbox = Sandbox::with_agents(&["deleted", "kept", "mended"]);
    sandbox.run(WRITE_IT);
    sandbox.remove(&agent_path("deleted"));
    sandbox.edit(&agent_path("mended"), "color: red\n", "");
    sandbox.run(USE_IT).ends(0, "2 baseline entries no longer apply");
    sandbox.run(&[USE_IT, &[&agent_path("mended")]].concat()).ends(0, "1 baseline entry no longer");
    for narrowing in [&agent_path("kept"), "--ignore=syntax"] {
        assert!(!sandbox.run(&[USE_IT, &[narrowing]].concat()).stderr.contains("no longer"));
    }
    sandbox.run(WRITE_IT);
    assert_eq!(sandbox.recorded("path"), [agent_path("kept")]);
    sandbox.write("spec-lint.toml", "exclude = ['kept.md']\n");
    sandbox.run(USE_IT).ends(0, "1 baseline entry no longer");
}

#[test]
fn a_narrowed_write_keeps_the_other_entries() {
    let sandbox = Sandbox::with_agents(&["a", "b"]);
    sandbox.write("app/spec-lint.toml", "");
    sandbox.write("app/.claude/agents/c.md", flawed("c"));
    sandbox.run(WRITE_IT);
    let whole = sandbox.read("old.json");
    for narrowing in [&agent_path("a"), "app", "--select=syntax/invalid-yaml", "--ignore=syntax"] {
        sandbox.run(&[WRITE_IT, &[narrowing]].concat()).ends(0, "Recorded");
        assert_eq!(sandbox.read("old.json"), whole, "{narrowing}");
    }
    sandbox.edit(&agent_path("a"), "color: red\n", "");
    sandbox.run_in(".claude", &["--write-baseline", "../old.json", "agents/a.md"]);
    assert_eq!(sandbox.recorded("path"), [&agent_path("b"), "app/.claude/agents/c.md"]);
}

#[test]
fn a_configured_baseline_holds_from_any_folder_and_for_nested_projects() {
    let sandbox = Sandbox::with_agents(&["a"]);
    sandbox.write("spec-lint.toml", "baseline = 'old.json'\n");
    sandbox.write("app/spec-lint.toml", "");
    sandbox.write("app/.claude/agents/b.md", flawed("b"));
    sandbox.run(&[]).ends(2, "--write-baseline");
    sandbox.run(WRITE_IT).ends(0, "Recorded 2 findings");
    assert_eq!(sandbox.findings(&[]), NONE);
    assert_eq!(sandbox.findings_in(".claude/agents", &[]), NONE);
    assert_eq!(sandbox.findings(&["--no-baseline"]).len(), 2);
    sandbox.write("app/spec-lint.toml", "baseline = '../old.json'\n");
    assert_eq!(sandbox.findings_in("app", &[]), NONE);
}

#[test]
fn a_baseline_kept_outside_fits_any_copy_of_the_project() {
    let (elsewhere, one, other) =
        (Sandbox::new(""), Sandbox::new(PLAYBOOK), Sandbox::new(PLAYBOOK));
    let file = elsewhere.path("old.json");
    one.run(&["--write-baseline", file.to_str().unwrap()]).ends(0, "Recorded");
    assert_eq!(other.findings(&["--baseline", file.to_str().unwrap()]), NONE);
}

#[test]
fn it_combines_with_since() {
    let sandbox = Sandbox::with_agents(&["committed"]);
    sandbox.add_agent("recorded");
    sandbox.run(&[WRITE_IT, &[&agent_path("recorded")]].concat());
    sandbox.add_agent("new");
    assert_eq!(sandbox.findings(&[USE_IT, SINCE].concat()), [flaw(&agent_path("new"))]);
}

#[test]
fn a_file_that_is_no_baseline_is_neither_used_nor_overwritten() {
    let sandbox = Sandbox::with_agents(&["a"]);
    for (text, saying) in [
        ("{\"version\": \"1.0.0\"}", "it is not a baseline"),
        ("{\"version\": 1, \"findings\": [\n<<<<<<< ours\n]}", "damaged at line 2"),
        ("{\"version\": 2, \"entries\": {}}", "it has version 2"),
    ] {
        sandbox.write("old.json", text);
        sandbox.run(USE_IT).ends(2, saying);
        sandbox.run(WRITE_IT).ends(2, saying);
        assert_eq!(sandbox.read("old.json"), text);
    }
}

#[cfg(unix)]
#[test]
fn a_linked_baseline_is_written_through_unless_the_link_leaves_the_project() {
    let (sandbox, outside) = (Sandbox::with_agents(&["a"]), Sandbox::new(""));
    for (holder, status, saying) in
        [(&sandbox, 0, "Recorded"), (&outside, 2, "outside the project")]
    {
        holder.write("kept.json", "");
        std::os::unix::fs::symlink(holder.path("kept.json"), sandbox.path("old.json")).unwrap();
        sandbox.run(WRITE_IT).ends(status, saying);
        assert_eq!(holder.read("kept.json").is_empty(), status == 2);
        assert!(sandbox.path("old.json").is_symlink());
        sandbox.write("spec-lint.toml", "baseline = 'old.json'");
        assert_eq!(sandbox.run(&[]).stderr.contains("outside the project"), status == 2);
        sandbox.remove("spec-lint.toml");
        sandbox.remove("old.json");
    }
}

#[cfg(unix)]
#[test]
fn a_dangling_link_can_be_old_and_hides_no_other() {
    let sandbox = Sandbox::with_agents(&["a"]);
    let link =
        |name| std::os::unix::fs::symlink("gone.md", sandbox.path(agent_path(name))).unwrap();
    link("old");
    sandbox.commit();
    sandbox.run(WRITE_IT).ends(0, "Recorded 2 findings");
    link("new");
    for old in [USE_IT, SINCE] {
        assert_eq!(sandbox.findings(old), ["syntax/unreadable-file .claude/agents/new.md:1"]);
    }
    sandbox.remove(&agent_path("new"));
    sandbox.run(WRITE_IT).ends(0, "Recorded 2 findings in `old.json`, and dropped no entries");
    assert_eq!(sandbox.recorded("path").len(), 2);
    sandbox.remove(&agent_path("old"));
    sandbox.run(WRITE_IT).ends(0, "dropped 1 entry");
}
