use crate::engine::prelude::*;
use crate::formats::task::index::{Playbooks, unprefixed};
use crate::text::is_any;

pub static RULE: Rule = Rule {
    id: "task/verb-siblings",
    severity: None,
    fixes: Fixes::None,
    summary: "Three or more siblings are all named for steps of a process.",
    why: "Stages such as fetch, clean and analyze each leave half-finished work, and one bad \
        item repeats a whole stage. Converge advises splitting by result.",
    silent: "One of the siblings does not start with `fetch`, `clean`, `analyze`, `author`, \
        `design`, `implement`, `build`, `generate`, `test` or `validate`.",
    bad: "\
-- .converge/playbooks/guide/tasks/01-fetch/TASK.md --
---
title: Fetch
---
-- .converge/playbooks/guide/tasks/02-clean/TASK.md --
---
title: Clean
---
-- .converge/playbooks/guide/tasks/03-analyze/TASK.md --
---
title: Analyze
---
",
    good: "\
-- .converge/playbooks/guide/tasks/01-fetch/TASK.md --
-- .converge/playbooks/guide/tasks/02-clean/TASK.md --
-- .converge/playbooks/guide/tasks/03-analyze/TASK.md --
-- .converge/playbooks/guide/tasks/01-dataset/TASK.md --
---
title: Dataset
---
-- .converge/playbooks/guide/tasks/02-report/TASK.md --
---
title: Report
---
",
};

const VERBS: [&str; 10] = [
    "fetch",
    "clean",
    "analyze",
    "author",
    "design",
    "implement",
    "build",
    "generate",
    "test",
    "validate",
];

pub fn check(index: &Playbooks<'_>, report: &mut Report<'_>) {
    for playbook in &index.playbooks {
        for siblings in playbook.sibling_groups().filter(|it| it.len() >= 3) {
            let names = siblings.iter().map(|it| playbook[*it].name);
            if names.clone().all(starts_with_verb) {
                let message = format!(
                    "{} are stages of a process, so each hands on unfinished work",
                    prose::all_of(names.clone())
                );
                report
                    .add(playbook[siblings[0]].place(), message)
                    .subject("siblings")
                    .parts(names)
                    .help("split by result, and name each task for what exists when it is done");
            }
        }
    }
}

fn starts_with_verb(name: &str) -> bool {
    let word = unprefixed(name).split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
    is_any(word, &VERBS)
}
