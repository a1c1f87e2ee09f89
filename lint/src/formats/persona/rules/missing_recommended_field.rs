use crate::engine::prelude::*;
use crate::formats::persona::index::Personas;

pub static RULE: Rule = Rule {
    id: "persona/missing-recommended-field",
    severity: Some(Severity::Warning),
    fixes: Fixes::None,
    summary: "A persona lacks a goal, tasks, approach, context, knowledge or biography.",
    why: "It is valid but thin, and so is what skills make from it.",
    silent: "Each has a value in the frontmatter, on a labelled line, in a table row or under a \
          heading. An empty section or a placeholder is no value.",
    bad: "\
-- docs/personas/hiker.md --
# Hiker

Slug: hiker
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
    for persona in personas.readable().filter(|it| !it.fields.missing.is_empty()) {
        let (file, fields) = (persona.file, &persona.fields);
        let message = format!(
            "this persona has no {}, so skills have less to work from",
            prose::one_of(&fields.missing)
        );
        let help = match &fields.unfilled[..] {
            [] => "add each as a frontmatter key, a `**Label:** value` line or a `## Heading` with text".to_owned(),
            unfilled => format!("fill in {}: an empty value or a placeholder does not count", prose::all_of(unfilled)),
        };
        let place = fields.title.map_or_else(|| file.first_line(), |title| file.at(title));
        report.add(place, message).subject("recommended").parts(&fields.missing).help(help);
    }
}
