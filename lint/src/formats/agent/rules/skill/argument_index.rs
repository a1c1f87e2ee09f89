use crate::engine::prelude::*;
use crate::formats::agent::model::AgentFile;
use crate::formats::agent::model::body::{Argument, Meaning};
use crate::syntax::markdown::Regions;

pub static RULE: Rule = Rule {
    id: "skill/argument-index",
    severity: Some(Severity::Warning),
    fixes: Fixes::Unsafe,
    summary: "A skill or command counts its arguments from `$1`.",
    why: "Claude Code counts from `$0`, so `$1` is the second argument. The first is never used, \
          and the last placeholder stays as it is written. The fix lowers each number by one.",
    silent: "There is no `argument-hint`, or the arguments have names. The body also has `$0` or \
          `$ARGUMENTS[0]`. Each `$1` is in a code block, is escaped, is a price or an awk \
          field, or starts the list `$1`, `$2`.",
    bad: "\
-- .claude/commands/proofread.md --
---
argument-hint: <chapter>
---
Proofread chapter $1.
",
    good: "\
-- .claude/commands/proofread.md --
---
argument-hint: <chapter>
---
Proofread chapter $0.
",
};

pub fn check(file: &Document, report: &mut Report<'_>) {
    let Some(spec) = file.spec::<AgentFile>() else { return };
    let all = || spec.body.arguments.iter();
    let short = || all().filter(|it| it.meaning == Meaning::Short);
    let is_first =
        |it: &Argument| it.index == 0 && matches!(it.meaning, Meaning::Short | Meaning::Long);
    if !short().any(|it| it.index == 1)
        || all().any(is_first)
        || spec.entry("argument-hint").is_none_or(|it| it.value.is_null())
        || spec.entry("arguments").is_some()
    {
        return;
    }
    let regions = Regions::of(file.text(), spec.header.body);
    let explains_syntax = |it: &Argument| file.text()[it.span.end..].starts_with("`, `$2`");
    let is_used = |it: &Argument| !regions.in_fence(it.span.start) && !explains_syntax(it);
    let Some(one) = short().find(|it| it.index == 1 && is_used(it)) else {
        return;
    };
    let edits = short().map(|it| Edit::replace(it.span, format!("${}", it.index - 1)));
    report
        .add(file.at(one.span), "`$1` is the second argument, and nothing here takes the first")
        .help("count from `$0`, or write `$ARGUMENTS` for all of them")
        .fix(Fix::new("Lower each number by one", file, edits));
}
