//! What only the disk and git can tell about hooks and settings.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use crate::sandbox::Sandbox;

const SCRIPT: &str = ".claude/hooks/log.sh";
const PROJECT: &str = r#"-- .claude/settings.json --
{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": ".claude/hooks/log.sh"}]}]}}
-- .claude/hooks/log.sh --
#!/bin/sh
date
"#;

fn git(sandbox: &Sandbox, args: &[&str]) {
    assert!(
        Command::new("git")
            .args(args)
            .current_dir(sandbox.path(""))
            .output()
            .unwrap()
            .status
            .success()
    );
}

#[test]
fn a_script_needs_its_run_bit_and_a_clean_first_line() {
    let sandbox = Sandbox::new(PROJECT);
    git(&sandbox, &["init"]);
    git(&sandbox, &["add", "."]);
    assert!(sandbox.run(&[]).stdout.contains("has no run bit"));
    fs::set_permissions(sandbox.path(SCRIPT), Permissions::from_mode(0o755)).unwrap();
    assert_eq!(sandbox.run(&[]).stdout, "");
    assert!(sandbox.run(&["--staged"]).stdout.contains("has no run bit"));
    git(&sandbox, &["add", "."]);
    assert_eq!(sandbox.run(&["--staged"]).stdout, "");
    sandbox.write(SCRIPT, "#!/bin/sh\r\ndate\r\n");
    assert!(sandbox.run(&[]).stdout.contains("carriage return"));
}

#[test]
fn local_settings_may_hold_a_credential_until_git_tracks_them() {
    let sandbox = Sandbox::new("-- .gitignore --\n*.log\n");
    sandbox.write(
        ".claude/settings.local.json",
        r#"{"env": {"API_KEY": "q7Zk2mV9xR4tB8nL3wC6yH1d"}}"#,
    );
    git(&sandbox, &["init"]);
    git(&sandbox, &["add", ".gitignore"]);
    assert_eq!(sandbox.run(&[]).stdout, "");
    git(&sandbox, &["add", "--force", ".claude"]);
    assert!(sandbox.run(&[]).stdout.contains("settings/committed-secret"));
}
