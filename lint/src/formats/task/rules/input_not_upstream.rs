use crate::engine::prelude::*;
use crate::formats::task::index::Playbooks;

pub static RULE: Rule = Rule {
    id: "task/input-not-upstream",
    severity: Some(Severity::Warning),
    fixes: Fixes::Unsafe,
    summary: "A task reads a file whose producer it does not wait for.",
    why: "Matching paths create no order. The task may start before its input exists, and is \
        then blocked. Where declared edges alone give the order, the fix adds the edge in the \
        place that the dialect reads, unless that would close a cycle.",
    silent: "The file is already in the project or holds a variable; one of its producers is \
        upstream; or a template, the root task, a task that never runs or another playbook \
        produces it. Also where a `workflow.js` gives the order.",
    bad: "\
-- .converge/playbooks/guide/playbook.yml --
tasks:
  - path: survey
  - path: map
-- .converge/playbooks/guide/tasks/survey/TASK.md --
---
outputs: [trails.json]
checks: [{id: made, cmd: test -s trails.json}]
---
List the trails.
-- .converge/playbooks/guide/tasks/map/TASK.md --
---
inputs: [trails.json]
outputs: [map.svg]
checks: [{id: made, cmd: test -s map.svg}]
---
Draw the map.
",
    good: "\
-- .converge/playbooks/guide/playbook.yml --
tasks:
  - path: survey
  - path: map
    depends_on: [survey]
",
};

pub fn check(index: &Playbooks<'_>, report: &mut Report<'_>) {
    for playbook in &index.playbooks {
        for late in index.late_inputs(playbook) {
            let (reader, producer) = (&playbook[late.input.task], &playbook[late.output.task]);
            let (reader_name, producer_name) = (code(reader.name), code(producer.name));
            let runs_later = playbook.is_upstream(reader.id, producer.id);
            let (when, outcome) =
                if runs_later { ("runs after", "is") } else { ("need not end before", "may be") };
            let message = format!(
                "leaky contract (dependencies): {} comes from {producer_name}, which {when} {reader_name}, so that task {outcome} blocked",
                code(late.input.path().text())
            );
            let finding = report.add(late.input.place(), message);
            finding.related(late.output.place(), "produced here");
            if playbook.follows_folders() {
                finding.help(format!("rename the folders so that {producer_name} comes first: they give the order, as {}", playbook.dialect_remark()));
            } else if late.can_wait {
                finding.help(format!("add {producer_name} to the `depends_on` of {reader_name}"));
                if playbook.resolve(reader, producer.name) == Some(producer.id)
                    && let Some((file, edit)) = playbook.add_dependency(reader.id, producer.name)
                {
                    let title = format!("Make {reader_name} depend on {producer_name}");
                    finding.fix(Fix::new(title, file, [edit]));
                }
            } else {
                finding.help(
                    "waiting for it would close a cycle: have an earlier task produce the file",
                );
            }
        }
    }
}
