use std::cell::LazyCell;

use crate::engine::Names;
use crate::engine::prelude::*;
use crate::formats::task::index::{Playbook, Playbooks};
use crate::formats::task::model::paths;

pub static RULE: Rule = Rule {
    id: "task/unknown-dependency",
    severity: Some(Severity::Error),
    fixes: Fixes::Mixed,
    summary: "A dependency names no task, or a tag that no task has.",
    why: "The task does not wait for what its author meant. Dependencies go by folder name, \
        never by a frontmatter `id`. The fix is safe when one task has that `id`, and \
        otherwise uses the one folder that differs by a typo or by its number. A template's \
        tasks get their ids at run time, so there it is a warning, and only for a typo from an \
        id that the playbook has.",
    silent: "The name holds a variable or is the id of a `tasks` entry or a spawn, or a template \
        has the tag.",
    bad: "\
-- .converge/playbooks/guide/tasks/01-survey/TASK.md --
---
title: Survey
---
-- .converge/playbooks/guide/tasks/02-map/TASK.md --
---
depends_on: [survey]
---
",
    good: "\
-- .converge/playbooks/guide/tasks/02-map/TASK.md --
---
depends_on: [01-survey]
---
",
};

pub fn check(index: &Playbooks<'_>, report: &mut Report<'_>) {
    for playbook in &index.playbooks {
        check_templates(playbook, report);
        let tags = LazyCell::new(|| Names::of(playbook.tags().map(|(tag, _)| tag)));
        for dependency in playbook.dependencies.iter().filter(|it| it.is_unknown) {
            let (name, task) = (dependency.name, code(playbook[dependency.task].name));
            if let Some(tag) = dependency.tag() {
                let message = format!(
                    "no other task has the tag {}, so {task} does not wait for any",
                    code(tag)
                );
                let help = tags.near_miss(tag).map(|it| did_you_mean(format!("tag:{it}")));
                report
                    .add(dependency.place(), message)
                    .help(help.unwrap_or("add it to the `tags` of the tasks to wait for".into()));
                continue;
            }
            let message = format!(
                "no task is in a folder named {}, so {task} cannot wait for it",
                code(&**name)
            );
            let finding = report.add(dependency.place(), message);
            let Some(meant) = dependency.guess.map(|it| &playbook[it]) else {
                finding
                    .help(super::unresolved(name, "use the name of a task's folder, or remove it"));
                continue;
            };
            let (safety, help) = match meant.own.contract.id.as_deref() == Some(name) {
                true => (
                    Safety::Safe,
                    format!(
                        "that is the `id` of {}, but dependencies go by folder name",
                        code(meant.name)
                    ),
                ),
                false => (Safety::Unsafe, did_you_mean(meant.name)),
            };
            finding.help(help).fix(super::respell(safety, dependency.file, name, meant.name));
        }
    }
}

fn check_templates(playbook: &Playbook<'_>, report: &mut Report<'_>) {
    for edge in playbook.misspelled_template_edges() {
        let file = edge.template.own.file;
        let message = format!(
            "no task or spawn has the id {}, so what is made from {} cannot wait for it",
            code(&**edge.name),
            code(edge.template.name)
        );
        let finding = report.add(file.at(edge.name.span()), message);
        finding.severity(Severity::Warning).help(did_you_mean(edge.meant));
        if !paths::has_variable(edge.meant) {
            finding.fix(super::respell(Safety::Unsafe, file, edge.name, edge.meant));
        }
    }
}
