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

const LIBRARY: &str = "build/agents/scout.md";
const IN_LIBRARY: &str = "---\nname: scout\ndescription: Scouts a trail.\nmodel: opus-4.8\n---\n";

fn bad_model(path: &str) -> String {
    format!("agent/invalid-model {path}:4")
}

#[test]
fn gitignore_holds_without_a_repository_until_a_file_is_named() {
    let sandbox = Sandbox::new("");
    let (kept, copy) = ("crew/kept.md", "crew/copy.md");
    sandbox.write(".gitignore", "\u{feff}build/\r\n/crew/*\r\n!kept.md\r\n");
    for path in [LIBRARY, kept, copy, &format!("node_modules/kit/{SCOUT}")] {
        sandbox.write(path, IN_LIBRARY);
    }
    assert_eq!(sandbox.findings(&[]), [bad_model(kept)]);
    assert_eq!(sandbox.findings(&[copy]), [bad_model(copy)]);
    assert_eq!(sandbox.findings(&["build"]), [bad_model(LIBRARY)]);
}

#[test]
fn no_pattern_hides_what_a_runtime_loads() {
    let sandbox = Sandbox::new(PLAYBOOK);
    let (skill, plugin) = (".claude/skills/build/SKILL.md", "kit/agents/scout.md");
    sandbox.write("kit/.claude-plugin/plugin.json", r#"{"name": "kit"}"#);
    for path in [SCOUT, skill, plugin, ".claude/cache/agents/scout.md"] {
        sandbox.write(path, IN_LIBRARY);
    }
    let orphan = format!("task/orphan-output {SURVEY}:4");
    let loaded = [bad_model(SCOUT), bad_model(skill), orphan, bad_model(plugin)];
    for patterns in [".*\n/kit/*", ".claude/*\n.converge/**", "*.md", "cache\nbuild\nagents\ntasks"]
    {
        sandbox.write(".gitignore", patterns);
        assert_eq!(sandbox.findings(&[]), loaded, "{patterns}");
    }
}

#[test]
fn a_tracked_file_is_never_ignored() {
    for (format, index) in [("sha1", "2"), ("sha1", "4"), ("sha256", "2")] {
        let sandbox = Sandbox::new(&format!("-- {LIBRARY} --\n{IN_LIBRARY}"));
        sandbox.git(&["init", "--object-format", format]);
        sandbox.git(&["add", "--all"]);
        sandbox.git(&["update-index", "--index-version", index]);
        sandbox.write(".gitignore", "build/\n");
        sandbox.write("build/agents/copy.md", IN_LIBRARY);
        sandbox.write(format!("build/{SCOUT}"), IN_LIBRARY);
        assert_eq!(sandbox.findings(&[]), [bad_model(LIBRARY)], "{format} {index}");
        assert_eq!(sandbox.findings(&["build"]).len(), 3);
    }
}

#[test]
fn templates_and_test_data_are_linted_once_named() {
    let (starter, fixture) = (format!("templates/starter/{SCOUT}"), "tests/fixtures/crew/a.md");
    let sandbox = Sandbox::new("-- .git/HEAD --\n");
    for path in [&starter, fixture, "tests/fixtures/other/a.md"] {
        sandbox.write(path, IN_LIBRARY);
    }
    sandbox.run(&[]).ends(0, "note: 1 file: in a `.claude` folder among templates or archives");
    assert_eq!(sandbox.findings(&["tests"]), [""; 0]);
    assert_eq!(sandbox.findings(&["templates/starter"]), [bad_model(&starter)]);
    assert_eq!(sandbox.findings_in("templates/starter", &[]), [SCOUT_FINDING]);
    assert_eq!(sandbox.findings(&[".", fixture]), [bad_model(fixture)]);
}

#[test]
fn what_was_passed_over_is_told_with_the_reason() {
    let sandbox = agents();
    sandbox.write(".gitignore", "build/\n");
    sandbox.write("spec-lint.toml", "exclude = [\"scout.md\"]");
    for path in [LIBRARY, "tests/fixtures/a.md"] {
        sandbox.write(path, IN_LIBRARY);
    }
    sandbox.write("notes/rota.md", "# Rota\n");
    let named = sandbox.run(&[RANGER, SCOUT, "notes/rota.md"]);
    named.ends(0, &format!("note: not checked (`exclude` lists it): `{SCOUT}`\n"));
    named.ends(0, "is that of a spec): `notes/rota.md`\n");
    let listing = sandbox.run(&["--verbose"]).stderr;
    let passed: Vec<_> = listing.lines().filter_map(|it| it.strip_prefix("passed over ")).collect();
    assert_eq!(
        passed,
        [
            ".claude/agents/scout.md: `exclude` lists it",
            "build: git ignores it: name it to check it",
            "notes/rota.md: neither its place nor its content is that of a spec",
            "tests/fixtures/a.md: it is among test data, templates or archives: name it to check it",
        ]
    );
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

    fn unreadable(path: &str) -> String {
        format!("syntax/unreadable-file {path}:1")
    }

    #[test]
    fn a_dangling_link_is_an_error_only_where_a_runtime_loads_from() {
        let sandbox = Sandbox::new("-- .claude/agents/README.md --\n-- docs/a.txt --\n");
        for link in [SCOUT, ".claude/skills", ".claude/agents/.#lock.md", "docs/old.md"] {
            symlink("gone", sandbox.path(link)).unwrap();
        }
        assert_eq!(sandbox.findings(&[]), [unreadable(SCOUT), unreadable(".claude/skills")]);
        assert_eq!(sandbox.findings(&[SCOUT]), [unreadable(SCOUT)]);
        let said = sandbox.run(&[]).stdout;
        assert!(said.contains("folder was not checked: it is a link that leads nowhere"), "{said}");
    }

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
    fn of_the_hosts_that_share_a_file_the_one_that_loses_most_is_heard() {
        let sandbox =
            Sandbox::new("-- .claude/skills/knots/SKILL.md --\n# Knots\n-- .codex/a --\n");
        assert_eq!(sandbox.findings(&[]), [""; 0]);
        symlink("../.claude/skills", sandbox.path(".codex/skills")).unwrap();
        sandbox.run(&[]).ends(1, "1 error");
        let off = "[[overrides]]\nfiles = ['.claude']\nrules = { skill = 'off' }\n";
        sandbox.write("spec-lint.toml", off);
        assert_eq!(sandbox.findings(&[]), [""; 0]);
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
