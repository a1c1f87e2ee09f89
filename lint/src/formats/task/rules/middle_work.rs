use crate::engine::prelude::*;
use crate::formats::task::index::Playbooks;
use crate::formats::task::model::paths::Change;

pub static RULE: Rule = Rule {
    id: "task/middle-work",
    severity: None,
    fixes: Fixes::None,
    summary: "A later sibling goes on writing a file that a task delivers.",
    why: "Each output should be complete and usable. If the next task finishes it, the first \
        one's checks accept half a result, and running that task again undoes the second's \
        work.",
    silent: "The later output is marked `(modified)`, either task has `output_scope: shared`, or \
        the path is a glob or a folder. Siblings with no order between them get `output- \
        collision`.",
    bad: "\
-- .converge/playbooks/guide/tasks/01-outline/TASK.md --
---
outputs: [map.svg]
checks: [{id: made, cmd: test -s map.svg}]
---
Outline the map.
-- .converge/playbooks/guide/tasks/02-colour/TASK.md --
---
outputs: [map.svg]
checks: [{id: made, cmd: test -s map.svg}]
---
Colour the map.
",
    good: "\
-- .converge/playbooks/guide/tasks/01-outline/TASK.md --
---
outputs: [outline.svg]
checks: [{id: made, cmd: test -s outline.svg}]
---
Outline the map.
-- .converge/playbooks/guide/tasks/02-colour/TASK.md --
---
inputs: [outline.svg]
outputs: [map.svg]
checks: [{id: made, cmd: test -s map.svg}]
---
Colour the map.
",
};

pub fn check(index: &Playbooks<'_>, report: &mut Report<'_>) {
    for playbook in &index.playbooks {
        let tasks = playbook.statics().filter(|it| !it.own.contract.shares_outputs);
        let files = tasks.flat_map(|it| it.products()).filter(|it| it.path().is_literal_file());
        let place = |task| (playbook[task].parent, playbook.rank(task));
        let files = files.sorted_by_key(|it| (it.path().text(), place(it.task)));
        for (first, later) in files.tuple_windows() {
            if first.path().text() == later.path().text()
                && later.path().change == Change::New
                && playbook[first.task].parent == playbook[later.task].parent
                && playbook.is_upstream(first.task, later.task)
            {
                let message = format!(
                    "{} goes on writing {}, so this task delivers a stage and not a result",
                    code(playbook[later.task].name),
                    code(first.path().text())
                );
                report
                    .add(first.place(), message)
                    .related(later.place(), "finished here")
                    .help("merge the two tasks, or give each a whole file of its own");
            }
        }
    }
}
