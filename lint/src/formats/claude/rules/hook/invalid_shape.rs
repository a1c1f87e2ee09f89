use crate::engine::prelude::*;
use crate::formats::claude::index::{Holder, Wiring};
use crate::formats::claude::model::Loss;
use crate::formats::claude::rules::repair;

pub static RULE: Rule = Rule {
    id: "hook/invalid-shape",
    severity: Some(Severity::Error),
    fixes: Fixes::Unsafe,
    summary: "Hooks do not have the shape that Claude Code reads.",
    why: "`hooks` maps each event to a list of entries. An entry has a `hooks` list of its \
          own, in which each hook has a `type` and what that type needs. Claude Code drops an \
          entry of another shape. On `PreToolUse` or `PermissionRequest` it drops the whole \
          settings file or plugin, or all of a skill's hooks. The fix adds `type`, joins a \
          list of matchers, or takes quotes off.",
    silent: "The value is null, or the key is an extra one. For agents, see \
          `agent/invalid-hooks`.",
    bad: r#"-- .claude/settings.json --
{"hooks": {"PostToolUse": [{"matcher": "Edit", "command": "make format"}]}}
"#,
    good: r#"-- .claude/settings.json --
{"hooks": {"PostToolUse": [
  {"matcher": "Edit", "hooks": [{"type": "command", "command": "make format"}]}
]}}
"#,
};

pub const SHAPE: &str =
    "write `Event: [{matcher: …, hooks: [{type: command, command: …}]}]` under `hooks`";

pub fn check(wiring: &Wiring<'_>, report: &mut Report<'_>) {
    for (site, hooks) in wiring.hooks.iter().filter(|(site, _)| site.holder != Holder::Agent) {
        for (loss, misfit) in &hooks.misfits {
            let outcome = match (loss, site.holder) {
                (Loss::Entry, _) => "it never runs",
                (Loss::AllHooks, _) => "no hook in it runs",
                (Loss::Guard, Holder::Settings) => "Claude Code drops every setting of this file",
                (Loss::Guard, Holder::Skill) => "none of these hooks runs",
                (Loss::Guard, _) => "Claude Code does not load the plugin",
            };
            report
                .add(site.file.at(misfit.span), format!("{}, so {outcome}", misfit.cause))
                .help(SHAPE)
                .fix(repair(site.file, &misfit.repair));
        }
    }
}
