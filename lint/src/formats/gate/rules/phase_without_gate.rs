use super::PROMPT;
use crate::engine::prelude::*;
use crate::formats::gate::index::Gates;
use crate::formats::gate::model::{CLOSER, OPENER};

pub static RULE: Rule = Rule {
    id: "gate/phase-without-gate",
    severity: Some(Severity::Warning),
    fixes: Fixes::Unsafe,
    summary: "A phase file has no gate, although others in its folder do.",
    why: "The agent runs on into the next phase without the user's confirmation. The fix \
        appends a gate.",
    silent: "The file shows a gate as a template in code, its row in the folder's `index.md` has \
        a cell `no`, or no phase in the folder has a gate.",
    bad: "\
-- .claude/agents/specific_instructions/scout/phases/phase-1.md --
::GATE:: id=route
Confirm the route.
::ENDGATE::
-- .claude/agents/specific_instructions/scout/phases/phase-2.md --
Draw the map.
",
    good: "\
-- .claude/agents/specific_instructions/scout/phases/phase-2.md --
Draw the map.

::GATE:: id=map
Confirm the map.
::ENDGATE::
",
};

pub fn check(index: &Gates<'_>, report: &mut Report<'_>) {
    for root in &index.roots {
        for (file, phase) in root.phases_without_gate() {
            let id = root.unused_id(file);
            let gap = if file.tail.start == 0 { "" } else { &"\n\n"[file.tail.len().min(2)..] };
            let gate =
                format!("{gap}{OPENER} id={id} phase={phase} kind=phase\n{PROMPT}\n{CLOSER}\n");
            let edit = (!file.ends_in_code).then(|| Edit::insert(file.tail.end, gate));
            report
                .add(
                    file.document.first_line(),
                    format!(
                        "phase {phase} has no gate, so the agent goes on without a confirmation"
                    ),
                )
                .subject(phase)
                .help("end it with a gate, or give its row in `index.md` a cell `no`")
                .fix(Fix::new(format!("Append the gate {}", code(id)), file.document, edit));
        }
    }
}
