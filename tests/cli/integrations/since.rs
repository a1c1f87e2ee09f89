use std::fs;

use super::support::*;
use crate::sandbox::Sandbox;

#[test]
fn only_news_fail_the_run() {
    let sandbox = Sandbox::with_agents(&["old"]);
    let args = ["--since", "HEAD", "--fail-on", "warning"];
    sandbox.run(&args).ends(0, "1 old finding hidden by `--since`");
    sandbox.add_agent("new");
    sandbox.run(&args).ends(1, "1 warning");
    sandbox.commit();
    assert_eq!(sandbox.findings(SINCE), NONE);
    assert_eq!(sandbox.findings(&["--since", "HEAD~"]), [flaw(&agent_path("new"))]);
}

#[test]
fn only_news_are_fixed() {
    let idle = "---\nname: NAME\n# spec-lint: ignore syntax/duplicate-key\ndescription: Use it.\n---\nWork.\n";
    let sandbox = Sandbox::committed(&format!(
        "-- .claude/agents/old.md --\n{}",
        idle.replace("NAME", "old")
    ));
    sandbox.write(agent_path("new"), idle.replace("NAME", "new"));
    let run = sandbox.run(&["--since", "HEAD", "--fix", "--unsafe-fixes"]);
    run.ends(0, "Fixed 1 finding in 1 file");
    assert!(sandbox.read(&agent_path("old")).contains("spec-lint:"));
    assert!(!sandbox.read(&agent_path("new")).contains("spec-lint:"));
}

#[test]
fn of_two_equal_findings_the_added_one_is_new() {
    let check = |id: &str| format!("  - id: {id}\n    id: {id}\n    cmd: test -s docs/guide.md\n");
    let sandbox = Sandbox::committed(PLAYBOOK);
    sandbox.edit(WRITE, "checks:\n", &format!("checks:\n{}{}", check("b"), check("c")));
    sandbox.commit();
    sandbox.edit(WRITE, "checks:\n", &format!("checks:\n{}", check("a")));
    assert_eq!(sandbox.findings(SINCE), [format!("syntax/duplicate-key {WRITE}:10")]);
}

#[test]
fn an_equal_finding_directly_above_an_old_one_is_the_new_one() {
    let (path, head) = (agent_path("a"), "---\nname: a\ndescription: Guides.\n---\n");
    let sandbox = Sandbox::committed(&format!("-- {path} --\n{head}Old [map](./map.md)\n"));
    sandbox.edit(&path, "Old", "New [map](./map.md)\nOld");
    assert_eq!(sandbox.findings(SINCE), [format!("skill/broken-link {path}:5")]);
}

#[test]
fn before_the_first_commit_everything_is_new() {
    let sandbox = Sandbox::new("");
    sandbox.git(&["init"]);
    sandbox.add_agent("a");
    assert_eq!(sandbox.findings(SINCE), [flaw(&agent_path("a"))]);
    sandbox.run(&["--since", "main"]).ends(2, "has no revision `main`");
}

#[test]
fn it_works_from_a_subfolder_and_for_a_named_file_that_was_renamed() {
    let sandbox = Sandbox::with_agents(&["a"]);
    sandbox.rename(&agent_path("a"), &agent_path("b"));
    sandbox.add_agent("c");
    assert_eq!(sandbox.findings_in(".claude/agents", SINCE), [flaw("c.md")]);
    assert_eq!(sandbox.findings_in(".claude", &["--since", "HEAD", "agents/b.md"]), NONE);
}

#[test]
fn a_revision_is_never_an_option() {
    let sandbox = Sandbox::with_agents(&["a"]);
    for name in ["--output=x", "-h", "--all", "HEAD\nHEAD", "", "HEAD~..HEAD", &"1".repeat(40)] {
        sandbox.run(&[&format!("--since={name}")]).ends(2, "has no revision");
    }
}

#[test]
fn outside_a_repository_it_points_to_baselines() {
    Sandbox::new(PLAYBOOK).run(SINCE).ends(2, "--write-baseline");
}

/// A clone in `clone/` of a repository with two commits, the second of which edits an old finding.
fn cloned(option: &str) -> Sandbox {
    let origin = Sandbox::with_agents(&["a"]);
    origin.edit(&agent_path("a"), "You are", "You will be");
    origin.commit();
    origin.git(&["config", "uploadpack.allowFilter", "true"]);
    origin.git(&["clone", option, &origin.url(), "clone"]);
    origin
}

#[test]
fn a_shallow_clone_gets_the_remedy() {
    cloned("--depth=1").run_in("clone", &["--since", "HEAD~"]).ends(2, "git fetch --unshallow");
}

#[test]
fn a_partial_clone_fetches_nothing_and_gets_the_remedy() {
    let sandbox = cloned("--filter=blob:none");
    let packs = || fs::read_dir(sandbox.path("clone/.git/objects/pack")).unwrap().count();
    let before = packs();
    sandbox.run_in("clone", &["--since", "HEAD~"]).ends(2, "git diff --stat HEAD~");
    assert_eq!(packs(), before);
    sandbox.git(&["-C", "clone", "diff", "--stat", "HEAD~"]);
    assert_eq!(sandbox.findings_in("clone", &["--since", "HEAD~"]), NONE);
}

#[test]
fn an_old_ignored_file_is_on_both_sides() {
    // With no skill at all, a skill's name is not checked; an ignored one turns the rule on.
    let sandbox = Sandbox::committed(&format!("{PLAYBOOK}-- .gitignore --\n.skill/\n"));
    sandbox.edit(WRITE, "title: Write\n", "skills: [prose]\n");
    sandbox.commit();
    sandbox.write(".skill/local/SKILL.md", "Mine.\n");
    sandbox.backdate(".skill/local/SKILL.md");
    assert!(sandbox.findings(&[]).contains(&format!("task/unknown-skill {WRITE}:2")));
    assert_eq!(sandbox.findings(SINCE), NONE);
}

#[test]
fn an_ignored_file_is_new_if_it_was_modified_since_the_commit() {
    let sandbox = Sandbox::committed("-- .gitignore --\nlisted*\n");
    sandbox.write(".git/info/exclude", "private*\n");
    for name in ["listed", "listed-old", "private", "private-old"] {
        sandbox.add_agent(name);
    }
    let old = [agent_path("listed-old"), agent_path("private-old")];
    old.iter().for_each(|path| sandbox.backdate(path));
    let new = ["listed", "private"].map(|name| flaw(&agent_path(name)));
    assert_eq!(sandbox.findings(SINCE), new);
    assert_eq!(sandbox.findings(&["--since", "HEAD", &old[0], &old[1]]), NONE);
}

#[test]
fn an_ignored_claude_folder_is_dated_file_by_file() {
    let sandbox = Sandbox::committed("-- .gitignore --\n.claude\n");
    sandbox.add_agent("old");
    sandbox.backdate(&agent_path("old"));
    sandbox.add_agent("new");
    assert_eq!(sandbox.findings(SINCE), [flaw(&agent_path("new"))]);
    sandbox.run(SINCE).ends(0, "1 old finding hidden");
    // These dots are a pattern for the commit's message, and no range.
    assert_eq!(sandbox.findings(&["--since", "HEAD^{/ch..ge}"]), [flaw(&agent_path("new"))]);
}

#[test]
fn a_tracked_file_in_an_ignored_folder_is_compared_with_its_commit() {
    let sandbox = Sandbox::committed(&format!("-- build/.claude/agents/a.md --\n{}", flawed("a")));
    sandbox.write(".gitignore", "build/\n");
    sandbox.commit();
    sandbox.run(SINCE).ends(0, "1 old finding hidden");
}

#[test]
fn a_newly_ignored_task_is_still_read() {
    let sandbox = Sandbox::committed(PLAYBOOK);
    let reader = sandbox.read(WRITE);
    sandbox.edit(WRITE, "  - work/hazards.md\n", "");
    sandbox.commit();
    sandbox.write(".converge/playbooks/guide/tasks/03-[my] draft/TASK.md", reader);
    sandbox.write(".gitignore", "*draft/\n");
    assert!(!sandbox.findings(&[]).contains(&format!("task/orphan-output {SURVEY}:6")));
}

#[test]
fn a_changed_setting_makes_news_and_a_changed_level_does_not() {
    let sandbox = Sandbox::with_agents(&["a"]);
    sandbox.edit(&agent_path("a"), "---\nYou", "model_tier: small\n---\nYou");
    sandbox.write("spec-lint.toml", "[rules]\nsyntax = 'off'\n[model]\ntiers = ['small']\n");
    sandbox.commit();
    sandbox.write("spec-lint.toml", "[model]\ntiers = ['large']\n");
    assert_eq!(sandbox.findings(SINCE), ["model/unknown-tier .claude/agents/a.md:6"]);
}

#[test]
fn a_nested_project_may_move_appear_or_dissolve() {
    let agent = format!("-- app/.claude/agents/a.md --\n{}", flawed("a"));
    let sandbox = Sandbox::committed(&agent);
    sandbox.write("app/spec-lint.toml", "");
    assert_eq!(sandbox.findings(SINCE), NONE);
    sandbox.commit();
    sandbox.rename("app", "web");
    assert_eq!(sandbox.findings(SINCE), NONE);
    sandbox.commit();
    sandbox.remove("web/spec-lint.toml");
    assert_eq!(sandbox.findings(SINCE), NONE);
    assert_eq!(sandbox.findings(&[]).len(), 1);
}

#[test]
fn an_oversized_file_does_not_garble_the_next() {
    let sandbox = Sandbox::with_agents(&["b", "c"]);
    sandbox.write(agent_path("a"), flawed("a") + &"text\n".repeat(1 << 20));
    sandbox.commit();
    assert_eq!((sandbox.findings(&[]).len(), sandbox.findings(SINCE).len()), (3, 0));
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::symlink;

    use super::*;
    use crate::sandbox::BINARY;

    #[test]
    fn links_are_followed_as_they_were() {
        let sandbox = Sandbox::committed(&format!("-- shared/a.md --\n{}", flawed("a")));
        fs::create_dir(sandbox.path(".claude")).unwrap();
        symlink("../shared", sandbox.path(".claude/agents")).unwrap();
        symlink("loop", sandbox.path("loop")).unwrap();
        symlink("../nowhere", sandbox.path("outside")).unwrap();
        sandbox.commit();
        sandbox.write("shared/b.md", flawed("b"));
        assert_eq!(sandbox.findings(&[]).len(), 2);
        assert_eq!(sandbox.findings(SINCE), [flaw(&agent_path("b"))]);
    }

    #[test]
    fn nothing_is_written_and_no_filter_or_monitor_runs() {
        let sandbox = Sandbox::with_agents(&["a"]);
        sandbox.write_script(".git/mark", "touch .git/ran; cat");
        sandbox.write(".gitattributes", "*.md filter=mark diff=mark\n");
        for key in
            ["core.fsmonitor", "filter.mark.smudge", "filter.mark.clean", "diff.mark.textconv"]
        {
            sandbox.git(&["config", key, ".git/mark"]);
        }
        sandbox.edit(&agent_path("a"), "You are", "You will be");
        let index = fs::read(sandbox.path(".git/index")).unwrap();
        assert_eq!(sandbox.findings(SINCE), NONE);
        assert!(!sandbox.path(".git/ran").exists());
        assert_eq!(fs::read(sandbox.path(".git/index")).unwrap(), index);
    }

    #[test]
    fn it_works_in_a_hook_of_a_linked_work_tree() {
        let sandbox = Sandbox::with_agents(&["old"]);
        let lint =
            format!("cd .claude && '{BINARY}' --since HEAD --fail-on warning --format concise");
        sandbox.write_script(".git/hooks/pre-commit", &lint);
        sandbox.git(&["worktree", "add", "linked"]);
        let commit =
            || sandbox.try_git(&["-C", "linked", "commit", "--all", "--allow-empty", "-m", "x"]);
        commit().ends(0, "1 old finding hidden");
        sandbox.write("linked/.claude/agents/new.md", flawed("new"));
        commit().ends(1, "agents/new.md:5");
    }
}

#[test]
fn a_range_is_refused_with_the_command_for_a_branch() {
    Sandbox::with_agents(&["a"]).run(&["--since=main...HEAD"]).ends(2, "git merge-base");
}
