use crate::engine::prelude::*;
use crate::syntax::FaultKind;

pub static RULE: Rule = Rule {
    id: "syntax/unclosed-frontmatter",
    severity: Some(Severity::Error),
    fixes: Fixes::None,
    summary: "The opening `---` has no closing one.",
    why: "The runtime finds no frontmatter, so it reads none of the fields.",
    silent: "The file does not start with `---`.",
    bad: "\
-- .claude/skills/proofread/SKILL.md --
---
description: Proofreads a chapter.

Read it twice.
",
    good: "\
-- .claude/skills/proofread/SKILL.md --
---
description: Proofreads a chapter.
---
Read it twice.
",
};

pub fn check(file: &Document, report: &mut Report<'_>) {
    for fault in file.faults.iter().filter(|fault| fault.kind == FaultKind::UnclosedFrontmatter) {
        report
            .add(file.at(fault.span), fault.explanation())
            .severity(super::severity_of_loss(file))
            .help("add a `---` line after the last field");
    }
}
