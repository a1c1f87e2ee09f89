use crate::engine::prelude::*;
use crate::syntax::FaultKind;

pub static RULE: Rule = Rule {
    id: "syntax/duplicate-key",
    severity: Some(Severity::Warning),
    fixes: Fixes::None,
    summary: "A key appears twice in one mapping.",
    why: "A runtime keeps only the last value or refuses the file, so the first never takes effect. \
          It is an error in Gemini CLI, OpenCode and a Copilot agent, which refuse it.",
    silent: "The keys are in different mappings, or are YAML merge keys (`<<`).",
    bad: "\
-- .claude/agents/archivist.md --
---
name: archivist
description: Files finished reports.
tools: Read
tools: Write
---
",
    good: "\
-- .claude/agents/archivist.md --
---
name: archivist
description: Files finished reports.
tools: Read, Write
---
",
};

pub fn check(file: &Document, report: &mut Report<'_>) {
    for fault in &file.faults {
        if let FaultKind::DuplicateKey { first } = fault.kind {
            let (severity, outcome) = match &fault.consequence {
                Some(consequence) => (super::severity_of_loss(file), &**consequence),
                None => (Severity::Warning, "its first value is lost"),
            };
            report
                .add(
                    file.at(fault.span),
                    format!("{} is set again, so {outcome}", code(&fault.cause)),
                )
                .severity(severity)
                .related(file.at(first), "first set here")
                .help("keep one of the two, or merge their values");
        }
    }
}
