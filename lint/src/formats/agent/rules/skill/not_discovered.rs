use crate::engine::prelude::*;
use crate::files::path;
use crate::formats::agent::model::{AgentFile, CLAUDE_CODE, Origin, SpecKind, Stray};

pub static RULE: Rule = Rule {
    id: "skill/not-discovered",
    severity: Some(Severity::Warning),
    fixes: Fixes::None,
    summary: "A skill, agent or command that is not quite where Claude Code looks.",
    why: "Claude Code loads `.claude/skills/NAME/SKILL.md` and nothing else: no deeper folder, \
          no other letter case, no loose file. The letter case counts in a plugin too. Nor does it \
          look in a folder such as `.claude/agent` or `.claude/Commands`, or load a project's skill or \
          command named `claude-api` or `workflow-authoring`.",
    silent: "The file is inside another skill or a plugin, or a link puts it in the right place. \
          A folder on the way starts with `_` or `.`, or is `archive` or `synced`. A loose \
          file, or one in a misnamed folder, has no `description`.",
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
};

pub fn check(file: &Document, report: &mut Report<'_>) {
    let Some(spec) = file.spec::<AgentFile>() else { return };
    let is_reserved = || CLAUDE_CODE.reserved_skills.iter().any(|it| *it == spec.local_name());
    if spec.origin == Origin::Project && spec.kind != SpecKind::Agent && is_reserved() {
        let (noun, name) = (spec.kind.noun(), code(spec.name()));
        let message = format!("Claude Code does not load this {noun}: it keeps {name} for its own");
        report.add(file.first_line(), message).subject("file").help("give it another name");
    }
    let Origin::Undiscovered(stray) = spec.origin else { return };
    let (stem, scope) = (path::stem(&file.path), spec.intended_scope());
    let in_skills = |name: &str| path::join(scope, &format!("skills/{name}/SKILL.md"));
    let (cause, place) = match stray {
        Stray::TooDeep => ("it looks only one folder deep".into(), in_skills(spec.name())),
        Stray::Miscased => (
            "the file must be named `SKILL.md`, in exactly that case".into(),
            in_skills(spec.name()),
        ),
        Stray::Loose => (
            "it reads only a `SKILL.md` in a folder of its own".into(),
            in_skills(if stem.eq_ignore_ascii_case("skill") { "NAME" } else { stem }),
        ),
        Stray::MisnamedFolder => {
            let inside = path::below(&file.path, scope).unwrap_or(&file.path);
            let (written, rest) = inside.split_once('/').unwrap_or_default();
            let meant = format!("{}s", spec.kind.noun());
            let cause = format!("it looks in {}, not in {}", code(&meant), code(written));
            (cause, format!("{scope}/{meant}/{rest}"))
        }
    };
    let noun = spec.kind.noun();
    report
        .add(file.first_line(), format!("Claude Code does not load this {noun}: {cause}"))
        .subject("file")
        .help(format!("move it to {}", code(place)));
}
