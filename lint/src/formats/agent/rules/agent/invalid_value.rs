use super::powers;
use crate::engine::prelude::*;
use crate::formats::agent::model::{AgentFile, CLAUDE_CODE, is_placeholder};
use crate::schema::Key;
use crate::syntax::edit::{self, Edit};
use crate::syntax::{Node, Style};
use crate::{near, prose};

pub static RULE: Rule = Rule {
    id: "agent/invalid-value",
    severity: Some(Severity::Warning),
    fixes: Fixes::Mixed,
    summary: "An enum, boolean or number that Claude Code does not accept.",
    why: "Claude Code ignores the value and uses the default. The fix mends a near miss; it is \
          safe for a boolean or a word in the wrong case, under a key that grants nothing: not \
          under `permissionMode`, `memory`, `isolation`, `background`, `context` or `shell`. This also checks skills and commands.",
    silent: "The value is empty or a placeholder. The key is `color`, which is cosmetic, or \
          `model`, which has its own rule.",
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

pub fn check(file: &Document, report: &mut Report<'_>) {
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
            || super::ignored_in_plugin::is_ignored(spec, key)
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
            _ => format!("write {}", expected(field)),
        };
        let fix = meant.map(|meant| {
            // Any other word may be one that a newer Claude Code takes.
            let is_sure = field.takes("boolean")
                || value.as_text().is_some_and(|it| near::same_but_for_case(it, meant));
            let safety =
                Safety::safe_if(is_sure && powers::grants_nothing(spec.kind, spec.origin, key));
            Fix::new(safety, format!("Write {}", code(meant)), file, write(field, value, meant))
        });
        report.add(spec.place_of(key), message).subject(key).help(help).fix(fix);
    }
}

fn expected(field: &Key) -> String {
    let number = field.least_integer().map(|least| match least {
        i64::MIN => "a whole number".to_owned(),
        least => format!("a whole number from {least}"),
    });
    prose::series(field.words().map(code).chain(number), "or")
}

fn write(field: &Key, value: &Node, word: &str) -> Option<Edit> {
    let is_bare =
        field.takes("boolean") && matches!(value.style, Style::Plain | Style::PlainInFlow);
    if is_bare { Some(Edit::replace(value.span, word)) } else { edit::set_string(value, word) }
}
