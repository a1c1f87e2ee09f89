use crate::engine::prelude::*;
use crate::formats::claude::index::Wiring;
use crate::syntax::Style;

pub static RULE: Rule = Rule {
    id: "hook/timeout-unit",
    severity: Some(Severity::Info),
    fixes: Fixes::Unsafe,
    summary: "A hook's `timeout` looks like milliseconds.",
    why: "It counts seconds, so `5000` lets a stuck hook hold Claude Code for 83 minutes. The \
          fix divides it by 1,000.",
    silent: "It is under 1,000, no multiple of 500, or a whole number of hours.",
    bad: r#"-- .claude/settings.json --
{"hooks": {"Stop": [
  {"hooks": [{"type": "command", "command": "make notify", "timeout": 5000}]}
]}}
"#,
    good: r#"-- .claude/settings.json --
{"hooks": {"Stop": [
  {"hooks": [{"type": "command", "command": "make notify", "timeout": 5}]}
]}}
"#,
};

pub fn check(wiring: &Wiring<'_>, report: &mut Report<'_>) {
    for (site, _, handler) in wiring.handlers() {
        let Some(node) = handler.node.get("timeout") else { continue };
        let Some(timeout) =
            node.as_integer().filter(|it| *it >= 1000 && it % 500 == 0 && it % 3600 != 0)
        else {
            continue;
        };
        let seconds = format!("{}{}", timeout / 1000, if timeout % 1000 == 0 { "" } else { ".5" });
        let edit = (node.style != Style::Borrowed).then(|| Edit::replace(node.span, &seconds));
        report
            .add(
                site.file.at(node.span),
                format!("`timeout` counts seconds, so this is {} minutes", timeout / 60),
            )
            .help(did_you_mean(&seconds))
            .fix(Fix::new(format!("Write `{seconds}`"), site.file, edit));
    }
}
