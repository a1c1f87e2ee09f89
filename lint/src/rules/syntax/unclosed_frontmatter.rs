use crate::engine::prelude::*;
use crate::syntax::FaultKind;

pub static RULE: Rule = Rule {
    id: "syntax/unclosed-frontmatter",
    severity: Some(Severity::Error),
    fixes: Fixes::Unsafe,
    summary: "The opening `---` has no closing one.",
    why: "The runtime finds no frontmatter, so it reads none of the fields. The fix closes it \
          after the last line that looks like a field, or mends a line such as `--` there.",
    silent: "The file does not start with `---`.",
    bad: "\
-- .claude/skills/proofread/SKILL.md --
---
description: Proofreads a chapter.

Read it twice.
",
    good: "\
-- .claude/skills/proofread/SKILL.md --
---
description: Proofreads a chapter.
---
Read it twice.
",
};

pub fn check(file: &Document, report: &mut Report<'_>) {
    for fault in file.faults.iter().filter(|fault| fault.kind == FaultKind::UnclosedFrontmatter) {
        report
            .add(file.at(fault.span), fault.explanation())
            .severity(super::severity_of_loss(file))
            .help("add a `---` line after the last field")
            .fix(Fix::new("Close the frontmatter", file, closing(file.text())));
    }
}

fn closing(text: &str) -> Option<Edit> {
    let (mut last, mut is_after_gap) = (None, false);
    for line in text.lines().skip(1) {
        if is_meant_as_fence(line) && !line.starts_with("  ") {
            return last.map(|_| Edit::replace(Span::of(line, text), "---"));
        } else if line.trim().is_empty() || line.starts_with('#') {
            is_after_gap = true;
        } else if is_field(line) || last.is_some_and(|it| goes_on(line, it, is_after_gap)) {
            (last, is_after_gap) = (Some(line), false);
        } else {
            break;
        }
    }
    Some(Edit::insert(Span::of(last?, text).end, "\n---"))
}

fn is_meant_as_fence(line: &str) -> bool {
    let line = line.trim();
    line == "..." || !matches!(line, "" | "-") && line.chars().all(|c| "-–— ".contains(c))
}

/// A capital, as in `Note: be brief`, more likely starts the body.
fn is_field(line: &str) -> bool {
    let Some((key, value)) = line.split_once(':') else { return false };
    let key = key.trim_matches(['"', '\'']);
    key.starts_with(|c: char| c.is_ascii_lowercase() || "_$".contains(c))
        && !key.contains(char::is_whitespace)
        && (value.is_empty() || value.starts_with([' ', '\t']))
}

/// Whether `line` is a part of the same value as `last`.
fn goes_on(line: &str, last: &str, is_after_gap: bool) -> bool {
    let is_open = !is_field(last) || last.trim_end().ends_with([':', '|', '>', '-', '[', '{', ',']);
    match line.starts_with([' ', '\t']) {
        true => is_open || !is_after_gap,
        false => is_open && !is_after_gap && line.starts_with(['-', ']', '}']),
    }
}
