use crate::engine::prelude::*;
use crate::formats::task::index::Playbooks;

pub static RULE: Rule = Rule {
    id: "task/missing-scope",
    severity: Some(Severity::Warning),
    fixes: Fixes::None,
    summary: "A task promises outputs but does not say what to do.",
    why: "The body of a TASK.md is the agent's prompt. With none, the agent has only the names \
        of the files to go by.",
    silent: "The task has a body, skill, `executor`, `prompt` or `cmd`, or is a container, spawner \
        or gateway. A missing `title` or `description` is not reported.",
    bad: "\
-- .converge/playbooks/guide/tasks/map/TASK.md --
---
outputs: [map.svg]
checks: [{id: made, cmd: test -s map.svg}]
---
TODO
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
    for task in index.tasks().filter(|it| it.is_leaf() && !it.has_work()) {
        let Some(outputs) = task.outputs_key() else { continue };
        let message = format!(
            "leaky contract (scope): {} has outputs but no instructions, so its agent must guess the work",
            code(task.name)
        );
        report
            .add(task.place(), message)
            .subject(task.subject())
            .related(outputs, "what it must produce")
            .help("describe the work below the frontmatter, or name a `skill` that does");
    }
}
