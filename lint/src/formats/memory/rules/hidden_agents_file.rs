use crate::engine::prelude::*;
use crate::formats::memory::index::{File, Memory};
use crate::formats::memory::model::CLAUDE_FILES;

pub static RULE: Rule = Rule {
    id: "memory/hidden-agents-file",
    severity: Some(Severity::Info),
    fixes: Fixes::None,
    summary: "Claude Code does not read an `AGENTS.md`, because there is a `CLAUDE.md`.",
    why: "It falls back on `AGENTS.md` only where there is no `CLAUDE.md` or `CLAUDE.local.md`, \
          beside it or in `.claude`. Other agents then follow instructions that Claude never sees.",
    silent: "Memory imports it. One of the two files names the other, is a link to it, or has the \
          same text.",
    bad: "\
-- AGENTS.md --
Use the serial comma.
-- CLAUDE.md --
Be brief.
",
    good: "\
-- CLAUDE.md --
@AGENTS.md

Be brief.
",
};

pub fn check(memory: &Memory<'_>, report: &mut Report<'_>) {
    for agents in memory.hidden.iter().filter(|it| !it.names_other) {
        let root = path::parent(&agents.file.path);
        let hiding: Vec<File<'_>> = CLAUDE_FILES
            .iter()
            .filter_map(|it| memory.project.get(&path::join(root, it)))
            .collect();
        let Some(first) = hiding.first() else { continue };
        if hiding.iter().any(|it| it.names_other || it.digest == agents.digest) {
            continue;
        }
        let (other, up) = (code(&*first.file.path), path::parent(&first.file.path) != root);
        let import = if up { "@../AGENTS.md" } else { "@AGENTS.md" };
        report
            .add(agents.file.first_line(), format!("Claude Code reads {other} and not this file"))
            .subject("file")
            .help(format!("add the line `{import}` to {other}"));
    }
}
