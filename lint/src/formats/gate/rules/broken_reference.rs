use crate::engine::Respeller;
use crate::engine::prelude::*;
use crate::formats::gate::index::Gates;

pub static RULE: Rule = Rule {
    id: "gate/broken-reference",
    severity: Some(Severity::Warning),
    fixes: Fixes::Unsafe,
    summary: "An instruction file, a template or a validation checklist that is referred to does \
        not exist.",
    why: "The agent cannot read it, and improvises the step or skips it. `.claude/agents/`, \
        `src/agents/` and `specific_instructions/` paths all lead into the agents folder \
        that holds the file, installed or not. In a source tree, the mode tables of `docs/` are \
        checked too. The fix writes the one sibling within two edits, never one with another \
        number.",
    silent: "The path is a placeholder, is git-ignored, starts with `~`, or comes right after \
        write, create or save. `templates/` paths are checked only if there is such a \
        folder.",
    bad: "\
-- .claude/agents/scout.md --
---
name: scout
description: Walks trails.
---
Read `specific_instructions/scout/reveiw.md`.
-- .claude/agents/specific_instructions/scout/review.md --
Check the route.
",
    good: "\
-- .claude/agents/scout.md --
---
name: scout
description: Walks trails.
---
Read `specific_instructions/scout/review.md`.
",
};

pub fn check(index: &Gates<'_>, report: &mut Report<'_>) {
    let mut respeller = Respeller::new(index.project.tree());
    for root in &index.roots {
        for (file, link) in root.all_links().filter(|(_, it)| it.is_needed && root.is_missing(it)) {
            let (written, target) = (code(link.written.value), code(&link.target));
            let message = match link.is_checklist {
                true => format!(
                    "{written} has no validation checklist, so there is nothing to validate against"
                ),
                false => format!("{written} does not exist, so the agent cannot read it"),
            };
            let finding = report.add(file.document.at(link.written.span), message);
            match root.correct(file, &link, &mut respeller) {
                Some((span, name)) => {
                    let (title, edit) =
                        (format!("Write {}", code(&name)), Edit::replace(span, &name));
                    finding.help(did_you_mean(name)).fix(Fix::new(title, file.document, [edit]))
                }
                None => finding.help(format!("add {target}, or name one that exists")),
            };
        }
    }
}
