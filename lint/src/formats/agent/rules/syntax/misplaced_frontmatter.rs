use crate::engine::prelude::*;
use crate::formats::agent::model::{AgentFile, Flaw, Misplaced};
use crate::formats::agent::rules::agent::powers;
use crate::syntax::yaml;

pub static RULE: Rule = Rule {
    id: "syntax/misplaced-frontmatter",
    severity: Some(Severity::Error),
    fixes: Fixes::Mixed,
    summary: "Frontmatter that does not start the file with a `---` line.",
    why: "A blank line or a comment before it, or a key on the line of the dashes, makes it \
          ordinary text, and none of its fields is read. In `.claude/agents` this also finds \
          fields after a title, in a code block or without their opening line. The fix moves it to the top or breaks \
          the line, if it then parses. That is safe only if the file loads already, no comment \
          holds the frontmatter back, and its keys grant nothing.",
    silent: "The block has neither `name` nor `description`. Other text comes first, unless the \
          first ten lines of an agent hold `description:` and the file's name as `name:`.",
    bad: "\
-- .claude/skills/proofread/SKILL.md --
<!-- Draft -->
---
description: Proofreads a chapter.
---
",
    good: "\
-- .claude/skills/proofread/SKILL.md --
---
description: Proofreads a chapter.
---
<!-- Draft -->
",
};

pub fn check(file: &Document, report: &mut Report<'_>) {
    let Some(spec) = file.spec::<AgentFile>() else { return };
    if let Some(Flaw::Unfenced(name)) = spec.header.flaw {
        let message = "the file does not start with a `---` line, so these fields are not read; Claude Code drops the agent";
        report
            .add(file.at(name), message)
            .help("put the fields at the very top, between two lines of exactly `---`");
    }
    let Some(Flaw::Misplaced { at, parses }) = &spec.header.flaw else { return };
    if !spec.has_known_syntax() {
        return;
    }
    let Misplaced { opening, block } = **at;
    let safety = Safety::safe_if(wakes_nothing(&spec, file.text(), at));
    let (cause, help, fix) = if opening.start == 0 {
        let edit = Edit::replace(Span::new(opening.end, block.inner.start), "\n");
        let fix = Fix::new("Break the line after `---`", file, [edit]).safety(safety);
        ("this `---` is not on a line of its own", "start a new line after it", fix)
    } else {
        let edit = move_to_top(file.text(), opening, block.body);
        let fix = Fix::new("Move the frontmatter to the top", file, [edit]).safety(safety);
        ("this `---` does not start the file", "move what precedes it below the frontmatter", fix)
    };
    let (severity, outcome) = spec.loss(file.text());
    let message = format!("{cause}, so the frontmatter is not read; {outcome}");
    report.add(file.at(opening), message).severity(severity).help(help).fix(parses.then_some(fix));
}

fn wakes_nothing(spec: &AgentFile, text: &str, at: &Misplaced) -> bool {
    let Ok(root) = yaml::parse(&text[at.block.inner], 0) else { return false };
    text[..at.opening.start].trim().is_empty()
        && powers::loads_without_fields(spec.kind, spec.origin)
        && root.entries().iter().all(|it| powers::grants_nothing(spec.kind, spec.origin, it.name()))
}

fn move_to_top(text: &str, opening: Span, body: usize) -> Edit {
    let comments = text[..opening.start].trim();
    let block = Span::new(opening.start, body).trimmed(text);
    if comments.is_empty() {
        Edit::delete(Span::new(0, opening.start))
    } else {
        Edit::replace(Span::new(0, block.end), format!("{}\n{comments}", &text[block]))
    }
}
