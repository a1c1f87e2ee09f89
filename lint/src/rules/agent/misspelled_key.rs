use crate::index::agents::Item;
use crate::model::agent::{Definition, Field, Kind, is_known_tool};
use crate::near;
use crate::rules::prelude::*;
use crate::syntax::{Entry, edit};

pub static RULE: Rule = Rule {
    id: "agent/misspelled-key",
    severity: Some(Severity::Warning),
    fixes: Fixes::Mixed,
    summary: "A key that is almost one that Claude Code reads.",
    why: "Claude Code ignores unknown keys, so the setting has no effect. An agent with a \
          skill's `allowed-tools` keeps every tool. The fix renames the key; it is unsafe \
          where the result is `allowed-tools` or `permissionMode`, which can lift a permission \
          prompt. This also checks skills and commands.",
    silent: "The right key is there too, or the value is empty or the default. The key is like no \
          known one (`version`, `tags`), or is a spelling of `model_tier`.",
    bad: "\
-- .claude/agents/archivist.md --
---
name: archivist
description: Files finished reports.
allowed-tools: Read
---
",
    good: "\
-- .claude/agents/archivist.md --
---
name: archivist
description: Files finished reports.
tools: Read
---
",
    check: Check::File(check),
};

/// Shorter keys have too many real words one edit away.
const SHORTEST_WITH_TYPOS: usize = 8;

fn check(file: &Document, report: &mut Report<'_>) {
    let Some(spec) = file.spec::<Definition>().filter(|it| it.is_read_by_claude_code()) else {
        return;
    };
    let misspelled = spec.entries().filter_map(|entry| Some((entry, meant_key(spec, entry)?)));
    let mut renamed = Vec::new();
    for (entry, meant) in misspelled {
        let outcome = match meant {
            "tools" => "ignores it and gives the agent every tool",
            "disable-model-invocation" => {
                "ignores it, and the model may still start this by itself"
            }
            _ => "ignores it",
        };
        let article = if spec.kind == Kind::Agent { "an" } else { "a" };
        let message = format!(
            "{} is not a key of {article} {}, so Claude Code {outcome}",
            code(entry.name()),
            spec.kind.noun()
        );
        let finding = report.add(file.at(entry.key.span), message);
        finding.help(format!("did you mean {}?", code(meant)));
        if !renamed.contains(&meant) && !super::ignored_in_plugin::is_ignored(spec, meant) {
            renamed.push(meant);
            let safety = if matches!(meant, "allowed-tools" | "permissionMode") {
                Safety::Unsafe
            } else {
                Safety::Safe
            };
            finding.fix(Fix::new(
                safety,
                format!("Rename it to {}", code(meant)),
                file,
                edit::set_string(&entry.key, meant),
            ));
        }
    }
}

/// The key under which `entry` would take effect, if that would change anything.
pub(super) fn meant_key(spec: Item<'_>, entry: &Entry) -> Option<&'static str> {
    if spec.kind.field(entry.name()).is_some() || entry.value.is_null() {
        return None;
    }
    let key = near::squashed(entry.name());
    let is_tool_list = || {
        let words = spec.list(entry.name()).map(|list| list.words).unwrap_or_default();
        !words.is_empty() && words.iter().all(|word| is_known_tool(word, &spec.file.settings))
    };
    let is_like = |field: &&Field| {
        field.squashed == key
            || field.squashed.len() >= SHORTEST_WITH_TYPOS
                && near::within_edits(&key, &field.squashed, 1)
    };
    let field = match (spec.kind, key.as_str()) {
        (Kind::Agent, "allowedtools") => spec.kind.field("tools"),
        (Kind::Skill | Kind::Command, "tools") if is_tool_list() => {
            spec.kind.field("allowed-tools")
        }
        _ => spec.kind.fields().iter().find(is_like),
    }?;
    let matters = !matches!(field.key, "model_tier" | "tier")
        && spec.entry(field.key).is_none()
        && !field.is_default(&entry.value);
    matters.then_some(field.key)
}
