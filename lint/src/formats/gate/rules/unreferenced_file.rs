use crate::engine::prelude::*;
use crate::formats::gate::index::Gates;

pub static RULE: Rule = Rule {
    id: "gate/unreferenced-file",
    severity: Some(Severity::Info),
    fixes: Fixes::None,
    summary: "Nothing refers to a file below `specific_instructions/`.",
    why: "These files are read only when another instruction names them, so this one never \
        takes effect.",
    silent: "Another instruction file gives its path from `specific_instructions/`, or a \
        placeholder path that matches; its owner or a file in its folder gives its name; a \
        `validates` names it; or it is a `README.md`.",
    bad: "\
-- .claude/agents/scout.md --
---
name: scout
description: Walks trails.
---
-- .claude/agents/specific_instructions/scout/review.md --
Check the route.
",
    good: "\
-- .claude/agents/scout.md --
---
name: scout
description: Walks trails.
---
For a review, read `specific_instructions/scout/review.md`.
",
};

pub fn check(index: &Gates<'_>, report: &mut Report<'_>) {
    for file in index.roots.iter().flat_map(|root| root.unreferenced_files()) {
        let name = file.specific.unwrap_or_default();
        report
            .add(
                file.document.first_line(),
                format!("no instruction file names {}, so no agent reads it", code(name)),
            )
            .subject(name)
            .help("tell its agent when to read it, or delete it");
    }
}
