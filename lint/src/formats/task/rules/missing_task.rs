use crate::engine::prelude::*;
use crate::formats::task::index::Playbooks;

pub static RULE: Rule = Rule {
    id: "task/missing-task",
    severity: Some(Severity::Error),
    fixes: Fixes::Unsafe,
    summary: "An entry of `tasks` names a folder with no TASK.md.",
    why: "The runtime has nothing to run for it. The fix uses the one unlisted folder that \
        differs by a typo or by its number.",
    silent: "The entry has `playbook` or `file`, or defines the task itself with `prompt`, `skill`, \
        `inputs`, `outputs` or `checks`.",
    bad: "\
-- .converge/playbooks/guide/playbook.yml --
tasks:
  - path: survy
-- .converge/playbooks/guide/tasks/survey/TASK.md --
---
title: Survey
---
",
    good: "\
-- .converge/playbooks/guide/playbook.yml --
tasks:
  - path: survey
",
};

pub fn check(index: &Playbooks<'_>, report: &mut Report<'_>) {
    for playbook in &index.playbooks {
        for (file, listing, meant) in playbook.dangling_entries(index.project.tree()) {
            let name = &listing.name;
            let message = format!("{} has no TASK.md, so there is nothing to run", code(&**name));
            let finding = report.add(file.at(name.span()), message);
            match meant.map(|it| playbook.entry_path(it)) {
                Some(meant) => finding.help(did_you_mean(&meant)).fix(super::respell(
                    Safety::Unsafe,
                    file,
                    name,
                    &meant,
                )),
                None => finding.help(format!(
                    "create {}, or remove the entry",
                    code(format!("tasks/{}/TASK.md", &**name))
                )),
            };
        }
    }
}
