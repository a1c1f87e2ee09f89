//! Which files are read, and as part of which project.

use crate::sandbox::{Run, Sandbox};
use crate::specs::*;

#[test]
fn paths_are_shown_from_the_current_folder() {
    let sandbox = Sandbox::new(PLAYBOOK);
    let mut command = sandbox.command(&["--format", "json", "../01-survey"]);
    let run = Run::of(command.current_dir(sandbox.path(GUIDE).parent().unwrap()), b"");
    assert_eq!(run.findings(), ["task/orphan-output ../01-survey/TASK.md:4"]);
    assert_eq!(run.json()["files"], 1);
}

#[test]
fn gitignore_holds_without_a_repository_until_a_file_is_named() {
    let sandbox = Sandbox::new(PLAYBOOK);
    sandbox.write(".gitignore", "\u{feff}.converge/\r\n/.claude/agents/*\r\n!ranger.md\r\n");
    sandbox.write(SCOUT, BAD_MODEL);
    sandbox.write(RANGER, BAD_TOOL);
    sandbox.write(format!("node_modules/kit/{SCOUT}"), BAD_MODEL);
    assert_eq!(sandbox.findings(&[]), [RANGER_FINDING]);
    assert_eq!(sandbox.findings(&[SCOUT]), [SCOUT_FINDING]);
    assert_eq!(sandbox.findings(&[SURVEY]), [format!("task/orphan-output {SURVEY}:4")]);
    assert_eq!(sandbox.findings(&[".converge"]), sandbox.findings(&[SURVEY]));
}

#[test]
fn a_nested_project_keeps_its_own_configuration() {
    let sandbox = agents();
    sandbox.write("kit/spec-lint.toml", "[rules]\n\"agent/invalid-model\" = \"off\"");
    sandbox.write(format!("kit/{SCOUT}"), BAD_MODEL);
    sandbox.write(format!("kit/{RANGER}"), BAD_TOOL);
    let nested = format!("agent/unknown-tool kit/{RANGER}:4");
    assert_eq!(sandbox.findings(&[]), [RANGER_FINDING, SCOUT_FINDING, &nested]);
    assert_eq!(sandbox.findings(&[".", "kit"]), sandbox.findings(&[]));
    sandbox.write("spec-lint.toml", "exclude = [\"kit/**\"]");
    assert_eq!(sandbox.findings(&[]), [RANGER_FINDING, SCOUT_FINDING]);
}

#[test]
fn a_claude_folder_that_is_a_repository_is_still_read_as_one() {
    let sandbox = Sandbox::new(&format!("-- .claude/.git/HEAD --\n-- {SCOUT} --\n{BAD_MODEL}"));
    assert_eq!(sandbox.findings(&[".claude"]), [SCOUT_FINDING]);
}

#[test]
fn a_linked_worktree_is_neither_checked_nor_fixed_until_it_is_named() {
    let sandbox = Sandbox::committed(&format!("-- {RANGER} --\n{BAD_TOOL}"));
    let (worktree, copy) = (".claude/worktrees/trial", format!(".claude/worktrees/trial/{RANGER}"));
    sandbox.git(&["worktree", "add", worktree]);
    assert_eq!(sandbox.findings(&[]), [RANGER_FINDING]);
    sandbox.run(&["--fix"]).ends(0, &format!("note: `{worktree}` is another git worktree"));
    assert_eq!(sandbox.read(&copy), BAD_TOOL);
    assert_eq!(sandbox.findings(&[".", worktree]), [format!("agent/unknown-tool {copy}:4")]);
    assert_eq!(sandbox.findings_in(worktree, &[]), [RANGER_FINDING]);
}

#[cfg(unix)]
mod links {
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn the_home_folder_is_not_walked_for_its_claude_folder() {
        let sandbox =
            Sandbox::new(&format!("-- {SCOUT} --\n{BAD_MODEL}-- work/.claude/README.md --\n"));
        // Only a walk that reached this link would find a second path to the agent.
        symlink("../../.claude/agents", sandbox.path("work/.claude/agents")).unwrap();
        sandbox.write("spec-lint.toml", "exclude = [\"/.claude\"]");
        let files = |home: &str| {
            let mut command = sandbox.command(&["--format", "json", ".claude"]);
            Run::of(command.env("HOME", sandbox.path(home)), b"").json()["files"].clone()
        };
        assert_eq!((files("work"), files("")), (1.into(), 0.into()));
        symlink(".", sandbox.path("linked-home")).unwrap();
        assert_eq!(files("linked-home"), 0);
    }

    #[test]
    fn a_link_counts_where_it_stands_and_each_real_file_is_reported_once() {
        let sandbox = Sandbox::new(&format!(
            "-- shared/scout.md --\n{BAD_MODEL}-- .claude/README.md --\n-- b/.claude/README.md --\n"
        ));
        symlink("../shared", sandbox.path(".claude/agents")).unwrap();
        symlink("../../shared", sandbox.path("b/.claude/agents")).unwrap();
        assert_eq!(sandbox.findings(&[]), [SCOUT_FINDING]);
        assert_eq!(sandbox.findings(&["shared/scout.md"]), [SCOUT_FINDING]);
        assert_eq!(sandbox.run(&["--format", "json"]).json()["files"], 1);
    }

    #[test]
    fn the_current_folder_is_one_project_by_whatever_link_it_is_named() {
        let (sandbox, elsewhere) = (agents(), Sandbox::new(""));
        symlink(sandbox.path(""), elsewhere.path("here")).unwrap();
        let scout = elsewhere.path("here").join(SCOUT);
        assert_eq!(sandbox.findings(&[scout.to_str().unwrap()]), [SCOUT_FINDING]);
        assert_eq!(sandbox.findings(&[scout.to_str().unwrap(), SCOUT]), [SCOUT_FINDING]);
    }

    #[test]
    fn a_link_out_of_the_project_is_read_only_when_named_and_never_written() {
        let (sandbox, outside) = (Sandbox::new("-- .claude/agents/README.md --\n"), agents());
        symlink(outside.path(RANGER), sandbox.path(RANGER)).unwrap();
        assert_eq!(sandbox.findings(&[]), [""; 0]);
        sandbox.run(&[]).ends(0, &format!("nothing was checked at `{RANGER}`: a link out of"));
        assert!(!sandbox.run(&[RANGER]).stderr.contains("note:"));
        assert_eq!(sandbox.findings(&[RANGER, "--fix"]), [RANGER_FINDING]);
        assert_eq!(outside.read(RANGER), BAD_TOOL);

        symlink(outside.path(SCOUT), sandbox.path("spec-lint.toml")).unwrap();
        let run = sandbox.run(&[]);
        assert!(
            run.status == 2
                && run.stderr.contains("outside the project")
                && !run.stderr.contains("scout"),
            "{}",
            run.stderr
        );
    }
}
