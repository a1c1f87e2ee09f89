use crate::model::agent::{Definition, Host, Repair, RepairKind};
use crate::rules::prelude::*;
use crate::span::Span;
use crate::syntax::edit::Edit;
use crate::syntax::yaml;

pub static RULE: Rule = Rule {
    id: "syntax/lenient-yaml",
    severity: Some(Severity::Info),
    fixes: Fixes::Safe,
    summary: "Frontmatter that is not valid YAML, and loads only because Claude Code repairs it.",
    why: "When a first parse fails, Claude Code quotes every value that holds `: ` or a \
          special character, turns leading tabs into spaces, and tries again. Other tools do \
          not, so in a portable skill this is a warning. The repair also pulls every trailing \
          comment into its value. The fix writes the quotes and spaces into the file.",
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
    check: Check::File(check),
};

fn check(file: &Document, report: &mut Report<'_>) {
    let Some(spec) = file.spec::<Definition>() else { return };
    if matches!(spec.host, Host::Undiscovered(_)) {
        return;
    }
    let text = file.text();
    let edit = |repair: &Repair| Edit::replace(repair.span, repair.replacement(text));
    let (needed, others): (Vec<&Repair>, Vec<&Repair>) =
        spec.header.repairs.iter().partition(|it| it.is_needed());
    let mut prose = others.into_iter().filter(|it| is_prose_that_would_change(text, it));
    let outcome = match spec.host {
        Host::Portable => "Claude Code repairs it, but a strict client skips the skill",
        _ => "Claude Code repairs it, but other tools may not",
    };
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
        finding.help(help).fix(Fix::new(Safety::Safe, title, file, edits));
        if let RepairKind::Value { key, .. } = repair.kind {
            finding.subject(&text[key]);
        }
        if spec.host == Host::Portable {
            finding.severity(Severity::Warning);
        }
    }
}

fn is_prose_that_would_change(text: &str, repair: &Repair) -> bool {
    let RepairKind::Value { key, .. } = repair.kind else { return false };
    let reads_back = || {
        let line = yaml::parse(&text[Span::new(key.start, repair.span.end)], 0);
        line.is_ok_and(|line| {
            line.get(&text[key]).and_then(|it| it.as_str()) == Some(&text[repair.span])
        })
    };
    super::truncated_value::PROSE_KEYS.contains(&&text[key]) && !reads_back()
}
