use crate::engine::prelude::*;
use crate::formats::persona::index::Personas;
use crate::text::is_slug;

pub static RULE: Rule = Rule {
    id: "persona/slug-mismatch",
    severity: Some(Severity::Error),
    fixes: Fixes::Unsafe,
    summary: "A persona's slug is not its file's name, or is not a valid slug.",
    why: "Skills find a persona at `docs/personas/SLUG.md`, so they miss this one. The fix \
          sets the slug to the file's name; renaming the file may be what you want instead.",
    silent: "The value starts with `/`: site generators use `slug` for the address of a page.",
    bad: "\
-- docs/personas/hiker.md --
# Hiker

Slug: walker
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
        for persona in base.readable().filter(|it| !it.fields.has_url_for_slug()) {
            let Some(slug) = &persona.fields.slug else { continue };
            let (name, stem) = (path::name(&persona.file.path), path::stem(&persona.file.path));
            let fault = match is_slug(slug) {
                true if slug.value == stem => continue,
                true => format!("does not match the file name {}", code(name)),
                false => "is not lowercase letters and digits joined by hyphens".to_owned(),
            };
            let help = match (is_slug(stem), is_slug(slug)) {
                (true, true) => format!("set it to {}, or rename the file", code(stem)),
                (true, false) => {
                    format!("a slug is the file's name without `.md`, here {}", code(stem))
                }
                (false, true) => {
                    format!("rename the file to {}", code(format!("{}.md", slug.value)))
                }
                (false, false) => {
                    "choose a slug such as `day-hiker`, and name the file after it".to_owned()
                }
            };
            let message =
                format!("the slug {} {fault}, so the persona fails validation", code(&slug.value));
            let edit = persona.fields.slug_from_stem.clone().filter(|_| !base.has_twice(stem));
            report.add(persona.file.at(slug.span), message).help(help).fix(Fix::new(
                format!("Set the slug to {}", code(stem)),
                persona.file,
                edit,
            ));
        }
    }
}
