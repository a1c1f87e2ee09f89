use crate::engine::prelude::*;
use crate::formats::claude::index::{Runner, Wiring};

pub static RULE: Rule = Rule {
    id: "hook/not-executable",
    severity: Some(Severity::Error),
    fixes: Fixes::None,
    summary: "A hook runs a script as a program, and the system refuses.",
    why: "A script that is the first word of a command needs a run bit, and a `#!` line \
          without a carriage return. Otherwise the hook fails, and a guard lets every call \
          through.",
    silent: "An interpreter comes before the script. The check runs on Windows.",
    bad: r#"-- .claude/settings.json --
{"hooks": {"PostToolUse": [
  {"hooks": [{"type": "command", "command": "\"$CLAUDE_PROJECT_DIR\"/.claude/hooks/format.sh"}]}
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
    let mut obstacles = FxHashMap::default();
    for script in wiring.scripts.iter().filter(|it| !matches!(it.runner, Runner::Server)) {
        let (file, usage) = (script.site.file, &script.usage);
        let Some(found) = script.found().filter(|_| usage.is_direct && !usage.is_conditional)
        else {
            continue;
        };
        if let Some((obstacle, remedy)) =
            *obstacles.entry(found).or_insert_with(|| wiring.obstacle(found))
        {
            report
                .add(
                    file.at(usage.span(file.text())),
                    format!("{} {obstacle}, so the command fails", code(found)),
                )
                .help(format!("{remedy}; or put its interpreter before it"));
        }
    }
}
