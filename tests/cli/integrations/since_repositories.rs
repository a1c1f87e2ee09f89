//! `--since` with repositories inside the repository, and with clones that lack a part.

use super::support::*;
use crate::sandbox::Sandbox;

/// A repository to stand at `.claude`, with one old finding.
fn claude_folder() -> Sandbox {
    Sandbox::committed(&format!("-- agents/old.md --\n{}", flawed("old")))
}

#[test]
fn a_submodule_is_compared_with_the_commit_that_the_revision_had() {
    let sandbox = Sandbox::committed("");
    sandbox.add_submodule(&Sandbox::with_agents(&["old"]), "library");
    sandbox.git(&["tag", "before"]);
    sandbox.write("library/.claude/agents/new.md", flawed("new"));
    sandbox.commit_in("library");
    for paths in [".", "library"] {
        let news = sandbox.findings(&["--since", "before", paths]);
        assert_eq!(news, [flaw("library/.claude/agents/new.md")]);
    }
}

#[test]
fn an_added_submodule_is_new_and_a_moved_one_is_not() {
    let sandbox = Sandbox::committed("");
    sandbox.add_submodule(&Sandbox::with_agents(&["a"]), "library");
    assert_eq!(sandbox.findings(&["--since", "HEAD~"]), [flaw("library/.claude/agents/a.md")]);
    sandbox.git(&["mv", "library", "kit"]);
    sandbox.run(SINCE).ends(0, "1 old finding hidden");
}

#[test]
fn in_a_claude_submodule_an_edit_and_a_bump_are_new() {
    let (sandbox, new) = (Sandbox::committed(""), [flaw(&agent_path("new"))]);
    sandbox.add_submodule(&claude_folder(), ".claude");
    sandbox.add_agent("new");
    assert_eq!(sandbox.findings(SINCE), new);
    sandbox.commit_in(".claude");
    sandbox.commit();
    assert_eq!(sandbox.findings(SINCE), NONE);
    sandbox.git(&["tag", "before", "HEAD~"]);
    assert_eq!(sandbox.findings(&["--since", "before"]), new);
    assert_eq!(sandbox.findings(&["--since", "before", ".claude/agents"]), new);
}

#[test]
fn a_claude_folder_may_be_the_repository() {
    let sandbox = Sandbox::new("");
    sandbox.add_agent("old");
    sandbox.commit_in(".claude");
    sandbox.add_agent("new");
    assert_eq!(sandbox.findings_in(".claude", SINCE), [flaw("agents/new.md")]);
}

#[test]
fn a_skill_that_is_its_own_repository_is_compared_with_its_head() {
    let skill = ".claude/skills/juggle/SKILL.md";
    for ignored in ["", ".claude\n", "juggle\n"] {
        let sandbox = Sandbox::committed(&format!("-- .gitignore --\n{ignored}"));
        sandbox.write(skill, "---\nname: juggle\ndescription: Juggles.\n---\n[Old](./old.md)\n");
        sandbox.commit_in(".claude/skills/juggle");
        sandbox.write(skill, sandbox.read(skill) + "[New](./new.md)\n");
        assert_eq!(sandbox.findings(SINCE), [format!("skill/broken-link {skill}:6")], "{ignored}");
    }
}

#[test]
fn an_unrelated_repository_is_compared_with_what_it_had_at_the_time() {
    let sandbox = Sandbox::committed("");
    sandbox.add_agent("old");
    sandbox.commit_in(".claude");
    let mut redate = sandbox.git_command(&["-C", ".claude", "commit", "--amend", "--no-edit"]);
    assert!(
        redate.env("GIT_COMMITTER_DATE", "2020-01-01T00:00Z").output().unwrap().status.success()
    );
    sandbox.add_agent("new");
    sandbox.commit_in(".claude");
    assert_eq!(sandbox.findings(&["--since", "main"]), [flaw(&agent_path("new"))]);
}

#[test]
fn a_folder_that_became_a_repository_is_compared_with_its_tracked_files() {
    let sandbox = Sandbox::with_agents(&["old"]);
    sandbox.add_agent("new");
    sandbox.commit_in(".claude");
    assert_eq!(sandbox.findings(SINCE), [flaw(&agent_path("new"))]);
}

#[cfg(unix)]
#[test]
fn a_link_into_a_submodule_leads_to_its_old_files() {
    let sandbox = Sandbox::committed("-- .claude/notes.txt --\n");
    std::os::unix::fs::symlink("../kit/crew", sandbox.path(".claude/agents")).unwrap();
    let kit = Sandbox::committed(&format!("-- crew/old.md --\n{}", flawed("old")));
    sandbox.add_submodule(&kit, "kit");
    sandbox.add_agent("new");
    assert_eq!(sandbox.findings(&["--since", "HEAD", ".claude"]), [flaw(&agent_path("new"))]);
}

#[test]
fn a_sparse_clone_needs_nothing_from_outside_its_cone() {
    let origin = Sandbox::committed(&format!("{PLAYBOOK}-- gone/.claude/agents/g.md --\nGone.\n"));
    origin.add_agent("old");
    origin.commit();
    origin.git(&["rm", "-r", "gone"]);
    origin.commit();
    origin.git(&["config", "uploadpack.allowFilter", "true"]);
    origin.git(&["clone", "--filter=blob:none", "--sparse", &origin.url(), "clone"]);
    origin.write("clone/.claude/agents/new.md", flawed("new"));
    for index in ["--no-sparse-index", "--sparse-index"] {
        origin.git(&["-C", "clone", "sparse-checkout", "set", index, ".claude"]);
        origin.git(&["-C", "clone", "add", "--all"]);
        for args in [SINCE, &["--since", "HEAD~"], &["--since", "HEAD", "--staged"]] {
            assert_eq!(origin.findings_in("clone", args), [flaw(&agent_path("new"))], "{args:?}");
        }
        origin.run_in("clone", &["--staged"]).ends(0, "skipped 3 files");
    }
}

#[test]
fn what_a_sparse_checkout_left_out_stays_out_without_its_patterns() {
    let sandbox = Sandbox::committed(
        "-- .claude/commands/go.md --\nSee [the steps](../../docs/steps.md).\n-- docs/steps.md --\n",
    );
    sandbox.git(&["sparse-checkout", "set", ".claude"]);
    std::fs::remove_file(sandbox.path(".git/info/sparse-checkout")).unwrap();
    sandbox.run(SINCE).ends(0, "1 old finding hidden");
}

#[test]
fn a_bumped_shallow_submodule_counts_as_new_and_gets_the_remedy() {
    let (sandbox, kit) = (Sandbox::committed(""), Sandbox::with_agents(&["a"]));
    sandbox.add_submodule(&kit, "kit");
    kit.commit();
    sandbox.git(&["submodule", "update", "--remote"]);
    sandbox.add_agent("new");
    sandbox.commit();
    sandbox.git(&[
        "clone",
        "--recurse-submodules",
        "--shallow-submodules",
        &sandbox.url(),
        "clone",
    ]);
    let (args, new) = (["--since", "HEAD~"], flaw(&agent_path("new")));
    assert_eq!(sandbox.findings_in("clone", &args), [&*new, &flaw("kit/.claude/agents/a.md")]);

    let earlier = kit.git(&["rev-parse", "HEAD~"]);
    sandbox.run_in("clone", &args).ends(0, &format!("git fetch origin {}", earlier.trim()));
    sandbox.git(&["-C", "clone/kit", "fetch", "origin", earlier.trim()]);
    assert_eq!(sandbox.findings_in("clone", &args), [new]);
}
