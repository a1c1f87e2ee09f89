use crate::engine::prelude::*;
use crate::formats::task::index::Playbooks;

pub static RULE: Rule = Rule {
    id: "task/missing-checks",
    severity: Some(Severity::Warning),
    fixes: Fixes::None,
    summary: "A task that does work, or a goal, has no checks.",
    why: "The runtime only looks whether the outputs exist, so an empty or wrong file passes. \
        A goal is met when all its checks pass, so one with none tells nothing. A check \
        whose command is still a placeholder does not count.",
    silent: "The task is a container, spawner or gateway, or has `converge`, `handoff` or \
        `auto-converge`.",
    bad: "\
-- .converge/playbooks/guide/tasks/map/TASK.md --
---
outputs: [map.svg]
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

pub fn check(index: &Playbooks<'_>, report: &mut Report<'_>) {
    for task in index.tasks().filter(|it| it.is_leaf() && it.has_work() && !it.has_checks()) {
        let contract = task.own.contract;
        if contract.has_converge || contract.has_handoff || contract.derives_checks {
            continue;
        }
        let message = format!(
            "leaky contract (acceptance): {} has no checks, so any result counts as done",
            code(task.name)
        );
        report
            .add(task.outputs_key().unwrap_or_else(|| task.place()), message)
            .subject(task.subject())
            .help("add `checks`, each with an `id` and a `cmd` that fails until the work is right");
    }
    for spec in index.playbooks.iter().flat_map(|it| &it.files) {
        for goal in spec.unchecked_goals() {
            let name = goal.id.as_deref().map(|id| format!("the goal {}", code(id)));
            let message = format!(
                "leaky contract (acceptance): {} has no checks, so nothing tells whether it is met",
                name.as_deref().unwrap_or("this goal")
            );
            report.add(spec.file.at(goal.span), message).help(
                "add `checks`, each with an `id` and a `cmd` that fails until the goal is met",
            );
        }
    }
}
