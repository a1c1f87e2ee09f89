use crate::model::agent::Definition;
use crate::rules::prelude::*;
use crate::syntax::FaultKind;

pub static RULE: Rule = Rule {
    id: "syntax/invalid-yaml",
    severity: Some(Severity::Error),
    fixes: Fixes::Unsafe,
    summary: "YAML that its runtime cannot parse.",
    why: "Every field of the file is lost. The message says what its runtime does then. Where \
          the `description` of an agent, skill or command runs over several lines, the fix makes \
          it a block scalar.",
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
        let finding =
            report.add(file.at(fault.span), format!("invalid YAML: {}", fault.explanation()));
        let Some(spec) = file.spec::<Definition>().filter(|it| it.is_silenced()) else { continue };
        match spec.description_as_block(file.text()) {
            Some(edits) => finding
                .help("write `description: |-` and indent every line of the text below it")
                .fix(Fix::new(Safety::Unsafe, "Make the description a block scalar", file, edits)),
            None => finding.help(
                "put a value in single quotes if it holds `: ` or starts with a quote or bracket",
            ),
        };
    }
}
