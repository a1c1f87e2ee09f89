use crate::engine::prelude::*;
use crate::formats::task::index::{Dependency, Knot, Playbook, Playbooks};

pub static RULE: Rule = Rule {
    id: "task/dependency-cycle",
    severity: Some(Severity::Error),
    fixes: Fixes::None,
    summary: "Tasks wait for each other in a circle.",
    why: "None of them can ever start. A container waits for its children, and they wait for \
        what it waits for, so a cycle can pass through them. Cycles that share tasks are \
        reported once, in every dialect, on a dependency whose removal undoes them all. If no \
        single one does, the help names the others to remove.",
    silent: "An edge only opposes folder order, or only one of a parent and its child names the \
        other.",
    bad: "\
-- .converge/playbooks/guide/tasks/map/TASK.md --
---
depends_on: [survey]
---
-- .converge/playbooks/guide/tasks/survey/TASK.md --
---
depends_on: [map]
---
",
    good: "\
-- .converge/playbooks/guide/tasks/survey/TASK.md --
---
title: Survey
---
",
};

const MOST_RELATED: usize = 4;
const MOST_STEPS_SHOWN: usize = 12;

pub fn check(index: &Playbooks<'_>, report: &mut Report<'_>) {
    for playbook in &index.playbooks {
        let describe = |it: &Dependency<'_>| {
            format!("{} depends on {}", code(playbook[it.task].name), code(&**it.name))
        };
        for knot in playbook.knots() {
            let [edge, more @ ..] = &knot.cuts[..] else { continue };
            let message = match edge.targets().eq([edge.task]) {
                true => format!(
                    "{} depends on itself, so it can never start",
                    code(playbook[edge.task].name)
                ),
                false => format!(
                    "{}, which in turn waits for it, so neither can start: {}",
                    describe(edge),
                    path(playbook, &knot)
                ),
            };
            let others = prose::series(more.iter().map(|it| describe(it)), "and");
            let help = match (more.is_empty(), knot.is_undone) {
                (true, _) => "remove this dependency".to_owned(),
                (false, true) => format!("remove this dependency, and also where {others}"),
                (false, false) => format!("remove this dependency and more, first where {others}"),
            };
            let finding = report.add(edge.place(), message).help(help);
            let related = more.iter().chain(knot.others.iter().take(MOST_RELATED));
            for other in related.unique_by(|it| it.place()) {
                finding.related(other.place(), describe(other));
            }
        }
    }
}

/// Each task waits for the next.
fn path(playbook: &Playbook<'_>, knot: &Knot<'_, '_>) -> String {
    let names = || knot.tasks.iter().map(|it| code(playbook[*it].name));
    let hidden = knot.tasks.len().saturating_sub(MOST_STEPS_SHOWN);
    let gap = (hidden > 0).then(|| format!("{hidden} more"));
    names().take(MOST_STEPS_SHOWN).chain(gap).chain(names().take(1)).join(" → ")
}
