use itertools::Itertools;

use crate::engine::prelude::*;
use crate::formats::task::index::Playbooks;
use crate::prose;

pub static RULE: Rule = Rule {
    id: "task/dependency-cycle",
    severity: Some(Severity::Error),
    fixes: Fixes::None,
    summary: "Tasks wait for each other in a circle.",
    why: "None of them can ever start. A container waits for its children, and they wait for \
        what it waits for, so a cycle can pass through them. Each declared edge of the cycle \
        is reported, in every dialect.",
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

pub fn check(index: &Playbooks<'_>, report: &mut Report<'_>) {
    for playbook in &index.playbooks {
        let in_cycles = playbook.dependencies.iter().filter_map(|it| Some((it.cycle?, it)));
        for (_, edges) in in_cycles.into_group_map().into_iter().sorted_by_key(|(cycle, _)| *cycle)
        {
            let members =
                prose::all_of(edges.iter().map(|it| it.task).dedup().map(|it| playbook[it].name));
            for (position, edge) in edges.iter().enumerate() {
                let task = code(playbook[edge.task].name);
                let message = match edge.targets().eq([edge.task]) {
                    true => format!("{task} depends on itself, so it can never start"),
                    false => format!(
                        "{task} depends on {}, which in turn waits for it, so neither can start",
                        code(&**edge.name)
                    ),
                };
                let finding = report.add(edge.place(), message);
                finding.help(match edges.len() {
                    1 => "remove this dependency".to_owned(),
                    _ => format!("remove one of the dependencies among {members}"),
                });
                for other in
                    edges[position + 1..].iter().chain(&edges[..position]).take(MOST_RELATED)
                {
                    let label = format!(
                        "{} depends on {}",
                        code(playbook[other.task].name),
                        code(&**other.name)
                    );
                    finding.related(other.place(), label);
                }
            }
        }
    }
}
