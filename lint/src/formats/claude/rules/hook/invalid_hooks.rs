use super::invalid_shape::SHAPE;
use crate::engine::prelude::*;
use crate::formats::claude::index::{Holder, Wiring};
use crate::formats::claude::model::Loss;
use crate::formats::claude::rules::repair;

pub static RULE: Rule = Rule {
    id: "agent/invalid-hooks",
    severity: Some(Severity::Error),
    fixes: Fixes::Unsafe,
    summary: "An agent's `hooks` do not have the shape that Claude Code reads.",
    why: "`hooks` maps each event to a list of entries. An entry has a `hooks` list of its \
          own, in which each hook has a `type` and what that type needs. Claude Code drops an \
          entry of another shape. If `hooks` is no mapping, or the event is `PreToolUse` or \
          `PermissionRequest`, it drops the whole agent. The fix adds `type`, joins a list of \
          matchers, or takes quotes off.",
    silent: "The value is empty, or the event is not a known one. The agent is in a plugin, where \
          hooks are ignored.",
    bad: r#"-- .claude/agents/archivist.md --
---
name: archivist
description: Files finished reports.
hooks:
  PreToolUse:
    - command: ./check.sh
---
"#,
    good: r#"-- .claude/agents/archivist.md --
---
name: archivist
description: Files finished reports.
hooks:
  PreToolUse:
    - hooks:
        - type: command
          command: make check
---
"#,
};

pub fn check(wiring: &Wiring<'_>, report: &mut Report<'_>) {
    for (site, hooks) in wiring.hooks.iter().filter(|(site, _)| site.holder == Holder::Agent) {
        for (loss, misfit) in &hooks.misfits {
            let outcome = match loss {
                Loss::Entry => "it never runs",
                Loss::Guard | Loss::AllHooks => "Claude Code does not load the agent",
            };
            report
                .add(site.file.at(misfit.span), format!("{}, so {outcome}", misfit.cause))
                .help(SHAPE)
                .fix(repair(site.file, &misfit.repair));
        }
    }
}
