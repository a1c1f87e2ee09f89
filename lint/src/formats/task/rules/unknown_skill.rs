use crate::engine::prelude::*;
use crate::formats::task::index::{Playbook, Playbooks};
use crate::formats::task::model::paths;

pub static RULE: Rule = Rule {
    id: "task/unknown-skill",
    severity: Some(Severity::Warning),
    fixes: Fixes::Unsafe,
    summary: "A task names a skill that is in no skills folder.",
    why: "The agent does not get the method that the task counts on. Skills are the folders in \
        `.skill/`, the playbook's `skills/`, `.claude/skills/` and `.converge/skills/`. The \
        fix uses the one name that differs by a typo.",
    silent: "The project has no skills at all, the manifest's `skills` gives its path, or a task \
        produces it. `references` are not resolved.",
    bad: "\
-- .converge/skills/mapping/SKILL.md --
---
name: mapping
description: Draws trail maps. Use when a task needs a map.
---
Use contour lines.
-- .converge/playbooks/guide/tasks/map/TASK.md --
---
skills: [maping]
outputs: [map.svg]
checks: [{id: made, cmd: test -s map.svg}]
---
",
    good: "\
-- .converge/playbooks/guide/tasks/map/TASK.md --
---
skills: [mapping]
outputs: [map.svg]
checks: [{id: made, cmd: test -s map.svg}]
---
",
};

pub fn check(index: &Playbooks<'_>, report: &mut Report<'_>) {
    for playbook in index.playbooks.iter().filter(|it| it.has_sound_manifest()) {
        for part in playbook.tasks.iter().flat_map(|it| it.parts()) {
            for skill in part.contract.skills.iter().filter(|it| is_unknown(index, playbook, it)) {
                let message = format!(
                    "leaky contract (resources): there is no skill {}, so the agent works without it",
                    code(&**skill)
                );
                let finding = report.add(part.file.at(skill.span()), message);
                let Some(meant) = index.skills(playbook).near_miss(skill) else {
                    finding.help(super::unresolved(skill, "add it to the playbook's `skills/`"));
                    continue;
                };
                let fix = super::respell(Safety::Unsafe, part.file, skill, meant);
                finding.help(did_you_mean(meant)).fix(fix);
            }
        }
    }
}

fn is_unknown<'p>(index: &Playbooks<'p>, playbook: &Playbook<'p>, skill: &str) -> bool {
    let is_in = |folder: &String| {
        let folder = path::join(folder, skill);
        index.project.tree().is_folder(&folder)
            || index.is_produced(playbook, &path::join(&folder, "SKILL.md"))
    };
    index.skills(playbook).get(skill).is_none()
        && !paths::has_variable(skill)
        && index.has_skills_beside(playbook)
        && !playbook.manifest.is_some_and(|(_, it)| it.skills.iter().any(|it| **it == *skill))
        && !playbook.skill_folders().iter().any(is_in)
}
