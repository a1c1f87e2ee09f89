//! `--write-baseline` drops only what the run has seen to be gone.

use std::fs;

use super::support::*;
use crate::sandbox::Sandbox;

const WRITE_SHARED: &[&str] = &["--write-baseline", "../old.json"];
const USE_SHARED: &[&str] = &["--baseline", "../old.json"];

#[track_caller]
fn assert_nothing_is_dropped(sandbox: &Sandbox) {
    let before = sandbox.recorded("fingerprint");
    assert!(!before.is_empty());
    assert!(!sandbox.run(USE_IT).stderr.contains("no longer"));
    sandbox.run(WRITE_IT).ends(0, "dropped no entries");
    assert_eq!(sandbox.recorded("fingerprint"), before);
}

#[test]
fn it_says_how_many_entries_it_dropped() {
    let sandbox = Sandbox::with_agents(&["deleted", "mended", "renamed"]);
    sandbox.run(WRITE_IT).ends(0, "Recorded 3 findings in `old.json`, and dropped no entries.");
    sandbox.remove(&agent_path("deleted"));
    sandbox.edit(&agent_path("mended"), "color: red\n", "");
    sandbox.rename(&agent_path("renamed"), &agent_path("team/renamed"));
    sandbox.run(WRITE_IT).ends(0, "Recorded 1 finding in `old.json`, and dropped 2 entries");
}

#[test]
fn an_absent_submodule_keeps_its_entries_and_a_removed_one_does_not() {
    let sandbox = Sandbox::committed("");
    sandbox.add_submodule(&Sandbox::with_agents(&["a"]), "vendor/kit");
    sandbox.run(WRITE_IT);
    sandbox.git(&["submodule", "deinit", "--force", "vendor/kit"]);
    assert_nothing_is_dropped(&sandbox);
    sandbox.git(&["rm", "vendor/kit"]);
    sandbox.run(WRITE_IT).ends(0, "dropped 1 entry");
}

#[test]
fn a_sparse_checkout_keeps_the_entries_outside_its_cone() {
    let [north, south] = ["north", "south"].map(|it| format!("{it}/{}", agent_path(it)));
    let files = format!("-- {north} --\n{}-- {south} --\n{}", flawed("north"), flawed("south"));
    let sandbox = Sandbox::committed(&files);
    sandbox.run(WRITE_IT);
    sandbox.git(&["rm", &north]);
    sandbox.git(&["sparse-checkout", "set", "--sparse-index", "north"]);
    sandbox.run(WRITE_IT).ends(0, "dropped 1 entry");
    assert_eq!(sandbox.recorded("path"), [south]);

    // A file that is only out of sight has not been renamed.
    sandbox.add_agent("south");
    assert_eq!(sandbox.findings(USE_IT), [flaw(&agent_path("south"))]);
}

#[test]
fn an_ignored_folder_that_this_checkout_lacks_keeps_its_entries() {
    let sandbox = Sandbox::committed("-- .gitignore --\n.claude/\n");
    sandbox.add_agent("deleted");
    sandbox.add_agent("kept");
    sandbox.run(WRITE_IT);
    sandbox.remove(&agent_path("deleted"));
    sandbox.run(WRITE_IT).ends(0, "dropped 1 entry");
    fs::remove_dir_all(sandbox.path(".claude")).unwrap();
    assert_nothing_is_dropped(&sandbox);
}

#[test]
fn a_file_that_cannot_be_parsed_keeps_its_entries() {
    let sandbox = Sandbox::committed(PLAYBOOK);
    sandbox.edit(WRITE, "  - work/hazards.md\n", "  - work/hazards.md\n  - work/none.md\n");
    sandbox.run(WRITE_IT);
    sandbox.edit(WRITE, "title: Write", "title: [Write");
    sandbox.run(WRITE_IT).ends(0, "dropped no entries");
    sandbox.edit(WRITE, "title: [Write", "title: Write");
    assert_eq!(sandbox.findings(USE_IT), NONE);
}

/// Two repositories in a plain folder. Each has an agent of its own name, and the same `both`.
fn siblings() -> Sandbox {
    let sandbox = Sandbox::new("");
    for project in ["north", "south"] {
        for name in [project, "both"] {
            sandbox.write(format!("{project}/{}", agent_path(name)), flawed(name));
        }
        sandbox.commit_in(project);
    }
    sandbox
}

#[test]
fn projects_that_share_a_baseline_keep_each_other_s_entries() {
    let sandbox = siblings();
    for project in ["north", "south"] {
        sandbox.run_in(project, WRITE_SHARED).ends(0, "dropped no entries");
    }
    assert_eq!(sandbox.findings(USE_IT), NONE);
    sandbox.remove(&format!("south/{}", agent_path("both")));
    sandbox.run_in("south", WRITE_SHARED).ends(0, "dropped 1 entry");
    assert_eq!(sandbox.recorded("project"), ["north", "north", "south"]);
    assert_eq!(sandbox.findings_in("north", USE_SHARED), NONE);
    sandbox.write(format!("south/{}", agent_path("both")), flawed("both"));
    assert_eq!(sandbox.findings_in("south", USE_SHARED), [flaw(&agent_path("both"))]);
}

#[test]
fn entries_that_name_no_project_are_left_to_the_one_that_has_the_file() {
    let sandbox = siblings();
    sandbox.remove(&format!("south/{}", agent_path("both")));
    sandbox.run_in("north", WRITE_IT);
    sandbox.rename("north/old.json", "old.json");
    sandbox.run_in("south", WRITE_SHARED).ends(0, "dropped no entries");
    assert_eq!(sandbox.findings_in("north", USE_SHARED), NONE);
    sandbox.run_in("north", WRITE_SHARED).ends(0, "dropped no entries");
    assert_eq!(sandbox.recorded("project"), ["north", "north", "south"]);
    assert_eq!(sandbox.recorded("path").len(), 3);
}

#[test]
fn a_baseline_in_a_sibling_keeps_that_sibling_s_entries() {
    let (sandbox, file) = (siblings(), "../north/old.json");
    for project in ["north", "south", "north"] {
        sandbox.run_in(project, &["--write-baseline", file]).ends(0, "dropped no entries");
    }
    for project in ["north", "south"] {
        assert_eq!(sandbox.findings_in(project, &["--baseline", file]), NONE);
    }
}

#[cfg(unix)]
#[test]
fn writers_at_the_same_time_lose_nothing() {
    let names = ["a", "b", "c", "d", "e", "f", "g", "h"];
    let (sandbox, paths) = (Sandbox::with_agents(&names), names.map(agent_path));
    let writers = paths.each_ref().map(|path| {
        sandbox
            .command(&[WRITE_IT, &[path]].concat())
            .stderr(std::process::Stdio::null())
            .spawn()
            .unwrap()
    });
    for mut writer in writers {
        assert!(writer.wait().unwrap().success());
    }
    assert_eq!(sandbox.recorded("path"), paths);
}
