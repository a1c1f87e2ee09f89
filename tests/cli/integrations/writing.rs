//! Which files `--fix` writes, and what they keep.
#![cfg(unix)]

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};
use std::os::unix::process::CommandExt;
use std::process::Command;

use crate::sandbox::{BINARY, Run, Sandbox};
use crate::specs::{BAD_TOOL, MENDED_TOOL, RANGER};

const NOBODY: u32 = 65534;

fn ranger() -> Sandbox {
    Sandbox::committed(&format!("-- {RANGER} --\n{BAD_TOOL}"))
}

#[test]
fn a_file_with_two_names_is_left_and_named() {
    let sandbox = ranger();
    fs::hard_link(sandbox.path(RANGER), sandbox.path("ranger.txt")).unwrap();
    sandbox.run(&["--fix"]).ends(2, "hard links");
    assert_eq!(fs::metadata(sandbox.path(RANGER)).unwrap().nlink(), 2);
    assert_eq!(sandbox.read(RANGER), BAD_TOOL);
}

#[test]
fn extended_attributes_stay() {
    let sandbox = ranger();
    xattr::set(sandbox.path(RANGER), "user.origin", b"valley").unwrap();
    sandbox.run(&["--fix"]).ends(0, "Fixed 1");
    assert_eq!(xattr::get(sandbox.path(RANGER), "user.origin").unwrap().unwrap(), b"valley");
}

#[cfg(target_os = "linux")]
#[test]
fn an_access_list_is_neither_lost_nor_gained() {
    // The owner, `nobody` and the mask may write; the group and the others only read.
    let entries = [(1u16, 6u16, !0), (2, 6, NOBODY), (4, 4, !0), (16, 6, !0), (32, 4, !0)];
    let mut list = 2u32.to_le_bytes().to_vec();
    for (tag, rights, id) in entries {
        list.extend([&tag.to_le_bytes()[..], &rights.to_le_bytes(), &id.to_le_bytes()].concat());
    }
    let own = "system.posix_acl_access";
    for (path, key) in [(RANGER, own), (".claude/agents", "system.posix_acl_default")] {
        let sandbox = ranger();
        xattr::set(sandbox.path(path), key, &list).unwrap();
        let file = sandbox.path(RANGER);
        let rights = || (xattr::get(&file, own).unwrap(), fs::metadata(&file).unwrap().mode());
        let before = rights();
        sandbox.run(&["--fix"]).ends(0, "Fixed 1");
        assert_eq!(rights(), before, "{key}");
    }
}

#[test]
fn a_file_keeps_its_owner_and_group_or_is_left() {
    let sandbox = Sandbox::new(&format!("-- {RANGER} --\n{BAD_TOOL}"));
    let file = sandbox.path(RANGER);
    if chown(&file, Some(NOBODY), Some(NOBODY)).is_err() {
        return eprintln!("skipped: only root can set up another user's file");
    }
    let owners = || fs::metadata(&file).map(|it| (it.uid(), it.gid())).unwrap();
    sandbox.run(&["--fix"]).ends(0, "Fixed 1");
    assert_eq!(owners(), (NOBODY, NOBODY));

    // `cp` holds the copy open, not this process, whose other children would then keep it busy.
    let binary = sandbox.path("spec-lint");
    assert!(Command::new("cp").arg(BINARY).arg(&binary).status().unwrap().success());
    for folder in ["", ".claude", ".claude/agents"] {
        fs::set_permissions(sandbox.path(folder), Permissions::from_mode(0o777)).unwrap();
    }
    sandbox.write(RANGER, BAD_TOOL);
    for (user, group, mode, reason) in [
        (1, NOBODY, 0o664, "belongs to another user"),
        (1, NOBODY, 0o644, "Permission denied"),
        (NOBODY, 1, 0o644, "lose its group"),
    ] {
        chown(&file, Some(user), Some(group)).unwrap();
        fs::set_permissions(&file, Permissions::from_mode(mode)).unwrap();
        let mut fix = Command::new(&binary);
        fix.arg("--fix").current_dir(sandbox.path("")).uid(NOBODY).gid(NOBODY);
        Run::of(&mut fix, b"").ends(2, reason);
        assert_eq!((owners(), sandbox.read(RANGER)), ((user, group), BAD_TOOL.into()));
        assert_eq!(fs::read_dir(sandbox.path(".claude/agents")).unwrap().count(), 1);
    }
}

/// Only naming `top` lets a fix reach `file`, and the project's own agent is fixed meanwhile.
#[track_caller]
fn is_fixed_only_when_named(sandbox: &Sandbox, top: &str, file: &str) {
    let own = "crew/.claude/agents/guide.md";
    sandbox.write(own, BAD_TOOL.replace("ranger", "guide"));
    let note = format!("fixes leave `{top}` alone");
    let diff = sandbox.run(&["--diff"]);
    diff.ends(1, &note);
    assert_eq!(diff.stdout.matches("+++ ").count(), 1, "{}", diff.stdout);

    let run = sandbox.run(&["--fix", "--format=json"]);
    run.ends(0, &note);
    assert!(!run.stderr.contains("would mend"), "{}", run.stderr);
    assert_eq!((run.findings().len(), sandbox.read(file)), (1, BAD_TOOL.into()));
    assert_eq!(sandbox.read(own), MENDED_TOOL.replace("ranger", "guide"));

    for named in [&[top][..], &[".", top], &[file]] {
        sandbox.write(file, BAD_TOOL);
        sandbox.run(&[named, &["--fix"]].concat()).ends(0, "Fixed 1");
        assert_eq!(sandbox.read(file), MENDED_TOOL, "{named:?}");
    }
}

fn with_submodule(folder: &str, file: &str) -> Sandbox {
    let upstream = Sandbox::committed(&format!("-- {file} --\n{BAD_TOOL}"));
    let sandbox = Sandbox::committed("");
    sandbox.git(&["submodule", "add", upstream.path("").to_str().unwrap(), folder]);
    sandbox
}

fn link_ranger(sandbox: &Sandbox, to: &str) {
    fs::create_dir_all(sandbox.path(".claude/agents")).unwrap();
    symlink(format!("../../{to}"), sandbox.path(RANGER)).unwrap();
}

#[test]
fn a_submodule_is_fixed_only_when_named() {
    let (sandbox, file) = (with_submodule("vendor/kit", RANGER), format!("vendor/kit/{RANGER}"));
    is_fixed_only_when_named(&sandbox, "vendor/kit", &file);
    sandbox.write(&file, BAD_TOOL);
    sandbox.run_in("vendor/kit", &["--fix"]).ends(0, "Fixed 1");

    is_fixed_only_when_named(&with_submodule(".claude", "agents/ranger.md"), ".claude", RANGER);
}

#[test]
fn a_link_does_not_lead_a_fix_into_a_submodule_or_node_modules() {
    let sandbox = with_submodule("vendor/kit", "ranger.txt");
    link_ranger(&sandbox, "vendor/kit/ranger.txt");
    sandbox.run(&["--fix"]).ends(0, "fixes leave `vendor/kit` alone");
    assert_eq!(sandbox.read(RANGER), BAD_TOOL);
    sandbox.run(&["--fix", RANGER]).ends(0, "Fixed 1");

    let file = "node_modules/kit/ranger.md";
    let sandbox = Sandbox::committed(&format!("-- {file} --\n{BAD_TOOL}-- node_modules/b/x --\n"));
    link_ranger(&sandbox, file);
    sandbox.run(&["--fix", ".", "node_modules/b"]).ends(0, "fixes leave `node_modules` alone");
    is_fixed_only_when_named(&sandbox, "node_modules", file);
}

#[test]
fn a_file_that_two_projects_share_is_fixed_once() {
    let sandbox = with_submodule("vendor/kit", RANGER);
    link_ranger(&sandbox, &format!("vendor/kit/{RANGER}"));
    assert_eq!(sandbox.run(&["--diff", ".", "vendor/kit"]).stdout.matches("+++ ").count(), 1);
    assert!(sandbox.findings(&["--fix", ".", "vendor/kit"]).is_empty());
    assert_eq!(sandbox.read(RANGER), MENDED_TOOL);
}

#[test]
fn repositories_side_by_side_in_a_plain_folder_are_fixed() {
    let sandbox = Sandbox::new(&format!("-- one/.git/HEAD --\n-- one/{RANGER} --\n{BAD_TOOL}"));
    sandbox.run(&["--fix"]).ends(0, "Fixed 1");
}
