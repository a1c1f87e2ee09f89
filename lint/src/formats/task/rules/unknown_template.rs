use std::cell::LazyCell;

use crate::engine::Names;
use crate::engine::prelude::*;
use crate::formats::task::index::Playbooks;
use crate::formats::task::model::TASK_FILE;

pub static RULE: Rule = Rule {
    id: "task/unknown-template",
    severity: Some(Severity::Error),
    fixes: Fixes::Unsafe,
    summary: "A task spawns from a template that does not exist.",
    why: "The spawn fails, so those children never run. It is read from `spawn`, `spawns`, and \
        the `converge spawn` commands and `spawn.yml` files in fenced blocks. The fix \
        uses the one template that differs by a typo.",
    silent: "The reference is in prose, or holds a variable whose value is not known.",
    bad: "\
-- .converge/playbooks/guide/templates/card/TASK.md --
---
title: Trail card
---
-- .converge/playbooks/guide/tasks/cards/TASK.md --
---
spawn: {template: crad}
---
",
    good: "\
-- .converge/playbooks/guide/tasks/cards/TASK.md --
---
spawn: {template: card}
---
",
};

pub fn check(index: &Playbooks<'_>, report: &mut Report<'_>) {
    for playbook in &index.playbooks {
        let templates = LazyCell::new(|| Names::of(playbook.templates().map(|it| it.name)));
        for it in index.spawns(playbook).filter(|it| it.template.is_none()) {
            let (file, reference) = (it.spawner.own.file, it.spawn.template.as_str());
            if index.may_be_template(it.spawner, reference) {
                continue;
            }
            let message = format!("there is no template {}, so this spawn fails", code(reference));
            let finding = report.add(file.at(it.spawn.template.span), message);
            let name = path::name(reference.trim_end_matches(TASK_FILE).trim_end_matches('/'));
            let resolves = |meant: &&str| {
                reference.rsplit_once(name).is_some_and(|(before, after)| {
                    index.template(it.spawner, &[before, meant, after].concat()).is_some()
                })
            };
            match templates.near_miss(name).filter(resolves) {
                Some(meant) => finding.help(did_you_mean(meant)).fix(Fix::new(
                    format!("Use {}", code(meant)),
                    file,
                    it.spawn.retarget(file.text(), name, meant),
                )),
                None => finding
                    .help("a template is a folder with a TASK.md, in the playbook's `templates/`"),
            };
        }
    }
}
