use crate::engine::prelude::*;
use crate::formats::agent::index::{Agents, Item};
use crate::formats::agent::model::SpecKind;
use crate::formats::agent::rules::agent::duplicate_name::report_each;

pub static RULE: Rule = Rule {
    id: "skill/duplicate-name",
    severity: Some(Severity::Warning),
    fixes: Fixes::None,
    summary: "Two skills have the same name, or a skill and a command do.",
    why: "`/name` and an agent's `skills` reach only one of them. In a project, a skill hides the \
          command that has its folder's name. In a plugin, the command hides the skill.",
    silent: "They are in different `.claude` folders or plugins, one is a link to the other, or \
          one is a copy for other clients, as in `.agents/skills`. A plugin's command has \
          `disable-model-invocation`, so that the user gets the command and the model the skill.",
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
    for group in agents.namesakes(SpecKind::Skill, |_| true) {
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
            report_clash(command, skill, report);
        }
    }
}

fn report_clash(command: Item<'_>, skill: Item<'_>, report: &mut Report<'_>) {
    let (outcome, label) = match command.plugin() {
        None => ("so this command never runs", "this skill hides it"),
        Some(_) if command.is_manual() && !skill.is_manual() => return,
        Some(_) => ("and that name starts this command, not the skill", "this skill is hidden"),
    };
    let name = code(format!("/{}", command.identity()));
    report
        .add(command.file.first_line(), format!("a skill is also called {name}, {outcome}"))
        .subject("command")
        .related(skill.file.first_line(), label)
        .help("rename one of the two, or merge the command into the skill");
}
