use crate::engine::prelude::*;
use crate::formats::task::model::ConvergeFile;

pub static RULE: Rule = Rule {
    id: "task/invalid-field",
    severity: Some(Severity::Error),
    fixes: Fixes::Unsafe,
    summary: "A field has the wrong type or value, or contradicts the task's `mode`.",
    why: "The runtime refuses the file or drops the field. The keys of TASK.md, playbook.yml and \
        PARAMS.yml are described in `schemas/`. The fix corrects a value or key that differs \
        from an allowed one by a typo.",
    silent: "The key is an unknown top-level one, which becomes a var; the value is empty; or, in a \
        template, it holds a variable.",
    bad: "\
-- .converge/playbooks/guide/tasks/maps/TASK.md --
---
mode: spawnr
---
",
    good: "\
-- .converge/playbooks/guide/tasks/maps/TASK.md --
---
mode: spawner
---
",
};

pub fn check(file: &Document, report: &mut Report<'_>) {
    let Some(spec) = file.spec::<ConvergeFile>() else { return };
    for flaw in &spec.flaws {
        let message = format!("{}; the runtime refuses the file or drops the field", flaw.message);
        let finding = report.add(file.at(flaw.span), message);
        finding.help = flaw.help.clone();
        if let Some((written, meant)) = &flaw.near_miss {
            finding.fix(super::respell(Safety::Unsafe, file, written, meant));
        }
    }
}
