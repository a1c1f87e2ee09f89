use crate::engine::prelude::*;
use crate::formats::agent::model::{AgentFile, Flaw};

pub static RULE: Rule = Rule {
    id: "syntax/early-fence",
    severity: Some(Severity::Error),
    fixes: Fixes::None,
    summary: "Three dashes inside the frontmatter end it early.",
    why: "Claude Code ends the frontmatter at the next `---`, even within a line, a quoted \
          value or a comment. The fields after it are lost, and an agent that loses `tools` \
          gets every tool.",
    silent: "The file is a portable skill or another host's, whose readers look for a whole line \
          of dashes.",
    bad: "\
-- .claude/agents/archivist.md --
---
name: archivist
description: Files reports --- never edits them.
tools: Read
---
",
    good: "\
-- .claude/agents/archivist.md --
---
name: archivist
description: Files reports, but never edits them.
tools: Read
---
",
};

pub fn check(file: &Document, report: &mut Report<'_>) {
    let Some(spec) = file.spec::<AgentFile>() else { return };
    let Some(Flaw::EarlyFence(dashes)) = spec.header.flaw else { return };
    let later =
        spec.header.root.entries().iter().filter(|entry| entry.key.span.start > dashes.start);
    let names = later.map(|entry| entry.name());
    let keys = prose::all_of(names.clone());
    let lost = if keys.is_empty() { "the rest".to_owned() } else { keys };
    let message =
        format!("Claude Code ends the frontmatter at this `---`, and takes {lost} for body text");
    report
        .add(file.at(dashes), message)
        .parts(names)
        .help("use `--` or `—` in a value, and put the closing `---` on a line of its own");
}
