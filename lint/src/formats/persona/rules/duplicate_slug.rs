use crate::engine::prelude::*;
use crate::formats::persona::index::{Personas, slug_of};

pub static RULE: Rule = Rule {
    id: "persona/duplicate-slug",
    severity: Some(Severity::Error),
    fixes: Fixes::None,
    summary: "Two personas have the same slug.",
    why: "Skills read only one of them: the one named after the slug, and of two such the one \
          in `docs/personas/`. The other is reported.",
    silent: "They are below different `docs/` folders, or one is a link to the other.",
    bad: "\
-- docs/personas/hiker.md --
# Hiker

Slug: hiker
-- docs/design/personas/hiker.md --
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
-- docs/design/personas/hiker.md --
",
};

pub fn check(personas: &Personas<'_>, report: &mut Report<'_>) {
    for base in &personas.bases {
        let mut keepers = FxHashMap::default();
        for persona in base.readable() {
            let (Some(slug), Some(written)) = (slug_of(persona), &persona.fields.slug) else {
                continue;
            };
            let keeper = keepers.entry(slug).or_insert_with(|| persona.file.at(written.span));
            if keeper.path != persona.file.path {
                let message = format!(
                    "the slug {} is also that of {}, which is read instead",
                    code(slug),
                    code(&keeper.path)
                );
                report
                    .add(persona.file.at(written.span), message)
                    .related(keeper.clone(), "the persona that is read")
                    .help("merge the two files, or give this one a slug and file name of its own");
            }
        }
    }
}
