use crate::engine::prelude::*;
use crate::formats::gate::index::Gates;

pub static RULE: Rule = Rule {
    id: "gate/unknown-agent",
    severity: Some(Severity::Warning),
    fixes: Fixes::Unsafe,
    summary: "A `subagent_type` names no agent of its root.",
    why: "The `Task` call fails, so the review it asks for does not happen. The fix writes \
        the one agent within two edits.",
    silent: "The name differs from an agent's only in letter case or separators, or is a \
        placeholder, a built-in agent or a `plugin:name`.",
    bad: "\
-- .claude/agents/mapper.md --
---
name: mapper
description: Draws maps.
---
-- .claude/agents/specific_instructions/scout/review.md --
Call `Task(subagent_type=\"maper\")`.
",
    good: "\
-- .claude/agents/specific_instructions/scout/review.md --
Call `Task(subagent_type=\"mapper\")`.
",
};

pub fn check(index: &Gates<'_>, report: &mut Report<'_>) {
    for root in &index.roots {
        for ((file, name), meant) in root.unknown_consultations() {
            let message = format!(
                "no agent in {} is named {}, so this consultation fails",
                code(&root.folder),
                code(&**name)
            );
            let finding = report.add(file.document.at(name.span), message);
            match meant {
                Some(agent) => {
                    let (title, edit) =
                        (format!("Consult {}", code(agent)), Edit::replace(name.span, agent));
                    finding.help(did_you_mean(agent)).fix(Fix::new(title, file.document, [edit]))
                }
                None => {
                    finding.help("use the `name` from an agent's frontmatter, or add that agent")
                }
            };
        }
    }
}
