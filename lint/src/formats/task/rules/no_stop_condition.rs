use crate::engine::prelude::*;
use crate::formats::task::model::{ConvergeFile, Mode};

pub static RULE: Rule = Rule {
    id: "task/no-stop-condition",
    severity: Some(Severity::Error),
    fixes: Fixes::None,
    summary: "A loop has nothing that tells it to stop.",
    why: "A converger with neither `halt_when` nor `wave_check` cannot know that it is done. \
        `max_waves` only limits what that costs.",
    silent: "The task has no `mode` and its body mentions `halt.marker`, the file by which an agent \
        stops a loop.",
    bad: "\
-- .converge/playbooks/guide/tasks/polish/TASK.md --
---
converge:
  max_waves: 5
---
Fix the prose.
",
    good: "\
-- .converge/playbooks/guide/tasks/polish/TASK.md --
---
converge:
  max_waves: 5
  halt_when: [{id: clean, cmd: vale guide.md}]
---
Fix the prose.
",
};

pub fn check(file: &Document, report: &mut Report<'_>) {
    let Some(spec) = file.spec::<ConvergeFile>() else { return };
    let Some(task) = spec.task().filter(|it| !it.contract.can_stop) else { return };
    let span = match (&task.contract.mode, task.contract.loop_key) {
        (Some(mode), key) if mode.value == Mode::Converger => key.unwrap_or(mode.span),
        (Some(_), Some(key)) => key,
        (None, Some(key)) if !task.body.has_halt_marker => key,
        _ => return,
    };
    report
        .add(
            file.at(span),
            "this loop has no stop condition, so it keeps running waves after the work is done",
        )
        .subject("loop")
        .help("add `halt_when` checks or a `wave_check` under `converge`");
}
