use crate::engine::prelude::*;
use crate::formats::task::index::Playbooks;

pub static RULE: Rule = Rule {
    id: "task/unproduced-input",
    severity: Some(Severity::Warning),
    fixes: Fixes::Unsafe,
    summary: "An input is not in the project and no task produces it.",
    why: "A task with a missing input is blocked. The fix uses the one output that differs by a \
        typo, or that has the same file name.",
    silent: "The path holds a variable, is git-ignored, lies outside the project or in the \
        runtime's journal or inventory, is named in the body of another spawner, or is written \
        by one of the project's CI jobs or scripts. Also while \
        a TASK.md or the manifest of the playbook does not parse.",
    bad: "\
-- .converge/playbooks/guide/tasks/01-survey/TASK.md --
---
outputs: [trails.json]
checks: [{id: made, cmd: test -s trails.json}]
---
List the trails.
-- .converge/playbooks/guide/tasks/02-map/TASK.md --
---
inputs: [trail.json]
outputs: [map.svg]
checks: [{id: made, cmd: test -s map.svg}]
---
Draw the map.
",
    good: "\
-- .converge/playbooks/guide/tasks/02-map/TASK.md --
---
inputs: [trails.json]
outputs: [map.svg]
checks: [{id: made, cmd: test -s map.svg}]
---
Draw the map.
",
};

pub fn check(index: &Playbooks<'_>, report: &mut Report<'_>) {
    for unproduced in index.unproduced_inputs() {
        let input = unproduced.input;
        let message = format!(
            "leaky contract (inputs): {} is not in the project and no other task produces it, which blocks {}",
            code(input.path().text()),
            code(index[input.task].name)
        );
        let finding = report.add(input.place(), message);
        let Some(output) = unproduced.meant else {
            let help = "add the file, list it in an earlier task's `outputs`, or remove it here";
            finding.help(super::unresolved(input.path().text(), help));
            continue;
        };
        if index.misspelled_paths().contains_key(&output.key()) {
            finding.related(output.place(), "misspelled here").help("correct that output");
            continue;
        }
        let meant = output.path().text();
        let title = format!("Read {}", code(meant));
        finding
            .help(did_you_mean(meant))
            .related(output.place(), format!("{} produces this", code(index[output.task].name)))
            .fix(Fix::new(title, input.file, input.entry.written.set(meant)));
    }
}
