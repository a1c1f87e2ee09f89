use crate::engine::prelude::*;
use crate::formats::task::index::Playbooks;
use crate::formats::task::model::paths;

pub static RULE: Rule = Rule {
    id: "task/undeclared-input",
    severity: Some(Severity::Warning),
    fixes: Fixes::Unsafe,
    summary: "A task's prompt uses a file from an earlier task that its `inputs` do not list.",
    why: "The runtime does not make sure that the file exists, and the contract hides a \
        hand-off. The fix adds the input. It is only info, with no fix, if the prompt tests \
        whether the file exists, calls it optional, or says to leave it alone.",
    silent: "The task has children, its inputs or outputs cover the file, or the prompt does not \
        give the whole path.",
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
Draw what trails.json lists.
",
    good: "\
-- .converge/playbooks/guide/tasks/02-map/TASK.md --
---
inputs: [trails.json]
outputs: [map.svg]
checks: [{id: made, cmd: test -s map.svg}]
---
Draw what trails.json lists.
",
};

pub fn check(index: &Playbooks<'_>, report: &mut Report<'_>) {
    for playbook in &index.playbooks {
        let flow = index.flow(playbook);
        for task in playbook.statics().filter(|it| it.children.is_empty() && it.is_read()) {
            let used = task.body_mentions().iter().filter_map(|mention| {
                let writers = flow.writers_in(playbook, mention.word.trim_start_matches("./"));
                let path = writers.first()?.path();
                if flow.reads(task, path) || flow.writes(task, path) {
                    return None;
                }
                Some((mention, writers.iter().find(|it| playbook.is_upstream(it.task, task.id))?))
            });
            for (mention, output) in used.unique_by(|(_, output)| output.path().text()) {
                let path = output.path().text();
                let message = format!(
                    "leaky contract (inputs): the prompt uses {} from {}, which `inputs` does not list, so the task starts even if it is missing",
                    code(path),
                    code(playbook[output.task].name)
                );
                let finding = report.add(task.own.file.at(mention.span), message);
                finding.related(output.place(), "produced here");
                let start = Span::line_at(task.own.file.text(), mention.span.start).start;
                if paths::is_dispensable(&task.own.file.text()[start..], path) {
                    finding
                        .severity(Severity::Info)
                        .help("if the task needs it, add it to `inputs`");
                } else {
                    finding.help("add it to `inputs`").fix(super::add_input(task, path));
                }
            }
        }
    }
}
