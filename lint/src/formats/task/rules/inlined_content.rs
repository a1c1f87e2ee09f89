use crate::engine::prelude::*;
use crate::formats::task::index::Playbooks;

pub static RULE: Rule = Rule {
    id: "task/inlined-content",
    severity: Some(Severity::Info),
    fixes: Fixes::None,
    summary: "A var holds more than ten lines of text.",
    why: "Tasks pass work through files. A document in a var cannot be checked, or read by \
        another task, and it ties the playbook to one project.",
    silent: "The value has ten lines or fewer.",
    bad: "\
-- .converge/playbooks/guide/tasks/map/TASK.md --
---
vars:
  symbols: |
    Bridge
    Camp
    Cave
    Ford
    Hut
    Lake
    Pass
    Peak
    Ruin
    Spring
    Tower
outputs: [map.svg]
checks: [{id: made, cmd: test -s map.svg}]
---
Draw the map.
",
    good: "\
-- .converge/playbooks/guide/tasks/map/TASK.md --
---
inputs: [symbols.md]
outputs: [map.svg]
checks: [{id: made, cmd: test -s map.svg}]
---
Draw the map.
-- symbols.md --
# Symbols
",
};

const MOST_LINES: usize = 10;

pub fn check(index: &Playbooks<'_>, report: &mut Report<'_>) {
    for (file, var) in index.tasks().flat_map(|it| it.vars()) {
        if var.lines > MOST_LINES {
            let message = format!(
                "the var {} holds {} lines, which no check or other task can read",
                code(&*var.name),
                var.lines
            );
            report
                .add(file.at(var.name.span()), message)
                .help("move the text to a file, and list that in `inputs`");
        }
    }
}
