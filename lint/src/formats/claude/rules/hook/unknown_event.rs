use crate::engine::prelude::*;
use crate::formats::claude::index::Wiring;
use crate::formats::claude::model::{HOOKS, is_blank, is_remark};
use crate::formats::claude::rules::rewrite;

pub static RULE: Rule = Rule {
    id: "hook/unknown-event",
    severity: Some(Severity::Warning),
    fixes: Fixes::Unsafe,
    summary: "Hooks under a key that is not an event.",
    why: "Claude Code passes over the key, so the hooks never run. It is an error if the key \
          is a near miss of an event, which the fix writes.",
    silent: "The key starts with `_` or `$`, or holds no list or mapping with something in it.",
    bad: r#"-- .claude/settings.json --
{"hooks": {"sessionStart": [
  {"hooks": [{"type": "command", "command": "make context"}]}
]}}
"#,
    good: r#"-- .claude/settings.json --
{"hooks": {"SessionStart": [
  {"hooks": [{"type": "command", "command": "make context"}]}
]}}
"#,
};

pub fn check(wiring: &Wiring<'_>, report: &mut Report<'_>) {
    for (site, hooks) in &wiring.hooks {
        for entry in &hooks.unknown {
            if is_remark(entry.name()) || entry.value.as_text().is_some() || is_blank(&entry.value)
            {
                continue;
            }
            let (events, squashed) = (HOOKS.root(), near::squashed(entry.name()));
            let similar =
                events.keys.iter().filter(|it| near::within_edits(&squashed, &it.squashed, 1));
            let message = format!("{} is not an event, so its hooks never run", code(entry.name()));
            let finding = report.add(site.file.at(entry.key.span), message);
            let Some(meant) = near::only(similar.map(|it| &*it.name)) else {
                let version = events.strings("x-version").next().unwrap_or_default();
                finding.help(format!("use an event of Claude Code {version}, such as `PreToolUse`, `PostToolUse` or `Stop`"));
                continue;
            };
            finding.severity(Severity::Error).help(did_you_mean(meant));
            if hooks.events.iter().all(|(event, _)| event.name() != meant) {
                finding.fix(rewrite(site.file, &entry.key, meant));
            }
        }
    }
}
