use crate::rules::Selector;
use crate::rules::prelude::*;
use crate::span::Span;
use crate::syntax::edit::Edit;
use crate::syntax::suppression::Suppression;

pub static RULE: Rule = Rule {
    id: "syntax/unused-suppression",
    severity: Some(Severity::Warning),
    fixes: Fixes::Safe,
    summary: "A suppression hides nothing, or names no known rule.",
    why: "It would hide the next real finding in that place, or it fails to hide the one it was \
          written for. The fix removes it.",
    silent: "The rule it names is turned off or not selected, or the file does not parse.",
    bad: "\
-- .claude/agents/archivist.md --
---
name: archivist
description: Files finished reports.
# spec-lint: ignore agent/invalid-model
model: haiku
---
",
    good: "\
-- .claude/agents/archivist.md --
---
name: archivist
description: Files finished reports.
model: haiku
---
",
    check: Check::Findings,
};

/// `is_needed` tells whether a name in `suppression` hides something, or might in another run.
pub(crate) fn check(
    file: &Document,
    text: &str,
    suppression: &Suppression,
    is_needed: impl Fn(Selector) -> bool,
    report: &mut Report<'_>,
) {
    let names = &suppression.rules;
    let removal = |edit: Edit| Fix::new(Safety::Safe, "Remove the suppression", file, [edit]);
    let whole = || Edit::delete(with_its_space(text, suppression.comment));
    if names.is_empty() {
        report
            .add(
                file.at(suppression.comment),
                "this suppression names no rule, so it hides nothing",
            )
            .help("put a rule id or group after `ignore`")
            .fix(removal(whole()));
    }
    for (index, name) in names.iter().enumerate() {
        let place = file.at(name.span);
        let finding = match name.parse::<Selector>() {
            Ok(selector) if is_needed(selector) => continue,
            Ok(_) => {
                report.add(place, format!("there is no {} finding here to hide", code(&name.value)))
            }
            Err(unknown) => report
                .add(
                    place,
                    format!("{} is not a rule or group, so it hides nothing", code(&name.value)),
                )
                .help(unknown.hint()),
        };
        let edit = match (index.checked_sub(1), names.get(1)) {
            (Some(before), _) => Edit::delete(Span::new(names[before].span.end, name.span.end)),
            (None, Some(next)) => Edit::delete(Span::new(name.span.start, next.span.start)),
            (None, None) => whole(),
        };
        finding.fix(removal(edit));
    }
}

/// The comment's lines if it stands alone, else the comment and the space that sets it apart.
fn with_its_space(text: &str, comment: Span) -> Span {
    let lines = comment.whole_lines(text);
    let content = lines.trimmed(text);
    if content == comment {
        lines
    } else if content.start == comment.start {
        Span::new(comment.start, text.len() - text[comment.end..].trim_start().len())
    } else {
        Span::new(text[..comment.start].trim_end().len(), comment.end)
    }
}
