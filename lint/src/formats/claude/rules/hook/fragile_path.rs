use crate::engine::prelude::*;
use crate::formats::claude::index::{Runner, Script, State, Wiring};
use crate::formats::claude::model::{Base, Quoting};
use crate::formats::claude::rules::safety_in;

pub static RULE: Rule = Rule {
    id: "hook/fragile-path",
    severity: Some(Severity::Warning),
    fixes: Fixes::Mixed,
    summary: "The path of a hook's script works only from some folders.",
    why: "A hook runs in the folder that Claude last changed to, so a relative path stops \
          working after a `cd`. The fix starts it from `\"$CLAUDE_PROJECT_DIR\"`. A variable \
          without quotes is split wherever the project's path has a space; that is only info, \
          and the fix quotes it. In frontmatter both \
          fixes are unsafe.",
    silent: "The path is relative on `SessionStart`, `Setup` or the status line, or follows `cd` \
          or a test. With `args`, nothing needs quotes.",
    bad: r#"-- .claude/settings.json --
{"hooks": {"PostToolUse": [
  {"hooks": [{"type": "command", "command": "bash .claude/hooks/format.sh"}]}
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
    for script in &wiring.scripts {
        let Script { site, usage, .. } = script;
        let (file, text) = (site.file, site.file.text());
        let may_have_moved = match script.runner {
            Runner::Hook(event) => !event.is_at_start(),
            Runner::StatusLine => false,
            Runner::Server => continue,
        };
        if usage.base == Base::Relative
            && may_have_moved
            && script.found().is_some()
            && !usage.is_conditional
        {
            let edit = usage.anchored(text, Base::ProjectDir);
            let message = format!(
                "{} is relative, so the hook fails once Claude has changed folder",
                code(&usage.path)
            );
            report
                .add(file.at(usage.span(text)), message)
                .help("start the path from `CLAUDE_PROJECT_DIR`")
                .fix(
                    Fix::new("Start it from `CLAUDE_PROJECT_DIR`", file, edit)
                        .safety(safety_in(*site)),
                );
        } else if usage.base != Base::Relative
            && usage.quoting == Quoting::Bare
            && !matches!(script.state, State::Missing(_))
        {
            let message = format!(
                "`{}` has no quotes, so the command fails where that path has a space",
                usage.base.variable()
            );
            report
                .add(file.at(usage.span(text)), message)
                .severity(Severity::Info)
                .help("put the variable in double quotes")
                .fix(
                    Fix::new("Quote the variable", file, usage.quoted(text))
                        .safety(safety_in(*site)),
                );
        }
    }
}
