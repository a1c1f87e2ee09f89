use crate::engine::prelude::*;
use crate::formats::claude::index::{Runner, Wiring};
use crate::formats::claude::rules::report_lost_script;

pub static RULE: Rule = Rule {
    id: "hook/missing-script",
    severity: Some(Severity::Error),
    fixes: Fixes::Unsafe,
    summary: "The script of a hook or of the status line does not exist.",
    why: "The command fails every time. A guard then lets every call through or, where the \
          interpreter exits with 2 as Python does, blocks them all. A relative path starts \
          from the user's project, also in a plugin or skill: the fix starts it from \
          `${CLAUDE_PLUGIN_ROOT}`.",
    silent: "The path is absolute, has another variable, or follows `cd` or a test. It is in a \
          submodule or a build folder, or git ignores it or another script of its folder. In a \
          plugin, it may be a file of the user's project.",
    bad: r#"-- .claude/settings.json --
{"hooks": {"PostToolUse": [
  {"hooks": [{"type": "command", "command": "bash \"$CLAUDE_PROJECT_DIR\"/.claude/hooks/fromat.sh"}]}
]}}
-- .claude/hooks/format.sh --
#!/bin/sh
make format
"#,
    good: r#"-- .claude/settings.json --
{"hooks": {"PostToolUse": [
  {"hooks": [{"type": "command", "command": "bash \"$CLAUDE_PROJECT_DIR\"/.claude/hooks/format.sh"}]}
]}}
"#,
};

pub fn check(wiring: &Wiring<'_>, report: &mut Report<'_>) {
    for script in wiring.scripts.iter().filter(|it| !it.is_unexpanded()) {
        let outcome = match script.runner {
            Runner::Hook(event) if event.is_guard() => "the hook fails, and judges no call",
            Runner::Hook(_) => "the hook fails every time",
            Runner::StatusLine => "the status line stays empty",
            Runner::Server => continue,
        };
        report_lost_script(wiring, script, outcome, report);
    }
}
