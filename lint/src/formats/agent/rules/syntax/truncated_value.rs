use crate::engine::prelude::*;
use crate::formats::agent::model::AgentFile;
use crate::syntax::edit::{Edit, single_quoted};
use crate::syntax::{Entry, Style};

pub static RULE: Rule = Rule {
    id: "syntax/truncated-value",
    severity: Some(Severity::Warning),
    fixes: Fixes::Unsafe,
    summary: "An unquoted `description` or `when_to_use` loses a part to YAML.",
    why: "YAML takes ` #` for the start of a comment, so the model never sees the rest of the \
          text. Nor does it see a first word that starts with `&` or `!`, which is an anchor or a \
          tag. The fix quotes all of it, and is unsafe because it may be a comment after all.",
    silent: "A space follows the `#`, as in a real comment, and the `#` ends a sentence or has \
          fewer than three words after it. No space precedes it, as in `C#`. An alias uses the anchor. The \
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
    if !spec.has_known_syntax() {
        return;
    }
    let text = file.text();
    for entry in PROSE_KEYS.iter().filter_map(|key| spec.entry(key)) {
        let value = &entry.value;
        if value.style != Style::Plain {
            continue;
        }
        let rest = Span::new(value.span.end, Span::line_at(text, value.span.end).end).trimmed(text);
        let marker = leading_marker(&spec, text, entry);
        if marker.is_none() && rest.is_empty() {
            continue;
        }
        let key = code(entry.name());
        let (lost, message, help) = match marker {
            Some(marker) => (
                marker,
                format!(
                    "{key} lacks {}: YAML takes it for an anchor or a tag",
                    code(&text[marker])
                ),
                "put the value in quotes",
            ),
            None if is_prose(&text[value.span], &text[rest]) => (
                rest,
                format!("{key} ends here: YAML takes {} for a comment", code(&text[rest])),
                "put the value in quotes or, if this is a comment, move it to a line of its own",
            ),
            None => continue,
        };
        let whole = value.span.join(lost).trimmed(text);
        let edit = Edit::replace(whole, single_quoted(&text[whole]));
        report.add(file.at(lost), message).subject(entry.name()).help(help).fix(Fix::new(
            "Quote the whole value",
            file,
            [edit],
        ));
    }
}

/// Whether the `comment` after `value` reads as more of it.
fn is_prose(value: &str, comment: &str) -> bool {
    let Some(words) = comment.strip_prefix('#') else { return false };
    if words.trim_start().starts_with("spec-lint:") {
        return false;
    }
    let is_mid_sentence = !value.is_empty() && !value.ends_with(['.', '!', '?', '。']);
    words.starts_with(|c: char| !c.is_whitespace())
        || is_mid_sentence && words.split_whitespace().count() >= 3
}

/// The `&word` or `!word` before the value, unless it is meant as YAML.
fn leading_marker(spec: &AgentFile, text: &str, entry: &Entry) -> Option<Span> {
    let between = text.get(entry.key.span.end..entry.value.span.start)?;
    let marker = between.trim_start().strip_prefix(':')?.trim();
    let is_lost = match marker.split_at_checked(1)? {
        ("&", name) => !text[spec.header.block?].contains(&format!("*{name}")),
        ("!", name) => !name.starts_with('!'),
        _ => false,
    };
    (is_lost && !marker.contains('\n')).then(|| Span::of(marker, text))
}
