use super::PROMPT;
use crate::engine::prelude::*;
use crate::formats::gate::index::Gates;
use crate::formats::gate::model::{CLOSER, Ending, Gate, OPENER, StrayCloser};

pub static RULE: Rule = Rule {
    id: "gate/unclosed-gate",
    severity: Some(Severity::Error),
    fixes: Fixes::Mixed,
    summary: "A `::GATE::` has no `::ENDGATE::`, or the other way round.",
    why: "The hook needs both markers. An unclosed opener takes the closer of the next gate, \
        which then disappears; with no later closer, nothing stops the agent. The safe fix \
        corrects one misspelled marker such as `::END GATE::`. The unsafe fix corrects both, or \
        closes the gate after the first paragraph of its prompt.",
    silent: "The marker is in a fenced block, a code span or a comment, or starts a line of \
        prose.",
    bad: "\
-- .claude/agents/specific_instructions/scout/review.md --
::GATE:: id=route
Confirm the route.
::END GATE::
",
    good: "\
-- .claude/agents/specific_instructions/scout/review.md --
::GATE:: id=route
Confirm the route.
::ENDGATE::
",
};

pub fn check(index: &Gates<'_>, report: &mut Report<'_>) {
    for (_, file) in index.files() {
        for (at, gate) in file.gates.iter().enumerate() {
            unclosed(file.document, gate, file.gates.get(at + 1), report);
        }
        file.stray_closers.iter().for_each(|closer| stray(file.document, closer, report));
    }
}

fn unclosed(file: &Document, gate: &Gate, next: Option<&Gate>, report: &mut Report<'_>) {
    let add_closer = |at, before: &str| {
        let edit = Edit::insert(at, format!("\n{before}{CLOSER}"));
        Some(Fix::new(format!("Add `{CLOSER}`"), file, [edit]))
    };
    let (attempt, fix) = match gate.ending {
        Ending::Closed(_) | Ending::OneLine { .. } => return,
        Ending::Misspelled(span) => {
            let fix =
                Fix::writing(CLOSER, file, [Edit::replace(span, CLOSER)]).safety(Safety::Safe);
            (Some((span, "the hook does not know this spelling")), Some(fix))
        }
        Ending::Inline { gap } => {
            let fix = Fix::new("Put the closer on its own line", file, [Edit::replace(gap, "\n")]);
            // On the opener's line, nothing tells the attributes from the prompt.
            let closer = Span::new(gap.end, gap.end + CLOSER.len());
            (
                Some((closer, "this does not start a line")),
                (gap.start > gate.head_end).then_some(fix),
            )
        }
        Ending::Missing { prompt_end: Some(end) } => (None, add_closer(end, "")),
        Ending::Missing { prompt_end: None } => {
            (None, add_closer(gate.head_end, &format!("{PROMPT}\n")))
        }
    };
    let name =
        gate.id().map_or("this gate".to_owned(), |id| format!("the gate {}", code(&*id.value)));
    let consequence = match next {
        Some(_) => "it swallows the next gate, or never opens",
        None => "it never opens",
    };
    let finding = report
        .add(file.at(gate.opener.span), format!("{name} is not closed, so {consequence}"))
        .subject(name)
        .help(format!("end its prompt with a line that is exactly `{CLOSER}`"))
        .fix(fix);
    if let Some((span, remark)) =
        attempt.or(next.map(|next| (next.opener.span, "the next gate starts here")))
    {
        finding.related(file.at(span), remark);
    }
}

fn stray(file: &Document, closer: &StrayCloser, report: &mut Report<'_>) {
    let finding =
        report.add(file.at(closer.span), "no gate is open here, so nothing makes the agent wait");
    let Some(opener) = closer.meant_opener else {
        finding
            .help(format!("start the prompt with a line `{OPENER} id=...`, or remove this closer"));
        return;
    };
    // With neither marker right, it may be a sample that was spelled so on purpose.
    let safety = Safety::safe_if(!closer.is_misspelled);
    let respelled_closer = closer.is_misspelled.then(|| Edit::replace(closer.span, CLOSER));
    let edits = [Edit::replace(opener, OPENER)].into_iter().chain(respelled_closer);
    finding
        .related(file.at(opener), "the hook does not know this spelling")
        .help(format!("write the markers exactly as `{OPENER}` and `{CLOSER}`"))
        .fix(Fix::writing(OPENER, file, edits).safety(safety));
}
