use crate::engine::prelude::*;
use crate::formats::gate::index::Gates;

pub static RULE: Rule = Rule {
    id: "gate/missing-id",
    severity: Some(Severity::Error),
    fixes: Fixes::Mixed,
    summary: "A gate has no `id`.",
    why: "The hook drops such a gate without logging anything, so the agent goes on \
        unconfirmed. Removing spaces around `=` is safe if each value is one word. The unsafe \
        fix corrects a misspelled key, or adds an unused id made from the file's path.",
    silent: "The id is a placeholder such as `<agent>-review`, or stands on the line after a \
        bare opener.",
    bad: "\
-- .claude/agents/specific_instructions/scout/review.md --
::GATE::
Confirm the route.
::ENDGATE::
",
    good: "\
-- .claude/agents/specific_instructions/scout/review.md --
::GATE:: id=route
Confirm the route.
::ENDGATE::
",
};

pub fn check(index: &Gates<'_>, report: &mut Report<'_>) {
    for (root, file, gate) in index.gates().filter(|(_, _, gate)| gate.id().is_none()) {
        let (document, attributes) = (file.document, &gate.attributes);
        let (span, cause, fix) = match attributes.attempt_at("id") {
            Some(id) if *id.key == "id" => {
                let edits = attributes.spaced.iter().map(|it| Edit::replace(it.equals(), "="));
                let fix = Fix::new("Remove the spaces around `=`", document, edits)
                    .safety(Safety::safe_if(!attributes.has_loose_words));
                (id.span(), "spaces around `=` leave this gate without an id".to_owned(), fix)
            }
            Some(id) => {
                let fix = Fix::new("Write `id`", document, [Edit::replace(id.key.span, "id")]);
                (id.key.span, format!("this gate has {} but no `id`", code(&*id.key)), fix)
            }
            None => {
                let id = root.unused_id(file);
                let edit = match attributes.blank_id {
                    Some(at) => Edit::insert(at, &id),
                    None if attributes.span.is_empty() => {
                        Edit::insert(gate.opener.span.end, format!(" id={id}"))
                    }
                    None => Edit::insert(attributes.span.start, format!("id={id} ")),
                };
                let fix = Fix::new(format!("Add the id {}", code(id)), document, [edit]);
                (gate.opener.span, "this gate has no `id`".to_owned(), fix)
            }
        };
        report
            .add(document.at(span), format!("{cause}, so the hook never opens it"))
            .help("write `id=NAME` after the opener, with a name that no other gate has")
            .fix(fix);
    }
}
