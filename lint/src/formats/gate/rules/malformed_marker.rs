use super::PROMPT;
use crate::engine::prelude::*;
use crate::formats::gate::index::Gates;
use crate::formats::gate::model::{CLOSER, Ending, Gate, Marker, OPENER};

pub static RULE: Rule = Rule {
    id: "gate/malformed-marker",
    severity: Some(Severity::Warning),
    fixes: Fixes::Mixed,
    summary: "A gate marker is not laid out the way the hook matches it.",
    why: "The hook matches a marker only in column 1, with white space after `::GATE::`, \
        nothing after `::ENDGATE::` and at least one line between the two. If the model \
        copies the gate as written, the agent does not stop. The fix moves the marker or \
        adds the space; an empty gate has none. Moving a gate that is quoted, or indented as \
        code, is unsafe: it may be a sample. So is splitting a gate that is all on one line.",
    silent: "The marker is in a fenced block, a code span or a comment. Trailing spaces and CRLF \
        are fine.",
    bad: "\
-- .claude/agents/specific_instructions/scout/review.md --
1. Ask about the route.
   ::GATE:: id=route
Confirm the route.
::ENDGATE::
",
    good: "\
-- .claude/agents/specific_instructions/scout/review.md --
1. Ask about the route.
::GATE:: id=route
Confirm the route.
::ENDGATE::
",
};

const CONSEQUENCE: &str = "so the hook will not see this gate";

pub fn check(index: &Gates<'_>, report: &mut Report<'_>) {
    for (_, file, gate) in index.gates() {
        let (file, opener) = (file.document, gate.opener);
        misplaced(file, gate, opener, OPENER, report);
        if !opener.rest.is_empty() && opener.rest.start == opener.span.end {
            let edit = Edit::insert(opener.span.end, " ");
            report
                .add(file.at(opener.span), format!("no space follows `{OPENER}`, {CONSEQUENCE}"))
                .help("put a space before the attributes")
                .fix(Fix::new("Add the space", file, [edit]).safety(Safety::Safe));
        }
        if let Ending::OneLine { prompt, closer } = gate.ending {
            on_one_line(file, gate, prompt, closer, report);
        }
        let Some(closer) = gate.closer() else { continue };
        misplaced(file, gate, closer, CLOSER, report);
        if !closer.rest.is_empty() {
            let gap = Span::new(closer.span.end, closer.rest.start);
            let (title, edit) = match closer.has_full_stop {
                true => ("Remove the punctuation", Edit::delete(gap.join(closer.rest))),
                false => ("Move the text to the next line", Edit::replace(gap, "\n")),
            };
            report
                .add(file.at(closer.rest), format!("text follows `{CLOSER}`, {CONSEQUENCE}"))
                .help("leave the closer alone on its line")
                .fix(Fix::new(title, file, [edit]).safety(Safety::Safe));
        }
        if closer.prefix.start == gate.head_end + 1 {
            report
                .add(
                    file.at(opener.span),
                    format!("no line stands between the markers, {CONSEQUENCE}"),
                )
                .help("add a line that says what the user is to confirm");
        }
    }
}

fn on_one_line(file: &Document, gate: &Gate, prompt: Span, closer: Span, report: &mut Report<'_>) {
    let (head_end, id) = (gate.head().end, gate.id().map_or("", |id| &id.value));
    let edits = match prompt.is_empty() {
        true => vec![Edit::replace(Span::new(head_end, closer.start), format!("\n{PROMPT}\n"))],
        false => vec![
            Edit::replace(Span::new(head_end, prompt.start), "\n"),
            Edit::replace(Span::new(prompt.end, closer.start), "\n"),
        ],
    };
    report
        .add(file.at(closer), format!("both markers are on one line, {CONSEQUENCE}"))
        .subject(format!("one line {id}"))
        .help("give the opener, the prompt and the closer a line each")
        .fix(Fix::new("Spread the gate over three lines", file, edits));
}

fn misplaced(file: &Document, gate: &Gate, marker: Marker, name: &str, report: &mut Report<'_>) {
    if marker.prefix.is_empty() {
        return;
    }
    let is_set_apart = gate.opener.is_set_apart && gate.closer().is_none_or(|it| it.is_set_apart);
    // A step's number stays, on a line of its own: other steps may refer to it.
    let edit = match marker.label_end {
        Some(end) => Edit::replace((end..marker.prefix.end).into(), "\n"),
        None => Edit::delete(marker.prefix),
    };
    report
        .add(file.at(marker.span), format!("`{name}` is not in column 1, {CONSEQUENCE}"))
        .subject(format!("{name} {}", gate.id().map_or("", |id| &id.value)))
        .help("start the line with the marker, even within a list or quotation")
        .fix(
            Fix::new("Move the marker to column 1", file, [edit])
                .safety(Safety::safe_if(!is_set_apart)),
        );
}
