use crate::rules::prelude::*;
use crate::syntax::FaultKind;

pub static RULE: Rule = Rule {
    id: "syntax/invalid-yaml",
    severity: Some(Severity::Error),
    fixes: Fixes::None,
    summary: "YAML that its runtime cannot parse.",
    why: "Every field of the file is lost. The message says what its runtime does then.",
    silent: "The runtime repairs the YAML by itself.",
    bad: "\
-- .converge/playbooks/default/tasks/01-index/TASK.md --
---
title: Index: first pass
---
",
    good: "\
-- .converge/playbooks/default/tasks/01-index/TASK.md --
---
title: \"Index: first pass\"
---
",
    check: Check::File(check),
};

fn check(file: &Document, report: &mut Report<'_>) {
    for fault in file.faults.iter().filter(|fault| fault.kind == FaultKind::InvalidYaml) {
        report.add(file.at(fault.span), format!("invalid YAML: {}", fault.explanation()));
    }
}
