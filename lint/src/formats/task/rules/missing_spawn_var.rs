use crate::engine::prelude::*;
use crate::formats::task::index::Playbooks;

pub static RULE: Rule = Rule {
    id: "task/missing-spawn-var",
    severity: Some(Severity::Warning),
    fixes: Fixes::None,
    summary: "A spawn does not pass a var that its template requires.",
    why: "The spawn fails, or the child is made with holes in its paths and prompt. A var is \
        required if PARAMS.yml says so and gives no default or, without that file, if the \
        template's `vars` gives it no value.",
    silent: "The spawner, an ancestor or the playbook has the var; it is `wave` or `taskId`; a flag \
        or name is computed; or the entry has `dynamic: true`.",
    bad: "\
-- .converge/playbooks/guide/templates/card/TASK.md --
---
vars:
  trail:
---
-- .converge/playbooks/guide/tasks/cards/TASK.md --
---
spawns:
  - {id: ridge, template: card}
---
",
    good: "\
-- .converge/playbooks/guide/tasks/cards/TASK.md --
---
spawns:
  - {id: ridge, template: card, vars: {trail: Ridge}}
---
",
};

const MOST_RELATED: usize = 4;
/// A baseline knows a spawn that lacks more vars as one defect.
const MOST_PARTS: usize = 50;

pub fn check(index: &Playbooks<'_>, report: &mut Report<'_>) {
    for playbook in index.playbooks.iter().filter(|it| it.has_sound_manifest()) {
        for it in index.spawns(playbook) {
            let missing = it.missing_vars(playbook, MOST_PARTS);
            let (Some(template), Some(passed), 1..) = (it.template, &it.spawn.vars, missing.count)
            else {
                continue;
            };
            let first = missing.first.iter().map(|(_, var)| &*var.name);
            let names = prose::some_of(first.clone(), missing.count);
            let message = format!(
                "the template {} requires {names}, which this spawn does not pass, so the child is refused or runs with blanks",
                code(template.name)
            );
            let finding = report.add(it.spawner.own.file.at(passed.span), message);
            finding
                .subject(template.name)
                .help("pass a value for each, or give the template a default");
            if missing.count <= MOST_PARTS {
                finding.parts(first.map(|name| [template.name, name].join("/")));
            }
            for (file, var) in missing.first.iter().take(MOST_RELATED) {
                finding.related(file.at(var.name.span()), "required here");
            }
        }
    }
}
