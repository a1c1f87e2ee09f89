use crate::engine::prelude::*;
use crate::formats::task::index::{Dialect, Playbooks};

pub static RULE: Rule = Rule {
    id: "task/misspelled-key",
    severity: Some(Severity::Warning),
    fixes: Fixes::Mixed,
    summary: "A key is one typo away from `inputs`, `outputs`, `checks`, `depends_on` or \
        `description`.",
    why: "Any unknown key is legal and becomes a var, so that part of the contract is lost \
        without a word. The fix renames the key, if its value suits the right one. That is \
        unsafe for `checks`, whose commands would start to run, and for a key such as `input` or \
        `deps`, which a script or a child task may use as a var.",
    silent: "The right key is there too, or the file uses the key as `{{key}}`.",
    bad: "\
-- .converge/playbooks/guide/tasks/map/TASK.md --
---
ouputs: [map.svg]
checks: [{id: made, cmd: test -s map.svg}]
---
Draw the map.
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
    for task in index.tasks() {
        for misspelling in &task.own.contract.misspellings {
            let meant = match (misspelling.meant, index.playbook_of(task.id).dialect) {
                ("depends_on", Dialect::Wbs) => "dependencies",
                (meant, _) => meant,
            };
            let file = task.own.file;
            let message = format!(
                "the runtime keeps {} as a var, so the task has no `{meant}`",
                code(&*misspelling.key)
            );
            let safety = Safety::safe_if(
                meant != "checks" && near::is_sure_typo(&misspelling.key, misspelling.meant),
            );
            report.add(file.at(misspelling.key.span()), message).help(did_you_mean(meant)).fix(
                misspelling
                    .value_fits
                    .then(|| super::respell(safety, file, &misspelling.key, meant)),
            );
        }
    }
}
