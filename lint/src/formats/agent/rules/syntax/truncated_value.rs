use crate::engine::prelude::*;
use crate::formats::agent::model::{AgentFile, Host};
use crate::span::Span;
use crate::syntax::Style;
use crate::syntax::edit::{Edit, single_quoted};

pub static RULE: Rule = Rule {
    id: "syntax/truncated-value",
    severity: Some(Severity::Warning),
    fixes: Fixes::Unsafe,
    summary: "An unquoted `description` or `when_to_use` is cut short at ` #`.",
    why: "YAML takes ` #` for the start of a comment, so the model never sees the rest of the \
          text. The fix quotes all of it, and is unsafe because it may be a comment after all.",
    silent: "A space follows the `#`, as in a real comment, or none precedes it, as in `C#`. The \
          value is quoted, a block, or repaired by Claude Code.",
    bad: "\
-- .claude/skills/proofread/SKILL.md --
---
description: Posts to the #proofs channel.
---
",
    good: "\
-- .claude/skills/proofread/SKILL.md --
---
description: 'Posts to the #proofs channel.'
---
",
};

pub(super) const PROSE_KEYS: [&str; 2] = ["description", "when_to_use"];

pub fn check(file: &Document, report: &mut Report<'_>) {
    let Some(spec) = file.spec::<AgentFile>() else { return };
    if matches!(spec.host, Host::Undiscovered(_)) {
        return;
    }
    let text = file.text();
    for entry in PROSE_KEYS.iter().filter_map(|key| spec.entry(key)) {
        let value = &entry.value;
        let lost = Span::new(value.span.end, Span::line_at(text, value.span.end).end).trimmed(text);
        let is_text = |rest: &str| {
            rest.starts_with(|c: char| !c.is_whitespace()) && !rest.starts_with("spec-lint:")
        };
        if value.style == Style::Plain && text[lost].strip_prefix('#').is_some_and(is_text) {
            let whole = value.span.join(lost).trimmed(text);
            let edit = Edit::replace(whole, single_quoted(&text[whole]));
            let message = format!(
                "{} ends here: YAML takes {} for a comment",
                code(entry.name()),
                code(&text[lost])
            );
            report
                .add(file.at(lost), message)
                .subject(entry.name())
                .help("put the value in quotes or, if this is a comment, a space after the `#`")
                .fix(Fix::new(Safety::Unsafe, "Quote the whole value", file, [edit]));
        }
    }
}
