use super::powers;
use crate::engine::prelude::*;
use crate::formats::agent::index::Item;
use crate::formats::agent::model::{AgentFile, Origin, SpecKind, is_known_tool};
use crate::near;
use crate::syntax::{Entry, edit};

pub static RULE: Rule = Rule {
    id: "agent/misspelled-key",
    severity: Some(Severity::Warning),
    fixes: Fixes::Mixed,
    summary: "A key that is almost one that Claude Code reads.",
    why: "Claude Code ignores unknown keys, so the setting has no effect. An agent with a \
          skill's `allowed-tools` keeps every tool. The fix renames the key if its value \
          would then work. That is safe for a plain slip in a key that describes, tunes or \
          restricts, and unsafe for one that can grant a tool or start something, such as \
          `allowed-tools`, `hooks` or an agent's `name`. This also checks skills and commands.",
    silent: "The right key is there too, or the value is empty or the default. The key is like no \
          known one (`version`, `tags`), or is a spelling of `model_tier`. It is one slip from a short \
          key, and its value does not fit that key.",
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
};

pub fn check(file: &Document, report: &mut Report<'_>) {
    let Some(spec) = file.spec::<AgentFile>().filter(|it| it.is_read_by_claude_code()) else {
        return;
    };
    let misspelled = spec.entries().filter_map(|entry| Some((entry, spec.meant_key(entry)?)));
    let mut renamed = Vec::new();
    for (entry, meant) in misspelled {
        let outcome = match meant {
            "tools" => "ignores it and gives the agent every tool",
            "name" | "description"
                if spec.kind == SpecKind::Agent && spec.origin != Origin::Plugin =>
            {
                "ignores it and does not load the agent"
            }
            "disable-model-invocation" => {
                "ignores it, and the model may still start this by itself"
            }
            _ => "ignores it",
        };
        let article = if spec.kind == SpecKind::Agent { "an" } else { "a" };
        let message = format!(
            "{} is not a key of {article} {}, so Claude Code {outcome}",
            code(entry.name()),
            spec.kind.noun()
        );
        let finding = report.add(file.at(entry.key.span), message);
        finding.help(did_you_mean(meant));
        if !renamed.contains(&meant)
            && spec.would_work_as(entry, meant)
            && !super::ignored_in_plugin::is_ignored(spec, meant)
        {
            renamed.push(meant);
            let safety = Safety::safe_if(is_safe(spec, entry, meant));
            finding.fix(Fix::new(
                safety,
                format!("Rename it to {}", code(meant)),
                file,
                edit::set_string(&entry.key, meant),
            ));
        }
    }
}

fn is_safe(spec: Item<'_>, entry: &Entry, meant: &str) -> bool {
    let is_sure = |key| near::is_sure_typo(entry.name(), key);
    let words = || spec.list(entry.name()).into_iter().flat_map(|list| list.words);
    // Neither list may take away a tool that its author meant the agent to keep.
    let is_as_meant = match meant {
        "tools" => words().all(|word| is_known_tool(&word, &spec.file.settings)),
        "disallowedTools" => words().all(|word| word.specifier().is_none()),
        _ => true,
    };
    (is_sure(meant) || is_sure("allowed-tools"))
        && is_as_meant
        && powers::grants_nothing(spec.kind, spec.origin, meant)
}
