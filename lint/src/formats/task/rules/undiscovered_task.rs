use crate::engine::prelude::*;
use crate::formats::task::index::{Dialect, Playbook, Playbooks, Task};
use crate::formats::task::model::TASK_FILE;

pub static RULE: Rule = Rule {
    id: "task/undiscovered-task",
    severity: Some(Severity::Error),
    fixes: Fixes::Unsafe,
    summary: "The runtime's loader does not find a task.",
    why: "The task never runs, and nothing says so. With a `tasks` list, a top-level task needs \
        an entry, which the fix adds. A child needs a folder name that starts with two or \
        three digits and `-` or, except in the `listed` dialect, a `tasks/` folder around it. \
        The file must be named `TASK.md`, in that case. In the `plain` dialect, whose runtime \
        is unknown, a folder that may not be found is a warning.",
    silent: "A comment in the manifest holds the task's name, its parent is not found either, the \
        dialect is `wbs`, or the playbook has a `workflow.js` or is outside `.converge`.",
    bad: "\
-- .converge/playbooks/guide/playbook.yml --
tasks:
  - path: survey
-- .converge/playbooks/guide/tasks/survey/TASK.md --
---
title: Survey
---
-- .converge/playbooks/guide/tasks/map/TASK.md --
---
title: Map
---
",
    good: "\
-- .converge/playbooks/guide/playbook.yml --
tasks:
  - path: survey
  - path: map
",
};

pub fn check(index: &Playbooks<'_>, report: &mut Report<'_>) {
    for playbook in &index.playbooks {
        for task in playbook.tasks.iter().filter(|it| it.model.is_some()) {
            let name = path::name(&task.own.file.path);
            if name != TASK_FILE {
                let message = format!(
                    "the runtime looks for `{TASK_FILE}`, so where letter case counts it does not find {}",
                    code(name)
                );
                report
                    .add(task.place(), message)
                    .subject(name)
                    .help(format!("rename the file to `{TASK_FILE}`"));
            }
        }
        let is_lost = |task: &&Task<'_>| {
            !task.is_found && !playbook.manifest.is_some_and(|(_, it)| it.has_in_comment(task.name))
        };
        let dangling = playbook.dangling_entries(index.project.tree());
        let mistyped: FxHashSet<_> =
            dangling.iter().filter_map(|(.., meant)| Some(meant.as_ref()?.id)).collect();
        for task in playbook.top_level.iter().map(|it| &playbook[*it]).filter(is_lost) {
            check_top_level(playbook, task, mistyped.contains(&task.id), report);
        }
        for parent in playbook.statics().filter(|it| it.is_found) {
            let lost = parent.children.iter().sorted().map(|it| &playbook[*it]).filter(is_lost);
            check_children(playbook, parent, &lost.collect_vec(), report);
        }
    }
}

fn check_top_level(
    playbook: &Playbook<'_>,
    task: &Task<'_>,
    is_mistyped: bool,
    report: &mut Report<'_>,
) {
    let manifest = playbook
        .manifest
        .filter(|_| playbook.dialect == Dialect::Listed && playbook.has_task_list());
    let Some((file, manifest)) = manifest else {
        let message = format!(
            "{} is not directly in `tasks/` or in another task, so {}",
            code(task.name),
            outcome(playbook)
        );
        report
            .add(task.place(), message)
            .subject(task.subject())
            .severity(severity(playbook))
            .help("move it up, or add a TASK.md to the folder around it");
        return;
    };
    let entry = playbook.entry_path(task);
    let message = format!("{} is not in the manifest's `tasks`, so it never runs", code(&entry));
    let finding = report.add(task.place(), message).subject(task.subject());
    if is_mistyped {
        finding.help("correct the entry that probably means it");
    } else {
        let title = format!("Add {} to `tasks`", code(&entry));
        finding
            .help("add an entry for it or, to leave it out on purpose, name it in a comment there")
            .fix(Fix::new(title, file, manifest.add_listing(file.text(), &entry)));
    }
}

fn check_children(
    playbook: &Playbook<'_>,
    parent: &Task<'_>,
    lost: &[&Task<'_>],
    report: &mut Report<'_>,
) {
    let [first, rest @ ..] = lost else { return };
    let mut message = format!(
        "{} is not where the loader looks for children of {}, so {}",
        code(first.name),
        code(parent.name),
        outcome(playbook)
    );
    if !rest.is_empty() {
        message += &format!("; likewise {}", prose::all_of(rest.iter().map(|it| it.name)));
    }
    let help = match playbook.dialect {
        Dialect::Listed => {
            "start each child's folder name with two or three digits and `-`, as in `01-`"
        }
        _ => "move the children into a `tasks/` folder in their parent",
    };
    report
        .add(first.place(), message)
        .subject(parent.subject())
        .parts(lost.iter().map(|it| it.name))
        .severity(severity(playbook))
        .help(format!("{help}; {}", playbook.dialect_remark()));
}

fn outcome(playbook: &Playbook<'_>) -> &'static str {
    if playbook.dialect == Dialect::Plain { "most runtimes never run it" } else { "it never runs" }
}

fn severity(playbook: &Playbook<'_>) -> Severity {
    if playbook.dialect == Dialect::Plain { Severity::Warning } else { Severity::Error }
}
