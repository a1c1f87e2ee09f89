use crate::engine::prelude::*;
use crate::engine::{Action, AnyRule};
use crate::syntax::FaultKind;

pub static RULE: Rule = Rule {
    id: "syntax/duplicate-key",
    severity: Some(Severity::Warning),
    fixes: Fixes::None,
    summary: "A key appears twice in one mapping.",
    why: "A runtime keeps only the last value or refuses the file, so the first never takes effect. \
          It is an error in Gemini CLI, OpenCode and a Copilot agent, which refuse it. An editor offers \
          to remove either entry; `--fix` does not choose.",
    silent: "The keys are in different mappings, or are YAML merge keys (`<<`).",
    bad: "\
-- .claude/agents/archivist.md --
---
name: archivist
description: Files finished reports.
tools: Read
tools: Write
---
",
    good: "\
-- .claude/agents/archivist.md --
---
name: archivist
description: Files finished reports.
tools: Read, Write
---
",
};

pub fn check(file: &Document, report: &mut Report<'_>) {
    for fault in &file.faults {
        if let FaultKind::DuplicateKey { first, .. } = fault.kind {
            let (severity, outcome) = match &fault.consequence {
                Some(consequence) => (super::severity_of_loss(file), &**consequence),
                None => (Severity::Warning, "its first value is lost"),
            };
            report
                .add(
                    file.at(fault.span),
                    format!("{} is set again, so {outcome}", code(&fault.cause)),
                )
                .severity(severity)
                .related(file.at(first), "first set here")
                .help("keep one of the two, or merge their values");
        }
    }
}

/// For a finding of `rule` at `key`. Only the author knows which value was meant.
pub(crate) fn remedies(file: &Document, rule: &AnyRule, key: Span) -> Vec<Action> {
    let fault = file.faults.iter().find(|it| it.span == key && *rule == &RULE);
    let Some((FaultKind::DuplicateKey { first, ends }, name)) =
        fault.map(|it| (it.kind, code(&it.cause)))
    else {
        return Vec::new();
    };
    let choices = [
        (format!("Keep this {name}, and remove the first"), Span::new(first.start, ends[0])),
        (format!("Keep the first {name}, and remove this one"), Span::new(key.start, ends[1])),
    ];
    let actions = choices.into_iter().filter_map(|(title, entry)| {
        Some(Action::editing(title, &file.path, Edit::delete(with_separator(file.text(), entry)?)))
    });
    actions.collect()
}

/// `entry` with the comma or the line break that would be left over. A comment after it stays.
fn with_separator(text: &str, entry: Span) -> Option<Span> {
    let entry = Span::of(text.get(entry.range())?.trim_end(), text);
    let (before, after) = (text[..entry.start].trim_end(), text[entry.end..].trim_start());
    let up_to = |rest: &str| Span::new(entry.start, Span::of(rest, text).start);
    if let Some(rest) = after.strip_prefix(',') {
        return Some(up_to(rest.trim_start()));
    } else if after.starts_with('}') {
        return Some(Span::new(before.strip_suffix(',')?.len(), entry.end));
    }
    let lines = entry.whole_lines(text);
    let is_alone = lines.trimmed(text) == entry;
    // Else it follows a list's dash, or a comment follows it, and what comes next moves up.
    Some(if is_alone { lines } else { up_to(after) })
}
