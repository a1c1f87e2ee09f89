use crate::engine::prelude::*;
use crate::formats::agent::model::tiers::KEY;
use crate::formats::tier::index::{Mode, Tiers, misplaced_tier};
use crate::near::is_respelling;

pub static RULE: Rule = Rule {
    id: "model/misplaced-tier",
    severity: Some(Severity::Warning),
    fixes: Fixes::Mixed,
    summary: "A model tier stands under `model-tier`, `modelTier`, `tier` or a misspelt key.",
    why: "Only `model_tier` is read, so the tier has no effect. The fix renames the key. That \
          is safe only if its case or separator differs, and the project is known to use \
          bassclef. There, `tier` says who receives a file.",
    silent: "The file also has a `model_tier`, or the value is not one of the four tiers, as in \
          `tier: lite`.",
    bad: "\
-- .claude/agents/scout.md --
---
name: scout
description: Finds new trails.
model-tier: capable
---
",
    good: "\
-- .claude/agents/scout.md --
---
name: scout
description: Finds new trails.
model_tier: capable
---
",
};

pub fn check(tiers: &Tiers<'_>, report: &mut Report<'_>) {
    for spec in tiers.linted() {
        let Some((entry, tier)) = misplaced_tier(spec) else { continue };
        let message = format!(
            "{} stands under {}, but only `{KEY}` chooses a model",
            code(tier),
            code(entry.name())
        );
        let safety =
            Safety::safe_if(tiers.mode == Mode::Signalled && is_respelling(entry.name(), KEY));
        let help = match entry.name() {
            "tier" => "keep `tier` for who receives the file: `lite`, `standard` or `upstream`",
            _ => "the key is read only in exactly that spelling",
        };
        let is_refused = spec.strict_host(tiers.project.tree()).is_some();
        let edit = if is_refused { None } else { edit::set_string(&entry.key, KEY) };
        report
            .add(spec.file.at(entry.key.span), message)
            .help(help)
            .fix(Fix::new(format!("Rename the key to `{KEY}`"), spec.file, edit).safety(safety));
    }
}
