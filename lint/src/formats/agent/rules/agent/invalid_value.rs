use super::powers;
use crate::engine::prelude::*;
use crate::formats::agent::hosts::COPILOT;
use crate::formats::agent::model::{
    AgentFile, CLAUDE_CODE, COLON_ADVICE, Fields, Misfit, SpecKind, is_placeholder,
};
use crate::schema::Key;
use crate::syntax::{Node, Style};

pub static RULE: Rule = Rule {
    id: "agent/invalid-value",
    severity: Some(Severity::Warning),
    fixes: Fixes::Mixed,
    summary: "A value that its host does not accept.",
    why: "Claude Code ignores the value and uses the default. The fix mends a near miss; it is \
          safe for a boolean or a word in the wrong case, under a key that grants nothing: not \
          under `permissionMode`, `memory`, `isolation`, `background`, `context` or `shell`. This also checks skills and commands. \
          Other hosts are stricter, about types too: Gemini CLI and Codex drop the agent, and OpenCode \
          does not start, which are errors. There the fix also unquotes a number, quotes a colour \
          or joins a list and, unsafely, reshapes and translates `tools`. GitHub.com refuses a Copilot \
          agent whose body has more than 30,000 characters: that is a warning with \
          `target: github-copilot`, and `info` with no `target`.",
    silent: "The value is a placeholder. In Claude Code, it is empty, or the key is `color`, which is \
          cosmetic, or `model`, which has its own rule.",
    bad: "\
-- .claude/agents/archivist.md --
---
name: archivist
description: Files finished reports.
memory: Project
---
",
    good: "\
-- .claude/agents/archivist.md --
---
name: archivist
description: Files finished reports.
memory: project
---
",
};

const LONGEST_BODY_ON_GITHUB: usize = 30_000;

pub fn check(file: &Document, report: &mut Report<'_>) {
    if let Some(fields) = file.spec::<AgentFile>().and_then(|it| it.fields()) {
        in_other_host(file, fields, report);
        report_wide_colon(file, fields, report);
        report_long_body(file, report);
    }
    let Some(spec) = file.spec::<AgentFile>().filter(|it| it.is_read_by_claude_code()) else {
        return;
    };
    for entry in spec.entries() {
        let (key, value) = (entry.name(), &entry.value);
        let Some(field) = spec.kind.field(key).filter(|field| field.refuses(value)) else {
            continue;
        };
        if is_placeholder(&file.text()[value.span])
            || value.as_str() == Some("")
            || spec.is_ignored_in_plugin(key)
        {
            continue;
        }
        let found = value.as_text().map_or(value.describe().to_owned(), code);
        let message = format!(
            "{} cannot be {found} in Claude Code {}, so it is ignored",
            code(key),
            CLAUDE_CODE.version
        );
        let meant = value.as_text().and_then(|text| field.near_miss(text));
        let help = match (meant, spec.advice_on_comment(value)) {
            (_, Some(advice)) => advice.to_owned(),
            (Some(meant), _) => did_you_mean(meant),
            _ => format!("write {}", field.expected()),
        };
        let fix = meant.map(|meant| {
            // Any other word may be one that a newer Claude Code takes.
            let is_sure = field.takes("boolean")
                || value.as_text().is_some_and(|it| near::same_but_for_case(it, meant));
            let safety =
                Safety::safe_if(is_sure && powers::grants_nothing(spec.kind, spec.origin, key));
            Fix::writing(meant, file, write(field, value, meant)).safety(safety)
        });
        report.add(spec.place_of(key), message).subject(key).help(help).fix(fix);
    }
}

fn in_other_host(file: &Document, fields: Fields<'_>, report: &mut Report<'_>) {
    let Some(cost) = &fields.owner.costs().bad_value else { return };
    for Misfit { field, item } in fields.misfits() {
        let (key, value) = (code(field.entry.name()), item.unwrap_or(&field.entry.value));
        let found = match value.as_text() {
            Some(text) if field.key.words().next().is_some() && !value.style.is_quoted() => {
                code(text)
            }
            Some(text) if value.as_str().is_some() => format!("the text {}", code(text)),
            Some(text) => code(text),
            None => value.describe().to_owned(),
        };
        let (span, what, wanted) = match (item, &field.key.item) {
            (Some(item), Some(wanted)) => (item.span, format!("an item of {key}"), &**wanted),
            _ => (field.entry.value_or_key(fields.text), key, field.key),
        };
        let message = format!("{what} cannot be {found}, so {}", fields.owner.outcome(cost));
        let finding = report.add(file.at(span), message);
        finding.severity(cost.severity()).subject(field.entry.name());
        match fields.mend(field).filter(|_| item.is_none()) {
            Some(mend) => {
                let written = code(mend.written);
                let fix =
                    Fix::new(format!("Write {written}"), file, [mend.edit]).safety(mend.safety);
                finding.help(format!("write {written}")).fix(fix)
            }
            None => finding.help(
                format!("write {}. {}", wanted.expected(), field.key.description())
                    .trim_end_matches(['.', ' ']),
            ),
        };
    }
}

/// With `：` after every key, the frontmatter is valid YAML: one long text.
fn report_wide_colon(file: &Document, fields: Fields<'_>, report: &mut Report<'_>) {
    let Some((key, _)) = fields.root.as_str().and_then(|it| it.split_once('：')) else { return };
    // Where a key is required, its absence is reported with the same advice.
    if fields.owner.kind == SpecKind::Skill
        || fields.owner.schema().get(key).is_none()
        || !fields.missing().is_empty()
    {
        return;
    }
    let host = fields.owner.host.title(None);
    let message =
        format!("{} is followed by a full-width colon, so {host} finds no keys here", code(key));
    report.add(file.at(fields.root.span), message).subject(key).help(COLON_ADVICE);
}

fn report_long_body(file: &Document, report: &mut Report<'_>) {
    let Some(spec) = file.spec::<AgentFile>() else { return };
    if spec.kind != SpecKind::Agent || !spec.other_host().is_some_and(|it| it.host.is(&COPILOT)) {
        return;
    }
    let severity = match spec.string("target") {
        Some("github-copilot") => Severity::Warning,
        Some(_) => return,
        // Many agents are only ever used in an editor.
        None => Severity::Info,
    };
    let length = file.text().get(spec.header.body..).unwrap_or_default().trim().chars().count();
    if length > LONGEST_BODY_ON_GITHUB {
        let message = format!(
            "the body has {length} characters, and GitHub.com refuses an agent with more than {LONGEST_BODY_ON_GITHUB}"
        );
        report.add(file.first_line(), message).severity(severity).subject("body").help(
            "move the detail into skills or, if only VS Code uses it, write `target: vscode`",
        );
    }
}

fn write(field: &Key, value: &Node, word: &str) -> Option<Edit> {
    let is_bare =
        field.takes("boolean") && matches!(value.style, Style::Plain | Style::PlainInFlow);
    if is_bare { Some(Edit::replace(value.span, word)) } else { edit::set_string(value, word) }
}
