use crate::engine::prelude::*;
use crate::syntax::FaultKind;

pub static RULE: Rule = Rule {
    id: "syntax/unreadable-file",
    severity: Some(Severity::Error),
    fixes: Fixes::None,
    summary: "A spec or a folder of specs could not be opened or decoded, or is too large or too deep.",
    why: "The file was not checked, and its runtime will most likely misread it too. A link that \
          leads nowhere counts where a runtime loads specs from. The limits \
          are 4 MiB a file, nesting 128 deep, and 100,000 nodes once aliases are expanded.",
    silent: "Nothing shows that the file is meant as a spec.",
    bad: "\
-- .claude/skills/proofread/SKILL.md/draft.txt --
A folder took the name of the skill's file.
",
    good: "\
-- .claude/skills/proofread/SKILL.md/draft.txt --
-- .claude/skills/proofread/SKILL.md --
---
description: Proofreads a chapter.
---
",
};

pub fn check(file: &Document, report: &mut Report<'_>) {
    for fault in file.faults.iter().filter(|fault| fault.kind == FaultKind::Unreadable) {
        let noun = if path::extension(&file.path).is_empty() { "folder" } else { "file" };
        report.add(file.at(fault.span), format!("this {noun} was not checked: {}", fault.cause));
    }
}
