use crate::engine::Finding;
use crate::engine::prelude::*;
use crate::formats::agent::model::{AgentFile, ModelDoubt};
use crate::syntax::{Entry, edit};

pub static RULE: Rule = Rule {
    id: "agent/invalid-model",
    severity: Some(Severity::Error),
    fixes: Fixes::Mixed,
    summary: "A `model` that is neither an alias nor shaped like a model id.",
    why: "Claude Code sends anything but an alias to the API as it is written, and the API \
          knows no display name (`Claude Opus 4.8`), family with a version (`opus-4.8`), \
          dotted id, misspelt alias or tier name. The fix writes the id or the alias. This \
          also checks skills, commands and the `model` of the settings. \
          OpenCode needs `provider/id`, and knows no `inherit`. In \
          Gemini CLI and Codex, Claude Code's aliases are a warning. There the fix deletes the key, \
          which is safe for `inherit`.",
    silent: "The value is an alias in any case, any other id, or a placeholder with `$` or `{{`. \
          It is listed in `[agent] models`. The project's `.claude/settings.json` sets \
          `ANTHROPIC_BASE_URL`. A Codex agent has a `model_provider`. The host is Copilot or Cursor.",
    bad: "\
-- .claude/agents/archivist.md --
---
name: archivist
description: Files finished reports.
model: opus-4.8
---
",
    good: "\
-- .claude/agents/archivist.md --
---
name: archivist
description: Files finished reports.
model: claude-opus-4-8
---
",
};

const GATEWAY: &str = "if your gateway takes this name, add it to `[agent] models`";

pub fn check(file: &Document, report: &mut Report<'_>) {
    in_other_host(file, report);
    let Some(spec) = file.spec::<AgentFile>() else { return };
    let Some((doubt, entry)) = spec.model_doubt.as_ref().zip(spec.entry("model")) else { return };
    if let Some(finding) = report_doubt(file, entry, doubt, spec.kind.noun(), report)
        && let Some(advice) = spec.advice_on_comment(&entry.value)
    {
        finding.help(advice);
    }
}

/// `noun` is what would make the requests.
pub fn report_doubt<'r>(
    file: &Document,
    entry: &Entry,
    doubt: &ModelDoubt,
    noun: &str,
    report: &'r mut Report<'_>,
) -> Option<&'r mut Finding> {
    let (cause, meant) = match doubt {
        ModelDoubt::NotAnId { id } => ("is neither an alias nor a model id", id.as_ref()),
        ModelDoubt::NearAlias(alias) => ("is not a model alias", Some(alias)),
        ModelDoubt::TierName => ("is a tier, not a model", None),
        ModelDoubt::Unknown => return None,
    };
    let help = match meant {
        Some(meant) => format!("write {}; {GATEWAY}", code(meant)),
        _ if *doubt == ModelDoubt::TierName => {
            "put the tier in `model_tier`, and an alias such as `sonnet` here".to_owned()
        }
        _ => format!("write an alias such as `sonnet`, or a model id; {GATEWAY}"),
    };
    let fix = meant.map(|meant| Fix::writing(meant, file, edit::set_string(&entry.value, meant)));
    let model = code(entry.value.as_text().unwrap_or_default());
    let message = format!(
        "{model} {cause}; Claude Code sends it to the API unchanged, so the {noun}'s requests fail"
    );
    Some(report.add(file.at(entry.value_or_key(file.text())), message).help(help).fix(fix))
}

fn in_other_host(file: &Document, report: &mut Report<'_>) -> Option<()> {
    let fields = super::in_host_folder(file)?;
    let ((entry, key), cost) = (fields.bad_model()?, fields.owner.costs().bad_model.as_ref()?);
    let model = entry.value.as_text()?.trim();
    let (cause, mend) = match key.has("x-holds") {
        true => ("names no provider", "write `provider/id`"),
        false => ("is another host's model", "name one of this host's models"),
    };
    let edit = edit::remove_entry(fields.text, fields.root, entry);
    let fix = Fix::new("Delete `model`", file, edit).safety(Safety::safe_if(model == "inherit"));
    report
        .add(
            file.at(entry.value_or_key(fields.text)),
            format!("{} {cause}, so {}", code(model), fields.owner.outcome(cost)),
        )
        .severity(cost.severity())
        .help(format!("{mend}, or delete the key to use the caller's; {GATEWAY}"))
        .fix(fix);
    Some(())
}
