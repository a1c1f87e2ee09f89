//! What `--since` and a baseline must agree on.

use super::support::*;
use crate::sandbox::Sandbox;

/// Records the findings of `sandbox`, makes `change`, and expects `news` of both mechanisms.
#[track_caller]
fn assert_news(sandbox: Sandbox, change: impl FnOnce(&Sandbox), news: &[String]) {
    sandbox.run(&["--write-baseline", "old.json"]).ends(0, "Recorded");
    change(&sandbox);
    assert!(sandbox.findings(&[]).len() > news.len(), "nothing is left to hide");
    assert_eq!(sandbox.findings(SINCE), news, "--since");
    assert_eq!(sandbox.findings(&["--baseline", "old.json"]), news, "--baseline");
}

#[test]
fn a_removed_input_is_reported_as_the_orphan_it_makes_in_another_file() {
    let change = |it: &Sandbox| {
        it.edit(WRITE, "  - work/hazards.md\n", "");
        it.edit(SURVEY, "---\n", "---\n# Two lines\n# of comment.\n");
    };
    assert_news(Sandbox::committed(PLAYBOOK), change, &[format!("task/orphan-output {SURVEY}:8")]);
}

#[test]
fn a_renamed_task_folder_keeps_its_old_findings() {
    let sandbox = Sandbox::committed(PLAYBOOK);
    sandbox.edit(WRITE, "  - work/hazards.md\n", "");
    sandbox.edit(WRITE, "checks:\n  - id: written\n    cmd: test -s docs/guide.md\n", "");
    sandbox.commit();
    let change = |it: &Sandbox| {
        it.rename(".converge/playbooks/guide", ".converge/playbooks/book");
        let tasks = ".converge/playbooks/book/tasks";
        it.rename(&format!("{tasks}/01-survey"), &format!("{tasks}/01-scout"));
        it.rename(&format!("{tasks}/02-write"), &format!("{tasks}/05-draft"));
    };
    assert_news(sandbox, change, &[]);
}

#[test]
fn a_file_that_is_moved_and_edited_has_only_its_new_finding() {
    let moved = ".claude/agents/team/b.md";
    let change = |it: &Sandbox| {
        it.rename(&agent_path("a"), moved);
        it.edit(moved, "color: red\n---", "color: red\nmodel: opus\nmodel: opus\n---");
    };
    assert_news(Sandbox::with_agents(&["a"]), change, &[format!("syntax/duplicate-key {moved}:7")]);
}

#[test]
fn another_file_with_the_defect_of_a_deleted_one_is_new() {
    let change = |it: &Sandbox| {
        it.remove(&agent_path("gone"));
        it.add_agent("fresh");
    };
    assert_news(Sandbox::with_agents(&["gone", "kept"]), change, &[flaw(&agent_path("fresh"))]);
}

#[test]
fn a_near_copy_does_not_take_the_place_of_a_renamed_file() {
    let change = |it: &Sandbox| {
        it.rename(&agent_path("m"), &agent_path("z"));
        it.write(agent_path("a"), flawed("m").replace("name: m", "name: a"));
    };
    assert_news(Sandbox::with_agents(&["m"]), change, &[flaw(&agent_path("a"))]);
}

#[test]
fn hundreds_of_similar_files_are_followed_to_another_folder() {
    let names: Vec<String> = (0..300).map(|number| format!("agent-{number}")).collect();
    let sandbox = Sandbox::with_agents(&names.iter().map(String::as_str).collect::<Vec<_>>());
    assert_news(sandbox, |it| it.rename(".claude", "app/.claude"), &[]);
}

#[test]
fn other_line_breaks_change_nothing() {
    let change = |it: &Sandbox| {
        it.remove(&agent_path("a"));
        it.write(agent_path("b"), flawed("a").replace('\n', "\r\n"));
    };
    assert_news(Sandbox::with_agents(&["a"]), change, &[]);
}

#[test]
fn a_nested_project_is_compared_too() {
    let sandbox = Sandbox::with_agents(&["a"]);
    sandbox.write("app/spec-lint.toml", "");
    sandbox.write("app/.claude/agents/b.md", flawed("b"));
    sandbox.commit();
    let same_as_outer = "app/.claude/agents/a.md";
    assert_news(sandbox, |it| it.write(same_as_outer, flawed("a")), &[flaw(same_as_outer)]);
}
