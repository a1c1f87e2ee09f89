use crate::engine::prelude::*;
use crate::formats::task::index::Playbooks;
use crate::formats::task::model::Mode;

pub static RULE: Rule = Rule {
    id: "task/no-convergence",
    severity: Some(Severity::Info),
    fixes: Fixes::None,
    summary: "A container has no outputs, checks or `converge` of its own.",
    why: "A parent is there to integrate its children's results. One that only groups them never \
        finds out whether they fit together.",
    silent: "It has `mode: gateway`, which says that it only groups.",
    bad: "\
-- .converge/playbooks/guide/tasks/maps/TASK.md --
---
title: Maps
---
-- .converge/playbooks/guide/tasks/maps/01-north/TASK.md --
---
title: North
---
-- .converge/playbooks/guide/tasks/maps/02-south/TASK.md --
---
title: South
---
",
    good: "\
-- .converge/playbooks/guide/tasks/maps/TASK.md --
---
outputs: [map.svg]
checks: [{id: made, cmd: test -s map.svg}]
---
Join the two halves.
",
};

pub fn check(index: &Playbooks<'_>, report: &mut Report<'_>) {
    let containers = index.tasks().filter(|it| it.is_static() && !it.children.is_empty());
    for task in
        containers.filter(|it| it.is_read() && it.outputs_key().is_none() && !it.has_checks())
    {
        if !task.own.contract.has_converge && !task.own.contract.is(Mode::Gateway) {
            let message = format!(
                "leaky contract (acceptance): {} neither integrates nor checks what its children produce, so it passes even if the parts do not fit",
                code(task.name)
            );
            report.add(task.place(), message).subject(task.subject()).help("give it `outputs` and `checks` for the combined result, or move its children up a level");
        }
    }
}
