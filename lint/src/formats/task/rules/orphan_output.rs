use crate::engine::prelude::*;
use crate::formats::task::index::Playbooks;

pub static RULE: Rule = Rule {
    id: "task/orphan-output",
    severity: Some(Severity::Warning),
    fixes: Fixes::Unsafe,
    summary: "A task hands on a file that no other task reads.",
    why: "Either the task that needs the file never lists it, and works without it, or the work \
        is wasted. It is a warning for a data or text file outside the product's own folders, \
        and when a parent or a later task collects the neighbouring results but not this one; \
        otherwise info. The fix adds the file to the inputs of that task, else of the parent, \
        else of the first task downstream. To keep a side deliverable, check it in a playbook \
        goal.",
    silent: "The output is the playbook's final result, an edit of an input, part of a `handoff`, \
        or repeated by an ancestor. It is read through `inputs` or `materials`, or named by a \
        goal, the manifest, a CI job, or another task's prompt, checks, vars, skill or \
        script. A gateway reviews it. Also \
        while a TASK.md or the manifest of the playbook does not parse.",
    bad: "\
-- .converge/playbooks/guide/tasks/01-survey/TASK.md --
---
outputs: [trails.json]
checks: [{id: made, cmd: test -s trails.json}]
---
List the trails.
-- .converge/playbooks/guide/tasks/02-map/TASK.md --
---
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
    let misread =
        index.unproduced_inputs().iter().filter_map(|it| Some((it.meant?.path().text(), it.input)));
    let misread: FxHashMap<_, _> = misread.collect();
    for orphan in index.orphans() {
        let playbook = index.playbook_of(orphan.output.task);
        let path = orphan.output.path();
        let message = match orphan.gatherer {
            Some(it) => format!(
                "no task reads {}: {} collects other results, and will work without this one",
                code(path.text()),
                code(playbook[it].name)
            ),
            None => format!(
                "no later task reads {}, so the run goes on without what it holds",
                code(path.text())
            ),
        };
        let finding = report.add(orphan.output.place(), message);
        if !orphan.is_hand_off {
            finding.severity(Severity::Info);
        }
        if let Some(misspelled) = index.misspelled_paths().get(&orphan.output.key()) {
            finding.help(did_you_mean(misspelled.meant_path()));
            continue;
        }
        if let Some(input) = misread.get(path.text()) {
            finding
                .related(input.place(), "this input probably means it")
                .help("correct that input");
            continue;
        }
        finding.help(
            "add it to a later task's `inputs`, check it in a playbook goal, or stop producing it",
        );
        let Some(next_reader) = orphan.next_reader.map(|it| &playbook[it]) else { continue };
        let inputs = next_reader.inputs_part();
        if let Some(key) = inputs.contract.inputs.key {
            finding
                .related(inputs.file.at(key), format!("the inputs of {}", code(next_reader.name)));
        }
        // A path that is vague here would be vague there too.
        if !path.has_variable && super::vague_path::breadth(path.text()).is_none() {
            finding.fix(super::add_input(next_reader, path.text()));
        }
    }
}
