use crate::engine::prelude::*;
use crate::formats::persona::index::Personas;

pub static RULE: Rule = Rule {
    id: "persona/inferable-goal",
    severity: Some(Severity::Info),
    fixes: Fixes::None,
    summary: "A persona has no goal, but its first job statement suggests one.",
    why: "Left to infer the goal, each skill infers its own. The schema wants a person to \
          review the suggestion, so only the editor offers to insert it.",
    silent: "The persona has a goal, or no statement under `JTBD statements`, `JTBD` or `Jobs to \
          be done`.",
    bad: "\
-- docs/personas/hiker.md --
# Hiker

Slug: hiker

## JTBD statements

- When it rains, I want to get home dry, so I walk again.
",
    good: "\
-- docs/personas/hiker.md --
# Hiker

Slug: hiker
Goal: Get home dry
Tasks: Plans a route
Approach: Prints the map
Context: Walks on Sundays
Knowledge: Reads contours
Biography: Grew up on a farm
",
};

pub fn check(personas: &Personas<'_>, report: &mut Report<'_>) {
    for persona in personas.readable() {
        if let Some(job) = persona.fields.inferable_goal() {
            let message = format!(
                "this persona has no goal; its first job statement suggests {}",
                code(&job.goal)
            );
            report
                .add(persona.file.at(job.heading), message)
                .help("if that is right, write it down as `**Goal:** …`");
        }
    }
}
