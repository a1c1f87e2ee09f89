use crate::engine::prelude::*;
use crate::formats::task::index::{Playbooks, Task};
use crate::text::is_any;

pub static RULE: Rule = Rule {
    id: "task/missing-outputs",
    severity: Some(Severity::Warning),
    fixes: Fixes::None,
    summary: "A task does work but declares no outputs.",
    why: "Work passes between tasks as files. With no outputs, nothing shows that the task \
        delivered, and no later task can rely on it. It is only info for a task that has \
        checks and whose folder or title says that it verifies, tests or reviews.",
    silent: "The task is a container, spawner or gateway, or has `handoff` or `converge`.",
    bad: "\
-- .converge/playbooks/guide/tasks/map/TASK.md --
---
checks: [{id: made, cmd: test -s map.svg}]
---
Draw the map.
",
    good: "\
-- .converge/playbooks/guide/tasks/map/TASK.md --
---
outputs: [map.svg]
checks: [{id: made, cmd: test -s map.svg}]
---
Draw the map.
",
};

const VERIFYING_WORDS: [&str; 13] = [
    "verify",
    "verification",
    "validate",
    "validation",
    "check",
    "checks",
    "test",
    "tests",
    "testing",
    "review",
    "audit",
    "lint",
    "gate",
];

pub fn check(index: &Playbooks<'_>, report: &mut Report<'_>) {
    for task in index.tasks().filter(|it| it.is_leaf() && it.has_work()) {
        let contract = task.own.contract;
        if task.outputs_key().is_some() || contract.has_handoff || contract.has_converge {
            continue;
        }
        let message = format!(
            "leaky contract (outputs): {} declares no outputs, so it can pass without delivering a file",
            code(task.name)
        );
        let finding = report.add(task.place(), message).subject(task.subject());
        if task.has_checks() && only_verifies(task) {
            finding
                .severity(Severity::Info)
                .help("if it writes a report, list that under `outputs`");
        } else {
            finding.help("list the files that it writes under `outputs`");
        }
    }
}

fn only_verifies(task: &Task<'_>) -> bool {
    let names = task.own.contract.title.as_deref().into_iter().chain([task.name]);
    let mut words = names.flat_map(|it| it.split(|c: char| !c.is_alphabetic()));
    words.any(|word| is_any(word, &VERIFYING_WORDS))
}
