use super::powers;
use crate::engine::prelude::*;
use crate::formats::agent::index::Item;
use crate::formats::agent::model::{
    AgentFile, Field, Fields, KeyDoubt, Origin, SpecKind, is_known_tool,
};
use crate::syntax::{Entry, edit};

pub static RULE: Rule = Rule {
    id: "agent/misspelled-key",
    severity: Some(Severity::Warning),
    fixes: Fixes::Mixed,
    summary: "A key that is almost one that its host reads.",
    why: "Claude Code ignores unknown keys, so the setting has no effect. An agent with a \
          skill's `allowed-tools` keeps every tool. The fix renames the key if its value \
          would then work. That is safe for a plain typo in a key that describes, tunes or \
          restricts, and unsafe for one that can grant a tool or start something, such as \
          `allowed-tools`, `hooks` or an agent's `name`. This also checks skills and commands. In other hosts it \
          also finds another host's name for a key, such as `maxTurns` for `max_turns`, whose fix is \
          unsafe. Gemini CLI and Codex drop the agent, so there it is always an error.",
    silent: "The right key is there too, or the value is empty or the default. The key is like no \
          known one (`version`, `tags`), or is a spelling of `model_tier`. It is one typo from a short \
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
    if let Some(fields) =
        file.spec::<AgentFile>().filter(|it| it.other_host().is_some()).and_then(|it| it.fields())
    {
        in_other_host(file, fields, report);
    }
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
            && !spec.is_ignored_in_plugin(meant)
        {
            renamed.push(meant);
            let safety = Safety::safe_if(is_safe(spec, entry, meant));
            finding.fix(
                Fix::new(
                    format!("Rename it to {}", code(meant)),
                    file,
                    edit::set_string(&entry.key, meant),
                )
                .safety(safety),
            );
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

fn in_other_host(file: &Document, fields: Fields<'_>, report: &mut Report<'_>) {
    let (owner, mut renamed) = (fields.owner, Vec::new());
    for (entry, doubt) in fields.doubtful_keys() {
        let KeyDoubt::Misspelled { meant, is_counterpart } = doubt else { continue };
        let (severity, outcome) = match &owner.costs().unknown_key {
            Some(cost) => (cost.severity(), owner.outcome(cost)),
            None => (Severity::Warning, format!("it has no effect in {}", owner.host.title(None))),
        };
        let message =
            format!("{} is not a key of {}s, so {outcome}", code(entry.name()), owner.noun());
        let finding = report.add(file.at(entry.key.span), message);
        finding.severity(severity);
        if fields.root.entry(&meant.name).is_some() {
            finding.help(format!("{} is there already: keep only that", code(&meant.name)));
            continue;
        }
        finding.help(did_you_mean(&meant.name));
        // Under the right key, a bad value can keep the host from starting.
        if !renamed.contains(&&meant.name)
            && fields.would_work(Field { key: meant, entry, top: meant })
        {
            renamed.push(&meant.name);
            let is_sure = !is_counterpart && near::is_sure_typo(entry.name(), &meant.name);
            let is_powerless = !meant.has("x-grants") && !meant.is_required && meant.name != "name";
            let is_valid = fields.fits(meant, &entry.value);
            let safety = Safety::safe_if(is_sure && is_powerless && is_valid);
            let title = format!("Rename it to {}", code(&meant.name));
            finding.fix(
                Fix::new(title, file, edit::rename_key(fields.text, entry, &meant.name))
                    .safety(safety),
            );
        }
    }
}
