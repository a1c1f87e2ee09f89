use crate::engine::prelude::*;
use crate::formats::task::index::Playbooks;

pub static RULE: Rule = Rule {
    id: "task/output-in-playbook",
    severity: Some(Severity::Info),
    fixes: Fixes::None,
    summary: "A task writes its result inside its own playbook.",
    why: "A playbook says how to do a kind of work, and is copied between projects. Results \
        that are kept in it travel with it, and satisfy the next project's outputs and \
        checks.",
    silent: "The playbook's folder is the project root, or the task writes a task, template or \
        skill.",
    bad: "\
-- .converge/playbooks/guide/tasks/map/TASK.md --
---
outputs: [.converge/playbooks/guide/map.svg]
checks: [{id: made, cmd: test -s .converge/playbooks/guide/map.svg}]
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
    for playbook in &index.playbooks {
        let folder = path::below(playbook.folder(), &playbook.home.root);
        let Some(folder) = folder.filter(|it| !it.is_empty()) else { continue };
        let is_result = |inside: &str| {
            !matches!(inside.split('/').next(), Some("tasks" | "templates" | "skills"))
        };
        for output in playbook.tasks.iter().flat_map(|it| it.products()) {
            if path::below(output.path().text(), folder).is_some_and(is_result) {
                let message = format!(
                    "{} is inside the playbook, so a copy of the playbook carries this project's result",
                    code(output.path().text())
                );
                report.add(output.place(), message).help("write it elsewhere in the project");
            }
        }
    }
}
