use super::truncated_value::PROSE_KEYS;
use crate::engine::Spec;
use crate::engine::prelude::*;
use crate::formats::agent::hosts::Reader;
use crate::formats::agent::model::{AgentFile, Repair, RepairKind};
use crate::syntax::yaml;

pub static RULE: Rule = Rule {
    id: "syntax/lenient-yaml",
    severity: Some(Severity::Info),
    fixes: Fixes::Mixed,
    summary: "Frontmatter that is not valid YAML, and loads only because its host repairs it.",
    why: "When a first parse fails, Claude Code quotes every value that holds `: ` or a \
          special character, turns leading tabs into spaces, and tries again. OpenCode quotes \
          those that hold a `:`. Other tools do \
          not, so in a portable skill this is a warning. The repair also pulls every trailing \
          comment into its value. The fix writes the quotes and spaces into the file. It is \
          unsafe if it would quote a comment or an anchor, or if another value would then be read \
          differently.",
    silent: "The frontmatter is valid YAML, or is beyond repair.",
    bad: "\
-- .claude/skills/proofread/SKILL.md --
---
description: Use when: a chapter is done.
---
",
    good: "\
-- .claude/skills/proofread/SKILL.md --
---
description: 'Use when: a chapter is done.'
---
",
};

pub fn check(file: &Document, report: &mut Report<'_>) {
    let Some(spec) = file.spec::<AgentFile>().filter(|it| !it.header.repairs.is_empty()) else {
        return;
    };
    if !spec.has_known_syntax() || spec.other_host().is_some_and(|it| it.reader == Reader::Lines) {
        return;
    }
    let text = file.text();
    let edit = |repair: &Repair| Edit::replace(repair.span, repair.replacement(text));
    let (needed, others): (Vec<&Repair>, Vec<&Repair>) =
        spec.header.repairs.iter().partition(|it| it.is_needed());
    let (prose, changing): (Vec<&Repair>, Vec<&Repair>) =
        others.into_iter().filter(|it| would_change(text, it)).partition(|it| is_prose(text, it));
    let hides_syntax = needed.iter().chain(&prose).any(|it| holds_syntax(&text[it.span]));
    let safety = Safety::safe_if(changing.is_empty() && !hides_syntax);
    let mut prose = prose.into_iter();
    let outcome = outcome(spec);
    for repair in needed {
        let (cause, help, title) = match repair.kind {
            RepairKind::Tabs => (
                "YAML cannot be indented with tabs".to_owned(),
                "write two spaces for each leading tab",
                "Indent with spaces",
            ),
            RepairKind::Value { key, .. } => (
                format!("the value of {} is not valid YAML without quotes", code(&text[key])),
                "put `'` around the value, and double each `'` within it",
                "Quote the value",
            ),
        };
        // The first fix takes the prose along, before a strict parse can cut it short.
        let edits = prose.by_ref().chain([repair]).map(edit);
        let finding = report.add(file.at(repair.span), format!("{cause}; {outcome}"));
        finding.help(help);
        // Claude Code would cut a quoted value in two at an early `---`.
        if spec.header.flaw.is_none() {
            finding.fix(Fix::new(title, file, edits).safety(safety));
        }
        if let RepairKind::Value { key, .. } = repair.kind {
            finding.subject(&text[key]);
        }
        if spec.is_for_any_client() {
            finding.severity(Severity::Warning);
        }
    }
}

fn outcome(spec: Spec<'_, AgentFile>) -> String {
    if !spec.is_for_any_client() {
        let host = spec.other_host().map_or("Claude Code".to_owned(), |it| it.host.title(None));
        return format!("{host} repairs it, but other tools may not");
    }
    if let Some(owner) = spec.owner().filter(|it| it.reader == Reader::Strict)
        && let Some(cost) = &owner.costs().unreadable
    {
        return owner.outcome(cost);
    }
    "some clients repair it, but a strict one skips the skill".to_owned()
}

fn is_prose(text: &str, repair: &Repair) -> bool {
    matches!(repair.kind, RepairKind::Value { key, .. } if PROSE_KEYS.contains(&&text[key]))
}

/// Whether a strict parser reads the value otherwise than as the text that the repair makes of it.
fn would_change(text: &str, repair: &Repair) -> bool {
    let RepairKind::Value { key, .. } = repair.kind else { return false };
    let line = yaml::parse(&text[Span::new(key.start, repair.span.end)], 0);
    !line.is_ok_and(|line| {
        line.get(&text[key]).and_then(|it| it.as_str()) == Some(&text[repair.span])
    })
}

/// Whether the value has what was probably meant as a comment, an anchor or an alias.
fn holds_syntax(value: &str) -> bool {
    let is_issue_number = |rest: &str| rest.starts_with(|c: char| c.is_ascii_digit());
    let mut after_hashes = value.split(" #").skip(1).chain(value.split("\t#").skip(1));
    let is_alias = value.strip_prefix('*').is_some_and(|name| !name.contains([' ', '*', '.']));
    is_alias || value.starts_with(['&', '#']) || !after_hashes.all(is_issue_number)
}
