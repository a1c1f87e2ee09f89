use crate::engine::prelude::*;
use crate::formats::agent::model::{Origin, SpecKind};
use crate::span::Span;
use crate::syntax::Node;

pub static RULE: Rule = Rule {
    id: "agent/invalid-hooks",
    severity: Some(Severity::Error),
    fixes: Fixes::None,
    summary: "An agent's `hooks` do not have the shape that Claude Code reads.",
    why: "`hooks` maps each event to a list of entries, and each entry has a `hooks` list of \
          its own. Claude Code drops an entry of another shape. If `hooks` is no mapping, or \
          the event is `PreToolUse` or `PermissionRequest`, it drops the whole agent.",
    silent: "The value is empty, or the event is not a known one. The agent is in a plugin, where \
          hooks are ignored.",
    bad: "\
-- .claude/agents/archivist.md --
---
name: archivist
description: Files finished reports.
hooks:
  PreToolUse:
    - command: ./check.sh
---
",
    good: "\
-- .claude/agents/archivist.md --
---
name: archivist
description: Files finished reports.
hooks:
  PreToolUse:
    - hooks:
        - type: command
          command: ./check.sh
---
",
};

const DROPS_AGENT: &str = "Claude Code does not load the agent";
const SHAPE: &str =
    "write `Event: [{matcher: …, hooks: [{type: command, command: …}]}]` under `hooks`";

pub fn check(file: &Document, report: &mut Report<'_>) {
    let Some(agent) = super::agent_in(file) else { return };
    let Some(hooks) =
        agent.entry("hooks").filter(|it| agent.origin != Origin::Plugin && !it.value.is_null())
    else {
        return;
    };
    let text = file.text();
    let mut add = |span: Span, cause: String, outcome: &str| {
        let first_line = text[span].lines().next().map_or(span, |line| Span::of(line, text));
        report.add(file.at(first_line), format!("{cause}, so {outcome}")).help(SHAPE);
    };
    if !hooks.value.is_map() {
        add(
            hooks.value_or_key(text),
            format!("`hooks` is {}, not a mapping of events", hooks.value.describe()),
            DROPS_AGENT,
        );
    }
    let Some(events) = SpecKind::Agent.schema().get("hooks") else { return };
    for event in events.names() {
        let Some(entry) = hooks.value.entry(event).filter(|it| !it.value.is_null()) else {
            continue;
        };
        let outcome = match event {
            "PreToolUse" | "PermissionRequest" => DROPS_AGENT,
            _ => "it never runs",
        };
        if !entry.value.is_list() {
            add(
                entry.value_or_key(text),
                format!("{} is {}, not a list", code(event), entry.value.describe()),
                outcome,
            );
        }
        for item in
            entry.value.items().iter().filter(|it| !it.get("hooks").is_some_and(Node::is_list))
        {
            add(item.span, format!("this {} entry has no `hooks` list", code(event)), outcome);
        }
    }
}
