//! Input that is damaged, huge or built to do harm. Each run is capped, names the cause where
//! there is one, and still checks the other files.

use std::fs;
use std::process::Command;

use crate::bad_inputs::{self, BadInput};
use crate::sandbox::{BINARY, Run, Sandbox};
use crate::specs::*;

fn capped(sandbox: &Sandbox, args: &[&str]) -> Run {
    Run::of(bad_inputs::capped().args(args).current_dir(sandbox.path("")), b"")
}

pub fn check(input: &BadInput) {
    let sandbox = Sandbox::new(&format!("-- {SCOUT} --\n{BAD_MODEL}"));
    (input.write)(&sandbox);
    let run = capped(&sandbox, &["--format", "concise", "--show", "info"]);
    let shown = &run.stdout[..run.stdout.floor_char_boundary(2000)];
    assert!(
        run.status == 1 && run.stdout.contains("scout.md:4:8: error"),
        "{}: {shown}{}",
        input.name,
        run.stderr
    );
    assert!(
        run.stdout.contains(input.says),
        "{} does not say `{}`: {shown}",
        input.name,
        input.says
    );
    let pretty = capped(&sandbox, &[]);
    assert!(
        pretty.status == 1 && pretty.stdout.len() < 64 << 20,
        "{}: {}",
        input.name,
        pretty.stderr
    );
    assert_eq!(capped(&sandbox, &["--diff", "--unsafe-fixes"]).status, 1, "{}", input.name);
}

#[test]
fn a_file_that_may_not_be_read_is_named() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    use std::os::unix::process::CommandExt;
    const NOBODY: u32 = 65534;

    let sandbox = agents();
    let mode = |path: &str, mode| {
        fs::set_permissions(sandbox.path(path), fs::Permissions::from_mode(mode)).unwrap()
    };
    sandbox.write(".claude/skills/locked/SKILL.md", "");
    sandbox.write("database/rows", "");
    // The build folder may be closed to the user that root steps down to.
    assert!(
        Command::new("cp").arg(BINARY).arg(sandbox.path("spec-lint")).status().unwrap().success()
    );
    mode("", 0o755);
    mode(RANGER, 0);
    mode(".claude/skills/locked", 0);
    mode("database", 0);
    let mut command = Command::new(sandbox.path("spec-lint"));
    if fs::metadata(sandbox.path("")).unwrap().uid() == 0 {
        command.uid(NOBODY);
    }
    let run = Run::of(command.args(["--format", "json"]).current_dir(sandbox.path("")), b"");
    mode(".claude/skills/locked", 0o755);
    mode("database", 0o755);
    let [file, folder] =
        [RANGER, ".claude/skills/locked"].map(|it| format!("syntax/unreadable-file {it}:1"));
    assert_eq!(run.findings(), [&file, SCOUT_FINDING, &folder]);
    assert!(
        run.stdout.contains("Permission denied")
            && run.stderr.contains("`database`: Permission denied"),
        "{}",
        run.stderr
    );
}

#[test]
fn the_output_does_not_depend_on_the_thread_count() {
    let sandbox = Sandbox::new(PLAYBOOK);
    (0..600).for_each(|number| {
        sandbox.write(format!(".claude/agents/{}/a.md", number), [BAD_MODEL, BAD_TOOL][number % 2])
    });
    let output = |threads| {
        Run::of(sandbox.command(&["--format", "json"]).env("RAYON_NUM_THREADS", threads), b"")
            .stdout
    };
    assert!(output("1") == output("7") && output("1").contains("agent/duplicate-name"));
}

#[test]
fn a_command_that_the_shell_parser_cannot_take_prints_no_panic() {
    let commands = [
        "test -s x 99999999999>f",
        "test -s $(cat 99999999999<f)",
        "test -s ~99999999999999999999999/$x",
        "test -s ~-99999999999999999999999/$x",
        "sh -c 'true 99999999999>f'",
    ];
    for command in commands {
        let run = Sandbox::new(&PLAYBOOK.replace("test -s work/guide.md", command)).run(&[]);
        assert!(run.stderr.starts_with("Checked 3 files"), "{command}: {}", run.stderr);
    }
}
