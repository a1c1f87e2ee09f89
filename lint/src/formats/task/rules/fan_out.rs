use crate::engine::prelude::*;
use crate::formats::task::index::Playbooks;

pub static RULE: Rule = Rule {
    id: "task/fan-out",
    severity: Some(Severity::Info),
    fixes: Fixes::None,
    summary: "A container has one child or more than seven, or a playbook has more than seven \
        top-level tasks.",
    why: "One child divides nothing, and with many, one level has too much to integrate. \
        Converge advises three to seven.",
    silent: "The container is a spawner or a template.",
    bad: "\
-- .converge/playbooks/guide/tasks/maps/TASK.md --
---
title: Maps
---
-- .converge/playbooks/guide/tasks/maps/01-north/TASK.md --
---
title: North
---
",
    good: "\
-- .converge/playbooks/guide/tasks/maps/02-south/TASK.md --
---
title: South
---
",
};

const MOST_CHILDREN: usize = 7;

pub fn check(index: &Playbooks<'_>, report: &mut Report<'_>) {
    const GROUP: &str = "group them under tasks that each integrate one concern";
    for playbook in &index.playbooks {
        let count = playbook.top_level.len();
        if let Some((file, _)) = playbook.manifest.filter(|_| count > MOST_CHILDREN) {
            let message = format!(
                "the playbook has {count} top-level tasks, so more than {MOST_CHILDREN} results must fit together with no parent to integrate them"
            );
            report.add(file.first_line(), message).subject("tasks").help(GROUP);
        }
        for task in playbook.statics().filter(|it| !it.is_spawner()) {
            let (problem, help) = match task.children.len() {
                1 => (
                    "only one child, so it adds a step to the run and divides nothing".to_owned(),
                    "merge the two tasks",
                ),
                count if count > MOST_CHILDREN => (
                    format!(
                        "{count} children, so one step must integrate more than {MOST_CHILDREN} results"
                    ),
                    GROUP,
                ),
                _ => continue,
            };
            report
                .add(task.place(), format!("{} has {problem}", code(task.name)))
                .subject(task.subject())
                .parts([if task.children.len() == 1 { "too few" } else { "too many" }])
                .help(help);
        }
    }
}
