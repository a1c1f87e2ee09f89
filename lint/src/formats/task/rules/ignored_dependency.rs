use crate::engine::prelude::*;
use crate::formats::task::index::{Dialect, Playbooks};

pub static RULE: Rule = Rule {
    id: "task/ignored-dependency",
    severity: Some(Severity::Error),
    fixes: Fixes::Unsafe,
    summary: "The runtime discards a dependency, and the order does not hold without it.",
    why: "The task may start before the one that it names. The `chained` dialect runs siblings \
        in folder order and reads no edges. In `listed`, an entry's `depends_on` replaces that \
        of the TASK.md, and `dependencies` is not read; there the fix copies the edge to where \
        it is read.",
    silent: "The named task is upstream anyway, is the task's own parent or child, or is in a cycle \
        with it. Also where a `workflow.js` gives the order.",
    bad: "\
-- .converge/playbooks/guide/tasks/map/TASK.md --
---
mode: task
depends_on: [survey]
---
-- .converge/playbooks/guide/tasks/survey/TASK.md --
---
title: Survey
---
",
    good: "\
-- .converge/playbooks/guide/tasks/map/TASK.md --
-- .converge/playbooks/guide/tasks/survey/TASK.md --
-- .converge/playbooks/guide/tasks/01-survey/TASK.md --
---
title: Survey
---
-- .converge/playbooks/guide/tasks/02-map/TASK.md --
---
mode: task
---
",
};

pub fn check(index: &Playbooks<'_>, report: &mut Report<'_>) {
    for playbook in &index.playbooks {
        for dependency in playbook.dependencies.iter().filter(|it| !it.is_read && !it.is_in_cycle) {
            let task = &playbook[dependency.task];
            if !task.is_ordered() || playbook.may_wait_for_more(task.id) {
                continue;
            }
            let mut targets = dependency.targets();
            let Some(target) = targets
                .find(|it| !playbook.is_upstream(*it, task.id) && !playbook.are_kin(*it, task.id))
            else {
                continue;
            };
            let (name, target) = (code(task.name), code(playbook[target].name));
            let message = format!(
                "the runtime does not read this dependency, so {name} may run before {target}"
            );
            let finding = report.add(dependency.place(), message);
            let dialect = playbook.dialect_remark();
            if playbook.dialect == Dialect::Chained {
                finding.help(format!("rename the folders so that {target} comes first: they alone give the order, as {dialect}"));
            } else if let Some((file, edit)) = playbook.add_dependency(task.id, dependency.name) {
                let place = if task.listing.is_some_and(|(it, _)| it.path == file.path) {
                    "its entry in the manifest"
                } else {
                    "its TASK.md"
                };
                let title = format!("Copy it to `depends_on` in {place}");
                finding
                    .help(format!("only `depends_on` in {place} counts, as {dialect}"))
                    .fix(Fix::new(title, file, [edit]));
            }
        }
    }
}
