//! `--fix`, `--unsafe-fixes` and `--diff`.

use std::fs;
use std::process::Command;

use crate::sandbox::{Run, Sandbox};
use crate::specs::*;

#[test]
fn an_unsafe_fix_needs_both_flags() {
    let sandbox = agents();
    assert!(
        sandbox
            .run(&["--unsafe-fixes"])
            .stderr
            .contains("`--fix` would mend 1, and `--unsafe-fixes` 1 more.")
    );
    assert_eq!(sandbox.findings(&["--fix"]), [SCOUT_FINDING]);
    assert_eq!((sandbox.read(RANGER), sandbox.read(SCOUT)), (MENDED_TOOL.into(), BAD_MODEL.into()));
    let run = sandbox.run(&["--fix", "--unsafe-fixes"]);
    assert!(
        run.status == 0 && run.stderr.starts_with("Fixed 1 finding in 1 file."),
        "{}",
        run.stderr
    );
}

#[test]
fn text_that_would_land_in_code_and_mend_nothing_is_not_added() {
    let phase = |n| format!(".claude/agents/specific_instructions/scout/phases/phase-{n}.md");
    let texts = [
        "::GATE:: id=route\nConfirm the route.\n::ENDGATE::\n",
        "Draw the map.\n\n```sh\nplot map\n",
        "::GATE:: id=print `a\n::GATE:: id=b`\n",
    ];
    let sandbox = agents();
    for (at, text) in texts.iter().enumerate() {
        sandbox.write(phase(at + 1), text);
    }
    sandbox.run(&["--fix", "--unsafe-fixes"]).ends(1, "Fixed 2 findings");
    assert_eq!([1, 2, 3].map(|it| sandbox.read(&phase(it))), texts);
    assert_eq!(sandbox.read(RANGER), MENDED_TOOL);
}

#[test]
fn a_name_that_is_not_read_back_whole_is_not_written_again_and_again() {
    let file = |name| format!(".claude/agents/specific_instructions/scout/{name}");
    let text = "Read `specific_instructions/scout/route.m`.\n";
    let sandbox = agents();
    sandbox.write(file("route.m`"), "");
    sandbox.write(file("plan.md"), text);
    sandbox.run(&["--fix", "--unsafe-fixes"]).ends(0, "Fixed 2 findings");
    assert_eq!(sandbox.read(&file("plan.md")), text);
}

#[test]
fn a_fix_may_edit_another_file() {
    let sandbox = Sandbox::new(PLAYBOOK);
    assert_eq!(sandbox.findings(&[SURVEY, "--fix", "--unsafe-fixes"]), [""; 0]);
    assert!(sandbox.read(GUIDE).contains("  - work/trails.json\n  - work/hazards.md\noutputs:"));
}

#[test]
fn mixed_line_ends_and_a_byte_order_mark_stay() {
    let sandbox = agents();
    let mixed = |text: &str| format!("\u{feff}{}", text.replacen('\n', "\r\n", 2).trim_end());
    sandbox.write(RANGER, mixed(BAD_TOOL));
    sandbox.run(&["--fix"]);
    assert_eq!(sandbox.read(RANGER), mixed(MENDED_TOOL));
}

#[test]
fn diff_writes_nothing_and_git_applies_it() {
    let sandbox = Sandbox::new("");
    let path = ".claude/agents/é ranger.md";
    sandbox.write(path, BAD_TOOL.replace('\n', "\r\n"));
    let run = sandbox.run(&["--diff"]);
    assert_eq!((run.status, sandbox.read(path)), (1, BAD_TOOL.replace('\n', "\r\n")));
    let applied = Run::of(
        Command::new("git").arg("apply").current_dir(sandbox.path("")),
        run.stdout.as_bytes(),
    );
    assert_eq!(sandbox.read(path), MENDED_TOOL.replace('\n', "\r\n"), "{}", applied.stderr);
    assert_eq!(sandbox.run(&["--diff"]).status, 0);
}

#[test]
fn diff_fails_for_a_patch_or_for_what_no_patch_mends() {
    let sandbox = agents();
    for (args, status, has_patch) in [
        (&[RANGER][..], 1, true),
        (&[RANGER, "--fail-on=never"], 0, true),
        (&[SCOUT], 1, false),
        (&[SCOUT, "--fail-on=never"], 0, false),
    ] {
        let run = sandbox.run(&[args, &["--diff"]].concat());
        assert_eq!((run.status, !run.stdout.is_empty()), (status, has_patch), "{args:?}");
    }
}

#[test]
fn standard_input_is_fixed_to_standard_output() {
    let sandbox = Sandbox::new(PLAYBOOK);
    let fix = |path: &str, text: &str| {
        Run::of(
            &mut sandbox.command(&["--stdin-filename", path, "--fix", "--unsafe-fixes"]),
            text.as_bytes(),
        )
        .stdout
    };
    let (survey, guide) = (sandbox.read(SURVEY), sandbox.read(GUIDE));
    assert_eq!(fix(RANGER, BAD_TOOL), MENDED_TOOL);
    assert_eq!(fix("notes.txt", "not a spec"), "not a spec");
    assert_eq!((fix(SURVEY, &survey), sandbox.read(GUIDE)), (survey, guide));
    assert!(!sandbox.path(RANGER).exists());
}

#[test]
fn a_read_only_file_is_left_and_named_while_the_others_are_fixed() {
    let sandbox = agents();
    let mut permissions = fs::metadata(sandbox.path(RANGER)).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(sandbox.path(RANGER), permissions).unwrap();
    let run = sandbox.run(&["--fix", "--unsafe-fixes", "--format", "json"]);
    assert_eq!(
        (run.status, run.findings(), sandbox.read(RANGER)),
        (2, vec![RANGER_FINDING.into()], BAD_TOOL.into())
    );
    assert!(
        run.stderr.contains("ranger.md` was not fixed") && run.stderr.contains("read-only"),
        "{}",
        run.stderr
    );
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{PermissionsExt, symlink};
    use std::os::unix::process::ExitStatusExt;
    use std::process::{Child, Stdio};

    use super::*;
    use crate::sandbox::BINARY;

    const MANY: usize = 400;

    fn agent(number: usize, text: &str) -> (String, String) {
        (
            format!(".claude/agents/{number:03}.md"),
            text.replace("ranger", &format!("ranger-{number}")),
        )
    }

    /// A run that has written its first file and is, most likely, still writing.
    fn fixing_many() -> (Sandbox, Child) {
        let sandbox = Sandbox::new("");
        (0..MANY)
            .map(|number| agent(number, BAD_TOOL))
            .for_each(|(path, text)| sandbox.write(path, text));
        let mut child = sandbox
            .command(&["--fix"])
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let (first, old) = agent(0, BAD_TOOL);
        while sandbox.read(&first) == old && child.try_wait().unwrap().is_none() {
            std::thread::yield_now();
        }
        (sandbox, child)
    }

    #[test]
    fn a_fix_goes_through_a_link_and_keeps_the_mode() {
        let sandbox = Sandbox::new(&format!(
            "-- shared/ranger.md --\n{BAD_TOOL}-- .claude/agents/README.md --\n"
        ));
        symlink("../../shared/ranger.md", sandbox.path(RANGER)).unwrap();
        fs::set_permissions(sandbox.path(RANGER), fs::Permissions::from_mode(0o754)).unwrap();
        sandbox.run(&["--fix"]);
        assert!(sandbox.path(RANGER).is_symlink());
        assert_eq!(sandbox.read("shared/ranger.md"), MENDED_TOOL);
        assert_eq!(fs::metadata(sandbox.path(RANGER)).unwrap().permissions().mode() & 0o777, 0o754);
    }

    /// The status of a run that starts after `prelude`, and may not write as much as the fix needs.
    fn fix_past_the_size_limit(prelude: &str) -> Option<i32> {
        let sandbox = agents();
        let text = BAD_TOOL.to_owned() + &"Check it again.\n".repeat(1000);
        sandbox.write(RANGER, &text);
        let mut limited = Command::new("sh");
        limited.args(["-c", &format!("{prelude}; ulimit -f 4; exec \"$0\" --fix"), BINARY]);
        let status = limited.current_dir(sandbox.path("")).output().unwrap().status;
        assert_eq!(sandbox.read(RANGER), text);
        assert_eq!(fs::read_dir(sandbox.path(".claude/agents")).unwrap().count(), 2);
        status.code()
    }

    #[test]
    fn a_failed_write_leaves_the_old_file_and_no_draft() {
        assert_eq!(fix_past_the_size_limit("trap '' XFSZ"), Some(2));
    }

    #[test]
    fn a_killed_run_leaves_every_file_wholly_old_or_wholly_new() {
        let (sandbox, mut child) = fixing_many();
        _ = child.kill();
        child.wait().unwrap();
        for number in 0..MANY {
            let ((path, old), (_, new)) = (agent(number, BAD_TOOL), agent(number, MENDED_TOOL));
            assert!([old, new].contains(&sandbox.read(&path)), "{path}");
        }
    }

    #[test]
    fn a_stopped_run_leaves_no_draft() {
        for number in [2, 15] {
            let (sandbox, mut child) = fixing_many();
            let kill = format!("kill -{number} {}", child.id());
            Run::of(Command::new("sh").args(["-c", &kill]), b"");
            let status = child.wait().unwrap();
            assert!(status.success() || status.signal() == Some(number), "{status}");
            assert_eq!(fs::read_dir(sandbox.path(".claude/agents")).unwrap().count(), MANY);
        }
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_run_that_dies_while_writing_leaves_no_draft() {
        assert_eq!(fix_past_the_size_limit("ulimit -c 0"), None);
    }

    #[test]
    fn a_save_during_the_run_is_kept() {
        let (sandbox, mut child) = fixing_many();
        let (last, saved) = agent(MANY - 1, &format!("{BAD_TOOL}Saved meanwhile.\n"));
        sandbox.write(&last, &saved);
        child.wait().unwrap();
        assert_eq!(sandbox.read(&last), saved);
    }
}
