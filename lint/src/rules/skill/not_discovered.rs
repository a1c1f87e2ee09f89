use crate::files::path;
use crate::model::agent::{Definition, Host, Stray};
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "skill/not-discovered",
    severity: Some(Severity::Warning),
    fixes: Fixes::None,
    summary: "A skill in `.claude/skills` that is not where Claude Code looks.",
    why: "Claude Code loads `.claude/skills/NAME/SKILL.md` and nothing else: no deeper folder, \
          no other letter case, no loose file.",
    silent: "The file is inside another skill or a plugin, or a link puts it in the right place. \
          A folder on the way starts with `_` or `.`, or is `archive` or `synced`. A loose \
          file has no `description`.",
    bad: "\
-- .claude/skills/proofread.md --
---
description: Proofreads a chapter.
---
",
    good: "\
-- .claude/skills/proofread.md --
-- .claude/skills/proofread/SKILL.md --
---
description: Proofreads a chapter.
---
",
    check: Check::File(check),
};

fn check(file: &Document, report: &mut Report<'_>) {
    let Some(spec) = file.spec::<Definition>() else { return };
    let Host::Undiscovered(stray) = spec.host else { return };
    let stem = path::stem(&file.path);
    let (cause, name) = match stray {
        Stray::TooDeep => ("it looks only one folder deep", spec.name()),
        Stray::Miscased => ("the file must be named `SKILL.md`, in exactly that case", spec.name()),
        Stray::Loose => (
            "it reads only a `SKILL.md` in a folder of its own",
            if stem.eq_ignore_ascii_case("skill") { "NAME" } else { stem },
        ),
    };
    report
        .add(file.first_line(), format!("Claude Code does not load this skill: {cause}"))
        .subject("file")
        .help(format!("move it to {}", code(format!(".claude/skills/{name}/SKILL.md"))));
}
