use crate::engine::prelude::*;
use crate::formats::task::index::{Playbook, Playbooks};
use crate::formats::task::model::ScriptUse;

pub static RULE: Rule = Rule {
    id: "task/empty-playbook",
    severity: Some(Severity::Warning),
    fixes: Fixes::None,
    summary: "A playbook has no task.",
    why: "A run does nothing. Work is read from TASK.md files and from the entries of `tasks`, \
        and from no other key of the manifest, such as `steps`.",
    silent: "A script supplies the tasks, as a `workflow.js` does; the runtime has an inventory \
        of them; or the manifest does not parse.",
    bad: "\
-- .converge/playbooks/guide/playbook.yml --
steps:
  - prompt: Draw the map.
",
    good: "\
-- .converge/playbooks/guide/playbook.yml --
name: guide
-- .converge/playbooks/guide/tasks/map/TASK.md --
---
outputs: [map.svg]
checks: [{id: made, cmd: test -s map.svg}]
---
Draw the map.
",
};

pub fn check(index: &Playbooks<'_>, report: &mut Report<'_>) {
    for playbook in index.playbooks.iter().filter(|it| it.tasks.is_empty()) {
        let Some((file, manifest)) = playbook.manifest else { continue };
        if !manifest.is_read || manifest.has_task_source || has_tasks_elsewhere(index, playbook) {
            continue;
        }
        let message = format!("{} has no task, so a run does nothing", code(playbook.name));
        report
            .add(file.first_line(), message)
            .subject("playbook")
            .help("add a `tasks/NAME/TASK.md`, or an entry with a `prompt` under `tasks`");
    }
}

fn has_tasks_elsewhere(index: &Playbooks<'_>, playbook: &Playbook<'_>) -> bool {
    let (tree, home) = (index.project.tree(), &playbook.home);
    let inventory = format!(".converge/inventory/{}/tasks.jsonl", path::name(&home.folder));
    let is_task = |file: &str| path::stem(file) == "task" && ScriptUse::has_script_extension(file);
    home.workflow.is_some()
        || tree.exists(&path::join(&home.root, &inventory))
        || tree.files_below(&home.tasks).any(|it| is_task(it))
}
