use crate::engine::prelude::*;
use crate::formats::persona::index::Personas;

pub static RULE: Rule = Rule {
    id: "persona/operator-default-only",
    severity: Some(Severity::Info),
    fixes: Fixes::None,
    summary: "The generated stand-in for the operator is the only persona.",
    why: "Whatever is tested against it is tested against its author's own opinion, not \
          against a user.",
    silent: "There is another persona beside it, or it is called just `operator`.",
    bad: "\
-- docs/personas/operator-default.md --
# Operator

Slug: operator-default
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
-- docs/personas/operator-default.md --
",
};

pub fn check(personas: &Personas<'_>, report: &mut Report<'_>) {
    for base in &personas.bases {
        let first = base.readable().min_by_key(|it| &it.file.path);
        let is_all =
            base.personas.iter().all(|it| it.fields.is_called(&["operator"], &["default"]));
        if let Some(first) = first.filter(|_| is_all) {
            let message = "only the operator-default persona exists, so the product is judged by its own maker";
            report
                .add(first.file.first_line(), message)
                .subject("operator-default")
                .help("add a persona of a real user before testing journeys or value propositions");
        }
    }
}
