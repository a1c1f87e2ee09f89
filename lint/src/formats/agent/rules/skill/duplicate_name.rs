use rustc_hash::FxHashSet;

use crate::engine::prelude::*;
use crate::formats::agent::index::Agents;
use crate::formats::agent::model::SpecKind;
use crate::formats::agent::rules::agent::duplicate_name::report_each;
use crate::prose;

pub static RULE: Rule = Rule {
    id: "skill/duplicate-name",
    severity: Some(Severity::Warning),
    fixes: Fixes::None,
    summary: "Two skills have the same name, or a skill hides a command.",
    why: "`/name` and an agent's `skills` reach only one of them. A command with the name of a \
          skill's folder never runs.",
    silent: "They are in different `.claude` folders or plugins, one is a link to the other, or \
          one is a copy for other clients, as in `.agents/skills`.",
    bad: "\
-- .claude/skills/proofread/SKILL.md --
---
description: Proofreads a chapter.
---
-- .claude/commands/proofread.md --
Proofread the chapter.
",
    good: "\
-- .claude/commands/proofread.md --
",
};

pub fn check(agents: &Agents<'_>, report: &mut Report<'_>) {
    for group in agents.namesakes(|it| {
        (it.kind == SpecKind::Skill).then(|| it.model.string("name").unwrap_or(it.name()).into())
    }) {
        let name = group[0].string("name").unwrap_or(group[0].name());
        let message = format!(
            "{} are named {}, and that name reaches only one of them",
            prose::count(group.len(), "skill"),
            code(name)
        );
        report_each(&group, &message, report);
    }
    // Spares most projects the table of every name.
    let skills = agents.items.iter().filter(|it| it.kind == SpecKind::Skill);
    let skill_names: FxHashSet<&str> = skills.map(|it| it.name()).collect();
    for command in agents.read_by_claude_code().filter(|it| it.kind == SpecKind::Command) {
        let name = command.local_name();
        if skill_names.contains(&*name)
            && let Some(skill) = agents.skill(command, &name)
            && skill.kind == SpecKind::Skill
            && skill.file.real != command.file.real
        {
            let message = format!(
                "a skill is also called {}, so this command never runs",
                code(format!("/{}", command.identity()))
            );
            report
                .add(command.file.first_line(), message)
                .subject("command")
                .related(skill.file.first_line(), "this skill hides it")
                .help("rename one of the two, or merge the command into the skill");
        }
    }
}
