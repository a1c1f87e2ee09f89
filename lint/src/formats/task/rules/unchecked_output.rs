use crate::engine::prelude::*;
use crate::formats::task::index::{Playbooks, Port};
use crate::formats::task::model::paths::{Change, NamedPaths};

pub static RULE: Rule = Rule {
    id: "task/unchecked-output",
    severity: Some(Severity::Info),
    fixes: Fixes::None,
    summary: "A task has checks, but none of them looks at one of its outputs.",
    why: "That output is accepted whatever it holds.",
    silent: "A check's command holds or names the path or its folder, or the task has no checks at \
        all.",
    bad: "\
-- .converge/playbooks/guide/tasks/map/TASK.md --
---
outputs: [map.svg, key.svg]
checks: [{id: made, cmd: test -s map.svg}]
---
Draw the map and its key.
",
    good: "\
-- .converge/playbooks/guide/tasks/map/TASK.md --
---
outputs: [map.svg, key.svg]
checks: [{id: made, cmd: xmllint map.svg key.svg}]
---
Draw the map and its key.
",
};

/// Later checks are found by their words alone, which needs no search of each for each output.
const MOST_SEARCHED: usize = 32;

pub fn check(index: &Playbooks<'_>, report: &mut Report<'_>) {
    for task in index.tasks().filter(|it| it.is_leaf()) {
        let checks = &task.checks_part().contract.checks;
        let is_unseen = |output: &Port<'_>| {
            let path = output.path().text().trim_end_matches('/');
            output.path().change != Change::Deleted
                && !checks.commands.iter().take(MOST_SEARCHED).any(|it| it.cmd.contains(path))
        };
        let unseen = task.outputs().filter(is_unseen).collect_vec();
        if unseen.is_empty() || checks.commands.is_empty() {
            continue;
        }
        let paths = NamedPaths::new(unseen.iter().map(Port::path));
        let words = checks.mentions().unique_by(|it| &it.word);
        let named: FxHashSet<usize> = words.flat_map(|it| paths.named_by(it)).collect();
        for (_, output) in unseen.iter().enumerate().filter(|(at, _)| !named.contains(at)) {
            let message = format!(
                "leaky contract (acceptance): no check looks at {}, so it passes whatever it holds",
                code(output.path().text())
            );
            report.add(output.place(), message).help("add a check of its content");
        }
    }
}
