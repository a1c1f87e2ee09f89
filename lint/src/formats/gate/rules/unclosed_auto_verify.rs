use crate::engine::prelude::*;
use crate::formats::gate::index::Gates;
use crate::formats::gate::model::{AUTO_CLOSER, Attribute};

pub static RULE: Rule = Rule {
    id: "gate/unclosed-auto-verify",
    severity: Some(Severity::Warning),
    fixes: Fixes::None,
    summary: "An `::AUTO-VERIFY::` is not followed by `::ENDAUTO::`.",
    why: "A block left open goes on approving tool calls without asking, until its budget or \
        its time runs out.",
    silent: "`::ENDAUTO::` appears, in prose or in code, before the next opener. A mention with \
        no attributes, or with a placeholder for `agent`, opens nothing.",
    bad: "\
-- .claude/agents/specific_instructions/scout/review.md --
Emit `::AUTO-VERIFY:: agent=scout phase=2` and check each waypoint.
",
    good: "\
-- .claude/agents/specific_instructions/scout/review.md --
Emit `::AUTO-VERIFY:: agent=scout phase=2` and check each waypoint.
Then emit `::ENDAUTO::`.
",
};

pub fn check(index: &Gates<'_>, report: &mut Report<'_>) {
    for (_, file) in index.files() {
        for block in file.auto_verifies.iter().filter(|block| !block.is_closed) {
            if !block.attributes.get("agent").is_some_and(Attribute::is_placeholder) {
                let message = "this auto-verify block is never closed, \
                    so calls are approved until its budget or time ends";
                report.add(file.document.at(block.opener), message).help(format!(
                    "tell the agent to emit `{AUTO_CLOSER}` when the checks are done"
                ));
            }
        }
    }
}
