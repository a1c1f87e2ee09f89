//! An old finding that has grown is news, to `--since` and to a baseline.

use super::support::*;
use crate::sandbox::Sandbox;

const TASK: &str = ".converge/playbooks/p/tasks/01-map/TASK.md";
const MANIFEST: &str = "-- .converge/playbooks/p/playbook.yml --\nname: p\n";

fn recorded_and_committed(files: &str, rule: &str) -> Sandbox {
    let sandbox = Sandbox::committed(files);
    sandbox.run(&[WRITE_IT, &["--select", rule]].concat()).ends(0, "Recorded");
    sandbox
}

#[track_caller]
fn assert_news(sandbox: &Sandbox, rule: &str, count: usize) {
    for old in [SINCE, USE_IT] {
        let news = sandbox.findings(&[old, &["--show", "info", "--select", rule]].concat());
        assert_eq!(news.len(), count, "{rule} with {old:?}: {news:?}");
    }
}

/// `files` hold one finding of `rule`, with `MORE` standing for `less` or `more`. The finding keeps
/// its fingerprint, is new when it grows, and stays old when it shrinks.
#[track_caller]
fn sums_up(rule: &str, files: &str, less: &str, more: &str) {
    for (before, after, news) in [(less, more, 1), (more, less, 0)] {
        let sandbox = recorded_and_committed(&files.replace("MORE", before), rule);
        let fingerprints = sandbox.recorded("fingerprint");
        assert_eq!(fingerprints.len(), 1, "{rule}");
        for (path, text) in spec_lint_core::rules::files_of(&files.replace("MORE", after)) {
            sandbox.write(path, text);
        }
        assert_news(&sandbox, rule, news);
        sandbox.run(&[WRITE_IT, &["--select", rule]].concat());
        assert_eq!(sandbox.recorded("fingerprint"), fingerprints, "{rule}");
    }
}

fn task(fields: &str) -> String {
    format!("{MANIFEST}-- {TASK} --\n---\noutputs: [map.md]\n{fields}---\nDraw the map.\n")
}

#[test]
fn findings_of_tasks() {
    let bare = task("checks:\n  - test -s map.md\nMORE");
    sums_up("task/invalid-check", &bare, "", "  - grep -q Gate map.md\n");
    sums_up("task/invalid-check", &bare, "", "  - test -s map.md\n");
    sums_up("task/invalid-check", &task("checks:\n  - description: x\nMORE"), "    id: a\n", "");

    let template = "-- .converge/playbooks/p/templates/page/TASK.md --\n\
                    ---\nvars:\n  title:\n  author:\n  year:\n---\nWrite.\n";
    let spawn = task("spawns:\n  - id: a\n    template: page\n    vars:\n      title: x\nMORE");
    sums_up("task/missing-spawn-var", &(spawn + template), "      year: x\n", "");
}

#[test]
fn a_second_child_that_is_not_found_is_new() {
    let child = |name: &str| format!(".converge/playbooks/p/tasks/01-map/{name}/TASK.md");
    let text = "---\noutputs: [x.md]\n---\nDraw.\n";
    let files = format!("{}-- {} --\n{text}", task(""), child("north"));
    let sandbox = recorded_and_committed(&files, "task/undiscovered-task");
    assert_eq!(sandbox.recorded("rule").len(), 1);
    sandbox.write(child("south"), text);
    assert_news(&sandbox, "task/undiscovered-task", 1);
}

#[test]
fn findings_of_agents_and_personas() {
    let agent = |fields| format!("-- .claude/agents/a.md --\n---\nname: a\n{fields}---\nWork.\n");
    sums_up("agent/no-usable-tools", &agent("description: x\ntools: gitMORE\n"), "", ", npm");
    sums_up(
        "syntax/early-fence",
        &agent("description: a --- b\ncolor: red\nMORE"),
        "",
        "model: opus\n",
    );

    let persona = |text| {
        format!("-- spec-lint.toml --\n[persona]\nenabled = true\n-- docs/personas/a.md --\n{text}")
    };
    sums_up("persona/missing-required-field", &persona("MOREWalks.\n"), "# Ann\n", "");
    let fields = persona("# Ann\n\nMORE");
    sums_up("persona/missing-recommended-field", &fields, "**Goal:** To walk far.\n", "");
}

#[test]
fn findings_of_adapters() {
    let adapter = |body: &str| {
        format!(
            "-- adapters/a.md --\n---\nslug: a\n---\n# A\n\n## Activation Patterns\n\nRun a.\n\n\
             ## Step\n\n{body}\n\n## Reward Signal\n\nDone.\n"
        )
    };
    let shell = |cmd: &str| {
        let shell = format!(r#"{{"cmd": "{cmd}", "interpreter": "bash"}}"#);
        format!("```json\n{{\"contract\": {{\"type\": \"shell\", \"shell\": {shell}}}}}\n```")
    };
    let masking = adapter(&shell("test -s a; MOREtest -s c"));
    sums_up("adapter/gate-masks-failure", &masking, "", "test -s b; ");

    let (sound, long) = (shell("test -s a"), "x".repeat(9000));
    sums_up("adapter/too-large", &adapter(&format!("{sound}\n{long}\nMORE")), "", &long);
    let sections =
        adapter(&sound).replace("## Reward Signal", "MORE").replace("# A\n", "# A\n## B\n");
    sums_up("adapter/missing-section", &sections, "## Reward Signal", "## End");
}

#[test]
fn a_finding_that_moves_to_its_next_part_stays_old() {
    let files = task("checks:\n  - test -s map.md\n  - grep -q Gate map.md\n");
    let sandbox = recorded_and_committed(&files, "task/invalid-check");
    sandbox.edit(TASK, "- test -s", "- id: made\n    cmd: test -s");
    assert_news(&sandbox, "task/invalid-check", 0);
    sandbox.edit(TASK, "Gate", "Exit");
    assert_news(&sandbox, "task/invalid-check", 1);
}

#[test]
fn a_warning_that_became_an_error_is_new() {
    let agent = "---\nname: a\ndescription: Guides.\nmodel_tier: capabel\n---\nGuide.\n";
    let rule = "model/unknown-tier";
    let sandbox = recorded_and_committed(&format!("-- {} --\n{agent}", agent_path("a")), rule);
    assert_eq!(sandbox.recorded("severity"), ["warning"]);
    assert_news(&sandbox, rule, 0);
    sandbox.write("spec-lint.toml", "[model]\nenabled = true\n");
    sandbox.run(USE_IT).ends(1, "1 error");
    sandbox.run(WRITE_IT).ends(0, "Recorded");
    sandbox.remove("spec-lint.toml");
    assert_eq!(sandbox.findings(USE_IT), NONE);
}
