use crate::engine::prelude::*;
use crate::engine::{Finding, placeholder};
use crate::span::{self, Span};
use crate::syntax::frontmatter;
use crate::syntax::markdown::Regions;

pub static RULE: Rule = Rule {
    id: "syntax/unfilled-placeholder",
    severity: Some(Severity::Error),
    fixes: Fixes::None,
    summary: "A `«TODO …»` from an editor's skeleton or quick fix is still there.",
    why: "The runtime takes it for real text: a model reads it as its instructions, and a shell \
          as its command. It stands for any other finding about the same text.",
    silent: "It is in a comment or in code of a Markdown body, other than an adapter's blocks. \
             A `TODO` without those marks is ordinary text.",
    bad: "\
-- .claude/agents/archivist.md --
---
name: archivist
description: «TODO what it does and when to use it»
---
",
    good: "\
-- .claude/agents/archivist.md --
---
name: archivist
description: Files finished reports.
---
",
};

pub fn check(file: &Document, report: &mut Report<'_>) {
    let text = file.text();
    let mut placeholders = placeholder::all(text).peekable();
    if placeholders.peek().is_none() {
        return;
    }
    let is_prose = path::is_markdown(&file.path) || path::extension(&file.path) == "mdc";
    let regions = match is_prose {
        true => Regions::of(text, frontmatter::body_start(text)),
        false => Regions::default(),
    };
    // A format that finds its own fences runs what is in them.
    let is_sample = |at: usize| {
        regions.in_code_span(at)
            || regions.in_comment(at)
            || regions.in_fence(at) && file.reading.fences.is_none()
    };
    for span in placeholders.filter(|it| !is_sample(it.start)) {
        report
            .add(file.at(span), format!("{} is yet to be filled in", code(&text[span])))
            .help("write what it asks for in its place, or remove it");
    }
}

/// What other rules make of a placeholder is noise, and their fixes would copy or disguise it.
/// `findings` are in file order.
pub(crate) fn drop_others_within(findings: &mut Vec<&Finding>) {
    let own = findings.iter().filter(|it| it.rule == &RULE);
    let placeholders: Vec<Span> = own.map(|it| it.place.span).collect();
    findings.retain(|it| {
        // Around the placeholder there may be quotes, and a `./` before it.
        let Span { start, end } = it.place.span;
        let held = span::containing(&placeholders, start.midpoint(end), |span| *span);
        it.rule == &RULE || !held.is_some_and(|it| it.start <= start + 3 && end <= it.end + 1)
    });
}
