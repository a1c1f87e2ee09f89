use crate::engine::prelude::*;
use crate::formats::persona::index::Personas;
use crate::text::is_slug;

pub static RULE: Rule = Rule {
    id: "persona/missing-required-field",
    severity: Some(Severity::Error),
    fixes: Fixes::Mixed,
    summary: "A persona has no slug or no name.",
    why: "It fails bassclef's validation, and skills are told to refuse it. If only the slug \
          is missing, the fix takes it from the file's name. That is unsafe if it replaces a \
          placeholder such as `TODO`.",
    silent: "Each is given in the frontmatter, on a labelled line, in a table row or under a \
          heading. A level 1 heading is a name.",
    bad: "\
-- docs/personas/hiker.md --
# Hiker

### P1 — Lost paths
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
    for base in &personas.bases {
        for persona in base.readable() {
            let (fields, stem) = (&persona.fields, path::stem(&persona.file.path));
            let add_slug = match is_slug(stem) {
                true => format!(
                    "write {} in the frontmatter or on a line of its own, outside any code block",
                    code(format!("slug: {stem}"))
                ),
                false => "name the file in lowercase letters, digits and hyphens, \
                          and add that name as `slug`"
                    .to_owned(),
            };
            let add_name = "give it a level 1 heading or a `name`";
            let (missing, help) = match (fields.slug.is_none(), fields.names.is_empty()) {
                (false, false) => continue,
                (true, false) => (vec!["`slug`"], add_slug),
                (false, true) => (vec!["`name`"], add_name.to_owned()),
                (true, true) => (vec!["`slug`", "`name`"], format!("{add_slug}; {add_name}")),
            };
            let edit = fields
                .slug_from_stem
                .clone()
                .filter(|_| !fields.names.is_empty() && !base.has_twice(stem));
            let safety = Safety::safe_if(edit.as_ref().is_some_and(|it| it.span.is_empty()));
            report
                .add(
                    persona.file.first_line(),
                    format!(
                        "this persona has no {}, so it fails validation",
                        missing.join(" and no ")
                    ),
                )
                .subject("required")
                .parts(missing)
                .help(help)
                .fix(
                    Fix::new(format!("Add the slug {}", code(stem)), persona.file, edit)
                        .safety(safety),
                );
        }
    }
}
