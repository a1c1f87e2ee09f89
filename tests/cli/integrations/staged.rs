use std::fs;

use super::support::*;
use crate::sandbox::Sandbox;

const STAGED: &[&str] = &["--staged"];

#[test]
fn a_dependency_on_a_task_that_was_never_added_fails() {
    let sandbox = Sandbox::new(PLAYBOOK);
    sandbox.edit(WRITE, "title: Write", "depends_on: [01-survey]");
    sandbox.git(&["init"]);
    sandbox.git(&["add", WRITE, ".converge/playbooks/guide/playbook.yml"]);
    let args = ["--staged", "--select", "task/unknown-dependency"];
    assert_eq!(sandbox.findings(&args), [format!("task/unknown-dependency {WRITE}:2")]);
    sandbox.git(&["add", "--intent-to-add", SURVEY]);
    sandbox.run(&args).ends(1, "Checked 2 files");
    sandbox.git(&["add", "--all"]);
    sandbox.run(&args).ends(0, "Read the staged files");
}

#[test]
fn only_the_index_is_read() {
    let sandbox = Sandbox::with_agents(&["deleted", "mended", "spoiled", "untracked"]);
    sandbox.edit(&agent_path("spoiled"), "color: red\n", "");
    sandbox.git(&["add", "--all"]);
    sandbox.git(&["rm", "--cached", &agent_path("untracked")]);
    sandbox.add_agent("spoiled");
    sandbox.edit(&agent_path("mended"), "color: red\n", "");
    sandbox.remove(&agent_path("deleted"));
    sandbox.write(".git/info/exclude", "private.md\n");
    sandbox.add_agent("private");
    let index = fs::read(sandbox.path(".git/index")).unwrap();
    let staged = ["deleted", "mended"].map(|name| flaw(&agent_path(name)));
    assert_eq!(sandbox.findings(STAGED), staged);
    assert_eq!(sandbox.run(STAGED).stdout.matches("5 │ color: red").count(), 2);
    assert_eq!(fs::read(sandbox.path(".git/index")).unwrap(), index);

    assert_eq!(
        sandbox.findings_in(".claude/agents", &["--staged", "deleted.md"]),
        [flaw("deleted.md")]
    );
    sandbox.run(&["--staged", &agent_path("untracked")]).ends(2, "would record nothing at");
}

#[test]
fn every_form_of_index_is_read() {
    let forms: [&[&str]; 3] = [
        &["update-index", "--index-version", "4"],
        &["update-index", "--split-index"],
        &["sparse-checkout", "set", "--sparse-index", ".claude"],
    ];
    let far = format!("far/{}", agent_path("far"));
    for (form, hash) in forms.into_iter().flat_map(|it| [(it, "sha1"), (it, "sha256")]) {
        let sandbox = Sandbox::new("-- README.md --\n");
        sandbox.git(&["init", "--object-format", hash]);
        ["gone", "kept", "mended"].into_iter().for_each(|name| sandbox.add_agent(name));
        sandbox.write(&far, flawed("far"));
        sandbox.git(&["add", "--all"]);
        sandbox.git(&["commit", "--message", "first"]);
        sandbox.git(form);
        sandbox.remove(&agent_path("gone"));
        sandbox.edit(&agent_path("mended"), "color: red\n", "");
        sandbox.add_agent("new");
        sandbox.git(&["add", "--all"]);
        sandbox.add_agent("unstaged");
        let staged = [agent_path("kept"), agent_path("new"), far.clone()].map(|it| flaw(&it));
        assert_eq!(sandbox.findings(STAGED), staged, "{form:?} {hash}");
    }
}

#[test]
fn an_index_that_cannot_be_read_is_no_clean_run() {
    let sandbox = Sandbox::with_agents(&["scout"]);
    sandbox.write(".git/index", "This is no index, though it is long enough to be taken for one.");
    sandbox.run(STAGED).ends(2, "cannot read git's index");
}

#[test]
fn a_staged_file_counts_although_git_would_ignore_it() {
    let sandbox = Sandbox::committed("-- .gitignore --\nbuild/\n");
    sandbox.write("build/.claude/agents/a.md", flawed("a"));
    sandbox.git(&["add", "--force", "build"]);
    assert_eq!(sandbox.findings(STAGED), [flaw("build/.claude/agents/a.md")]);
}

#[test]
fn only_a_staged_configuration_counts() {
    let path = format!("app/{}", agent_path("a"));
    let sandbox = Sandbox::committed(&format!("-- {path} --\n{}", flawed("a")));
    for config in ["spec-lint.toml", "app/spec-lint.toml"] {
        sandbox.write(config, "[rules]\nsyntax = 'error'\n");
        sandbox.run(&["--staged", &path]).ends(0, "1 warning");
        sandbox.git(&["add", config]);
        sandbox.remove(config);
        sandbox.run(STAGED).ends(1, "1 error");
        sandbox.run(&["--staged", &path]).ends(1, "1 error");
        sandbox.git(&["rm", "--cached", config]);
    }
}

#[test]
fn the_configured_baseline_is_the_staged_one_unless_git_ignores_it() {
    let sandbox = Sandbox::with_agents(&["a"]);
    sandbox.write("spec-lint.toml", "baseline = 'old.json'\n");
    sandbox.commit();
    sandbox.run(WRITE_IT);
    sandbox.run(STAGED).ends(2, "`old.json` is not staged");
    assert_eq!(sandbox.findings(&[STAGED, USE_IT].concat()), NONE);
    sandbox.write(".git/info/exclude", "old.json\n");
    assert_eq!(sandbox.findings(STAGED), NONE);

    sandbox.add_agent("b");
    sandbox.git(&["add", "--force", "."]);
    sandbox.add_agent("draft");
    sandbox.run(&[STAGED, WRITE_IT].concat()).ends(0, "Recorded 2 findings");
    assert_eq!(sandbox.findings(STAGED), [flaw(&agent_path("b"))]);
}

#[test]
fn with_since_it_reports_what_the_commit_breaks() {
    let sandbox = Sandbox::with_agents(&["moved", "old"]);
    sandbox.add_agent("new");
    sandbox.rename(&agent_path("moved"), &agent_path("arrived"));
    sandbox.git(&["add", "--all"]);
    sandbox.add_agent("draft");
    assert_eq!(sandbox.findings(&[STAGED, SINCE].concat()), [flaw(&agent_path("new"))]);
}

#[test]
fn a_submodule_is_read_at_its_staged_commit() {
    for (folder, agents) in [(".claude", "agents"), ("kit", ".claude/agents")] {
        let sandbox = Sandbox::committed("");
        let origin = Sandbox::committed(&format!("-- {agents}/old.md --\n{}", flawed("old")));
        sandbox.add_submodule(&origin, folder);
        let [new, old] = ["new", "old"].map(|name| format!("{folder}/{agents}/{name}.md"));
        sandbox.write(&new, flawed("new"));
        sandbox.commit_in(folder);
        assert_eq!(sandbox.findings(STAGED), [flaw(&old)]);
        sandbox.git(&["add", folder]);
        assert_eq!(sandbox.findings(&[STAGED, SINCE].concat()), [flaw(&new)]);
        sandbox.git(&["submodule", "deinit", "--force", folder]);
        assert_eq!(sandbox.findings(STAGED), NONE);
    }
}

#[test]
fn fixes_are_shown_but_never_written() {
    let sandbox = Sandbox::with_agents(&["a"]);
    sandbox.edit(&agent_path("a"), "---\nYou", "model: sonet\n---\nYou");
    sandbox.git(&["add", "--all"]);
    sandbox.run(&["--staged", "--fix"]).ends(2, "cannot be combined with --fix");
    sandbox.remove(&agent_path("a"));
    let run = sandbox.run(&["--staged", "--diff", "--unsafe-fixes"]);
    assert!(run.stdout.contains("+model: sonnet"), "{}{}", run.stdout, run.stderr);
}

#[test]
fn what_cannot_be_committed_is_refused() {
    Sandbox::new(PLAYBOOK).run(STAGED).ends(2, "needs a git repository");
    let sandbox = Sandbox::with_agents(&["a"]);
    for branch in ["one", "two"] {
        sandbox.git(&["switch", "--create", branch, "main"]);
        sandbox.edit(&agent_path("a"), "You are", branch);
        sandbox.commit();
    }
    sandbox.try_git(&["merge", "one"]);
    sandbox.run(STAGED).ends(2, "has a merge conflict");
}

#[cfg(unix)]
mod unix {
    use super::*;
    use crate::sandbox::BINARY;

    #[test]
    fn in_a_hook_it_reads_the_index_of_that_commit() {
        let sandbox = Sandbox::with_agents(&["a", "b"]);
        for name in ["a", "b"] {
            sandbox.edit(&agent_path(name), "color: red\n", "");
        }
        sandbox.commit();
        let lint = format!("cd .claude && '{BINARY}' --staged=auto --fail-on warning");
        sandbox.write_script(".git/hooks/pre-commit", &lint);
        sandbox.git(&["worktree", "add", "linked"]);
        for folder in ["linked", "."] {
            let git = |args: &[&str]| sandbox.try_git(&[&["-C", folder], args].concat());
            let commit = |args: &[&str]| git(&[&["commit", "--allow-empty", "-mx"], args].concat());
            for name in ["a", "draft"] {
                sandbox.write(format!("{folder}/{}", agent_path(name)), flawed(name));
            }
            commit(&[]).ends(0, "no findings");
            commit(&["--all"]).ends(1, "1 warning");
            commit(&[&agent_path("a")]).ends(1, "1 warning");
            git(&["add", &agent_path("a")]);
            commit(&[&agent_path("b")]).ends(0, "no findings");
            commit(&[]).ends(1, "1 warning");
        }
        assert_eq!(sandbox.findings(&["--staged=auto"]).len(), 2);
    }

    #[test]
    fn a_file_that_git_stores_in_another_form_is_read_from_the_disk() {
        let sandbox = Sandbox::committed("-- .gitattributes --\n*.md filter=secret\n");
        sandbox.git(&["config", "filter.secret.clean", "tr a-z n-za-m"]);
        sandbox.add_agent("a");
        sandbox.git(&["add", "--all"]);
        assert_eq!(sandbox.findings(STAGED), [flaw(&agent_path("a"))]);
    }

    #[test]
    fn a_link_to_what_git_ignores_is_not_broken_and_one_to_a_draft_is() {
        let sandbox =
            Sandbox::committed("-- .gitignore --\nnode_modules\n-- .claude/notes.txt --\n");
        let link = |target, at| std::os::unix::fs::symlink(target, sandbox.path(at)).unwrap();
        sandbox.write("node_modules/.store/kit/crew/a.md", flawed("a"));
        link(".store/kit", "node_modules/kit");
        link("../node_modules/kit/crew", ".claude/agents");
        link("../drafts", ".claude/commands");
        sandbox.commit();
        sandbox.write("drafts/open.md", "Open.\n");
        let dangling = "syntax/unreadable-file .claude/commands:1";
        assert_eq!(sandbox.findings(STAGED), [&flaw(&agent_path("a")), dangling]);
    }

    #[test]
    fn a_link_leads_to_what_is_staged() {
        let sandbox = Sandbox::committed(&format!("-- crew/a.md --\n{}", flawed("a")));
        fs::create_dir(sandbox.path(".claude")).unwrap();
        std::os::unix::fs::symlink("../crew", sandbox.path(".claude/agents")).unwrap();
        sandbox.commit();
        let before = sandbox.findings(&[]);
        sandbox.write("crew/b.md", flawed("b"));
        assert_eq!((before.len(), sandbox.findings(STAGED)), (1, before));
    }
}
