use crate::engine::prelude::*;
use crate::formats::task::model::ConvergeFile;
use crate::syntax::shell::Verdict;

pub static RULE: Rule = Rule {
    id: "task/impossible-check",
    severity: Some(Severity::Error),
    fixes: Fixes::None,
    summary: "A check can never pass.",
    why: "The task fails however good the work is, and uses up its attempts. The command is \
        invalid shell, has a bracket without its space as in `[-s file]`, is a sentence, or \
        always ends in `exit 1`.",
    silent: "The command is sound once its `{{var}}` or `<placeholder>` is filled in, or it does \
        not parse and has a construct that bash takes in more forms than our parser, such as \
        `case` or a here-document. Whether a program is installed is not checked.",
    bad: "\
-- .converge/playbooks/guide/tasks/map/TASK.md --
---
outputs: [map.svg]
checks: [{id: made, cmd: '[-s map.svg]'}]
---
Draw the map.
",
    good: "\
-- .converge/playbooks/guide/tasks/map/TASK.md --
---
outputs: [map.svg]
checks: [{id: made, cmd: '[ -s map.svg ]'}]
---
Draw the map.
",
};

pub fn check(file: &Document, report: &mut Report<'_>) {
    let Some(spec) = file.spec::<ConvergeFile>() else { return };
    // A bare command is not run at all, which `invalid-check` says.
    for check in spec.checks().flat_map(|it| &it.commands).filter(|it| !it.is_bare) {
        let Verdict::NeverPasses(obstacle) = &check.verdict else { continue };
        let message = format!(
            "leaky contract (acceptance): {} can never pass: {}",
            check.describe(),
            obstacle.reason()
        );
        report.add(file.at(check.span), message).subject(check.subject()).help(obstacle.remedy());
    }
}
