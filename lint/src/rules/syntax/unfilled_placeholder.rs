use crate::engine::placeholder;
use crate::engine::prelude::*;
use crate::files::path;
use crate::syntax::frontmatter;
use crate::syntax::markdown::Regions;

pub static RULE: Rule = Rule {
    id: "syntax/unfilled-placeholder",
    severity: Some(Severity::Error),
    fixes: Fixes::None,
    summary: "A `«TODO …»` from an editor's skeleton or quick fix is still there.",
    why: "The runtime takes it for real text: a model reads it as its instructions, and a shell \
          as its command.",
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
