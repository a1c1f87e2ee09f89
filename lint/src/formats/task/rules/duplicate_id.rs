use crate::engine::prelude::*;
use crate::formats::task::index::{Dialect, Playbooks};

pub static RULE: Rule = Rule {
    id: "task/duplicate-id",
    severity: Some(Severity::Error),
    fixes: Fixes::None,
    summary: "Two tasks of a playbook are in folders of the same name.",
    why: "A task's id is its folder name, whatever its parent. One of the two is dropped, or the \
        playbook fails to load.",
    silent: "The playbook is in the `wbs` dialect, where ids may repeat, or one of them is a \
        template.",
    bad: "\
-- .converge/playbooks/guide/tasks/north/TASK.md --
---
title: North
---
-- .converge/playbooks/guide/tasks/north/01-map/TASK.md --
---
title: Map
---
-- .converge/playbooks/guide/tasks/south/TASK.md --
---
title: South
---
-- .converge/playbooks/guide/tasks/south/01-map/TASK.md --
---
title: Map
---
",
    good: "\
-- .converge/playbooks/guide/tasks/south/01-map/TASK.md --
-- .converge/playbooks/guide/tasks/south/01-south-map/TASK.md --
---
title: Map
---
",
};

pub fn check(index: &Playbooks<'_>, report: &mut Report<'_>) {
    for playbook in index.playbooks.iter().filter(|it| it.dialect != Dialect::Wbs) {
        let mut seen = FxHashMap::default();
        for task in playbook.statics().filter(|it| it.model.is_some()) {
            let first = *seen.entry(task.name).or_insert(task);
            if first.id != task.id {
                let message = format!(
                    "another task is also in a folder named {}, so only one of the two can load",
                    code(task.name)
                );
                report
                    .add(task.place(), message)
                    .subject(task.subject())
                    .related(first.place(), "the other task")
                    .help("rename one of the two folders");
            }
        }
    }
}
