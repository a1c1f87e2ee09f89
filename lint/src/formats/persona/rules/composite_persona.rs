use crate::engine::prelude::*;
use crate::formats::persona::index::Personas;

pub static RULE: Rule = Rule {
    id: "persona/composite-persona",
    severity: Some(Severity::Info),
    fixes: Fixes::None,
    summary: "A persona is named as a blend of users, such as \"typical user\".",
    why: "A blend hides which group of users a product fits. The schema asks for one persona \
          for each group.",
    silent: "The words are only in the body, or do not stand directly before user, customer, \
          buyer or persona.",
    bad: "\
-- docs/personas/typical-user.md --
# Typical User

Slug: typical-user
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
-- docs/personas/typical-user.md --
",
};

pub fn check(personas: &Personas<'_>, report: &mut Report<'_>) {
    let blends = ["composite", "typical", "average", "generic"];
    let people =
        ["user", "users", "customer", "customers", "buyer", "buyers", "persona", "personas"];
    for persona in personas.readable().filter(|it| it.fields.is_called(&blends, &people)) {
        let message =
            "this persona is named as a blend of users, which hides whom the product fits";
        report
            .add(persona.file.first_line(), message)
            .subject("composite")
            .help("write one persona for each real group of users");
    }
}
