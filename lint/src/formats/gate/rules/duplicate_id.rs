use crate::engine::prelude::*;
use crate::formats::gate::index::Gates;

pub static RULE: Rule = Rule {
    id: "gate/duplicate-id",
    severity: Some(Severity::Warning),
    fixes: Fixes::Unsafe,
    summary: "Two gates of one agent root have the same id.",
    why: "The hook does not check ids, so its state and log cannot tell the two gates apart. \
        This mostly comes of copying a phase. The fix gives the later gate an unused id made \
        from its file's path.",
    silent: "The id is a placeholder or in an example, or the gates are in different roots, such \
        as a source tree and its installed copy.",
    bad: "\
-- .claude/agents/specific_instructions/scout/review.md --
::GATE:: id=route
Confirm the route.
::ENDGATE::

::GATE:: id=route
Confirm the map.
::ENDGATE::
",
    good: "\
-- .claude/agents/specific_instructions/scout/review.md --
::GATE:: id=route
Confirm the route.
::ENDGATE::

::GATE:: id=map
Confirm the map.
::ENDGATE::
",
};

pub fn check(index: &Gates<'_>, report: &mut Report<'_>) {
    for root in &index.roots {
        for repeat in root.repeated_ids() {
            let (file, id, unused) = (repeat.file.document, repeat.id, root.unused_id(repeat.file));
            let message = format!(
                "another gate has the id {}, so the gate log cannot tell them apart",
                code(id.value)
            );
            let edit = Edit::replace(id.span, &unused);
            report
                .add(file.at(id.span), message)
                .related(repeat.first, "first used here")
                .help("give this gate an id of its own")
                .fix(Fix::new(format!("Change the id to {}", code(unused)), file, [edit]));
        }
    }
}
