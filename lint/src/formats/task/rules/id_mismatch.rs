use crate::engine::prelude::*;
use crate::formats::task::index::unprefixed;
use crate::formats::task::model::{ConvergeFile, TaskKind, paths};

pub static RULE: Rule = Rule {
    id: "task/id-mismatch",
    severity: Some(Severity::Warning),
    fixes: Fixes::Mixed,
    summary: "A task's `id` is not the name of its folder.",
    why: "The runtime goes by the folder name, so whoever uses the `id` in a dependency or a \
        selection names nothing. The fix sets it to the folder name, and is safe unless an alias \
        repeats it.",
    silent: "There is no `id`, it is the folder name without its number, or the file is a template.",
    bad: "\
-- .converge/playbooks/guide/tasks/01-survey/TASK.md --
---
id: 01-scouting
---
",
    good: "\
-- .converge/playbooks/guide/tasks/01-survey/TASK.md --
---
id: 01-survey
---
",
};

pub fn check(file: &Document, report: &mut Report<'_>) {
    let Some(spec) = file.spec::<ConvergeFile>() else { return };
    // A file that is linked into several folders cannot have the name of each.
    let is_at_home = spec.home.is_some() && file.real == file.path;
    let task = spec.task().filter(|it| is_at_home && it.kind == TaskKind::Static);
    let Some(id) = task.and_then(|it| it.contract.id.as_ref()) else { return };
    let folder = path::name(path::parent(&file.path));
    if ![folder, unprefixed(folder)].contains(&&**id) && !paths::has_variable(id) {
        let message = format!(
            "the runtime knows this task as {}, its folder, so a dependency on {} finds nothing",
            code(folder),
            code(&**id)
        );
        report
            .add(file.at(id.span()), message)
            .help("use the folder name, or rename the folder")
            .fix(super::respell(Safety::Safe, file, id, folder));
    }
}
