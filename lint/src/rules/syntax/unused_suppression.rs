use crate::engine::prelude::*;
use crate::rules::{Catalog, Selector};
use crate::span::{Span, Spanned};
use crate::syntax::suppression::{Suppression, Wording};

pub static RULE: Rule = Rule {
    id: "syntax/unused-suppression",
    severity: Some(Severity::Warning),
    fixes: Fixes::Unsafe,
    summary: "A suppression hides nothing, names no known rule, or has another verb than `ignore`.",
    why: "It would hide the next real finding in that place, or it fails to hide the one it was \
          written for. The fix corrects a verb or a near miss if it would then hide something, and \
          otherwise removes an idle suppression. Another machine may still need that one.",
    silent: "The rule it names is turned off or not selected, or the file does not parse. The \
          comment only talks about spec-lint.",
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
};

/// How other linters' comments begin.
const VERBS: [&str; 11] = [
    "allow", "disable", "enable", "exclude", "expect", "ignore", "nolint", "noqa", "off", "skip",
    "suppress",
];

/// `is_needed` tells whether a name in the place of `suppression` hides something, or might in another run.
pub(crate) fn check(
    file: &Document,
    text: &str,
    suppression: &Suppression,
    is_needed: impl Fn(&Selector) -> bool,
    report: &mut Report<'_>,
) {
    if let Some(wording) = &suppression.misworded {
        return misworded(file, text, suppression, wording, is_needed, report);
    }
    let names = &suppression.rules;
    let removal = |edit: Edit| Fix::new("Remove the suppression", file, [edit]);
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
        let finding = match Catalog::of(&file.settings).selector(name) {
            Ok(selector) if is_needed(&selector) => continue,
            Ok(_) => {
                report.add(place, format!("there is no {} finding here to hide", code(&name.value)))
            }
            Err(unknown) => report
                .add(
                    place,
                    format!("{} is not a rule or group, so it hides nothing", code(&name.value)),
                )
                .help(unknown.hint())
                .fix(respelling(file, name, &is_needed)),
        };
        let edit = match (index.checked_sub(1), names.get(1)) {
            (Some(before), _) => Edit::delete(Span::new(names[before].span.end, name.span.end)),
            (None, Some(next)) => Edit::delete(Span::new(name.span.start, next.span.start)),
            (None, None) => whole(),
        };
        finding.fix(removal(edit));
    }
}

fn respelling(
    file: &Document,
    name: &Spanned<String>,
    is_needed: impl Fn(&Selector) -> bool,
) -> Option<Fix> {
    let meant = Catalog::of(&file.settings).near_miss(name)?;
    let edit = is_needed(&meant).then(|| Edit::replace(name.span, meant.name()));
    Some(Fix::writing(meant.name(), file, edit))
}

fn misworded(
    file: &Document,
    text: &str,
    suppression: &Suppression,
    wording: &Wording,
    is_needed: impl Fn(&Selector) -> bool,
    report: &mut Report<'_>,
) {
    let names = &suppression.rules;
    let catalog = Catalog::of(&file.settings);
    if !is_meant_to_suppress(wording, names, catalog) {
        return;
    }
    let meant = wording.meant();
    let message =
        format!("{} is not a suppression, so it hides nothing", code(&text[wording.span]));
    let finding = report.add(file.at(wording.span), message);
    finding.help(format!("write {}, with a rule id or group", code(format!("{meant} RULE"))));
    let (Some(first), Some(last)) = (names.first(), names.last()) else { return };
    let would_hide = |name: &Spanned<String>| catalog.selector(name).is_ok_and(|it| is_needed(&it));
    if wording.verb != "enable" && names.iter().all(would_hide) {
        let head =
            Edit::replace(Span::new(wording.span.start, first.span.start), format!("{meant} "));
        let end = last.span.end;
        let bracket =
            text[end..].starts_with([']', ')']).then(|| Edit::delete(Span::new(end, end + 1)));
        let edits = [head].into_iter().chain(bracket);
        finding.fix(Fix::writing(meant, file, edits));
    }
}

/// Tells `spec-lint: disable agent` from `spec-lint: passes` and `spec-lint ignores this key`.
fn is_meant_to_suppress(
    wording: &Wording,
    names: &[Spanned<String>],
    catalog: Catalog<'_>,
) -> bool {
    let verb = wording.verb.split(['-', '_']).next().unwrap_or_default();
    let is_known = VERBS.contains(&verb);
    match names.first().map(|name| catalog.selector(name)) {
        None => is_known,
        Some(Err(_)) => is_known && (wording.has_colon || names[0].contains('/')),
        Some(Ok(selector)) => {
            let is_typo = !verb.ends_with('s') && near::near_miss(verb, VERBS).is_some();
            is_known || is_typo || (wording.has_colon && !selector.is_group())
        }
    }
}

/// The comment's lines if it stands alone, else the comment and the space that sets it apart.
fn with_its_space(text: &str, comment: Span) -> Span {
    let is_gap = |c: char| c.is_whitespace() && c != '\n';
    let before = text[..comment.start].trim_end_matches(is_gap);
    let after = text[comment.end..].trim_start_matches(is_gap);
    let starts_line = before.is_empty() || before.ends_with('\n');
    if !starts_line {
        Span::new(before.len(), comment.end)
    } else if after.is_empty() || after.starts_with('\n') {
        comment.whole_lines(text)
    } else {
        Span::new(comment.start, text.len() - after.len())
    }
}
