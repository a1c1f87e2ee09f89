use crate::engine::prelude::*;
use crate::formats::task::index::{Dialect, Playbook, Playbooks};
use crate::formats::task::model::CheckFlaw;

pub static RULE: Rule = Rule {
    id: "task/invalid-check",
    severity: Some(Severity::Error),
    fixes: Fixes::Unsafe,
    summary: "A check is not a mapping with its own `id` and a `cmd`.",
    why: "The runtime drops the check or refuses the task, so the command never runs. The fix \
        renames `command` or `run` to `cmd`, and wraps bare commands unless one reads as a \
        sentence. It is unsafe, because the text then runs in a shell.",
    silent: "`type: ai`, `type: test` and `test:NAME` are accepted outside the `chained` dialect.",
    bad: "\
-- .converge/playbooks/guide/tasks/map/TASK.md --
---
outputs: [map.svg]
checks:
  - test -s map.svg
---
Draw the map.
",
    good: "\
-- .converge/playbooks/guide/tasks/map/TASK.md --
---
outputs: [map.svg]
checks:
  - id: made
    cmd: test -s map.svg
---
Draw the map.
",
};

pub fn check(index: &Playbooks<'_>, report: &mut Report<'_>) {
    for playbook in index.with_lone() {
        for spec in &playbook.files {
            for (span, flaw) in spec.checks().flat_map(|it| &it.flaws) {
                check_flaw(playbook, spec.file, *span, flaw, report);
            }
        }
    }
}

fn check_flaw(
    playbook: &Playbook<'_>,
    file: &Document,
    span: Span,
    flaw: &CheckFlaw,
    report: &mut Report<'_>,
) {
    const SHAPE: &str = "write each check as a mapping with `id` and `cmd`";
    let place = file.at(span);
    match flaw {
        CheckFlaw::Bare { commands, wrapping } => {
            let message = format!(
                "this list has {}, which the runtime does not run",
                prose::count(commands.len(), "bare command")
            );
            let fix = Fix::new("Give each command an `id` and a `cmd`", file, wrapping.clone());
            let commands = commands.iter().map(|it| &file.text()[*it]);
            report.add(place, message).parts(commands).help(SHAPE).fix(fix)
        }
        CheckFlaw::NotAMapping(found) => {
            report.add(place, format!("this check is {found}, so nothing runs")).help(SHAPE)
        }
        CheckFlaw::Lacks(keys) => report
            .add(place, format!("this check has no {}, so it does not run", prose::one_of(keys)))
            .parts(keys)
            .help(SHAPE),
        CheckFlaw::WrongKey(key) => report
            .add(
                place,
                format!(
                    "the runtime reads `cmd`, not {}, so this check does not run",
                    code(&**key)
                ),
            )
            .help("rename it to `cmd`")
            .fix(super::respell(Safety::Unsafe, file, key, "cmd")),
        CheckFlaw::RepeatedId { id, first } => report
            .add(
                place,
                format!(
                    "two checks are named {}, so their results cannot be told apart",
                    code(&**id)
                ),
            )
            .related(file.at(*first), "first used here")
            .help("give each check its own `id`"),
        CheckFlaw::BothKeys { first } => report
            .add(place, "`checks` and `tests` mean the same, and the runtime does not take both")
            .related(file.at(*first), "the other list")
            .help("merge the two lists"),
        CheckFlaw::Retired(form) if playbook.dialect == Dialect::Chained => report
            .add(place, format!("this runtime no longer accepts {} as a check", code(form)))
            .help(format!("use a `cmd`; {}", playbook.dialect_remark())),
        CheckFlaw::Retired(_) => return,
    };
}
